// Loops that move the cells of millions of grids: to text, from text, and into copies.
// A cell is a byte: a value from 1, or 0 for a blank.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "matrix.h"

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
  static constexpr uint8_t kCell = 0x80, kField = 0x81, kNoValue = 0xFF;

  // `values` holds, for each byte, the cell that it stands for or kNoValue.
  PatternReader(Cells pattern, Cells values, size_t longest_field)
      : values_(values.data()), longest_field_(longest_field) {
    require(values.size() == 256, "one value for each byte");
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

  // Appends the cells of each record that fits. Returns the length of those records.
  size_t read(Cells text, std::vector<uint8_t>& cells) const {
    for (size_t done = 0;;) {
      cells.resize(cells.size() + area_);
      const size_t used = read_one(text.subspan(done), cells.data() + cells.size() - area_);
      if (used == 0) {
        cells.resize(cells.size() - area_);
        return done;
      }
      done += used;
    }
  }

 private:
  // A field of any length up to `field_end`, if that is not 0, then bytes at fixed places.
  struct Stretch {
    uint8_t field_end = 0;
    std::vector<uint8_t> fixed;
    std::vector<int> cells;
  };

  size_t read_one(Cells text, uint8_t* __restrict cells) const {
    const std::string_view chars(reinterpret_cast<const char*>(text.data()), text.size());
    size_t at = 0;
    for (const Stretch& stretch : stretches_) {
      const size_t field_start = at;
      if (stretch.field_end == '\n') {
        at = chars.find('\n', at);
      } else if (stretch.field_end != 0) {
        // Quotes and comment marks change what a line means, so leave those to the full reader.
        for (; at < text.size() && text[at] != stretch.field_end; ++at) {
          if (text[at] == '\n' || text[at] == '"' || text[at] == '#' || text[at] == '/') return 0;
        }
      }
      const size_t size = stretch.fixed.size();
      if (at > text.size() || text.size() - at < size || at - field_start > longest_field_)
        return 0;
      const uint8_t *here = text.data() + at, *fixed = stretch.fixed.data();
      uint8_t wrong = 0, seen = 0;
      for (size_t k = 0; k < size; ++k) wrong |= (fixed[k] != kCell) & (here[k] != fixed[k]);
      for (int place : stretch.cells) seen |= * cells++ = values_[here[place]];
      if (wrong || seen == kNoValue) return 0;
      at += size;
    }
    return at;
  }

  const uint8_t* values_;
  size_t longest_field_;
  std::vector<Stretch> stretches_;
  size_t area_ = 0;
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
