// Singles. This is the twin of sudoku_tools/grading/techniques/singles.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

inline Found last_cell(const Position& position, int, int) {
  const Ints& blanks = position.blanks();
  const auto unit = std::ranges::find(blanks, 1);
  if (unit == blanks.end()) return std::nullopt;
  const auto& [digits, cells] = position.board.families[kPlaces][unit - blanks.begin()];
  const int cell = *std::ranges::find(cells, 0, [&](int cell) { return position.cells()[cell]; });
  require(position.count(cell) > 0, "the puzzle must have a solution");
  const int option = position.options(cell)[0];
  return Move{.placed = option, .items = {digits[position.board.digit_of[option]]}};
}

inline Found single(const Position& position, int scope, int) {
  for (int item : position.board.scopes.at(scope)) {
    if (position.count(item) != 1) continue;
    return Move{.placed = position.options(item)[0], .items = {item}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
