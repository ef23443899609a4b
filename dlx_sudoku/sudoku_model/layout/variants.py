"""The flags of `Layout`, as rows."""

from types import SimpleNamespace

from dlx_sudoku.sudoku_model.layout import FLAGS

VARIANTS = [SimpleNamespace(argument=name, help=text, is_flag=True) for name, text in FLAGS.items()]
