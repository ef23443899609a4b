"""What is done with sudokus: generating, grading, files, books, and solving in bulk."""
