"""A whole model: its problem, and the answers that speak of rules and not of their encodings."""

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError
from dlx_sudoku.modeling.different import with_totals
from dlx_sudoku.modeling.encoder import Encoder
from dlx_sudoku.modeling.narrowing import live_labels
from dlx_sudoku.modeling.rule import Rule
from dlx_sudoku.modeling.statement import FIRST_GATE, Statement, look_up
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.questions import reasons
from dlx_sudoku.search.questions.conflicts import TIME_RAN_OUT, Conflict, Trials, find_conflict


@attrs.define(eq=False, slots=False)
class Rulebook(Statement):
    """A statement and its rules.

    Attributes:
        rules: The rules, in the order in which they were stated.
        given: The nodes that the first problem's `given` included, and those that it excluded.
    """

    rules: list[Rule] = attrs.Factory(list)
    given: tuple[Any, ...] = ()

    def compile(self, rules: list[Rule]) -> Problem:
        """The problem that has just these rules."""
        rules = with_totals(self, rules)
        encoder = Encoder(self, live_labels(self, rules))
        for rule in rules:
            try:
                rule.encode(encoder)
            except InputError as error:
                raise InputError(f"the rule {rule.called(self)!r}: {error}") from None
        return Problem._named(encoder.finish())

    def check(self, labels: list[Hashable]) -> None:
        """Raise an `InputError` that names a rule, unless these labels meet all hard rules."""
        self._bare.verify(labels)
        truth = self.truth({self.nodes[label] for label in labels})
        for rule in self.rules:
            if rule.is_hard and not rule.holds(truth):
                raise InputError(f"the rule {rule.called(self)!r} does not hold")

    def explain(self, job: Job) -> Conflict | None:
        """A minimal set of names whose rules cannot all hold, or None if there is a solution.

        Each trial encodes its rules anew, since an encoding may rely on what other rules rule out.
        The labels have the same positions in every trial, so the job's subproblem applies to all.
        """
        trials = Trials(job)
        if trials.can_solve(job.matrix, job.root):
            job.report(1, 1, trials.nodes)
            return None
        named: dict[Hashable, list[Rule]] = {}
        for rule in self.rules:
            if rule.is_hard:
                named.setdefault(rule.called(self), []).append(rule)
        names = list(named)

        def can_hold(numbers: list[int], seconds: float) -> bool | None:
            rules = [rule for k in sorted(numbers) for rule in named[names[k]]]
            return trials.can_solve(self.compile(rules)._naming.matrix, job.root, seconds)

        numbers, minimal = trials.narrowed(list(range(len(names))), can_hold, math.inf)
        if not numbers:
            bare = self._bare._restricted(job.root)
            stage = job.child(bare._naming.matrix, job.root, share=1)
            return find_conflict(stage, bare._naming, bare._restated_naming)
        job.report(1, 0, trials.nodes)
        blamed = tuple(names[k] for k in numbers)
        sentence = reasons.rules_clash(blamed, any(job.root)) + TIME_RAN_OUT * (not minimal)
        return Conflict((), minimal, sentence, rules=blamed)

    def permutations(self, job: Job, mappings: Iterable[Any]) -> list[tuple[int, ...]]:
        """The permutation of the options for each mapping of `up_to`. Helpers stay in place."""
        found: list[tuple[int, ...]] = []
        gates: dict[frozenset[int], int] = {}
        own = self._keys(job.root, range(len(self.labels)), gates)
        for k, mapping in enumerate(mappings):
            images = self._on_labels(job, mapping, name := f"up_to[{k}]")
            for key, rule in self._keys(job.root, images, gates).items():
                if key not in own:
                    what = f"the rule {rule.called(self)!r}" if rule else "a variable or given"
                    raise InputError(f"{name} is no symmetry: it maps {what} to none of the model")
            found.append((*images, *range(len(images), job.matrix.option_count)))
        return found

    @cached_property
    def base_items(self) -> set[Hashable]:
        """The items of the problem that the model extends."""
        return set(self.base._naming.items)

    @cached_property
    def _bare(self) -> Problem:
        """The problem that has the labels and variables, but no rules."""
        return self.compile([])

    def _on_labels(self, job: Job, mapping: Any, name: str) -> list[int]:
        """The node of each label's image. A key is an item of the base, a variable or a label."""
        from dlx_sudoku.search.questions.symmetries import GivenGroup

        if not isinstance(mapping, Mapping):
            raise InputError(f"{name} must be a mapping from item to item, not {mapping!r}")
        base, items = self.base._naming, self.base_items
        for key in mapping.keys() - items - self.variables.keys() - self.nodes.keys():
            raise InputError(f"{name} holds {key!r}, which is no item, variable or label")
        root = Subproblem(*([k for k in given if k < len(base.rows)] for given in job.root))
        on_items = {item: image for item, image in mapping.items() if item in items}
        images = list(GivenGroup(job.child(base.matrix, root), base, []).add(on_items, name))
        for node, label in enumerate(self.labels[len(images) :], len(images)):
            moved = (mapping.get(label[0], label[0]), label[1]) if self.owners[node] else label
            images.append(look_up(self.nodes, mapping.get(label, moved), "label"))
        if len(set(images)) < len(images):
            raise InputError(f"{name} maps two labels to the same one")
        return images

    def _keys(
        self, root: Subproblem, on_labels: Iterable[int], gates: dict[frozenset[int], int]
    ) -> dict[Hashable, Rule | None]:
        """The image of each hard rule and variable, and of the included and excluded labels.

        `gates` numbers the images of gates, so that those with the same literals are equal.
        """
        images = dict(enumerate(on_labels))

        def image(literal: int) -> int:
            return images[literal] if literal >= 0 else ~images[~literal]

        for gate, parts in self.gates.items():
            images[gate] = gates.setdefault(frozenset(map(image, parts)), FIRST_GATE + len(gates))
        sets: list[tuple[str, Iterable[int]]] = [("in", root.include), ("out", root.exclude)]
        sets += [("variable", variable.values()) for variable in self.variables.values()]
        keys = dict.fromkeys((kind, frozenset(map(image, nodes))) for kind, nodes in sets)
        return keys | {(type(rule), rule.key(image)): rule for rule in self.rules if rule.is_hard}
