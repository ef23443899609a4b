"""The `ec` format: the numbers of items and options, the items, and then each option's line."""

from collections import Counter

from dlx_sudoku.cover_files.source import Reading, Source
from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import counted


def read(file: Source) -> Reading:
    """Read a problem whose items are all primary."""
    lines = file.lines()
    counts = next(lines, "").split()
    if len(counts) != 2:
        raise file.error("the first line must be the number of items and the number of options")
    item_count = file.count(counts[0], "the number of items")
    option_count = file.count(counts[1], "the number of options")
    items = _distinct(file, next(lines, ""))
    if len(items) != item_count:
        listed = counted(len(items), "item")
        raise file.error(f"the line of items has {listed}, but the first line says {item_count:,}")
    names = dict(zip(items, items, strict=True))  # Options then share each item's string.
    options, texts = [], []
    for line in lines:
        try:
            options.append(tuple(map(names.__getitem__, _distinct(file, line))))
        except KeyError as error:
            raise file.error(f"{error.args[0][:40]!r} is not in the line of items") from None
        texts.append(line)
    if len(options) != option_count:
        found = counted(len(options), "option")
        raise file.error(f"the file has {found}, but its first line says {option_count:,}")
    return Problem(options, primary=items), texts


def _distinct(file: Source, line: str) -> list[str]:
    words = line.split()
    if len(set(words)) < len(words):
        raise file.error(f"the line holds item {Counter(words).most_common(1)[0][0][:40]!r} twice")
    return words
