"""The loop of the commands that read puzzles: read, work on all cores, report in order."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.inputs import layout_arguments, puzzle_source, size_of
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.cli.records import RecordWriter
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.runtime.job import Job, thread_count
from dlx_sudoku.runtime.pipeline import Pace, in_order
from dlx_sudoku.sudoku import Sudoku, from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import CLASSIC, Layout
from dlx_sudoku.sudoku_model.solvers.cells import count_cells
from dlx_sudoku.sudoku_model.solvers.faults import why_unsolvable
from dlx_sudoku.sudoku_tools.files.entry import INVALID, NO_SOLUTION
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault, read_batches
from dlx_sudoku.sudoku_tools.files.writing import Column, Table

Result = TypeVar("Result")


class Record(NamedTuple):
    """What is written for some puzzles.

    Attributes:
        fault: Why the puzzle has no answer, if it has none.
        details: Text to put under the record, unless the format is jsonl.
        remark: A line for standard error.
    """

    table: Table
    fault: Fault | None = None
    details: str = ""
    remark: str = ""


class PuzzleRun:
    """One pass over all the puzzles that the arguments name.

    Attributes:
        job: Its clock has the time that the whole pass may take.
        records: How many puzzles and faults `results` has yielded so far.
        output: Where the results go.
    """

    def __init__(self, args: Namespace, display: Display, output: Output) -> None:
        self.job, self.output, self._args, self._display = Job(args.timeout), output, args, display
        self.records = self._faults = 0
        self._layout, self._pace = layout_arguments(args), Pace()
        # This also refuses bad flags now, before the first file can get the blame.
        self._regions = Layout(**self._layout).regions
        self._sources = [puzzle_source(name, display) for name in args.inputs]
        display.record("read")

    def results(
        self, work: Callable[[Batch], Result], threads: int | None
    ) -> Iterator[tuple[Batch | Fault, Result | None]]:
        """Yield each batch with its result, and each fault with None, in the order of the input.

        `work` runs on several threads. The output file is left as it was if an input cannot be
        read, or if no puzzle has an answer.
        """

        def do(read: Batch | Fault) -> tuple[Batch | Fault, Result | None]:
            deadline.check()
            if isinstance(read, Fault):
                return read, None
            with self._pace.timing(len(read.lines)):
                return read, work(read)

        deadline, size, done = self.job.deadline, sum(map(size_of, self._sources)), 0
        self._display.begin("puzzles")
        with closing(in_order(do, self._read(), thread_count(threads), deadline)) as results:
            for read, result in results:
                yield read, result
                done += read.characters if isinstance(read, Batch) else 0
                self.records += len(read.lines) if isinstance(read, Batch) else 1
                self._display.advance(self.records, min(done / size, 1) if size else None)
        if self._faults == self.records and os.path.isfile(self._args.output or ""):
            self.output.keep = False

    def write_records(
        self, work: Callable[[Batch], list[Record]], columns: Sequence[str], threads: int | None
    ) -> None:
        """Write the records that `work` gives for each batch, whose answers have these columns."""
        writer = RecordWriter(self.output, self._display)
        for read, records in self.results(work, threads):
            for record in [refusal(columns, read)] if isinstance(read, Fault) else records or ():
                if record.fault:
                    self.report(record.fault)
                writer.write(record.table)
                if record.details and self.output.format != "jsonl":
                    self.output.write(record.details)
                if record.remark:
                    self._display.say(record.remark)

    def report(self, fault: Fault) -> None:
        """Say why a record has no answer."""
        self._faults += 1
        status = Status.BAD_INPUT if fault.word == INVALID else Status.NO_SOLUTION
        self._display.complain(fault.why, status, f"{fault.source}:{fault.line}")

    def _read(self) -> Iterator[Batch | Fault]:
        format, ignore = self._args.input_format, self._args.ignore
        timed_next = self._display.timing("read")(next)
        for source in self._sources:
            reads = read_batches(source, self._layout, format, ignore, self.job.deadline)
            try:
                while read := timed_next(reads, None):
                    if isinstance(read, Fault):
                        yield read
                        continue
                    if read.layout.regions == self._regions:  # The same flags will read it back.
                        read = read._replace(own_layout=False)
                    yield from map(read.part, self._pace.spans(len(read.lines)))
            except InputError as error:  # The other files may be fine.
                self._display.complain(str(error), Status.BAD_INPUT)
                self.output.keep = False


@contextmanager
def puzzle_run(args: Namespace, display: Display, noun: str = "puzzle") -> Iterator[PuzzleRun]:
    """Open the output for a pass over the puzzles, and show the summary at the end."""
    with open_output(args, display, args.inputs) as output:
        yield (run := PuzzleRun(args, display, output))
    display.finish(counted(run.records, noun))


def counts(batch: Batch, limit: int, job: Job) -> list[int]:
    """Count the solutions of each puzzle, up to a limit."""
    return count_cells(matrix_of(batch.layout), batch.cells, limit, job, batch.marks)


def each_puzzle(batch: Batch) -> Iterator[Batch]:
    """Cut a batch into batches of one puzzle."""
    return (batch.part(slice(k, k + 1)) for k in range(len(batch.lines)))


def sudokus_of(batch: Batch) -> Iterator[Sudoku]:
    """Each puzzle of a batch."""
    return (from_cells(one.cells, one.layout, one.marks) for one in each_puzzle(batch))


def answer(batch: Batch, columns: dict[str, Column], shown: tuple[str, ...] = ()) -> Record:
    """The puzzles of a batch with more columns, which by default are all that `line` shows."""
    every = {"puzzle": batch.cells, **columns}
    return Record(Table(batch.layout, every, shown or (*columns,), batch.marks, batch.own_layout))


def refusal(columns: Sequence[str], fault: Fault, puzzle: Batch | None = None) -> Record:
    """The record that stands where there is no answer. It keeps the puzzle, if one was read."""
    values: dict[str, Column] = {name: [None] for name in columns} | {columns[0]: [fault.word]}
    if puzzle is None or columns[0] == "puzzle":
        return Record(Table(CLASSIC, {"puzzle": [None]} | values, (columns[0],)), fault)
    return answer(puzzle, values, (columns[0],))._replace(fault=fault)


def unsolvable(columns: Sequence[str], puzzle: Batch, why: str = "") -> Record:
    """The record of a puzzle that has no solution. By default, the reason is any clash."""
    why = f"{NO_SOLUTION}: {why or why_unsolvable(puzzle.layout, puzzle.cells, puzzle.marks)}"
    return refusal(columns, Fault(puzzle.source, puzzle.lines[0], NO_SOLUTION, why), puzzle)
