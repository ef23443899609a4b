"""The layout that a record carries, as a JSON object whose keys are keywords of `Layout`."""

from collections.abc import Mapping
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.layout import ARGUMENTS, Layout, arguments_of
from dlx_sudoku.layout.symbols import LETTERS, SYMBOLS
from dlx_sudoku.layout.units import default_box


def keywords_of(layout: Layout) -> dict[str, Any]:
    """Return the size, and the keywords in which a layout differs from the usual one."""
    usual = {"box": default_box(layout.size), "symbols": SYMBOLS[: layout.size]}
    keywords = {k: v for k, v in arguments_of(layout).items() if v and v != usual.get(k)}
    if layout.regions:
        keywords["regions"] = "".join(LETTERS[region] for region in layout.regions)
    return keywords


def own_layout(base: Layout, keywords: Mapping[str, Any]) -> Layout:
    """Return a record's layout: that of the file, with the record's keywords on top."""
    if unknown := [name for name in keywords if name not in ARGUMENTS]:
        raise InputError(f"there is no keyword {unknown[0]!r}")
    shared = keywords_of(base)
    if keywords.keys() & {"box", "symbols", "regions"}:  # Each of them tells the size.
        del shared["size"]
    return Layout(**{**shared, **keywords})


def layout_in(tree: Any) -> dict[str, Any]:
    """Return the keywords in a parsed object. Other programs may use "layout" for other things."""
    layout = dict(tree).get("layout") if isinstance(tree, tuple) else None
    return dict(layout) if isinstance(layout, tuple) and dict(layout).keys() & {*ARGUMENTS} else {}
