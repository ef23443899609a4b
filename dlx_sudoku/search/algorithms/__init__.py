"""The algorithms. Each is written in plain Python, and `core` finds its compiled twin."""
