"""Adds automata to an exact-cover model."""

from dlx_sudoku.layout import Layout, automata_of
from dlx_sudoku.solving.matrix import Model


def add_automata(layout: Layout, model: Model) -> None:
    """Add the options and items that make a solution trace a path through each automaton."""
    options, primary, _ = model
    n, digits = layout.size, range(1, layout.size + 1)
    for number, automaton in enumerate(automata_of(layout)):
        for k, (cell, layer) in enumerate(zip(automaton.cells, automaton.layers, strict=True)):
            row, column = divmod(cell, n)
            for digit in digits:
                if (absent := ("not", (row, column), digit)) not in options:
                    primary.append(item := ("digit", row, column, digit))
                    options[row, column, digit].append(item)
                    options[absent] = [item]
                primary.append(item := ("reads", number, k, digit))
                options[absent].append(item)
            for state in dict.fromkeys(before for before, _, _ in layer) if k else ():
                primary += (ends := [("enters", number, k, state), ("leaves", number, k, state)])
                options["avoid", number, k, state] = ends
            for before, digit, after in layer:
                items = options["move", number, k, before, digit] = [("reads", number, k, digit)]
                items += [("leaves", number, k, before)] * (k > 0)
                items += [("enters", number, k + 1, after)] * (k + 1 < len(automaton.cells))
