"""The flags of a long count, which `cover` and `tile` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from dlx_sudoku.cli.flags import positive
from dlx_sudoku.cli.inputs import require
from dlx_sudoku.errors import DlxError, SearchTimeout

CONNECT_SECONDS = 10


def add_counting(parser: ArgumentParser) -> None:
    """Declare `--limit` and the flags that steer a count. The command has `--count` and `--all`."""
    parser.add_argument("--limit", type=positive, metavar="K", help="stop counting or listing at K")
    add = parser.add_argument_group("counting").add_argument
    add("--no-memo", action="store_true", help="visit every solution")
    add("--memo-mb", type=positive, metavar="MB", help="the count's memory cap; 512 by default")
    add("--checkpoint", metavar="FILE", help="save the count in FILE, and go on from it")
    add("--cluster", metavar="ADDRESS", help="count on the Dask scheduler at ADDRESS")


def check_counting(args: Namespace) -> None:
    """Refuse any of these flags that would have no effect."""
    require(args, "limit", "count", "all")
    for flag in ("no_memo", "memo_mb", "checkpoint", "cluster"):
        require(args, flag, "count")


@contextmanager
def counting(args: Namespace, noun: str = "solutions") -> Iterator[dict[str, Any]]:
    """Yield the keywords of `count` that the flags ask for, with the cluster connected.

    If the count in the block runs out of time, the error says how far it got, and how to go on.
    """
    keywords = {"limit": args.limit, "memo": not args.no_memo, "checkpoint": args.checkpoint}
    if args.memo_mb:
        keywords["memo_bytes"] = args.memo_mb * 2**20
    try:
        with nullcontext() if args.cluster is None else _connect(args.cluster) as client:
            yield keywords | {"executor": client}
    except SearchTimeout as error:
        so_far = f", with {error.partial:,} {noun} so far" if error.partial is not None else ""
        saved = f"; run again to go on from {args.checkpoint}" if args.checkpoint else ""
        raise SearchTimeout(f"{error}{so_far}{saved}") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise DlxError('--cluster needs Dask: in the checkout, pip install ".[cluster]"') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise DlxError(f"cannot reach a Dask scheduler at {address}: {error}") from None
