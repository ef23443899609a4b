// A killer's cages. This is the twin of sudoku_tools/grading/techniques/cages.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

inline Found cage_sums(const Position& position, int) {
  for (int cage = 0; cage < length(position.board.cages); ++cage) {
    const auto& [item, cells] = position.board.cages[cage];
    if (!position.take_changes(cells, position.unseen_by_cage[cage])) continue;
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

// Extends `way` by a candidate for each of the blanks, so that those add up to `wanted`. The
// candidates of every whole way go into `used`.
inline void find_ways(const Position& position, Span blanks, int wanted, Ints& way, Ints& used) {
  const Board& board = position.board;
  if (blanks.empty()) {
    if (wanted == 0) used.insert(used.end(), way.begin(), way.end());
    return;
  }
  for (int option : position.options(blanks[0])) {
    const int digit = board.digit_of[option];
    const auto clashes = [&](int other) {
      return board.digit_of[other] == digit && board.sees[blanks[0]][board.cell_of[other]];
    };
    if (digit >= wanted || std::ranges::any_of(way, clashes)) continue;
    way.push_back(option);
    find_ways(position, blanks.subspan(1), wanted - digit - 1, way, used);
    way.pop_back();
  }
}

inline Found innies_and_outies(const Position& position, int most_blanks) {
  for (int place = 0; place < length(position.board.leftovers); ++place) {
    const auto& [total, cells] = position.board.leftovers[place];
    if (!position.take_changes(cells, position.unseen_by_leftover[place])) continue;
    Ints blanks, way, used;
    int wanted = total;
    for (int cell : cells) {
      wanted -= position.cells()[cell];
      if (!position.cells()[cell]) blanks.push_back(cell);
    }
    if (length(blanks) > most_blanks) continue;
    find_ways(position, blanks, wanted, way, used);
    Ints ruled_out = position.candidates_in(blanks, used);
    if (!ruled_out.empty()) return Move{.ruled_out = ruled_out, .items = {place}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
