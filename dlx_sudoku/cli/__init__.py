"""The `dlx-sudoku` command. `commands/` has a module for each subcommand."""

import gc
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from dlx_sudoku.cli.arguments import parse
from dlx_sudoku.cli.display import Display, Status
from dlx_sudoku.errors import DlxError, SearchTimeout


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    display = Display()
    handler = signal.signal(signal.SIGTERM, _terminate)
    try:
        with warnings.catch_warnings(), display:
            warnings.showwarning = lambda message, *_: display.say(f"warning: {message}")
            args = parse(list(sys.argv[1:] if argv is None else argv))
            display.quiet = args.quiet
            sys.set_int_max_str_digits(0)  # counts can be longer than the default allows
            import_module(f"{__name__}.commands.{args.command}").run(args, display)
    except SearchTimeout as error:
        display.complain(str(error), Status.OUT_OF_TIME)
    except DlxError as error:
        display.complain(str(error), Status.BAD_INPUT)
    except BrokenPipeError:
        pass  # the reader has seen enough
    except OSError as error:
        where = error.filename or "standard output"
        display.complain(f"{where}: {error.strerror or error}", Status.BAD_INPUT)
    except MemoryError:
        display.complain("out of memory", Status.BAD_INPUT)
    except KeyboardInterrupt:
        display.complain("interrupted", Status.INTERRUPTED)
    finally:
        signal.signal(signal.SIGTERM, handler)
    return int(display.status)


def command() -> NoReturn:
    """The installed command."""
    # Once glibc has freed one large block, it keeps smaller ones for reuse. Otherwise every batch
    # of grids would get fresh pages from the system, which costs more than filling them.
    bytes(1 << 24)
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    status = main()
    gc.freeze()  # or the collector spends 10 ms on what is about to go anyway
    sys.exit(status)


def _terminate(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)  # and so unwind, which removes a half-written file
