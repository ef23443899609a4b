"""What a notation holds."""

from typing import NamedTuple

from dlx_sudoku.sudoku_model.layout.keywords import Keywords


class Record(NamedTuple):
    """A puzzle with its rules. `text` is how it was spelled."""

    text: str
    keywords: Keywords
    cells: bytes
    marks: bytes = b""
    warning: str = ""
