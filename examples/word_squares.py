"""Word squares: words that cross must agree on a cell, so its letter is its color."""

from dlx_sudoku import Problem

WORDS = "age ago bee boa cab cat dog ear eat era gem net oak ore red sea tea ten toe two"


def word_squares(words: list[str], n: int) -> Problem:
    options = {}
    for word in words:
        for k in range(n):
            across = {(k, j): letter for j, letter in enumerate(word)}
            down = {(j, k): letter for j, letter in enumerate(word)}
            # A word is a secondary item with no color, so it is used at most once.
            options["across", k, word] = {("across", k): None, word: None} | across
            options["down", k, word] = {("down", k): None, word: None} | down
    cells = [(r, c) for r in range(n) for c in range(n)]
    return Problem(options, secondary=cells + words)


if __name__ == "__main__":
    problem = word_squares(WORDS.split(), 3)
    letters = problem.colors(problem.first())
    for r in range(3):
        print("".join(letters[r, c] for c in range(3)))
    print(problem.count(), "squares")
