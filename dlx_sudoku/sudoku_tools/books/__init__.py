"""Books of puzzles: `publishing.py` checks and sorts the puzzles, and `pdf.py` draws the pages."""
