"""Files that hold an exact-cover problem."""
