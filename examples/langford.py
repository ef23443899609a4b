"""Langford pairs: arrange 1, 1, 2, 2, ..., n, n with k numbers between the two k's."""

from dlx_sudoku import Problem


def langford(n: int) -> Problem:
    return Problem(
        {
            (k, slot): [("number", k), ("slot", slot), ("slot", slot + k + 1)]
            for k in range(1, n + 1)
            for slot in range(2 * n - k - 1)
        }
    )


if __name__ == "__main__":
    sequence = [0] * 14
    for k, slot in langford(7).first():
        sequence[slot] = sequence[slot + k + 1] = k
    print(*sequence)
    # A sequence and its reverse are both solutions.
    print([langford(n).count() // 2 for n in range(3, 13)])
