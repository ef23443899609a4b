"""Solving the cells of sudokus: their matrix, the choice of a solver, and taking clues out."""
