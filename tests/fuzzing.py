"""Fuzzers for the readers and the compiled core.

The tests run a few hundred seeds. `python tests/fuzzing.py readers|core SECONDS` runs on from a
random seed; .ci/sanitized does that under the sanitizers.
"""

import io
import math
import random
import sys
import time
import warnings
from contextlib import suppress

import _dlx_sudoku as core
from test_reading import FORMS, PUZZLES, records, text_in

from dlx_sudoku import DlxError, Tiling, read_dlx, write_dlx
from dlx_sudoku.formats.shapes import read_board, read_shapes

PIECES = [
    *"0159.,;:|\t\n\n\r -_*#/\"'xXqé[]{}$+",
    "\n\n",
    "E+78",
    "[Puzzle]\n",
    "invalid",
    "9" * 30,
    "//",
]
DLX = "| c\n2|a 1:3|b c:0;2 | x y\na b x:red |17\na y $2.5\nc x:red\nb c\n"
SHAPES = "// set\nL: 1-2\n#.\n##\n\nbar: any\n#,#\n\n#|#\n"


def mutated(rng, text):
    for _ in range(rng.choice([1, 1, 2, 3, 10])):
        start = rng.randrange(len(text) + 1)
        end, other = start + rng.choice([0, 0, 1, 1, 2, 10, 90]), rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), text[other : other + 82]])
        text = text[:start] + piece + text[end:]
    return text


def outcome(read, *args):
    try:
        return read(*args)
    except DlxError as error:
        return str(error)


def fuzz_readers(seed):
    """Only our own errors come out, and the fast way through a file changes nothing."""
    rng = random.Random(seed)
    text = mutated(rng, text_in(rng.choice(list(FORMS)), PUZZLES[:5]))
    assert outcome(records, text, True) == outcome(records, text, False), text
    with suppress(DlxError), warnings.catch_warnings(action="ignore"):
        problem, copy = read_dlx(io.StringIO(mutated(rng, DLX))), io.StringIO()
        write_dlx(problem, copy)
        assert read_dlx(io.StringIO(copy.getvalue())).count(99) == problem.count(99)
    with suppress(DlxError):
        shapes, copies = read_shapes(io.StringIO(mutated(rng, SHAPES)))
        board = read_board(io.StringIO(mutated(rng, "###\n#.#\n")))
        Tiling(board[:12], shapes, copies=copies).count(up_to="reflection", timeout=1)


def fuzz_core(seed):
    """Any arguments, and any order of calls, give a result or an exception."""
    rng = random.Random(seed)
    target, wildness = rng.choice(core.targets()), rng.choice([0, 0, 0.002, 0.1])

    def number(below):
        wild = rng.choice([-1, below, 255, 256, 10**6])
        return wild if rng.random() < wildness else rng.randrange(max(below, 1))

    def data(size, below):
        return bytes(number(below) % 256 for _ in range(size + (rng.random() < wildness)))

    def attempt(call, *args, **more):
        with suppress(ValueError, TypeError):
            return call(*args, **more)

    grids = rng.choice([0, 1, 3, 20])
    sparse = bytes(v if rng.random() < 0.2 else 0 for v in data(81 * grids, 10))
    attempt(
        target.solve_sudokus, sparse, number(5), rng.random() < 0.5, rng.choice([0, 1, math.nan])
    )
    filled = bytes(v % 255 + 1 for v in data(81 * grids, 9))
    attempt(target.dig_sudokus, filled, data(162 * grids, 256), data(81, 81), data(grids, 90))
    area = number(9)
    attempt(
        core.grids_to_text,
        data(area % 99 * 3, 256),
        area,
        data(rng.choice([0, area % 99]), 256),
        46,
    )
    attempt(
        core.copy_grid,
        data(40, 9),
        number(34),
        *(bytes(b for v in data(number(200) % 999, n) for b in (v, 0)) for n in (40, 3)),
    )
    pattern = bytes(rng.choices(b"\x80\x80\x81,\n", k=number(6) % 99)) + b"\n" * (
        rng.random() > wildness
    )
    attempt(
        core.read_by_pattern,
        bytes(rng.choices(b"11,\n", k=30)),
        number(31),
        pattern,
        9,
        46,
        number(9),
    )
    attempt(
        core.number_rows,
        tuple(tuple(data(3, 99)) for _ in range(40)),
        {0: number(1)},
        rng.random() < 0.9,
    )

    items, options = rng.choice([1, 4, 12, 70, 280]), rng.choice([0, 5, 30, 70, 200, 700])
    primary = rng.randint(items // 2, items)
    rows = [
        rng.sample(range(items), rng.randint(0, min(items, 3 + items // 9))) for _ in range(options)
    ]
    entries = [number(items) if rng.random() < wildness else item for row in rows for item in row]
    colors = [
        (item >= primary) * rng.choice([0, 2 * item + 1, 2 * item + 2]) % (len(entries) + 1)
        for item in entries
    ]
    starts = [sum(map(len, rows[:k])) for k in range(options + 1)]
    plain = rng.random() < 0.5
    low = [1 if plain else rng.choice([0, 1, 1, number(3)]) for _ in range(primary)]
    high = [k if plain else k + rng.choice([0, 0, 1, 99, 10**9]) for k in low]
    if not (matrix := attempt(core.Matrix, items, starts, entries, colors, low, high, [])):
        return
    memo = rng.choice([None, core.Memo(matrix, rng.choice([0, 4000, 10**6]))])
    costs = rng.choice([None, None, [number(9) * rng.choice([1, -1e90, 1e-300]) for _ in rows]])
    forced = {name: rng.choice([None, False, True]) for name in ("dense", "kernel")}
    search, labels = core.Search(matrix, target, memo, costs, **forced), tuple(range(options))
    calls = [
        lambda: search.start(*([number(options) for _ in range(number(3) % 9)] for _ in "ab")),
        lambda: search.count(0, number(50)),
        lambda: search.enumerate(
            labels, 0, number(50), rng.choice([math.inf, 3, math.nan]), number(2) * 9
        ),
        search.branch,
        search.share,
        search.rest,
        lambda: (search.done, search.remaining, search.nodes),
    ]
    for call in rng.choices(calls, [3, 4, 4, 1, 1, 1, 1], k=25):
        attempt(call)


FUZZERS = {"readers": fuzz_readers, "core": fuzz_core}

if __name__ == "__main__":
    end, first = time.monotonic() + float(sys.argv[2]), random.getrandbits(48)
    seed = first
    while time.monotonic() < end:
        print(f"\rseed {seed}", end="", file=sys.stderr)  # so that a crash can be repeated
        FUZZERS[sys.argv[1]](seed)
        seed += 1
    print(f"\n{seed - first:,} seeds passed")
