"""Fixtures: every engine and kernel, and the real command."""

import os
import signal
import subprocess
import sys
import warnings
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile

import pytest
from coverage import Coverage
from hypothesis import HealthCheck, settings

from dlx_sudoku.cli import main
from dlx_sudoku.runtime.engine import core, default_target
from dlx_sudoku.search.questions import listing
from dlx_sudoku.search.questions.listing import TINY_ENTRIES

TARGETS = [target.name for target in core.targets()] if default_target() else []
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


def pytest_configure(config):
    # pytest-cov starts two tracers in each parallel worker, and `no_cover` pauses only the second.
    if hasattr(config, "workerinput") and (first := Coverage.current()):
        first.stop()


def pytest_runtest_setup(item):
    for marker, applies in [("posix", os.name == "posix"), ("linux", sys.platform == "linux")]:
        if item.get_closest_marker(marker) and not applies:
            pytest.skip(f"It needs {marker}.")


def pytest_report_header():
    return f"compiled targets: {', '.join(TARGETS) or None}"


@pytest.fixture
def use(monkeypatch):
    """Call it to switch to an engine, and to make the core take the paths that it names."""
    search = core.Search

    def switch(name, **forced):
        monkeypatch.setenv("DLX_SUDOKU_ENGINE", name)
        monkeypatch.setattr(core, "Search", partial(search, **forced))
        # A tiny problem skips the portfolio. Only the paths that force nothing let it.
        is_plain = forced == {"dense": None, "kernel": None}
        monkeypatch.setattr(listing, "TINY_ENTRIES", TINY_ENTRIES if is_plain else -1)
        default_target.cache_clear()

    yield switch
    default_target.cache_clear()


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
    """Runs the command in an empty folder, which is also the test's.

    A new process takes far longer to start than most runs take, so one is used only if the test
    passes `env` or an argument of `subprocess.run`.
    """
    monkeypatch.chdir(tmp_path)

    def run(*args, stdin="", status=0, env=None, **more):
        args = list(map(str, args))
        if env is None and not more:
            done = run_in_this_process(args, stdin)
        else:
            done = subprocess.run(
                [*COMMAND, *args],
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                env=os.environ | (env or {}),
                timeout=120,
                **more,
            )
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


def capped(resource_name, limit):
    """A `preexec_fn` that sets one of a child process's limits."""
    import resource

    return partial(resource.setrlimit, getattr(resource, resource_name), (limit, limit))


class Running(subprocess.Popen):
    """The command in another process, which can be sent a signal on every system."""

    # Windows cannot send one process a signal. It delivers Ctrl-C on a new thread, as this does.
    RELAY = """
import os, signal, threading
from dlx_sudoku.cli import command
threading.Thread(target=lambda: signal.raise_signal(os.read(0, 1)[0]), daemon=True).start()
command()
"""

    def __init__(self, *args):
        program = COMMAND if os.name == "posix" else [sys.executable, "-c", self.RELAY]
        super().__init__([*program, *args], 0, stdin=subprocess.PIPE, stderr=subprocess.PIPE)

    def send_signal(self, number):
        if os.name == "posix":
            super().send_signal(number)
        else:
            self.stdin.write(bytes([number]))


def run_in_this_process(args, stdin):
    """Like `subprocess.run` on the command, with temporary files as its standard streams."""
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        stack.enter_context(warnings.catch_warnings(action="default"))
        stack.callback(sys.set_int_max_str_digits, sys.get_int_max_str_digits())
        files = {}
        for name, text in {"stdin": stdin, "stdout": "", "stderr": ""}.items():
            file = files[name] = stack.enter_context(TemporaryFile("w+", encoding="utf-8"))
            file.buffer.raw.name = f"<{name}>"
            file.write(text)
            file.seek(0)
            patch.setattr(sys, name, file)
        try:
            status = main(args)
        except SystemExit as stop:
            status = stop.code
        if status > 128:  # The command caught a signal that was meant for pytest.
            raise KeyboardInterrupt
        for name in ("stdout", "stderr"):
            files[name].seek(0)
        return subprocess.CompletedProcess(
            args, status, files["stdout"].read(), files["stderr"].read()
        )
