// Wings, and aligned pair exclusion. This is the twin of sudoku_tools/grading/techniques/wings.py.
#pragma once

#include <climits>

#include "sudoku/position.h"

namespace dlx::grading {

constexpr int kAnySize = 0;

// Visits a candidate, and each candidate that it leaves alone in one of the `pincers`, which are
// the cells that have two candidates.
inline void for_each_tip(const Position& position, Span pincers, int option, auto&& visit) {
  const Board& board = position.board;
  const Bits digit = Bits{1} << board.digit_of[option];
  visit(option);
  for (int cell : pincers) {
    if (!(position.slots(cell) & digit) || !board.sees[board.cell_of[option]][cell]) continue;
    visit(cell * board.size + std::countr_zero(position.slots(cell) ^ digit));
  }
}

// One tip with this digit for each of the pivot's candidates, such that they have a common peer.
inline Ints tips_with_common_peer(const Position& position, Span pincers, int pivot, int digit) {
  const Board& board = position.board;
  Cells common = ~Cells();
  for (int option : position.options(pivot)) {
    Cells seen;
    for_each_tip(position, pincers, option, [&](int tip) {
      if (board.digit_of[tip] == digit) seen |= board.sees[board.cell_of[tip]];
    });
    common &= seen;
  }
  const Ints victims = position.candidates_at(digit, common);
  if (victims.empty()) return {};
  const Cells& seen = board.sees[board.cell_of[victims[0]]];
  Ints chosen;
  for (int option : position.options(pivot)) {
    chosen.push_back(INT_MAX);
    for_each_tip(position, pincers, option, [&](int tip) {
      if (board.digit_of[tip] == digit && seen[board.cell_of[tip]])
        chosen.back() = std::min(chosen.back(), tip);
    });
  }
  return chosen;
}

inline Found wing(const Position& position, int pivot_size) {
  const Board& board = position.board;
  Ints pincers;
  for (int cell = 0; cell < board.area; ++cell) {
    if (position.count(cell) == 2) pincers.push_back(cell);
  }
  for (int pivot = 0; pivot < board.area; ++pivot) {
    const int count = position.count(pivot);
    if (count == 0 || (pivot_size != kAnySize && pivot_size != count)) continue;
    Bits digits = pivot_size == 3 ? position.slots(pivot) : ~Bits{0};
    for (int option : position.options(pivot)) {
      Bits tips = 0;
      for_each_tip(position, pincers, option,
                   [&](int tip) { tips |= Bits{1} << board.digit_of[tip]; });
      if (!(digits &= tips)) break;
    }
    for (; digits; digits &= digits - 1) {
      const Ints tips = tips_with_common_peer(position, pincers, pivot, std::countr_zero(digits));
      if (tips.empty()) continue;
      return Move{.ruled_out = position.common_peers(tips), .items = {pivot}, .options = tips};
    }
  }
  return std::nullopt;
}

}  // namespace dlx::grading
