"""The groups and cages that a caller lists."""

from collections.abc import Iterable, Mapping
from typing import Any

from dlx_sudoku.errors import InputError, counted, whole_number
from dlx_sudoku.modeling.value_sets import count_value_sets
from dlx_sudoku.sudoku_model.layout.units import place_name

Place = tuple[int, int]
Places = tuple[Place, ...]
Cage = tuple[int, Places]

MOST_GROUPS = 10_000
MOST_DIGIT_SETS = 200_000  # Each is an option of the model. A 9x9 killer has about 150.


def read_groups(groups: Any, size: int) -> tuple[Places, ...]:
    """The groups in the given order, each with its cells sorted."""
    entries = listed(groups, "groups", "a list of groups, each a list of (row, column) cells")
    if len(entries) > MOST_GROUPS:
        raise InputError(f"a layout can have at most {MOST_GROUPS:,} groups, not {len(entries):,}")
    return tuple(_read_cells(cells, size, f"groups[{k}]") for k, cells in enumerate(entries))


def read_cages(cages: Any, size: int) -> tuple[Cage, ...]:
    """The cages, sorted by their first cells. None overlap, and each total is within reach."""
    entries = listed(cages, "cages", "a list of (total, cells) pairs")
    read = [_read_cage(cage, size, f"cages[{k}]") for k, cage in enumerate(entries)]
    owners: dict[tuple[int, int], int] = {}
    for k, (_, cells) in enumerate(read):
        for cell in cells:
            if (other := owners.setdefault(cell, k)) != k:
                raise InputError(f"cages[{other}] and cages[{k}] overlap at {place_name(*cell)}")
    digits = tuple(range(1, size + 1))
    if sum(count_value_sets(digits, len(cells), total) for total, cells in read) > MOST_DIGIT_SETS:
        raise InputError(
            f"the cages are too large: more than {MOST_DIGIT_SETS:,} sets of digits could fill them"
        )
    return tuple(sorted(read, key=lambda cage: cage[1]))


def _read_cage(cage: Any, size: int, name: str) -> Cage:
    total, given = _pair(cage, name, "(total, cells)")
    total, cells = whole_number(total, f"the total of {name}"), _read_cells(given, size, name)
    digits = range(1, size + 1)
    least, most = sum(digits[: len(cells)]), sum(digits[-len(cells) :])
    if not least <= total <= most:
        raise InputError(
            f"the cage at {place_name(*cells[0])} has the total {total}, which is out of reach: "
            f"{counted(len(cells), 'cell')} can add up to {least} at least and {most} at most"
        )
    return total, cells


def _read_cells(cells: Any, size: int, name: str) -> Places:
    places = read_places(listed(cells, name, "a list of (row, column) cells"), name)
    if not 1 <= len(places) <= size:
        raise InputError(
            f"{name} has {len(places)} cells, but must have from 1 to {size}: no digit may repeat"
        )
    check_in_grid(places, size, name)
    return tuple(sorted(places))


def read_places(cells: list[Any], name: str, *, repeats: bool = False) -> Places:
    """The row and column of each cell of the thing that is called `name`."""
    pairs = (_pair(cell, f"a cell of {name}", "(row, column)") for cell in cells)
    what = f"a row or column of {name}"
    places = tuple((whole_number(row, what), whole_number(column, what)) for row, column in pairs)
    if not repeats and len(set(places)) < len(places):
        raise InputError(f"{name} has the cell {max(places, key=places.count)} twice")
    return places


def check_in_grid(places: Places, size: int, name: str) -> None:
    """Raise InputError unless all these cells of the thing called `name` are in the grid."""
    if max(cell := max(places, key=max)) >= size:
        raise InputError(
            f"{name} has the cell {cell}, but rows and columns run from 0 to {size - 1}"
        )


def listed(value: Any, name: str, wanted: str) -> list[Any]:
    """The entries of an argument that must be a list or the like."""
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{name} must be {wanted}, not {value!r:.60}")
    return list(value)


def _pair(value: Any, name: str, wanted: str) -> list[Any]:
    if isinstance(value, set | frozenset) or len(pair := listed(value, name, wanted)) != 2:
        raise InputError(f"{name} must be {wanted}, not {value!r:.60}")
    return pair
