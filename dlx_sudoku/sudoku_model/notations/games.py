"""The saved games of sudoku programs."""

import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import CLASSIC
from dlx_sudoku.sudoku_model.notations.record import Record

_SAVED_CELLS = re.compile(r"(?<![\w|,-])\d\|[\d,-]+\|{1,2}[\d|,-]{400,}")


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
