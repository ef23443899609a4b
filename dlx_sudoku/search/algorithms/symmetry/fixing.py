"""Makes choices without loss of generality, and gives what is left to the learning search.

If all the options that can cover a needy item lie in one orbit, then any solution has an image that
holds the first of them. Repeating that gives the vertices of a clique their colors, or puts large
things into their bins, so the search need not refute every renaming of the colors or the bins.
"""

from dlx_sudoku.search.algorithm import QUANTUM, Work
from dlx_sudoku.search.algorithms.learning.listing import new_learner
from dlx_sudoku.search.algorithms.symmetry.groups import orbits
from dlx_sudoku.search.algorithms.symmetry.look import Look, UsingSymmetry
from dlx_sudoku.search.matrix import Subproblem


class OrbitalFixing(UsingSymmetry):
    """Finds one solution, or shows that there is none."""

    @property
    def promise(self) -> float:
        return 0 if self.findings.found else min(self._promise, 2)

    def work(self) -> Work:
        look, (include, exclude) = (yield from self.look()), self.job.root
        fixed: list[int] = []
        while look and (option := _free_choice(look)) >= 0:
            fixed.append(option)
            if (node := look.root.child([option])) is None:
                self.findings.finish()
                return
            if not self.may_call(graph := look.whole.left_in(node)):
                break
            look = Look(look.whole, node, graph, graph.generators())
            self._least_turn = graph.steps(len(look.generators))
            self.steps += self._least_turn
            yield
        if not fixed:
            return
        self._least_turn = 0
        learner = new_learner(self.job.child(root=Subproblem([*include, *fixed], exclude)))
        steps_before = self.steps
        while (solution := learner.advance(learner.steps + QUANTUM)) is None:
            if learner.done:
                self.findings.finish()
                return
            self.steps = steps_before + learner.steps
            yield
        self.findings.offer(solution)


def _free_choice(look: Look) -> int:
    """An option that may be chosen without loss of generality, or -1.

    Of the items that allow one, it takes that with the fewest options, and of those the longest.
    """
    node, graph = look.root, look.graph
    found = orbits(look.generators, range(graph.option_count))
    orbit_of = {graph.vertices[place]: k for k, orbit in enumerate(found) for place in orbit}
    columns = (node.holders(item) for item, (need, _) in look.bounds.items() if need)
    alike = (holders for holders in columns if len({orbit_of[o] for o in holders}) == 1)
    rows = node.rows
    return min(alike, key=lambda holders: (len(holders), -len(rows[holders[0]])), default=[-1])[0]
