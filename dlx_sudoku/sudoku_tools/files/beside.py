"""What stands beside a grid in plain text: rules, a stored solution, remarks, or unread words."""

import re
from collections.abc import Callable

from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_model.layout import Layout, alphabet_of
from dlx_sudoku.sudoku_model.layout.symbols import NO_DIGIT
from dlx_sudoku.sudoku_model.notations import find_record
from dlx_sudoku.sudoku_model.notations.remarks import STAMP, is_remark
from dlx_sudoku.sudoku_model.solvers.unread import TEXT
from dlx_sudoku.sudoku_tools.files.entry import HEADINGS, Entry, Kind, damaged, unread
from dlx_sudoku.sudoku_tools.files.fields import regions_in, rule_by_shape
from dlx_sudoku.sudoku_tools.files.json_trees import tree_in
from dlx_sudoku.sudoku_tools.files.pairing import from_record, merged, unsolved, with_rules

# Among words with no key or heading, only levels and the labels of grids are remarks.
_LABELS = "easy", "medium", "hard", "expert", "extreme", "invalid", r"no\.?", "solution", *HEADINGS
_PLAIN_WORD = re.compile("|".join([*_LABELS, r"[\W_]+"]), re.IGNORECASE)
_WORD = re.compile(
    rf"easy|medium|hard|expert|extreme|invalid|no\.?|solution|{'|'.join(HEADINGS)}|[\W_]+", re.I
)
_WORD = re.compile(r"""[^\s,;|:"'#=]+""")
_COMMENT = re.compile(r"(?<!\S)(#(?!\d)|//).*")


def read_with_rules(text: str, read: Callable[[str], Entry | None], base: Layout) -> Entry | None:
    """Return what a line holds, with any rules in it. `read` reads a text that has none."""
    rules, rest = cut_rules(text, base)
    entry = read(rest)
    whole = rules[0] if rules and rules[0].kind is Kind.PUZZLE else None
    if whole and (whole.why or not entry or 0 not in entry.cells):
        entry, rules = whole, rules[1:]
    elif not (entry and entry.kind is Kind.PUZZLE):
        if rules and entry and entry.cells:
            return Entry(Kind.ROW, why="there is a rule beside the cells")
        return merged(rules) if rules else entry
    # A puzzle whose cells are separated takes up its whole line. HoDoKu puts "+" among the cells.
    rest = rest.replace("+", "")
    if rest != entry.text and (entry is whole or entry.text in rest):
        rules += words_beside(_COMMENT.sub("", rest.replace(entry.text, " ", 1)), base)
    return unsolved(with_rules(entry, rules, base), base)


def cut_rules(text: str, base: Layout) -> tuple[list[Entry], str]:
    """Return the rules in a line, and the rest of it. A puzzle in a notation comes first."""
    rules: list[Entry] = []
    try:
        if record := find_record(text):
            rules.append(from_record(record, base))
            text = text.replace(record.text, " ")
    except InputError as error:  # Beside a grid, a notation that cannot be read is only unread.
        words = (word for word in re.split(r"[\s,;|]", text) if len(word) == base.area)
        grid = next((word for word in words if NO_DIGIT not in alphabet_of(base).parse(word)), "")
        return [unread(TEXT, text.replace(grid, "")) if grid else damaged(str(error))], grid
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
    for word in _WORD.findall(STAMP.sub(" ", text)):
        if is_solution(cells := alphabet_of(base).parse(word), base):
            found.append(Entry(Kind.RULES, solution=cells))
        elif not (_PLAIN_WORD.fullmatch(word) or is_remark("", word)):
            return [*found, unread(TEXT, text.strip(" \t\n,;:|"))]
    return found


def is_solution(cells: bytes, layout: Layout) -> bool:
    """Whether cells are a finished grid. In a map of cages, the first row would repeat a symbol."""
    is_finished = len(cells) == layout.area and 0 not in cells and NO_DIGIT not in cells
    return is_finished and len(set(cells[: layout.size])) == layout.size
