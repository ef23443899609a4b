"""Adds to a model what its rules imply but do not say, so that the search can use it.

The solutions stay the same, one for one. `Sudoku.problem` and the grader use no lemmas.
"""

from functools import lru_cache
from itertools import product

from dlx_sudoku.modeling.draft import Draft
from dlx_sudoku.sudoku_model.layout import Layout, constraints_of
from dlx_sudoku.sudoku_model.solvers.matrix import SudokuMatrix


@lru_cache(maxsize=8)
def with_lemmas(plain: SudokuMatrix) -> SudokuMatrix:
    """The matrix in the form that is quickest to search. No option changes its number."""

    def build(layout: Layout) -> Draft:
        model = plain.build(layout)
        _add_hidden_windows(layout, model)
        _add_cage_digits(layout, model)
        return model

    layout = plain.layout
    return SudokuMatrix(layout, build) if layout.windoku or layout.cages else plain


def _add_hidden_windows(layout: Layout, model: Draft) -> None:
    """Add the further units that windows force; without them, a large windoku is out of reach.

    The rows of a window hold all digits equally often, and so does each window in those rows.
    Therefore the cells that are left between the windows do too. The same goes for columns.
    """
    options, primary = model.options, model.primary
    n, digits = layout.size, range(1, layout.size + 1)
    windows = [cells for (kind, _), cells in layout.units.items() if kind == "window"]
    bands = list(dict.fromkeys(frozenset(cell // n for cell in cells) for cells in windows))
    stacks = list(dict.fromkeys(frozenset(cell % n for cell in cells) for cells in windows))
    rows_left, columns_left = (frozenset(range(n)).difference(*lines) for lines in (bands, stacks))
    left = [*product([*bands, rows_left], [columns_left]), *product([rows_left], stacks)]
    for k, (rows, columns) in enumerate(left):
        if len(rows) * len(columns) == n:
            primary += [("hidden window", k, d) for d in digits]
            for row, column, d in product(rows, columns, digits):
                options[row, column, d].append(("hidden window", k, d))


def _add_cage_digits(layout: Layout, model: Draft) -> None:
    """Add the options ("with", cage, digit) and ("without", cage, digit).

    The learning search can only learn what options can say, and no option of the plain model says
    "this cage holds a 7". With these, it proves hard killers unique several times as fast.
    """
    options, primary = model.options, model.primary
    n, digits = layout.size, range(1, layout.size + 1)
    units = {unit: set(cells) for unit, cells in layout.units.items()}

    # A set covers one of two items for each digit, so "with" or "without" must cover the other.
    for label, items in options.items():
        if label[0] == "cage":
            _, k, chosen = label
            items[1:] = [("in set" if d in chosen else "not in set", k, d) for d in digits]

    for _, k, cells, _ in (rule for rule in constraints_of(layout) if rule.total is not None):
        around = {unit: rest.difference(cells) for unit, rest in units.items() if rest >= {*cells}}
        for d in digits:
            decided, inside, outside = ("decided", k, d), ("in set", k, d), ("not in set", k, d)
            primary += [decided, inside, outside]
            options["with", k, d] = [decided, outside]
            options["without", k, d] = [decided, inside, ("cage", k, d)]
            # In a unit that holds the whole cage, a digit is either in the cage or in the rest.
            for unit, rest in around.items():
                primary.append(item := ("around", k, d, unit))
                options["with", k, d].append(item)
                for cell in rest:
                    options[*divmod(cell, n), d].append(item)
