"""A problem as a graph whose automorphisms are its symmetries. Only this file calls igraph.

There is a vertex for each option and for each item, and an edge for each plain entry. An entry with
a color or a weight goes through a *link*: a vertex beside the item, which all of the item's entries
with that color or weight share. An automorphism must keep each vertex's *kind*, which holds an
item's bounds or a link's weight, but not a color's name, so colors may be permuted.

Items that have the same bounds and entries, apart from those of excluded options, are *twins*, and
share one vertex. Each automorphism is therefore determined by what it does to the options, and the
two groups have the same order.
"""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import repeat
from typing import Any, NamedTuple

from dlx_sudoku.errors import DlxError
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.symmetry.columns import Column, columns_of
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation, compose
from dlx_sudoku.search.residual import Residual

FEW_OPTIONS = 200  # It is not worth looking for equal options among this many.
SPLITTING = "fsm"  # The rule by which bliss, inside igraph, picks the vertices that it tries.
INSTALL = 'pip install "dlx-sudoku[symmetry]"'
_PRINT_ORDER = """
import json, sys
sys.path, size, edges, settings = json.load(sys.stdin)
import igraph
sys.set_int_max_str_digits(0)
print(hex(igraph.GraphBase(size, edges).count_automorphisms(**settings)))
"""


@cache
def has_igraph() -> bool:
    """Whether the extra is installed. This does not import it, which takes a tenth of a second."""
    return find_spec("igraph") is not None


class ProblemGraph:
    """The graph of a job's matrix. Its vertices are the options, the items, and then the links.

    Attributes:
        matrix: The problem.
        columns: The column of each item, but of only the first among twins.
        twins: For each of those items, all that it stands for.
        links: For each of those items, the vertex of each of its links, by `(weight, color)`.
        kinds: The kind of each vertex.
    """

    def __init__(self, job: Job) -> None:
        if not has_igraph():
            raise DlxError(f"finding symmetries needs igraph: {INSTALL}")
        import igraph  # type: ignore[import-untyped]

        matrix, check = job.matrix, job.deadline.check
        self.matrix, self._check, self._igraph = matrix, check, igraph
        self._numbers: dict[Hashable, int] = {}
        self.columns: dict[int, Column] = {}
        self.links: dict[int, dict[tuple[int, int], int]] = {}
        self.kinds = [self.kind("option")] * (matrix.option_count + matrix.item_count)
        columns = columns_of(matrix, set(job.root.exclude), check)
        twins: dict[Hashable, list[int]] = {}
        for item, column in enumerate(columns):
            twins.setdefault(column.shape(), []).append(item)
        self.twins = {items[0]: items for items in twins.values()}
        edges: list[tuple[int, int]] = []
        for item, items in self.twins.items():
            check()
            vertex, column = matrix.option_count + item, columns[item]
            self.kinds[vertex] = self.kind(("item", *column[:3], len(items)))
            self.columns[item], self.links[item] = column, {}
            for (weight, color), options in column.holders.items():
                end = vertex
                if weight > 1 or color:
                    self.links[item][weight, color] = end = len(self.kinds)
                    self.kinds.append(self.kind(("link", weight)))
                    edges.append((vertex, end))
                edges += zip(options, repeat(end))
        # The subclass `igraph.Graph` would import NumPy, and slow down the making of each subgraph.
        self._graph = igraph.GraphBase(len(self.kinds), edges)

    @cached_property
    def residual(self) -> Residual:
        """The matrix before any choice."""
        return Residual(self.matrix, self._check)

    def kind(self, description: Hashable) -> int:
        """Return the number that stands for a kind of vertex."""
        return self._numbers.setdefault(description, len(self._numbers))

    def subgraph(self, kinds: Mapping[int, int]) -> "Subgraph":
        """Return the part of the graph that has these vertices, and give them these kinds."""
        vertices = sorted(kinds)
        graph = self._graph.induced_subgraph(vertices)
        options, repeats = bisect_left(vertices, self.matrix.option_count), 0
        if options > FEW_OPTIONS:
            repeats = options - len(set(map(tuple, graph.neighborhood(range(options), mindist=1))))
        own = list(compose(vertices, kinds))
        return Subgraph(self._igraph, graph, self._check, vertices, options, repeats, own)

    def left_in(self, residual: Residual) -> "Subgraph":
        """Return the graph of what is left after some choices."""
        kinds = dict.fromkeys(residual.live, self.kind("option"))
        for item, bounds in residual.bounds(self.columns).items():
            kinds[self.matrix.option_count + item] = self.kind(bounds)
            for way, link in self.links[item].items():
                if not residual.live.isdisjoint(self.columns[item].holders[way]):
                    kinds[link] = self.kinds[link]
        return self.subgraph(kinds)

    def marked(self, marks: Mapping[int, Hashable]) -> "Subgraph":
        """Return the graph with a mark, which a symmetry must keep, on each remaining option."""
        kinds = {option: self.kind(("option", mark)) for option, mark in marks.items()}
        for item, column in self.columns.items():
            if column.holders:
                vertices = self.matrix.option_count + item, *self.links[item].values()
                kinds |= {vertex: self.kinds[vertex] for vertex in vertices}
        return self.subgraph(kinds)


class Subgraph(NamedTuple):
    """A part of a ProblemGraph. Its permutations speak of positions in `vertices`.

    Attributes:
        check: Raises if the time is up. It is called before each long call into igraph.
        vertices: The number of each vertex in the whole graph, in rising order.
        option_count: How many of those are options.
        repeats: How many options equal an earlier one, if that could matter for `most_steps`.
        kinds: The kind of each vertex.
    """

    igraph: Any
    graph: Any
    check: Callable[[], None]
    vertices: list[int]
    option_count: int
    repeats: int
    kinds: list[int]

    def positions(self, vertices: Iterable[int]) -> list[int]:
        """Return the position here of some vertices of the whole graph."""
        return [bisect_left(self.vertices, vertex) for vertex in vertices]

    def singling_out(self, vertices: Iterable[int]) -> "Subgraph":
        """Return the graph whose automorphisms must also keep this set of vertices."""
        kinds = [2 * kind for kind in self.kinds]
        for position in self.positions(vertices):
            kinds[position] += 1
        return self._replace(kinds=kinds)

    def steps(self, generators: int) -> int:
        """Estimate the work of a call on this graph, which gives this many generators."""
        size = len(self.vertices) + int(self.graph.ecount())
        return size * (200 + 30 * generators) + 64 * max(generators, self.repeats) ** 2

    def most_steps(self) -> int:
        """Predict the work of a call before it is made, since it cannot be paused.

        A problem with many equal parts has nearly as many generators as vertices, although each of
        those takes only a little work.
        """
        most = min(self.option_count, len(self.vertices) - self.option_count + self.repeats)
        return (len(self.vertices) + int(self.graph.ecount())) * (200 + most) + 160 * most**2

    def fewest_generators(self) -> int:
        """Return how many options can be swapped with an earlier one, and so add a generator.

        Two options can be swapped if they differ only in like neighbors that nothing else has.
        """
        kinds, options = self.kinds, range(self.option_count)
        names = [~kinds[v] if degree == 1 else v for v, degree in enumerate(self.graph.degree())]
        neighbors = enumerate(self.graph.neighborhood(options, mindist=1))
        distinct = {(kinds[v], *sorted(compose(near, names))) for v, near in neighbors}
        return self.option_count - len(distinct)

    def generators(self) -> list[Permutation]:
        """Return permutations that generate all automorphisms. Each has been checked."""
        found = list(map(tuple, self._call(self.graph.automorphism_group)))
        # Every edge has an end that is not an option, so only those need their neighbors checked.
        others = range(self.option_count, len(self.kinds)) if found else range(0)
        neighbors = dict(zip(others, map(self.graph.neighbors, others), strict=True))
        allowed = {vertex: set(near) for vertex, near in neighbors.items()}
        for images in found:
            self.check()
            if not (
                sorted(images) == list(range(len(self.kinds)))
                and list(compose(images, self.kinds)) == self.kinds
                and all(
                    allowed[images[v]].issuperset(compose(neighbors[v], images)) for v in others
                )
            ):
                raise DlxError("igraph returned a permutation that is not a symmetry")
        return found

    def on_options(self, images: Permutation, option_count: int) -> Permutation:
        """Return an automorphism as a permutation of all the options of the whole graph."""
        self.check()
        moved = dict(zip(self.vertices, compose(images, self.vertices), strict=True))
        return tuple(moved.get(option, option) for option in range(option_count))

    def order(self) -> int:
        """Return the number of automorphisms."""
        # igraph converts it from decimal text, which Python refuses to do past 4,300 digits.
        most_digits = sys.get_int_max_str_digits()
        sys.set_int_max_str_digits(0)
        try:
            return int(self._call(self.graph.count_automorphisms))
        finally:
            sys.set_int_max_str_digits(most_digits)

    def order_within(self, seconds: float) -> int:
        """Return `order()`, unless the time is up after these seconds.

        A call into igraph can be stopped on time only if it runs in another process.
        """
        import json
        import subprocess

        settings = {"sh": SPLITTING, "color": self.kinds}
        task = json.dumps(
            [[*map(str, sys.path)], len(self.kinds), self.graph.get_edgelist(), settings]
        )
        command = [sys.executable, "-c", _PRINT_ORDER]
        # Ctrl-C also reaches the child, whose traceback would only confuse.
        try:
            text = subprocess.check_output(
                command, input=task.encode(), stderr=subprocess.DEVNULL, timeout=seconds
            )
        finally:
            self.check()
        return int(text, 16)

    def canonical_form(self) -> bytes:
        """Return the whole graph, renumbered so that isomorphic graphs give equal results.

        Equal results prove that the graphs are isomorphic, whatever numbering igraph chose.
        """
        self.igraph.VertexSeq(self.graph)["kind"] = self.kinds
        labeling = self._call(self.graph.canonical_permutation)
        graph = self.graph.permute_vertices(labeling)
        kinds, size = self.igraph.VertexSeq(graph)["kind"], len(self.kinds)
        edges = sorted([a * size + b for a, b in graph.get_edgelist()])
        return array("I" if size < 2**16 else "Q", [size, *kinds, *edges]).tobytes()

    def _call(self, search: Callable[..., Any]) -> Any:
        self.check()
        try:
            return search(sh=SPLITTING, color=self.kinds)
        except SystemError as error:
            # igraph 1.0 stops when a signal's handler raises, as on Ctrl-C, but then returns a
            # result beside that exception, which Python reports as a SystemError.
            raise error.__cause__ or error from None
