"""Fixtures: every engine and kernel, and the real command."""

import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from dlx_sudoku.search.engines import core as engines

TARGETS = [] if engines.MISSING_CORE else [target.name for target in engines.core.targets()]
COMMAND = [sys.executable, "-m", "dlx_sudoku"]

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_report_header():
    return f"compiled targets: {', '.join(TARGETS) or engines.MISSING_CORE}"


@pytest.fixture
def use(monkeypatch):
    """Call it to switch to an engine, and to make the core take the paths that it names."""
    search = engines.core.Search

    def switch(name, **forced):
        monkeypatch.setenv("DLX_SUDOKU_ENGINE", name)
        monkeypatch.setattr(engines.core, "Search", partial(search, **forced))
        engines._default_target.cache_clear()

    yield switch
    engines._default_target.cache_clear()


@pytest.fixture(params=["python", *TARGETS])
def engine(request, use):
    use(request.param)
    return request.param


@pytest.fixture(params=TARGETS)
def target(request, use):
    use(request.param)
    return request.param


@pytest.fixture
def each_path(use):
    """Call it to go through the Python engine, then each way of searching on each target."""

    def paths():
        use("python")
        yield "python"
        for name in TARGETS:
            for dense, kernel in [
                (None, None),
                (False, False),
                (True, False),
                (False, True),
                (True, True),
            ]:
                use(name, dense=dense, kernel=kernel)
                yield f"{name}, dense={dense}, kernel={kernel}"

    return paths


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in an empty folder, which is also the test's."""
    monkeypatch.chdir(tmp_path)

    def run(*args, stdin="", status=0, env=None, **more):
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            input=stdin,
            capture_output=True,
            text=True,
            env=os.environ | (env or {}),
            timeout=120,
            **more,
        )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
