"""JSON, JSON Lines and XML, which the standard library parses into the trees of `trees.py`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import core
from dlx_sudoku.sudoku_model.layout import LARGEST
from dlx_sudoku.sudoku_model.notations.remarks import is_remark
from dlx_sudoku.sudoku_tools.files.cursor import Cursor, Scan
from dlx_sudoku.sudoku_tools.files.entry import TITLE, Entry, Found, damaged
from dlx_sudoku.sudoku_tools.files.json_trees import parse_json
from dlx_sudoku.sudoku_tools.files.text import Lines
from dlx_sudoku.sudoku_tools.files.trees import are_cells, records_in, roles_of

# A document may stand below a title with few digits. A list that starts with a bare row is text.
_OPENING = re.compile(
    r"""(?:[^\d.]*?[\d.]){0,26}? [^\d.]*? ^[ \t]*
        (?: (?P<xml> <[?!a-z_]) | (?P<json> \{\s*" | \[\s* (?:[{"] | \[\s*\S+,) | \[\n) )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_RECORD = re.compile(r'\{\s*".*\},?\s*')


def parse_document(cursor: Cursor, format: str | None, has_records: bool) -> tuple[list[Any], str]:
    """Return the trees of a file that is a document. For other files, return a hint for errors."""
    opening = _OPENING.match(cursor.piece, 0, 2000)
    kind, start = (opening.lastgroup, opening.start(opening.lastgroup or 0)) if opening else ("", 0)
    kind, first_line = format or kind, cursor.piece[start : cursor.piece.index("\n", start)]
    if kind not in ("json", "xml") or (kind == "json" and is_record(first_line)):
        return [], ""
    text = cursor.whole()
    try:
        return parse_json(text, start) if kind == "json" else _parse_xml(text[start:]), ""
    except (ValueError, SyntaxError) as error:
        why = f"not valid {kind.upper()}: {error}"
    has_structure = kind == "json" or "</" in text or "/>" in text
    is_cut_off = has_structure and text.rstrip()[-1] not in "]}>),;"
    if (format or is_cut_off) and not has_records:
        raise InputError(why)
    return [], f" (the file is {why})" if has_structure and not has_records else ""


def read_document(trees: list[Any], text: str, lines: Lines) -> Iterator[Found]:
    """Yield the puzzles. The parsers keep no positions, so a search finds each one's line."""
    line, at = 1, 0
    for count, entry in enumerate(records_in(trees, lines), start=1):
        if entry.text and (place := text.find(entry.text, at, at + (1 << 16))) >= 0:
            line, at = line + text.count("\n", at, place), place + 1
        yield [line], entry._replace(why=entry.why and f"{entry.why}, in record {count}")


def is_record(line: str) -> bool:
    """Whether a line is meant as one of JSON Lines, even if it is damaged."""
    return bool(_RECORD.fullmatch(line) or record_on(line))


def record_on(line: str) -> list[Any]:
    """Return the trees on a line of JSON Lines. A bare row of a grid, or other text, has none."""
    try:
        trees = parse_json(line) if line.startswith(("{", "[")) else []
    except ValueError:
        return []
    return [t for t in trees if t != [] and (not are_cells(t) or len(t) > LARGEST or None in t)]


class JsonLines:
    """Reads a JSON value from each line."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._keys: list[str] = []  # These are the keys of the last record.

    def scans(self) -> list[Scan]:
        """Return the core's scan for plain records with the same keys as the last one."""
        roles = roles_of(self._keys, self._lines)
        return [partial(core.scan_json, roles)] if roles else []

    def entries(self, line: str) -> list[Entry]:
        """Return the puzzles on a line, or nothing if the line is other text."""
        if trees := record_on(line.lstrip()):
            self._keys = [name for name, _ in trees[0]] if isinstance(trees[0], tuple) else []
            return records_in(trees, self._lines) or [TITLE]
        try:
            parse_json(line if re.match(r'\{\s*"|\[[\["]', line) else "")
        except ValueError as error:
            return [damaged(f"the line is not valid JSON: {str(error).replace('line 1 ', '')}")]
        return []


def _parse_xml(text: str) -> list[Any]:
    """Return the tree of a document. Neighboring elements with one tag become a list.

    An element with no children becomes its text, unless that is long and has attributes to check.
    """
    from xml.etree import ElementTree  # Only XML files pay for this import.

    def tree_of(element: ElementTree.Element) -> Any:
        text = "\n".join([element.text or "", *(child.tail or "" for child in element)]).strip()
        pairs: list[tuple[str, Any]] = list(element.items())
        is_bare = all(text and (len(text) < 16 or is_remark(*pair)) for pair in pairs)
        if not len(element) and is_bare:
            return text
        for tag, group in groupby(element, lambda child: child.tag.rpartition("}")[2]):
            trees = list(map(tree_of, group))
            pairs.append((tag, trees if trees[1:] else trees[0] or True))  # as in <diagonal/>
        is_list = len(pairs) == 1 and isinstance(pairs[0][1], list) and not text
        return pairs[0][1] if is_list else (*pairs, ("", text))

    return [tree_of(ElementTree.fromstring(text))]
