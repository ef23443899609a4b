// The tables of one layout that grading needs. This is the twin of sudoku_tools/grading/board.py,
// which defines the words and says what each table means.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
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

enum Scope { kCells, kBoxes, kLines, kLinesAndCages, kPlaces };

inline bool contains(Span values, int value) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

inline Ints sorted_set(Ints values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

inline Ints joined(Ints values, Span more) {
  values.insert(values.end(), more.begin(), more.end());
  return values;
}

// The tables that Python hands over, in the order of the constructor's arguments.
struct Tables {
  using Family = std::pair<Ints, Ints>;   // its items, and the others
  using Leftover = std::pair<Ints, int>;  // its cells, and its total
  using Cage = std::pair<Ints, int>;      // its cells, and its item
  using Transition = std::array<int, 3>;  // a state, a digit from 1, and the next state
  using Automaton = std::pair<Ints, std::vector<std::vector<Transition>>>;  // its cells and layers

  Matrix matrix;
  int size;
  bool is_plain;
  Ints kinds;
  std::vector<Ints> scopes;
  std::vector<std::vector<Family>> families;
  std::vector<Cage> cages;
  std::vector<Leftover> leftovers;
  std::vector<Bits> sums;  // by option, less candidate_count
  std::vector<Automaton> automata;
  std::vector<uint8_t> is_read;  // by cell: whether an automaton reads it
};

// Those tables, and the indexes into them that all positions share. A Board never changes.
struct Board : Tables {
  int area = size * size, candidate_count = area * size;
  std::vector<Ints> holders{size_t(matrix.item_count)};  // by item: all its options
  Ints firsts = {0};            // by item: where its list starts in a Position
  std::vector<Bits> slot_bits;  // by entry: bit n if it is its item's nth, or 0 if n is too large
  Ints cell_of, digit_of;       // by option; a table is quicker than a division
  std::vector<Ints> units_of{size_t(area)};  // by cell: its units' places in families[kPlaces]
  std::vector<Cells> sees = std::vector<Cells>(area);  // by cell: those that must differ from it
  // By a digit's item, and slot: the items of that option, each with all the slots that hold it.
  std::vector<std::vector<std::vector<std::pair<int, Bits>>>> overlaps{holders.size()};

  explicit Board(const Matrix& problem, auto... tables) : Tables{problem, std::move(tables)...} {
    for (int option = 0; option < matrix.option_count(); ++option) {
      cell_of.push_back(option / size);
      digit_of.push_back(option % size);
      for (int item : row(option)) {
        slot_bits.push_back(length(holders[item]) < size ? Bits{1} << holders[item].size() : 0);
        holders[item].push_back(option);
      }
    }
    for (const Ints& options : holders) {
      require(!options.empty(), "an item has no option");
      firsts.push_back(firsts.back() + length(options));
    }
    for (int cell = 0; cell < area; ++cell) {
      for (int item : row(cell * size)) {
        for (int peer : holders[item]) {
          if (is_candidate(peer) && cell_of[peer] != cell) sees[cell].set(cell_of[peer]);
        }
      }
    }
    for (int item : scopes.at(kPlaces)) {
      const Span places = Span(holders.at(item)).first(std::min(size, length(holders[item])));
      std::map<int, Bits> shared;
      for (int slot = 0; slot < length(places); ++slot) {
        for (int other : row(places[slot])) shared[other] |= Bits{1} << slot;
      }
      for (int option : places) {
        auto& pairs = overlaps[item].emplace_back();
        for (int other : row(option)) pairs.emplace_back(other, shared[other]);
      }
    }
    for (int unit = 0; unit < length(families.at(kPlaces)); ++unit) {
      for (int cell : families[kPlaces][unit].second) units_of.at(cell).push_back(unit);
    }
  }

  Span row(int option) const {
    return {matrix.items.data() + matrix.starts[option],
            matrix.items.data() + matrix.starts[option + 1]};
  }
  bool is_candidate(int option) const { return option < candidate_count; }
  bool see_each_other(int one, int other) const { return sees[cell_of[one]][cell_of[other]]; }
  bool is_primary(int item) const { return item < matrix.primary_count(); }
};

}  // namespace dlx::grading
