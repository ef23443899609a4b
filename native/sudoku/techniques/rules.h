// Cages, leftovers and automata. This is the twin of sudoku_tools/grading/techniques/rules.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

// Finds a rule with candidates that it cannot complete, among the rules whose cells have changed.
// `supported` takes a rule's cells and the rest of it, and returns each cell's digits that fit.
inline Found first_unsupported(const Position& position, const auto& rules, Ints& unseen,
                               auto supported) {
  unseen.resize(rules.size());
  for (int rule = 0; rule < length(rules); ++rule) {
    const auto& [cells, rest] = rules[rule];
    const int since = std::exchange(unseen[rule], position.moves_played() + 1);
    if (!position.changed_since(since, cells)) continue;
    const std::vector<Bits> digits = supported(cells, rest);
    Ints ruled_out;
    for (int place = 0; place < length(digits); ++place) {
      for (Bits out = position.slots(cells[place]) & ~digits[place]; out; out &= out - 1) {
        ruled_out.push_back(cells[place] * position.board.size + std::countr_zero(out));
      }
    }
    if (!ruled_out.empty()) return Move{.ruled_out = sorted_set(ruled_out), .items = {rule}};
  }
  return std::nullopt;
}

inline Found cage_sums(const Position& position, int, int) {
  const auto supported = [&](Span cells, int item) {
    std::vector<Bits> digits = position.digits_in(cells);
    const auto fits = [&](int sum) { return can_fill(digits, position.digits_of_sum(sum)); };
    for (int place = 0; place < length(cells); ++place) {
      Bits kept = digits[place];
      for (int option : position.options(cells[place])) {
        digits[place] = Bits{1} << position.board.digit_of[option];
        if (std::ranges::none_of(position.options(item), fits)) kept ^= digits[place];
      }
      digits[place] = kept;
    }
    return digits;
  };
  return first_unsupported(position, position.board.cages, position.unseen_by_cage, supported);
}

// Extends `way` by a digit for each further cell, so that those add up to `wanted`. Returns whether
// that can be done, and adds the digits of every whole way to `used`.
inline bool find_ways(const Position& position, Span cells, int wanted, Ints& way,
                      std::vector<Bits>& used) {
  if (cells.empty()) return wanted == 0;
  const Board& board = position.board;
  if (const int digit = position.cells()[cells[0]]) {
    return find_ways(position, cells.subspan(1), wanted - digit, way, used);
  }
  bool is_found = false;
  for (int option : position.options(cells[0])) {
    const int digit = board.digit_of[option];
    const auto clashes = [&](int other) {
      return board.digit_of[other] == digit && board.see_each_other(option, other);
    };
    if (digit >= wanted || std::ranges::any_of(way, clashes)) continue;
    way.push_back(option);
    if (find_ways(position, cells.subspan(1), wanted - digit - 1, way, used)) {
      used[used.size() - cells.size()] |= Bits{1} << digit;
      is_found = true;
    }
    way.pop_back();
  }
  return is_found;
}

inline Found innies_and_outies(const Position& position, int, int most_blanks) {
  const auto is_blank = [&](int cell) { return !position.cells()[cell]; };
  const auto supported = [&](Span cells, int total) {
    if (std::ranges::count_if(cells, is_blank) > most_blanks) return position.digits_in(cells);
    std::vector<Bits> used(cells.size());
    Ints way;
    find_ways(position, cells, total, way, used);
    return used;
  };
  const Board& board = position.board;
  return first_unsupported(position, board.leftovers, position.unseen_by_leftover, supported);
}

inline Found variant_rule(const Position& position, int, int) {
  const auto supported = [&](Span cells, const auto& layers) {
    std::vector<Bits> digits = position.digits_in(cells);
    // Going forward, keep the transitions that some path from the start can take.
    std::vector<Board::Transition> usable;
    Ints starts;
    std::vector<uint8_t> reached = {true}, next;
    for (int place = 0; place < length(cells); ++place) {
      reached.resize(layers[place].size());
      next.assign(place + 1 < length(cells) ? layers[place + 1].size() : 1, false);
      starts.push_back(length(usable));
      const Bits allowed = std::exchange(digits[place], 0);
      for (const auto& [before, digit, after] : layers[place]) {
        if (!reached[before] || !(allowed >> (digit - 1) & 1)) continue;
        next[after] = true;
        usable.push_back({before, digit, after});
      }
      std::swap(reached, next);
    }
    // Going backward, note the digits of those that lead on to the end.
    for (int place = length(cells) - 1; place >= 0; --place) {
      next.assign(layers[place].size(), false);
      for (; length(usable) > starts[place]; usable.pop_back()) {
        const auto [before, digit, after] = usable.back();
        next[before] |= reached[after];
        digits[place] |= Bits{reached[after]} << (digit - 1);
      }
      std::swap(reached, next);
    }
    return digits;
  };
  const Board& board = position.board;
  return first_unsupported(position, board.automata, position.unseen_by_automaton, supported);
}

}  // namespace dlx::grading
