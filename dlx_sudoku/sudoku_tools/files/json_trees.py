"""Parses JSON into *trees*, in which an object is a tuple of (name, tree) pairs.

Unlike a dict, that keeps both values of a name that is repeated.
"""

import re
from functools import cache
from typing import Any

_VALUE = re.compile(r"[^\s,]")
_PYTHON_SPELLING = str.maketrans("()'", '[]"')


def parse_json(text: str, start: int = 0) -> list[Any]:
    """Return the trees of the values that follow one another in a text. Raise ValueError."""
    trees = []
    while value := _VALUE.search(text, start):
        tree, start = _decoder().raw_decode(text, value.start())
        trees.append(tree)
    return trees


def tree_in(field: str) -> Any:
    """Return the list or object that a field spells in JSON or Python, or else the field."""
    for text in (field, field.translate(_PYTHON_SPELLING)) if field[:1] in tuple("[({") else ():
        try:
            trees = parse_json(text.replace(": True", ": true").replace(": False", ": false"))
        except ValueError:
            continue
        return trees if trees[1:] else trees[0]
    return field


def plain(tree: Any) -> Any:
    """Return a tree with a dict for each object."""
    if isinstance(tree, tuple):
        return {name: plain(value) for name, value in tree}
    return list(map(plain, tree)) if isinstance(tree, list) else tree


@cache
def _decoder() -> Any:
    """NaN is how pandas writes a blank, and 9.0 is how it writes 9 beside one."""
    import json  # Only JSON files pay for this import.

    return json.JSONDecoder(
        object_pairs_hook=tuple,
        parse_float=lambda text: int(x) if (x := float(text)).is_integer() and x < 1e9 else x,
        parse_constant=lambda name: None if name == "NaN" else float(name),
    )
