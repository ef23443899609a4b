"""`dlx-sudoku generate`, and the course form `-c`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_making, positive
from dlx_sudoku.cli.inputs import chosen_seed, layout_arguments
from dlx_sudoku.cli.records import making
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of
from dlx_sudoku.sudoku_tools.files.writing import Table
from dlx_sudoku.sudoku_tools.generating.grids import GridMaker

COURSE_DIGIT = 7
CHUNK = 1 << 17  # Writing this many cells at once takes few calls, and stays within the cache.


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add_making(parser, "grids")
    add = parser.add_argument
    add("--first-digit", metavar="D", help="the top-left cell of every grid")
    add("--per-seed", type=positive, metavar="K", help="solve each partial grid at most K times")
    add("--copies", type=positive, metavar="K", help="shuffle each solution into K different grids")


def run(args: Namespace, display: Display) -> None:
    """Make grids, on one thread: each step takes less time than passing it to another would."""
    layout, seed = Layout(**layout_arguments(args)), chosen_seed(args, display)
    maker, done = GridMaker(layout, seed, _first_digit(args, layout), Job(args.timeout)), 0
    batches = maker.batches(args.n, args.per_seed, args.copies, args.uniform)
    for phase in maker.counts:
        display.record(phase)
    with making(args, display, "grid", Table(layout, {}, ("grid",))) as writer:
        if writer.output.format in ("line", "grid") and layout.symbols.isascii():
            spaced = writer.output.format == "grid"
            writer.output.reserve(min(args.n * ((1 + spaced) * layout.area + 1) - spaced, 2**62))
        for cells in _chunks(batches):
            writer.write(Table(layout, {"grid": cells}, ("grid",)))
            done += len(cells) // layout.area
            display.advance(done, done / args.n)
        for phase, count in maker.counts.items():
            display.record(phase, maker.seconds[phase], count)


def _first_digit(args: Namespace, layout: Layout) -> int | None:
    if args.first_digit is None:
        return COURSE_DIGIT if args.course and layout.size >= COURSE_DIGIT else None
    if digit := alphabet_of(layout).digits.get(args.first_digit):
        return digit
    raise InputError(f"--first-digit must be one of {layout.symbols}, not {args.first_digit!r}")


def _chunks(batches: Iterable[bytes]) -> Iterator[bytes]:
    """Join small batches. The first chunks are short, so that a slow run shows progress."""
    parts, size, wanted = [], 0, 1
    for cells in batches:
        parts.append(cells)
        size += len(cells)
        if size >= wanted or len(parts) >= 64:
            yield b"".join(parts)
            parts, size, wanted = [], 0, min(2 * size, CHUNK)
    if parts:
        yield b"".join(parts)
