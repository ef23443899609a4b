"""`python -m benchmarks`: runs us and the peers in turn, checks every answer, and prints ratios."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks import (
    alone,
    boards,
    cheapest,
    cover,
    finding,
    logic_puzzles,
    pencil_marks,
    rating,
    report,
    rosters,
    scaling,
    structure,
    sudoku,
    symmetry,
    tiling,
    variant_puzzles,
)

KNUTH_PROGRAMS = "dlx1, dlx2, dlx3, dlx5, dlx6, ssxcc, ssmcc, ssxcc-frb and ssmcc-frb"
LISTS = *sudoku.LISTS, "rated", "killers", "hard_marks"
SUITES = {
    "counting": cover.counting,
    "finding": finding.finding,
    "sums": finding.tight_sums,
    "agreement": finding.agreement,
    "structure": structure.structure,
    "symmetry": symmetry.symmetry,
    "tilings": tiling.tilings,
    "default": cover.default_count,
    "python": cover.from_python,
    "cheapest": cover.cheapest,
    "highs": cheapest.against_highs,
    "proving": cheapest.proving,
    "improving": cheapest.improving,
    "alone": alone.alone,
    "boards": boards.boards,
    "puzzles": logic_puzzles.logic_puzzles,
    "rosters": rosters.rosters,
    "single": sudoku.one_by_one,
    "solving": sudoku.solving,
    "marks": pencil_marks.pencil_marks,
    "files": sudoku.files,
    "making": sudoku.making,
    "data": sudoku.data_sets,
    "variants": sudoku.variants,
    "rules": variant_puzzles.variant_puzzles,
    "rating": rating.rating,
    "threads": cover.threads,
    "scaling": scaling.scaling,
    "prices": cover.prices,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add, path = parser.add_argument, lambda text: Path(text).resolve()
    add("--only", nargs="+", choices=SUITES, default=list(SUITES), help="the suites to run")
    add("--knuth", type=path, help=f"a folder with {KNUTH_PROGRAMS}")
    add("--skfr", type=path, help="the rating program skfr")
    add("--tdoku", type=path, help="tdoku's program run_benchmark")
    add("--lists", type=path, help="a folder with " + ", ".join(f"{n}.txt" for n in LISTS))
    add("--priced", type=path, help="a folder with .dlx files of " + ", ".join(cheapest.PUBLIC))
    add("--links", type=path, help="a file of published variant puzzles, such as f-puzzles links")
    add("--puzzles", type=path, help="a folder with KIND.json from puzzlekit-dataset")
    add("--rosters", type=path, help="a folder with InstanceN.txt of Curtois and Qu")
    add("--chart", type=path, help="where to write the chart, as SVG")
    args, rows = parser.parse_args(), []
    for suite in args.only:
        with tempfile.TemporaryDirectory() as folder:
            try:
                for row in SUITES[suite](args, Path(folder)):
                    rows.append(row)
                    print(f"{row.section}: {row.name}:", *report.figures(row), file=sys.stderr)
            except ModuleNotFoundError as error:
                print(f"{suite}: skipped, because {error.name} is not installed", file=sys.stderr)
    print("\n".join(report.tables(rows)))
    if args.chart:
        args.chart.write_text("\n".join(report.chart(rows)) + "\n")


if __name__ == "__main__":
    main()
