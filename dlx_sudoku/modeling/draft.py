"""An exact-cover problem while it is being written. The encodings of rules add to it."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any


class Draft:
    """Options and items, in the order in which they were added.

    Attributes:
        options: The items of each option, by its label.
        primary: The items that must be covered.
        secondary: The items that may be covered once.
        names: Unused names, for the items and options that encodings add.
    """

    def __init__(self, names: Iterator[Hashable]) -> None:
        self.options: dict[Any, list[Any]] = {}
        self.primary: list[Any] = []
        self.secondary: list[Any] = []
        self.names = names
        self._complements: dict[tuple[Any, ...], Hashable] = {}

    def complement(self, labels: tuple[Any, ...]) -> Sequence[Any]:
        """Options of which one is chosen just when none of these is. These must exclude each other.

        Here that is one new option, which shares an item with the given ones.
        """
        if labels not in self._complements:
            name = self._complements[labels] = next(self.names)
            self.primary.append(name)
            self.options[name] = [name]
            for label in labels:
                self.options[label].append(name)
        return (self._complements[labels],)
