"""The portfolio, against the best of its own algorithms alone. All run on one thread."""

import math
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks import boards, cheapest, hard_instances, instances, planning, structure, symmetry
from benchmarks.measuring import NO_PEER, Row
from dlx_sudoku import Problem, SearchTimeout
from dlx_sudoku.search import shares
from dlx_sudoku.search.best_solutions import BestSolutions
from dlx_sudoku.search.findings import Findings, Listing
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.tally import Count, Tally

LONGEST = 10.0  # seconds, for the portfolio
TABLES = {"first": shares.FINDING, "count": shares.COUNTING, "cheapest": shares.CHEAPEST}
HEURISTICS = "finding.Finding", "local_search.Improving", "neighborhoods.Neighborhoods"


def seconds_for(problem: Problem, question: str, table: Sequence[str], limit: float) -> float:
    """The time of the answer, or infinity if the time runs out or the algorithms give up."""
    start, job = time.perf_counter(), problem._job(timeout=limit, workers=1)
    options = tuple(range(job.matrix.option_count))
    findings: Findings = Listing(options)
    if question == "count":
        findings = Tally(Count(), [WorkUnit(*job.root)], options)
    elif question == "cheapest":
        findings = BestSolutions(job.matrix, options, list(problem.costs.values()), 1, 0)
    with suppress(SearchTimeout):
        Portfolio(job, table, findings, repeatable=question == "first").run()
    return time.perf_counter() - start if findings.is_enough else math.inf


def compared(name: str, problem: Problem, question: str) -> Row:
    """An algorithm is stopped once it is slower than another, or than the portfolio."""
    table = TABLES[question]
    ours = min(seconds_for(problem, question, table, LONGEST), LONGEST)
    best = NO_PEER, ours
    for algorithm in (algorithm for algorithm in table if algorithm not in HEURISTICS):
        # Learning under a ceiling has no ceiling until another algorithm has found a solution.
        alone = [*HEURISTICS[: algorithm.endswith("UnderCeiling")], algorithm]
        run = algorithm, seconds_for(problem, question, alone, best[1])
        best = min(best, run, key=lambda entry: entry[1])
    return Row("alone", f"`{question}`, {name}", *best, {"": ours})


def cases(args: Namespace) -> Iterator[tuple[str, Callable[[], Problem], str]]:
    """Each instance of the other suites: its name, how to build it, and its question."""

    def stated(build: Callable[[], hard_instances.Arguments]) -> Callable[[], Problem]:
        return lambda: Problem(**hard_instances.shuffled(build(), 1))

    for name, build in (hard_instances.FINDING | planning.TIGHT_SUMS).items():
        yield name, stated(build), "first"
    for name, (tiling, _) in boards.FINDING.items():
        yield name, lambda tiling=tiling: tiling().problem(), "first"
    for name, (build, wanted) in symmetry.PROBLEMS.items():
        yield name, stated(build), "count" if isinstance(wanted, int) else "first"
    for name, (build, _) in (instances.COUNTING | structure.COUNTS).items():
        yield name, build, "count"
    files = {
        n: partial(cheapest.from_file, args.priced / f"{n}.dlx")
        for n in cheapest.PUBLIC
        if args.priced
    }
    for name, build in (cheapest.INSTANCES | cheapest.PROVABLE | files).items():
        yield name, lambda build=build: Problem(**build()), "cheapest"
    for name, (build, _) in boards.CHEAPEST.items():
        yield name, build, "cheapest"


def alone(args: Namespace, folder: Path) -> Iterator[Row]:
    for name, build, question in cases(args):
        yield compared(name, build(), question)
