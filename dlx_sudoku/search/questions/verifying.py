"""Checks a solution against the rules, in the user's names. It shares no code with any search."""

from collections.abc import Hashable

from dlx_sudoku.errors import InputError, counted, in_words
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.naming import Naming


def verify_solution(naming: Naming, given: Subproblem, chosen: list[int]) -> None:
    """Raise InputError at the first rule that the options at these positions break."""
    primary = dict.fromkeys(naming.items[: len(naming.matrix.low)])
    users: dict[Hashable, list[int]] = {item: [] for item in naming.items}
    seen: set[int] = set()
    excluded = set(given.exclude)
    for position in chosen:
        label = naming.labels[position]
        if position in seen:
            raise InputError(f"option {label!r} is chosen twice")
        if position in excluded:
            raise InputError(f"option {label!r} is excluded")
        if primary.keys().isdisjoint(naming.rows[position]):
            raise InputError(f"option {label!r} has no primary item, so it cannot be chosen")
        seen.add(position)
        for item in naming.rows[position]:
            users[item].append(position)
    for position in given.include:
        if position not in seen:
            raise InputError(f"option {naming.labels[position]!r} must be included")

    for item, positions in users.items():
        if item in primary:
            low, high = naming.bounds.get(item, (1, 1))
            uses = naming.total_weight(item, positions)
            total = f"their weights add up to {uses} and " * (uses != len(positions))
            if uses < low:
                raise _broken(naming, item, positions, f"{total}it needs {low}")
            if high is not None and uses > high:
                raise _broken(naming, item, positions, f"{total}it takes at most {high}")
        elif len(positions) > 1:
            colors = {naming.colors.get(position, {}).get(item) for position in positions}
            if len(colors) > 1 or None in colors:
                raise _broken(naming, item, positions, "they do not give it the same color")


def _broken(naming: Naming, item: Hashable, positions: list[int], rule: str) -> InputError:
    names = in_words(repr(naming.labels[position]) for position in positions)
    holders = f"{counted(len(positions), 'option')} ({names})" if positions else "no option"
    return InputError(f"item {item!r} is covered by {holders}, but {rule}")
