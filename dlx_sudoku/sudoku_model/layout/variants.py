"""The arguments of `Layout` that add rules, each with its rule in a line.

The command line makes its flags from this table. The rules themselves are in `rules/`, which is
imported only for a layout that has some.
"""

from typing import NamedTuple


class Variant(NamedTuple):
    """An argument of `Layout`. Unless it is a flag, its value is a list."""

    argument: str
    help: str
    is_flag: bool = True


VARIANTS = (
    Variant("diagonal", "both diagonals hold every digit too"),
    Variant("windoku", "the shaded windows hold every digit too"),
    Variant("anti_knight", "cells that are a knight's move apart differ"),
    Variant("anti_king", "cells that touch at a corner differ"),
    Variant("disjoint", "cells in the same place of their boxes differ"),
    Variant("nonconsecutive", "cells that share a side are not consecutive"),
    Variant("groups", "no digit repeats in a group", is_flag=False),
    Variant("cages", "a cage's digits differ, and add up to its total", is_flag=False),
    Variant("rules", "further rules", is_flag=False),
)
HELP = {variant.argument: variant.help for variant in VARIANTS}
