"""Runs every example: in the README, the manual, the docstrings and examples/."""

import doctest
import os
import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import dlx_sudoku

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENV = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python_blocks(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner().run(test) == (0, len(test.examples))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
@pytest.mark.no_cover
@pytest.mark.posix
def test_console_blocks(page, tmp_path):
    for entry in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, expected = entry.split("\n", 1)
        output = subprocess.check_output(
            ["bash", "-eo", "pipefail", "-c", command], cwd=tmp_path, env=ENV, text=True
        )
        assert output == expected, command


@pytest.mark.no_cover
@pytest.mark.posix
def test_the_cluster_commands(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = str(free.getsockname()[1])
    (script,) = blocks(ROOT / "docs" / "long-searches.md", "sh")
    lines = script.replace("HOST", "127.0.0.1").replace("8786", port).splitlines()
    *servers, count = (shlex.split(line, comments=True) for line in lines)
    (tmp_path / "problem.dlx").write_text("a b\na\nb\na b\n")
    with ExitStack() as stack:
        for server in servers:
            process = stack.enter_context(subprocess.Popen(server, cwd=tmp_path, env=ENV))
            stack.callback(process.terminate)
        assert subprocess.check_output(count, cwd=tmp_path, env=ENV, timeout=100) == b"2\n"


def test_docstrings():
    # Public classes name the package as their module, so doctest would not find them by module.
    public = {name: getattr(dlx_sudoku, name) for name in [*dlx_sudoku.__all__, "rules"]}
    runner, finder = doctest.DocTestRunner(), doctest.DocTestFinder()
    for owner in public.values():
        for test in finder.find(owner, module=False, globs=public | vars(dlx_sudoku.rules)):
            runner.run(test)
    assert runner.failures == 0
    sources = (path.read_text("utf-8") for path in ROOT.glob("dlx_sudoku/**/*.py"))
    assert runner.tries == sum(text.count(">>> ") for text in sources)


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    listed = re.findall(r"::: dlx_sudoku\.(\w+)", page)
    assert sorted(listed) == sorted([*dlx_sudoku.__all__, "rules"])
    for kind in (dlx_sudoku.Problem, dlx_sudoku.Model, dlx_sudoku.Sudoku):
        listed += [name for name in vars(kind) if name[0] != "_" and callable(getattr(kind, name))]
    assert [name for name in listed if f"`{name}`" not in page] == []


RESULTS = {
    "aztec_diamond": "a tiling by 110 dominoes\n",
    "calendar_puzzle": "hardest: 10/6, with 7 solutions\neasiest: 1/25, with 216 solutions\n",
    "euler_squares": "order 10: 100 different pairs of symbols\n",
    "heat_map": "36028797018963968 tilings; the middle is level in 50% of them\n",
    "killer_sudoku": "2 1 6 9 8 3 4 5 7\n1 solution\n",
    "kakuro": " /31    4     8     2     7     9     1  \n",
    "nonogram": ". # # . . . # # .\n# # # # . # # # #\n# # # # # # # # #\n# # # . # . # # #\n",
    "pentomino_corners": "2,252 tilings, or 563 up to symmetry\n",
    "samurai": "\n1 solution\n",
    "langford": "[1, 1, 0, 0, 26, 150, 0, 0, 17792, 108144]\n",
    "queens": "92 solutions\n",
    "rota": ", and none costs less than ",
    "sudoku_grids": "44 kinds of band; 6,670,903,752,021,072,936,960 grids\n",
    "word_squares": "6 squares\n",
}


@pytest.mark.parametrize("path", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.stem)
@pytest.mark.no_cover
def test_examples(path):
    assert RESULTS[path.stem] in subprocess.check_output([sys.executable, path], text=True)
