"""The loop of the commands that read puzzles: read, work on all cores, report in order."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.inputs import file_states, layout_arguments, puzzle_sources
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.cli.records import RecordWriter
from dlx_sudoku.errors import InputError, counted
from dlx_sudoku.runtime.engine import target_for
from dlx_sudoku.runtime.job import Deadline, Job, thread_count
from dlx_sudoku.runtime.pipeline import Pace, in_order
from dlx_sudoku.sudoku import Sudoku, from_cells, matrix_of
from dlx_sudoku.sudoku_model.layout import CLASSIC, Layout
from dlx_sudoku.sudoku_model.solvers.cells import count_cells
from dlx_sudoku.sudoku_tools.files.entry import INVALID
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault, read_batches
from dlx_sudoku.sudoku_tools.files.writing import Column, Table

Result = TypeVar("Result")
Read = Batch | Fault | InputError  # An error stands for a whole file that cannot be read.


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
        target: The compiled kernels to use, or None for the Python engine.
        deadline: The time that the whole pass may take.
        records: How many puzzles and faults `results` has yielded so far.
        output: Where the results go.
    """

    def __init__(self, args: Namespace, display: Display, output: Output) -> None:
        self.target, self.deadline = target_for(), Deadline(args.timeout)
        self.records = self._faults = 0
        self._args, self._display, self.output = args, display, output
        self._layout = layout_arguments(args)
        # This also refuses bad flags now, before the first file can get the blame.
        self._regions = Layout(**self._layout).regions
        self._sources = puzzle_sources(args, display)
        self._bytes = sum(state.st_size for state in file_states(self._sources))
        self._bytes_done = 0
        self._pace = Pace()
        display.record("read")

    def results(
        self, work: Callable[[Batch], Result], threads: int | None
    ) -> Iterator[tuple[Batch | Fault, Result | None]]:
        """Yield each batch with its result, and each fault with None, in the order of the input.

        `work` runs on several threads. The output file is left as it was if an input cannot be
        read, or if no puzzle has an answer.
        """

        def do(read: Read) -> tuple[Read, Result | None]:
            self.deadline.check()
            if not isinstance(read, Batch):
                return read, None
            with self._pace.timing(len(read.lines)):
                return read, work(read)

        self._display.begin("puzzles")
        with closing(in_order(do, self._read(), thread_count(threads), self.deadline)) as results:
            for read, result in results:
                if isinstance(read, InputError):
                    self._display.complain(str(read), Status.BAD_INPUT)
                    self.output.keep = False
                    continue
                yield read, result
                if isinstance(read, Batch):
                    self._bytes_done += read.characters
                self.records += len(read.lines) if isinstance(read, Batch) else 1
                fraction = min(self._bytes_done / self._bytes, 1) if self._bytes else None
                self._display.advance(self.records, fraction)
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

    def counts(self, batch: Batch, limit: int, deadline: Deadline | None = None) -> list[int]:
        """Count the solutions of each puzzle, up to a limit."""
        matrix, deadline = matrix_of(batch.layout), deadline or self.deadline
        return count_cells(matrix, batch.cells, limit, Job(deadline), batch.marks)

    def report(self, fault: Fault) -> None:
        """Say why a record has no answer."""
        self._faults += 1
        status = Status.BAD_INPUT if fault.word == INVALID else Status.NO_SOLUTION
        self._display.complain(fault.why, status, f"{fault.source}:{fault.line}")

    def _read(self) -> Iterator[Read]:
        for source in self._sources:
            format, ignore = self._args.input_format, self._args.ignore
            reads = read_batches(source, self._layout, format, ignore, self.deadline)
            while True:
                try:
                    with self._display.timing("read"):
                        read = next(reads, None)
                except InputError as error:  # The other files may be fine.
                    yield error
                    break
                if read is None:
                    break
                if isinstance(read, Batch):
                    if read.layout.regions == self._regions:  # The same flags will read it back.
                        read = read._replace(own_layout=False)
                    yield from map(read.part, self._pace.spans(len(read.lines)))
                else:
                    yield read


@contextmanager
def puzzle_run(args: Namespace, display: Display, noun: str = "puzzle") -> Iterator[PuzzleRun]:
    """Open the output for a pass over the puzzles, and show the summary at the end."""
    with open_output(args, display, args.inputs) as output:
        yield (run := PuzzleRun(args, display, output))
    display.finish(counted(run.records, noun))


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
    if puzzle is None:
        return Record(Table(CLASSIC, {"puzzle": [None]} | values, (columns[0],)), fault)
    return answer(puzzle, values, (columns[0],))._replace(fault=fault)
