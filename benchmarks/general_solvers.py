"""CP-SAT, CaDiCaL and HiGHS on an exact-cover problem, each on one thread.

A model has a variable for each option and color, and a constraint for each item. Run as a program,
with a solver's name, a pickled list of problems and a time limit, it prints for each problem the
best cost that it found (infinite for none), whether it finished, and its time. HiGHS and OR-Tools
cannot be imported together, so each solver needs a process of its own.
"""

import math
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.hard_instances import Arguments


class Sum(NamedTuple):
    """The weights of the variables that are true must add up to between two bounds."""

    variables: list[int]
    weights: list[int]
    low: int
    high: int


class Model(NamedTuple):
    """The number of variables, their sums, pairs whose first needs the second, and any costs."""

    size: int
    sums: list[Sum]
    implications: list[tuple[int, int]]
    costs: list[int]


Solve = Callable[[Model, float], tuple[float, bool]]


def model_of(problem: Arguments) -> Model:
    bounds, weights = problem.get("bounds", {}), problem.get("weights") or {}
    sums = {item: Sum([], [], 0, 1) for item in problem["secondary"]}
    for item in problem["primary"]:
        given = bounds.get(item, 1)
        sums[item] = Sum([], [], *(given if isinstance(given, tuple) else (given, given)))
    size, colors, implications = len(problem["options"]), {}, []
    for k, option in enumerate(problem["options"]):
        for item in option:
            variable, color = k, option[item] if isinstance(option, dict) else None
            if color is not None:
                is_new = (item, color) not in colors
                variable = colors.setdefault((item, color), size + len(colors))
                implications.append((k, variable))
                if not is_new:
                    continue
            sums[item].variables.append(variable)
            sums[item].weights.append(weights[k].get(item, 1) if weights else 1)
    used = [terms for terms in sums.values() if terms.variables]
    return Model(size + len(colors), used, implications, problem.get("costs", []))


def cp_sat() -> Solve:
    from ortools.sat.python import cp_model

    def solve(model: Model, seconds: float) -> tuple[float, bool]:
        cp, solver = cp_model.CpModel(), cp_model.CpSolver()
        chosen = [cp.new_bool_var("") for _ in range(model.size)]
        for variables, weights, low, high in model.sums:
            terms = [chosen[variable] for variable in variables]
            if high == max(weights) == 1:
                (cp.add_exactly_one if low else cp.add_at_most_one)(terms)
            else:
                cp.add_linear_constraint(
                    cp_model.LinearExpr.weighted_sum(terms, weights), low, high
                )
        for option, color in model.implications:
            cp.add_implication(chosen[option], chosen[color])
        if any(model.costs):
            cp.minimize(cp_model.LinearExpr.weighted_sum(chosen[: len(model.costs)], model.costs))
        solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, seconds
        status = solver.solve(cp)
        is_found = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
        cost = solver.objective_value if is_found else math.inf
        return cost, status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)

    return solve


def cadical() -> Solve:
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    def solve(model: Model, seconds: float) -> tuple[float, bool]:
        top = model.size
        with Cadical195() as solver:
            for variables, weights, low, high in model.sums:
                pairs = zip(variables, weights, strict=True)
                literals = [variable + 1 for variable, weight in pairs for _ in range(weight)]
                if low > len(literals):
                    return math.inf, True
                few = high == 1 and len(literals) <= 12
                encoding = EncType.pairwise if few else EncType.seqcounter
                for bound, encode in [(high, CardEnc.atmost), (low, CardEnc.atleast)]:
                    if bound or encode == CardEnc.atmost:
                        formula = encode(
                            literals, min(bound, len(literals)), top, encoding=encoding
                        )
                        solver.append_formula(formula.clauses)
                        top = max(top, formula.nv)
            solver.append_formula([-option - 1, color + 1] for option, color in model.implications)
            return 0 if solver.solve() else math.inf, True

    return solve


def highs() -> Solve:
    import highspy

    def solve(model: Model, seconds: float) -> tuple[float, bool]:
        solver, size = highspy.Highs(), model.size
        settings = {"output_flag": False, "threads": 1, "time_limit": seconds, "mip_rel_gap": 0.0}
        for name, value in settings.items():
            solver.setOptionValue(name, value)
        solver.addVars(size, [0] * size, [1] * size)
        solver.changeColsIntegrality(size, list(range(size)), [1] * size)
        solver.changeColsCost(len(model.costs), list(range(len(model.costs))), model.costs)
        needs = (Sum(list(pair), [-1, 1], 0, 1) for pair in model.implications)
        for variables, weights, low, high in [*model.sums, *needs]:
            solver.addRow(low, high, len(variables), variables, weights)
        solver.run()
        status, info = solver.getModelStatus().name, solver.getInfo()
        is_found = info.primal_solution_status == highspy.kSolutionStatusFeasible
        cost = info.objective_function_value if is_found else math.inf
        return cost, status in ("kOptimal", "kInfeasible")

    return solve


SOLVERS: dict[str, Any] = {"CaDiCaL": cadical, "CP-SAT": cp_sat, "HiGHS": highs}

if __name__ == "__main__":
    solve = SOLVERS[sys.argv[1]]()
    for problem in pickle.loads(Path(sys.argv[2]).read_bytes()):
        start = time.perf_counter()
        answer = solve(model_of(problem), float(sys.argv[3]))
        print(*answer, time.perf_counter() - start, flush=True)
