"""The rows of a 0/1 matrix, from nested lists, NumPy or SciPy, none of which is imported here."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from dlx_sudoku.errors import InputError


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


def _ones(row: int, entries: Iterable[tuple[int, Any]]) -> list[int]:
    columns = []
    for column, value in entries:
        if value == 1:
            columns.append(column)
        elif value != 0:
            raise InputError(f"row {row}, column {column} is {value!r}, but must be 0 or 1")
    return columns
