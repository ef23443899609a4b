"""A whole book from any puzzles: checked, graded, sorted, and given a title page and the rules."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import chain, groupby, islice
from typing import Any, BinaryIO, NamedTuple, Unpack

from dlx_sudoku.drawing.pages import MOST_PICTURES, Album, millimeters
from dlx_sudoku.errors import InputError, counted, flag, in_words, whole_number
from dlx_sudoku.runtime.files import Path, replacing
from dlx_sudoku.runtime.job import Job, Settings
from dlx_sudoku.runtime.lazy import lazily
from dlx_sudoku.runtime.pipeline import in_order
from dlx_sudoku.sudoku import Sudoku, marks_of
from dlx_sudoku.sudoku_model.layout import Layout, replaced, rules_in_words, uses_digits
from dlx_sudoku.sudoku_model.layout.pictures import picture_of
from dlx_sudoku.sudoku_tools.grading import Difficulty
from dlx_sudoku.sudoku_tools.grading.deducing import difficulty_of, label, needs_trial, rating_of

LONGEST_TITLE = 200
LONGEST_LEGEND = 130  # A longer legend is replaced by a reference to the page of rules.


def write_book(
    puzzles: Iterable[Sudoku | str],
    path: Path | BinaryIO,
    *,
    title: str = "Sudoku",
    author: str = "",
    first_number: int = 1,
    sort: bool = True,
    trial_and_error: bool = False,
    paper: str = "a4",
    per_page: int | None = None,
    gutter: str = "5mm",
    **settings: Unpack[Settings],
) -> None:
    """Write a PDF book in black ink: a title page, the rules, the puzzles and their solutions.

    Solving and rating take `timeout`, `workers`, `progress` and `engine` as `Problem` does.

    Args:
        puzzles: Up to 5,000, of any sizes and variants.
        path: The file, which appears whole or not at all; or an open binary file.
        title: Plain text, for the title page.
        author: Likewise.
        first_number: The number of the first puzzle.
        sort: Whether to order the puzzles by level, and within a level by rating. Levels get
            headings whenever they come in order.
        trial_and_error: Whether to take puzzles that no technique solves. Their captions say so.
        paper: "a4", "a5", "letter", or a size such as "6x9in" or "148x210mm".
        per_page: 1, 2, 4 or 6 puzzles. By default, as many as leave room to write.
        gutter: The extra margin on the side where a page is bound, such as "0.25in".

    Raises:
        InputError: If any puzzle does not have exactly one solution, or needs trial and error
            unasked. The message gives their positions, from 1, and nothing is written.
    """
    from dlx_sudoku.sudoku_tools.books import pdf

    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError("expected an iterable of puzzles; to read a file, use read_sudokus")
    title, author = _composed(title, "title"), _composed(author, "author")
    pdf.check_font("".join(f"{title} {author}".split()))
    first, margin = whole_number(first_number, "first_number"), millimeters(gutter, "the gutter")
    sort, trial_and_error = flag(sort, "sort"), flag(trial_and_error, "trial_and_error")
    album = Album("pdf", paper, per_page, margin, first)
    listed = list(islice(puzzles, MOST_PICTURES["pdf"] + 1))
    album.check_room(len(listed))
    graded = _graded(listed, trial_and_error, Job(**settings))
    if sort:
        graded.sort(key=lambda one: (one.level, one.rating))
    levels = [one.level for one in graded]
    has_headings = levels == sorted(levels)
    for level, rating, puzzle, solution in graded:
        picture = picture_of(puzzle.layout, puzzle.cells, puzzle.cells, marks_of(puzzle))
        if len(picture.legend) > LONGEST_LEGEND:
            picture = picture._replace(legend="Further rules apply: see the rules, from page 2.")
        uncaged = replaced(puzzle.layout, cages=None)  # Cages would crowd a small picture.
        answer = picture_of(uncaged, solution, puzzle.cells)
        album.add(picture, label(level, rating), answer, str(level).capitalize() * has_headings)
    contents = counted(len(levels), f"{min(levels)} puzzle")
    if len(set(levels)) > 1:
        contents = f"{len(levels):,} puzzles, from {min(levels)} to {max(levels)}"
    cover = pdf.title_page(title, contents, author, album.size)
    rules = pdf.rule_pages(_rules([one.puzzle.layout for one in graded], first), album.size)
    document = pdf.pdf(chain(rules, album.pages()), cover, margin, title, author)
    with nullcontext(path) if hasattr(path, "write") else replacing(path) as file:
        file.write(document)


class _Graded(NamedTuple):
    level: Difficulty
    rating: float
    puzzle: Sudoku
    solution: bytes


def _graded(puzzles: list[Sudoku | str], trial_and_error: bool, job: Job) -> list[_Graded]:
    """Solve and grade the puzzles, or raise an error that names those that no book can have."""
    settings: dict[str, Any] = {"timeout": job.deadline, "workers": 1, "engine": job.engine}

    def assess(given: Sudoku | str) -> _Graded | str:
        try:
            puzzle = given if isinstance(given, Sudoku) else Sudoku(given)
        except InputError as error:
            return f"cannot be read: {error}"
        if (solution := puzzle.solve(**settings)) is None:
            return f"has no solution: {puzzle.explain(**settings)}"
        if puzzle.count(2, **settings) > 1:
            return "has more than one solution"
        if 0 not in puzzle.cells:
            return "is a finished grid"
        rating = rating_of(puzzle, stage := Job(**settings))
        if needs_trial(rating) and not trial_and_error:
            return "needs trial and error, which trial_and_error=True allows"
        return _Graded(difficulty_of(puzzle, stage), rating, puzzle, solution.cells)

    if not puzzles:
        raise InputError("a book holds at least one puzzle")
    with closing(in_order(assess, puzzles, job.workers, job.deadline)) as results:
        assessed = list(lazily(job, ([result] for result in results), len(puzzles)))
    if faults := [f"puzzle {k} {why}" for k, why in enumerate(assessed, 1) if isinstance(why, str)]:
        more = [f"and {len(faults) - 20:,} more"] * (len(faults) > 20)
        raise InputError("no book was written: " + "; ".join(faults[:20] + more))
    return [one for one in assessed if isinstance(one, _Graded)]


def _rules(layouts: Sequence[Layout], first: int) -> Iterator[tuple[str, str]]:
    """Yield the rules of a book, each set under a heading that says which puzzles have it."""
    users: dict[str, list[int]] = {}
    for number, layout in enumerate(layouts, first):
        n = layout.size
        written = f"the digits from 1 to {n} are written {in_words(layout.symbols, n)}"
        cage = "a cage is a dashed outline, with its total in a corner"
        clauses = [written] * (not uses_digits(layout)) + [cage] * bool(layout.cages)
        for clause in clauses + rules_in_words(layout):
            users.setdefault(f"{clause[0].upper()}{clause[1:]}.", []).append(number)
    everyone = tuple(range(first, first + len(layouts)))
    sizes = {layout.size for layout in layouts}
    digits = f"from 1 to {max(sizes)}" if len(sizes) == 1 else "from 1 up to the grid's width"
    sentences: dict[tuple[int, ...], list[str]] = {
        everyone: [
            f"Fill the empty cells with the digits {digits}, so that every row, every column and "
            "every area within thick lines holds each digit once. There is just one solution."
        ]
    }
    for sentence, numbers in users.items():
        sentences.setdefault(tuple(numbers), []).append(sentence)
    for some, shared in sentences.items():
        yield "All puzzles" if some == everyone else _numbers_in_words(some), " ".join(shared)


def _numbers_in_words(numbers: Sequence[int]) -> str:
    """Such as "Puzzles 1 to 5, 8 and 9"."""
    words: list[object] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"Puzzle{'s' * (len(numbers) > 1)} {in_words(words, len(words))}"


def _composed(text: str, name: str) -> str:
    """A title or an author, with its accents composed as the font has them."""
    if not isinstance(text, str) or len(text) > LONGEST_TITLE:
        raise InputError(f"the {name} must be a text of up to {LONGEST_TITLE} characters")
    return unicodedata.normalize("NFC", text)
