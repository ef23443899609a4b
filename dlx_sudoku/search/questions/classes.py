"""One solution of each class: the argument `up_to` of a problem's `count` and `solutions`.

This file chooses the method. A small group is listed, for `burnside.py`. A large one is known only
as the automorphisms of a graph, for `canonical_classes.py`.
"""

import math
import operator
from collections.abc import Iterator
from functools import partial
from typing import Any

from dlx_sudoku.errors import InputError, flag, partial_on_timeout, whole_number
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.symmetry.graph import INSTALL, has_igraph
from dlx_sudoku.search.algorithms.symmetry.groups import elements
from dlx_sudoku.search.checkpoint import statement
from dlx_sudoku.search.helpers import Rules
from dlx_sudoku.search.naming import Naming
from dlx_sudoku.search.questions import burnside
from dlx_sudoku.search.questions.burnside import Case, Terms, count_by_burnside, reported, sift
from dlx_sudoku.search.questions.canonical_classes import canonical_classes
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.symmetries import Group, read_group

FEW_IMAGES = 20_000  # A group is listed in a moment if its order times the options is less.
ELEMENTS_PER_CLASS = 50  # Finding a class takes as long as listing this many elements of a group.
LARGEST_SIFTED = 64  # With a larger group, canonical forms are quicker than seeing every solution.
_TOO_LARGE = f"the group's order times the number of options is over {burnside.MAX_IMAGES:,}"


def count_classes(
    job: Job,
    naming: Naming,
    up_to: Any,
    rules: Rules | None,
    limit: int | None,
    checkpoint: Path | None,
    **settings: Any,
) -> int:
    """Count the classes. The arguments are those of `Problem.count`."""
    most = math.inf if limit is None else whole_number(limit, "limit")
    memo_bytes = whole_number(settings["memo_bytes"], "memo_bytes")
    job.memory = memo_bytes if flag(settings["memo"], "memo") else 0
    with partial_on_timeout(lambda _: None):
        group = read_group(job, naming, up_to, rules)
        images = group.order * job.matrix.option_count
        must_list = checkpoint is not None or settings["executor"] is not None
        if must_list and images > burnside.MAX_IMAGES:
            raise InputError(f"{_TOO_LARGE}, so it takes no checkpoint or executor")
        is_small = group.order <= LARGEST_SIFTED or images <= FEW_IMAGES
        many = group.order**2 // ELEMENTS_PER_CLASS  # solutions
        is_listed = images <= burnside.MAX_IMAGES and (
            must_list
            or is_small
            or not group.graph
            or count_solutions(job.child(root=job.root), many, **settings) == many
        )
        if not is_listed:
            return sum(1 for _ in reported(job, partial(_classes, group), most))
        case = _case(job, group)
        terms = Terms(job, checkpoint, [*statement(job), group.generators])
        return count_by_burnside(job, [case], most, terms, settings)


def list_classes(
    job: Job, naming: Naming, up_to: Any, rules: Rules | None, limit: float
) -> Iterator[list[tuple[Any, ...]]]:
    """Return an iterator over lists, which together hold one solution of each class."""
    # A fault in the group shows now, and not at the first `next`.
    group = read_group(job, naming, up_to, rules)

    def batches() -> Iterator[list[tuple[Any, ...]]]:
        job.begin()
        for options in reported(job, partial(_classes, group), limit):
            yield [tuple(map(naming.labels.__getitem__, options))]

    return batches()


def _classes(group: Group, job: Job) -> Iterator[tuple[int, ...]]:
    if group.order > LARGEST_SIFTED and group.graph:
        return canonical_classes(job, group.whole, group.graph, group.order)
    if group.order * job.matrix.option_count > burnside.MAX_IMAGES:
        why = "it has fewer symmetries than those that keep each of its orbits"
        raise InputError(f"{_TOO_LARGE}, and {why if has_igraph() else f'needs {INSTALL}'}")
    return sift(job, _case(job, group), group.helpers)


def _case(job: Job, group: Group) -> Case:
    listed = elements(group.generators, job.matrix.option_count, job.deadline.check)
    return Case(lambda: job.matrix, listed, group.generators, operator.getitem, root=job.root)
