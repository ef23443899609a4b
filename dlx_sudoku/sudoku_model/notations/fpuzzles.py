"""Reads the format of f-puzzles.com: a JSON object, which a link holds compressed by lz-string.

The format has no specification. Each key means here what it does in David Clamage's SudokuSolver
(github.com/dclamage/SudokuSolver), which setters use to check their puzzles.
"""

import json
import re
from functools import lru_cache
from itertools import product
from typing import Any
from urllib.parse import unquote

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, SMALLEST, Layout, rules_in_words
from dlx_sudoku.sudoku_model.layout.keywords import Keywords, region_keywords
from dlx_sudoku.sudoku_model.layout.marks import read_candidates
from dlx_sudoku.sudoku_model.layout.rule import touch
from dlx_sudoku.sudoku_model.layout.units import box_numbers, default_box
from dlx_sudoku.sudoku_model.notations.record import Record, is_remark

LONGEST_PAYLOAD = 32_000  # A payload can expand to a tenth of the square of its length.

FLAGS = {
    "antiknight": "anti_knight",
    "antiking": "anti_king",
    "disjointgroups": "disjoint",
    "nonconsecutive": "nonconsecutive",
}
LINES = {
    "thermometer": "thermo",
    "palindrome": "palindrome",
    "betweenline": "between",
    "renban": "renban",
    "whispers": "whisper",
    "regionsumline": "regionsum",
}
DIAGONALS = {"diagonal-": False, "diagonal+": True}  # The value says whether it rises.
DIRECTIONS = {"DR": (1, 1), "DL": (1, -1), "UR": (-1, 1), "UL": (-1, -1)}
NUMERALS, USUAL_DOTS = {"V": 5, "X": 10}, {"difference": 1, "ratio": 2}
# These keys, and those of LINES, hold a list of rules. `_Reader._rule` reads each.
RULES = {
    *("arrow", "killercage", "littlekillersum", "sandwichsum", "difference", "ratio", "xv"),
    *("negative", "odd", "even", "minimum", "maximum", "clone", "quadruple", "extraregion"),
}
DRAWINGS = "line", "cage", "circle", "rectangle", "text"
# These keys of a puzzle only affect how it is shown and played.
SETTINGS = {
    *("highlightConflicts", "disabledlogic", "truecandidatesoptions", "settings"),
    *("fogofwar", "foglight", "msgcorrect", "msgincorrect"),
}
CELL_KEYS = {"value", "given", "region", "givenPencilMarks"}
PLAYERS_KEYS = {"highlight", "centerPencilMarks", "cornerPencilMarks", "candidates"}
# Other programs change a rule with switches, as in `"slow": true`. Only these are usually on.
USUAL_SWITCHES = "unique", "isNewConstraint"

NORMAL_RULES = "Normal sudoku rules apply"
# A link's ruleset describes the rules as they were given, though it may hold them as others. So
# the keys in each row may also be described by its clauses.
TRANSLATED_CLAUSES = {
    "extraregion": "the shaded windows hold every digit too; no digit repeats in a group",
    "killercage littlekillersum": "no digit repeats in a group; a cage's digits differ; "
    "a number on a border is the sum of the digits that it joins; "
    "the digits on a line marked = add up to its number, and may repeat; "
    "a number with an arrow is the sum of that diagonal, where digits may repeat",
    "thermometer maximum minimum": "a sign between two cells points at the lower digit",
    "nonconsecutive": "neighbors with no dot between them do not differ by 1",
}

_LINE_NAME = re.compile("renban|whisper|region ?sum", re.IGNORECASE)
_NOTE = re.compile(r"([a-z]+): (.*)|FOW|FOGLIGHT", re.DOTALL)  # SudokuPad keeps these in cages.

Place = tuple[int, int]
Data = dict[str, Any]


@lru_cache(maxsize=128)  # The first lines of a file are read several times.
def read_payload(payload: str) -> Record:
    """Read the compressed part of a link. Text may follow it."""
    from lzstring import LZString  # type: ignore[import-untyped]

    if len(payload) > LONGEST_PAYLOAD:
        raise InputError(f"a link may have at most {LONGEST_PAYLOAD:,} characters")
    try:
        base64 = unquote(unquote(payload)).replace(" ", "+").replace("-", "/")
        puzzle = json.loads(LZString.decompressFromBase64(base64) or "")
    except (LookupError, NameError, ValueError, RecursionError):  # lzstring raises the first two.
        raise InputError("the f-puzzles link is damaged or cut off") from None
    if not isinstance(puzzle, dict):
        raise InputError("the f-puzzles link holds no puzzle")
    return read_puzzle(puzzle)


def read_puzzle(puzzle: Data) -> Record:
    """Read the parsed JSON of a puzzle."""
    reader = _Reader(puzzle)
    try:
        return reader.record()
    except InputError as error:
        why = str(error)
    except (LookupError, TypeError, ValueError, AttributeError):
        why = "an entry does not have the form that f-puzzles gives it"
    raise InputError(f"in the f-puzzles key {reader.key!r}, {why}")


def diagonal_from(outside: Place, direction: str, size: int) -> list[Place]:
    """Return the cells of the grid that lie in a direction from a little killer's clue."""
    (row, column), (down, across) = outside, DIRECTIONS[direction]
    ray = ((row + k * down, column + k * across) for k in range(size + 1))
    return [(r, c) for r, c in ray if 0 <= r < size and 0 <= c < size]


def usual_regions(size: int) -> tuple[int, ...]:
    """Return the region of each cell that names none. A prime size has its rows."""
    return box_numbers(*(default_box(size) or (1, size)))


class _Reader:
    """Turns one puzzle into keywords of `Layout`, with each rule as its plain data."""

    def __init__(self, puzzle: Data) -> None:
        self.key = "grid"  # This is the key that is being read.
        self._puzzle, self._size = puzzle, 0
        self._keywords: Keywords = {}
        self._caged: set[Place] = set()
        self._unread: list[tuple[str, Any]] = []
        self._solution = b""

    def record(self) -> Record:
        clues, marks = self._grid()
        has_both = all(map(self._puzzle.get, DIAGONALS))
        for key, value in filter(lambda pair: pair[1], self._puzzle.items()):
            self.key = key
            if key in FLAGS or (key in DIAGONALS and has_both):
                self._keywords[FLAGS.get(key, "diagonal")] = value
            elif key in DIAGONALS:
                self._add("diagonal", rising=DIAGONALS[key])
            elif key in RULES or key in LINES or key in DRAWINGS:
                for entry in value:
                    (self._drawing if key in DRAWINGS else self._rule)(entry)
            elif key != "grid":
                for name, part in value.items() if key == "metadata" else [(key, value)]:
                    self._words(name, part)
        unread = (pair for pair in self._unread if not self._repeats_rules(pair[1]))
        return Record("", self._keywords, clues, marks, tuple(unread), self._solution)

    def _words(self, name: str, value: Any) -> None:
        """Take a value that is no rule of f-puzzles: the solution, a remark, or else unread."""
        if name == "solution":  # One with blanks or in an unknown form cannot be compared.
            digits = re.findall(r"\d" if self._size <= 9 else r"\d+", str(value))
            if len(digits) == self._size**2 and {*map(int, digits)} == {*range(1, self._size + 1)}:
                self._solution = bytes(map(int, digits))
        elif name not in SETTINGS and not is_remark(name, value):
            self._unread.append((self.key, value))

    def _repeats_rules(self, text: Any) -> bool:
        """Whether a text only describes the rules that were read, in the words of `link_of`."""
        if not isinstance(text, str) or not text.startswith(NORMAL_RULES):
            return False
        others = (c for keys, c in TRANSLATED_CLAUSES.items() if self._puzzle.keys() & keys.split())
        clauses = "; ".join([NORMAL_RULES, *rules_in_words(Layout(**self._keywords)), *others])
        return {*text.strip().removesuffix(".").split("; ")} <= {*clauses.split("; ")}

    def _grid(self) -> tuple[bytes, bytes]:
        """Read the regions, and return the clues and the marks. A player's entries are skipped."""
        rows = self._puzzle["grid"]
        n = self._size = len(rows)
        if {*map(len, rows), self._puzzle.get("size", n)} != {n} or not SMALLEST <= n <= LARGEST:
            raise InputError(f"there must be 'size' rows of that length, {SMALLEST} to {LARGEST}")
        cells = [cell for row in rows for cell in row]
        for cell in cells:
            others = cell.keys() - CELL_KEYS - PLAYERS_KEYS
            self._unread += ((key, cell[key]) for key in sorted(others) if cell[key])
        regions = [cell.get("region", k) for cell, k in zip(cells, usual_regions(n), strict=True)]
        if regions.count(None) == len(regions):
            regions = list(box_numbers(1, n))  # Regions that repeat the rows add no rule.
        if None in regions:
            raise InputError("some cells are in no region, which dlx-sudoku cannot have")
        self._keywords.update(size=n, **region_keywords(n, list(map(int, regions))))
        clues = [int(cell.get("value") or 0) if cell.get("given") else 0 for cell in cells]
        if not all(0 <= clue <= n for clue in clues):
            raise InputError(f"a clue is not from 1 to {n}")
        if not any(clues) and 0 < sum(bool(cell.get("value")) for cell in cells) < len(cells):
            self._unread.append(("value", "digits that are not marked as given"))
        allowed = [[cell.get("givenPencilMarks") or None for cell in row] for row in rows]
        if all(clues) or not any(map(any, allowed)):
            return bytes(clues), b""
        frame = Layout(regions=usual_regions(n))
        return bytes(clues), read_candidates(frame, bytes(clues), allowed)

    def _drawing(self, entry: Data) -> None:
        """A drawing is unread, unless it is a note or only shows a line that has its own key."""
        lines = [line["lines"] for key in LINES for line in self._puzzle.get(key) or ()]
        is_named = lines and _LINE_NAME.search(str(entry.get("fromConstraint")))
        if not (self._note(entry) or is_named or entry.get("lines") in lines):
            self._unread.append((self.key, entry))

    def _note(self, entry: Data) -> bool:
        """Take an entry that holds a named value or fog, if it is one."""
        if (note := _NOTE.fullmatch(str(entry.get("value")))) and note[1]:
            self._words(note[1], note[2])
        return bool(note)

    def _rule(self, entry: Any) -> None:
        """Read one entry in the list of the present key."""
        key, n, cells = self.key, self._size, self._cells
        for name, on in entry.items() if isinstance(entry, dict) else ():
            if isinstance(on, bool) and on != (name in USUAL_SWITCHES):
                self._unread.append((name, on))
        match key:
            case _ if key in LINES:
                more = {"difference": self._number(entry)} if key == "whispers" else {}
                for line in map(cells, entry["lines"]):
                    line = list(dict.fromkeys(line)) if key == "renban" else line  # It may loop.
                    if len(line) > 1:
                        self._add(LINES[key], cells=line, **more)
            case "arrow":
                for line in map(cells, entry["lines"]):
                    if shaft := line[1:]:  # A line starts in the circle.
                        self._add("arrow", circle=cells(entry["cells"]), cells=shaft)
            case "killercage" if not self._note(entry):
                self._cage(entry)
            case "littlekillersum" if total := self._number(entry):
                diagonal = diagonal_from(_place(entry["cell"]), entry["direction"], n)
                self._add("sum", cells=diagonal, total=total)
            case "sandwichsum" if (total := self._number(entry)) is not None:
                place = zip(("row", "column"), _place(entry["cell"]), strict=True)
                self._add("sandwich", total=total, **{name: k for name, k in place if 0 <= k < n})
            case "difference" | "ratio":
                value = int(entry.get("value") or USUAL_DOTS[key])
                self._add(key, cells=cells(entry["cells"]), value=value)
            case "xv" if numeral := entry.get("value"):
                self._add("sum", cells=cells(entry["cells"]), total=NUMERALS[numeral.upper()])
            case "negative" if entry == "ratio":  # Each of the puzzle's ratios is shown everywhere.
                dots = self._puzzle.get("ratio") or [{}]
                self._add(key, ratios=sorted({int(dot.get("value") or 2) for dot in dots}))
            case "negative" if entry == "xv":
                self._add(key, sums=sorted(NUMERALS.values()))
            case "negative" if entry not in SETTINGS:
                self._unread.append((key, entry))
            case "odd" | "even":
                self._add(key, cells=cells([entry["cell"]]))
            case "minimum" | "maximum":
                own, alike = cells([entry["cell"]]), [_place(e["cell"]) for e in self._puzzle[key]]
                grid = product(range(n), range(n))
                if others := [cell for cell in grid if touch(own[0], cell) and cell not in alike]:
                    high, low = (own, others) if key == "maximum" else (others, own)
                    self._add("greater", high=high, low=low)
            case "clone":
                self._add("same", cells=cells(entry["cells"]), copy=cells(entry["cloneCells"]))
            case "quadruple" if digits := [int(digit) for digit in entry.get("values", ())]:
                self._add(key, cells=cells(entry["cells"]), digits=digits)
            case "extraregion":
                self._keywords.setdefault("groups", []).append(cells(entry["cells"]))

    def _cage(self, entry: Data) -> None:
        cells, total = self._cells(entry["cells"]), self._number(entry)
        digits = range(1, self._size + 1)
        is_in_reach = total in range(sum(digits[: len(cells)]), sum(digits[-len(cells) :]) + 1)
        if total and is_in_reach and self._caged.isdisjoint(cells):
            self._caged.update(cells)
            self._keywords.setdefault("cages", []).append((total, cells))
            return
        is_on_border = len(cells) == 2 and touch(*cells)
        if is_on_border and total in NUMERALS.values() and "xv" in self._puzzle.get("negative", ()):
            self._unread.append((self.key, entry))  # As a `Sum`, it lifts the negative rule there.
        self._add("cage", cells=cells)
        if total:  # The cages of a layout may not overlap, nor have a total that is out of reach.
            self._add("sum", cells=cells, total=total)

    def _cells(self, names: list[str]) -> list[Place]:
        if outside := [name for name in names if not {*_place(name)} <= {*range(self._size)}]:
            raise InputError(f"{outside[0]} is outside the grid")
        return list(map(_place, names))

    def _number(self, entry: Data) -> int | None:
        """Return an entry's value, if it is a number. Any other, such as "<5", is unread."""
        value = entry.get("value")
        if (text := "" if value is None else str(value).strip()).isdecimal():
            return int(text)
        if text:
            self._unread.append((self.key, text))
        return None

    def _add(self, rule: str, **arguments: Any) -> None:
        self._keywords.setdefault("rules", []).append({"rule": rule, **arguments})


def _place(name: str) -> Place:
    """Read a name such as "R1C2". The clues around the grid are in lines 0 and size + 1."""
    if not (match := re.fullmatch(r"R(\d+)C(\d+)", name, re.IGNORECASE)):
        raise InputError(f"{name!r} is not a cell such as 'R1C2'")
    return int(match[1]) - 1, int(match[2]) - 1
