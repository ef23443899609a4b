"""The sweep, which counts or prices solutions without visiting them. It is a transfer matrix.

Take the options in one fixed order. At any point, an item is *open* if some of its options have
been passed and some lie ahead, and the open items are the *frontier*. A *state* says how the
options chosen so far have covered the frontier. Two ways of choosing that lead to the same state
can be finished in the same ways, so they merge, and their counts add. A *layer* holds the states
at one point, each with its count. So the work grows with the frontier, and not with the solutions.

Read the files in this order:

- `order.py` looks for a narrow order of the options.
- `fields.py` gives each item some bits of a state, and `plan.py` turns the options into masks.
- `layers.py` makes each layer from its neighbor. It is the specification of the compiled sweep.
- `passes.py` and `backward.py` go through the layers, within a bound on memory.
- `beam.py` keeps each state's least cost in place of its count.
- `dividing.py`, `cheapest.py` and `deciding.py` are the portfolio's algorithms.
"""
