"""The cheapest solutions that have been found so far.

The engines prune with floating-point bounds that err on the safe side. Every solution that they
report is priced again here, exactly, so rounding never changes the answer for exact costs.
"""

import bisect
import math
import threading
from collections.abc import Sequence

from dlx_sudoku.search.interface import Search
from dlx_sudoku.search.questions.costs import Cost, in_small_units

FLOAT_TIE = 1e-10  # Totals of floats that are this close, relatively, count as equal.
COST_BITS = 200  # The engines get costs of at most so many bits, so that nothing overflows.
SLACK = 0.001  # A ceiling is so much above a whole number, to allow for rounding.
LARGEST_BATCH = 512  # solutions between two looks at the ceiling


class BestSolutions:
    """The k cheapest solutions so far, each a tuple of option numbers. Threads may share it.

    Attributes:
        costs: The options' costs as the engines get them. Two totals differ by 1 or more.
        positions: The number of each option, to serve as its label.
        best: Each solution's exact total and its options, cheapest first.
        ceiling: The most that a solution may cost, if it is to get in.
        seen: How many solutions have been offered.
    """

    def __init__(self, costs: Sequence[Cost], most_options: int, k: int) -> None:
        self._exact = in_small_units(costs, most_options)
        self._tie = FLOAT_TIE if any(isinstance(cost, float) for cost in costs) else 0
        bits = max(map(abs, self._exact), default=0).bit_length()
        self._scale = 1 << max(bits - COST_BITS, 0)
        self._k = k
        self._lock = threading.Lock()
        self.costs = [cost / self._scale for cost in self._exact]
        self.positions = tuple(range(len(costs)))
        self.best: list[tuple[int, tuple[int, ...]]] = []
        self.ceiling = math.inf
        self.seen = 0

    @property
    def vacancies(self) -> int:
        """How many of the k places are still empty."""
        return self._k - len(self.best)

    def collect(self, search: Search, seconds: float, ceiling: float) -> None:
        """Let a search with these costs go on for a while, under this ceiling and the ranking's."""
        wanted = min(max(self.vacancies, 1), LARGEST_BATCH)
        for found in search.enumerate(self.positions, seconds, wanted, min(ceiling, self.ceiling)):
            self.offer(found)

    def offer(self, solution: tuple[int, ...]) -> None:
        """Keep a solution if it is among the cheapest, and is not kept already."""
        entry = sum(self._exact[option] for option in solution), solution
        with self._lock:
            self.seen += 1
            place = bisect.bisect_left(self.best, entry)
            if self.best[place : place + 1] != [entry]:
                self.best.insert(place, entry)
                del self.best[self._k :]
            if not self.vacancies:
                worst, unit = self.best[-1][0] / self._scale, 1 / self._scale
                self.ceiling = worst - max((1 - SLACK) * unit, self._tie * abs(worst))
