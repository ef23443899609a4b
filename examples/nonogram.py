"""A nonogram: each row and column is a `sequence`, whose automaton follows the line's clue."""

from itertools import product

from dlx_sudoku import Model

ROWS = [[2, 2], [4, 4], [9], [3, 1, 3], [7], [5], [3], [1]]
COLUMNS = [[3], [5], [6], [2, 3], [6], [2, 3], [6], [5], [3]]


def add_line(model: Model, cells: list[tuple[int, int]], clue: list[int]) -> None:
    # The state is a place in the shortest way to fill the line, in which a "." may be repeated.
    shortest = "." + "".join("#" * length + "." for length in clue)

    def step(place: int, mark: str) -> int | None:
        if shortest[place + 1 : place + 2] == mark:
            return place + 1
        return place if shortest[place] == mark == "." else None

    model.sequence(cells, start=0, step=step, accept=lambda place: place >= len(shortest) - 2)


if __name__ == "__main__":
    model, rows, columns = Model(), range(len(ROWS)), range(len(COLUMNS))
    for cell in product(rows, columns):
        model.choose(cell, [".", "#"])
    for r in rows:
        add_line(model, [(r, c) for c in columns], ROWS[r])
    for c in columns:
        add_line(model, [(r, c) for r in rows], COLUMNS[c])
    (solution,) = map(dict, model.problem().solutions())
    for r in rows:
        print(*(solution[r, c] for c in columns))
