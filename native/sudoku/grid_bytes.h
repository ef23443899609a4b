// Loops that move the cells of millions of grids: to text, and into copies.
// A cell is a byte: a value from 1, or 0 for a blank.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "search/matrix.h"

namespace dlx {

using Cells = std::span<const uint8_t>;

// Writes each cell as '0' + value or `blank`, then its byte of `gaps` if there are any, and a
// newline after each grid.
inline void write_grids(Cells cells, size_t area, Cells gaps, uint8_t blank,
                        uint8_t* __restrict text) {
  for (size_t start = 0; start < cells.size(); start += area) {
    const uint8_t* __restrict grid = cells.data() + start;
    const uint8_t* __restrict gap = gaps.data();
    if (gaps.empty()) {
      for (size_t k = 0; k < area; ++k) text[k] = grid[k] ? grid[k] + '0' : blank;
    } else {
      for (size_t k = 0; k < area; ++k) {
        text[2 * k] = grid[k] ? grid[k] + '0' : blank;
        text[2 * k + 1] = gap[k];
      }
    }
    text += area + gaps.size();
    *text++ = '\n';
  }
}

// Makes rows of `size` cells from the cells of `grid` that `sources` lists, then writes the rows
// that `plan` lists, one after another.
inline void copy_rows(Cells grid, size_t size, std::span<const uint16_t> sources,
                      std::span<const uint16_t> plan, uint8_t* out) {
  constexpr size_t kWide = 32;  // a copy of fixed length is much faster, even if too long
  require(0 < size && size <= kWide, "a row has 1 to 32 cells");
  std::vector<uint8_t> rows(sources.size() + kWide);
  for (size_t k = 0; k < sources.size(); ++k) {
    require(sources[k] < grid.size(), "no such cell");
    rows[k] = grid[sources[k]];
  }
  const uint8_t* const first_row = rows.data();
  const size_t row_count = sources.size() / size;
  for (size_t k = 0; k < plan.size(); ++k, out += size) {
    require(plan[k] < row_count, "no such row");
    if (k + kWide < plan.size()) {
      std::memcpy(out, first_row + plan[k] * size, kWide);
    } else {
      std::memcpy(out, first_row + plan[k] * size, size);
    }
  }
}

}  // namespace dlx
