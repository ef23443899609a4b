"""What `cover` and `tile` share: their flags, and how they find, list and count solutions."""

import json
import os
from argparse import ArgumentParser, Namespace, _MutuallyExclusiveGroup
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

from dlx_sudoku.cli.display import Display
from dlx_sudoku.cli.flags import add_seed, positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.cli.output import open_output
from dlx_sudoku.errors import DlxError, InputError, SearchTimeout, counted
from dlx_sudoku.runtime.job import Deadline
from dlx_sudoku.runtime.progress import Progress

CONNECT_SECONDS = 10


def add_questions(
    parser: ArgumentParser, noun: str, up_to: Sequence[str]
) -> _MutuallyExclusiveGroup:
    """Declare the flags that both commands have, and return the group of the questions."""
    group = parser.add_argument_group("questions", f"Without one of these, one {noun} is written.")
    questions = group.add_mutually_exclusive_group()
    questions.add_argument("--all", action="store_true", help=f"list the {noun}s")
    questions.add_argument("--count", action="store_true", help=f"count the {noun}s")
    questions.add_argument("--explain", action="store_true", help=f"say why there is no {noun}")
    parser.add_argument("--limit", type=positive, metavar="K", help="stop counting or listing at K")
    parser.add_argument("--up-to", choices=up_to, help=f"count or list symmetric {noun}s as one")
    add_seed(parser)
    add = parser.add_argument_group("counting").add_argument
    add("--no-memo", action="store_true", help=f"visit every {noun}, and use no shortcuts")
    add("--memo-mb", type=positive, metavar="MB", help="the count's memory cap; 512 by default")
    add("--checkpoint", metavar="FILE", help="save the count in FILE, and go on from it")
    add("--cluster", metavar="ADDRESS", help="count on the Dask scheduler at ADDRESS")
    return questions


class Answers:
    """A method for each question, which writes the answer and returns a summary of it.

    Attributes:
        noun: What a solution is called.
        more_questions: The flags that ask a question of this command alone. Each names a method.
        subject: The `Problem` or the `Tiling`, which `read` sets.
        settings: The keywords that every search takes.
    """

    noun: str
    more_questions: Sequence[str] = ()
    subject: Any

    def __init__(self, args: Namespace, display: Display) -> None:
        self.args, self.display, self.deadline = args, display, Deadline(args.timeout)
        self.settings: dict[str, Any] = {
            "timeout": self.deadline,
            "workers": args.threads,
            "progress": self._report,
        }

    def read(self) -> None:
        """Set the subject from the arguments."""
        raise NotImplementedError

    def write(self, solutions: Iterable[Any]) -> str:
        """Write solutions, or complain that there are none. Return a summary."""
        raise NotImplementedError

    def run(self, *files: str) -> None:
        """Check the flags, read the subject, perhaps from these files, and answer the question."""
        args, display, shared = self.args, self.display, ("all", "count", "explain")
        question = next((q for q in (*shared, *self.more_questions) if getattr(args, q)), "first")
        for flag in ("limit", "up_to"):
            require(args, flag, "count", "all")
        for flag in ("no_memo", "memo_mb", "checkpoint", "cluster"):
            require(args, flag, "count")
        if args.seed is not None and question not in ("first", "sample", "estimate"):
            raise InputError(f"--seed has no effect on --{question.replace('_', '-')}")
        with display.timing("read"):
            self.read()
        inputs = [name for name in files if name == "-" or os.path.exists(name)]
        inputs += filter(None, [args.checkpoint])
        with open_output(args, display, inputs) as self.output, display.timing("search"):
            display.begin(f"{self.noun}s")
            summary = getattr(self, question)()
        display.finish(summary)

    def first(self) -> str:
        """Write one solution."""
        solution = self.subject.first(seed=self.args.seed, **self.settings)
        return self.write([] if solution is None else [solution])

    def all(self) -> str:
        """Write every solution."""
        limit, up_to = self.args.limit, self.args.up_to
        return self.write(self.subject.solutions(limit, up_to=up_to, **self.settings))

    def count(self) -> str:
        """Write the count. If time runs out, say how far it got, and how to go on."""
        args = self.args
        settings = self.settings | {"memo": not args.no_memo, "checkpoint": args.checkpoint}
        if args.memo_mb:
            settings["memo_bytes"] = args.memo_mb * 2**20
        try:
            with nullcontext() if args.cluster is None else _connect(args.cluster) as client:
                settings["executor"] = client
                total = self.subject.count(args.limit, up_to=args.up_to, **settings)
        except SearchTimeout as error:
            so_far = f", with {counted(error.partial, self.noun)} so far" if error.partial else ""
            saved = f"; run again to go on from {args.checkpoint}" if args.checkpoint else ""
            raise SearchTimeout(f"{error}{so_far}{saved}") from None
        self.say(str(total), solutions=total)
        return counted(total, self.noun)

    def say(self, text: str, **fields: Any) -> None:
        """Write one record: its fields in jsonl, and otherwise its text."""
        self.output.write((json.dumps(fields) if self.output.format == "jsonl" else text) + "\n")

    def _report(self, progress: Progress) -> None:
        self.output.flush()  # A pipe should get each solution soon after it is found.
        self.display.advance(progress.solutions, progress.fraction)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DlxError('--cluster needs Dask: in the checkout, pip install ".[cluster]"') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise DlxError(f"cannot reach a Dask scheduler at {address}: {error}") from None
