"""Counts one of each set of isomorphic subproblems, or shows in that way that there is no solution.

The count is always a finished total, plus a weighted sum of the counts of pending subproblems.

- To *expand* a subproblem, choose an item that must be covered exactly k more times. Options that
  hold it are in equally many solutions if a symmetry that fixes the item maps one to the other. So
  there is a child for one option of each orbit, whose weight is the orbit's size over k.
- Subproblems with the same canonical form are merged, by adding their weights. The largest is taken
  first, so all of a subproblem's parents come before it, and a finished one can be forgotten.
- A subproblem is a *leaf* if it is cheaper to count with the other algorithms than to expand. To
  find out, they get a limited try: the cost of an expansion, over the share of work that it saves.
"""

import heapq
import math
import time
from collections.abc import Generator, Hashable
from contextlib import closing
from fractions import Fraction
from typing import Any

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search import shares
from dlx_sudoku.search.algorithm import SavedState, Work
from dlx_sudoku.search.algorithms.symmetry.detection import UsingSymmetry
from dlx_sudoku.search.algorithms.symmetry.graph import ProblemGraph, Subgraph
from dlx_sudoku.search.algorithms.symmetry.groups import orbits
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Subproblem, WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.residual import Residual
from dlx_sudoku.search.tally import Count, Tally

MEMORY_SHARE = 1 / 10  # for the pending subproblems, and as much again for a leaf
PENDING_BYTES = 1000  # what a pending subproblem takes, beside its canonical form
RECENT = 0.1  # the weight of the latest expansion in the running means
FAILING_SHARE = 1 / 4  # of the work of expanding, for tries at leaves that turn out too large
REFUTING_ALLOWANCE = 8  # A leaf's search for any solution shares its time, and so needs more.
REMOTE_SECONDS = 2  # A leaf that may take this long goes to the job's executor, if it has one.

Term = tuple[Subproblem, Fraction]


class Orbits(UsingSymmetry):
    """Answers `count`. For any other question, it stops once a solution is known.

    Attributes:
        leaf_allowance: The work that a leaf may take, in expansions that save all their children.
    """

    leaf_allowance = 0.6
    _whole: ProblemGraph

    def __init__(self, job: Job, findings: Any) -> None:
        super().__init__(job, findings)
        self._counts = isinstance(findings, Tally) and isinstance(findings.question, Count)
        # Each term of the sum is in one of these three. Arrivals have no canonical form yet.
        self._arrivals: list[Term] = [(job.root, Fraction(1))]
        self._pending: dict[Hashable, Term] = {}
        self._leaf: tuple[Portfolio, Fraction] | None = None
        self._total = Fraction(0)
        self._largest: list[tuple[int, int, int, Hashable]] = []  # a heap of the pending terms
        self._bytes = self._arrived = self._leaf_nodes = 0
        # These are running means: the steps of an expansion, and the share of children it saves.
        self._expansion_steps, self._saving = 0.0, 1.0
        self._credit = 0.0  # A leaf is tried only while this is not negative.
        self._leaves, self._leaf_steps = 0, 0.0  # since the latest expansion
        if saved := findings.saved.get("symmetry"):
            self._total = _read_fraction(saved["solutions"])
            self._arrivals = [(Subproblem(*s), _read_fraction(w)) for *s, w in saved["pending"]]

    @property
    def applies(self) -> bool:
        return self.job.memory > 0 and (self._counts or not self.findings.found)

    @property
    def nodes(self) -> int:
        return self._arrived + self._leaf_nodes

    @property
    def fraction(self) -> float:
        return self._leaves / (self._leaves + len(self._pending) + 1)

    def steps_left(self) -> float:
        """The largest subproblems come first, so once those are leaves, the rest will be too."""
        each = self._leaf_steps / self._leaves if self._leaves else math.inf
        return each * (len(self._pending) + 1)

    def saved_state(self) -> SavedState:
        total, terms = self._total, [*self._arrivals, *self._pending.values()]
        if self._leaf:
            portfolio, weight = self._leaf
            assert isinstance(portfolio.findings, Tally)
            total += weight * (standing := portfolio.findings.standing).answer
            terms += [(Subproblem(*unit[:2]), weight) for unit in standing.rest()]
        pending = [[*map(list, subproblem), _written(weight)] for subproblem, weight in terms]
        return {"solutions": _written(total), "pending": pending}

    def work(self) -> Work:
        if (group := (yield from self.detect())) is None:
            return
        self._whole, self._least_turn = group.whole, group.graph.steps(len(group.generators))
        yield from self._merge_arrivals()
        while self._pending:
            *_, size, form = heapq.heappop(self._largest)
            subproblem, weight = self._pending.pop(form)
            self._bytes -= size
            yield from self._count_or_expand(subproblem, weight)
            if self.findings.found and not self._counts:
                return
        if self._counts:
            assert self._total.denominator == 1
            self.findings.settle(int(self._total))
        else:
            self.findings.finish()

    def _count_or_expand(self, subproblem: Subproblem, weight: Fraction) -> Work:
        allowance = self.leaf_allowance * self._expansion_steps / self._saving
        allowance *= 1 if self._counts else REFUTING_ALLOWANCE
        is_worth_a_try = allowance > 0 and self._credit >= 0
        if is_worth_a_try and (yield from self._try_as_leaf(subproblem, weight, allowance)):
            return
        node = self._whole.residual.child(*subproblem)
        assert node is not None
        has_room = self._bytes <= self.job.memory * MEMORY_SHARE
        graph = self._whole.left_in(node)
        if has_room and len(graph.vertices) > graph.option_count and self.may_call(graph):
            yield from self._expand(node, graph, subproblem, weight)
        else:
            yield from self._try_as_leaf(subproblem, weight, math.inf)

    def _try_as_leaf(
        self, subproblem: Subproblem, weight: Fraction, allowance: float
    ) -> Generator[None, None, bool]:
        """Let the other algorithms work on a term, and return whether they finished it."""
        portfolio = self._portfolio_for(subproblem, weight, allowance)
        self._leaf, self._least_turn, findings = (portfolio, weight), 0, portfolio.findings
        with closing(portfolio.run_within(self)) as turns:
            for _ in turns:
                self._leaf_nodes = max(self._leaf_nodes, portfolio.nodes)  # Leaves share searches.
                if self._counts:
                    self.findings.raise_bound(int(self._total + weight * findings.found))
                if portfolio.steps > allowance and not findings.is_enough:
                    break
                yield
        self._leaf = None
        if not findings.is_enough:
            self._credit -= portfolio.steps
            return False
        self._total += weight * findings.found
        self._leaves, self._leaf_steps = self._leaves + 1, self._leaf_steps + portfolio.steps
        if isinstance(findings, Listing) and findings.fresh:
            self.findings.offer(findings.fresh[0])
        return True

    def _portfolio_for(self, root: Subproblem, weight: Fraction, allowance: float) -> Portfolio:
        job, options = self.job.child(root=root), range(self.job.matrix.option_count)
        job.memory, job.algorithms = int(job.memory * MEMORY_SHARE), None
        if not self._counts:
            job.workers = 1 if self.is_repeatable else job.workers
            listing = Listing(tuple(options))
            return Portfolio(job, shares.SEARCHING, listing, repeatable=job.workers == 1)
        if allowance * job.step_seconds > REMOTE_SECONDS:
            job.executor = self.job.executor
        table = shares.COUNTING if job.executor is None else shares.COUNTING_REMOTELY
        tally = Tally(Count(), [WorkUnit(*root)], options)
        return Portfolio(
            job, [share for share in table if shares.name_of(share) != "symmetry"], tally
        )

    def _expand(
        self, node: Residual, graph: Subgraph, subproblem: Subproblem, weight: Fraction
    ) -> Work:
        (include, exclude), began = subproblem, time.perf_counter()
        bounds = node.bounds(self._whole.columns)
        # To show that there is no solution, it is enough that some holder of the item is chosen.
        fit = (
            i for i, (need, room) in bounds.items() if need == room or (need and not self._counts)
        )
        if (item := node.branching_item(fit)) is None:  # Then one option is in or out.
            first = node.holders(min(bounds))[:1]
            children = (
                Subproblem([*include, *first], exclude),
                Subproblem(include, [*exclude, *first]),
            )
            self._arrivals, ratio, steps = [(child, weight) for child in children], 1.0, 0.0
        else:
            holders = node.holders(item)
            graph = graph.singling_out([self.job.matrix.option_count + item])
            generators = graph.generators()
            for orbit in orbits(generators, graph.positions(holders)):
                option = graph.vertices[orbit[0]]
                share = Fraction(len(orbit) * node.weight(option, item), bounds[item][0])
                self._arrivals.append((Subproblem([*include, option], exclude), weight * share))
            ratio = len(self._arrivals) / len(holders)
            steps = self._charge(graph.steps(len(generators)), began)
        yield
        kept, merging_steps = yield from self._merge_arrivals()
        steps += merging_steps
        earlier = self._expansion_steps or steps
        self._expansion_steps = earlier + RECENT * (steps - earlier)
        self._saving = max(self._saving + RECENT * (1 - ratio * kept - self._saving), 1e-12)
        self._credit = min(self._credit + FAILING_SHARE * steps, 0)
        self._leaves, self._leaf_steps = 0, 0

    def _merge_arrivals(self) -> Generator[None, None, tuple[float, float]]:
        """Make the arrivals pending. Return the share of them that were new, and the steps."""
        alive, before, steps = 0, len(self._pending), 0.0
        while self._arrivals:
            (subproblem, weight), began = self._arrivals.pop(), time.perf_counter()
            self._arrived += 1
            if (node := self._whole.residual.child(*subproblem)) is None:
                continue
            alive, size, form = alive + 1, PENDING_BYTES, object()
            if (self._pending or self._arrivals) and self.may_call(
                graph := self._whole.left_in(node)
            ):
                form = graph.canonical_form()
                size += len(form)
                steps += self._charge(graph.steps(0), began)
            if form in self._pending:
                subproblem, earlier = self._pending[form]
                weight += earlier
            else:
                heapq.heappush(self._largest, (-len(node.live), self._arrived, size, form))
                self._bytes += size
            self._pending[form] = subproblem, weight
            yield
        return (len(self._pending) - before) / alive if alive else 1, steps

    def _charge(self, steps: float, began: float) -> float:
        """Count the steps of a call into igraph. Return them as the portfolio measures work."""
        self.steps += steps
        self._least_turn = steps
        return (
            steps if self.is_repeatable else (time.perf_counter() - began) / self.job.step_seconds
        )


def _written(number: Fraction) -> list[str]:
    return [hex(number.numerator), hex(number.denominator)]  # Python refuses a long decimal.


def _read_fraction(written: list[str]) -> Fraction:
    return Fraction(*(int(digits, 16) for digits in written))
