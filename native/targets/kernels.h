// The generic kernels, included by each target inside its own namespace (see target.h). Each group
// of headers needs the group before it.

#include "kernels/option_sets.h"
#include "sudoku/lanes.h"

#include "kernels/bitset_kernel.h"
#include "kernels/sliced_kernel.h"
#include "sudoku/lane_search.h"
#include "sudoku/marks_search.h"

#include "sudoku/digging.h"
#include "sudoku/solving.h"

constexpr Target kTarget = {kName,        kVectorBytes,  search_subtree, count_subtree,
                            count_common, solve_sudokus, dig_sudokus,    search_marks};
