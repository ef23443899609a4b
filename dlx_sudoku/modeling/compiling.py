"""Turns a statement and some rules into a `Problem`."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.different import with_totals
from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.narrowing import live_nodes
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.statement import Statement
from dlx_sudoku.search.helpers import Helper
from dlx_sudoku.search.naming import Naming


def compile_rules(statement: Statement, rules: Sequence[Rule]) -> Problem:
    """The problem whose first options are the labels, in order, and whose others are helpers."""
    base = statement.base._naming
    rules = with_totals(statement, rules)
    encoder = Encoder(statement, live := live_nodes(statement, rules))
    options, is_idle = encoder.options, set(encoder.secondary).issuperset
    # An option of the base that has no primary item can never be chosen, whatever items it gains.
    ruled_out = {k for k, row in enumerate(base.rows) if is_idle(row)}
    if ruled_out := ruled_out.union(filterfalse(live.__getitem__, options)):
        encoder.add_item(ruled_out, 0, 0)
    for rule in rules:
        try:
            rule.encode(encoder)
        except InputError as error:
            raise InputError(f"the rule {name_of(statement, rule)!r}: {error}") from None
    encoder.define_gates()

    rows: list[Any] = list(options.values())
    for items in filter(set(encoder.secondary).issuperset, rows):
        encoder.primary.append(
            own := next(encoder.names)
        )  # Without it, the option is never chosen.
        encoder.bounds[own] = 0, 1
        items.append(own)
    for position, colors in base.colors.items():
        rows[position] = dict.fromkeys(rows[position]) | colors
    costs = [encoder.costs.get(key, 0) for key in options] if encoder.costs else None
    weights = (
        {k: w for k, w in enumerate(map(encoder.weights.get, options)) if w}
        if encoder.weights
        else None
    )
    naming = Naming(rows, encoder.primary, encoder.secondary, encoder.bounds, costs, weights)
    # The base may have helpers too. Its own base had fewer items, so no two labels are the same.
    added = range(len(statement.nodes), len(rows))
    helpers = [Helper(f"helper {len(base.items)}.{k}") for k in added]
    naming.set_labels((*statement.nodes, *helpers))
    return Problem._named(naming)


def name_of(statement: Statement, rule: Rule) -> Any:
    """The user's name for a rule, or else what the rule says."""
    return rule.in_words(statement) if rule.name is None else rule.name
