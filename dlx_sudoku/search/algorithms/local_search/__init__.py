"""Local search, which finds solutions and improves them, but proves nothing.

`assignment` holds a set of options that may break the rules, and `walk` repairs it.
"""
