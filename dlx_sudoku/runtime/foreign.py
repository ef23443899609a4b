"""The formats of other programs that dlx-sudoku does not read, so that an error can name them."""

import re

# Each pattern is searched for in the start of a file. A byte that is not UTF-8 arrives as "\\x8b".
FILES = {
    "a gzip file; unpack it first": r"\A\x1f\\x8b",
    "a bzip2, xz or zstd file; unpack it first": r"\A(BZh\d1AY&SY|\\xfd7zXZ|\(\\xb5/\\xfd)",
    "a zip file or a spreadsheet; unpack it, or save it as CSV": r"\APK\x03\x04",
    "a Parquet file; save it as CSV": r"\APAR1\x15",
    "a PDF file or a picture, and no text": r"\A(%PDF-\d|\\x89PNG|\\xff\\xd8\\xff)",
    "an MPS file, which dlx-sudoku cannot read": r"(?m)^ROWS\s*\n\s*[NELG]\s+\S+\s*\n",
}
# Each pattern is searched for in a line or a field.
PUZZLES = {
    "a link of SudokuMaker": r"sudokumaker\.app/\S{0,40}puzzle=|N4IgZg9gTgtghgFwGoFM",
    "a link of Penpa+": r"[?#]m=(solve|edit)&p=|penpa\S{0,40}[?#&]p=",
    "a link in SudokuPad's own format, scl or ctc": (
        r"(sudokupad\.app|thecryptic\.com)/(sudoku/)?(\?puzzleid=)?(scl|ctc|scf)\S{16}"
        r"|\b(scl|ctc)N4Ig"
    ),
    "a link of puzz.link": r"(puzz\.link|pzv\.jp)/p(\.html)?\?",
    "a puzzle of Interactive Sudoku Solver": r"\.([A-Z]\w{1,40}~\w|~R\w+_\d)|-Sudoku-Solver/\?q=",
    "a game id of Simon Tatham's Solo": (
        r"\b([2-9]x[1-9]|\d\d?j)[a-z0-9]{0,9}:(?=\w*[a-wyz])(?=\w*[\d,])[a-z0-9_,]{8}"
    ),
}


def foreign_format(formats: dict[str, str], text: str) -> str | None:
    """Return what a text is, if it is in one of these formats."""
    return next((name for name, pattern in formats.items() if re.search(pattern, text)), None)
