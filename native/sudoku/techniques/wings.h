// Wings, and aligned pair exclusion. This is the twin of sudoku_tools/grading/techniques/wings.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

constexpr int kAnySize = 0;

// Visits the cells in which a candidate of the pivot leads to a tip with this digit. The `pincers`
// are the cells with two candidates that the pivot sees.
inline void for_each_tip(const Position& position, Span pincers, int option, int digit,
                         auto visit) {
  const int own = position.board.digit_of[option];
  if (own == digit) visit(position.board.cell_of[option]);
  for (int cell : pincers) {
    if (position.slots(cell) == (Bits{1} << own | Bits{1} << digit)) visit(cell);
  }
}

inline Found wing_on(const Position& position, int pivot, Span pincers, int digit) {
  const Board& board = position.board;
  Cells common = ~Cells();
  for (int option : position.options(pivot)) {
    Cells seen;
    for_each_tip(position, pincers, option, digit, [&](int cell) { seen |= board.sees[cell]; });
    common &= seen;
  }
  for (int victim = 0; victim < board.area; ++victim) {
    if (!common[victim] || !position.is_live(victim * board.size + digit)) continue;
    Ints tips;
    for (int option : position.options(pivot)) {
      int least = board.area;
      for_each_tip(position, pincers, option, digit, [&](int cell) {
        if (board.sees[cell][victim]) least = std::min(least, cell);
      });
      tips.push_back(least * board.size + digit);
    }
    return Move{kNone, position.common_peers(tips), {pivot}, tips};
  }
  return std::nullopt;
}

inline Found wing(const Position& position, int, int pivot_size) {
  const Board& board = position.board;
  Ints pairs, pincers(board.area);
  for (int cell = 0; cell < board.area; ++cell) {
    if (position.count(cell) == 2) pairs.push_back(cell);
  }
  for (int pivot = 0; pivot < board.area; ++pivot) {
    const int count = position.count(pivot);
    if (count == 0 || (pivot_size != kAnySize && pivot_size != count)) continue;
    int seen = 0;
    for (int cell : pairs) {  // This loop has no branch, which would often be mispredicted.
      pincers[seen] = cell;
      seen += board.sees[pivot][cell];
    }
    const Span in_sight = Span(pincers).first(seen);
    Bits digits = pivot_size == 3 ? position.slots(pivot) : ~Bits{0};  // those that each case has
    for (int option : position.options(pivot)) {
      const int own = board.digit_of[option];
      Bits tips = Bits{1} << own;
      for (int cell : in_sight) tips |= position.slots(cell) * (position.slots(cell) >> own & 1);
      digits &= tips;
    }
    for (; digits; digits &= digits - 1) {
      if (Found move = wing_on(position, pivot, in_sight, std::countr_zero(digits))) return move;
    }
  }
  return std::nullopt;
}

}  // namespace dlx::grading
