// Loops that move the cells of millions of grids: to text, from text, and into copies.
// A cell is a byte: a value from 1, or 0 for a blank.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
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

// Reads records for as long as they fit a pattern; see dlx_sudoku/formats/patterns.py.
class PatternReader {
 public:
  static constexpr uint8_t kCell = 0x80, kField = 0x81;

  // A cell is a digit from '0' to '0' + size, or `blank`.
  PatternReader(Cells pattern, uint8_t size, uint8_t blank, size_t longest_field)
      : size_(size), blank_(blank), longest_field_(longest_field), values_(pattern.size()) {
    require(!pattern.empty() && pattern.back() == '\n', "a pattern ends with a newline");
    Stretch* stretch = &stretches_.emplace_back();
    for (size_t k = 0; k < pattern.size(); ++k) {
      if (pattern[k] == kField) {
        stretch = &stretches_.emplace_back();
        stretch->field_end = pattern[k + 1];
        continue;
      }
      if (pattern[k] == kCell) stretch->cells.push_back(length(stretch->fixed));
      stretch->fixed.push_back(pattern[k]);
      area_ += pattern[k] == kCell;
    }
    require(area_ > 0, "a pattern has cells");
  }

  size_t area() const { return area_; }

  // Reads one record into `cells`. Returns its length, or 0 if it does not fit.
  size_t read(Cells text, uint8_t* __restrict cells) {
    size_t at = 0;
    for (const Stretch& stretch : stretches_) {
      const size_t start = skip_field(text, at, stretch.field_end);
      if (start > text.size() || start - at > longest_field_) return 0;
      if (text.size() - start < stretch.fixed.size()) return 0;
      if (!decode(text.data() + start, stretch.fixed)) return 0;
      const uint8_t* values = values_.data();
      const int count = length(stretch.cells);
      if (count > 0 && stretch.cells.back() - stretch.cells.front() == count - 1) {
        cells = std::copy_n(values + stretch.cells.front(), count, cells);
      } else {
        for (int place : stretch.cells) *cells++ = values[place];
      }
      at = start + stretch.fixed.size();
    }
    return at;
  }

 private:
  // A field of any length up to `field_end`, if that is not 0, then bytes at fixed places.
  struct Stretch {
    uint8_t field_end = 0;
    std::vector<uint8_t> fixed;
    std::vector<int> cells;  // places in `fixed`
  };

  static size_t skip_field(Cells text, size_t at, uint8_t end) {
    const std::string_view chars(reinterpret_cast<const char*>(text.data()), text.size());
    if (end == '\n') return chars.find('\n', at);
    for (; end != 0 && at < text.size() && text[at] != end; ++at) {
      // Quotes and comment marks change what a line means, so leave those to the full reader.
      const uint8_t byte = text[at];
      if (byte == '\n' || byte == '"' || byte == '#' || byte == '/') return std::string_view::npos;
    }
    return at;
  }

  // Sets values_ as if every byte were a cell, without jumps so that it is vectorized.
  bool decode(const uint8_t* __restrict text, Cells fixed) {
    uint8_t* __restrict values = values_.data();
    const uint8_t size = size_, blank = blank_;
    uint8_t wrong = 0;
    for (size_t k = 0, n = fixed.size(); k < n; ++k) {
      const uint8_t byte = text[k], wanted = fixed.data()[k], is_cell = -(wanted == kCell);
      const uint8_t value = (byte - '0') & -(byte != blank), too_large = -(value > size);
      values[k] = value;
      wrong |= (is_cell & too_large) | (~is_cell & (byte ^ wanted));
    }
    return !wrong;
  }

  uint8_t size_, blank_;
  size_t longest_field_, area_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<uint8_t> values_;
};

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
