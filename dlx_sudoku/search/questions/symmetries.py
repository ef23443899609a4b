"""The group for `symmetries` and `up_to`: all of a problem's symmetries, or a given subgroup."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any

import attrs

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import ROUND_SECONDS, STEP_SECONDS, Job
from dlx_sudoku.search.algorithms.symmetry.graph import ProblemGraph, Subgraph, has_igraph
from dlx_sudoku.search.algorithms.symmetry.groups import Permutation, least_order, orbit_numbers
from dlx_sudoku.search.helpers import Rules
from dlx_sudoku.search.naming import Naming

MOST_STEPS = 10**11  # Finding the symmetries of a larger problem might take hours.
SHORT_SECONDS = 0.5  # A call may overrun a timeout by this much, to save starting a process.
MOST_IMAGES = 12_000_000  # in all of the generators together, which then take about 500 MB


@attrs.frozen(eq=False)
class Symmetries:
    """The permutations of a problem's options that map it to itself.

    Attributes:
        order: How many there are, with the one that moves nothing.
        generators: Some of them, from which all can be composed. Each maps every label to a label.
    """

    __module__ = "dlx_sudoku"
    order: int
    generators: tuple[Mapping[Any, Any], ...] = attrs.field(repr=lambda g: f"<{len(g)}>")


class Group:
    """All symmetries of a job's subproblem that keep the costs. They are found when needed."""

    def __init__(self, job: Job, naming: Naming) -> None:
        self._job, self._naming, self.helpers = job, naming, naming.helpers
        include, exclude = map(set, job.root)
        self._is_included = {k: k in include for k in range(len(naming.rows)) if k not in exclude}

    @cached_property
    def whole(self) -> ProblemGraph:
        """The graph of the matrix."""
        return ProblemGraph(self._job)

    @cached_property
    def graph(self) -> Subgraph | None:
        """A part of that graph whose automorphisms are just this group, if one is known."""
        return self._marked({k: k in self.helpers for k in self._is_included})

    @cached_property
    def generators(self) -> list[Permutation]:
        """Permutations of the options that generate it. They fix the excluded ones."""
        assert self.graph is not None
        found = self.graph.generators() if self.order > 1 else []
        return [self.graph.on_options(images, len(self._naming.rows)) for images in found]

    @cached_property
    def order(self) -> int:
        """The number of its elements."""
        assert self.graph is not None
        return self._order_of(self.graph)

    def described(self) -> Symmetries:
        """Return the group in the user's own labels."""
        labels, mappings, order = self._naming.labels, [], self.order
        shown = {k: k for k in self._is_included if k not in self.helpers}
        if len(shown) < len(self._is_included):  # Symmetries that move only helpers do not count.
            order //= self._order_of(self._marked({k: shown.get(k) for k in self._is_included}))
        for images in self.generators:
            self._job.deadline.check()
            mappings.append({labels[k]: labels[images[k]] for k in shown})
        self._job.report(1, 0)
        return Symmetries(order, tuple(mappings))

    def _marked(self, marks: Mapping[int, Hashable], *, with_costs: bool = True) -> Subgraph:
        """Return the graph whose automorphisms keep these marks, and the included options."""
        costs = (with_costs and self._naming.costs) or [0] * len(self._naming.rows)
        graph = self.whole.marked({k: (marks[k], costs[k], self._is_included[k]) for k in marks})
        self._check_size(graph, graph.fewest_generators())
        return graph

    def _order_of(self, graph: Subgraph) -> int:
        """Make the first call on a graph, and refuse the graph if its group is too large.

        Later calls take about as long as this one, so they cannot overrun the timeout by much.
        """
        left = self._job.deadline.left
        is_short = graph.most_steps() * STEP_SECONDS <= max(left, SHORT_SECONDS)
        order = graph.order() if is_short else graph.order_within(left + ROUND_SECONDS)
        # Each generator multiplies the order by a whole number above 1, and joins two orbits.
        self._check_size(graph, min(_prime_factor_count(order), len(graph.vertices)))
        return order

    def _check_size(self, graph: Subgraph, generators: int) -> None:
        if graph.most_steps() > MOST_STEPS or generators * len(graph.vertices) > MOST_IMAGES:
            sizes = f"{len(self._is_included):,} options and {len(self._naming.items):,} items"
            raise InputError(f"a problem of {sizes} is too large to find its symmetries")


class GivenGroup(Group):
    """The group that some permutations of the options generate. Costs do not matter to it."""

    def __init__(self, job: Job, naming: Naming, generators: list[Permutation]) -> None:
        super().__init__(job, naming)
        self.generators, self._on_items = generators, list[Permutation]()
        self._numbers = dict(zip(naming.items, count()))

    @cached_property
    def order(self) -> int:
        """Almost surely the order. If it is too low, `graph` is None, which is safe."""
        return least_order(self.generators, self._job.deadline.check)

    @cached_property
    def _options(self) -> dict[Hashable, int]:
        return dict(zip(self._keys(range(len(self._numbers))), self._is_included, strict=True))

    def add(self, mapping: Any, name: str) -> Permutation:
        """Add the generator that a mapping from item to item stands for, and return it."""
        self._on_items.append(images := self._read(mapping, name))
        self.generators.append(self._on_options(images, name))
        return self.generators[-1]

    @cached_property
    def graph(self) -> Subgraph | None:
        """The graph with each orbit marked, if its automorphisms are then exactly this group."""
        if len(self._on_items) < len(self.generators) or not has_igraph():
            return None
        whole, first_item = self.whole, self._job.matrix.option_count
        graph = self._marked(orbit_numbers(self.generators, self._is_included), with_costs=False)
        numbers = orbit_numbers(self._on_items, self._numbers.values())
        for position, vertex in enumerate(graph.vertices):
            if twins := whole.twins.get(vertex - first_item):
                mark = frozenset(map(numbers.__getitem__, twins))
                graph.kinds[position] = whole.kind((graph.kinds[position], mark))
        return graph if self._order_of(graph) == self.order else None

    def _read(self, mapping: Any, name: str) -> Permutation:
        """Return a mapping as a permutation of the items' numbers. Missing items stay in place."""
        if not isinstance(mapping, Mapping):
            raise InputError(f"{name} must be a mapping from item to item, not {mapping!r}")
        numbers, matrix = self._numbers, self._naming.matrix
        images, bounds = list(numbers.values()), list(zip(matrix.low, matrix.high, strict=True))
        for item, image in mapping.items():
            for one in (item, image):
                if not isinstance(one, Hashable) or one not in numbers:
                    raise InputError(f"{name} holds {one!r}, which is no item")
            a, b = numbers[item], numbers[image]
            if bounds[a : a + 1] != bounds[b : b + 1]:
                raise InputError(f"{name} maps {item!r} to {image!r}, whose bounds or kind differ")
            images[a] = b
        for number, times in Counter(images).most_common(1):
            if times > 1:
                raise InputError(f"{name} maps two items to {self._naming.items[number]!r}")
        return tuple(images)

    def _on_options(self, images: Permutation, name: str) -> Permutation:
        moved = list(range(self._job.matrix.option_count))
        for option, key in zip(self._is_included, self._keys(images), strict=True):
            if key not in self._options:
                label, kind = self._naming.labels[option], "included " * self._is_included[option]
                raise InputError(
                    f"{name} is no symmetry: it maps option {label!r} to no {kind}option "
                    "with the same colors and weights"
                )
            moved[option] = self._options[key]
        return tuple(moved)

    def _keys(self, images: Sequence[int]) -> Iterator[Hashable]:
        """Yield what each option becomes. Equal options are told apart by their order."""
        naming, copies = self._naming, Counter[Hashable]()
        for option, is_included in self._is_included.items():
            colors, weights = naming.colors.get(option, {}), naming.weights.get(option, {})
            row = naming.rows[option]
            entries = ((images[self._numbers[i]], colors.get(i), weights.get(i)) for i in row)
            copies[key := (frozenset(entries), is_included)] += 1
            yield key, copies[key]


def read_group(job: Job, naming: Naming, up_to: Any, rules: Rules | None) -> Group:
    """Return the group that the argument `up_to` stands for."""
    if isinstance(up_to, str) and up_to == "symmetry":
        return Group(job, naming)
    if isinstance(up_to, str | Mapping) or not isinstance(up_to, Iterable):
        raise InputError(
            f'up_to must be "symmetry" or a list of mappings from item to item, not {up_to!r}'
        )
    if rules:
        return GivenGroup(job, naming, rules.permutations(job, up_to))
    group = GivenGroup(job, naming, [])
    for k, mapping in enumerate(up_to):
        group.add(mapping, f"up_to[{k}]")
    return group


def _prime_factor_count(order: int) -> int:
    """Count with repeats. No prime factor of a group's order exceeds the points that it moves."""
    factors, divisor = 0, 2
    while order > 1:
        if order % divisor:
            divisor += 1
        else:
            order, factors = order // divisor, factors + 1
    return factors
