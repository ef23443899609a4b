// The generic kernels, included by each target inside its own namespace (see target.h).

// Here, a count of bits is one instruction wherever the processor has one.
int count_common(const uint64_t* set, const uint64_t* other, int words) {
  int count = 0;
  for (int w = 0; w < words; ++w) count += std::popcount(set[w] & other[w]);
  return count;
}

#include "bitset_kernel.h"
#include "sudoku_lanes.h"
// These two stand on the lanes.
#include "sudoku_digging.h"
#include "sudoku_solving.h"
