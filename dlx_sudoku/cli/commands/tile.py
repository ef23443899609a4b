"""`dlx-sudoku tile`."""

import os
import re
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from typing import Any, get_args

from dlx_sudoku.cli.answers import Answers, add_questions
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.flags import add_output, matching
from dlx_sudoku.cli.inputs import source_of
from dlx_sudoku.errors import InputError, counted, in_words
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.questions.conflicts import Conflict
from dlx_sudoku.tiling import Tiling, UpTo, why_not, wrong_area_of
from dlx_sudoku.tiling.arrangements import Arrangement, tiling_picture
from dlx_sudoku.tiling.files import parse_copies, read_board, read_shapes
from dlx_sudoku.tiling.grids import GRID_NAMES, grid_named
from dlx_sudoku.tiling.sets import STANDARD_SETS, standard_pieces, standard_set, usual_grid
from dlx_sudoku.tiling.shapes import BOARD_NAMES, SIZE, is_picture

SETS = in_words(STANDARD_SETS, len(STANDARD_SETS))


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the flags of this command."""
    add = parser.add_argument
    names = f"a name and a side, as in hexagon:3 ({', '.join(BOARD_NAMES)})"
    text = f"a size such as 6x10 or 3x3x3; {names}; a picture such as '##/#.'; or a file"
    add("board", metavar="BOARD", help=text)
    text = "some pieces of one, as in pentominoes:FIL; several joined by +; a picture; or a file"
    add("pieces", metavar="PIECES", help=f"one of {SETS}; {text}")
    add_questions(parser, "tiling", get_args(UpTo))
    add = parser.add_argument_group("rules").add_argument
    add("--copies", metavar="N", help="how often each piece is used: 2, 1:3 or any; 1 by default")
    add("--flips", action=BooleanOptionalAction, help="allow mirror images; by default only in 2-D")
    add("--gaps", action="store_true", help="let any number of cells stay empty")
    add("--grid", choices=GRID_NAMES, help="by default, that of the standard set, or square")
    text = "join opposite sides, as on a torus; or only along some axes, such as 1 or 0,2"
    expected = "axes such as 1 or 0,2 (put a bare --wrap after PIECES)"
    axes = matching(r"(\d(?:,\d)*)", expected, lambda listed: list(map(int, listed.split(","))))
    add("--wrap", nargs="?", const=True, default=False, type=axes, metavar="AXES", help=text)
    add_output(parser, ("line", "jsonl", "svg"))


def run(args: Namespace, display: Display) -> None:
    """Write a tiling, all of them, their number, or the reason why there is none."""
    if args.count and args.format == "svg":
        raise InputError("--count gives a number, which the svg format cannot show")
    _TilingAnswers(args, display).run(args.board, args.pieces)


class _TilingAnswers(Answers):
    noun = "tiling"
    subject: Tiling

    def read(self) -> None:
        args = self.args
        grid = grid_named(args.grid or usual_grid(args.pieces))
        pieces: Any = [args.pieces] if _is_shape(args.pieces) else args.pieces
        copies: Any = parse_copies(args.copies or "1")
        if not _is_shape(args.pieces) and not standard_set(args.pieces):
            if args.pieces != "-" and not os.path.exists(args.pieces):
                raise InputError(f"{args.pieces} is no file, and none of {SETS}")
            shapes, stated = read_shapes(source_of(args.pieces, self.display), grid)
            pieces = {name: list(cells) for name, cells in shapes.items()}
            copies = dict.fromkeys(pieces, copies) | stated
        board = args.board
        if not _is_shape(board):
            names = standard_pieces(pieces, grid) if isinstance(pieces, str) else pieces
            board = read_board(source_of(board, self.display), grid, names)
            board = board if isinstance(board, str) else list(board)
        rules = {"flips": args.flips, "gaps": args.gaps, "grid": grid.name, "wrap": args.wrap}
        self.subject = Tiling(board, pieces, copies=copies, **rules)

    def count(self) -> str:
        summary = super().count()
        if reason := self._wrong_area():
            self.display.complain(f"no tiling: {reason}", Status.DONE)
        return summary

    def explain(self) -> str:
        """Write the reason why there is no tiling, and draw it if it is a proof by counting."""
        (reason, picture), output = why_not(self.subject, Job(**self.settings)), self.output
        sentence = str(reason or "there is a tiling")
        fields: dict[str, Any] = {"why": sentence} if reason else {}
        if isinstance(reason, Conflict) and reason.values:
            fields |= {"values": list(reason.values.items()), "modulus": reason.modulus}
        if output.format == "svg" and picture:
            output.write(picture.svg())
        elif output.format == "svg":
            output.album.add(None, sentence)
        else:
            legend = f"\n\n{picture.legend}" if picture else ""
            self.say(sentence + legend, solvable=not reason, **fields)
        if picture and output.format == "drawn":
            output.draw(picture.colored())
        elif picture and output.format == "line":
            output.write(picture.colored().plain + "\n")
        self.display.raise_status(Status.NO_SOLUTION if reason else Status.DONE)
        return "no tiling" if reason else "no conflict"

    def write(self, solutions: Iterable[Arrangement]) -> str:
        output, written = self.output, 0
        for arrangement in solutions:
            written += 1
            if output.format == "svg" and self.args.all:
                output.album.add(tiling_picture(arrangement))
            elif output.format == "svg":
                caption = counted(len(arrangement.placements), "piece")
                output.write(tiling_picture(arrangement).svg(caption))
            elif output.format == "jsonl":
                self.say("", placements=[one._asdict() for one in arrangement.placements])
            elif output.format == "drawn":
                output.paragraph("")
                output.draw(arrangement)
            else:
                output.paragraph(f"{arrangement}\n")
        if not written:
            reason = self._wrong_area() or "the pieces do not fit; --explain says why"
            self.display.complain(f"no tiling: {reason}", Status.NO_SOLUTION)
        return counted(written, "tiling")

    def _wrong_area(self) -> str | None:
        reason = wrong_area_of(self.subject)
        return reason and reason + ("" if self.args.copies else "; see --copies and --gaps")


def _is_shape(text: str) -> bool:
    """Whether an argument is a size, a named board or a picture, rather than a file's name."""
    if SIZE.fullmatch(text) or ("#" in text and re.fullmatch(r"[#./|\s]+", text)):
        return True
    # A picture with letters looks like a path, unless it has "#", "^" or dots that end no name.
    drawn = re.fullmatch(r"[\w#.^\\/|\s]+", text) and re.search(r"[#^]|\w\.[./]|\.{3}", text)
    return not os.path.exists(text) and bool(drawn or not is_picture(text))
