"""Lists one solution of each class, under the automorphisms of a graph, however many those are.

Two sets of options are in one class if singling out either gives the same canonical form. The
search extends partial solutions, and drops each that is in the class of an earlier one.

The class of a solution with `s` symmetries of its own has `order / s` members. So once the classes
that were found account for every solution, the rest of the search can be skipped. The smallest
classes are the hardest to come across, so partial solutions with more symmetry go first.
"""

import heapq
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import count, islice

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.symmetry.graph import ProblemGraph, Subgraph
from dlx_sudoku.search.algorithms.symmetry.groups import orbits
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.questions.burnside import each_solution
from dlx_sudoku.search.questions.counting import count_solutions

FEW_SOLUTIONS = 8  # A partial solution with no more completions is not worth branching on.
MOST_REPEATS = 200  # All solutions are counted once repeats outnumber the classes by this many.
CACHED_EDGES = 2_000_000  # in all of the canonical forms that are kept

Options = tuple[int, ...]


def canonical_classes(
    job: Job, whole: ProblemGraph, graph: Subgraph, order: int
) -> Iterator[Options]:
    """Yield one solution of each class. `order` is the number of the graph's automorphisms."""
    is_new, repeats, explained, total = _first_of_class(graph), count(1), 0, None
    unsized: list[Options] = []  # Their classes' sizes are found only if the total is counted.
    for solution in _candidates(job, whole, graph):
        if is_new(solution):
            unsized.append(solution)
            yield solution
        elif job.memory and total is None and next(repeats) > MOST_REPEATS + len(unsized):
            total = count_solutions(job.child(root=job.root), memo_bytes=job.memory)
        while total and unsized:
            explained += order // graph.singling_out(unsized.pop()).order()
        if explained == total:
            return


def _candidates(job: Job, whole: ProblemGraph, graph: Subgraph) -> Iterator[Options]:
    """Yield at least one solution of each class."""
    is_new, rng = _first_of_class(graph), random.Random(0)
    waiting = [(0, 0.0, tuple(job.root.include))]  # a heap
    while waiting:
        node = whole.residual.child(heapq.heappop(waiting)[2], job.root.exclude)
        if node is None:
            continue
        chosen = tuple(sorted(node.chosen))
        stage = job.child(root=Subproblem(chosen, job.root.exclude))
        with closing(each_solution(stage)) as listing:
            found = list(islice(listing, FEW_SOLUTIONS + 1))
        job.report(0, 0)
        if len(found) <= FEW_SOLUTIONS:
            yield from found
            continue
        item = node.branching_item(item for item in whole.columns if node.need[item] > 0)
        yield chosen if item is None else found[0]
        options = sorted(node.live) if item is None else node.holders(item)
        for orbit in orbits(graph.singling_out(chosen).generators(), graph.positions(options)):
            child = node.child([graph.vertices[orbit[0]]])
            if child and is_new(extended := tuple(child.chosen)):
                symmetries = graph.singling_out(extended).order()
                heapq.heappush(waiting, (-symmetries, rng.random(), extended))


def _first_of_class(graph: Subgraph) -> Callable[[Options], bool]:
    """Return a test that passes a set of options unless it has passed one of the same class.

    Forms are large, so only their hashes are kept. When two hashes match, the forms are recomputed.
    """
    passed: dict[int, list[Options]] = {}

    @lru_cache(1 + CACHED_EDGES // (len(graph.vertices) + int(graph.graph.ecount())))
    def form_of(options: Options) -> bytes:
        return graph.singling_out(options).canonical_form()

    def is_new(options: Options) -> bool:
        alike = passed.setdefault(hash(form := form_of(options)), [])
        if form in map(form_of, alike):
            return False
        alike.append(options)
        return True

    return is_new
