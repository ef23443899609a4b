"""Large neighborhood search: keep most of a good solution, and search for the rest again.

The options that are freed are chosen to be related, since only related options can make room for
each other. In a rota they are the shifts of a few people or a few days, and in a tiling a patch.
"""

import random
from collections import defaultdict

from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.pricing import PricedSearch

PATIENCE = 10  # After this many tries that free nothing new, an unrelated option is freed.
FIRST_SIZE = 10.0  # in freed options
# After each run of this many failures, one dive keeps no option. Its ceiling is the bound plus the
# gap, halved fewer than MOST_HALVINGS times.
FAILURES_PER_DIVE, MOST_HALVINGS = 50, 8


class Neighborhoods(PricedSearch):
    """Improves the best solutions. It proves nothing."""

    single_threaded = True

    @property
    def least_turn(self) -> float:
        return 0 if self.nodes else self.python_pass

    def work(self) -> Work:
        findings, search, matrix = self.findings, self.new_search(), self.job.matrix
        yield from self.find_prices(search)
        self._rng, self._rows, self._holders = random.Random(0), matrix.rows(), matrix.holders()
        size, halvings, failures = FIRST_SIZE, MOST_HALVINGS, 0
        while True:
            found, failures = findings.found, failures + 1
            if not findings.best or failures % FAILURES_PER_DIVE == 0:
                # Few options fit under a ceiling near the bound, which is a neighborhood too.
                gap, halvings = findings.ceiling - findings.bound, (halvings - 1) % MOST_HALVINGS
                yield from self.dive(search, [], findings.bound + (gap >> halvings))
            else:
                _, solution = self._rng.choice(findings.best)
                size = min(size, len(solution))
                freed = self._related(solution, round(size))
                yield from self.dive(search, [option for option in solution if option not in freed])
                # The aim is the largest neighborhood that a dive can search to the end.
                size = size * 0.9 if search.paused else size * 1.05 + 1
            if findings.found > found:
                failures = 0
            yield

    def _related(self, solution: tuple[int, ...], size: int) -> set[int]:
        """About `size` options of a solution, most of which are linked by other options."""
        rng, rows = self._rng, self._rows
        chosen_on = defaultdict(list)
        for option in solution:
            for item in rows[option]:
                chosen_on[item].append(option)
        freed: set[int] = set()
        order: list[int] = []
        misses = PATIENCE
        while len(freed) < size:
            if misses >= PATIENCE:
                related = [rng.choice(solution)]
            else:  # Free the options that block an alternative to a freed option.
                other = rng.choice(self._holders[rng.choice(rows[rng.choice(order)])])
                related = chosen_on[rng.choice(rows[other])]
            new = [option for option in related if option not in freed][: size - len(freed)]
            freed.update(new)
            order += new
            misses = 0 if new else misses + 1
        return freed
