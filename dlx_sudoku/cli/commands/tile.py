"""`dlx-sudoku tile`."""

import json
import os
import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_output, positive
from dlx_sudoku.cli.inputs import require, source_of
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.errors import InputError, counted, in_words
from dlx_sudoku.formats.shapes import parse_copies, read_board, read_shapes
from dlx_sudoku.tiling import Tiling, area_mismatch
from dlx_sudoku.tiling.arrangements import Arrangement, tiling_picture
from dlx_sudoku.tiling.shapes import BOX, STANDARD_SETS, standard_set


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add, ask = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("board", metavar="BOARD", help="a size such as 6x10 or 3x3x3, a picture, or a file")
    add(
        "pieces",
        metavar="PIECES",
        help="dominoes, trominoes, tetrominoes, pentominoes or soma; some of them, "
        "as in pentominoes:FIL; a picture; or a file",
    )
    ask("--count", action="store_true", help="count the tilings")
    ask("--all", action="store_true", help="list the tilings")
    add("--up-to", choices=("rotation", "reflection"), help="count symmetric tilings as one")
    add("--limit", type=positive, metavar="K", help="stop listing at K")
    add("--copies", metavar="N", help="of each piece: 2, 1:3 or any; 1 by default")
    add("--flips", action=BooleanOptionalAction, help="allow mirror images, as in 2-D")
    add("--gaps", action="store_true", help="let cells stay empty")
    add_output(parser, ("line", "jsonl", "svg"))


def run(args: Namespace, display: Display) -> None:
    """Write a tiling, all of them, or their number."""
    require(args, "up_to", "count")
    require(args, "limit", "all")
    if args.count and args.format == "svg":
        raise InputError("--count gives a number, which --format svg cannot show")
    with display.timing("read"):
        tiling = _tiling(args, display)
    settings = {"timeout": args.timeout, "workers": args.threads, "progress": display.searched}
    with open_output(args, display, (args.board, args.pieces)) as output, display.timing("search"):
        display.begin("tilings")
        total = 0
        if args.count:
            total = tiling.count(up_to=args.up_to, **settings)
            output.write(
                f'{{"solutions": {total}}}\n' if output.format == "jsonl" else f"{total}\n"
            )
        else:
            for arrangement in tiling.solutions(args.limit if args.all else 1, **settings):
                _write(output, arrangement)
                total += 1
        status = Status.DONE if args.count else Status.NO_SOLUTION
        if reason := area_mismatch(tiling):
            advice = "" if args.copies else "; see --copies and --gaps"
            display.complain(f"no tiling: {reason}{advice}", status)
        elif not total and not args.count:
            display.complain("no tiling: the pieces do not fit", status)
    display.finish(counted(total, "tiling"))


def _tiling(args: Namespace, display: Display) -> Tiling:
    board = args.board if _is_shape(args.board) else read_board(source_of(args.board, display))
    pieces: Any = [args.pieces] if _is_shape(args.pieces) else standard_set(args.pieces)
    copies: Any = parse_copies(args.copies or "1")
    if pieces is None:
        if args.pieces != "-" and not os.path.exists(args.pieces):
            raise InputError(f"{args.pieces} is no file, and none of {in_words(STANDARD_SETS)}")
        pieces, stated = read_shapes(source_of(args.pieces, display))
        copies = dict.fromkeys(pieces, copies) | stated
    return Tiling(board, pieces, copies=copies, flips=args.flips, gaps=args.gaps)


def _is_shape(text: str) -> bool:
    """Whether an argument is a size or a picture, rather than the name of a file."""
    return bool(BOX.fullmatch(text) or ("#" in text and re.fullmatch(r"[#./|\s]+", text)))


def _write(output: Output, arrangement: Arrangement) -> None:
    if output.format == "svg":
        output.add_picture(tiling_picture(arrangement))
    elif output.format == "jsonl":
        placements = [placement._asdict() for placement in arrangement.placements]
        output.write(json.dumps({"placements": placements}) + "\n")
    elif output.format == "drawn":
        output.paragraph("")
        output.draw(arrangement)
    else:
        output.paragraph(f"{arrangement}\n")
