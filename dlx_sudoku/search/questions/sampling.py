"""Exactly uniform samples: number the solutions, draw numbers, and find those that have them.

Backtracking and the sweep number the solutions differently. So that a seed gives the same samples
on every run, the portfolio that chooses between them is repeatable.
"""

import math
import random
from collections.abc import Generator, Sequence
from itertools import chain

from dlx_sudoku.runtime.interface import Label
from dlx_sudoku.runtime.job import Deadline, Job
from dlx_sudoku.search.algorithms.sweep.backward import ranked_solutions
from dlx_sudoku.search.algorithms.sweep.passes import Sweep
from dlx_sudoku.search.questions.counting import answer_to
from dlx_sudoku.search.shares import SAMPLING
from dlx_sudoku.search.tally import Options, Question

DRAWS_PER_CHECK = 50_000  # between two checks of the deadline

Samples = tuple[int, Sequence[Options]]
"""The number of solutions, and the samples, of which there are none if that is 0."""


def sample_solutions(
    job: Job, labels: tuple[Label, ...], n: int, rng: random.Random
) -> list[tuple[Label, ...]]:
    """Draw n solutions with replacement."""
    job = job.child(root=job.root, share=1, solutions=lambda found: n if found else 0)
    samples = answer_to(Sampling(n, rng, job.deadline), job)[1] if n else []
    return [tuple([labels[option] for option in sorted(sample)]) for sample in samples]


class Sampling(Question[Samples]):
    """Draws n solutions uniformly."""

    shares, repeatable, passes = SAMPLING, True, 2

    def __init__(self, n: int, rng: random.Random, deadline: Deadline) -> None:
        self._n, self._rng, self._deadline = n, rng, deadline

    def draw_ranks(self, total: int) -> list[int]:
        """Draw n numbers below the total, or none if that is 0."""
        ranks: list[int] = []
        while total and (missing := self._n - len(ranks)):
            self._deadline.check()
            ranks += (self._rng.randrange(total) for _ in range(min(missing, DRAWS_PER_CHECK)))
        return ranks

    def of_solutions(self, solutions: Sequence[Options]) -> Samples:
        if len(solutions) == 1:
            return 1, [solutions[0]] * self._n
        return len(solutions), [solutions[rank] for rank in self.draw_ranks(len(solutions))]

    def total(self, answer: Samples) -> int:
        return answer[0]

    def either(self, first: Samples, second: Samples) -> Samples:
        if not (first[0] and second[0]):
            return first if first[0] else second
        total = first[0] + second[0]
        choices = zip(self.draw_ranks(total), first[1], second[1], strict=True)
        return total, [one if rank < first[0] else other for rank, one, other in choices]

    def together(self, answers: list[Samples]) -> Samples:
        totals, samples = zip(*answers, strict=True)
        return math.prod(totals), [list(chain(*parts)) for parts in zip(*samples, strict=True)]

    def by_sweeping(self, sweep: Sweep, options: Options) -> Generator[None, None, Samples]:
        return (yield from ranked_solutions(sweep, options, self.draw_ranks))

    def partial(self, answer: Samples) -> list[Options]:
        return []
