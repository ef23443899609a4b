"""Random models, each with an account of its meaning that shares no code with the library."""

from fractions import Fraction
from itertools import combinations, product

from dlx_sudoku import Model, Problem


class RandomModel:
    """`rules` has the name and predicate of each hard rule, and `prices` each cost function."""

    def __init__(self, rng):
        self.rng, self.rules, self.prices, self.labels = rng, [], [], []
        self.factors = []  # For each part of the model, the sets of labels that it may choose.
        self.model = Model(self.base() if rng.random() < 0.3 else None)
        self.variables = {}
        long = rng.random() < 0.3  # Long sequences can become patterns.
        for name in "uvwxyzt"[: rng.randint(4, 7) if long else rng.randint(0, 3)]:
            values = rng.sample(range(-2, 5), rng.choice([1, 2, 2, 3, 3, 4]))
            values = [0, 1] if long else range(12) if rng.random() < 0.05 else values
            self.model.choose(name, values)
            self.variables[name] = values
            self.factors.append([[(name, value)] for value in values])
        self.model.allow(free := list("abc"[: rng.randint(1, 1 if long else 3)]))
        self.factors += [[[], [label]] for label in free]
        self.labels += [*((n, v) for n, values in self.variables.items() for v in values), *free]
        self.conditions = [(label, lambda s, label=label: label in s) for label in self.labels]
        kinds = [self.count, self.sum, self.forbid, self.implies, self.costs]
        kinds += [self.different, self.table, self.sequence, self.runs] * bool(self.variables)
        for _ in range(rng.randint(0, 5)):
            rng.choice(kinds)(rng.choice(["one", "two", ("rule", len(self.rules))]))

    def base(self):
        rng = self.rng
        options = {
            f"o{k}": {rng.choice("pq"): None, **rng.choice([{}, {"s": 1}, {"s": 2}, {"r": None}])}
            for k in range(rng.randint(2, 5))
        }
        costs = {label: rng.randint(-2, 2) for label in options}
        bounds = {"p": rng.choice([1, (0, 1), (0, 2)]), "q": rng.choice([1, (0, 1)])}
        problem = Problem(
            options, primary=["p", "q"], secondary=["r", "s"], bounds=bounds, costs=costs
        )
        problem = problem.given(exclude=["o0"] * (rng.random() < 0.2))
        self.factors.append(list(problem.solutions(engine="python")))
        self.prices.append(lambda s: sum(costs.get(label, 0) for label in s))
        self.labels += options
        return problem

    def condition(self, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.6:
            return rng.choice(self.conditions)
        parts = self.some(depth - 1)
        if self.variables and rng.random() < 0.3:  # Values of one variable exclude each other.
            name = rng.choice(list(self.variables))
            parts = [c for c in self.conditions if c[0] in [(name, v) for v in range(1, 9)]]
        make, join = rng.choice(
            [
                (self.model.any_of, any),
                (self.model.all_of, all),
                (self.model.none_of, lambda truths: not any(truths)),
            ]
        )
        made = make([c for c, _ in parts]), lambda s: join(holds(s) for _, holds in parts)
        self.conditions.append(made)
        return made

    def some(self, depth=2):
        return [self.condition(depth) for _ in range(self.rng.choice([0, 1, 2, 2, 3, 3, 4]))]

    def price(self):
        return self.rng.choice([0, 1, 3, 7, -2, Fraction(1, 2)])

    def bounded(self, name, given, total, scale):
        rng = self.rng
        low = rng.randint(-1, 2) * scale + rng.randint(0, scale > 1)
        high = low + rng.choice([0, 1, 2]) * scale
        low, high = rng.choice([(low, high), (low, high), (None, high), (low, None)])

        def misses(s):
            under = 0 if low is None else max(low - total(s), 0)
            return under, 0 if high is None else max(total(s) - high, 0)

        if rng.random() < 0.4:
            under, over = self.price(), self.price()
            price = under if under == over else (under, over)
            self.model.require(given, (low, high), name=name, price=price)
            self.prices.append(lambda s: under * misses(s)[0] + over * misses(s)[1])
        else:
            self.model.require(given, low if low == high else (low, high), name=name)
            self.rules.append((name, lambda s: misses(s) == (0, 0)))

    def count(self, name):
        parts = self.some()
        self.bounded(name, [c for c, _ in parts], lambda s: sum(f(s) for _, f in parts), 1)

    def sum(self, name):
        scale, parts = self.rng.choice([1, 2, 60, 5000]), dict(self.some() + self.some())
        amounts = {c: self.rng.randint(-2 * scale, 3 * scale) for c in parts}
        if self.rng.random() < 0.3:
            amounts = {c: amount * 3 for c, amount in amounts.items()}
        self.bounded(name, amounts, lambda s: sum(amounts[c] * parts[c](s) for c in parts), scale)

    def clause(self, name, call, holds):
        if self.rng.random() < 0.3:
            call(name=name, price=(price := self.price()))
            self.prices.append(lambda s: price * (not holds(s)))
        else:
            call(name=name)
            self.rules.append((name, holds))

    def forbid(self, name):
        parts = self.some()
        conditions = [c for c, _ in parts]
        self.clause(
            name,
            lambda **more: self.model.forbid(conditions, **more),
            lambda s: not all(holds(s) for _, holds in parts),
        )

    def implies(self, name):
        (a, first), (b, second) = self.condition(), self.condition()
        self.clause(
            name, lambda **more: self.model.implies(a, b, **more), lambda s: second(s) >= first(s)
        )

    def costs(self, _):
        parts = dict(self.some())
        costs = {condition: self.price() for condition in parts}
        self.model.add_costs(costs)
        self.prices.append(lambda s: sum(costs[c] * parts[c](s) for c in parts))

    def names(self):
        rng, names = self.rng, list(self.variables)
        if rng.random() < 0.1:
            return rng.choices(names, k=rng.randint(0, 4))
        return rng.sample(names, rng.randint(1, len(names)))

    def on_values(self, name, names, holds):
        def values(s):
            return tuple(next(v for v in self.variables[n] if (n, v) in s) for n in names)

        self.rules.append((name, lambda s: holds(values(s))))

    def different(self, name):
        names, total = self.names()[:3], self.rng.choice([None, self.rng.randint(-1, 6)])
        if total is not None and len({*names}) == len(names) and self.rng.random() < 0.5:
            self.model.different(names, name=name)
            amounts = {(n, value): value for n in names for value in self.variables[n]}
            self.model.require(amounts, total, name=name)
        else:
            self.model.different(names, total=total, name=name)
        self.on_values(name, names, lambda v: len({*v}) == len(v) and total in (None, sum(v)))

    def table(self, name):
        names, share = self.names(), self.rng.random()
        every = product(*([*self.variables[n], 99] for n in names))
        rows = {row for row in every if self.rng.random() < share}
        self.model.table(names, rows, name=name)
        self.on_values(name, names, rows.__contains__)

    def automaton(self, name, names, start, step, accept):
        def holds(values):
            state = start
            for value in values:
                if (state := step(state, value)) is None:
                    return False
            return accept(state)

        self.model.sequence(names, start=start, step=step, accept=accept, name=name)
        self.on_values(name, names, holds)

    def sequence(self, name):
        rng, states = self.rng, range(self.rng.randint(1, 4))
        moves = {
            pair: rng.choice([*states, *states, None]) for pair in product(states, range(-2, 12))
        }
        good = {state for state in states if rng.random() < 0.7}
        self.automaton(name, self.names(), 0, lambda *pair: moves[pair], good.__contains__)

    def runs(self, name):
        words = [w for n in (2, 3) for w in product((0, 1), repeat=n) if self.rng.random() < 0.15]

        def step(last, value):
            last = (*last, value % 2)[-3:]
            return None if last in words or last[-2:] in words else last

        self.automaton(name, list(self.variables), (), step, lambda _: True)

    def solutions(self, names=None):
        """The solutions if only the rules with these names are kept, or all rules."""
        rules = [holds for name, holds in self.rules if names is None or name in names]
        every = (frozenset().union(*parts) for parts in product(*self.factors))
        return [s for s in every if all(holds(s) for holds in rules)]

    def cost(self, solution):
        return sum(price(frozenset(solution)) for price in self.prices)

    def is_minimal_conflict(self, names):
        fewer = combinations(names, len(names) - 1) if names else ()
        return not self.solutions(names) and all(map(self.solutions, fewer))
