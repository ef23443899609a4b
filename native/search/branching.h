// The branching rule, which fixes the order of the solutions. Its specification is
// dlx_sudoku/search/algorithms/backtracking/branching.py, which also says why it is right.
//
// Take the first needy item with the fewest options to spare, and try its live options in order.
// An item with a negative number to spare is a dead end, and one with none forces all its options.
#pragma once

#include <algorithm>
#include <cstdint>

namespace dlx::branching {

// How many of its `length` live options a needy item can do without, if each has weight 1.
constexpr int spare(int length, int need) { return length - need; }

// The same at most, if the live weights add up to `supply` and none is below `lightest`.
constexpr int spare(int length, int need, int64_t supply, int lightest) {
  if (supply < need) return -1;
  return static_cast<int>(std::min<int64_t>((supply - need) / lightest, length - 1));
}

// A node that is no dead end branches on the item with the least score.
constexpr uint64_t score(int item, int need, int spare) {
  const uint32_t rank = spare | -(need <= 0);  // An item that is not needy comes last.
  return uint64_t{rank} << 32 | item;
}

constexpr int item_of(uint64_t score) { return static_cast<int>(score & UINT32_MAX); }

// Once the forced moves are made, every needy item has an option to spare. So no later item can
// beat one that has exactly one.
constexpr bool is_unbeatable(uint64_t score) { return score >> 32 == 1; }

}  // namespace dlx::branching
