"""How a search is run: its deadline, its threads, its checkpoints and its cluster."""
