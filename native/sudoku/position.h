// A puzzle part of the way to its solution. This is the twin of sudoku_tools/grading/position.py.
#pragma once

#include <bit>
#include <cassert>
#include <optional>
#include <utility>

#include "sudoku/board.h"
#include "targets/target.h"

namespace dlx::grading {

struct OutOfTime : std::exception {};

struct Move {
  int placed = kNone;
  Ints ruled_out = {}, items = {}, options = {};
  int surcharge = 0;
};

using Found = std::optional<Move>;

// Whether each cell can take a different one of `digits`, by bipartite matching.
inline bool can_fill(std::span<const Bits> cells, Bits digits) {
  std::array<Bits, kLargestSize> holders = {};  // by digit: the digits of the cell that has it
  const auto assign = [&](const auto& assign, Bits cell, Bits& untried) -> bool {
    while (const Bits choices = cell & untried) {
      const int digit = std::countr_zero(choices);
      untried ^= Bits{1} << digit;
      if (holders[digit] && !assign(assign, holders[digit], untried)) continue;
      holders[digit] = cell;
      return true;
    }
    return false;
  };
  for (Bits cell : cells) {
    if (Bits untried = digits; !assign(assign, cell, untried)) return false;
  }
  return true;
}

// Invariant: options(item) lists the item's live options in ascending order, and slots(item) has
// bit n set if the nth of all its options is live.
//
// A Position also knows what has changed lately, which its Python twin does not need to. A
// technique that found nothing some moves ago need examine again only the items and digits that are
// *fresh*: those that have lost an option since. This saves time, and never changes which move is
// found.
class Position {
 public:
  const Board& board;
  Clock::time_point deadline = Clock::time_point::max();

  // A technique that can take long calls this as it goes.
  void check_deadline() const {
    if (deadline != Clock::time_point::max() && Clock::now() > deadline) throw OutOfTime();
  }

  Position(const Board& board, std::span<const uint8_t> cells, std::span<const uint8_t> marks)
      : board(board), cells_(cells.begin(), cells.end()) {
    require(length(cells) == board.area, "one digit a cell");
    require(marks.empty() || length(marks) == board.candidate_count, "one mark a candidate");
    std::ranges::copy(marks, live_.begin());
    for (int cell = 0; cell < board.area; ++cell) {
      require(cells[cell] <= board.size, "a cell is out of range");
      for (int unit : board.units_of[cell]) blanks_[unit] += !cells[cell];
      if (!cells[cell]) continue;
      for (int item : board.row(cell * board.size + cells[cell] - 1)) {
        for (int option : board.holders[item]) live_[option] = 0;
      }
    }
    Ints live(live_.size() + 1);
    int count = 0;
    for (int option = 0; option < length(live_); ++option) {
      live[count] = option;
      count += live_[option] != 0;  // A branch here would often be mispredicted.
    }
    for (int option : Span(live).first(count)) {
      int entry = board.matrix.starts[option];
      for (int item : board.row(option)) {
        lists_[board.firsts[item] + counts_[item]++] = option;
        slots_[item] |= board.slot_bits[entry++];
      }
    }
    drop_sums();
  }

  bool is_live(int option) const { return live_[option]; }
  int count(int item) const { return counts_[item]; }
  Bits slots(int item) const { return slots_[item]; }
  Span options(int item) const {
    return {lists_.data() + board.firsts[item], size_t(counts_[item])};
  }
  const std::vector<uint8_t>& cells() const { return cells_; }
  const Ints& blanks() const { return blanks_; }  // by unit of board.families[kPlaces]
  bool is_full() const { return std::ranges::find(cells_, 0) == cells_.end(); }

  // The live candidates. Unlike the marks of a Sudoku, these leave out the filled cells.
  std::span<const uint8_t> marks() const { return {live_.data(), size_t(board.candidate_count)}; }

  int moves_played() const { return moves_played_; }
  void count_as_fresh_from(int move) { fresh_from_ = move; }
  bool is_fresh(int item) const { return item_changes_[item] >= fresh_from_; }
  bool has_fresh_digit(int option) const {
    return digit_changes_[board.digit_of[option]] >= fresh_from_;
  }

  // Whether any of these items has lost an option in this move or a later one.
  bool changed_since(int move, Span items) const {
    return std::ranges::any_of(items, [&](int item) { return item_changes_[item] >= move; });
  }

  // For each cage, automaton and leftover, the first move that came after it was last examined.
  mutable Ints unseen_by_cage, unseen_by_automaton, unseen_by_leftover;

  void play(const Move& move) {
    ++moves_played_;
    if (move.placed != kNone) {
      cells_[board.cell_of[move.placed]] = board.digit_of[move.placed] + 1;
      for (int unit : board.units_of[board.cell_of[move.placed]]) --blanks_[unit];
      for (int item : board.row(move.placed)) {
        while (count(item)) remove(options(item).back());
      }
    }
    for (int option : move.ruled_out) remove(option);
    drop_sums();
  }

  // Starts a supposition: only what is removed from now on counts as fresh.
  void begin_supposing() { fresh_from_ = ++moves_played_; }

  // Removes one option. Unlike `play`, it keeps any sums that can then not be filled.
  void remove(int option) {
    assert(live_[option]);
    live_[option] = 0;
    if (board.is_candidate(option)) {
      digit_changes_[board.digit_of[option]] = moves_played_;
    } else {
      digit_changes_.fill(moves_played_);
    }
    int entry = board.matrix.starts[option];
    for (int item : board.row(option)) {
      int* list = &lists_[board.firsts[item]];
      for (int place = 0, last = --counts_[item]; place < last; ++place) {
        list[place] = list[place + (list[place] >= option)];  // This needs no branch.
      }
      slots_[item] &= ~board.slot_bits[entry++];
      item_changes_[item] = moves_played_;
    }
  }

  // The common peers of candidates that have one digit, in two or more cells.
  Ints common_peers(Span some) const {
    Ints found;
    for (int item : board.row(some[0]).subspan(1)) {
      for (int peer : options(item)) {
        const auto sees = [&](int option) { return board.see_each_other(option, peer); };
        if (board.is_candidate(peer) && std::ranges::all_of(some, sees)) found.push_back(peer);
      }
    }
    return sorted_set(std::move(found));
  }

  // The live candidates of these items, in order, apart from those that are kept.
  Ints candidates_in(Span items, Span kept = {}) const {
    Ints found;
    for (int item : items) {
      for (int option : options(item)) {
        if (board.is_candidate(option) && !contains(kept, option)) found.push_back(option);
      }
    }
    return sorted_set(std::move(found));
  }

  // The digits that each of these cells holds or may hold.
  std::vector<Bits> digits_in(Span cells) const {
    std::vector<Bits> digits(cells.begin(), cells.end());
    for (Bits& cell : digits) cell = cells_[cell] ? Bits{1} << (cells_[cell] - 1) : slots(cell);
    return digits;
  }

  Bits digits_of_sum(int option) const { return board.sums[option - board.candidate_count]; }

 private:
  void drop_sums() {
    for (const auto& [cells, item] : board.cages) {
      if (!changed_since(moves_played_, cells)) continue;
      const std::vector<Bits> digits = digits_in(cells);
      for (int place = count(item) - 1; place >= 0; --place) {
        const int sum = options(item)[place];
        if (!can_fill(digits, digits_of_sum(sum))) remove(sum);
      }
    }
  }

  std::vector<uint8_t> cells_, live_ = std::vector<uint8_t>(board.matrix.option_count(), 1);
  Ints lists_ = Ints(board.matrix.entry_count()), counts_ = Ints(board.matrix.item_count);
  std::vector<Bits> slots_ = std::vector<Bits>(counts_.size());
  Ints blanks_ = Ints(board.families[kPlaces].size());
  int moves_played_ = 0, fresh_from_ = 0;
  Ints item_changes_ = Ints(counts_.size());  // by item: the last move that took an option from it
  std::array<int, kLargestSize> digit_changes_ = {};  // the same by digit
};

}  // namespace dlx::grading
