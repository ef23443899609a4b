"""Exact cover: choose options so that every item is covered exactly once.

An *option* is a set of *items*. Knuth's **Algorithm X** finds every solution:

1. If no item is left, the options chosen so far are a solution.
2. Otherwise take the item that the fewest options hold. If none does, this is a dead end.
3. For each option that holds it: choose that option; remove its items, and every option that
   shares one of them; solve what is left; and put everything back.

Four extensions fit the same outline. A *secondary* item may be left uncovered. Options may share
a secondary item if they give it the same *color* (Algorithm C). *Bounds* let a primary item be
covered several times (Algorithm M), and a *weight* lets one option cover it several times.

**Dancing Links** is the way to remove and put back cheaply. In the folder
`search/algorithms/backtracking/`, read `links.py` for the links and `dancing_links.py` for the
search on them. The compiled core does the same search.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, Literal, Unpack, cast, overload

import attrs

from dlx_sudoku.errors import InputError, partial_on_timeout, whole_number
from dlx_sudoku.runtime.engine import target_for
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.flattening import flattened
from dlx_sudoku.runtime.job import MEMO_BYTES, Job, Settings, on_one_thread
from dlx_sudoku.runtime.seeds import seeded
from dlx_sudoku.search.arguments import Bounds
from dlx_sudoku.search.arrays import read_columns, read_matrix
from dlx_sudoku.search.costs import Cost, total_cost
from dlx_sudoku.search.forks import split_evenly
from dlx_sudoku.search.givens import restate
from dlx_sudoku.search.helpers import Helper, Rules
from dlx_sudoku.search.matrix import WHOLE, Subproblem
from dlx_sudoku.search.naming import Naming
from dlx_sudoku.search.questions.cheapest import cheapest_solutions
from dlx_sudoku.search.questions.conflicts import Conflict, find_conflict
from dlx_sudoku.search.questions.counting import count_solutions
from dlx_sudoku.search.questions.estimating import Estimate, estimate_size
from dlx_sudoku.search.questions.listing import first_solution, solution_batches, solutions_at_once
from dlx_sudoku.search.questions.marginals import count_by_option, find_possible
from dlx_sudoku.search.questions.sampling import sample_solutions
from dlx_sudoku.search.questions.totals import count_by_total, read_amounts
from dlx_sudoku.search.questions.verifying import verify_solution

if TYPE_CHECKING:  # Only checkers see the default, which lets a bare `Problem` mean any label.
    from typing_extensions import TypeVar

    from dlx_sudoku.search.questions.symmetries import Symmetries

    Label = TypeVar("Label", default=Any)
else:
    from typing import TypeVar

    Label = TypeVar("Label")

Solution = tuple[Any, ...]
Labels = TypeVar("Labels", Solution, set[Any])
UpTo = Literal["symmetry"] | Iterable[Mapping[Any, Any]]


class Problem(Generic[Label]):
    """An exact-cover problem. It is immutable, picklable and safe to share between threads.

    A solution is a tuple of labels, in the order in which the options were given.

    >>> problem = Problem({"A": [1, 2], "B": [2, 3], "C": [3], "D": [1]})
    >>> list(problem.solutions())
    [('A', 'C'), ('B', 'D')]

    Every search takes these keywords:

    - `timeout`: seconds of searching, after which it raises `SearchTimeout`.
    - `workers`: threads. By default the cores available, but one for `first` and `solutions`.
    - `progress`: a function that is given a `Progress` several times a second.
    - `engine`: `"auto"`, `"python"` (Dancing Links) or `"native"` (the compiled core).

    Args:
        options: A mapping from label to option, or an iterable of options, which are then labeled
            by position. An option is an iterable of hashable items, or a mapping from item to
            color, where None means no color.
        primary: The items that must be covered. By default, all that are not secondary. Their
            order breaks ties in the search.
        secondary: The items that may be covered once, or by several options in the same color.
        bounds: For primary items, `n` or `(low, high)` in place of exactly once. A `high` of None
            is unlimited, and a `low` of None is 0.
        costs: A mapping from label to cost, where a missing one is 0, or a sequence of costs.
            A pandas Series is read by label.
        weights: `{label: {item: w}}` says that the option covers that primary item `w` times.
    """

    __module__ = "dlx_sudoku"
    _given: Subproblem = WHOLE
    _model: Any = None  # The `Model` that it came from, if any.

    @overload
    def __init__(
        self,
        options: Mapping[Label, Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | Bounds] | None = None,
        costs: Mapping[Any, Cost] | Sequence[Cost] | None = None,
        weights: Mapping[Any, Mapping[Any, int]] | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: "Problem[int]",
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Mapping[Any, int | Bounds] | None = None,
        costs: Mapping[Any, Cost] | Sequence[Cost] | None = None,
        weights: Mapping[Any, Mapping[Any, int]] | None = None,
    ) -> None: ...

    def __init__(
        self,
        options: Any,
        *,
        primary: Any = None,
        secondary: Any = (),
        bounds: Any = None,
        costs: Any = None,
        weights: Any = None,
    ) -> None:
        self._naming = naming = Naming(options, primary, secondary, bounds, costs, weights)
        if len(naming.matrix.low) < len(naming.items) or not all(naming.rows):
            naming.warn_of_slips(primary is None)

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        secondary: Iterable[int] = (),
        bounds: Mapping[int, int | Bounds] | None = None,
        costs: Sequence[Cost] | None = None,
    ) -> "Problem[int]":
        """Make a problem from 0s and 1s: nested lists, a NumPy array or a SciPy sparse matrix.

        Rows are options and columns are items. Both are named by their numbers, from 0.
        `secondary` lists the numbers of some columns, or has True or False for each column.
        """
        rows, width = read_matrix(matrix)
        optional = read_columns(secondary, width)
        primary = [column for column in range(width) if column not in optional]
        make = cast(type[Problem[int]], cls)
        return make(rows, primary=primary, secondary=sorted(optional), bounds=bounds, costs=costs)

    # An equal problem can be built from these six properties.

    @property
    def options(self) -> Mapping[Label, Any]:
        """Each label's option: a tuple of items, or a mapping from item to color if it has any."""
        return self._restated[0]

    @property
    def primary(self) -> tuple[Any, ...]:
        """The primary items, in order."""
        return self._restated[1]

    @property
    def secondary(self) -> tuple[Any, ...]:
        """The secondary items."""
        return self._naming.items[len(self._naming.matrix.low) :]

    @property
    def bounds(self) -> Mapping[Any, Bounds]:
        """`(low, high)` for each item that is not to be covered exactly once."""
        return MappingProxyType(self._naming.bounds)

    @property
    def costs(self) -> Mapping[Label, Cost]:
        """Each label's cost. It is empty if no costs were given."""
        costs = zip(self._naming.labels, self._naming.costs, strict=False)
        return MappingProxyType({label: cost for label, cost in costs if label in self.options})

    @property
    def weights(self) -> Mapping[Label, Mapping[Any, int]]:
        """For each option that covers an item more than once, how often it covers such items."""
        weights = ((self._naming.labels[k], w) for k, w in sorted(self._naming.weights.items()))
        return MappingProxyType({k: MappingProxyType(w) for k, w in weights if k in self.options})

    # Searches

    def first(
        self, *, seed: int | None = None, **settings: Unpack[Settings]
    ) -> tuple[Label, ...] | None:
        """Return a solution, or None if there is none.

        Without a seed, it is the one that `solutions` begins with. With a seed, it differs from
        seed to seed, but not all solutions are equally likely: `sample` draws uniformly.
        """
        naming = self._naming
        if seed is None and not settings:
            tiny = solutions_at_once(naming.matrix, self._given, target_for(), naming.labels, 1)
            if tiny is not None:
                return self._shown(tiny[0]) if tiny else None
        job = self._job(**on_one_thread(settings))
        found = first_solution(job, naming.labels, seed)
        return None if found is None else self._shown(found)

    def solutions(
        self, limit: int | None = None, *, up_to: UpTo | None = None, **settings: Unpack[Settings]
    ) -> Iterator[tuple[Label, ...]]:
        """Yield the solutions, or the first `limit` of them, lazily and in bounded memory.

        With several workers their order varies. On timeout, `partial` is how many were yielded.
        With `up_to`, yield one solution of each class that `count` counts.
        """
        job = self._job(**on_one_thread(settings))
        most = math.inf if limit is None else whole_number(limit, "limit")
        if up_to is not None:
            from dlx_sudoku.search.questions.classes import list_classes

            batches = list_classes(job, self._naming, up_to, self._rules, most)
        else:
            batches = solution_batches(job, self._naming.labels, most)
        return flattened(map(self._each_shown, batches) if self._naming.helpers else batches)

    def count(
        self,
        limit: int | None = None,
        *,
        up_to: UpTo | None = None,
        memo: bool = True,
        memo_bytes: int = MEMO_BYTES,
        checkpoint: Path | None = None,
        executor: Any = None,
        **settings: Unpack[Settings],
    ) -> int:
        """Return the exact number of solutions, or `limit` if there are more.

        On timeout, `partial` is the count so far, or None with `up_to`.

        Args:
            limit: Stop on finding this many.
            up_to: Count solutions as one if a symmetry maps one to the other. "symmetry" stands
                for all of `symmetries`, and a list of mappings from item to item for the group
                that they generate.
            memo: Count by the problem's structure, where that pays: sweep it, multiply the counts
                of its components, and use its symmetry. If it is false, every solution is visited.
            memo_bytes: The most memory that those may take together; 512 MiB by default.
            checkpoint: A file to save the count in every few seconds, and to go on from.
            executor: A `concurrent.futures.Executor` or a Dask `Client` to count on. Then
                `workers` is how many tasks it can run at once, which Dask tells by itself.
        """
        job = self._job(**settings)
        how: dict[str, Any] = {"memo": memo, "memo_bytes": memo_bytes, "executor": executor}
        if up_to is not None:
            from dlx_sudoku.search.questions.classes import count_classes

            return count_classes(job, self._naming, up_to, self._rules, limit, checkpoint, **how)
        return count_solutions(job, limit, checkpoint=checkpoint, **how)

    def count_by(
        self, amounts: Mapping[Label, int] | None = None, **settings: Unpack[Settings]
    ) -> dict[int, int]:
        """Return the number of solutions that have each total, in order of total.

        A solution's total is the sum of its options' amounts. `amounts` maps labels to integers,
        and a missing one is 0. By default every amount is 1, so the total is the solution's size.

        >>> Problem([[1], [2], [1, 2]]).count_by()
        {1: 1, 2: 1}
        """
        return count_by_total(self._job(**settings), read_amounts(self._naming, amounts))

    def marginals(self, **settings: Unpack[Settings]) -> dict[Label, int]:
        """Return, for every label, the number of solutions that hold it.

        >>> Problem({"A": [1], "B": [1], "C": [2]}).marginals()
        {'A': 1, 'B': 1, 'C': 2}
        """
        counts = count_by_option(self._job(**settings))
        by_label = dict(zip(self._naming.labels, counts, strict=True))
        labels = self.options if any(self._given) else by_label
        return {label: by_label[label] for label in self._shown(tuple(labels))}

    def cheapest(
        self,
        k: int = 1,
        *,
        start: Iterable[Label] | None = None,
        gap: float = 0,
        **settings: Unpack[Settings],
    ) -> list[tuple[Label, ...]]:
        """Return the k cheapest solutions, cheapest first, or all if there are fewer.

        Integers, Fractions and Decimals are compared exactly. With floats, totals within a
        relative 1e-10 count as equal. On timeout, `partial` is the best list so far, and `bound`
        is a cost that no solution is below.

        Args:
            start: A solution to improve on.
            gap: Stop once the cost is within this share of the bound, such as 0.01 for 1%.
        """
        if self._naming.helpers and callable(report := settings.get("progress")):
            settings["progress"] = lambda now: report(
                attrs.evolve(now, best=now.best and self._shown(now.best))
            )
        job, labels = self._job(**settings), self._naming.labels
        costs = self._naming.costs or [0] * len(labels)
        try:
            known = None if start is None else self._verified(start)
        except InputError as error:
            raise InputError(f"start is no solution: {error}") from None
        with partial_on_timeout(self._each_shown):
            found = cheapest_solutions(job, labels, costs, whole_number(k, "k"), known, gap)
        return self._each_shown(found)

    def sample(
        self, n: int, *, seed: int | None = None, **settings: Unpack[Settings]
    ) -> list[tuple[Label, ...]]:
        """Return n solutions, each drawn uniformly and independently, or [] if there are none.

        It counts the solutions first, so it is quick wherever `count` is.
        """
        job = self._job(**settings)
        found = sample_solutions(job, self._naming.labels, whole_number(n, "n"), seeded(seed))
        return self._each_shown(found)

    def estimate(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> Estimate:
        """Estimate the number of solutions and one thread's time to visit them, by random probes.

        The probes run on one thread, whatever `workers` says.
        Where solutions are rare, every probe may miss them: 0 does not prove that there are none.
        """
        return estimate_size(self._job(**settings), seeded(seed))

    def possible(self, **settings: Unpack[Settings]) -> set[Label]:
        """Return the labels that are in at least one solution, without listing all solutions.

        On timeout, `partial` is those found so far.
        """
        job = self._job(**settings)
        with partial_on_timeout(self._shown):
            return self._shown(find_possible(job, self._naming.labels))

    def explain(self, **settings: Unpack[Settings]) -> Conflict | None:
        """Return None if there is a solution, and otherwise a `Conflict` that says why not.

        The conflict names items, or rules if the problem came from a `Model`. Where a proof by
        counting is found for items, the conflict holds that too.

        If time runs out while the conflict is being narrowed down, it is returned as it is, with
        `minimal` false. Only if it runs out before solvability is known is `SearchTimeout` raised.
        """
        job = self._job(**settings)
        if self._rules:
            return cast(Conflict | None, self._rules.explain(job))
        return find_conflict(job, self._naming, self._restated_naming)

    def symmetries(self, **settings: Unpack[Settings]) -> "Symmetries":
        """Return the permutations of the options that map the problem, with its costs, to itself.

        The items and each item's colors may be permuted to match. It needs the extra `[symmetry]`.

        >>> Problem({"A": [1, 2], "B": [2, 3], "C": [3], "D": [1]}).symmetries().generators
        ({'A': 'B', 'B': 'A', 'C': 'D', 'D': 'C'},)
        """
        from dlx_sudoku.search.questions.symmetries import Group

        return Group(self._job(**settings), self._naming).described()

    # Related problems

    def given(
        self, *, include: Iterable[Label] = (), exclude: Iterable[Label] = ()
    ) -> "Problem[Label]":
        """Return the problem whose solutions hold all of `include` and none of `exclude`."""
        both = zip(self._given, (include, exclude), strict=True)
        included, excluded = (sorted({*old, *self._positions(new)}) for old, new in both)
        return self._restricted(Subproblem(included, excluded))

    def split(self, n: int) -> list["Problem[Label]"]:
        """Return n problems, of similar effort, whose solutions partition this one's.

        There are fewer if the search is too small to cut so often.
        """
        parts = split_evenly(self._job(workers=1), whole_number(n, "n", 1))
        return [self._restricted(Subproblem(part.include, part.exclude)) for part in parts]

    # About one solution

    def verify(self, solution: Iterable[Label]) -> None:
        """Raise an `InputError` that names the item or rule, unless these labels are a solution."""
        self._verified(solution)

    def cost(self, solution: Iterable[Label]) -> Cost:
        """Return the total cost of these options.

        If a `Model` has put a price on a rule or a cost on a condition, they must be a solution.
        """
        costs, positions = self._naming.costs, self._positions(solution)
        if costs and any(map(costs.__getitem__, self._naming.helpers)):
            positions = self._with_helpers(positions)
        return total_cost(costs[position] for position in positions if costs)

    def colors(self, solution: Iterable[Label]) -> dict[Any, Any]:
        """Return the color of each secondary item to which these options give one."""
        colors = (self._naming.colors.get(position, {}) for position in self._positions(solution))
        return {item: color for option in colors for item, color in option.items()}

    def __eq__(self, other: object) -> bool:
        return self._value() == other._value() if isinstance(other, Problem) else NotImplemented

    def __hash__(self) -> int:
        return hash((tuple(self.options), self.primary))

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary and {len(self.secondary)} secondary items"
        return f"<Problem: {len(self.options)} options, {items}>"

    def __getstate__(self) -> dict[str, Any]:
        include, exclude = ([self._naming.labels[k] for k in options] for options in self._given)
        state = {"arguments": self._naming.arguments(), "include": include, "exclude": exclude}
        return state if self._model is None else state | {"model": self._model}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_model" in state:  # Version 0.1 pickled the private attributes.
            self._naming, self._given = state["_model"], state.get("_given", WHOLE)
            return
        self._naming, self._model = Naming(**state["arguments"]), state.get("model")
        self._given = Subproblem(*map(self._positions, (state["include"], state["exclude"])))

    def _value(self) -> tuple[Any, ...]:
        items = self.primary, self.secondary, self.bounds
        return list(self.options.items()), items, self.costs, self.weights

    def _job(self, **settings: Unpack[Settings]) -> Job:
        return Job(matrix=self._naming.matrix, root=self._given, **settings)

    def _positions(self, labels: Iterable[Hashable]) -> list[int]:
        if isinstance(labels, str) or not isinstance(labels, Iterable):
            raise InputError(f"expected a collection of labels, not {labels!r}")
        return list(map(self._naming.position_of, labels))

    @staticmethod
    def _named(naming: Naming, given: Subproblem = WHOLE) -> "Problem[Any]":
        problem: Problem[Any] = Problem.__new__(Problem)
        problem._naming, problem._given = naming, given
        return problem

    def _restricted(self, given: Subproblem) -> "Problem[Label]":
        problem = self._named(self._naming, given)
        # A model's rules say nothing of helpers, which a part from `split` may include or exclude.
        if self._model is not None and all(map(self._naming.helpers.isdisjoint, given)):
            problem._model = self._model
        return problem

    def _shown(self, labels: Labels) -> Labels:
        """The user's own labels among these."""
        if self._naming.helpers and labels:
            return type(labels)(filterfalse(Helper.__instancecheck__, labels))
        return labels

    def _each_shown(self, found: list[Solution]) -> list[Solution]:
        return list(map(self._shown, found)) if self._naming.helpers and found else found

    def _verified(self, solution: Iterable[Hashable]) -> list[int]:
        positions = self._with_helpers(self._positions(solution))
        verify_solution(self._naming, self._given, positions)
        return positions

    def _with_helpers(self, positions: list[int]) -> list[int]:
        """The user's options of a solution, and the helpers that those determine."""
        naming, helpers = self._naming, self._naming.helpers
        own = [position for position in positions if position not in helpers]
        if self._rules:
            self._rules.check([naming.labels[position] for position in own])
        if not helpers:
            return own
        every = tuple(range(len(naming.labels)))
        root = Subproblem(sorted(set(own)), sorted(set(every).difference(own, helpers)))
        found = first_solution(Job(None, 1, None, "auto", naming.matrix, root), every)
        if found is None:
            raise InputError("these options break a rule")
        return own + [position for position in found if position in helpers]

    @property
    def _rules(self) -> Rules | None:
        return None if self._model is None else cast(Rules, self._model._book)

    def _restated_naming(self) -> Naming:
        """The problem that the public attributes describe."""
        if not any(self._given):
            return self._naming
        return Naming(self.options, self.primary, self.secondary, self.bounds, None, self.weights)

    @cached_property
    def _restated(self) -> tuple[Mapping[Any, Any], tuple[Any, ...]]:
        """The public `options` and `primary`."""
        return restate(self._naming, self._given)
