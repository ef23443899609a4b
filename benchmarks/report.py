"""The results as Markdown tables and as a chart."""

import math
import statistics
from collections.abc import Iterator
from html import escape

from benchmarks.measuring import NO_PEER, Row

HEADINGS = {
    "finding": "Finding one solution: `first()`, against the fastest general solver",
    "sums": "Finding one solution where sums are tight",
    "agreement": "The same answers near the threshold",
    "structure": "Counting by structure: `count()`, one thread",
    "counting": "Counting every solution: `count(memo=False)`, one thread",
    "default": "The default `count()`, against DLX6's search time",
    "symmetry": "Designs: `first()` and `count()` by symmetry, one thread",
    "tilings": "Tilings",
    "boards": "Narrow boards and large pieces: `cheapest()` and `first()`, one thread",
    "cheapest": "The cheapest solution, against HiGHS and CP-SAT",
    "proving": "Proving the least cost of harder problems",
    "improving": "Our cost after 10 s, and how soon it was as low as the best peer's",
    "puzzles": "Logic puzzles as a `Model`: ten of each kind, built, solved and proved unique",
    "rosters": "Nurse rosters as a `Model`",
    "alone": "The portfolio, against its best algorithm alone",
    "python": "From Python",
    "sudoku": "Sudoku in bulk: `solve --count --limit 2 -j 1`, for each puzzle",
    "marks": "Hard pencil-mark puzzles: `count(2)`",
    "rating": "Rating sudokus",
    "files": "Whole commands",
    "threads": "Two threads",
    "scaling": "Estimates for 16 cores",
    "prices": "What some choices cost",
}
# The rows of a second peer add one column to a section.
SECOND_PEERS = {"finding": "frb", "default": "memo=False"}
WITH_MEANS = "puzzles", "counting", "finding", "proving"
COLORS = {"avx512": "#1f5fbf", "avx2": "#7fb0ea", "baseline": "#c4ccd6"}


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def ratio(value: float) -> str:
    return f"{value:.2f}x" if value < 3 else f"{value:.1f}x" if value < 100 else f"{value:,.0f}x"


def figures(row: Row) -> list[str]:
    """Their time, our first time, and our speed-up on each target."""
    if math.isnan(row.theirs):  # There is no peer.
        return ["", duration(row.ours[""]), ""]
    over = "over " if row.peer == NO_PEER else ""
    ratios = [over + ratio(row.theirs / seconds) for seconds in row.ours.values()]
    return [over + duration(row.theirs), duration(next(iter(row.ours.values()))), *ratios]


def means(rows: list[Row]) -> list[str]:
    """The geometric mean of our speed-ups, on each target."""
    ratios = ([row.theirs / row.ours[target] for row in rows] for target in rows[0].ours)
    return [f"**{ratio(statistics.geometric_mean(column))}**" for column in ratios]


def table(section: str, every_row: list[Row]) -> Iterator[str]:
    rows = [row for row in every_row if row.section == section]
    head = ["Work", "Against", "Theirs", "Ours", *(target or "Speed-up" for target in rows[0].ours)]
    lines = [[row.name, row.peer, *figures(row)] for row in rows]
    last = ["**Geometric mean**", "", "", "", *means(rows)]
    if second := [row for row in every_row if row.section == SECOND_PEERS.get(section)]:
        speed_ups = {row.name: figures(row)[2] for row in second}
        head, last = [*head, f"Against `{SECOND_PEERS[section]}`"], [*last, *means(second)]
        lines = [[*line, speed_ups.get(line[0], "")] for line in lines]
    yield f"| {' | '.join(head)} |\n|---|---|" + "--:|" * (len(head) - 2)
    yield from (f"| {' | '.join(line)} |" for line in [*lines, *[last] * (section in WITH_MEANS)])


def tables(rows: list[Row]) -> Iterator[str]:
    for section, heading in HEADINGS.items():
        if any(row.section == section for row in rows):
            yield from (f"## {heading}\n", *table(section, rows), "")


def chart(rows: list[Row]) -> Iterator[str]:
    """Speed-ups on a logarithmic axis. A bar starts at the peer's speed."""
    rows = [row for row in rows if row.section in ("counting", "sudoku")]
    height = 70 + 26 * len(rows)

    def x_of(speed_up: float) -> float:
        return round(290 + 150 * math.log10(speed_up), 1)

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {height}" width="760"'
    yield ' font-family="Helvetica, Arial, sans-serif" font-size="12">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(10, 18, "Times as fast as the fastest peer, on one thread")
    for k, (target, color) in enumerate(COLORS.items()):
        yield f'<rect x="{480 + 85 * k}" y="8" width="12" height="12" fill="{color}"/>'
        yield text(497 + 85 * k, 18, target)
    for mark in (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500):
        pen = "#333" if mark == 1 else "#e2e2e2"
        yield f'<path d="M{x_of(mark)} 34V{height - 28}" stroke="{pen}"/>'
        yield text(x_of(mark), height - 12, f"{mark}x", "middle")
    for k, row in enumerate(rows):
        y = 40 + 26 * k
        yield text(190, y + 14, f"{row.name} ({row.peer})", "end")
        for j, (target, seconds) in enumerate(row.ours.items()):
            left, right = sorted((x_of(1), x_of(row.theirs / seconds)))
            size = f'width="{right - left:.1f}" height="6"'
            yield f'<rect x="{left}" y="{y + 7 * j}" {size} fill="{COLORS[target]}"/>'
        best = row.theirs / min(row.ours.values())
        yield text(
            max(x_of(best), x_of(1)) + 5, y + 11, ratio(row.theirs / next(iter(row.ours.values())))
        )
    yield "</svg>"
