"""The pictures of a run that is to be printed, as an SVG sheet or a PDF book."""

from argparse import Namespace

from dlx_sudoku.drawing import Picture, sheet
from dlx_sudoku.drawing.pages import paper_size
from dlx_sudoku.errors import InputError
from dlx_sudoku.sudoku_tools.books.pdf import MOST_PUZZLES, book, check_book

MOST_PICTURES = {"svg": 1200, "pdf": MOST_PUZZLES}  # They are all held in memory until the end.


class Album:
    """Numbers the pictures as they come, and lays them out on pages at the end."""

    def __init__(self, args: Namespace) -> None:
        self._format = args.format
        self._pages = {"per_page": args.per_page, "paper": args.paper or "a4"}
        self._pictures: list[tuple[Picture | None, str]] = []
        self._solutions: list[tuple[Picture | None, str]] = []
        paper_size(self._pages["paper"])  # A wrong size is refused before the work.
        if self._format == "pdf":
            check_book(args.symbols or "")

    def expect(self, pictures: int) -> None:
        """Raise an error if this many pictures are too many."""
        if pictures > (most := MOST_PICTURES[self._format]):
            raise InputError(f"--format {self._format} holds at most {most:,} pictures")

    def add(self, picture: Picture | None, caption: str, solution: Picture | None) -> None:
        """Add a picture, or just a caption. A solution goes at the back of a book."""
        number = len(self._pictures) + 1
        self.expect(number)
        self._pictures.append((picture, f"{number}. {caption}".rstrip(". ")))
        if solution:
            self._solutions.append((solution, str(number)))

    def document(self) -> bytes | str:
        """The whole file, which is empty if there is nothing to show."""
        if not self._pictures:
            return b""
        if self._format == "pdf":
            return book(self._pictures, self._solutions, **self._pages)
        return sheet(self._pictures, **self._pages)
