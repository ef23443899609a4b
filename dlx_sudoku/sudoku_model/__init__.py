"""What a `Sudoku` is made of: its layout and rules, its solvers, transforms and notations."""
