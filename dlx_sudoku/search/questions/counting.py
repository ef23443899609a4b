"""How many solutions there are."""

import math
from typing import Any

from dlx_sudoku.errors import flag, whole_number
from dlx_sudoku.runtime.files import Path
from dlx_sudoku.runtime.job import MEMO_BYTES, Job
from dlx_sudoku.search import shares
from dlx_sudoku.search.matrix import WorkUnit
from dlx_sudoku.search.portfolio import Portfolio
from dlx_sudoku.search.questions.listing import tiny_listing
from dlx_sudoku.search.tally import Answer, Count, Question, Tally, portfolio_for


def count_solutions(
    job: Job,
    limit: int | None = None,
    *,
    memo: bool = True,
    memo_bytes: int = MEMO_BYTES,
    checkpoint: Path | None = None,
    executor: Any = None,
) -> int:
    """Count a job's solutions. The arguments are those of `Problem.count`, and are checked here."""
    most = math.inf if limit is None else whole_number(limit, "limit")
    job.memory = whole_number(memo_bytes, "memo_bytes") if flag(memo, "memo") else 0
    numbers = range(job.matrix.option_count)
    is_plain = checkpoint is None and executor is None
    if is_plain and (tiny := tiny_listing(job, numbers, most)) is not None:
        return len(tiny)
    table = shares.COUNTING
    if executor is not None and not (job.target and _runs_subinterpreters(executor)):
        job.executor, table = executor, shares.COUNTING_REMOTELY
    tally = Tally(Count(), [WorkUnit(*job.root)], numbers, most)
    portfolio = Portfolio(job, table, tally)
    if checkpoint is None:
        portfolio.run()
    else:
        from dlx_sudoku.search.checkpoint import count_with_checkpoint

        count_with_checkpoint(checkpoint, portfolio, tally)
    return int(min(tally.found, most))


def answer_to(question: Question[Answer], job: Job) -> Answer:
    """Answer any other question about all solutions of a job."""
    if (tiny := tiny_listing(job, range(job.matrix.option_count))) is not None:
        return question.of_solutions(tiny)
    job.memory *= question.passes
    portfolio, tally = portfolio_for(question, job)
    portfolio.run()
    answer: Answer = tally.standing.answer
    return answer


def _runs_subinterpreters(executor: Any) -> bool:
    """The core cannot load in a subinterpreter. It releases the GIL, so threads serve instead."""
    return any(kind.__name__ == "InterpreterPoolExecutor" for kind in type(executor).__mro__)
