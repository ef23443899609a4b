"""An exact-cover problem while it is being written. The encodings of rules add to it."""

from collections.abc import Hashable, Sequence
from typing import Any


class Draft:
    """Options and items, in the order in which they were added.

    Attributes:
        options: The items of each option, by its label.
        primary: The items that must be covered.
        secondary: The items that may be covered once.
        tag: A part of every name that an encoding makes up, which keeps it apart from other names.
    """

    def __init__(self, tag: Hashable) -> None:
        self.options: dict[Any, list[Any]] = {}
        self.primary: list[Any] = []
        self.secondary: list[Any] = []
        self.tag = tag
        self._complements: dict[tuple[Any, ...], Hashable] = {}

    def complement(self, labels: tuple[Any, ...]) -> Sequence[Any]:
        """Options of which one is chosen just when none of these is. These must exclude each other.

        Here that is one new option, which shares an item with the given ones.
        """
        if labels not in self._complements:
            absent = self._complements[labels] = ("not", self.tag, len(self._complements))
            self.primary.append(absent)
            self.options[absent] = [absent]
            for label in labels:
                self.options[label].append(absent)
        return (self._complements[labels],)
