// Completes numbered partial grids of the classic sudoku. sudoku_tools/generating/grids/filling.py
// is the specification, and gets the same grids.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace dlx {

// A set of digits has bit `digit - 1`. Invariant: `free_` holds, for each row, column and box, the
// digits that none of its filled cells has.
class Filling {
 public:
  // Writes 81 cells to `grid`, given a random byte for each. Returns false if there is no solution.
  static bool fill(uint64_t number, const uint8_t* draws, uint8_t* grid) {
    Filling filling(draws, grid);
    filling.fill_seed_boxes(number);
    return filling.complete();
  }

 private:
  static constexpr int kArea = 81;
  static constexpr unsigned kAllDigits = 0777;

  struct Cell {
    uint8_t number, row, column, box;  // The last three are indices into `free_`.
  };

  // A table, since the baseline instruction set cannot count bits.
  static constexpr auto kSizes = [] {
    std::array<uint8_t, kAllDigits + 1> sizes{};
    for (unsigned digits = 0; digits <= kAllDigits; ++digits) sizes[digits] = std::popcount(digits);
    return sizes;
  }();

  Filling(const uint8_t* draws, uint8_t* grid) : draws_(draws), grid_(grid) {
    free_.fill(kAllDigits);
  }

  static unsigned nth_digit(unsigned digits, unsigned place) {
    for (; place > 0; --place) digits &= digits - 1;
    return digits & -digits;
  }

  unsigned candidates(Cell cell) const {
    return free_[cell.row] & free_[cell.column] & free_[cell.box];
  }

  // Places a digit, or takes back the digit that was placed.
  void toggle(Cell cell, unsigned digit) {
    for (uint8_t unit : {cell.row, cell.column, cell.box}) free_[unit] ^= digit;
    grid_[cell.number] = static_cast<uint8_t>(std::countr_zero(digit) + 1);
  }

  void fill_seed_boxes(uint64_t number) {
    for (uint8_t k = 0; k < kArea; ++k) {
      const int row = k / 9, column = k % 9;
      const Cell cell{k, uint8_t(row), uint8_t(9 + column), uint8_t(18 + row / 3 * 3 + column / 3)};
      if (row / 3 == column / 3) {
        const unsigned digits = candidates(cell);
        toggle(cell, nth_digit(digits, number % kSizes[digits]));
        number /= kSizes[digits];
      } else {
        open_[open_count_++] = cell;
      }
    }
  }

  // On failure, the open cells are left as they were, and in the same order.
  bool complete() {
    if (open_count_ == 0) return true;
    int best = 0, fewest = 10;
    for (int k = 0; k < open_count_ && fewest > 1; ++k) {
      const int size = kSizes[candidates(open_[k])];
      best = size < fewest ? k : best;
      fewest = std::min(size, fewest);
    }
    const Cell cell = open_[best];
    std::swap(open_[best], open_[--open_count_]);
    for (unsigned digits = candidates(cell); digits;) {
      const unsigned digit = nth_digit(digits, draws_[cell.number] * kSizes[digits] >> 8);
      toggle(cell, digit);
      if (complete()) return true;
      toggle(cell, digit);
      digits ^= digit;
    }
    std::swap(open_[best], open_[open_count_++]);
    return false;
  }

  const uint8_t* draws_;
  uint8_t* grid_;
  std::array<uint16_t, 27> free_;
  Cell open_[kArea];
  int open_count_ = 0;
};

}  // namespace dlx
