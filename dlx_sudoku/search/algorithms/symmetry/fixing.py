"""Makes choices without loss of generality, and gives what is left to the learning search.

If all the options that can cover a needy item lie in one orbit, then any solution has an image that
holds the first of them. Repeating that gives the vertices of a clique their colors, or puts large
things into their bins, so the search need not refute every renaming of the colors or the bins.
"""

from dlx_sudoku.search.algorithm import Work
from dlx_sudoku.search.algorithms.symmetry.detection import Group, UsingSymmetry
from dlx_sudoku.search.algorithms.symmetry.groups import orbit_numbers
from dlx_sudoku.search.findings import Listing
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.shares import LEARNING


class OrbitalFixing(UsingSymmetry):
    """Finds one solution, or shows that there is none."""

    _leaves_symmetry = False

    @property
    def suits(self) -> bool:
        """Not if its choices leave many symmetries, which learning would refute one by one."""
        return super().suits and not self._leaves_symmetry

    @property
    def applies(self) -> bool:
        return not self.findings.found

    def work(self) -> Work:
        group, (include, exclude) = (yield from self.detect()), self.job.root
        fixed: list[int] = []
        while group and (option := _free_choice(group)) >= 0:
            fixed.append(option)
            if (node := group.root.child([option])) is None:
                self.findings.finish()
                return
            if not self.may_call(graph := group.whole.left_in(node)):
                break
            group = Group(group.whole, node, graph, graph.generators())
            self._least_turn = graph.steps(len(group.generators))
            self.steps += self._least_turn
            yield
        if not fixed:
            return
        self._least_turn, self._leaves_symmetry = 0, bool(group and group.is_large)
        job = self.job.child(root=Subproblem([*include, *fixed], exclude))
        job.algorithms, listing = None, Listing(tuple(range(job.matrix.option_count)))
        yield from Portfolio(job, LEARNING, listing, repeatable=True).run_within(self)
        if listing.fresh:
            self.findings.offer(listing.fresh[0])
        elif listing.complete:
            self.findings.finish()


def _free_choice(group: Group) -> int:
    """An option that may be chosen without loss of generality, or -1.

    Of the items that allow one, it takes that with the fewest options, and of those the longest.
    """
    node, graph = group.root, group.graph
    orbit_of = orbit_numbers(group.generators, range(graph.option_count))
    columns = (node.holders(item) for item, (need, _) in group.bounds.items() if need)
    alike = (
        holders for holders in columns if len({orbit_of[k] for k in graph.positions(holders)}) == 1
    )
    rows = node.rows
    return min(alike, key=lambda holders: (len(holders), -len(rows[holders[0]])), default=[-1])[0]
