"""Turns a statement and some rules into a `Problem`."""

from collections.abc import Sequence
from typing import Any

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.different import with_totals
from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.narrowing import live_nodes
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.statement import Statement
from dlx_sudoku.search.helpers import Helper


def compile_rules(statement: Statement, rules: Sequence[Rule]) -> Problem:
    """The problem whose first options are the labels, in order, and whose others are helpers."""
    base = statement.base._naming
    rules = with_totals(statement, rules)
    encoder = Encoder(statement, live := live_nodes(statement, rules))
    options = encoder.options
    is_idle = set(encoder.secondary).issuperset  # An option of the base that could never be chosen.
    ruled_out = [k for k in options if not live[k] or (k < len(base.rows) and is_idle(options[k]))]
    if ruled_out:
        encoder.add_item(ruled_out, 0, 0)
    for rule in rules:
        try:
            rule.encode(encoder)
        except InputError as error:
            raise InputError(f"the rule {name_of(statement, rule)!r}: {error}") from None
    encoder.define_gates()

    is_idle = set(encoder.secondary).issuperset
    for items in options.values():
        if is_idle(items):  # An option needs a primary item if it is ever to be chosen.
            encoder.primary.append(own := next(encoder.names))
            encoder.bounds[own] = 0, 1
            items.append(own)
    rows: dict[Any, Any] = options
    for position, colors in base.colors.items():
        rows[position] = dict.fromkeys(options[position]) | colors
    # The base may have helpers too. Its own base had fewer items, so no two labels are the same.
    numbers = range(len(statement.nodes), len(options))
    labels = [*statement.nodes, *(Helper(f"helper {len(base.items)}.{k}") for k in numbers)]
    names = dict(zip(options, labels, strict=True)) if encoder.weights else {}
    return Problem(
        dict(zip(labels, rows.values(), strict=True)),
        primary=encoder.primary,
        secondary=encoder.secondary,
        bounds=encoder.bounds,
        costs=[encoder.costs.get(key, 0) for key in options] if encoder.costs else None,
        weights={names[key]: weights for key, weights in encoder.weights.items()},
    )


def name_of(statement: Statement, rule: Rule) -> Any:
    """The user's name for a rule, or else what the rule says."""
    return rule.in_words(statement) if rule.name is None else rule.name
