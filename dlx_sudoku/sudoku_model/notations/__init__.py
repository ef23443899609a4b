"""Notations: the strings in which other programs pass on a whole puzzle, with its rules.

Each is a function that finds its notation in a text and returns a `Record`, or None if the text has
none. It raises InputError if the notation is there but cannot be read. `Sudoku(text)` and the
readers of files both ask `find_record`, which tries them in turn.
"""

import re
import warnings

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import CLASSIC, Layout
from dlx_sudoku.sudoku_model.layout.keywords import own_layout
from dlx_sudoku.sudoku_model.notations.games import refuse_solo, saved_game
from dlx_sudoku.sudoku_model.notations.killers import arrow_killer, jsudoku_killer
from dlx_sudoku.sudoku_model.notations.record import Record

# A payload is lz-string's form of JSON. Mail and chat programs may turn its "+" into a space.
LINK = re.compile(
    r"(?:[?&]load=|fpuz(?:zles)?(?=N4)|(?<![\w+/%])(?=N4Ig[\w+/]{20}))([\w+/=% -]*)", re.ASCII
)
_OTHER_LINK = re.compile(r"\s*(https?://)?[\w.]*(f-puzzles\.com|sudokupad\.app)/\S+\s*")


def _link(text: str) -> Record | None:
    if ("N4" in text or "f-puzzles" in text) and (link := LINK.search(text)):
        from dlx_sudoku.sudoku_model.notations.fpuzzles import read_payload

        if LINK.search(text, link.start(1) + 1):
            raise InputError("two links on one line")
        return read_payload(link[1])._replace(text=link[0])
    if "/" in text and _OTHER_LINK.fullmatch(text):
        raise InputError(
            "this link holds no puzzle in the format of f-puzzles; "
            "give the long one, which has '?load=' or 'fpuzzles' in it"
        )
    return None


NOTATIONS = _link, jsudoku_killer, saved_game, refuse_solo, arrow_killer


def find_record(text: str) -> Record | None:
    """Return the puzzle that a text holds in any notation, or None."""
    for notation in NOTATIONS:
        if record := notation(text):
            return record
    return None


def decode(text: str, base: Layout | None) -> tuple[bytes, Layout, bytes] | None:
    """Return the cells, layout and marks of that puzzle. Its rules go on top of `base`."""
    if not (record := find_record(text)):
        return None
    if record.warning:
        warnings.warn(record.warning, stacklevel=3)
    return record.cells, own_layout(base or CLASSIC, record.keywords), record.marks
