// The generic kernels, included by each target inside its own namespace (see target.h).

#include "bitset_kernel.h"
#include "sudoku_lanes.h"
// These two stand on the lanes.
#include "sudoku_digging.h"
#include "sudoku_solving.h"
