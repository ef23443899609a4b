"""Permutations of the numbers from 0, each as the tuple of their images, and groups of them."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

Permutation = tuple[int, ...]

CONFIRMATIONS = 64  # random elements in a row that must bring nothing new


def compose(first: Sequence[int], then: Sequence[int] | Mapping[int, int]) -> Permutation:
    """Return the mapping that applies one and then the other."""
    return itemgetter(*first)(then) if len(first) > 1 else tuple(then[k] for k in first)


def orbits(generators: Sequence[Permutation], points: Iterable[int]) -> list[list[int]]:
    """Return the orbits that hold these points. Each begins with one of them."""
    found, seen = [], set()
    for first in points:
        if first not in seen:
            seen.add(first)
            found.append(orbit := [first])
            for point in orbit:
                for images in generators:
                    if (image := images[point]) not in seen:
                        seen.add(image)
                        orbit.append(image)
    return found


def orbit_numbers(generators: Sequence[Permutation], points: Iterable[int]) -> dict[int, int]:
    """Return a number for each point, which only the points of its orbit share."""
    return {point: k for k, orbit in enumerate(orbits(generators, points)) for point in orbit}


def power(images: Permutation, exponent: int) -> Permutation:
    """Return a permutation applied this many times, which must be at least once."""
    if exponent == 1:
        return images
    half = power(compose(images, images), exponent // 2)
    return compose(half, images) if exponent % 2 else half


def random_elements(generators: Sequence[Permutation], rng: random.Random) -> Iterator[Permutation]:
    """Yield elements of the group, nearly uniformly after a while, by product replacement."""
    pool, product = [*generators, *generators], generators[0]
    while True:
        a, b = rng.sample(range(len(pool)), 2)
        pool[a] = compose(pool[a], pool[b])
        yield (product := compose(product, pool[a]))


def inverse(images: Permutation) -> Permutation:
    """Return the permutation that undoes this one."""
    return tuple(sorted(range(len(images)), key=images.__getitem__))


def elements(
    generators: Sequence[Permutation], degree: int, check: Callable[[], None]
) -> list[Permutation]:
    """Return the elements of the group, beginning with the identity."""
    found = [tuple(range(degree))]
    seen = set(found)
    for element in found:
        check()
        for generator in generators:
            if (product := compose(element, generator)) not in seen:
                seen.add(product)
                found.append(product)
    return found


def conjugacy_classes(
    group: Sequence[Permutation], conjugators: Sequence[Permutation], check: Callable[[], None]
) -> dict[Permutation, int]:
    """Return the first element of each conjugacy class, with the class's size.

    If the conjugators do not generate the group, a class may come in several parts.
    """
    sizes, left = {}, set(group)
    pairs = [(inverse(conjugator), conjugator) for conjugator in conjugators]
    for first in filter(left.__contains__, group):
        left.remove(first)
        for known in (conjugates := [first]):
            check()
            conjugates += (new := left & {compose(compose(a, known), b) for a, b in pairs})
            left -= new
        sizes[first] = len(conjugates)
    return sizes


def least_order(generators: Sequence[Permutation], check: Callable[[], None]) -> int:
    """Return a lower bound on the group's order, which is almost surely the order itself.

    This is the random Schreier-Sims algorithm. Each level of the chain has a base point, some
    elements that fix the earlier base points, and for each point to which those can take the base
    point, an element that takes it one step back.
    """
    chain: list[tuple[int, list[Permutation], dict[int, Permutation]]] = []
    draws, confirmed = random_elements(generators, random.Random(0)), 0
    while generators and confirmed < CONFIRMATIONS:
        check()
        element, confirmed = next(draws), confirmed + 1
        for base, known, back in chain:  # noqa: B007
            if element[base] not in back:
                break
            while element[base] != base:
                element = compose(element, back[element[base]])
        else:
            if not (moved := [point for point, image in enumerate(element) if point != image]):
                continue
            chain.append((moved[0], known := [], back := {moved[0]: element}))
        known.append(element)
        confirmed, steps = 0, [(forth, inverse(forth)) for forth in known]
        for point in (reached := list(back)):
            for forth, undo in steps:
                if forth[point] not in back:
                    back[forth[point]] = undo
                    reached.append(forth[point])
    return math.prod(len(back) for _, _, back in chain)
