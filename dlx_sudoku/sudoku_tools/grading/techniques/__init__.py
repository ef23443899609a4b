"""The table of techniques. Each family has a file here, and a twin in native/sudoku/techniques/.

The ratings are those of Nicolas Juillerat's Sudoku Explainer. It lacks those that only variants
need: cage sums, variant rules, innies and outies, and common peers.
"""

from collections.abc import Callable
from typing import NamedTuple

from dlx_sudoku.sudoku_tools.grading.board import Scope
from dlx_sudoku.sudoku_tools.grading.levels import Difficulty
from dlx_sudoku.sudoku_tools.grading.position import Move, Position
from dlx_sudoku.sudoku_tools.grading.techniques import (
    chains,
    forcing,
    locks,
    rules,
    singles,
    uniqueness,
    wings,
)
from dlx_sudoku.sudoku_tools.grading.techniques.chains import Chain
from dlx_sudoku.sudoku_tools.grading.techniques.forcing import Forcing
from dlx_sudoku.sudoku_tools.grading.wording import Argument, Words

EASY, MEDIUM, HARD, EXPERT, EXTREME = Difficulty
CELLS, BOXES, LINES, LINES_AND_CAGES, PLACES = Scope


class Technique(NamedTuple):
    """A way to make progress.

    Attributes:
        tenths: The rating of its easiest moves, in tenths of a point.
        level: The lowest level of puzzle that may need it.
        name: What players call it.
        find: Returns its easiest move, if it has one. The core has a function of the same name.
        explain: Says why a move of `find` is right.
        kind: The second argument of `find`, such as where to look.
        size: The third, such as how many cells to look for.
        only_if_stuck: Whether it is tried only where no technique before it has any move.
    """

    tenths: int
    level: Difficulty
    name: str
    find: Callable[[Position, int, int], Move | None]
    explain: Callable[[Position, Move, Words], Argument]
    kind: int = 0
    size: int = 0
    only_if_stuck: bool = False


# Each of these is a `find` and its `explain`.
_SINGLE, _WING = (singles.single, singles.explain), (wings.wing, wings.explain)
_LOCK, _DIRECT = (locks.lock, locks.explain), (locks.direct_lock, locks.explain)
_LOOP = uniqueness.unique_loop, uniqueness.explain_loop
_CHAIN, _FORCING = (chains.chain, chains.explain), (forcing.forcing_chains, forcing.explain)

TECHNIQUES = (
    Technique(10, EASY, "hidden single", singles.last_cell, singles.explain),
    Technique(12, EASY, "hidden single", *_SINGLE, BOXES),
    Technique(15, EASY, "hidden single", *_SINGLE, LINES),
    Technique(17, HARD, "direct pointing", *_DIRECT, BOXES, 1),
    Technique(19, HARD, "direct claiming", *_DIRECT, LINES, 1),
    Technique(20, EXPERT, "direct hidden pair", *_DIRECT, PLACES, 2),
    Technique(23, MEDIUM, "naked single", *_SINGLE, CELLS),
    Technique(24, MEDIUM, "cage sums", rules.cage_sums, rules.explain_cage),
    Technique(24, MEDIUM, "variant rule", rules.variant_rule, rules.explain_variant),
    Technique(25, EXPERT, "direct hidden triple", *_DIRECT, PLACES, 3),
    Technique(26, HARD, "locked candidates", *_LOCK, BOXES, 1),
    Technique(27, HARD, "innies and outies", rules.innies_and_outies, rules.explain_leftover, 0, 3),
    Technique(28, HARD, "locked candidates", *_LOCK, LINES_AND_CAGES, 1),
    Technique(29, EXTREME, "common peer", locks.common_peer, locks.explain_common_peer),
    Technique(30, EXPERT, "naked pair", *_LOCK, CELLS, 2),
    Technique(32, EXPERT, "X-wing", *_LOCK, LINES, 2),
    Technique(34, EXPERT, "hidden pair", *_LOCK, PLACES, 2),
    Technique(36, EXPERT, "naked triple", *_LOCK, CELLS, 3),
    Technique(38, EXPERT, "swordfish", *_LOCK, LINES, 3),
    Technique(40, EXPERT, "hidden triple", *_LOCK, PLACES, 3),
    Technique(42, EXTREME, "XY-wing", *_WING, size=2),
    Technique(44, EXTREME, "XYZ-wing", *_WING, size=3),
    Technique(45, EXTREME, "unique rectangle", *_LOOP, size=4),
    Technique(46, EXTREME, "unique loop", *_LOOP, size=6),
    Technique(47, EXTREME, "unique loop", *_LOOP, size=8),
    Technique(50, EXTREME, "unique loop", *_LOOP, size=10),
    Technique(50, EXPERT, "naked quad", *_LOCK, CELLS, 4),
    Technique(52, EXPERT, "jellyfish", *_LOCK, LINES, 4),
    Technique(54, EXPERT, "hidden quad", *_LOCK, PLACES, 4),
    Technique(56, EXTREME, "bivalue universal grave", uniqueness.grave, uniqueness.explain_grave),
    Technique(62, EXTREME, "aligned pair exclusion", *_WING, size=wings.ANY_SIZE),
    Technique(65, EXTREME, "X-cycle", *_CHAIN, Chain.X_CYCLE),
    Technique(65, EXTREME, "Y-cycle", *_CHAIN, Chain.Y_CYCLE),
    Technique(66, EXTREME, "X-chain", *_CHAIN, Chain.X_CHAIN),
    Technique(70, EXTREME, "forcing chain", *_CHAIN, Chain.MIXED),
    Technique(75, EXTREME, "Nishio", *_FORCING, Forcing.NISHIO),
    Technique(80, EXTREME, "multiple forcing chains", *_FORCING, Forcing.MULTIPLE),
    Technique(85, EXTREME, "dynamic forcing chains", *_FORCING, Forcing.DYNAMIC),
    Technique(90, EXTREME, "dynamic forcing chains plus", *_FORCING, Forcing.PLUS, 0, True),
)

# The last resort needs the solution, so it has no `find`. It rates above the longest chain.
LAST_RESORT = Technique(100, EXTREME, "trial and error", lambda *_: None, singles.explain_trial)

# These functions assume that the puzzle has only one solution.
NEED_UNIQUENESS = uniqueness.unique_loop, uniqueness.grave
