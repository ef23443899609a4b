"""The bases of `Sudoku`, `Layout` and the rules, which cannot be changed once they are made.

These classes do not use attrs, since importing it would add a sixth to the time of `-c 1000000`.
"""

from collections.abc import Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any


class Frozen:
    """An object whose attributes cannot be set or deleted."""

    __slots__ = ()

    def __setattr__(self, name: str, value: Any = None) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    __delattr__ = __setattr__


class Value(Frozen):
    """A frozen object that is compared, shown and pickled by the keywords that make it."""

    _arguments: Mapping[str, Any] = MappingProxyType({})  # without those that are None or empty

    def _set(self, **arguments: Any) -> None:
        """Keep checked arguments, each as an attribute of the same name."""
        given = {name: value for name, value in arguments.items() if value not in (None, ())}
        vars(self).update(arguments, _arguments={**self._arguments, **given})

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self._arguments.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._arguments == self._arguments

    def __repr__(self) -> str:
        arguments = (f"{name}={value!r}" for name, value in self._arguments.items())
        return f"{type(self).__name__}({', '.join(arguments)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments), ()
