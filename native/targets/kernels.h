// The generic kernels, included by each target inside its own namespace (see target.h). Each group
// stands on the one before it.

#include "option_sets.h"
#include "sudoku_lanes.h"

#include "bitset_kernel.h"
#include "sliced_kernel.h"
#include "sudoku_digging.h"
#include "sudoku_solving.h"
