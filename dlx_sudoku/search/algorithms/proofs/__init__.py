"""Proofs by counting: they show that there is no solution where a search would take too long.

A proof gives each item an integer *value*, as a person colors a chessboard. An option is worth the
values of its items, each times its weight. So the options of a solution are together worth each
item's value times how often that item is covered. A proof shows that no options can reach that sum.

`remainders` and `inequalities` each look for one kind. Neither is trusted: `Proof.holds` checks
what they find, in exact arithmetic.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from dlx_sudoku.search.algorithm import QUANTUM, Algorithm, Work
from dlx_sudoku.search.algorithms.proofs.inequalities import find_inequality
from dlx_sudoku.search.algorithms.proofs.proof import Proof
from dlx_sudoku.search.algorithms.proofs.remainders import find_remainder
from dlx_sudoku.search.components import factor
from dlx_sudoku.search.matrix import Matrix

if TYPE_CHECKING:
    from _dlx_sudoku import Target

QUICK_PROOF = 8 * QUANTUM  # Most proofs are found within this many steps.


class Proving(Algorithm):
    """Looks for a proof by counting, for as long as no solution is known."""

    single_threaded = True

    @property
    def applies(self) -> bool:
        return not self.findings.found

    @property
    def is_general(self) -> bool:
        return self.findings.wants_few and self.steps < QUICK_PROOF

    @property
    def least_turn(self) -> float:
        """A subproblem must be simplified first."""
        return self.python_pass if any(self.job.root) and not self.steps else 0

    def work(self) -> Work:
        job, matrices = self.job, [self.job.matrix]
        if any(job.root):  # A proof for any component of a subproblem is one for the whole of it.
            factors = factor(job.matrix, job.root, job.deadline.check)
            matrices = [component.matrix for component in factors.components] if factors else []
        proofs = in_turn(find_proof(matrix, job.target) for matrix in matrices)
        for quanta, proof in enumerate(proofs, start=1):
            self.steps += QUANTUM
            if proof:
                self.findings.proof_quanta = quanta
                self.findings.finish()
                return
            yield


def find_proof(matrix: Matrix, target: "Target | None") -> Iterator[Proof | None]:
    """Look for both kinds in turn. Yield each proof, and None after each quantum of work."""
    return in_turn([find_remainder(matrix, target), find_inequality(matrix, target)])


def in_turn(searches: Iterable[Iterator[Proof | None]]) -> Iterator[Proof | None]:
    """Give each search for a proof one quantum in turn, until all of them have ended."""
    waiting = deque(searches)
    while waiting:
        for proof in islice(search := waiting.popleft(), 1):
            waiting.append(search)
            yield proof
