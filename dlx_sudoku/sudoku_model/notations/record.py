"""What a record holds: a puzzle and its rules, remarks that cannot be rules, and unread parts."""

import re
from typing import Any, NamedTuple

from dlx_sudoku.sudoku_model.layout.keywords import Keywords

# Dates, times and UUIDs have many digits, but are neither rules nor damaged puzzles.
STAMP = re.compile(
    r"""(?<![^\W_]|\.) (?:
          (?: (?:19|20)\d\d ([-./]?) (?:0?[1-9]|1[0-2]) \1 \d\d?
            | \d\d?[-./]\d\d?[-./](?:19|20)\d\d
            | (?:\d\d?\ )? (?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}
              \ (?:\d\d?,?\ )? \d{4} )
            (?: [T_ -]? \d\d (?:[-:.]?\d\d){1,2} (?:[.,]?\d{1,9})? (?: Z | [-+]\d\d:?\d\d )? )?
        | \d\d? : \d\d : \d\d (?:[.,]\d{1,9})? Z?
        | [12]\d{9} \. \d{3,9}                              # seconds since 1970
        | [\da-f]{8} (?:-[\da-f]{4}){3} - [\da-f]{12}       # a UUID
        ) (?![^\W_]|\.\S)""",
    re.IGNORECASE | re.VERBOSE,
)
# The last three are written by dlx-sudoku itself.
REMARK_NAMES = re.compile(
    r"(.*[\W_])?id|(?-i:.*[a-z]I[dD])|name|title|author|source|date|level|difficulty"
    r"|rating|canonical|steps",
    re.IGNORECASE,
)
# Sixteen digits may be a map of a 4x4 grid, so a number has at most fifteen before its point.
_NUMBER_OR_NOTHING = re.compile(
    r"[-+]?\d{0,15}([.,]\d*)?(e-\d+)?|false|no|none|null|nan|n/?a", re.IGNORECASE
)

Pairs = tuple[tuple[str, Any], ...]
"""Names with their values, as in a JSON object, or the parts of a record that were not read."""


class Record(NamedTuple):
    """A puzzle with its rules. `text` is how it was spelled, and `solution` is a stored one."""

    text: str
    rules: Keywords
    cells: bytes
    marks: bytes = b""
    unread: Pairs = ()
    solution: bytes = b""


def is_remark(name: str, value: Any) -> bool:
    """Whether a named value cannot be a rule. An object is a dict or a tuple of pairs."""
    if isinstance(value, dict | tuple):  # Numbers under unknown names are, together, a table.
        pairs = dict(value).items()
        return all(not v or (REMARK_NAMES.fullmatch(k) and is_remark(k, v)) for k, v in pairs)
    if isinstance(value, str) and not REMARK_NAMES.fullmatch(name):
        return bool(_NUMBER_OR_NOTHING.fullmatch(value.strip()) or STAMP.fullmatch(value.strip()))
    return not value or type(value) in (int, float) or bool(REMARK_NAMES.fullmatch(name))
