"""The algorithms that use a problem's symmetries.

A *symmetry* is a permutation of the options which, with some permutation of the items and of each
item's colors, maps the problem to itself. So it maps solutions to solutions. The *orbit* of an
option is the set of its images under a group of symmetries.

| File | Job |
|---|---|
| `graph.py`, `groups.py` | Symmetries and canonical forms; computing with permutations |
| `columns.py` | A matrix item by item, and the problem whose options are orbits |
| `detection.py` | The base class of the three algorithms below; finds the symmetries once |
| `orbits.py` | Counts one of each set of isomorphic subproblems |
| `assumed.py` | Looks for solutions that are symmetric themselves |
| `fixing.py` | Breaks symmetry for the learning search |
"""
