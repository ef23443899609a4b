"""A set of options that may break the rules, and its score.

An *anchor* is an item that must be covered exactly once. No two anchors share an option, and each
always has one chosen option, as a variable has one value. All other options are simply in or out.

An item's *fault* is the distance of its uses from its bounds. An item with colors has a present
color, which the latest option to enter has set, and its fault is the number of chosen options that
disagree. The *score* is the sum of the faults and of the cost, each times its *penalty*.

A *follower* is an anchor whose options hold nothing else but colors. It is a table of the allowed
combinations of those colors, so whenever one of them changes, it takes its best option at once.
"""

from collections.abc import Iterable, Sequence

from dlx_sudoku.search.matrix import Matrix

NONE = -1  # in place of an option or an item


class IndexedSet:
    """A set of numbers, in an order that depends only on the calls of `set`."""

    def __init__(self) -> None:
        self.members: list[int] = []
        self._places: dict[int, int] = {}

    def set(self, number: int, is_member: bool) -> None:
        """Add or remove a number."""
        if is_member and number not in self._places:
            self._places[number] = len(self.members)
            self.members.append(number)
        elif not is_member and number in self._places:
            place, last = self._places.pop(number), self.members.pop()
            if last != number:
                self.members[place], self._places[last] = last, place


class Assignment:
    """The chosen options. Changes can be undone until they are committed.

    Attributes:
        rows: For each option, its (item, weight, color) entries. The row of NONE is empty.
        is_free: For each option, whether it is not included, and fits beside those that are.
        columns: For each item, its free options, sorted by anchor.
        holders: For each item, its free options that were chosen at the latest commit.
        chosen: All free options that were chosen then.
        faulty: The items that had a fault then.
        score: How much the score has changed since then.
    """

    def __init__(
        self, matrix: Matrix, include: Sequence[int], exclude: Sequence[int], costs: list[int]
    ) -> None:
        items, options = range(matrix.item_count), range(matrix.option_count)
        self.low, self.high = matrix.all_bounds()
        self.uses, self.penalties, self.colors = ([0 for _ in items] for _ in range(3))
        self.costs, self.score, self.cost, self.cost_penalty, self.steps = costs, 0, 0, 0, 0
        self.is_chosen, self.anchor_of = [False for _ in options], [NONE for _ in options]
        self.chosen_at = [NONE for _ in items]
        self.holders: list[list[int]] = [[] for _ in items]
        self.columns: list[list[int]] = [[] for _ in items]
        self.faulty, self.chosen = IndexedSet(), IndexedSet()
        self._changes: list[tuple[int, int, int]] = []  # an option, or an item and its old color
        self._read_entries(matrix)
        self._choose(include)
        self._find_free_options(len(matrix.low), set(exclude))
        self._find_anchors(dict.fromkeys(matrix.items))
        self._find_followers()
        self.commit()
        for item in items:
            self.faulty.set(item, self.fault(item) > 0)

    def fault(self, item: int) -> int:
        """How far an item is from meeting its rule."""
        uses = self.uses[item]
        if self.colors[item]:
            return uses - self._agreeing[self.colors[item]]
        return max(self.low[item] - uses, uses - self.high[item], 0)

    def replace(self, leaving: int, entering: int) -> None:
        """Take one option out and put another in, which sets its colors. Either may be NONE."""
        if leaving != NONE:
            self._flip(leaving)
        if entering != NONE:
            first = len(self._changes) + 1  # The changes of color follow the flip.
            self._enter(entering)
            for _, item, _ in self._changes[first:]:
                for anchor in self._followers[item]:
                    if anchor != self.anchor_of[entering] and self.chosen_at[anchor] != NONE:
                        self._follow(anchor)

    def restore(self, solution: Sequence[int]) -> None:
        """Make a solution's options the chosen ones."""
        for option in self.chosen.members:
            self._flip(option)
        self._choose(solution)
        self.commit()

    def mark(self) -> tuple[int, int]:
        """A point that `undo` can return to."""
        return len(self._changes), self.score

    def undo(self, mark: tuple[int, int]) -> None:
        """Take back the changes since a mark."""
        count, self.score = mark
        while len(self._changes) > count:
            option, item, old_color = self._changes.pop()
            if option == NONE:
                self.colors[item] = old_color
            else:
                self._toggle(option)

    def commit(self) -> None:
        """Make the changes final."""
        for option, _, _ in self._changes:
            if option != NONE and self.is_free[option]:
                self.chosen.set(option, self.is_chosen[option])
                for item, _, _ in self.rows[option]:
                    others = [holder for holder in self.holders[item] if holder != option]
                    self.holders[item] = others + [option] * self.is_chosen[option]
                    self.faulty.set(item, self.fault(item) > 0)
                    self.steps += 4 + len(self.holders[item]) // 4
        self._changes, self.score = [], 0

    def _read_entries(self, matrix: Matrix) -> None:
        """An entry without a color, on an item that has colors, gets a color of its own."""
        colors = matrix.colors.copy() or [0] * len(matrix.items)
        self._agreeing = [0] * (max(colors, default=0) + 1)  # by color: the chosen entries
        for item, color in zip(matrix.items, colors, strict=True):
            self.colors[item] = color or self.colors[item]
        for k, item in enumerate(matrix.items):
            if self.colors[item] and not colors[k]:
                colors[k] = len(self._agreeing)
                self._agreeing.append(0)
        each = iter(colors)
        self.rows = [[(*entry, next(each)) for entry in row] for row in matrix.weighted_rows()]
        self.rows.append([])

    def _find_free_options(self, primary_count: int, excluded: set[int]) -> None:
        def fits(item: int, weight: int, color: int) -> bool:
            uses = self.uses[item]
            return not uses or color == self.colors[item] if color else uses + weight <= high[item]

        high, self.is_free = self.high, [False] * len(self.costs)
        for option, row in enumerate(self.rows):
            is_open = row and option not in excluded and not self.is_chosen[option]
            if is_open and min(row)[0] < primary_count and all(fits(*entry) for entry in row):
                self.is_free[option] = True
                for item, _, _ in row:
                    self.columns[item].append(option)

    def _find_anchors(self, items: Iterable[int]) -> None:
        """The first items of the first options are preferred: users write the variable first."""
        self.anchors = []
        for item in items:
            column, is_exact = self.columns[item], self.low[item] == self.high[item] == 1
            if is_exact and column and all(self.anchor_of[option] == NONE for option in column):
                self.anchors.append(item)
                for option in column:
                    self.anchor_of[option] = item
        for column in self.columns:
            column.sort(key=self.anchor_of.__getitem__)

    def _find_followers(self) -> None:
        self._followers: list[list[int]] = [[] for _ in self.columns]
        for anchor in self.anchors:
            entries = [e for o in self.columns[anchor] for e in self.rows[o] if e[0] != anchor]
            if all(color for _, _, color in entries):
                for item in {item for item, _, _ in entries}:
                    self._followers[item].append(anchor)

    def _choose(self, options: Sequence[int]) -> None:
        for option in options:
            if not self.is_chosen[option]:
                self._enter(option)

    def _toggle(self, option: int) -> None:
        chosen = self.is_chosen[option] = not self.is_chosen[option]
        if self.anchor_of[option] != NONE:
            self.chosen_at[self.anchor_of[option]] = option if chosen else NONE
        sign = 1 if chosen else -1
        self.cost += sign * self.costs[option]
        for item, weight, color in self.rows[option]:
            self.uses[item] += sign * weight
            self._agreeing[color] += sign

    def _score_around(self, option: int) -> int:
        """The part of the score that an option can change."""
        faults = sum(self.fault(item) * self.penalties[item] for item, _, _ in self.rows[option])
        return faults + self.cost * self.cost_penalty

    def _flip(self, option: int) -> None:
        self.score -= self._score_around(option)
        self._toggle(option)
        self.score += self._score_around(option)
        self.steps += 3 + len(self.rows[option])
        self._changes.append((option, NONE, 0))

    def _enter(self, option: int) -> None:
        self._flip(option)
        for item, _, color in self.rows[option]:
            if color != (old := self.colors[item]):
                self.score += (self._agreeing[old] - self._agreeing[color]) * self.penalties[item]
                self.colors[item] = color
                self._changes.append((NONE, item, old))

    def _follow(self, anchor: int) -> None:
        """Give a follower the option that scores best with the items' present colors."""

        def score(option: int) -> int:
            clashes = (item for item, _, color in self.rows[option] if color != self.colors[item])
            return self.costs[option] * self.cost_penalty + sum(self.penalties[i] for i in clashes)

        present = self.chosen_at[anchor]
        self.steps += 2 * len(self.columns[anchor])
        if (best := min(present, *self.columns[anchor], key=score)) != present:
            self._flip(present)
            self._flip(best)
