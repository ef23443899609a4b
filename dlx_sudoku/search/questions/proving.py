"""The plainest proof by counting that a bounded effort finds, for a person to read."""

import math
from collections.abc import Iterator
from itertools import islice

from dlx_sudoku.runtime.job import Job
from dlx_sudoku.search.algorithms.proofs import find_proof
from dlx_sudoku.search.algorithms.proofs.inequalities import find_inequality
from dlx_sudoku.search.algorithms.proofs.proof import Proof
from dlx_sudoku.search.algorithms.proofs.remainders import find_remainder
from dlx_sudoku.search.matrix import Matrix

EFFORT = 100  # quanta, beyond the work that it took to show that there is no solution


def plainest_proof(job: Job, matrix: Matrix, quanta: int) -> Proof | None:
    """Look for proofs for about this many quanta. If the time runs out, return the best so far."""

    def within_effort(search: Iterator[Proof | None]) -> Iterator[Proof]:
        for proof in islice(search, quanta + EFFORT):
            if proof:
                yield proof
            if not job.deadline.left:
                return

    best = next(within_effort(find_proof(matrix, job.target)), None)
    if best is None:
        return None
    if best.modulus:
        powers = tuple(k for k in range(2, best.modulus) if best.modulus % k == 0)
        best = _reduced(next(within_effort(find_remainder(matrix, job.target, powers)), best))
    # The plainest possible proof is an inequality whose values are all -1, 0 or 1.
    others = within_effort(find_inequality(matrix, job.target))
    while _intricacy(best) > (1, False) and (other := next(others, None)):
        best = min(best, other, key=_intricacy)
    return best


def _intricacy(proof: Proof) -> tuple[int, bool]:
    return max(map(abs, proof.values)), proof.modulus is not None


def _reduced(proof: Proof) -> Proof:
    """The multiple of a proof by a remainder with the smallest values, which may be negative."""
    assert proof.modulus
    divisor = math.gcd(proof.modulus, *proof.values)
    modulus, values = proof.modulus // divisor, [value // divisor for value in proof.values]
    half, distinct = (modulus - 1) // 2, set(values)

    def scaled(value: int, factor: int) -> int:
        return (value * factor + half) % modulus - half

    def sizes(factor: int) -> list[tuple[int, bool]]:
        results = (scaled(value, factor) for value in distinct)
        return sorted(((abs(result), result < 0) for result in results), reverse=True)

    factor = min((k for k in range(1, modulus) if math.gcd(k, modulus) == 1), key=sizes)
    return Proof([scaled(value, factor) for value in values], modulus)
