"""Notations: the strings in which other programs pass on a whole puzzle, with its rules.

Each is a function that finds its notation in a text and returns a `Record`, or None if the text has
none. It raises InputError if the notation is there but cannot be read. `Sudoku(text)` and the
readers of files both ask `find_record`, which tries them in turn.
"""

import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.foreign import PUZZLES, foreign_format
from dlx_sudoku.sudoku_model.notations.games import saved_game
from dlx_sudoku.sudoku_model.notations.killers import killer
from dlx_sudoku.sudoku_model.notations.record import Record

# A payload is lz-string's form of JSON. Mail and chat programs may turn its "+" into a space.
LINK = re.compile(
    r"(?:[?&]load=|fpuz(?:zles)?(?=N4)|(?<![\w+/%])(?=N4Ig[\w+/]{20}))([\w+/=% -]*)", re.ASCII
)
_SHORT_LINK = re.compile(r"(f-puzzles\.com|sudokupad\.app|thecryptic\.com)/\S")


def _refuse_foreign(text: str) -> None:
    if re.search("[~:/]|N4", text) and (format := foreign_format(PUZZLES, text)):
        raise InputError(f"this is {format}, which dlx-sudoku cannot read")


def _link(text: str) -> Record | None:
    if ("N4" in text or "f-puzzles" in text) and (link := LINK.search(text)):
        from dlx_sudoku.sudoku_model.notations.fpuzzles import read_payload

        if LINK.search(text, link.start(1) + 1):
            raise InputError("two links on one line")
        address = re.split(r"""[\s"'<(,;|]""", text[: link.start()])[-1]
        settings = re.match(r"([?&][\w=&.-]*)?", text[link.end() :])
        return read_payload(link[1])._replace(text=address + link[0] + (settings or [""])[0])
    if _SHORT_LINK.search(text) and len(text.split()) <= 3:
        raise InputError(
            "this link holds no puzzle in the format of f-puzzles; "
            "give the long one, which has '?load=' or 'fpuzzles' in it"
        )
    return None


NOTATIONS = _refuse_foreign, _link, saved_game, killer


def find_record(text: str) -> Record | None:
    """Return the puzzle that a text holds in any notation, or None."""
    return next(filter(None, (notation(text) for notation in NOTATIONS)), None)
