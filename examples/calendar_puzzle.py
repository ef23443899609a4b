"""A calendar puzzle: cover every month and day but today's with eight pieces."""

from datetime import date

from dlx_sudoku import Tiling

MONTHS = [divmod(k, 6) for k in range(12)]
DAYS = [divmod(14 + k, 7) for k in range(31)]
PIECES = {
    "O": "2x3",
    "L": "####/#...",
    "N": "##../.###",
    "P": "###/##.",
    "U": "#.#/###",
    "V": "#../#../###",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def puzzle(day: date) -> Tiling:
    showing = {MONTHS[day.month - 1], DAYS[day.day - 1]}
    return Tiling({*MONTHS, *DAYS} - showing, PIECES)


if __name__ == "__main__":
    print(puzzle(date(2024, 10, 6)).first())
    year = map(date.fromordinal, range(date(2024, 1, 1).toordinal(), date(2025, 1, 1).toordinal()))
    counts = {f"{day.month}/{day.day}": puzzle(day).count() for day in year}
    hardest, easiest = min(counts, key=counts.get), max(counts, key=counts.get)
    print(f"hardest: {hardest}, with {counts[hardest]} solutions")
    print(f"easiest: {easiest}, with {counts[easiest]} solutions")
