"""`python -m dlx_sudoku` is the `dlx-sudoku` command."""

import sys

from dlx_sudoku.cli import main

sys.exit(main())
