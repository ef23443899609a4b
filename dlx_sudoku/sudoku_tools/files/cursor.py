"""A place in a file's text, which is held one piece at a time."""

from collections.abc import Callable, Iterator
from typing import Any, TextIO

from dlx_sudoku.errors import InputError
from dlx_sudoku.runtime.engine import core
from dlx_sudoku.runtime.files import Path, name_of, read_pieces
from dlx_sudoku.sudoku_tools.files.entry import Entry, Kind

LONGEST_LINE, LARGEST_DOCUMENT = 1 << 20, 1 << 28  # Both count characters.


class Cursor:
    """Gives out a file's text as lines, as stretches of plain records, or whole."""

    def __init__(self, source: Path | TextIO) -> None:
        self.name, self._pieces = name_of(source), read_pieces(source, LARGEST_DOCUMENT)
        self.piece, self._ascii, self._at = next(self._pieces, ""), b"", 0
        self.lines = self.characters = 0  # This many have been given out.
        self._most = LONGEST_LINE  # The next scan may take this many records.

    def peek(self) -> str:
        """Return the next line with its line end, or "" at the end of the file."""
        if self._at == len(self.piece):
            self.piece, self._ascii, self._at = next(self._pieces, ""), b"", 0
        return self.piece[self._at : self.piece.find("\n", self._at) + 1]

    def next_line(self, is_json: bool = False) -> str:
        """Return what `peek` does, and move past it. A line of JSON may be a whole document."""
        if len(line := self.peek()) > LONGEST_LINE and not is_json:
            raise InputError(f"a line is longer than {LONGEST_LINE:,} characters")
        self._advance(1, len(line))
        return line

    def take(
        self, delimiter: str, names: list[str], size: int, check: Callable[..., Any] | None
    ) -> Iterator[Entry]:
        """Yield the records from here on that `scan` in native/bindings/text.cpp reads.

        `check` takes the cells and stored solutions of those that may hold something unread, and
        answers as `first_failure` does. A record that fails is left to the reader in Python.
        """
        failed = None
        while not failed and self.peek():
            # Each character that is not ASCII becomes one "?", so that positions stay the same.
            self._ascii = self._ascii or self.piece.encode("ascii", "replace")
            arguments = delimiter, names, size, self._ascii, self._at
            cells, end, height, positions, *doubtful = core.scan(*arguments, self._most)
            if check and positions and (failed := check(*doubtful)):
                cells, end, *_ = core.scan(*arguments, positions[failed[0]])
            # After a failure the scans start short again, so that little is checked in vain.
            self._most = 1 if failed else min(2 * self._most, LONGEST_LINE)
            if not cells:
                return
            first = self.lines + 1
            self._advance(len(cells) // size**2 * height, end - self._at)
            yield Entry(Kind.PUZZLE, cells, lines=range(first, self.lines + 1, height))

    def whole(self) -> str:
        """Return all the text, and stay at its start."""
        pieces, length = [self.piece], len(self.piece)
        for piece in self._pieces:
            pieces.append(piece)
            if (length := length + len(piece)) > LARGEST_DOCUMENT:
                raise InputError(f"a document may have at most {LARGEST_DOCUMENT:,} characters")
        self.piece = "".join(pieces)
        return self.piece

    def _advance(self, lines: int, characters: int) -> None:
        self.lines += lines
        self.characters += characters
        self._at += characters
