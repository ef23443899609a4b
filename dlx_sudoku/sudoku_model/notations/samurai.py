"""Recognizes a samurai: five 9x9 grids that overlap at their corners, in a square of 21 by 21."""

import re
from collections.abc import Iterable

from dlx_sudoku.errors import InputError

# Each row has a "#" for a clue and a "." for any other cell. The gaps between the grids have no
# clue, and may be left out.
_OUTER, _FULL, _INNER = r"(.{9}(\.{3})?.{9}\n){6}", r"(.{21}\n){3}", r"((\.{6})?.{9}(\.{6})?\n){3}"
_SAMURAI = re.compile(f"^{_OUTER}{_FULL}{_INNER}{_FULL}{_OUTER}".replace(".{9}", "[#.]{9}"), re.M)


def refuse_samurai(lines: Iterable[str]) -> None:
    """Raise InputError if some of these lines are a samurai, which could pass for a 21x21."""
    rows = "".join(row + "\n" for line in lines for row in _rows(line))
    if any("#" in match[0] for match in _SAMURAI.finditer(rows)):
        raise InputError(
            "this is a samurai, of five overlapping grids, which dlx-sudoku cannot read"
        )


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
