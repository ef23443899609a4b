"""Where results go: a file that appears whole or not at all, a pipe, or a terminal."""

import errno
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, BinaryIO

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import PICTURE_FORMATS
from dlx_sudoku.cli.inputs import same_file
from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.files import replacing

if TYPE_CHECKING:
    from dlx_sudoku.drawing import Picture


class Output:
    """The results of one run.

    Attributes:
        format: The one that was asked for; otherwise "drawn" on a terminal, and "line" elsewhere.
        keep: Set it to False to leave an output file as it was.
    """

    def __init__(self, file: BinaryIO, args: Namespace, display: Display) -> None:
        self._file, self._display, self._on_terminal = file, display, file.isatty()
        self.format: str = args.format or ("drawn" if self._on_terminal else "line")
        self._may_switch = not args.format
        self.keep = True
        self._parted = False
        self._console: Any = None
        self._album = None
        if self.format == "pdf" and self._on_terminal:
            raise InputError("a PDF is not for a terminal; name a file with -o")
        if self.format in PICTURE_FORMATS:
            from dlx_sudoku.cli.album import Album

            self._album = Album(args)

    @property
    def has_pictures(self) -> bool:
        """Whether results are drawn, on a terminal or on pages."""
        return self.format in ("drawn", *PICTURE_FORMATS)

    def write(self, text: bytes | memoryview | str) -> None:
        """Write text. On a terminal, it takes the place of the progress bar, and shows at once."""
        self._may_switch = False
        if self._on_terminal:
            self._display.make_room()
        self._file.write(text.encode(errors="backslashreplace") if isinstance(text, str) else text)
        if self._on_terminal:
            self.flush()

    def switch_to_jsonl(self, what: str) -> None:
        """Write jsonl instead, since the format cannot hold `what`.

        It is an error if the user chose the format, or if something has been written in it.
        """
        why = f"the {self.format} format cannot hold {what}"
        if not self._may_switch:
            raise InputError(f"{why}; use --format jsonl, csv, svg or pdf")
        self._display.note(f"written as jsonl, since {why}")
        self.format = "jsonl"

    def paragraph(self, text: bytes | memoryview | str) -> None:
        """Write text, with an empty line between it and the paragraph before."""
        if self._parted:
            self.write(b"\n")
        self._parted = True
        self.write(text)

    def draw(self, *renderables: Any) -> None:
        """Write with rich, in color."""
        from rich.console import Console

        self._console = self._console or Console(highlight=False, markup=False, emoji=False)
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
        if self._album:
            self._album.expect(pictures)

    def add_picture(
        self, picture: "Picture | None", caption: str = "", solution: "Picture | None" = None
    ) -> None:
        """Put a picture on the sheet or in the book, which is written at the end."""
        assert self._album, "only the picture formats take pictures"
        self._album.add(picture, caption, solution)

    def flush(self) -> None:
        """Pass on what has been written."""
        self._file.flush()

    def finish(self) -> None:
        """Write what had to wait for the end."""
        if self._album:
            self.write(self._album.document())
        self.flush()


class _Unwanted(Exception):
    """Unwinds past `replacing`, so that the old file stays."""


@contextmanager
def open_output(
    args: Namespace, display: Display, spared: Iterable[str | None] = ()
) -> Iterator[Output]:
    """Open the output that the arguments ask for. Refuse to replace any of the `spared` files.

    A spared name may be "-", for the file that standard input comes from.
    """
    if (args.per_page or args.paper) and args.format not in PICTURE_FORMATS:
        raise InputError("--per-page and --paper need --format pdf or svg")
    if args.output in (None, "-"):
        if sys.stdout is None:
            raise InputError("standard output is closed")
        # Reopening standard output gives it a buffer, even under `python -u`.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            output = Output(stdout, args, display)
            yield output
            output.finish()
        return
    if any(name and same_file(name, args.output) for name in spared):
        raise InputError(f"the output would replace {args.output}, which this command reads")
    with suppress(_Unwanted), replacing(args.output) as file:
        output = Output(file, args, display)
        yield output
        output.finish()
        if not output.keep:
            display.say(f"dlx-sudoku: {args.output} is left as it was")
            raise _Unwanted
    if output.keep:
        _report(args, display, output.format)


def _report(args: Namespace, display: Display, written: str) -> None:
    """Tell the user what they may not expect about the file that was written."""
    if args.course:
        display.note(f"wrote {args.output}")
    suffix = os.path.splitext(args.output)[1][1:].lower()
    named = "jsonl" if suffix in ("json", "ndjson") else suffix
    if named in args.formats and named != written and (args.course or not args.format):
        display.say(
            f"dlx-sudoku: {args.output} is in the {written} format, since its name does not "
            f"choose one; add --format {named}"
        )
