"""Text files in, and whole-or-nothing files out."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TextIO

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.foreign import FILES, foreign_format

Path = str | os.PathLike[str]

# These paths name an open stream, even if that leads to a regular file.
STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def name_of(source: Path | TextIO) -> str:
    """What to call a file in a message."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return "<stdin>" if source is sys.stdin else str(getattr(source, "name", "<text>"))


def read_pieces(source: Path | TextIO, longest_line: int) -> Iterator[str]:
    """Yield the text of a file in large pieces, each of which ends with a newline."""
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "readline"):
        raise InputError(f"expected a path or an open text file, not {type(source).__name__}")
    name = name_of(source)
    try:
        if isinstance(source, str | os.PathLike):
            # Bytes that are not UTF-8 stay distinct, so two names never become one.
            with open(source, encoding="utf-8-sig", errors="backslashreplace") as file:
                yield from _pieces(file, name, longest_line)
        else:
            yield from _pieces(source, name, longest_line)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error
    except UnicodeError as error:
        raise InputError(f"{name}: {error}") from error


def _pieces(file: TextIO, name: str, longest_line: int) -> Iterator[str]:
    is_first = True
    while piece := file.read(1 << 20):
        if not isinstance(piece, str):
            raise InputError(f"{name}: open the file in text mode")
        if is_first and (format := foreign_format(FILES, piece[:10_000])):
            raise InputError(f"{name}: this is {format}")
        is_first = False
        if "\0" in piece:
            raise InputError(f"{name}: this is UTF-16 or a binary file; save it as UTF-8 text")
        end = file.readline(longest_line)
        if len(end) == longest_line:
            raise InputError(f"{name}: a line is longer than {longest_line:,} characters")
        piece = (piece + end).replace("\ufeff", "")  # Joined files keep their byte order marks.
        if "\r" in piece:
            piece = piece.replace("\r\n", "\n").replace("\r", "\n")
        yield piece if piece.endswith("\n") else piece + "\n"


@contextmanager
def replacing(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only if the block ends without an error.

    Devices and pipes are written directly, and a read-only file is refused. With `durable`, the
    file also survives a power cut.
    """
    if not os.path.basename(path):
        raise InputError(f"{os.fspath(path)!r} is not the name of a file")
    mode = os.stat(path).st_mode if os.path.exists(path) else None
    is_stream = os.path.abspath(path).startswith(STREAMS)
    if is_stream or (mode is not None and not stat.S_ISREG(mode)):
        with naming_errors(path), open(path, "ab") as file:
            yield file
        return
    # A rename needs permission only for the folder, so that of the file is checked here.
    if mode is not None and not (mode & WRITABLE and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "Permission denied: it is read-only", os.fspath(path))
    target = os.path.realpath(path)  # Keep a symbolic link, and replace what it points to.
    draft = os.path.join(os.path.dirname(target), f".dlx-sudoku-{os.urandom(6).hex()}.tmp")
    try:
        with naming_errors(path, draft):
            with open(draft, "xb") as file:
                if mode is not None:
                    os.chmod(draft, stat.S_IMODE(mode))
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


@contextmanager
def naming_errors(path: Path, draft: str | None = None) -> Iterator[None]:
    """Put the path into an OSError that names no file, as when a write fails, or only the draft."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, draft):
            error.filename = os.fspath(path)
        raise
