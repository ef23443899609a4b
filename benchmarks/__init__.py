"""Measures dlx-sudoku against its peers. docs/performance.md says how to run it."""
