"""How any search is run: its job, engine and deadline; threads, signals, clusters and files."""
