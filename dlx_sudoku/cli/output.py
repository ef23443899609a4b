"""Where results go: a file that appears whole or not at all, a pipe, or a terminal."""

import errno
import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, BinaryIO

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import PICTURE_FORMATS
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import naming_errors, replacing

if TYPE_CHECKING:
    from dlx_sudoku.drawing.pages import Album

# A file whose name ends like one of these is expected to be in that format.
SUFFIXES = {
    "csv", "jsonl", "svg", "pdf", "json", "tsv", "xml", "html", "htm", "xls", "xlsx", "ods", "doc",
    "docx", "odt", "rtf", "ps", "eps", "png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff",
    "zip", "tar", "gz", "bz2", "xz", "zst", "7z", "npy", "npz", "parquet", "pickle", "pkl",
}  # fmt: skip


class Output:
    """The results of one run.

    Attributes:
        format: The one that was asked for; otherwise "drawn" on a terminal, and "line" elsewhere.
        is_chosen: Whether the user asked for the format.
        is_empty: Whether nothing has been written yet.
        keep: Set it to False to leave an output file as it was.
        album: In the formats svg and pdf, it collects the pictures, which are written at the end.
    """

    album: "Album"

    def __init__(self, file: BinaryIO, args: Namespace, display: Display) -> None:
        self._file, self._display, self._on_terminal = file, display, file.isatty()
        self.format: str = args.format or ("drawn" if self._on_terminal else "line")
        self.is_chosen = bool(args.format)
        self.is_empty = self.keep = True
        self._has_paragraphs = False
        self._console: Any = None
        if self.format == "pdf":
            from dlx_sudoku.sudoku_tools.books.pdf import check_font

            if self._on_terminal:
                raise InputError("a PDF is not for a terminal; name a file with -o")
            check_font(args.symbols or "")
        if self.format in PICTURE_FORMATS:
            from dlx_sudoku.drawing.pages import Album

            self.album = Album(self.format, args.paper or "a4", args.per_page)

    @property
    def has_pictures(self) -> bool:
        """Whether results are drawn, on a terminal or on pages."""
        return self.format in ("drawn", *PICTURE_FORMATS)

    def write(self, text: bytes | memoryview | str) -> None:
        """Write text. On a terminal, it takes the place of the progress bar, and shows at once."""
        self.is_empty = False
        if self._on_terminal:
            self._display.make_room()
        self._file.write(text.encode(errors="backslashreplace") if isinstance(text, str) else text)
        if self._on_terminal:
            self.flush()

    def paragraph(self, text: bytes | memoryview | str) -> None:
        """Write text, with an empty line between it and the paragraph before."""
        if self._has_paragraphs:
            self.write(b"\n")
        self._has_paragraphs = True
        self.write(text)

    def draw(self, *renderables: Any) -> None:
        """Write with rich, in color."""
        from rich.console import Console, detect_legacy_windows

        if not self._console:
            # An old Windows console would show the escape codes for colors as text.
            colors: Any = None if detect_legacy_windows() else "auto"
            self._console = Console(color_system=colors, highlight=False, markup=False, emoji=False)
        with self._console.capture() as captured:
            for renderable in renderables:
                self._console.print(renderable, crop=False)
        self.write(captured.get())

    def reserve(self, size: int) -> None:
        """Claim the exact size of an output file: it is faster, and a full disk shows at once."""
        if self._file.mode == "xb" and hasattr(os, "posix_fallocate"):
            try:
                os.posix_fallocate(self._file.fileno(), 0, size)
            except OSError as error:  # Any other error means that the file system cannot reserve.
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise

    def expect(self, pictures: int) -> None:
        """Refuse a sheet or a book with too many pictures, before the work of making them."""
        if self.format in PICTURE_FORMATS:
            self.album.check_room(pictures)

    def flush(self) -> None:
        """Pass on what has been written."""
        self._file.flush()

    def finish(self) -> None:
        """Write the album, if there is one."""
        if self.format == "svg" and self.album:
            self.write(self.album.svg())
        elif self.format == "pdf" and self.album:
            from dlx_sudoku.sudoku_tools.books.pdf import pdf

            self.write(pdf(self.album.pages()))
        self.flush()


def chosen_format(args: Namespace) -> str | None:
    """Return the format that `--format` names, or else the one that the output file's name says."""
    suffix = os.path.splitext(args.output or "")[1][1:].lower()
    suffix = "jsonl" if suffix == "ndjson" else suffix
    if args.format or suffix not in SUFFIXES:
        return args.format or getattr(args, "default_format", None)
    if suffix not in args.formats:
        formats = ", ".join(args.formats)
        raise InputError(f"{args.output}: {args.command} writes no {suffix}, only {formats}")
    return suffix


class _Unwanted(Exception):
    """Unwinds past `replacing`, so that the old file stays."""


@contextmanager
def open_output(args: Namespace, display: Display, inputs: Iterable[str]) -> Iterator[Output]:
    """Open the output that the arguments ask for, unless it is one of the files that are read.

    An input of "-" is standard input. If the run writes nothing, an old output file stays.
    """
    if (args.per_page or args.paper) and args.format not in PICTURE_FORMATS:
        raise InputError("--per-page and --paper need --format pdf or svg")
    if args.output in (None, "-"):
        if sys.stdout is None:
            raise InputError("standard output is closed")
        if any(_is_same_file(name, sys.stdout.fileno()) for name in inputs):
            raise InputError("standard output goes to a file that this command reads")
        # Reopening standard output gives it a buffer, even under `python -u`.
        with (
            naming_errors("standard output"),
            open(sys.stdout.fileno(), "wb", closefd=False) as stdout,
        ):
            output = Output(stdout, args, display)
            yield output
            output.finish()
        return
    if any(_is_same_file(name, args.output) for name in inputs):
        message = f"the output would replace {args.output}, which this command reads"
        raise InputError(f"{message}; name another file with -o")
    with suppress(_Unwanted), replacing(args.output) as file:
        output = Output(file, args, display)
        yield output
        output.finish()
        if output.is_empty or not output.keep:
            fate = "is left as it was" if os.path.exists(args.output) else "was not written"
            display.say(f"dlx-sudoku: {args.output} {fate}")
            raise _Unwanted
        if args.course:
            display.note(f"wrote {args.output}")


def _is_same_file(name: str, output: str | int) -> bool:
    """Whether an input is the same regular file as the output, which is a path or a descriptor."""
    try:
        state = os.stat(sys.stdin.fileno() if name == "-" else name)
        return stat.S_ISREG(state.st_mode) and os.path.samestat(state, os.stat(output))
    except OSError:  # One of them does not exist yet, as a new checkpoint does not.
        return name != "-" and os.path.realpath(name) == os.path.realpath(str(output))
