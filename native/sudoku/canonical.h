// The least of the 3,359,232 transforms of a classic sudoku, with its digits renamed in the order
// in which they appear. sudoku_model/transforms/canonical.py is the specification.
//
// The result is built a row at a time, from all the views that give the least rows so far. Where
// the specification tries every order of the columns, a view here leaves a column's place open for
// as long as the column has been blank. A blank sorts first, so there is this invariant: the open
// columns of a stack are its first ones, and the stacks that are wholly open are the first stacks.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace dlx {

class Canonical {
 public:
  // Reads 81 cells, and writes 81.
  void find(const uint8_t* cells, uint8_t* least) {
    for (int row = 0; row < 9; ++row) {
      for (int column = 0; column < 9; ++column) {
        lines_[0][row][column] = lines_[1][column][row] = cells[9 * row + column];
      }
    }
    begin_round();
    if (is_latin_square()) {
      choose_column_orders();
    } else {
      next_ = {View{.transposed = 0}, View{.transposed = 1}};
    }
    for (int depth = 0; depth < 9; ++depth) {
      begin_round();
      for (const View& view : views_) try_rows(view, depth);
      for (int place = 0; place < 9; ++place) *least++ = best_ >> 4 * (8 - place) & 15;
    }
  }

 private:
  using Line = std::array<uint8_t, 9>;
  using Value = uint64_t;  // The start of a row, with four bits for each cell.
  static constexpr uint8_t kNone = 9;

  // A transform, as far as it has been chosen.
  struct View {
    uint8_t transposed = 0;
    Line columns = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    std::array<uint8_t, 3> open = {3, 3, 3};  // For each stack, how many of its columns are open.
    std::array<uint8_t, 10> names = {};       // For each digit, its new name; 0 if it has none yet.
    uint8_t named = 0;
    uint8_t band = 0;  // The band of the latest row.
    uint16_t used_rows = 0;
  };

  void begin_round() {
    views_.swap(next_);
    next_.clear();
    best_ = ~Value{};
  }

  bool can_win(Value value, int length) const { return value <= best_ >> 4 * (9 - length); }

  void keep(const View& view, Value row) {
    if (row < best_) next_.clear();
    best_ = row;
    next_.push_back(view);
  }

  void try_rows(const View& view, int depth) {
    const auto& rows = lines_[view.transposed];
    const auto is_unused = [&](int row) { return !(view.used_rows >> row & 1); };
    const int first = depth % 3 ? 3 * view.band : 0, last = depth % 3 ? first + 3 : 9;
    for (int row = first; row < last; ++row) {
      // Of two equal rows in a band, such as blank ones, it is enough to try the first.
      const bool repeats = row % 3 && is_unused(row - 1) && rows[row - 1] == rows[row];
      if (!is_unused(row) || repeats) continue;
      View longer = view;
      longer.band = static_cast<uint8_t>(row / 3);
      longer.used_rows |= 1 << row;
      try_stacks(longer, rows[row], 0, 0);
    }
  }

  // Tries each stack that can come at `slot`, after the start of a row that has this value.
  void try_stacks(const View& view, const Line& row, int slot, Value value) {
    if (slot == 3) return keep(view, value);
    bool tried_blank = false;
    for (int from = slot; from == slot || (from < 3 && view.open[from] == 3); ++from) {
      View moved = view;
      uint8_t* const stack = &moved.columns[3 * slot];
      std::rotate(stack, &moved.columns[3 * from], &moved.columns[3 * from] + 3);
      // The open columns that are blank here too go first, and stay open.
      uint8_t* const open_end = stack + view.open[slot];
      uint8_t* const filled = std::partition(stack, open_end, [&](int c) { return !row[c]; });
      moved.open[slot] = static_cast<uint8_t>(filled - stack);
      if (moved.open[slot] == 3 && std::exchange(tried_blank, true)) continue;
      std::sort(filled, open_end);
      do {
        read_stack(moved, row, slot, value);
      } while (std::next_permutation(filled, open_end));
    }
  }

  void read_stack(View view, const Line& row, int slot, Value value) {
    for (int place = 3 * slot; place < 3 * slot + 3; ++place) {
      const uint8_t digit = row[view.columns[place]];
      if (digit && !view.names[digit]) view.names[digit] = ++view.named;
      value = value << 4 | view.names[digit];
    }
    if (can_win(value, 3 * slot + 3)) try_stacks(view, row, slot + 1, value);
  }

  // In a finished grid no column stays open, and all 23,328 ways to choose the first row tie at
  // 123456789. So the views start with just the column orders that allow the least second row.

  bool is_latin_square() const {
    const auto has_every_digit = [](const Line& line) {
      unsigned digits = 0;
      for (uint8_t digit : line) digits |= 1u << digit;
      return digits == 0b1111111110;
    };
    return std::ranges::all_of(lines_[0], has_every_digit) &&
           std::ranges::all_of(lines_[1], has_every_digit);
  }

  // Columns and their places, with kNone for those that are not yet matched.
  struct Order {
    Line columns, places;

    bool fits(int column, int place) const {
      const int leader = columns[place / 3 * 3], stack = column / 3 * 3;
      if (columns[place] != kNone || places[column] != kNone) return false;
      if (leader != kNone) return leader / 3 == column / 3;
      return places[stack] == kNone && places[stack + 1] == kNone && places[stack + 2] == kNone;
    }

    void put(int column, int place) {
      columns[place] = static_cast<uint8_t>(column);
      places[column] = static_cast<uint8_t>(place);
    }
  };

  void choose_column_orders() {
    Order empty;
    empty.columns.fill(kNone);
    empty.places.fill(kNone);
    for (uint8_t transposed : {0, 1}) {
      const auto& rows = lines_[transposed];
      for (int top = 0; top < 9; ++top) {
        for (int step : {1, 2}) {
          const Line& second = rows[top / 3 * 3 + (top + step) % 3];
          Line column_of, homes;
          for (uint8_t column = 0; column < 9; ++column) column_of[rows[top][column] - 1] = column;
          for (int column = 0; column < 9; ++column) homes[column] = column_of[second[column] - 1];
          try_columns(transposed, homes, empty, 0, 0);
        }
      }
    }
  }

  // A column's home is the column whose top cell has the digit of its second cell. That digit is
  // named after the home's place, so a home that has no place yet takes the first that fits.
  void try_columns(uint8_t transposed, const Line& homes, const Order& order, int place,
                   Value value) {
    if (place == 9) return keep({transposed, order.columns, {0, 0, 0}}, value);
    for (int column = 0; column < 9; ++column) {
      if (order.columns[place] != column && !order.fits(column, place)) continue;
      Order longer = order;
      longer.put(column, place);
      const int home = homes[column];
      for (int later = place + 1; longer.places[home] == kNone; ++later) {
        if (longer.fits(home, later)) longer.put(home, later);
      }
      const Value start = value << 4 | longer.places[home];
      if (can_win(start, place + 1)) try_columns(transposed, homes, longer, place + 1, start);
    }
  }

  std::array<Line, 9> lines_[2];  // The rows, and the rows of the transpose.
  std::vector<View> views_, next_;
  Value best_ = 0;  // The least row that any view in `next_` has given.
};

}  // namespace dlx
