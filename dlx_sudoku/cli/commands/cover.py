"""`dlx-sudoku cover`: answers one question about an exact-cover problem in a file."""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from dlx_sudoku.cli.answers import Answers, add_questions
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import DECIMAL, add_input_format, add_output, matching, positive
from dlx_sudoku.cli.inputs import chosen_seed, require, source_of
from dlx_sudoku.cover_files import FORMATS, read_cover_with_lines
from dlx_sudoku.dlx import Problem, Solution
from dlx_sudoku.errors import InputError, SearchTimeout, counted
from dlx_sudoku.runtime.progress import Progress
from dlx_sudoku.search.best_solutions import relative_gap
from dlx_sudoku.search.costs import Cost


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add = parser.add_argument
    text = "a problem, in Knuth's format or as a matrix; by default, standard input"
    add("file", nargs="?", default="-", metavar="FILE", help=text)
    add_input_format(parser, tuple(FORMATS))
    ask = add_questions(parser, "solution", ["symmetry"]).add_argument
    ask("--count-by", choices=("size", "cost"), help="count the solutions of each size or cost")
    ask("--marginals", action="store_true", help="count the solutions that hold each option")
    ask("--cheapest", type=positive, metavar="K", help="list the K cheapest solutions")
    ask("--sample", type=positive, metavar="N", help="draw N solutions uniformly")
    ask("--estimate", action="store_true", help="estimate the count, and the time to get it")
    ask("--possible", action="store_true", help="list the options that are in some solution")
    text = "with --cheapest, stop once the cost is this near the bound, such as 0.01 or 1%%"
    expected = "a fraction such as 0.01 or 1%"
    fraction = matching(f"{DECIMAL}(%?)", expected, lambda n, sign: float(n) / (100 if sign else 1))
    add("--gap", type=fraction, metavar="FRACTION", help=text)
    add_output(parser, ("line", "jsonl"))


def run(args: Namespace, display: Display) -> None:
    """Answer one question about a problem file."""
    require(args, "gap", "cheapest")
    _CoverAnswers(args, display).run(args.file)


class _CoverAnswers(Answers):
    noun = "solution"
    more_questions = "count_by", "marginals", "cheapest", "sample", "estimate", "possible"
    subject: Problem

    def read(self) -> None:
        source, format = source_of(self.args.file, self.display), self.args.input_format
        self.subject, self._lines = read_cover_with_lines(source, format, self.deadline)

    def count_by(self) -> str:
        name, amounts, scale = self.args.count_by, None, 1
        if name == "cost":
            costs = {option: Fraction(cost) for option, cost in self.subject.costs.items()}
            if not costs:
                raise InputError("--count-by cost needs costs, and no option has one")
            # The amounts must be integers, so costs such as 4.5 are counted in a smaller unit.
            scale = math.lcm(*(cost.denominator for cost in costs.values()))
            amounts = {option: int(cost * scale) for option, cost in costs.items()}
        counts = self.subject.count_by(amounts, **self.settings)
        for total, solutions in counts.items():
            value = _number(Fraction(total, scale))
            self.say(f"{value} {solutions}", **{name: value}, solutions=solutions)
        return counted(sum(counts.values()), "solution")

    def marginals(self) -> str:
        for option, solutions in self.subject.marginals(**self.settings).items():
            self.say(f"{solutions} {self._lines[option]}", option=option, solutions=solutions)
        return counted(len(self._lines), "option")

    def cheapest(self) -> str:
        latest = Progress(0, 0, 0, 0)

        def moved(progress: Progress) -> None:
            nonlocal latest
            latest, text = progress, _cost_and_bound(progress.cost, progress.bound)
            self.display.advance(0, None, text)

        settings: dict[str, Any] = {**self.settings, "progress": moved, "gap": self.args.gap or 0}
        try:
            best, why = self.subject.cheapest(self.args.cheapest, **settings), ""
        except SearchTimeout as error:
            best, bound, status = error.partial, error.bound, int(Status.OUT_OF_TIME)
            why = f"{error}; there may be cheaper solutions"
            if not best:
                raise SearchTimeout(f"{why}; {_cost_and_bound(None, bound)}") from None
        except (KeyboardInterrupt, SystemExit) as stop:  # SIGTERM raises the latter.
            if latest.best is None:
                raise
            best, bound, why = [latest.best], latest.bound, "interrupted"
            status = getattr(stop, "code", Status.INTERRUPTED)
        summary, costs = self.write(best), list(map(self.subject.cost, best[:1] + best[-1:]))
        if why:  # An exception would make the output file be dropped, with the best so far.
            self.display.complain(f"{why}; {_cost_and_bound(costs[0], bound)}", status)
        elif best and latest.bound == latest.cost:
            self.display.note("cost " + " to ".join(dict.fromkeys(str(_number(c)) for c in costs)))
        elif best:
            self.display.note(_cost_and_bound(latest.cost, latest.bound))
        return summary

    def sample(self) -> str:
        seed = chosen_seed(self.args, self.display)
        return self.write(self.subject.sample(self.args.sample, seed=seed, **self.settings))

    def estimate(self) -> str:
        estimate = self.subject.estimate(seed=chosen_seed(self.args, self.display), **self.settings)
        names = "solutions", "nodes", "seconds"
        fields = {name + e: getattr(estimate, name + e) for name in names for e in ("", "_error")}
        text = [f"{n}: {_rounded(fields[n])} +/- {_rounded(fields[n + '_error'])}" for n in names]
        # JSON has no infinity, so a figure that is too large for a float is written as null.
        self.say("\n".join(text), **{k: v if v < math.inf else None for k, v in fields.items()})
        return counted(estimate.probes, "probe")

    def possible(self) -> str:
        options = tuple(sorted(self.subject.possible(**self.settings)))
        self.write([options] if options else [])
        return counted(len(options), "option")

    def explain(self) -> str:
        conflict = self.subject.explain(**self.settings)
        if conflict is None:
            self.say("the problem has a solution", solvable=True)
            return "no conflict"
        why, values = str(conflict), conflict.values
        fields = {"items": conflict.items, "minimal": conflict.minimal, "why": why}
        proof = {} if values is None else {"values": dict(values), "modulus": conflict.modulus}
        self.say(why, solvable=False, **fields, **proof)
        # A proof is a full answer, even if its items could be narrowed down further.
        is_complete = conflict.minimal or proof
        self.display.raise_status(Status.NO_SOLUTION if is_complete else Status.OUT_OF_TIME)
        return f"a conflict of {counted(len(conflict.items), 'item')}"

    def write(self, solutions: Iterable[Solution]) -> str:
        output, lines, written = self.output, [line + "\n" for line in self._lines], 0
        for solution in solutions:
            written += 1
            if output.format != "jsonl":
                output.paragraph("".join(map(lines.__getitem__, solution)))
            elif self.args.cheapest:
                self.say("", options=solution, cost=_number(self.subject.cost(solution)))
            else:
                self.say("", options=solution)
        if not written:
            self.display.complain("no solution; --explain says why", Status.NO_SOLUTION)
        return counted(written, "solution")


def _cost_and_bound(cost: Cost | None, bound: Cost | None) -> str:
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
