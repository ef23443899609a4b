// A killer's cages. This is the twin of dlx_sudoku/grading/techniques/cages.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

inline Found cage_sums(const Position& position, int) {
  for (const auto& [item, cells] : position.board.cages) {
    const CageDigits digits = position.digits_in(cells);
    Ints ruled_out;
    for (int place = 0; place < length(cells); ++place) {
      for (int option : position.options(cells[place])) {
        CageDigits trial = digits;
        trial.cells[place] = Bits{1} << position.board.digit_of[option];
        const auto fits = [&](int sum) { return trial.can_fill(position.digits_of_sum(sum)); };
        if (std::ranges::none_of(position.options(item), fits)) ruled_out.push_back(option);
      }
    }
    if (ruled_out.empty()) continue;
    Move move{.ruled_out = ruled_out, .items = cells};
    move.items.insert(move.items.begin(), item);
    return move;
  }
  return std::nullopt;
}

}  // namespace dlx::grading
