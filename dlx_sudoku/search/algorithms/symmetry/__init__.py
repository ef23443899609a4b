"""The algorithms that use a problem's symmetries.

A *symmetry* is a permutation of the options which, with some permutation of the items and of each
item's colors, maps the problem to itself. So it maps solutions to solutions. The *orbit* of an
option is the set of its images under a group of symmetries.

`graph.py` finds symmetries with igraph, and `groups.py` computes with permutations. `orbits.py`
counts with them, and `assumed.py` looks for solutions that are symmetric themselves.
"""
