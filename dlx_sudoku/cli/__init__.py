"""The `dlx-sudoku` command. `commands/` has a module for each subcommand."""

import errno
import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from dlx_sudoku.cli.arguments import parse
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.cli.output import chosen_format
from dlx_sudoku.errors import DlxError, SearchTimeout

# By default each of these ends a process at once, which would leave a half-written file behind.
STOP_SIGNALS = (
    "SIGTERM",
    "SIGHUP",
    "SIGQUIT",
    "SIGALRM",
    "SIGXCPU",
    "SIGUSR1",
    "SIGUSR2",
    "SIGBREAK",
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    display = Display()
    try:
        with _unwinding_on_signals(), warnings.catch_warnings(), display:
            warnings.showwarning = lambda message, *_: display.say(f"warning: {message}")
            args = parse(list(sys.argv[1:] if argv is None else argv))
            args.format, display.quiet = chosen_format(args), args.quiet
            sys.set_int_max_str_digits(0)  # Counts can be longer than the default allows.
            import_module(f"{__name__}.commands.{args.command}").run(args, display)
    except SearchTimeout as error:
        display.complain(str(error), Status.OUT_OF_TIME)
    except DlxError as error:
        display.complain(str(error), Status.BAD_INPUT)
    except BrokenPipeError:
        pass  # The reader has seen enough.
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        if (error.errno, error.filename) != (errno.EINVAL, "standard output"):
            where = f"{error.filename}: " if error.filename else ""
            display.complain(f"{where}{error.strerror or error}", Status.BAD_INPUT)
    except MemoryError:
        display.complain("out of memory; fewer threads (-j) may need less", Status.BAD_INPUT)
    except KeyboardInterrupt:
        display.complain("interrupted", Status.INTERRUPTED)
    except Exception:  # Python itself would exit with status 1, which here means "no solution".
        sys.excepthook(*sys.exc_info())
        display.raise_status(Status.CRASHED)
    return int(display.status)


def command() -> NoReturn:
    """Run the installed command, and exit."""
    # Once glibc has freed one large block, it keeps smaller ones for reuse. Otherwise every batch
    # of grids would get fresh pages from the system, which costs more than filling them.
    bytes(1 << 24)
    gc.set_threshold(50_000)  # Otherwise the collector spends 3 ms during the imports.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    status = main()
    gc.freeze()  # Otherwise the collector spends 10 ms on freeing objects at exit.
    sys.exit(status)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn each stop signal into SystemExit, unless it is ignored (as under nohup) or handled."""
    numbers = [
        number
        for number in signal.Signals
        if number.name in STOP_SIGNALS and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in numbers:
        signal.signal(number, _unwind)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _unwind(number: int, _: object) -> NoReturn:
    # A closing terminal can send its signal twice, and the second must not cut the cleanup short.
    signal.signal(number, signal.SIG_IGN)
    raise SystemExit(128 + number)
