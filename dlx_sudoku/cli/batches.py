"""The loop of the commands that read puzzles: read, work on all cores, report in order."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TypeVar

from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.inputs import file_states, layout_arguments, puzzle_sources
from dlx_sudoku.cli.output import Output
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import target_for
from dlx_sudoku.runtime.job import Deadline, thread_count
from dlx_sudoku.runtime.pipeline import Pace, in_order
from dlx_sudoku.sudoku import Sudoku, from_cells
from dlx_sudoku.sudoku_model.layout import CLASSIC, Layout
from dlx_sudoku.sudoku_tools.files.entry import INVALID
from dlx_sudoku.sudoku_tools.files.reading import Batch, Fault, read_batches
from dlx_sudoku.sudoku_tools.files.writing import Column, Table

Result = TypeVar("Result")
Read = Batch | Fault | InputError  # An error stands for a whole file that cannot be read.


class PuzzleRun:
    """One pass over all the puzzles that the arguments name.

    Attributes:
        target: The compiled kernels to use, or None for the Python engine.
        deadline: The time that the whole pass may take.
        records: How many puzzles and faults `results` has yielded so far.
    """

    def __init__(self, args: Namespace, display: Display) -> None:
        self.target, self.deadline = target_for(), Deadline(args.timeout)
        self.records = self._faults = 0
        self._args, self._display = args, display
        self._layout = layout_arguments(args)
        # This also refuses bad flags now, before the first file can get the blame.
        self._regions = Layout(**self._layout).regions
        self._sources = puzzle_sources(args, display)
        self._bytes = sum(state.st_size for state in file_states(self._sources))
        self._bytes_done = 0
        self._pace = Pace()
        display.record("read")

    def results(
        self, work: Callable[[Batch], Result], output: Output, skip: int = 0
    ) -> Iterator[tuple[Batch | Fault, Result | None]]:
        """Yield each batch with its result, and each fault with None, in the order of the input.

        `work` runs on several threads, but not for the batches that hold the first `skip` puzzles,
        whose result is None. The output file is left as it was if an input cannot be read, or if
        no puzzle has an answer.
        """

        def tasks() -> Iterator[tuple[Read, bool]]:
            puzzles = 0
            for read in self._read():
                yield read, puzzles < skip
                puzzles += len(read.lines) if isinstance(read, Batch) else 0

        def do(task: tuple[Read, bool]) -> tuple[Read, Result | None]:
            self.deadline.check()
            read, is_skipped = task
            if is_skipped or not isinstance(read, Batch):
                return read, None
            with self._pace.timing(len(read.lines)):
                return read, work(read)

        self._display.begin("puzzles")
        workers = thread_count(self._args.threads)
        with closing(in_order(do, tasks(), workers, self.deadline)) as results:
            for read, result in results:
                if isinstance(read, InputError):
                    self._display.complain(str(read), Status.BAD_INPUT)
                    output.keep = False
                    continue
                yield read, result
                if isinstance(read, Batch):
                    self._bytes_done += read.characters
                self.records += len(read.lines) if isinstance(read, Batch) else 1
                fraction = min(self._bytes_done / self._bytes, 1) if self._bytes else None
                self._display.advance(self.records, fraction)
        if self._faults == self.records and os.path.isfile(self._args.output or ""):
            output.keep = False

    def report(self, fault: Fault) -> None:
        """Say why a record has no answer."""
        self._faults += 1
        status = Status.BAD_INPUT if fault.word == INVALID else Status.NO_SOLUTION
        self._display.complain(fault.why, status, f"{fault.source}:{fault.line}")

    def _read(self) -> Iterator[Read]:
        for source in self._sources:
            reads = read_batches(source, self._layout, self._args.input_format)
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


def sudokus_of(batch: Batch) -> Iterator[Sudoku]:
    """Each puzzle of a batch."""
    for k in range(len(batch.lines)):
        one = batch.part(slice(k, k + 1))
        yield from_cells(one.cells, one.layout, one.marks)


def puzzle_table(batch: Batch, columns: dict[str, Column], shown: tuple[str, ...]) -> Table:
    """The records of a batch: its puzzles, with their marks and their layout, and more columns."""
    columns = {"puzzle": batch.cells, **columns}
    return Table(batch.layout, columns, shown, batch.marks, batch.own_layout)


def word_table(column: str, fault: Fault, puzzle: Batch | None = None) -> Table:
    """The record that stands where there is no answer. It keeps the puzzle, if one was read."""
    if puzzle is None:
        return Table(CLASSIC, {"puzzle": [None], column: [fault.word]}, (column,))
    return puzzle_table(puzzle, {column: [fault.word]}, (column,))
