"""The cheapest solutions by a problem's structure: its components apart, and each by sweeps.

Several components each get a portfolio of their own, one after the other. A single component is
swept with ever wider beams. A narrow beam is quick and finds a good solution, whose cost lets the
next beam drop more states. The first beam that is wide enough proves the answer.
"""

import heapq
import math
from contextlib import suppress
from operator import itemgetter

from dlx_sudoku.runtime.engine import new_search
from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.sweep.beam import COST_BITS, Beam, Chain, options_of
from dlx_sudoku.search.algorithms.sweep.passes import MEMORY_SHARE, Sweeping, TooLarge
from dlx_sudoku.search.algorithms.sweep.plan import NARROW, WIDE, Plan
from dlx_sudoku.search.best_solutions import BestSolutions
from dlx_sudoku.search.components import Component, factor
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import CHEAPEST

FIRST_WIDTH = 1024  # A layer of this many states takes about as long as planning its step.
WIDENING = 16
PRICINGS = 4  # tries at better prices before each beam


class CheapestSweep(Sweeping):
    """Finds and proves the cheapest solutions of a problem that is narrow or has components."""

    findings: BestSolutions
    is_general = True
    sweep: Beam | None
    _has_components = False

    @property
    def suits(self) -> bool:
        return self.sweep.plan.log_states <= NARROW if self.sweep else self._has_components

    def steps_left(self) -> float:
        beam = self.sweep
        return beam.steps_left() if beam and beam.cutoff == math.inf else math.inf

    def work(self) -> Work:
        factors = factor(self.job.matrix, self.job.root, self.job.deadline.check)
        if factors is None:
            self.findings.finish()
        elif len(factors.components) == 1:
            with suppress(TooLarge, MemoryError):
                yield from self._sweep(factors.forced, factors.components[0])
            self.sweep = None
        else:
            self._has_components = True
            yield from self._optimize_apart(*factors)

    def _sweep(self, forced: list[int], component: Component) -> Work:
        findings, job = self.findings, self.job
        # Options that share their first item usually exclude each other, and so can make one step.
        rows = component.matrix.rows()
        order = sorted(range(len(rows)), key=lambda option: min(rows[option]))
        matrix, options = component.matrix.reordered(order), [component.options[k] for k in order]
        spent = sum(findings.costs[option] for option in forced)
        # Huge costs are rounded down, so that a bound on the rounded ones holds for the true ones.
        unit = 1 << max(sum(map(abs, findings.costs)).bit_length() + 1 - COST_BITS, 0)
        costs = [findings.costs[option] // unit for option in options]
        if (plan := Plan(job.child(matrix), costs=costs)).log_states > WIDE:
            return
        pricing = new_search(matrix, job.target, list(map(float, costs)))
        room, width, wanted = int(job.memory * MEMORY_SHARE) // 2, FIRST_WIDTH, findings.k
        tries = []
        while True:
            for _ in range(PRICINGS):
                pricing.start((), ())
                tries.append((pricing.lower_bound(), pricing.prices()))
                yield
            beam = self.sweep = Beam(self, plan, room, max(tries)[1])
            for _ in beam.find_cheapest(wanted, width, (findings.ceiling - spent) // unit):
                findings.raise_bound(spent + unit * beam.bound)
                yield
            for chosen in beam.solutions:
                findings.offer(sorted([*forced, *map(options.__getitem__, chosen)]))
            findings.raise_bound(spent + unit * beam.bound)
            yield
            if beam.cutoff <= beam.bound:
                width *= WIDENING
            else:  # The beam was wide enough, so only the rounding has left the question open.
                wanted *= 2

    def _optimize_apart(self, forced: list[int], components: list[Component]) -> Work:
        findings = self.findings

        def cost_of(options: tuple[int, ...] | list[int]) -> int:
            return sum(map(findings.costs.__getitem__, options))

        # The cheapest ways to solve the finished components, and the options of the later ones.
        cheapest: list[tuple[int, Chain]] = [(cost_of(forced), (forced, None))]
        later = {option for component in components for option in component.options}
        for matrix, options in components:
            later.difference_update(options)
            part, posted = findings.part(matrix, options), 0.0
            portfolio = Portfolio(self.job.child(matrix), CHEAPEST, part)
            for _ in portfolio.run_within(self):
                if portfolio.steps > posted + self.python_pass:  # Posting takes a part of a pass.
                    posted = portfolio.steps
                    self._post(*cheapest[0], part, later)
                yield
            self.nodes += portfolio.nodes
            if not part.complete:
                return
            priced = [(cost_of(solution), solution) for solution in part.solutions()]
            # The i-th of one list with the j-th of the other is no better than i * j other pairs.
            sums = (
                (before + cost, (solution, chain))
                for rank, (before, chain) in enumerate(cheapest, 1)
                for cost, solution in priced[: findings.k // rank]
            )
            if not (cheapest := heapq.nsmallest(findings.k, sums, key=itemgetter(0))):
                break
        for _, chain in cheapest:
            findings.offer(sorted(options_of(chain)))
        findings.finish()

    def _post(self, cost: int, finished: Chain, part: BestSolutions, later: set[int]) -> None:
        """Post what the work on a component means for the whole, in case the time runs out."""
        findings = self.findings
        if (bound := part.reported_bound()) is not None:
            refunds = sum(min(findings.costs[option], 0) for option in later)
            findings.raise_bound(cost + math.ceil(bound) + refunds)
        if part.best and (findings.best or not later):
            rest = later.intersection(findings.best[0][1]) if later else ()
            findings.offer(sorted([*options_of(finished), *part.solutions()[0], *rest]))
