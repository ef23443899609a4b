"""Parses JSON and XML into *trees*, in which an object is a tuple of (name, tree) pairs.

Unlike a dict, that keeps both values of a name that is repeated.
"""

import json
import re
from contextlib import suppress
from itertools import groupby
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import LARGEST
from dlx_sudoku.sudoku_model.notations.record import is_remark
from dlx_sudoku.sudoku_tools.files.cursor import Cursor

# A document may stand below a title with few digits. A list that starts with a bare row is text.
_OPENING = re.compile(
    r"""(?:[^\d.]*?[\d.]){0,26}? [^\d.]*? ^[ \t]*
        (?: (?P<xml> <[?!a-z_]) | (?P<json> \{\s*" | \[\s* (?:[{"] | \[\s*\S+,) | \[\n) )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_VALUE = re.compile(r"[^\s,]")
_RECORD = re.compile(r'\{\s*".*\},?\s*')
_DECODER = json.JSONDecoder(  # pandas writes NaN for a blank, and then 9.0 for 9.
    object_pairs_hook=tuple,
    parse_float=lambda text: int(x) if (x := float(text)).is_integer() and x < 1e9 else x,
    parse_constant=lambda name: None if name == "NaN" else float(name),
)
_PYTHON_SPELLING = str.maketrans("()'", '[]"')


def parse_document(cursor: Cursor, format: str | None, has_records: bool) -> tuple[list[Any], str]:
    """Return the trees of a file that is a document. For other files, return a hint for errors."""
    opening = _OPENING.match(cursor.piece, 0, 2000)
    kind, start = (opening.lastgroup, opening.start(opening.lastgroup or 0)) if opening else ("", 0)
    kind, first_line = format or kind, cursor.piece[start : cursor.piece.index("\n", start)]
    if kind not in ("json", "xml") or (kind == "json" and is_record(first_line)):
        return [], ""
    text = cursor.whole()
    try:
        if kind == "json":
            return parse_json(text, start), ""
        from xml.etree import ElementTree  # Only XML files pay for this import.

        return [_tree_of(ElementTree.fromstring(text[start:]))], ""
    except (ValueError, SyntaxError) as error:
        why = f"not valid {kind.upper()}: {error}"
    is_meant = not has_records and (format or kind == "json" or "</" in text or "/>" in text)
    if is_meant and (format or text.rstrip()[-1] not in "]}>),;"):  # The document is cut off.
        raise InputError(why)
    return [], f" (the file is {why})" if is_meant else ""


def parse_json(text: str, start: int = 0) -> list[Any]:
    """Return the trees of the values that follow one another in a text. Raise ValueError."""
    trees = []
    while value := _VALUE.search(text, start):
        tree, start = _DECODER.raw_decode(text, value.start())
        trees.append(tree)
    return trees


def is_record(line: str) -> bool:
    """Whether a line is meant as one of JSON Lines, even if it is damaged."""
    return bool(_RECORD.fullmatch(line) or record_on(line))


def record_on(line: str) -> list[Any]:
    """Return the trees on a line of JSON Lines. A bare row of a grid, or other text, has none."""
    with suppress(ValueError):
        trees = parse_json(line) if line.startswith(("{", "[")) else []
        return [t for t in trees if t != [] and (not are_cells(t) or len(t) > LARGEST or None in t)]
    return []


def tree_in(field: str) -> Any:
    """Return the list or object that a field spells in JSON or Python, or else the field."""
    for text in (field, field.translate(_PYTHON_SPELLING)) if field[:1] in tuple("[({") else ():
        with suppress(ValueError):
            trees = parse_json(text.replace(": True", ": true").replace(": False", ": false"))
            return trees if trees[1:] else trees[0]
    return field


def plain(tree: Any) -> Any:
    """Return a tree with a dict for each object."""
    if isinstance(tree, tuple):
        return {name: plain(value) for name, value in tree}
    return list(map(plain, tree)) if isinstance(tree, list) else tree


def are_cells(tree: Any) -> bool:
    """Whether a tree is a flat list of short strings, nulls, and numbers that are mostly small."""
    if not isinstance(tree, list) or {list, tuple} & set(map(type, tree)):
        return False
    large = sum(isinstance(item, int | float) and item > LARGEST for item in tree)
    return 2 * large < len(tree) and all(len(item) <= 2 for item in tree if isinstance(item, str))


def _tree_of(element: Any) -> Any:
    """Return the tree of an XML element. Neighboring children with one tag become a list.

    An element with no children becomes its text, unless that is long and has attributes to check.
    """
    text = "\n".join([element.text or "", *(child.tail or "" for child in element)]).strip()
    pairs = list(element.items())
    if not len(element) and all(text and (len(text) < 16 or is_remark(*pair)) for pair in pairs):
        return text
    for tag, group in groupby(element, lambda child: child.tag.rpartition("}")[2]):
        trees = list(map(_tree_of, group))
        pairs.append((tag, trees if trees[1:] else trees[0] or True))  # <diagonal/> is true.
    is_list = len(pairs) == 1 and isinstance(pairs[0][1], list) and not text
    return pairs[0][1] if is_list else (*pairs, ("", text))
