// Fills a classic grid at random. sudoku_tools/generating/grids/filling.py is the specification,
// and gets the same grids.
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
  // Writes 81 cells to `grid`. The first 81 draws shuffle the cells, and 81 more choose the digits.
  Filling(const uint16_t* draws, uint8_t* grid) : draws_(draws + 81), grid_(grid) {
    free_.fill(0777);
    for (uint8_t k = 0; k < 81; ++k) {
      blanks_[k] = {k, uint8_t(k / 9), uint8_t(9 + k % 9), uint8_t(18 + k / 27 * 3 + k % 9 / 3)};
      std::swap(blanks_[k], blanks_[draws[k] * (k + 1) >> 16]);
    }
  }

  // Fills the first `count` blanks. On failure, they are left as they were, and in the same order.
  bool complete(int count = 81) {
    if (count == 0) return true;
    int least = 10 << 8;  // The fewest candidates, and in the low byte the first blank with so few.
    for (int k = 0; k < count; ++k) least = std::min(least, size(blanks_[k]) << 8 | k);
    const int best = least & 255;
    const Cell cell = blanks_[best];
    std::swap(blanks_[best], blanks_[count - 1]);
    for (unsigned digits = candidates(cell); digits;) {
      unsigned rest = digits;
      for (int k = draws_[cell.number] * kSizes[digits] >> 16; k > 0; --k) rest &= rest - 1;
      const unsigned digit = rest & -rest;
      grid_[cell.number] = static_cast<uint8_t>(std::countr_zero(digit) + 1);
      for (uint8_t unit : {cell.row, cell.column, cell.box}) free_[unit] ^= digit;
      if (complete(count - 1)) return true;
      for (uint8_t unit : {cell.row, cell.column, cell.box}) free_[unit] ^= digit;
      digits ^= digit;
    }
    std::swap(blanks_[best], blanks_[count - 1]);
    return false;
  }

 private:
  struct Cell {
    uint8_t number, row, column, box;  // The last three are indices into `free_`.
  };

  // A table, since the baseline instruction set cannot count bits.
  static constexpr auto kSizes = [] {
    std::array<uint8_t, 512> sizes{};
    for (unsigned digits = 0; digits < 512; ++digits) sizes[digits] = std::popcount(digits);
    return sizes;
  }();

  unsigned candidates(Cell c) const { return free_[c.row] & free_[c.column] & free_[c.box]; }
  int size(Cell cell) const { return kSizes[candidates(cell)]; }

  const uint16_t* draws_;
  uint8_t* grid_;
  std::array<uint16_t, 27> free_;
  Cell blanks_[81];
};

}  // namespace dlx
