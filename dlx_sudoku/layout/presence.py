"""Restates a killer's model so that the learning search can reason about single digits of a cage.

The plain model has an option for each whole set of digits, and none that says "this cage holds a
7". The learning search can only learn what options can say. With such options it proves the
hardest killers unique several times as fast. The solutions stay the same, one for one.
"""

from functools import lru_cache

from dlx_sudoku.layout import Layout, constraints_of
from dlx_sudoku.layout.rules import Model, Rules


@lru_cache(maxsize=8)
def with_presence(rules: Rules) -> Rules:
    """The rules with the further options ("with", cage, digit) and ("without", cage, digit).

    The options that place digits keep their numbers. Rules without cages are returned as they are.
    """
    if not rules.layout.cages:
        return rules
    return Rules(rules.layout, lambda layout: _restated(layout, rules.build(layout)))


def _restated(layout: Layout, model: Model) -> Model:
    options, primary, secondary = model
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
    return options, primary, secondary
