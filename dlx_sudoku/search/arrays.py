"""The rows of a 0/1 matrix, from nested lists, NumPy or SciPy, none of which is imported here."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

from dlx_sudoku.errors import InputError, whole_number
from dlx_sudoku.search.arguments import is_boolean, listed


def read_matrix(matrix: Any) -> tuple[list[list[int]], int]:
    """Return the columns in which each row has a 1, and the number of columns."""
    shape = getattr(matrix, "shape", None)
    if shape is not None and len(shape) != 2:
        raise InputError(f"a matrix has two dimensions, not {len(shape)}")
    if shape is not None and hasattr(matrix, "tocsr"):
        sparse = matrix.tocsr(copy=True)
        sparse.sum_duplicates()
        entries = list(zip(sparse.indices.tolist(), sparse.data.tolist(), strict=True))
        spans = enumerate(pairwise(sparse.indptr.tolist()))
        return [_ones(k, entries[start:end]) for k, (start, end) in spans], shape[1]
    if shape is not None and hasattr(matrix, "__array__"):
        rows = []
        for k, row in enumerate(matrix.__array__()):
            if row.dtype == object:  # A missing value of pandas cannot be compared in bulk.
                rows.append(_ones(k, enumerate(row)))
                continue
            (columns,) = (row != 0).nonzero()
            rows.append(_ones(k, zip(columns.tolist(), row[columns].tolist(), strict=True)))
        return rows, shape[1]
    try:
        lists = [list(row) for row in matrix]
    except TypeError:
        raise InputError("a matrix must be a list of rows, each a list of 0s and 1s") from None
    for k, row in enumerate(lists):
        if len(row) != len(lists[0]):
            raise InputError(f"row {k} has {len(row)} entries, but row 0 has {len(lists[0])}")
    return [_ones(k, enumerate(row)) for k, row in enumerate(lists)], len(lists[0]) if lists else 0


def read_columns(given: Any, width: int) -> set[int]:
    """Return the columns that a list of their numbers names, or that a boolean mask marks."""
    values = listed(given, "secondary")
    if any(map(is_boolean, values)):
        if len(values) != width or not all(map(is_boolean, values)):
            raise InputError(f"a mask of secondary columns needs True or False for all {width}")
        return {column for column, marked in enumerate(values) if marked}
    columns = {whole_number(column, "a secondary column") for column in values}
    if len(columns) < len(values) == width and columns <= {0, 1}:
        raise InputError("secondary repeats a column; if it is a mask, write True and False")
    if max(columns, default=-1) >= width:
        raise InputError(f"there is no column {max(columns)} to be secondary")
    return columns


def _ones(row: int, entries: Iterable[tuple[int, Any]]) -> list[int]:
    columns = []
    for column, value in entries:
        if not isinstance(value, Hashable) or value not in {0, 1}:
            raise InputError(f"row {row}, column {column} is {value!r}, but must be 0 or 1")
        if value:
            columns.append(column)
    return columns
