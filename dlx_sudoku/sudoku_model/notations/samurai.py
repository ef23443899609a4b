"""Recognizes a samurai: five 9x9 grids that overlap at their corners, in a square of 21 by 21."""

import re
from collections.abc import Sequence

from dlx_sudoku.errors import InputError

# Each row has a "#" for a clue and a "." for any other cell. The gaps between the grids have no
# clue, and may be left out.
_OUTER, _FULL, _INNER = r"(.{9}(\.{3})?.{9}\n){6}", r"(.{21}\n){3}", r"((\.{6})?.{9}(\.{6})?\n){3}"
_SAMURAI = re.compile(f"^{_OUTER}{_FULL}{_INNER}{_FULL}{_OUTER}".replace(".{9}", "[#.]{9}"), re.M)


def refuse_samurai(lines: Sequence[str]) -> None:
    """Raise InputError if some of these lines are a samurai, which could pass for a 21x21."""
    rows = "".join(row + "\n" for line in lines for row in _rows(line))
    found = [match[0] for match in _SAMURAI.finditer(rows)]
    # A square with no clue is an empty 21x21, unless its gaps are written unlike its blanks.
    if found and ("#" in "".join(found) or len({s.strip() for s in lines if _is_blank_row(s)}) > 1):
        raise InputError(
            "this is a samurai, of five overlapping grids, which dlx-sudoku cannot read"
        )


def _is_blank_row(line: str) -> bool:
    return any(len(row) >= 9 and "#" not in row for row in _rows(line))


def _rows(line: str) -> list[str]:
    """Return the row in a line, or all 21 if it holds the whole square, or none for a border."""
    fields = re.split("[,;\t]", line)
    if len(fields) == 21 and not all(map(str.strip, fields)):
        line = " ".join(field.strip() or "." for field in fields)
    if not re.search(r"[^-+=|\s\u2500-\u257f]", line):
        return []
    cells = re.sub(r"""[\s,;|+\[\]"'\u2500-\u257f]""", "", re.sub("-1|None|null", ".", line))
    cells = re.sub("[1-9]", "#", re.sub("[^1-9A-WYZa-wyz]", ".", cells))
    return re.findall(".{21}", cells) if len(cells) == 21 * 21 else [cells]
