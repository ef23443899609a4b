"""What a notation holds."""

from typing import Any, NamedTuple

from dlx_sudoku.sudoku_model.layout.keywords import Keywords

Unread = tuple[tuple[str, Any], ...]
"""The name and the value of each part of a record that was not read, and so may be a rule."""


class Record(NamedTuple):
    """A puzzle with its rules. `text` is how it was spelled, and `solution` is a stored one."""

    text: str
    rules: Keywords
    cells: bytes
    marks: bytes = b""
    unread: Unread = ()
    solution: bytes = b""
