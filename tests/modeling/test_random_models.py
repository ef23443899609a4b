"""Every question about random models, against brute force. As a program, it tries more seeds."""

import pickle
import random
import sys
from collections import Counter

import pytest
from random_models import RandomModel

from dlx_sudoku import InputError, Model
from dlx_sudoku.modeling import patterns


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """Brute force can only follow sequences that are too short to become patterns."""
    monkeypatch.setattr(patterns, "SHORTEST_WORD", 4)


def check(seed):
    rng = random.Random(seed)
    made = RandomModel(rng)
    problem, wanted = made.model.problem(), made.solutions()
    if seed % 4 == 1:
        problem = pickle.loads(pickle.dumps(problem))
    if seed % 3 == 1:
        problem = Model(problem).problem()

    assert problem.count(workers=1) == len(wanted)
    assert Counter(map(frozenset, problem.solutions())) == Counter(wanted)
    marginals = problem.marginals(workers=1)
    assert marginals.keys() <= set(made.labels)
    assert +Counter(marginals) == Counter(label for solution in wanted for label in solution)

    best = problem.cheapest(4, workers=1)
    assert len(set(best)) == len(best)
    assert {*map(frozenset, best)} <= {*wanted}
    assert list(map(made.cost, best)) == sorted(map(made.cost, wanted))[:4]

    for labels in rng.sample(every := made.solutions(names=()), min(len(every), 2)):
        if labels in wanted:
            problem.verify(labels)
            assert problem.cost(labels) == made.cost(labels)
        else:
            with pytest.raises(InputError, match="does not hold"):
                problem.verify(labels)

    conflict = problem.explain(workers=1)
    assert (conflict is None) == bool(wanted)
    if conflict:
        assert conflict.minimal
        assert made.is_minimal_conflict(conflict.rules)


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_with_coverage(first):
    for seed in range(first, first + 100):
        check(seed)


@pytest.mark.no_cover
@pytest.mark.parametrize("first", range(400, 2000, 400))
def test_many_more(first):
    for seed in range(first, first + 400):
        check(seed)


def test_every_engine(engine):
    for seed in range(30):
        check(seed)


def test_up_to_refuses_a_swap_or_counts_its_classes():
    def swapped(label):
        is_value = isinstance(label, tuple)
        return (swap.get(label[0], label[0]), label[1]) if is_value else label

    swap, counted = {"u": "v", "v": "u"}, 0
    for seed in range(200):
        made = RandomModel(random.Random(seed))
        try:
            classes = made.model.problem().count(up_to=[swap], workers=1)
        except InputError:
            continue
        pairs = {frozenset([s, frozenset(map(swapped, s))]) for s in made.solutions()}
        assert (classes, set().union(*pairs)) == (len(pairs), set(made.solutions()))
        counted += 1
    assert counted > 10


if __name__ == "__main__":
    patterns.SHORTEST_WORD = 4
    for number in range(*map(int, sys.argv[1:])):
        try:
            check(number)
        except BaseException:
            print("seed", number)
            raise
