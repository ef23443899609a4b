"""The types of the compiled core, with a file for each file of bindings. Nothing here is public."""

from .finding import *
from .grading import *
from .modeling import *
from .search import *
from .sudoku import *
from .sweep import *
from .text import *
