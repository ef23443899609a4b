// Singles. This is the twin of dlx_sudoku/grading/techniques/singles.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

inline Found last_cell(const Position& position, int) {
  for (const auto& [digits, cells] : position.board.hidden) {
    const auto is_blank = [&](int cell) { return position.count(cell) > 0; };
    if (std::ranges::count_if(cells, is_blank) != 1) continue;
    const int option = position.options(*std::ranges::find_if(cells, is_blank))[0];
    return Move{.placed = option, .items = {digits[position.board.digit_of[option]]}};
  }
  return std::nullopt;
}

inline Found single(const Position& position, int scope) {
  for (int item : position.board.scopes.at(scope)) {
    if (position.count(item) != 1) continue;
    return Move{.placed = position.options(item)[0], .items = {item}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
