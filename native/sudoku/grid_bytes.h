// Loops that move the cells of millions of grids: to text, and into copies.
// A cell is a byte: a value from 1, or 0 for a blank.
#pragma once

#include <algorithm>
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

// Writes the rows that `plan` lists, one after another. A copy of fixed length is much faster than
// an exact one, so all rows but the last few are copied with the bytes after them, kWide in all.
template <size_t kWide>
void join_rows(const uint8_t* rows, size_t size, std::span<const uint16_t> plan, uint8_t* out) {
  const size_t wide = plan.size() - std::min(plan.size(), kWide);
#pragma GCC unroll 4
  for (size_t k = 0; k < wide; ++k, out += size) std::memcpy(out, rows + plan[k] * size, kWide);
  for (uint16_t row : plan.subspan(wide)) out = std::copy_n(rows + row * size, size, out);
}

inline bool all_below(std::span<const uint16_t> numbers, size_t limit) {
  uint16_t largest = 0;
  for (uint16_t number : numbers) largest = std::max(largest, number);
  return numbers.empty() || largest < limit;
}

// Makes rows of `size` cells from the cells of `grid` that `sources` lists, then writes the rows
// that `plan` lists, one after another.
inline void copy_rows(Cells grid, size_t size, std::span<const uint16_t> sources,
                      std::span<const uint16_t> plan, uint8_t* out) {
  constexpr size_t kNarrow = 16, kWidest = 32;
  require(0 < size && size <= kWidest, "a row has 1 to 32 cells");
  require(all_below(sources, grid.size()), "no such cell");
  require(all_below(plan, sources.size() / size), "no such row");
  std::vector<uint8_t> rows(sources.size() + kWidest);
  std::transform(sources.begin(), sources.end(), rows.begin(),
                 [cells = grid.data()](uint16_t source) { return cells[source]; });
  (size <= kNarrow ? join_rows<kNarrow> : join_rows<kWidest>)(rows.data(), size, plan, out);
}

}  // namespace dlx
