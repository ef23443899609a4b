"""The table of techniques. Each family has a file here, and a twin in native/sudoku/techniques/.

The ratings are those of Nicolas Juillerat's Sudoku Explainer. It lacks those that only variants
need: cage sums, variant rules, innies and outies, and common peers.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from dlx_sudoku.sudoku_tools.grading.board import Scope
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.techniques import (
    cages,
    chains,
    forcing,
    locks,
    singles,
    trial,
    uniqueness,
    variants,
    wings,
)
from dlx_sudoku.sudoku_tools.grading.techniques.chains import Chain
from dlx_sudoku.sudoku_tools.grading.techniques.forcing import Forcing
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

EASY, MEDIUM, HARD, EXPERT, EXTREME = Difficulty


class Technique(NamedTuple):
    """A way to make progress.

    Attributes:
        tenths: The rating of its easiest moves, in tenths of a point.
        level: The lowest level of puzzle that may need it.
        name: What players call it.
        find: Returns its easiest move, if it has one. The core has a function of the same name.
        setting: The second argument of `find`.
        explain: Says why a move of `find` is right.
        only_if_stuck: Whether it is tried only where no technique before it has any move.
    """

    tenths: int
    level: Difficulty
    name: str
    find: Callable[[Position, int], Move | None]
    setting: int
    explain: Callable[[Position, Move, Words], Argument]
    only_if_stuck: bool = False


def _forcing(tenths: int, name: str, kind: Forcing) -> Technique:
    explain = partial(forcing.explain, kind=kind)
    return Technique(
        tenths, EXTREME, name, forcing.forcing_chains, kind, explain, kind == Forcing.PLUS
    )


# fmt: off
TECHNIQUES = (
    Technique(10, EASY, "hidden single", singles.last_cell, 0, singles.explain),
    Technique(12, EASY, "hidden single", singles.single, Scope.BOXES, singles.explain),
    Technique(15, EASY, "hidden single", singles.single, Scope.LINES, singles.explain),
    Technique(17, HARD, "direct pointing", locks.direct_locked_candidates, Scope.BOXES,
              locks.explain),
    Technique(19, HARD, "direct claiming", locks.direct_locked_candidates, Scope.LINES,
              locks.explain),
    Technique(20, EXPERT, "direct hidden pair", locks.direct_hidden_subset, 2, locks.explain),
    Technique(23, MEDIUM, "naked single", singles.single, Scope.CELLS, singles.explain),
    Technique(24, MEDIUM, "cage sums", cages.cage_sums, 0, cages.explain),
    Technique(24, MEDIUM, "variant rule", variants.variant_rule, 0, variants.explain),
    Technique(25, EXPERT, "direct hidden triple", locks.direct_hidden_subset, 3, locks.explain),
    Technique(26, HARD, "locked candidates", locks.locked_candidates, Scope.BOXES, locks.explain),
    Technique(27, HARD, "innies and outies", cages.innies_and_outies, 3, cages.explain_leftover),
    Technique(28, HARD, "locked candidates", locks.locked_candidates, Scope.LINES_AND_CAGES,
              locks.explain),
    Technique(29, EXTREME, "common peer", locks.common_peer, Scope.PLACES,
              locks.explain_common_peer),
    Technique(30, EXPERT, "naked pair", locks.naked_subset, 2, locks.explain),
    Technique(32, EXPERT, "X-wing", locks.fish, 2, locks.explain),
    Technique(34, EXPERT, "hidden pair", locks.hidden_subset, 2, locks.explain),
    Technique(36, EXPERT, "naked triple", locks.naked_subset, 3, locks.explain),
    Technique(38, EXPERT, "swordfish", locks.fish, 3, locks.explain),
    Technique(40, EXPERT, "hidden triple", locks.hidden_subset, 3, locks.explain),
    Technique(42, EXTREME, "XY-wing", wings.wing, 2, wings.explain),
    Technique(44, EXTREME, "XYZ-wing", wings.wing, 3, wings.explain),
    Technique(45, EXTREME, "unique rectangle", uniqueness.unique_loop, 4, uniqueness.explain_loop),
    Technique(46, EXTREME, "unique loop", uniqueness.unique_loop, 6, uniqueness.explain_loop),
    Technique(47, EXTREME, "unique loop", uniqueness.unique_loop, 8, uniqueness.explain_loop),
    Technique(50, EXTREME, "unique loop", uniqueness.unique_loop, 10, uniqueness.explain_loop),
    Technique(50, EXPERT, "naked quad", locks.naked_subset, 4, locks.explain),
    Technique(52, EXPERT, "jellyfish", locks.fish, 4, locks.explain),
    Technique(54, EXPERT, "hidden quad", locks.hidden_subset, 4, locks.explain),
    Technique(56, EXTREME, "bivalue universal grave", uniqueness.grave, 0,
              uniqueness.explain_grave),
    Technique(62, EXTREME, "aligned pair exclusion", wings.wing, wings.ANY_SIZE, wings.explain),
    Technique(65, EXTREME, "X-cycle", chains.chain, Chain.X_CYCLE, chains.explain),
    Technique(65, EXTREME, "Y-cycle", chains.chain, Chain.Y_CYCLE, chains.explain),
    Technique(66, EXTREME, "X-chain", chains.chain, Chain.X_CHAIN, chains.explain),
    Technique(70, EXTREME, "forcing chain", chains.chain, Chain.MIXED, chains.explain),
    _forcing(75, "Nishio", Forcing.NISHIO),
    _forcing(80, "multiple forcing chains", Forcing.MULTIPLE),
    _forcing(85, "dynamic forcing chains", Forcing.DYNAMIC),
    _forcing(90, "dynamic forcing chains plus", Forcing.PLUS),
)
# fmt: on

# The last resort needs the solution, so it has no `find`. It rates above the longest chain.
LAST_RESORT = Technique(100, EXTREME, "trial and error", lambda *_: None, 0, trial.explain)

# These functions assume that the puzzle has only one solution.
NEED_UNIQUENESS = uniqueness.unique_loop, uniqueness.grave
