"""Learning under a ceiling: the cost is one more weighted item, whose upper bound is the ceiling.

That suits problems whose linear relaxation says little. Where it finds no solution, the best one so
far is proved the cheapest.
"""

import math

from dlx_sudoku.search.algorithm import Algorithm, Work
from dlx_sudoku.search.arguments import MAX_BOUND
from dlx_sudoku.search.best_solutions import BestSolutions
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Matrix
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import UNDER_A_CEILING

MOST_ENTRIES = 100_000  # Setting up cannot pause, and clauses about a longer sum are too weak.
SMALL_ROOM = 12  # Clause learning does well only where the cost has few values.


class UnderCeiling(Algorithm):
    """Lists the solutions under the findings' ceiling, and starts again whenever that falls."""

    findings: BestSolutions
    single_threaded = True
    _room = math.inf  # the upper bound of the cost's item

    @property
    def applies(self) -> bool:
        return not self.findings.vacancies and len(self.job.matrix.items) <= MOST_ENTRIES

    @property
    def suits(self) -> bool:
        return self._room <= SMALL_ROOM

    @property
    def least_turn(self) -> float:
        return self.python_pass

    def work(self) -> Work:
        job, findings, options = self.job, self.findings, self.job.matrix.option_count
        findings.note_lattice(*lattice_of(job.matrix, findings.costs))
        priced, offset = with_cost_item(job.matrix, findings.coarse_costs)
        while not findings.complete:
            ceiling = findings.ceiling
            if (room := ceiling // findings.coarse_unit - offset) < 0:
                return findings.finish()
            if room > MAX_BOUND:
                return
            self._room = room
            item_count, starts, items, colors, low, high, weights = priced.arguments()
            matrix = Matrix(item_count, starts, items, colors, low, [*high[:-1], room], weights)
            listing = Listing(tuple(range(matrix.option_count)))
            portfolio = Portfolio(job.child(matrix, job.root), UNDER_A_CEILING, listing)
            for _ in portfolio.run_within(self):
                for solution in listing.take():
                    findings.offer([option for option in solution if option < options])
                if listing.complete:
                    return findings.finish()
                yield
                if findings.ceiling < ceiling:
                    break
            else:
                return


def lattice_of(matrix: Matrix, costs: list[int]) -> tuple[int, int]:
    """An offset and a spacing, such that every solution costs the one plus a multiple of the other.

    If an item has an exact demand, a price for it can be taken off its options, and added to the
    offset. In a packing whose empty cells have a cost, what remains may all be multiples of the
    cost of one piece's area.
    """
    rows, prices = matrix.weighted_rows(), [0] * matrix.item_count
    low, high = matrix.all_bounds()
    for row, cost in zip(rows, costs, strict=True):
        if len(row) == 1 and low[item := row[0][0]] == high[item]:
            prices[item] = cost // row[0][1]
    worths = (sum(prices[item] * weight for item, weight in row) for row in rows)
    spacing = math.gcd(*(cost - worth for cost, worth in zip(costs, worths, strict=True)))
    return sum(price * demand for price, demand in zip(prices, low, strict=True)), spacing or 1


def with_cost_item(matrix: Matrix, costs: list[int]) -> tuple[Matrix, int]:
    """The matrix with a last primary item, whose uses plus an offset are a solution's cost.

    Weights must be positive. So an option of negative cost gets an opposite, which is chosen
    whenever it is not, and costs as much as it gains. These come after the other options.
    """
    rows, primary, offset = matrix.weighted_rows(), len(matrix.low), 0
    # An option without a primary item cannot be chosen, and must not gain one here.
    costs = [cost * any(i < primary for i, _ in row) for cost, row in zip(costs, rows, strict=True)]
    columns: list[list[tuple[int, int]]] = [[] for _ in range(matrix.item_count)]
    for option, row in enumerate(rows):
        for item, weight in row:
            columns[item].append((option, weight))
    # What an item must cost in any case goes into the offset, so that the ceiling prunes sooner.
    for low, high, column in zip(matrix.low, matrix.high, columns, strict=False):
        if low == high == 1 and column and max(weight for _, weight in column) == 1:
            offset += (price := min(costs[option] for option, _ in column))
            for option, _ in column:
                costs[option] -= price
    gains = {option: -cost for option, cost in enumerate(costs) if cost < 0}
    either = {option: primary + k for k, option in enumerate(gains)}
    cost_item, added = primary + len(gains), len(gains) + 1
    entries, starts = [], [0]
    for option, (row, colored) in enumerate(zip(rows, matrix.colored_rows(), strict=True)):
        for (item, weight), (_, color) in zip(row, colored, strict=True):
            entries.append((item + added * (item >= primary), color, weight))
        if cost := costs[option]:
            entries.append((cost_item, 0, cost) if cost > 0 else (either[option], 0, 1))
        starts.append(len(entries))
    for option, gain in gains.items():
        entries += (either[option], 0, 1), (cost_item, 0, gain)
        starts.append(len(entries))
    items, colors, weights = ([entry[k] for entry in entries] for k in range(3))
    ones = [1] * len(gains)
    bounds = [*matrix.low, *ones, 0], [*matrix.high, *ones, MAX_BOUND]
    priced = Matrix(matrix.item_count + added, starts, items, colors, *bounds, weights)
    return priced, offset - sum(gains.values())
