"""Equivalent sudokus: the transforms that keep a layout's rules, and canonical forms."""
