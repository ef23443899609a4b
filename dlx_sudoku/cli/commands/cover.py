"""`dlx-sudoku cover`: answers one question about an exact-cover problem in a file."""

import json
import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from dlx_sudoku.cli.counting import add_counting, check_counting, counting
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_input_format, add_output, add_seed, positive
from dlx_sudoku.cli.inputs import chosen_seed, source_of
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.cover_files import FORMATS, read_cover_with_lines
from dlx_sudoku.dlx import Problem, Solution
from dlx_sudoku.errors import InputError, SearchTimeout, counted
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.runtime.progress import Progress
from dlx_sudoku.search.best_solutions import relative_gap
from dlx_sudoku.search.costs import Cost

QUESTIONS = (
    "all", "count", "count_by", "marginals", "cheapest", "sample", "estimate", "possible", "explain"
)  # fmt: skip


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add, ask = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add(
        "file", nargs="?", default="-", metavar="FILE", help="a problem; by default, standard input"
    )
    add_input_format(parser, tuple(FORMATS))
    ask("--count", action="store_true", help="count the solutions")
    ask("--count-by", choices=("size", "cost"), help="count the solutions of each size or cost")
    ask("--marginals", action="store_true", help="count the solutions that hold each option")
    ask("--all", action="store_true", help="list the solutions")
    ask("--cheapest", type=positive, metavar="K", help="list the K cheapest solutions")
    ask("--sample", type=positive, metavar="N", help="draw N solutions uniformly")
    ask("--estimate", action="store_true", help="estimate the count, and the time to get it")
    ask("--possible", action="store_true", help="list the options that are in some solution")
    ask("--explain", action="store_true", help="say why there is no solution")
    add(
        "--gap",
        type=_share,
        metavar="SHARE",
        help="with --cheapest, stop once the cost is this near the bound, such as 0.01 or 1%%",
    )
    add("--up-to", choices=["symmetry"], help="count or list symmetric solutions as one")
    add_seed(parser)
    add_counting(parser)
    add_output(parser, ("line", "jsonl"))


def run(args: Namespace, display: Display) -> None:
    """Answer one question about a problem file."""
    check_counting(args)
    question = next((name for name in QUESTIONS if getattr(args, name)), "first")
    if args.seed is not None and question not in ("first", "sample", "estimate"):
        raise InputError("--seed needs --sample or --estimate, or else no question")
    if args.gap is not None and question != "cheapest":
        raise InputError("--gap needs --cheapest")
    if args.up_to and question not in ("all", "count"):
        raise InputError("--up-to needs --count or --all")
    source, deadline = source_of(args.file, display), Deadline(args.timeout)
    with display.timing("read"):
        problem, lines = read_cover_with_lines(source, args.input_format, deadline)
    inputs = filter(None, [args.file, args.checkpoint])
    with open_output(args, display, inputs) as output, display.timing("search"):
        display.begin("solutions")
        summary = getattr(_Answers(args, display, output, problem, lines, deadline), question)()
    display.finish(summary)


class _Answers:
    """A method for each question, which writes the answer and returns a summary."""

    def __init__(
        self,
        args: Namespace,
        display: Display,
        output: Output,
        problem: Problem,
        lines: list[str],
        deadline: Deadline,
    ) -> None:
        self._args, self._display, self._output = args, display, output
        self._problem, self._lines = problem, lines
        self._settings: dict[str, Any] = {
            "timeout": deadline,
            "workers": args.threads,
            "progress": self._moved,
        }

    def first(self) -> str:
        solution = self._problem.first(seed=self._args.seed, **self._settings)
        return self._write([] if solution is None else [solution])

    def all(self) -> str:
        limit, up_to = self._args.limit, self._args.up_to
        return self._write(self._problem.solutions(limit, up_to=up_to, **self._settings))

    def count(self) -> str:
        with counting(self._args) as keywords:
            total = self._problem.count(up_to=self._args.up_to, **keywords, **self._settings)
        self._say(str(total), solutions=total)
        return counted(total, "solution")

    def count_by(self) -> str:
        name, amounts, scale = self._args.count_by, None, 1
        if name == "cost":
            costs = {option: Fraction(cost) for option, cost in self._problem.costs.items()}
            if not costs:
                raise InputError("--count-by cost needs costs, and no option has one")
            # The amounts must be integers, so costs such as 4.5 are counted in a smaller unit.
            scale = math.lcm(*(cost.denominator for cost in costs.values()))
            amounts = {option: int(cost * scale) for option, cost in costs.items()}
        counts = self._problem.count_by(amounts, **self._settings)
        for total, solutions in counts.items():
            value = _number(Fraction(total, scale))
            self._say(f"{value} {solutions}", **{name: value}, solutions=solutions)
        return counted(sum(counts.values()), "solution")

    def marginals(self) -> str:
        for option, solutions in self._problem.marginals(**self._settings).items():
            self._say(f"{solutions} {self._lines[option]}", option=option, solutions=solutions)
        return counted(len(self._lines), "option")

    def cheapest(self) -> str:
        latest = Progress(0, 0, 0, 0)

        def moved(progress: Progress) -> None:
            nonlocal latest
            latest, text = progress, _standing(progress.cost, progress.bound)
            self._display.advance(0, None, text)

        settings: dict[str, Any] = {**self._settings, "progress": moved, "gap": self._args.gap or 0}
        try:
            best = self._problem.cheapest(self._args.cheapest, **settings)
        except SearchTimeout as error:
            message = f"{error}; there may be cheaper solutions"
            if not error.partial:
                raise SearchTimeout(f"{message}; {_standing(None, error.bound)}") from None
            return self._cut_short(error.partial, error.bound, message, Status.OUT_OF_TIME)
        except (KeyboardInterrupt, SystemExit) as stop:  # SIGTERM raises the latter.
            if latest.best is None:
                raise
            status = getattr(stop, "code", Status.INTERRUPTED)
            return self._cut_short([latest.best], latest.bound, "interrupted", status)
        if best:
            costs = dict.fromkeys(self._cost(solution) for solution in (best[0], best[-1]))
            proved = "cost " + " to ".join(map(str, costs))
            is_proved = latest.bound == latest.cost
            self._display.note(proved if is_proved else _standing(latest.cost, latest.bound))
        return self._write(best)

    def sample(self) -> str:
        return self._write(
            self._problem.sample(self._args.sample, seed=self._seed(), **self._settings)
        )

    def estimate(self) -> str:
        estimate = self._problem.estimate(seed=self._seed(), **self._settings)
        fields: dict[str, float] = {}
        text = []
        for name in ("solutions", "nodes", "seconds"):
            value, error = getattr(estimate, name), getattr(estimate, f"{name}_error")
            fields |= {name: value, f"{name}_error": error}
            text.append(f"{name}: {_rounded(value)} +/- {_rounded(error)}")
        # JSON has no infinity, so a figure that is too large for a float is written as null.
        self._say("\n".join(text), **{k: v if v < math.inf else None for k, v in fields.items()})
        return counted(estimate.probes, "probe")

    def possible(self) -> str:
        options = tuple(sorted(self._problem.possible(**self._settings)))
        self._write([options] if options else [])
        return counted(len(options), "option")

    def explain(self) -> str:
        conflict = self._problem.explain(**self._settings)
        if conflict is None:
            self._say("the problem has a solution", solvable=True)
            return "no conflict"
        why, values = str(conflict), conflict.values
        fields = {"items": conflict.items, "minimal": conflict.minimal, "why": why}
        proof = {} if values is None else {"values": dict(values), "modulus": conflict.modulus}
        self._say(why, solvable=False, **fields, **proof)
        # A proof is a full answer, even if its items could be narrowed down further.
        is_complete = conflict.minimal or proof
        self._display.raise_status(Status.NO_SOLUTION if is_complete else Status.OUT_OF_TIME)
        return f"a conflict of {counted(len(conflict.items), 'item')}"

    def _cut_short(self, best: list[Solution], bound: Cost | None, why: str, status: int) -> str:
        """Write the best solutions so far. An exception would make the output file be dropped."""
        summary = self._write(best)
        self._display.complain(f"{why}; {_standing(self._problem.cost(best[0]), bound)}", status)
        return summary

    def _moved(self, progress: Progress) -> None:
        self._output.flush()  # A pipe should get each solution soon after it is found.
        self._display.searched(progress)

    def _seed(self) -> int:
        seed = chosen_seed(self._args)
        self._display.note(f"seed {seed}")
        return seed

    def _cost(self, solution: Solution) -> int | float:
        return _number(self._problem.cost(solution))

    def _say(self, text: str, **fields: Any) -> None:
        """Write one record: its fields in jsonl, and otherwise its text."""
        self._output.write((json.dumps(fields) if self._output.format == "jsonl" else text) + "\n")

    def _write(self, solutions: Iterable[Solution]) -> str:
        output, lines, written = self._output, [line + "\n" for line in self._lines], 0
        for solution in solutions:
            written += 1
            if output.format != "jsonl":
                output.paragraph("".join(map(lines.__getitem__, solution)))
            elif self._args.cheapest:
                self._say("", options=solution, cost=self._cost(solution))
            else:
                self._say("", options=solution)
        if not written:
            self._display.complain("no solution; --explain says why", Status.NO_SOLUTION)
        return counted(written, "solution")


def _share(text: str) -> float:
    """Read 0.01 or 1%."""
    with suppress(ValueError):
        if (share := float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) >= 0:
            return share
    raise ArgumentTypeError(f"expected a share such as 0.01 or 1%, not {text!r}")


def _standing(cost: Cost | None, bound: Cost | None) -> str:
    """Say how good the best solution is."""
    parts = ["no solution yet" if cost is None else f"cost {_number(cost)}"]
    if bound is not None:
        parts.append(f"bound {_number(bound)}")
        if cost is not None and (gap := relative_gap(cost, bound)) < math.inf:
            parts.append(f"gap {_rounded(100 * gap)}%")
    return ", ".join(parts)


def _number(value: Cost) -> int | float:
    """A cost as JSON can hold it."""
    return int(value) if value == int(value) else float(value)


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if 100 <= value < 1e15 else f"{value:.3g}"
