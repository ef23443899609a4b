"""A layout as the plain data that a file holds, whose keys are keywords of `Layout`."""

from collections.abc import Mapping
from typing import Any

from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.sudoku_model.layout import ARGUMENTS, Layout, arguments_of
from dlx_sudoku.sudoku_model.layout.symbols import LETTERS, SYMBOLS
from dlx_sudoku.sudoku_model.layout.units import box_numbers, default_box, read_regions

Keywords = dict[str, Any]


def keywords_of(layout: Layout) -> Keywords:
    """Return the size, and the keywords in which a layout differs from the usual one."""
    usual = {"box": default_box(layout.size), "symbols": SYMBOLS[: layout.size]}
    keywords = {k: v for k, v in arguments_of(layout).items() if v and v != usual.get(k)}
    if layout.regions:
        keywords["regions"] = "".join(LETTERS[region] for region in layout.regions)
    if layout.rules:
        from dlx_sudoku.sudoku_model.layout.rule import data_of

        keywords["rules"] = list(map(data_of, layout.rules))
    return keywords


def own_layout(base: Layout, keywords: Mapping[str, Any]) -> Layout:
    """Return a record's layout: that of the file, with the record's keywords on top."""
    if unknown := [name for name in keywords if name not in ARGUMENTS]:
        from difflib import get_close_matches

        near = get_close_matches(unknown[0].lower(), ARGUMENTS, 1, 0)[0]
        known = f"the nearest is {near!r}, of {in_words(ARGUMENTS, len(ARGUMENTS))}"
        raise InputError(f"there is no keyword {unknown[0]!r}; {known}")
    shared = keywords_of(base)
    if tells_size(keywords):
        del shared["size"]
    if keywords.keys() & {"box", "regions"}:  # Each takes the place of the other.
        shared = {name: shared[name] for name in shared.keys() - {"box", "regions"}}
    return Layout(**{**shared, **keywords})


def tells_size(keywords: Mapping[str, Any]) -> bool:
    """Whether the size follows from these keywords."""
    return any(keywords.get(name) for name in ("size", "box", "symbols", "regions"))


def region_keywords(size: int, names: list[Any]) -> Keywords:
    """Return the keyword for the region of each cell. Regions that are boxes become those."""
    regions = read_regions(names)
    boxes = ((height, size // height) for height in range(2, size) if size % height == 0)
    box = next((box for box in boxes if box_numbers(*box) == regions), None)
    return {"box": box} if box else {"regions": regions}
