"""`dlx-sudoku tile`."""

import json
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from typing import Any, get_args

from dlx_sudoku.cli.counting import add_counting, check_counting, counting
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_output, add_seed
from dlx_sudoku.cli.inputs import require, source_of
from dlx_sudoku.cli.output import Output, open_output
from dlx_sudoku.errors import InputError, counted, in_words
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.questions.conflicts import Conflict
from dlx_sudoku.tiling import Tiling, UpTo, statement_of
from dlx_sudoku.tiling.arrangements import Arrangement, tiling_picture
from dlx_sudoku.tiling.colorings import coloring
from dlx_sudoku.tiling.files import parse_copies, read_board, read_shapes
from dlx_sudoku.tiling.grids import GRID_NAMES, grid_named
from dlx_sudoku.tiling.sets import STANDARD_SETS, standard_pieces, standard_set, usual_grid
from dlx_sudoku.tiling.shapes import BOARD_NAMES, SIZE, is_picture

SETS = in_words(STANDARD_SETS, len(STANDARD_SETS))


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add, ask = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add(
        "board",
        metavar="BOARD",
        help=f"a size such as 6x10 or 3x3x3; a name and a side, as in hexagon:3 "
        f"({', '.join(BOARD_NAMES)}); a picture; or a file",
    )
    add(
        "pieces",
        metavar="PIECES",
        help=f"one of {SETS}; some pieces of one, as in pentominoes:FIL; several joined by +; "
        "a picture; or a file",
    )
    ask("--count", action="store_true", help="count the tilings")
    ask("--all", action="store_true", help="list the tilings")
    ask("--explain", action="store_true", help="say why there is no tiling")
    add_seed(parser)
    add("--up-to", choices=get_args(UpTo), help="count or list symmetric tilings as one")
    add("--copies", metavar="N", help="of each piece: 2, 1:3 or any; 1 by default")
    add("--flips", action=BooleanOptionalAction, help="allow mirror images, as in 2-D")
    add("--gaps", action="store_true", help="let cells stay empty")
    add("--grid", choices=GRID_NAMES, help="by default, that of the standard set, or square")
    add(
        "--wrap",
        nargs="?",
        const=True,
        default=False,
        type=_axes,
        metavar="AXES",
        help="join opposite sides, as on a torus; or only along some axes, such as 1 or 0,2",
    )
    add_counting(parser)
    add_output(parser, ("line", "jsonl", "svg"))


def run(args: Namespace, display: Display) -> None:
    """Write a tiling, all of them, their number, or the reason why there is none."""
    require(args, "up_to", "count", "all")
    check_counting(args)
    if args.seed is not None and (args.count or args.all or args.explain):
        raise InputError("--seed picks one tiling, so it goes with no --count, --all or --explain")
    if args.count and args.format == "svg":
        raise InputError("--count gives a number, which --format svg cannot show")
    with display.timing("read"):
        tiling = _tiling(args, display)
    settings = {"timeout": args.timeout, "workers": args.threads, "progress": display.searched}
    files = [name for name in (args.board, args.pieces) if name == "-" or os.path.exists(name)]
    inputs = filter(None, [*files, args.checkpoint])
    with open_output(args, display, inputs) as output, display.timing("search"):
        display.begin("tilings")
        answer = _count if args.count else _explain if args.explain else _list
        summary = answer(tiling, args, settings, output, display)
    display.finish(summary)


def _count(
    tiling: Tiling, args: Namespace, settings: dict[str, Any], output: Output, display: Display
) -> str:
    with counting(args, "tilings") as keywords:
        total = tiling.count(up_to=args.up_to, **keywords, **settings)
    output.write(f'{{"solutions": {total}}}\n' if output.format == "jsonl" else f"{total}\n")
    if reason := _wrong_area(tiling, args):
        display.complain(f"no tiling: {reason}", Status.DONE)
    return counted(total, "tiling")


def _list(
    tiling: Tiling, args: Namespace, settings: dict[str, Any], output: Output, display: Display
) -> str:
    found: Iterable[Arrangement]
    if args.all:
        found = tiling.solutions(args.limit, up_to=args.up_to, **settings)
    else:
        found = filter(None, [tiling.first(seed=args.seed, **settings)])
    total = 0
    for arrangement in found:
        _write(output, arrangement, is_alone=not args.all)
        total += 1
    if not total:
        reason = _wrong_area(tiling, args) or "the pieces do not fit; --explain says why"
        display.complain(f"no tiling: {reason}", Status.NO_SOLUTION)
    return counted(total, "tiling")


def _explain(
    tiling: Tiling, args: Namespace, settings: dict[str, Any], output: Output, display: Display
) -> str:
    """Write the reason why there is no tiling, and draw it if it is a proof by counting."""
    statement = statement_of(tiling)
    reason = statement.why_not(Job(**settings))
    sentence = str(reason or "there is a tiling")
    fields: dict[str, Any] = {"solvable": False, "why": sentence} if reason else {"solvable": True}
    picture = None
    if isinstance(reason, Conflict) and reason.values:
        fields |= {"values": list(reason.values.items()), "modulus": reason.modulus}
        picture = coloring(statement, reason.values, reason.modulus)
    if output.format == "jsonl":
        output.write(json.dumps(fields) + "\n")
    elif output.format == "svg" and picture:
        output.write(picture.svg())
    elif output.format == "svg":
        output.album.add(None, sentence)
    else:
        output.paragraph(sentence + "\n")
        if picture:
            output.paragraph(picture.legend + "\n")
            if output.format == "drawn":
                output.draw(picture.colored())
            else:
                output.write(picture.colored().plain + "\n")
    if reason:
        display.raise_status(Status.NO_SOLUTION)
    return "no tiling" if reason else "no conflict"


def _wrong_area(tiling: Tiling, args: Namespace) -> str | None:
    reason = statement_of(tiling).wrong_area
    return reason and reason + ("" if args.copies else "; see --copies and --gaps")


def _axes(text: str) -> list[int]:
    if not re.fullmatch(r"\d(,\d)*", text):
        raise ArgumentTypeError(
            f"expected axes such as 1 or 0,2, not {text!r}; put a bare --wrap after PIECES"
        )
    return [int(axis) for axis in text.split(",")]


def _tiling(args: Namespace, display: Display) -> Tiling:
    grid = grid_named(args.grid or usual_grid(args.pieces))
    pieces: Any = [args.pieces] if _is_shape(args.pieces) else args.pieces
    copies: Any = parse_copies(args.copies or "1")
    if not _is_shape(args.pieces) and not standard_set(args.pieces):
        if args.pieces != "-" and not os.path.exists(args.pieces):
            raise InputError(f"{args.pieces} is no file, and none of {SETS}")
        shapes, stated = read_shapes(source_of(args.pieces, display), grid)
        pieces = {name: list(cells) for name, cells in shapes.items()}
        copies = dict.fromkeys(pieces, copies) | stated
    board = args.board
    if not _is_shape(board):
        names = standard_pieces(pieces, grid) if isinstance(pieces, str) else pieces
        board = read_board(source_of(board, display), grid, names)
        board = board if isinstance(board, str) else list(board)
    rules = {"flips": args.flips, "gaps": args.gaps, "grid": grid.name, "wrap": args.wrap}
    return Tiling(board, pieces, copies=copies, **rules)


def _is_shape(text: str) -> bool:
    """Whether an argument is a size, a named board or a picture, rather than a file's name."""
    if SIZE.fullmatch(text) or ("#" in text and re.fullmatch(r"[#./|\s]+", text)):
        return True
    # A picture with letters looks like a path, unless it has "#", "^" or dots that end no name.
    drawn = re.fullmatch(r"[\w#.^\\/|\s]+", text) and re.search(r"[#^]|\w\.[./]|\.{3}", text)
    return not os.path.exists(text) and bool(drawn or not is_picture(text))


def _write(output: Output, arrangement: Arrangement, *, is_alone: bool) -> None:
    if output.format == "svg" and is_alone:
        caption = counted(len(arrangement.placements), "piece")
        output.write(tiling_picture(arrangement).svg(caption))
    elif output.format == "svg":
        output.album.add(tiling_picture(arrangement))
    elif output.format == "jsonl":
        placements = [placement._asdict() for placement in arrangement.placements]
        output.write(json.dumps({"placements": placements}) + "\n")
    elif output.format == "drawn":
        output.paragraph("")
        output.draw(arrangement)
    else:
        output.paragraph(f"{arrangement}\n")
