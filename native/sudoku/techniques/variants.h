// Rules that are automata. This is the twin of sudoku_tools/grading/techniques/variants.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

// The candidates of an automaton's cells that lie on no accepted path.
inline Ints unsupported(const Position& position, const Board::Automaton& automaton) {
  const auto& [cells, layers] = automaton;
  // Going forward, keep the transitions that some path from the start can take.
  std::vector<Board::Transition> usable;
  Ints starts;
  std::vector<uint8_t> reached = {true}, next;
  for (int place = 0; place < length(cells); ++place) {
    const Bits digits = position.digits_in(cells[place]);
    reached.resize(layers[place].size());
    next.assign(place + 1 < length(cells) ? layers[place + 1].size() : 1, false);
    starts.push_back(length(usable));
    for (const Board::Transition& transition : layers[place]) {
      const auto [before, digit, after] = transition;
      if (!reached[before] || !(digits >> (digit - 1) & 1)) continue;
      next[after] = true;
      usable.push_back(transition);
    }
    std::swap(reached, next);
  }
  // Going backward, note the digits of those that lead on to the end.
  Ints ruled_out;
  for (int place = length(cells) - 1; place >= 0; --place) {
    Bits unused = position.slots(cells[place]);
    next.assign(layers[place].size(), false);
    for (; length(usable) > starts[place]; usable.pop_back()) {
      const auto [before, digit, after] = usable.back();
      if (!reached[after]) continue;
      next[before] = true;
      unused &= ~(Bits{1} << (digit - 1));
    }
    std::swap(reached, next);
    for (; unused; unused &= unused - 1) {
      ruled_out.push_back(cells[place] * position.board.size + std::countr_zero(unused));
    }
  }
  sort_and_dedupe(ruled_out);
  return ruled_out;
}

inline Found variant_rule(const Position& position, int) {
  for (int place = 0; place < length(position.board.automata); ++place) {
    const Board::Automaton& automaton = position.board.automata[place];
    if (!position.take_changes(automaton.first, position.unseen_by_automaton[place])) continue;
    Ints ruled_out = unsupported(position, automaton);
    if (!ruled_out.empty()) return Move{.ruled_out = ruled_out, .items = {place}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
