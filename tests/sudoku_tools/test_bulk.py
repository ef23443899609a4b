"""solve_many and count_many on mixed input, and among threads, forks and errors."""

import itertools
import subprocess
import sys
import threading
import time

import pytest
from models import CLASH, PUZZLE, SOLUTION

from dlx_sudoku import Layout, Sudoku, count_many, generate_grids, solve_many
from dlx_sudoku.runtime.flattening import flattened


def in_threads(iterator, n, pause=0):
    """All the values that n threads take from one iterator."""
    taken = []

    def take():
        for value in iterator:
            taken.append(value)
            if pause:
                time.sleep(pause)

    threads = [threading.Thread(target=take) for _ in range(n)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return taken


def run_python(code):
    program = f"import atexit, os, threading\nPUZZLE = {PUZZLE!r}\n{code}"
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", program]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


@pytest.mark.parametrize("layout", [Layout(diagonal=True), Layout(size=4), Layout(symbols="ABCD")])
def test_a_string_does_not_take_the_layout_of_a_sudoku(layout):
    (grid,) = generate_grids(1, layout=layout, seed=1)
    assert list(solve_many([grid, PUZZLE, grid, PUZZLE])) == [grid, SOLUTION, grid, SOLUTION]
    assert list(count_many([grid] * 40 + [PUZZLE] * 40)) == [1] * 80


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("good", [0, 5, 16, 1000])
def test_the_results_before_an_error_in_the_input_are_kept(workers, good):
    def puzzles():
        yield from [PUZZLE] * good
        raise OSError("the disk is gone")

    results = []
    with pytest.raises(OSError, match="is gone"):
        results.extend(solve_many(puzzles(), workers=workers))
    assert results == [SOLUTION] * good


def test_threads_share_the_values_of_flattened_lists():
    def lists():
        for start in range(0, 600, 20):
            time.sleep(1e-3)  # so that the other threads come to wait for this list
            yield list(range(start, start + 20))
            yield []

    assert sorted(in_threads(flattened(lists()), 4, pause=1e-4)) == list(range(600))


def test_threads_share_the_results():
    results = in_threads(solve_many([PUZZLE, CLASH] * 20_000, workers=2), 3)
    assert (len(results), results.count(SOLUTION)) == (40_000, 20_000)


@pytest.mark.parametrize("allowed", [0, 1])
def test_fewer_threads_serve_if_no_more_can_start(monkeypatch, allowed):
    start, started = threading.Thread.start, itertools.count()

    def start_a_few(thread):
        if next(started) >= allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_a_few)
    assert list(solve_many([PUZZLE, CLASH] * 500, workers=8)) == [SOLUTION, None] * 500


def test_an_unfinished_iterator_leaves_no_thread_running_at_exit():
    code = """
atexit.register(lambda: print(threading.active_count()))  # This runs after our own handler.
from dlx_sudoku import count_many
counts = count_many([PUZZLE] * 16 + ["." * 81] * 99, limit=None, workers=2)
print(next(counts))
"""
    assert run_python(code).split() == ["1", "1"]


def test_a_hexadecimal_string_is_not_read_in_the_symbols_of_another():
    (usual,) = generate_grids(1, layout=Layout(size=16), seed=1)
    hexadecimal = str(usual).replace("G", "0")
    assert list(count_many([str(usual)] * 20 + [hexadecimal], errors="none"))[-2:] == [1, None]


def test_pencil_marks_are_honored():
    empty = Sudoku("." * 81)
    one = Sudoku("." * 81, candidates=[[{d} for d in row] for row in Sudoku(SOLUTION).rows])
    none = Sudoku(PUZZLE, candidates=[[None, None, {1, 2}, *[None] * 6]] + [[None] * 9] * 8)
    puzzles = [one, empty, none, str(one), PUZZLE, str(none)] * 5
    assert list(count_many(puzzles)) == [1, 2, 0, 1, 1, 0] * 5
    assert list(solve_many(puzzles))[2:6] == [None, SOLUTION, SOLUTION, None]


def test_each_sudoku_keeps_its_own_cages():
    puzzles = [
        Sudoku("." * 16, layout=Layout(size=4, cages=[(digit, [(0, 0)])])) for digit in (1, 2, 3, 4)
    ]
    assert [(s.cells[0], s.layout) for s in solve_many(puzzles)] == [
        (k, puzzle.layout) for k, puzzle in enumerate(puzzles, start=1)
    ]
