"""Backtracking: Knuth's Algorithm X, as Dancing Links."""
