"""The program that runs HiGHS. To start quickly, it imports nothing from this package.

Standard input is a file that the search shares with it. The file begins with the best known
solution, as a byte for each option, and the argument is the number of options. A pickle of the
problem follows. Each line of output is a JSON value. The first gives the process's id. After that,
a list is a solution's options, and a number is a lower bound on all solutions not yet written.

Whenever HiGHS has proved a solution the cheapest, that solution is forbidden and HiGHS starts
again. So the bound goes on rising until the search has what it needs.
"""

import json
import math
import mmap
import os
import pickle
import signal
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import Any, cast

SETTINGS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    # Our own local search, neighborhoods and prices do the work of these three heuristics.
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_pscost_minreliable": 2,  # More strong branching did not pay on the benchmarks.
}

Row = tuple[dict[int, int], float, float]
"""The coefficient of each variable in a sum, and the bounds of that sum."""


class Model:
    """An integer program with a 0/1 variable for each option and, after those, for each color."""

    def __init__(self, matrix: tuple[Any, ...], include: list[int], exclude: list[int]) -> None:
        item_count, starts, items, colors, low, high, weights = matrix
        self.option_count = options = len(starts) - 1
        self.size = options + max(colors, default=0)
        self.lower, self.upper = [0] * self.size, [1] * self.size
        self.colors_of: list[list[int]] = [[] for _ in range(options)]
        sums: list[dict[int, int]] = [{} for _ in range(item_count)]
        needs: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for option, (start, end) in enumerate(pairwise(starts)):
            primary = [item for item in items[start:end] if item < len(low)]
            self.upper[option] = int(bool(primary))
            # Options that exclude each other share one row that ties them to a color. Its linear
            # relaxation is tighter than that of a row for each option.
            group = next((item for item in primary if high[item] == 1), ~option)
            for k in range(start, end):
                if colors and colors[k]:
                    color = options + colors[k] - 1
                    sums[items[k]][color] = 1
                    needs[group, color] |= {option: 1, color: -1}
                    self.colors_of[option].append(color)
                else:
                    sums[items[k]][option] = weights[k] if weights else 1
        for option in include:
            self.lower[option] = 1
        for option in exclude:
            self.upper[option] = 0
        bounds = [*zip(low, high, strict=True), *[(0, 1)] * (item_count - len(low))]
        self.rows: list[Row] = []
        for terms, (least, most) in zip(sums, bounds, strict=True):
            is_reachable = most <= sum(terms.values())  # A huge bound would only harm the scaling.
            self.rows.append((terms, least or -math.inf, most if is_reachable else math.inf))
        self.rows += [(terms, -math.inf, 0) for terms in needs.values()]

    def values(self, chosen: bytes) -> list[int]:
        """The value of each variable, given those of the options."""
        values = [*chosen, *[0] * (self.size - self.option_count)]
        for option, colors in enumerate(self.colors_of):
            for color in colors:
                values[color] |= chosen[option]
        return values


class Solver:
    """HiGHS on one thread, with callbacks that exchange solutions and bounds with the search.

    Args:
        shared: Bytes that begin with the best known solution, or with 255 if there is none.
        send: Takes each solution and each bound.
    """

    def __init__(
        self, model: Model, costs: list[int], shared: Any, send: Callable[[Any], None]
    ) -> None:
        import highspy

        self._model, self._shared, self._send = model, shared, send
        self._given, self._bound = b"", -math.inf
        # The types that highspy declares refuse lists, which it converts in fact.
        highs = self._highs = cast(Any, highspy).Highs()
        for name, value in SETTINGS.items():
            highs.setOptionValue(name, value)
        size, variables = model.size, list(range(model.size))
        highs.addVars(size, model.lower, model.upper)
        highs.changeColsIntegrality(size, variables, [1] * size)
        highs.changeColsCost(len(costs), variables[: len(costs)], costs)
        for row in model.rows:
            self._add(*row)
        highs.cbMipImprovingSolution += lambda event: self._write(event.data_out.mip_solution)
        highs.cbMipInterrupt += lambda event: self._raise_bound(event.data_out.mip_dual_bound)
        highs.cbMipUserSolution += self._give_incumbent

    def run(self) -> None:
        """Write the solutions in order of cost, until there is no other or HiGHS fails."""
        highs = self._highs
        # Presolve is the usual cause of a false "infeasible", so a run without it must agree.
        for presolve in ("on", "off"):
            highs.setOptionValue("presolve", presolve)
            while (status := self._solve()) == "kOptimal":
                chosen = set(self._write(highs.getSolution().col_value))
                self._raise_bound(highs.getInfo().objective_function_value)
                terms = {o: 1 if o in chosen else -1 for o in range(self._model.option_count)}
                self._add(terms, -math.inf, len(chosen) - 1)
        if status == "kInfeasible":
            self._send(math.inf)

    def _solve(self) -> Any:
        self._highs.run()
        return self._highs.getModelStatus().name

    def _add(self, terms: dict[int, int], least: float, most: float) -> None:
        self._highs.addRow(least, most, len(terms), list(terms), list(terms.values()))

    def _write(self, values: Any) -> list[int]:
        solution = [option for option in range(self._model.option_count) if values[option] > 0.5]
        self._send(solution)
        return solution

    def _raise_bound(self, bound: float) -> None:
        if self._bound + 0.01 < bound < math.inf:
            self._bound = bound
            self._send(bound)

    def _give_incumbent(self, event: Any) -> None:
        """HiGHS checks what it is given, so a solution that is half written does no harm."""
        chosen = self._shared[: self._model.option_count]
        if chosen != self._given and 255 not in chosen:
            self._given = chosen
            event.data_in.setSolution(self._model.values(chosen))
            event.data_in.user_has_solution = True


def _print(message: Any) -> None:
    sys.stdout.write(json.dumps(message) + "\n")
    sys.stdout.flush()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the search to handle.
    _print({"pid": os.getpid()})
    shared = mmap.mmap(os.dup(0), 0, access=mmap.ACCESS_READ)  # Windows cannot map number 0.
    sys.path[:], matrix, include, exclude, costs = pickle.loads(shared[int(sys.argv[1]) :])
    Solver(Model(matrix, include, exclude), costs, shared, _print).run()
