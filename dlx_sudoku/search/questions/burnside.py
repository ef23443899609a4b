"""Counts and lists the classes of solutions under a group that is small enough to list.

Solutions that a symmetry maps to one another form a *class*. Dividing a count by the group's order
is wrong when some solutions are symmetric themselves. By Burnside's lemma, the number of classes is
the average, over the symmetries, of the number of solutions that each maps to themselves. Such a
solution is made of whole orbits of options, so counting them is again an exact-cover problem.
"""

import math
import pathlib
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from dlx_sudoku.errors import partial_on_timeout
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.runtime.state_files import StateFile, digest
from dlx_sudoku.search.algorithms.symmetry.columns import columns_of, quotient
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation, conjugacy_classes, orbits
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import WHOLE, Matrix, Subproblem
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.listing import LARGEST_BATCH, finder

MAX_IMAGES = 30_000_000  # The limit on a listed group's order times the points that it moves.
SYMMETRIC_SHARE = 0.1  # For progress: about this part of the work counts symmetric solutions.
REMEMBERED_OPTIONS = 1_000_000  # A listing remembers its first classes, up to this size in all.
# The version must rise whenever the terms of a given sum, or their order, change.
FORMAT, VERSIONS = "dlx-sudoku checkpoint up to symmetry", (1,)
# Releases saved other matrices for the counts of symmetric solutions, with no suffix or with "s".
SYMMETRIC_SUFFIX = "k"

Solution = TypeVar("Solution")


class Case(NamedTuple):
    """A problem with a group. The classes of some cases together are those that were asked for.

    Attributes:
        matrix: Makes the problem, when it is needed.
        group: Every element, with the identity first. They may permute any points.
        conjugators: Some elements. The more of the group they generate, the fewer counts it takes.
        image: Gives the option to which an element maps an option.
        share: A guess at its share of the work of all the cases.
        root: The subproblem, which the group must keep.
        narrowed: Gives a smaller problem that has all the solutions which an element keeps.
    """

    matrix: Callable[[], Matrix]
    group: Sequence[Permutation]
    conjugators: Sequence[Permutation]
    image: Callable[[Permutation, int], int]
    share: float = 1.0
    root: Subproblem = WHOLE
    narrowed: "Callable[[Permutation], Case] | None" = None


class Terms:
    """The finished counts of one sum, and the checkpoint that keeps them, if there is one.

    The count that is running has an ordinary checkpoint beside that, named with its number.
    """

    def __init__(self, job: Job, path: Path | None, subject: object) -> None:
        self._file, self._counts, self._asked = None, list[int](), 0
        if path is not None:
            self._subject = digest(subject)
            self._file = StateFile(path, FORMAT, VERSIONS, self._subject)
            with self._file.reading() as state:
                self._counts = [int(count, 16) for count in state["counts"]] if state else []
            self._save()  # That shows at once whether the file can be written.

    def next(self, count: Callable[[str | None], int], enough: int | None, suffix: str) -> int:
        """Return the next count from the file, or else call `count` with a checkpoint of its own.

        A count that stops at `enough` is not finished, and so is not saved.
        """
        self._asked += 1
        if self._asked <= len(self._counts):
            return self._counts[self._asked - 1]
        if not self._file:
            return count(None)
        path = f"{self._file.path}.{self._subject[:8]}-{self._asked}"
        if (found := count(path + suffix)) != enough:
            self._counts.append(found)
            self._save()
            for ending in "", "s", SYMMETRIC_SUFFIX:
                pathlib.Path(path + ending).unlink(missing_ok=True)
        return found

    def _save(self) -> None:
        if self._file:
            self._file.write({"counts": list(map(hex, self._counts))})


def count_by_burnside(
    job: Job, cases: Iterable[Case], limit: float, terms: Terms, settings: dict[str, Any]
) -> int:
    """Return the number of classes, or `limit` if there are more. `settings` go to each count."""
    total = Fraction(0)

    def term(case: Case, symmetry: Permutation, weight: Fraction, share: float) -> Fraction:
        stage = job.child(share=share, solutions=lambda count: int(total + weight * count))
        enough = None if limit == math.inf else math.ceil((int(limit) - total) / weight)
        is_identity = symmetry == case.group[0]

        def count(path: str | None) -> int:
            job.deadline.check()
            problem = (case.matrix(), case.root) if is_identity else _kept_by(symmetry, case, job)
            child = stage.child(*problem, share=1)
            return count_solutions(child, enough, checkpoint=path, **settings)

        return weight * terms.next(count, enough, "" if is_identity else SYMMETRIC_SUFFIX)

    for case in cases:
        sizes = conjugacy_classes(case.group, case.conjugators, job.deadline.check)
        for k, (symmetry, size) in enumerate(sizes.items()):  # The identity comes first.
            share = SYMMETRIC_SHARE / len(sizes) + (1 - SYMMETRIC_SHARE) * (k == 0)
            if total < limit:
                total += term(case, symmetry, Fraction(size, len(case.group)), share * case.share)
    job.report(1, answer := int(total if total < limit else limit))
    return answer


def _kept_by(symmetry: Permutation, case: Case, job: Job) -> tuple[Matrix, Subproblem]:
    """Return the problem whose solutions are those that a symmetry maps to themselves."""
    case = case.narrowed(symmetry) if case.narrowed else case
    matrix = case.matrix()
    options, (include, exclude) = range(matrix.option_count), map(set, case.root)
    images = tuple(case.image(symmetry, option) for option in options)
    cycles = orbits([images], sorted(set(options) - exclude))
    matrix, kept = quotient(columns_of(matrix, exclude, job.deadline.check), cycles)
    needed = [k for k, orbit in enumerate(kept) if orbit[0] in include]
    if sum(len(kept[k]) for k in needed) < len(include):
        return Matrix(1, [0], [], [], [1], [1]), WHOLE  # An item that no option covers.
    return matrix, Subproblem(needed)


def sift(job: Job, case: Case, helpers: frozenset[int] = frozenset()) -> Iterator[tuple[int, ...]]:
    """Yield one solution of each class of a case, as its options that are not helpers.

    Yielding only the least solution of each class takes no memory, but the search may take long to
    reach one. So the first classes are yielded as soon as they are met, and are remembered.
    """
    stage = job.child(case.matrix(), case.root, share=case.share)
    passed, room = set[tuple[int, ...]](), REMEMBERED_OPTIONS

    @cache
    def images(option: int) -> list[int]:
        return [case.image(symmetry, option) for symmetry in case.group]

    for options in each_solution(stage):
        solution = tuple(k for k in options if k not in helpers) if helpers else options
        if len(case.group) == 1:
            yield solution
            continue
        job.deadline.check()
        least = tuple(min(map(sorted, zip(*map(images, solution), strict=True)), default=()))
        if least not in passed and (room > 0 or least == solution):
            if room > 0:
                room -= len(least)
                passed.add(least)
            yield solution


def each_solution(job: Job) -> Generator[tuple[int, ...], None, None]:
    """Yield the solutions as their options. The clock keeps running, as the caller is not done."""
    listing = Listing(tuple(range(job.matrix.option_count)))
    with finder(job, listing) as portfolio:
        while not listing.complete:
            job.deadline.check()
            portfolio.advance(job.round_seconds)
            job.report(portfolio.fraction, listing.found, portfolio.nodes)
            yield from listing.take()
            listing.wanted = min(listing.found + 1, LARGEST_BATCH)


def reported(
    job: Job, classes: Callable[[Job], Iterator[Solution]], limit: float
) -> Iterator[Solution]:
    """Yield the first `limit` classes, and tell of their number in reports and on a timeout."""
    listed = 0
    with partial_on_timeout(lambda _: listed):
        found = classes(job.child(root=job.root, share=1, solutions=lambda _: listed))
        for solution in islice(found, None if limit > sys.maxsize else int(limit)):
            listed += 1
            with job.deadline.paused():
                yield solution
    job.report(1, listed)
