// A puzzle part of the way to its solution. This is the twin of board.py and position.py in
// dlx_sudoku/grading/, which define the words and say what each field means.
#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cassert>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "search/matrix.h"

namespace dlx::grading {

using Ints = std::vector<int>;
using Span = std::span<const int>;
using Bits = uint32_t;  // a set of digits, or of the places in a unit

constexpr int kNone = -1;
constexpr int kLargestSize = 25;

using Cells = std::bitset<kLargestSize * kLargestSize>;

inline bool contains(Span values, int value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

inline void sort_and_dedupe(Ints& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

// The tables that every position of one layout shares. A Board never changes.
struct Board {
  using Family = std::pair<Ints, Ints>;   // its items, and the others
  using Leftover = std::pair<int, Ints>;  // its total, and its cells
  using Cage = std::pair<int, Ints>;      // its item, and its cells

  Matrix matrix;
  int size, area, candidate_count;
  Ints kinds;
  std::vector<Ints> scopes;
  std::vector<Family> naked, hidden, fish;
  std::vector<Cage> cages;
  std::vector<Leftover> leftovers;
  std::vector<Bits> sums;       // by option, less candidate_count
  std::vector<Ints> holders;    // by item: all its options
  Ints firsts;                  // by item: where its list starts in a Position
  std::vector<Bits> slot_bits;  // by entry: bit n if it is its item's nth, or 0 if n is too large
  Ints cell_of, digit_of;       // by option; a table is quicker than a division
  std::vector<Cells> sees;      // by cell: the other cells that cannot have the same digit

  Board(const Matrix& matrix, int size, Ints kinds, std::vector<Ints> scopes,
        std::vector<Family> naked, std::vector<Family> hidden, std::vector<Family> fish,
        std::vector<Cage> cages, std::vector<Leftover> leftovers, std::vector<Bits> sums)
      : matrix(matrix),
        size(size),
        area(size * size),
        candidate_count(area * size),
        kinds(std::move(kinds)),
        scopes(std::move(scopes)),
        naked(std::move(naked)),
        hidden(std::move(hidden)),
        fish(std::move(fish)),
        cages(std::move(cages)),
        leftovers(std::move(leftovers)),
        sums(std::move(sums)),
        holders(matrix.item_count),
        sees(area) {
    check_shape();
    for (int option = 0; option < matrix.option_count(); ++option) {
      cell_of.push_back(option / size);
      digit_of.push_back(option % size);
      for (int item : row(option)) {
        slot_bits.push_back(length(holders[item]) < size ? Bits{1} << holders[item].size() : 0);
        holders[item].push_back(option);
      }
    }
    for (int cell = 0; cell < area; ++cell) {
      for (int item : row(cell * size)) {
        for (int peer : holders[item]) {
          if (is_candidate(peer) && cell_of[peer] != cell) sees[cell].set(cell_of[peer]);
        }
      }
    }
    int first = 0;
    for (const Ints& options : holders)
      firsts.push_back(std::exchange(first, first + length(options)));
  }

  Span row(int option) const {
    return {matrix.items.data() + matrix.starts[option],
            matrix.items.data() + matrix.starts[option + 1]};
  }
  bool is_candidate(int option) const { return option < candidate_count; }
  bool is_primary(int item) const { return item < matrix.primary_count(); }

 private:
  void check_shape() const {
    require(0 < size && size <= kLargestSize, "no such size");
    require(matrix.option_count() == candidate_count + length(sums), "one set of digits a sum");
    require(length(kinds) == matrix.item_count && area <= matrix.primary_count(),
            "one kind an item");
    const auto check = [&](const Ints& items, int most, int end) {
      require(length(items) <= most, "too many items");
      for (int item : items) require(0 <= item && item < end, "no such item");
    };
    for (const Ints& scope : scopes) check(scope, matrix.item_count, matrix.primary_count());
    for (const auto* families : {&naked, &hidden, &fish}) {
      for (const auto& [items, others] : *families) {
        check(items, size, matrix.primary_count());
        check(others, size, matrix.item_count);
        require(length(others) == size, "one other item a slot");
      }
    }
    for (const auto& [item, cells] : cages) {
      check({item}, 1, matrix.primary_count());
      check(cells, size, area);
    }
    for (const auto& [total, cells] : leftovers) check(cells, size, area);
  }
};

struct Move {
  int placed = kNone;
  Ints ruled_out = {}, items = {}, options = {};
  int surcharge = 0;
};

using Found = std::optional<Move>;

// The digits that each cell of a cage holds or may hold.
struct CageDigits {
  std::array<Bits, kLargestSize> cells;
  int count = 0;

  // Whether each cell can take a different one of `digits`, by bipartite matching.
  bool can_fill(Bits digits) const {
    std::array<int, kLargestSize> holders;
    holders.fill(kNone);
    for (int cell = 0; cell < count; ++cell) {
      Bits untried = digits;
      if (!seat(cell, untried, holders)) return false;
    }
    return true;
  }

 private:
  bool seat(int cell, Bits& untried, std::array<int, kLargestSize>& holders) const {
    while (const Bits choices = cells[cell] & untried) {
      const int digit = std::countr_zero(choices);
      untried ^= Bits{1} << digit;
      if (holders[digit] == kNone || seat(holders[digit], untried, holders)) {
        holders[digit] = cell;
        return true;
      }
    }
    return false;
  }
};

// Invariant: options(item) lists the item's live options in ascending order, and slots(item) has
// bit n set if the nth of all its options is live.
class Position {
 public:
  const Board& board;

  Position(const Board& board, std::span<const uint8_t> cells, std::span<const uint8_t> marks)
      : board(board),
        cells_(cells.begin(), cells.end()),
        live_(board.matrix.option_count(), 1),
        lists_(board.matrix.entry_count()),
        counts_(board.matrix.item_count),
        slots_(board.matrix.item_count) {
    require(length(cells) == board.area, "one digit a cell");
    require(marks.empty() || length(marks) == board.candidate_count, "one mark a candidate");
    std::ranges::copy(marks, live_.begin());
    for (int cell = 0; cell < board.area; ++cell) {
      require(cells[cell] <= board.size, "a cell is out of range");
      if (!cells[cell]) continue;
      for (int item : board.row(cell * board.size + cells[cell] - 1)) {
        for (int option : board.holders[item]) live_[option] = 0;
      }
    }
    for (int option = 0; option < length(live_); ++option) {
      if (live_[option]) add(option);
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
  bool is_full() const { return std::ranges::find(cells_, 0) == cells_.end(); }

  // The live candidates. Unlike the marks of a Sudoku, these leave out the filled cells.
  std::span<const uint8_t> marks() const { return {live_.data(), size_t(board.candidate_count)}; }

  void play(const Move& move) {
    if (move.placed != kNone) {
      cells_[board.cell_of[move.placed]] = board.digit_of[move.placed] + 1;
      for (int item : board.row(move.placed)) {
        while (count(item)) remove(options(item).back());
      }
    }
    for (int option : move.ruled_out) remove(option);
    drop_sums();
  }

  // Visits an option's live peers item by item, so a peer comes once for each item that they share.
  void for_each_peer(int option, auto&& visit) const {
    for (int item : board.row(option)) {
      for (int peer : options(item)) {
        if (peer != option) visit(peer);
      }
    }
  }

  // The candidates for a digit in some cells, in order.
  Ints candidates_at(int digit, Cells cells) const {
    Ints found;
    if ((cells &= places_[digit]).none()) return found;
    for (int cell = 0; cell < board.area; ++cell) {
      if (cells[cell]) found.push_back(cell * board.size + digit);
    }
    return found;
  }

  // The common peers of candidates that have one digit, in two or more cells.
  Ints common_peers(Span options) const {
    Cells common = board.sees[board.cell_of[options[0]]];
    for (int option : options.subspan(1)) common &= board.sees[board.cell_of[option]];
    return candidates_at(board.digit_of[options[0]], common);
  }

  // The live candidates of these items, in order, apart from those that are kept.
  Ints candidates_in(Span items, Span kept = {}) const {
    Ints found;
    for (int item : items) {
      for (int option : options(item)) {
        if (board.is_candidate(option) && !contains(kept, option)) found.push_back(option);
      }
    }
    sort_and_dedupe(found);
    return found;
  }

  CageDigits digits_in(Span cage) const {
    CageDigits digits;
    for (int cell : cage) {
      digits.cells[digits.count++] = cells_[cell] ? Bits{1} << (cells_[cell] - 1) : slots(cell);
    }
    return digits;
  }

  Bits digits_of_sum(int option) const { return board.sums[option - board.candidate_count]; }

 private:
  void add(int option) {
    if (board.is_candidate(option)) places_[board.digit_of[option]].set(board.cell_of[option]);
    for (int entry = board.matrix.starts[option]; entry < board.matrix.starts[option + 1];
         ++entry) {
      const int item = board.matrix.items[entry];
      lists_[board.firsts[item] + counts_[item]++] = option;
      slots_[item] |= board.slot_bits[entry];
    }
  }

  void remove(int option) {
    assert(live_[option]);
    live_[option] = 0;
    if (board.is_candidate(option)) places_[board.digit_of[option]].reset(board.cell_of[option]);
    for (int entry = board.matrix.starts[option]; entry < board.matrix.starts[option + 1];
         ++entry) {
      const int item = board.matrix.items[entry];
      int* list = &lists_[board.firsts[item]];
      counts_[item] = int(std::remove(list, list + counts_[item], option) - list);
      slots_[item] &= ~board.slot_bits[entry];
    }
  }

  void drop_sums() {
    for (const auto& [item, cells] : board.cages) {
      const CageDigits digits = digits_in(cells);
      for (int place = count(item) - 1; place >= 0; --place) {
        const int sum = options(item)[place];
        if (!digits.can_fill(digits_of_sum(sum))) remove(sum);
      }
    }
  }

  std::vector<uint8_t> cells_, live_;
  Ints lists_, counts_;
  std::vector<Bits> slots_;
  std::array<Cells, kLargestSize> places_;  // by digit: the cells in which it is live
};

}  // namespace dlx::grading
