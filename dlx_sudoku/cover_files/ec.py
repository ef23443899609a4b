"""The `ec` format: the numbers of items and options, the items, and then each option's line."""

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
    file.refuse_repeats(items := next(lines, "").split(), "the line holds item")
    if len(items) != item_count:
        listed = counted(len(items), "item")
        raise file.error(f"the line of items has {listed}, but the first line says {item_count:,}")
    names = dict(zip(items, items, strict=True))  # Options then share each item's string.
    options, texts = [], []
    for line in lines:
        file.refuse_repeats(words := line.split(), "the line holds item")
        try:
            options.append(tuple(map(names.__getitem__, words)))
        except KeyError as error:
            raise file.error(f"{error.args[0][:40]!r} is not in the line of items") from None
        texts.append(line)
    if len(options) != option_count:
        found = counted(len(options), "option")
        raise file.error(f"the file has {found}, but its first line says {option_count:,}")
    return Problem(options, primary=items), texts
