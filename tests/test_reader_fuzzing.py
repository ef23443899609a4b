"""Feeds the readers damaged files.

The test runs 150 seeds. `python tests/test_reader_fuzzing.py SECONDS` goes on
from a random seed, and needs tests/ and tests/sudoku_tools/files/ on PYTHONPATH.
"""

import io
import json
import random
import sys
import time
import warnings

import pytest
from models import JIGSAW
from test_reading import FORMS, PUZZLES, SOLUTIONS, records, text_in
from test_structured_files import ARROWS, DOCUMENTS, MARKS

from dlx_sudoku import InputError, Tiling, read_cover, read_dlx, write_dlx
from dlx_sudoku.tiling.files import read_board, read_shapes

PIECES = [
    *"0159.,;:|\t\n\n\r -_*#/\"'xXqé²[]{}<>$+=",
    *["\n\n", "E+78", "[Puzzle]\n", "invalid", "9" * 30, "//", "null", "#N/A"],
]
REGIONS = "111122333111222333112222333" + "444555666" * 3 + "777888999" * 3
NOTES = [
    (p, note) for note in ("7", "2024-01-31", "a b") for p in (*PUZZLES[:2], "1".ljust(81, "."))
]
OTHER_SUDOKUS = [
    *(json.dumps(value) for value, _ in DOCUMENTS.values()),
    json.dumps({"puzzle": PUZZLES[0], "layout": {"size": 9, "cages": [[3, [[0, 0], [0, 1]]]]}}),
    "".join(
        f'{{"puzzle": "{p}", "solution": "{"12" * 40}", "n": 10, "x": "a"}}\n' for p in PUZZLES
    ),
    f'<a><game data="{PUZZLES[0]}"/>\n<p>{PUZZLES[1]}</p></a>',
    f"{PUZZLES[0]} {REGIONS}\n{PUZZLES[1]} by me, on a train\n" * 2,
    f"id,puzzle,shape\n1,{PUZZLES[0]},\n2,{PUZZLES[1]},{REGIONS}\n3,{PUZZLES[2]},none\n",
    f"{PUZZLES[0]}\n{REGIONS}\n" * 2,
    "puzzle,note,variant,solution,id\n"
    + "".join(f"{p},{note},,{SOLUTIONS[PUZZLES[0]]},a\n" for p, note in NOTES),
    "".join(
        json.dumps({"x": note, "grid": p, "rating": 2.5, "on": False}) + "\n" for p, note in NOTES
    ),
    "".join(f"{p} {note}\n" for p, note in NOTES),
    f"{PUZZLES[0]} {''.join(JIGSAW.split())}\n" * 2,
    f"{ARROWS}\n{MARKS}\n3x3::k:{'769:' * 2}{'1:' * 79}",
]
COVERS = [
    "| c\n2|a 1:3|b c:0;2 | x y\na=2 b x:red |17\na y $2.5\nc x:red\nb c\n",
    "a,b,c\n1,0,1\n0,1,0\n1,1,1\n",
    "2 3\na b\na\nb\na b\n",
    "2 3\n4 1 1\n5 1 2\n7 2 1 2\n",
]
SHAPES = "// set\nL: 1-2\n#.\n##\n\nbar: any\n#,#\n\n#|#\n"


def mutated(rng, text):
    for _ in range(rng.choice([1, 1, 2, 3, 10])):
        start = rng.randrange(len(text) + 1)
        end, other = start + rng.choice([0, 0, 1, 1, 2, 10, 90]), rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(PIECES), rng.choice(PIECES), text[other : other + 82]])
        text = text[:start] + piece + text[end:]
    return text


def outcome(read, *args):
    """What a reader returns, or its message. Only an InputError that names the file is allowed."""
    try:
        return read(*args)
    except InputError as error:
        message = str(error)
    assert message.startswith("<text>"), message
    return message


def fuzz_sudokus(rng):
    """The compiled scan for plain records changes nothing."""
    whole = text_in(rng.choice(list(FORMS)), PUZZLES[:4])
    text = mutated(rng, rng.choice(OTHER_SUDOKUS) if rng.random() < 0.5 else whole)
    assert outcome(records, text, True) == outcome(records, text, False), text


def fuzz_covers(rng):
    """Whatever is read can be written, and read back with the same solutions and costs."""
    problem = outcome(read_cover, io.StringIO(mutated(rng, rng.choice(COVERS))))
    if not isinstance(problem, str) and problem.primary and all(problem.options.values()):
        write_dlx(problem, text := io.StringIO())
        copy = read_dlx(io.StringIO(text.getvalue()))
        assert (sorted(copy.solutions()), copy.costs) == (
            sorted(problem.solutions()),
            problem.costs,
        )


def fuzz_shapes(rng):
    """Whatever is read makes a tiling, unless a solid piece is to lie on a flat board."""
    pieces = outcome(read_shapes, io.StringIO(mutated(rng, SHAPES)))
    board = outcome(read_board, io.StringIO(mutated(rng, "###\n#.#\n")))
    if not isinstance(pieces, str) and not isinstance(board, str):
        try:
            tiling = Tiling(
                list(board[:8]), {k: list(v) for k, v in pieces[0].items()}, copies=pieces[1]
            )
        except InputError as error:
            assert "is not flat" in str(error)
            return
        assert tiling.count(up_to="reflection") <= tiling.count()


def fuzz(seed):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for fuzzer in (fuzz_sudokus, fuzz_covers, fuzz_shapes):
            fuzzer(random.Random(seed))


@pytest.mark.parametrize("first", range(0, 150, 50))
@pytest.mark.no_cover
def test_damaged_files(first):
    for seed in range(first, first + 50):
        fuzz(seed)


@pytest.mark.parametrize("seed", [274994147860676])
def test_seeds_that_once_failed(seed):
    fuzz(seed)


if __name__ == "__main__":
    end, first = time.monotonic() + float(sys.argv[1]), random.getrandbits(48)
    seed = first
    while time.monotonic() < end:
        print(f"\rseed {seed}", end="", file=sys.stderr)  # This lets a crash be repeated.
        fuzz(seed)
        seed += 1
    print(f"\n{seed - first:,} seeds passed")
