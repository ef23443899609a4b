"""Decides what, beside a grid, is a rule. A rule is honored or is an error, and is never skipped.

Shape decides first. A list of cell lists with totals is cages, and a grid in which n symbols make n
connected pieces of n cells is regions. Any other list of cells, or grid of patches, is an error.
A name is only asked where a value has no telling shape, as in `"diagonal": true`.

Each function returns an entry of the kind RULES, or None if it sees no rule.
"""

import math
import re
from collections import Counter
from functools import lru_cache, partial
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST, SMALLEST
from dlx_sudoku.sudoku_model.layout.keywords import region_keywords
from dlx_sudoku.sudoku_model.layout.symbols import BLANKS
from dlx_sudoku.sudoku_model.layout.units import neighbors
from dlx_sudoku.sudoku_model.layout.variants import VARIANTS
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind
from dlx_sudoku.sudoku_tools.files.json_trees import plain
from dlx_sudoku.sudoku_tools.files.rows import tokens_of

FLAGS = {
    variant.argument.replace("_", ""): variant.argument for variant in VARIANTS if variant.is_flag
}

# Words that name a variant, by the keyword of Layout that would hold it. Those of the second
# pattern are common words too, so they only count in a name or a few words.
_VARIANT_WORDS = {
    "cages": ("cage|(?<!little )killer", ""),
    "regions": ("jigsaw|irregular", "regions"),
    "diagonal": ("diagonal", "^(sudoku ?)?x( ?sudoku)?$"),
    "windoku": ("windoku", "hyper"),
    "anti_knight": ("knight", ""),
    "anti_king": ("anti ?king", ""),
    "disjoint": ("disjoint", ""),
    "nonconsecutive": ("non ?consecutive", ""),
    "rules": (
        r"thermo|\barrow|whisper|renban|palindrom|sandwich|kropki|quadruple|inequalit|skyscraper"
        r"|little killer|\bxv\b",
        "odds?|evens?|parity|clones?|dots|consecutive|products?|differences?|ratios?",
    ),
}
_NO_RULE = {*"false no n 0 0.0 none null nan [] classic standard normal default boxes".split()}  # noqa: SIM905
_VARIANT_KEY = re.compile(r"variants?|rules?|ruleset|constraints?|layout|(\w+ )?(type|mode|kind)")
# Under these keys, a few words that are not all those of the classic rules name some variant.
_STRICT_KEY = re.compile("variants?|rules?|constraints?")
_CLASSIC_WORD = re.compile(
    r"(row|col|column|box|boxe|block|(sub)?grid|cell|digit|number|rule|size|type|name)s?"
    r"|sudoku|classic(al)?|standard|normal|default|regular|plain|basic|vanilla|traditional|mini"
    r"|original|none|unique|and|\d+(x\d+)?"
)
_TOTAL_KEY = re.compile(r"(cage |target )?(sum|total|value|target|clue|goal|result)")
_BOX_SIDE = re.compile(r"(?:box|block) (?:(height|rows|h)|width|col(?:umn)?s|w)")
_CELL = re.compile(r"r(\d\d?) ?c(\d\d?)|\(?(\d\d?) ?[-,:] ?(\d\d?)\)?", re.IGNORECASE)
_CELL_KEYS = ("row", "column"), ("row", "col"), ("r", "c"), ("y", "x")
_LABELS = {"id", "name", "label", "index", "color", "colour", "size", "length", "type"}


def rule(**keywords: Any) -> Entry:
    """Return the entry for keywords of `Layout`. A value may be a function of the grid's size."""
    return Entry(Kind.RULES, rules=keywords)


def unread(what: str) -> Entry:
    """Return the entry for something that looks like a rule, but cannot be read."""
    return Entry(Kind.RULES, why=f"{what} looks like a rule that cannot be read; use a 'layout'")


def rule_by_shape(tree: Any, size: int) -> Entry | None:
    """Recognize regions, cages and lists of cells. `size` is that of the file's grids."""
    if regions := regions_in(symbols_in(tree)):
        return regions
    if not isinstance(tree, list) or not tree:
        return None
    if cages := _cages(tree, size):
        return cages
    if regions := listed_regions(tree):
        return regions
    if any(isinstance(item, tuple) and _has_few_cells(item) for item in tree):
        return unread(_shown(tree))
    places = [place for place in map(_place, tree) if place]
    return unread(_shown(tree)) if len(places) > max(1, len(tree) // 2) else None


def rule_by_name(name: str, tree: Any, size: int) -> Entry | None:
    """Recognize what only its name or its patches show to be a rule. It is beside a puzzle."""
    if names_rule(name) and (found := _named_rule(name, tree, size)):
        return found
    if has_patches(symbols_in(tree), size):
        return unread(repr(name) if name else _shown(tree))
    return None


@lru_cache(maxsize=1024)
def names_rule(name: str) -> bool:
    """Whether a value under this key or heading may be a rule, whatever its shape."""
    words = words_in(name)
    is_setting = words in ("box", "groups") or _BOX_SIDE.fullmatch(words)
    is_telling = (
        is_setting or _VARIANT_KEY.fullmatch(words) or (words != "x" and variants_in(words))
    )
    return bool(is_telling) and len(name) < 30 and not re.search("colou?r|style|symmetr", words)


def _named_rule(name: str, tree: Any, size: int) -> Entry | None:
    words = words_in(name)
    said = str(tree).strip().lower() if isinstance(tree, str | int | float) else None
    if not tree or said in _NO_RULE:
        return None
    is_true = said in ("true", "yes", "1", "1.0", "y")
    if is_true and (flag := FLAGS.get(re.sub("^(is|has) | ", "", words))):
        return rule(**{flag: True})
    if words == "box" and (
        box := _place(tree.replace("x", "-") if said and said == tree else tree)
    ):
        return rule(box=box)
    if (side := _BOX_SIDE.fullmatch(words)) and _is_number(tree):
        sides = int(tree), size // max(int(tree), 1)
        return rule(box=sides if side[1] else sides[::-1])
    if isinstance(tree, list) and words in ("groups", "rules") and _is_layout_value(words, tree):
        return rule(**{words: plain(tree)})
    if _VARIANT_KEY.fullmatch(words):
        if _STRICT_KEY.fullmatch(words) and any(map(_is_unknown_variant, _texts_in(tree))):
            return unread(repr(name))
        return _claim(name, _texts_in(tree))
    if not (variants := variants_in(words)):
        return None
    if said in ("true", "yes"):
        return rule()._replace(claims=tuple((key, f"{name!r} is true") for key in variants))
    # A small number counts something, and a word under a name such as "killer level" is a remark.
    is_count = said is not None and re.fullmatch(r"\d{1,3}(\.\d+)?", said)
    is_remark = said is not None and " " in words and re.fullmatch(r"\D{0,30}", said)
    return None if is_count or is_remark else unread(repr(name))


@lru_cache(maxsize=1024)
def words_in(name: str) -> str:
    """Return a name such as "antiKnight" or "anti-knight" as "anti knight"."""
    return " ".join(re.findall(r"[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _texts_in(tree: Any) -> list[str]:
    """Return the strings in a tree, and the keys of all values that are not false, as words."""
    if isinstance(tree, tuple):
        tree = [[*pair] for pair in tree if pair[1]]
    if isinstance(tree, list):
        return [text for child in tree for text in _texts_in(child)]
    return [words_in(tree)] if isinstance(tree, str) else []


def _is_unknown_variant(text: str) -> bool:
    """A longer text is a sentence, which is searched only for the names of known variants."""
    words = text.split()
    return len(words) < 4 and not variants_in(text) and not all(map(_CLASSIC_WORD.fullmatch, words))


def _claim(name: str, texts: list[str]) -> Entry | None:
    """Read the names of variants, as in `"variant": "windoku"`."""
    flags = [FLAGS.get(text.replace("sudoku", "").replace(" ", "")) for text in texts]
    claims = [(key, f"{name!r} is {text[:60]!r}") for text in texts for key in variants_in(text)]
    return (
        rule(**dict.fromkeys(filter(None, flags), True))._replace(claims=tuple(claims))
        if claims
        else None
    )


def variants_in(words: str) -> list[str]:
    """Return the keyword of Layout for each variant that some words name."""
    is_short = words.count(" ") < 3
    return [
        keyword
        for keyword, (sure, common) in _VARIANT_WORDS.items()
        if re.search(sure, words) or (is_short and common and re.search(rf"\b({common})\b", words))
    ]


def _is_layout_value(keyword: str, tree: list[Any]) -> bool:
    """Whether `groups` or `rules` have just the form that they have in a layout."""
    if keyword == "rules":
        return all(isinstance(item, tuple) and "rule" in dict(item) for item in tree)
    places = [_place(cell) for item in tree if isinstance(item, list) for cell in item]
    return all(places) and any(0 in place for place in places if place)


def _shown(tree: Any) -> str:
    text = str(plain(tree))
    return repr(text if len(text) < 40 else text[:36] + " ...")


# Regions


def symbols_in(tree: Any) -> list[str]:
    """Return the cells of what may be a grid: a string, a flat list, or a list of rows."""
    if isinstance(tree, list) and len(tree) <= LARGEST**2:
        rows = [row if isinstance(row, list) else [row] for row in tree]
        if all(isinstance(cell, str | int) for row in rows for cell in row):
            tree = " ".join(str(cell) for row in rows for cell in row)
    if not isinstance(tree, str) or not SMALLEST**2 <= len(tree) <= 8 * LARGEST**2:
        return []
    tokens = tokens_of(tree.replace("/", " "))
    are_numbers = len(tokens) >= SMALLEST**2 and max(map(len, tokens)) == 2
    return tokens if are_numbers else list("".join(tokens))


def regions_in(symbols: list[str]) -> Entry | None:
    """Recognize regions. Ones that only repeat the rows or columns are likely something else."""
    n = math.isqrt(len(symbols))
    if not SMALLEST <= n <= LARGEST or symbols[0] not in (symbols[1], symbols[n]):
        return None
    if list(Counter(symbols).values()) != [n] * n or _is_striped(symbols, n):
        return None
    for start in map(symbols.index, set(symbols)):
        piece = [start]
        for cell in piece:
            piece += [
                k for k in neighbors(n)[cell] if symbols[k] == symbols[cell] and k not in piece
            ]
        if len(piece) < n:
            return None
    return rule(size=n, **region_keywords(n, symbols))


def has_patches(symbols: list[str], size: int) -> bool:
    """Whether many neighbors are equal, as in damaged regions or a map of cages, and in no sudoku.

    Blanks do not count, and the commonest symbol may be one.
    """
    area = size * size
    if abs(len(symbols) - area) >= size or len(counts := Counter(symbols)) < 3:
        return False
    if len(counts) == size and _is_striped(symbols, size):
        return False
    ((commonest, count),) = counts.most_common(1)
    blanks = {*BLANKS, commonest} if count > 2 * size else {*BLANKS}
    across, down = (
        sum(a == b and a not in blanks for a, b in zip(symbols, symbols[step:], strict=False))
        for step in (1, size)
    )
    return 4 * (across + down) >= area and (across >= size or len(counts) > size + 1)


def _is_striped(symbols: list[str], n: int) -> bool:
    """Whether each symbol fills a row, or each a column, as in a grid of the cells' coordinates."""
    by_rows = all(symbol == symbols[k - k % n] for k, symbol in enumerate(symbols))
    return by_rows or symbols[n:] == symbols[:-n]


def listed_regions(tree: list[Any]) -> Entry | None:
    """Recognize regions as lists of cells or of their numbers, or as objects with such a list."""
    tree = [dict(item).get("cells") if isinstance(item, tuple) else item for item in tree]
    if not tree or not isinstance(tree[0], list) or len(tree[0]) != len(tree):
        return None
    named = [(cell, str(k)) for k, row in enumerate(tree) if isinstance(row, list) for cell in row]
    names = {_place(cell) or (cell,): k for cell, k in named if type(cell) is int or _place(cell)}
    if len(names) != len(tree) ** 2 or len(set(map(len, names))) > 1:
        return None
    return regions_in([names[place] for place in sorted(names)])


def _has_few_cells(item: tuple[tuple[str, Any], ...]) -> bool:
    """Whether an object lists some different cells, in whatever spelling."""
    cells = next((value for name, value in item if name.lower() == "cells"), None)
    return isinstance(cells, list) and 1 < len(cells) == len(set(map(str, cells))) <= LARGEST


def is_clues_or_blanks(tree: Any, cells: bytes) -> bool:
    """Whether a list of cells only says which cells of this puzzle are filled, or which are not."""
    places, n = set(map(_place, tree if isinstance(tree, list) else [])), math.isqrt(len(cells))
    sides = [[k for k, digit in enumerate(cells) if bool(digit) == clue] for clue in (False, True)]
    return bool(places) and any(
        places == {(k // n + first, k % n + first) for k in side}
        for first in (0, 1)
        for side in sides
    )


# Cages


def _cages(tree: list[Any], size: int) -> Entry | None:
    if not _cage(tree[0]) and not _cage(tree[-1]):
        return None
    cages = [cage for cage in map(_cage, tree) if cage]
    written = [cell for _, cells in cages for cell in cells]
    if all(isinstance(cell, int) for cell in written):  # Only a whole cover shows how they count.
        first, n = min(written), math.isqrt(len(written))
        if first > 1 or n < SMALLEST or sorted(written) != list(range(first, first + n * n)):
            return unread(_shown(tree))
        cages = [(total, [[*divmod(k - first, n)] for k in cells]) for total, cells in cages]
    places = [place for _, cells in cages for place in map(_place, cells) if place]
    if len(cages) < len(tree) or len(places) < len(written):
        return unread(_shown(tree))
    lines = {line for place in places for line in place}
    are_named = all(str(cell)[0] in "rR" for cell in written)
    known = _covered_size(places) or (size if max(lines) >= size - 1 else 0)
    numbered = partial(_numbered, cages, lines, are_named)
    return rule(cages=numbered, size=known) if known else rule(cages=numbered)


def _numbered(cages: list[Any], lines: set[int], are_named: bool, size: int) -> list[Any]:
    """Return the cages with rows and columns from 0."""
    if 0 not in lines and size not in lines and not are_named:
        raise InputError(
            "it is unclear whether the cages count rows and columns from 0 or from 1; "
            "name the cells as in 'R1C2', or put the cages in a 'layout', which counts from 0"
        )
    first = min(*lines, 1)
    placed = ((total, filter(None, map(_place, cells))) for total, cells in cages)
    return [(total, [(r - first, c - first) for r, c in places]) for total, places in placed]


def _cage(item: Any) -> tuple[int, list[Any]] | None:
    """Return the total and the cells of a list or object that has those, and at most a label."""
    if isinstance(item, tuple):
        if not re.search("cage|killer|sum", str(dict(item).get("type", "cage")).lower()):
            return None
        pairs = [(words_in(name), value) for name, value in item]
        pairs = [pair for pair in pairs if pair[0].rpartition(" ")[2] not in _LABELS]
        if any(_is_number(value) and not _TOTAL_KEY.fullmatch(name) for name, value in pairs):
            return None
        item = [value for _, value in pairs]
    if not isinstance(item, list) or not 2 <= len(item) <= LARGEST + 1:
        return None
    totals = [value for value in item if _is_number(value)]
    cells = [value for value in item if not _is_number(value)]
    if len(cells) == 1 and isinstance(cells[0], list):
        cells = cells[0]
    elif len(cells) == 1 and isinstance(cells[0], str):
        cells = [match[0] for match in _CELL.finditer(cells[0]) if match[1]]
    elif not all(map(_place, cells)):  # This may be a row with damaged cells.
        return None
    first = cells[0] if cells else None  # Any spelling of a cell will do, if only for an error.
    is_cell = _place(first) or re.fullmatch(r"[a-zA-Z]?\d{1,3}[a-zA-Z]?", str(first))
    is_grid = isinstance(first, int) and len(set(map(str, cells))) < len(cells)
    is_cage = len(totals) == 1 and is_cell and not is_grid
    return (int(totals[0]), cells) if is_cage and len(cells) <= LARGEST else None


def _place(cell: Any) -> tuple[int, int] | None:
    """Return the row and column in [0, 1], "R1C2", "1-2" or {"row": 0, "col": 1}, as written."""
    if isinstance(cell, str) and (match := _CELL.fullmatch(cell.strip())):
        cell = [number for number in match.groups() if number]
    elif isinstance(cell, tuple):
        named = {name.lower(): value for name, value in cell if value != ""}
        cell = next(([named[a], named[b]] for a, b in _CELL_KEYS if named.keys() == {a, b}), None)
    if not (isinstance(cell, list) and len(cell) == 2 and all(map(_is_number, cell))):
        return None
    row, column = map(int, cell)
    return (row, column) if max(row, column) <= LARGEST else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | str) and str(value).isdecimal() and len(str(value)) <= 3


def _covered_size(places: list[tuple[int, int]]) -> int:
    """Return the size of the grid that has just these cells, or 0."""
    n, lines = math.isqrt(len(places)), {line for place in places for line in place}
    return n if len(set(places)) == n * n and len(lines) == n >= SMALLEST else 0
