"""The saved games and game ids of sudoku programs."""

import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import CLASSIC
from dlx_sudoku.sudoku_model.notations.record import Record

_SAVED_CELLS = re.compile(r"(?<![\w|,-])\d\|[\d,-]+\|{1,2}[\d|,-]{400,}")
_SOLO = re.compile(r"\b(?:([2-9])x([1-9])|\d\d?(?=j))([a-z][a-z0-9]{0,9})?[:#]([a-z0-9_]+)(,?)")


def saved_game(text: str) -> Record | None:
    """OpenSudoku saves each cell as "value|notes|editable|", from version 4 with more notes."""
    if text.count("|") < 2 * CLASSIC.area or not (match := _SAVED_CELLS.search(text)):
        return None
    fields = match[0].replace("||", "|").rstrip("|,").split("|")
    width, extra = divmod(len(fields), CLASSIC.area)
    if not extra and width in (3, 4):
        values, editable = fields[::width], fields[width - 1 :: width]
        if {*values} <= {*"0123456789"} and {*editable} <= {"0", "1"}:
            cells = bytes(int(v) * (e == "0") for v, e in zip(values, editable, strict=True))
            return Record(match[0], {"size": 9}, cells)
    if "version:" in text or {*fields[2:90:3]} <= {"0", "1"}:
        raise InputError("a saved game of OpenSudoku must have 'value|notes|editable|' 81 times")
    return None


def refuse_solo(text: str) -> None:
    """Refuse a game id of Simon Tatham's Solo, whose letters could pass for cells."""
    if ":" in text and (match := _SOLO.search(text)):
        height, width, options, clues, has_more = match.groups("")
        # A number is a clue, and a letter is a run of blanks: "a" for one, "b" for two, and so on.
        runs = re.findall(r"\d+|[a-z]", clues)
        cells = sum(1 if run.isdigit() else ord(run) - ord("a") + 1 for run in runs)
        has_edges = has_more and re.search("[jk]", options)
        if has_edges or (height and cells == (int(height) * int(width)) ** 2 > len(runs)):
            raise InputError("this is a game id of Simon Tatham's Solo, which cannot be read")
