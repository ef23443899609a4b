"""The rivals of backtracking: the learning search and the proofs by counting.

They are for the problems on which backtracking finds nothing for a long time. They work on their
own, from the top of the subproblem, and share with it only the solutions that they find.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Generic

from dlx_sudoku.search.algorithms.learning import Learner
from dlx_sudoku.search.algorithms.proofs import find_proof, in_turn
from dlx_sudoku.search.algorithms.proofs.proof import Proof
from dlx_sudoku.search.components import factor
from dlx_sudoku.search.engine import compiled, core
from dlx_sudoku.search.interface import QUANTUM, Label
from dlx_sudoku.search.matrix import Matrix, Subproblem

if TYPE_CHECKING:
    from _dlx_sudoku import Target

FORGET_EVERY = 500  # conflicts, at first, between two halvings of the learned clauses
FIRST_TURN = 1_000_000  # steps, for each of the learning search's two ways to choose
MOST_KEPT_LABELS = 2**21  # in the solutions that the learning search has found
PROOF_FADING = 8  # Most proofs are quick, so after every so many quanta their share falls.
MOST_FADED = 12  # quanta of learning for each one of proving, in the end
FACTORING_STEPS = 60  # what Python takes to simplify a subproblem, for each entry of the matrix


class Rivals(Generic[Label]):
    """A learning search and a search for a proof, which take turns on one subproblem.

    Args:
        listed: The solutions that backtracking has listed, which the caller keeps up to date.

    Attributes:
        found: The other solutions, which the learning search has found.
        disproved: Whether a proof by counting has shown that there is no solution.
        proof_quanta: How much work has gone into looking for one.
    """

    def __init__(
        self,
        matrix: Matrix,
        root: Subproblem,
        target: "Target | None",
        labels: Sequence[Label],
        listed: Sequence[tuple[Label, ...]] = (),
    ) -> None:
        make, own = (core.Learner, compiled(matrix)) if target else (Learner, matrix)
        self.learner: Learner = make(
            own, list(root.include), list(root.exclude), FORGET_EVERY, FIRST_TURN
        )
        self._proofs = _proofs(matrix, root, target)
        self._labels, self._listed = labels, listed
        self.found: set[tuple[Label, ...]] = set()
        self.disproved = False
        self._kept_labels = self.proof_quanta = 0
        # On a large matrix the learning search needs a while even for its first try.
        is_narrowed = bool(root.include or root.exclude)
        self._next_proof_turn = len(matrix.items) * (FACTORING_STEPS if is_narrowed else 4)

    @property
    def done(self) -> bool:
        """Whether there is no solution but those that are listed or found."""
        return self.disproved or self.learner.done

    @property
    def is_full(self) -> bool:
        """Whether they have found as many solutions as they can remember, and so must stop."""
        return self._kept_labels > MOST_KEPT_LABELS

    def work(self) -> list[tuple[Label, ...]]:
        """Do one quantum of work. Return the new solution, if that ends with one."""
        learner = self.learner
        if learner.steps >= self._next_proof_turn and not (self.found or self._listed):
            self.proof_quanta += 1
            wait = 1 + self.proof_quanta // PROOF_FADING
            self._next_proof_turn = learner.steps + QUANTUM * min(wait, MOST_FADED)
            self.disproved = next(self._proofs, None) is not None
            return []
        options = learner.advance(learner.steps + QUANTUM)
        if options is None:
            return []
        solution = tuple(self._labels[option] for option in options)
        if solution in self._listed:
            return []
        self._kept_labels += len(solution) + 1
        self.found.add(solution)
        return [solution]

    @contextmanager
    def working(self, seconds: float, enough: float, *, threaded: bool) -> Iterator["Turn[Label]"]:
        """Work for so long: on a thread beside the caller's block, or else just before it."""
        turn: Turn[Label] = Turn()
        end = time.monotonic() + seconds

        def run() -> None:
            try:
                while not turn.over and time.monotonic() < end:
                    turn.found += self.work()
                    if self.done or self.is_full or len(turn.found) >= enough:
                        turn.over = True
            except BaseException as failure:
                turn.failure, turn.over = failure, True

        thread = threading.Thread(target=run)
        try:
            if threaded:
                with suppress(RuntimeError):  # The system may have no room for another thread.
                    thread.start()
            if not thread.ident:
                run()
            yield turn
        finally:
            turn.over = True
            if thread.ident:
                thread.join()
        if turn.failure:
            raise turn.failure


class Turn(Generic[Label]):
    """What the rivals find in one round. It is `over` early if they have enough, or are done."""

    def __init__(self) -> None:
        self.found: list[tuple[Label, ...]] = []
        self.over = False
        self.failure: BaseException | None = None


def _proofs(matrix: Matrix, root: Subproblem, target: "Target | None") -> Iterator[Proof | None]:
    """A proof for any independent part of a subproblem is one for the whole of it."""
    if not (root.include or root.exclude):
        yield from find_proof(matrix, target)
    elif factors := factor(matrix, root):
        yield from in_turn(find_proof(piece.matrix, target) for piece in factors.pieces)
