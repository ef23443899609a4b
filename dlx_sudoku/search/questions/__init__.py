"""The questions that a `Problem` answers, one in each file."""
