"""A model's rules, and the answers that speak of those and not of their encodings."""

import math
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import count
from typing import Any

import attrs

from dlx_sudoku.dlx import Problem
from dlx_sudoku.errors import InputError, in_words
from dlx_sudoku.modeling.clauses import Clause
from dlx_sudoku.modeling.compiling import compile_rules, name_of
from dlx_sudoku.modeling.different import Different
from dlx_sudoku.modeling.prices import Costs, PricedSum
from dlx_sudoku.modeling.rule import Image, Rule
from dlx_sudoku.modeling.sequences import Sequence
from dlx_sudoku.modeling.statement import Statement
from dlx_sudoku.modeling.sums import Sum
from dlx_sudoku.modeling.tables import Table
from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.matrix import Subproblem
from dlx_sudoku.search.questions.conflicts import TIME_RAN_OUT, Conflict, Trials, find_conflict

KINDS: dict[str, type[Rule]] = {
    "clause": Clause,
    "sum": Sum,
    "priced sum": PricedSum,
    "costs": Costs,
    "different": Different,
    "sequence": Sequence,
    "table": Table,
}
"""Pickles hold these words and the fields of each rule, so a change to either needs a migration."""


class Rulebook:
    """A statement and its rules."""

    def __init__(self, statement: Statement, rules: list[Rule]) -> None:
        self.statement, self.rules = statement, rules

    def data(self) -> dict[str, Any]:
        """All of it as built-in values and a `Problem`, for a pickle."""
        words = {kind: word for word, kind in KINDS.items()}
        rules = [(words[type(rule)], attrs.asdict(rule, recurse=False)) for rule in self.rules]
        return {"statement": attrs.asdict(self.statement, recurse=False), "rules": rules}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Rulebook":
        """The inverse of `data`."""
        rules = [KINDS[word](**fields) for word, fields in data["rules"]]
        return cls(Statement(**data["statement"]), rules)

    def check(self, labels: list[Hashable]) -> None:
        """Raise an `InputError` that names a rule, unless these labels meet all hard rules."""
        self._bare.verify(labels)
        truth = self.statement.truth(map(self.statement.nodes.__getitem__, labels))
        for rule in self.rules:
            if rule.is_hard and not rule.holds(truth):
                raise InputError(f"the rule {name_of(self.statement, rule)!r} does not hold")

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
                named.setdefault(name_of(self.statement, rule), []).append(rule)
        names = list(named)

        def can_hold(numbers: list[int], seconds: float) -> bool | None:
            rules = [rule for k in sorted(numbers) for rule in named[names[k]]]
            matrix = compile_rules(self.statement, rules)._naming.matrix
            return trials.can_solve(matrix, job.root, seconds)

        numbers, minimal = trials.narrowed(list(range(len(names))), can_hold, math.inf)
        if not numbers:
            bare = self._bare._restricted(job.root)
            stage = job.child(bare._naming.matrix, job.root, share=1)
            return find_conflict(stage, bare._naming, bare._restated_naming)
        job.report(1, 0, trials.nodes)
        listed = in_words(repr(names[k]) for k in numbers)
        extent = {1: "", 2: " both"}.get(len(numbers), " all")
        sentence = f"the rule{'s' * bool(extent)} {listed} cannot{extent} hold"
        sentence += " with the options given" * any(job.root) + TIME_RAN_OUT * (not minimal)
        return Conflict((), minimal, sentence, rules=tuple(names[k] for k in numbers))

    def permutations(self, job: Job, mappings: Iterable[Any]) -> list[tuple[int, ...]]:
        """The permutation of the options for each mapping of `up_to`. Helpers stay in place."""
        statement, found = self.statement, []
        positions = dict(zip(statement.nodes.values(), count()))
        gates: dict[frozenset[int], int] = {}
        own = self._keys(job.root, self._image({node: node for node in positions}, gates))
        for k, mapping in enumerate(mappings):
            images = self._on_labels(job, mapping, name := f"up_to[{k}]")
            for key, rule in self._keys(job.root, self._image(images, gates)).items():
                if key not in own:
                    what = (
                        f"the rule {name_of(statement, rule)!r}" if rule else "a variable or given"
                    )
                    raise InputError(f"{name} is no symmetry: it maps {what} to none of the model")
            moved = [positions[images[node]] for node in positions]
            found.append((*moved, *range(len(moved), job.matrix.option_count)))
        return found

    @cached_property
    def _bare(self) -> Problem:
        return compile_rules(self.statement, [])

    def _on_labels(self, job: Job, mapping: Any, name: str) -> dict[int, int]:
        """The node of each label's image. A key is an item of the base, a variable or a label."""
        from dlx_sudoku.search.questions.symmetries import GivenGroup

        if not isinstance(mapping, Mapping):
            raise InputError(f"{name} must be a mapping from item to item, not {mapping!r}")
        statement, base = self.statement, self.statement.base._naming
        items = set(base.items)
        for key in mapping.keys() - items - statement.variables.keys() - statement.nodes.keys():
            raise InputError(f"{name} holds {key!r}, which is no item, variable or label")
        root = Subproblem(*([k for k in given if k < len(base.rows)] for given in job.root))
        on_items = {item: image for item, image in mapping.items() if item in items}
        group = GivenGroup(job.child(base.matrix, root), base, [])
        images = dict(enumerate(group.add(on_items, name)))
        for label, node in statement.nodes.items():
            if node not in images:
                if label not in mapping and statement.variable_of(node):
                    label = mapping.get(label[0], label[0]), label[1]
                elif label in mapping:
                    label = mapping[label]
                images[node] = statement.node_of(label)
        if len(set(images.values())) < len(images):
            raise InputError(f"{name} maps two labels to the same one")
        return images

    def _image(self, on_labels: dict[int, int], gates: dict[frozenset[int], int]) -> Image:
        """Extend a mapping to all literals. Gates with the same literals get the same image."""
        images = dict(on_labels)

        def image(literal: int) -> int:
            return images[literal] if literal >= 0 else ~images[~literal]

        for gate, literals in self.statement.gates.items():
            unused = len(self.statement.labels) + len(gates)
            images[gate] = gates.setdefault(frozenset(map(image, literals)), unused)
        return image

    def _keys(self, root: Subproblem, image: Image) -> dict[Hashable, Rule | None]:
        """The image of each hard rule and variable, and of the included and excluded labels."""
        nodes = list(self.statement.nodes.values())
        sets: list[tuple[str, Iterable[int]]] = [
            ("include", [nodes[k] for k in root.include]),
            ("exclude", [nodes[k] for k in root.exclude]),
            *(("variable", each.values()) for each in self.statement.variables.values()),
        ]
        keys: dict[Hashable, Rule | None] = {(w, frozenset(map(image, s))): None for w, s in sets}
        keys.update({(type(rule), rule.key(image)): rule for rule in self.rules if rule.is_hard})
        return keys
