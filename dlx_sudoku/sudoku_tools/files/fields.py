"""What may stand beside a grid: cages and regions by their shape, other rules by name, and words.

A function that reads rules returns None if a value has none of its forms.
"""

import math
import re
from collections import Counter
from itertools import islice, takewhile
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import FLAGS, LARGEST, SMALLEST, Layout, alphabet_of
from dlx_sudoku.sudoku_model.layout.keywords import region_keywords
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT
from dlx_sudoku.sudoku_model.layout.units import neighbors
from dlx_sudoku.sudoku_model.notations import find_record
from dlx_sudoku.sudoku_model.notations.record import REMARK_NAMES, STAMP, is_remark
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind, damaged, from_record, rule, unread
from dlx_sudoku.sudoku_tools.files.parsers import plain, tree_in

# A column or key with one of these names holds the puzzles. The likeliest comes first.
HEADINGS = "puzzle puzzles quiz quizzes question problem sudoku board grid".split()  # noqa: SIM905
SOLUTIONS = "solution", "solutions"
_FLAGS = {name.replace("_", ""): name for name in FLAGS}
_BOX_SIDES = "boxheight", "boxrows", "boxwidth", "boxcols"
_LISTS_OF_VARIANTS = "variant", "variants", "constraints", "rules"
RULE_NAMES = {*_FLAGS, *_BOX_SIDES, *_LISTS_OF_VARIANTS, "box", "groups"}
_TOTALS = "sum", "total", "target", "value"
_CAGE_KEYS = re.compile("|".join([*_TOTALS, "cells", REMARK_NAMES.pattern]), re.IGNORECASE)
_CELL = re.compile(r"r(\d\d?)c(\d\d?)|(\d\d?)[-,x](\d\d?)", re.IGNORECASE)
# Among words with no key or heading, only levels and the labels of grids are remarks.
_LABELS = "easy", "medium", "hard", "expert", "extreme", "invalid", r"no\.?", *SOLUTIONS, *HEADINGS
_PLAIN_WORD = re.compile("|".join([*_LABELS, r"[\W_]+"]), re.IGNORECASE)


def cut_rules(text: str, base: Layout) -> tuple[list[Entry], str]:
    """Return the rules in a line, and the rest of it. A puzzle in a notation comes first."""
    try:
        record = find_record(text)
    except InputError as error:  # Beside a grid, a notation that cannot be read is only unread.
        words = (word for word in re.split(r"[\s,;|]", text) if len(word) == base.area)
        grid = next((word for word in words if NO_DIGIT not in alphabet_of(base).parse(word)), "")
        return [unread(text.replace(grid, "")) if grid else damaged(str(error))], grid
    rules = [from_record(record, base)] if record else []
    text = text.replace(record.text, " ") if record else text
    brackets = text[text.find("[") : text.rfind("]") + 1] if "[" in text else ""
    for part in (brackets, *re.findall(rf"[^\W_]{{{base.area},}}", text)):
        if part and (found := rule_by_shape(tree_in(part.replace('""', '"')), base.size)):
            rules.append(found)
            text = text.replace(part, " ", 1)
    return rules, text


def words_beside(text: str, base: Layout) -> list[Entry]:
    """Return what a text with no name holds beside a puzzle, but for its remarks."""
    if regions := regions_in(text, base.size):
        return [regions]
    found = []
    for word in re.findall(r"""[^\s,;|:"'#=]+""", STAMP.sub(" ", text)):
        if is_solution(cells := alphabet_of(base).parse(word), base):
            found.append(Entry(Kind.UNREAD, solution=cells))
        elif not (_PLAIN_WORD.fullmatch(word) or is_remark("", word)):
            return [*found, unread(text.strip(" \t\n,;:|#"))]
    return found


def is_solution(cells: bytes, layout: Layout) -> bool:
    """Whether cells are a finished grid. In a map of cages, the first row would repeat a symbol."""
    is_finished = len(cells) == layout.area and 0 not in cells and NO_DIGIT not in cells
    return is_finished and len(set(cells[: layout.size])) == layout.size


def rule_by_name(name: str, tree: Any, size: int) -> Entry | None:
    """Read a flag, a box, the names of variants, or `groups` or `rules` as a layout has them."""
    key, items = key_of(name), tree if isinstance(tree, list) else [tree]
    if key in _FLAGS and str(tree).lower() in ("true", "yes", "1", "1.0"):
        return rule(**{_FLAGS[key]: True})
    if key == "box" and (box := _place(tree)):
        return rule(box=box)
    if key in _BOX_SIDES and _is_number(tree):
        sides = int(tree), size // max(int(tree), 1)
        return rule(box=sides if key in _BOX_SIDES[:2] else sides[::-1])
    if key == "rules" and items and all(isinstance(v, tuple) and "rule" in dict(v) for v in items):
        return rule(rules=plain(items))
    if key == "groups" and all(isinstance(item, list) for item in items):
        places = [_place(cell) or () for item in items for cell in item]
        if all(places) and any(0 in place for place in places):  # They count from 0.
            return rule(groups=plain(items))
    words = {key_of(str(item)).replace("sudoku", "") for item in items}
    are_known = key in _LISTS_OF_VARIANTS and words <= {*_FLAGS, "classic", "standard"}
    return rule(**{_FLAGS[word]: True for word in words & _FLAGS.keys()}) if are_known else None


def rule_by_shape(tree: Any, size: int) -> Entry | None:
    """Read regions or cages. `size` is that of the file's grids."""
    if not isinstance(tree, list):
        return regions_in(tree, size) if isinstance(tree, str) else None
    # Regions are a map of names, or else lists of cells or of their numbers, perhaps in objects.
    items = (dict(v).get("cells") if isinstance(v, tuple) else v for v in tree[: size * size + 1])
    rows = [item if isinstance(item, list) else [item] for item in items]
    names = " ".join(str(cell) for row in rows for cell in row if isinstance(cell, str | int))
    cells = ((cell, str(k)) for k, row in enumerate(rows) if len(rows) == size for cell in row)
    places = {_place(c) or (c,): k for c, k in cells if type(c) is int or _place(c)}
    listed = " ".join(places[place] for place in sorted(places))
    return regions_in(names, size) or regions_in(listed, size) or _cages(tree, size)


def regions_in(text: str, size: int) -> Entry | None:
    """Read a grid in which each of `size` names makes one connected piece of `size` cells."""
    words = re.findall(r"[^\W_]+", text[: 8 * size * size])
    names = words if len(words) == size * size else list("".join(words))
    if len(names) != size * size or set(Counter(names).values()) != {size}:
        return None
    if size in (len({*names[:size]}), len({*names[::size]})):
        return None  # This is a finished grid, or the cells' coordinates.
    pieces = [[names.index(name)] for name in set(names)]
    for piece in pieces:
        for cell in piece:
            piece += {k for k in neighbors(size)[cell] if names[k] == names[cell]} - {*piece}
    are_connected = min(map(len, pieces)) == size
    return rule(size=size, **region_keywords(size, names)) if are_connected else None


def _cages(tree: list[Any], size: int) -> Entry | None:
    """Read cages. Any further key of a cage may change its meaning, so it is left unread."""
    cages: list[Any] = list(takewhile(bool, map(_cage, tree)))
    written = [cell for _, cells in cages for cell in cells]
    n = math.isqrt(len(written))
    # Single numbers are cells only if they cover a grid, which shows how they count.
    numbers = sorted(cell for cell in written if type(cell) is int)
    if n >= SMALLEST and numbers in ([*range(n * n)], [*range(1, n * n + 1)]):
        places = [divmod(numbers.index(cell), n) for cell in written if cell in numbers]
    else:
        places = list(filter(None, map(_place, written)))
    if not 0 < len(cages) == len(tree) or len(places) < len(written):
        return None
    lines = {line for place in places for line in place}
    covers = len(set(places)) == n * n and len(lines) == n >= SMALLEST
    if not (covers or lines & {0, size} or all(str(cell)[0] in "rR" for cell in written)):
        return rule(cages=())._replace(unread=(("cages", "cells may count from 0 or from 1"),))
    first = min(*lines, 1)
    counted = ((row - first, column - first) for row, column in places)
    keywords = {"cages": [(total, list(islice(counted, len(cells)))) for total, cells in cages]}
    pairs = (pair for item in tree if isinstance(item, tuple) for pair in item)
    others = tuple(pair for pair in pairs if not _CAGE_KEYS.fullmatch(pair[0]))
    return rule(**keywords, **{"size": n} if covers else {})._replace(unread=others)


def _cage(item: Any) -> tuple[int, list[Any]] | None:
    """Return the total and the cells of a list or an object that has one of each."""
    if isinstance(item, tuple):
        item = [v for name, v in item if name.lower() in _TOTALS or isinstance(v, list)]
    if not isinstance(item, list) or len(totals := list(filter(_is_number, item))) != 1:
        return None
    cells = [value for value in item if not _is_number(value)]
    cells = cells[0] if len(cells) == 1 and isinstance(cells[0], list) else cells
    return (int(totals[0]), cells) if cells else None


def _place(cell: Any) -> tuple[int, int] | None:
    """Return the row and column in [0, 1], "R1C2", "1-2" or {"row": 0, "col": 1}, as written."""
    if isinstance(cell, str) and (match := _CELL.fullmatch(cell.strip())):
        cell = [number for number in match.groups() if number]
    elif isinstance(cell, tuple):
        named = {name.lower()[:1]: value for name, value in cell if value != ""}
        cell = [named.get(key) for key in "rc"] if len(named) == 2 else None
    is_pair = isinstance(cell, list) and len(cell) == 2 and all(map(_is_number, cell))
    return (int(cell[0]), int(cell[1])) if is_pair and max(map(int, cell)) <= LARGEST else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | str) and str(value).isdecimal() and len(str(value)) <= 3


def key_of(name: str) -> str:
    """Return a name without case and separators, so that "isAntiKnight" is "anti_knight"."""
    return re.sub(r"^is|[\W_]", "", name.lower())
