"""The sentences that say why a problem has no solution, in the user's names."""

from collections import Counter
from collections.abc import Hashable

from dlx_sudoku.errors import counted, in_words
from dlx_sudoku.search.algorithms.proofs.proof import Proof
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.naming import Naming

NAMED_IN_GROUP = 4


def too_few(naming: Naming, item: int, options: int, supply: int) -> str:
    """An item's options, with this total weight, are less than its demand."""
    name, low = naming.items[item], naming.matrix.low[item]
    if options == 0:
        return f"no option covers {name!r}"
    start = f"{name!r} must be covered {low} times, but"
    if supply > options:
        return f"{start} the weights of all its options add up to only {supply}"
    return f"{start} is in only {counted(options, 'option')}"


def clash_among(naming: Naming, given: Subproblem) -> str:
    """The included options cannot all be in one solution."""
    for option in set(given.include).intersection(given.exclude):
        return f"option {naming.labels[option]!r} is both included and excluded"
    names = in_words(repr(naming.labels[option]) for option in given.include)
    contested = _contested(naming, set(given.include))
    reason = f"they clash over {in_words(map(repr, contested))}" if contested else ""
    return f"no solution can include {names}: {reason or 'an option needs a primary item'}"


def competition(naming: Naming, demands: list[int], holders: list[list[int]], given: bool) -> str:
    """These items cannot all be covered, for want of room in others."""
    names = {naming.items[item]: naming.matrix.low[item] for item in demands}
    listed = in_words(repr(name) + f" ({low} times)" * (low > 1) for name, low in names.items())
    sentence = f"{listed} {_cannot(len(names))} be covered" + " with the options given" * given
    contested = _contested(naming, {option for item in demands for option in holders[item]})
    if others := [name for name in contested if name not in names]:
        whose = "its" if len(names) == 1 else "their"
        sentence += f": {whose} options compete for {in_words(map(repr, others))}"
    return sentence


def rules_clash(names: tuple[Hashable, ...], given: bool) -> str:
    """These rules of a `Model` cannot all hold."""
    subject = f"the rule{'s' * (len(names) > 1)} {in_words(map(repr, names))}"
    return f"{subject} {_cannot(len(names))} hold" + " with the options given" * given


def counting_argument(naming: Naming, proof: Proof) -> str:
    """A proof by counting, in a form that a person can check."""
    groups: dict[int, list[int]] = {}
    for item, value in enumerate(proof.values):
        if value:
            groups.setdefault(value, []).append(item)
    total, worths = proof.least_total(naming.matrix), proof.worths(naming.matrix)
    most = sum(worth for worth in worths if worth > 0)

    def named(value: int) -> str:
        names = in_words((repr(naming.items[item]) for item in groups[value]), NAMED_IN_GROUP)
        return f"{len(groups[value]):,} items ({names})" if len(groups[value]) > 1 else names

    if proof.modulus and groups.keys() == {1}:
        multiple = "an even number" if proof.modulus == 2 else f"a multiple of {proof.modulus}"
        return (
            f"every option covers {named(1)} {multiple} of times in all, but a solution must "
            f"cover {'them' if len(groups[1]) > 1 else 'it'} {counted(total, 'time')}"
        )
    if not proof.modulus and groups.keys() == {1, -1} and not most:
        needed = sum(naming.matrix.low[item] for item in groups[1])
        return (
            f"every option that covers some of {named(1)} covers at least as many of {named(-1)}, "
            f"but the first must be covered {counted(needed, 'time')} in all, and the second can "
            f"be covered only {counted(needed - total, 'time')}"
        )
    values = in_words(f"{value} for {named(value)}" for value in sorted(groups, reverse=True))
    if proof.modulus:
        return (
            f"count {values}: then every option is worth a multiple of {proof.modulus}, but a "
            f"solution must be worth {total:,}, which is none"
        )
    return (
        f"count {values}: then a solution must be worth at least {total:,}, but all the options "
        f"that are worth anything add up to only {most:,}"
    )


def _cannot(subjects: int) -> str:
    return {1: "cannot", 2: "cannot both"}.get(subjects, "cannot all")


def _contested(naming: Naming, options: set[int]) -> list[Hashable]:
    """The items that these options could not all share."""
    matrix, claims = naming.matrix, Counter[int]()
    colors_met = set()  # All the uses of one color count once.
    for option in options:
        for entry in range(matrix.starts[option], matrix.starts[option + 1]):
            color = matrix.colors[entry] if matrix.colors else 0
            if not color or color not in colors_met:
                claims[matrix.items[entry]] += matrix.weights[entry] if matrix.weights else 1
            colors_met.add(color)
    _, room = matrix.all_bounds()
    return [naming.items[item] for item in sorted(claims) if claims[item] > room[item]]
