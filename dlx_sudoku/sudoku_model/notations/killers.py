"""The two forms in which killers are posted on one line."""

import re

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import CLASSIC, cell_name
from dlx_sudoku.sudoku_model.layout.cages import read_cages
from dlx_sudoku.sudoku_model.notations.record import Record

# In the short form, one cell of a cage has its total, and the others point toward that cell.
TOTALS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij"
ARROWS = {
    "`": (-1, -1), "^": (-1, 0), "'": (-1, 1),
    "<": (0, -1),                ">": (0, 1),
    ",": (1, -1),  "v": (1, 0),  ".": (1, 1),
}  # fmt: skip

_JSUDOKU = re.compile(r"3x3:(d?):k:([^\s\"',;]*)")
_SHORT = re.compile(r'[^\s";|:]{60,}')

Place = tuple[int, int]
Cages = list[tuple[int, list[Place]]]


def killer(text: str) -> Record | None:
    """Find JSudoku's form, or else the short one."""
    match = _JSUDOKU.search(text)
    if not (word := match[0] if match else next(filter(_is_short_form, _SHORT.findall(text)), "")):
        return None
    try:
        cages = read_cages(_jsudoku_cages(match[2]) if match else _arrow_cages(word), CLASSIC.size)
    except InputError as error:
        raise InputError(f"in this killer, {error}") from None
    flags = {"diagonal": True} if match and match[1] else {}
    return Record(word, {"size": CLASSIC.size, "cages": cages, **flags}, bytes(CLASSIC.area))


def _is_short_form(word: str) -> bool:
    """Tell a killer, even a damaged one, from clues with a stray arrow and from markup."""
    arrows, digits = sum(map(word.count, "<>^v`")), sum(map(word.count, "123456789"))
    strays = sum(character not in TOTALS and character not in ARROWS for character in word)
    if strays or len(word) != CLASSIC.area:
        return strays <= 2 and arrows >= 20
    return arrows > 0 and 4 * arrows >= digits


def _arrow_cages(word: str) -> Cages:
    if len(word) != CLASSIC.area:
        raise InputError(f"there are {len(word)} cells, not {CLASSIC.area}")
    characters = {divmod(cell, 9): character for cell, character in enumerate(word)}
    cages: dict[Place, list[Place]] = {}
    for cell, place in enumerate(characters):
        (row, column), name = place, cell_name(CLASSIC, cell)
        for _ in word:
            if (arrow := characters.get((row, column), "")) not in ARROWS:
                break
            row, column = row + ARROWS[arrow][0], column + ARROWS[arrow][1]
        else:
            raise InputError(f"the arrows from {name} go around in a circle")
        if not arrow or arrow not in TOTALS:
            goal = f"to {arrow!r}, which is no total" if arrow else "off the grid"
            raise InputError(f"{name} leads {goal}")
        cages.setdefault((row, column), []).append(place)
    totals = (TOTALS.index(characters[head]) for head in cages)
    return [(total, cells) for total, cells in zip(totals, cages.values(), strict=True) if total]


def _jsudoku_cages(text: str) -> Cages:
    """JSudoku gives each cell a number: 256 times its cage's total, plus the cage's own number."""
    words = text.removesuffix(":").split(":")
    if len(words) != CLASSIC.area or not all(re.fullmatch("[0-9]{1,5}", word) for word in words):
        raise InputError(f"'3x3::k:' must be followed by {CLASSIC.area} numbers")
    cages: dict[int, list[Place]] = {}
    for cell, word in enumerate(words):
        cages.setdefault(int(word), []).append(divmod(cell, 9))
    return [(number // 256, cells) for number, cells in cages.items() if number >= 256]
