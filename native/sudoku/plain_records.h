// Reads the forms in which puzzles come by the million: lines, blocks, CSV and JSON Lines.
//
// The specification is the reader in dlx_sudoku/formats/sudoku/. These forms are fixed, learn
// nothing from the file, and are so narrow that its rules can read them in no other way.
//
// Each reader takes the text from the start of a record on, and a size of at most 9. If the record
// has its form, it writes the grid's cells and returns the record's length; otherwise it returns 0.
// It never writes more cells than the text has characters.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace dlx::plain {

using Text = std::string_view;

// Returns how many clues a word has, or 0 unless it is exactly one grid. The loop has no jumps, so
// that the compiler vectorizes it.
inline size_t decode_grid(Text word, uint8_t size, uint8_t* __restrict cells) {
  if (word.size() != size_t(size) * size) return 0;
  const char* __restrict text = word.data();
  uint8_t clues = 0, blanks = 0;
  for (size_t k = 0; k < word.size(); ++k) {
    const uint8_t byte = text[k], is_clue = uint8_t(byte - '1') < size;
    cells[k] = (byte - '0') & -is_clue;
    clues += is_clue;
    for (const uint8_t blank : {'.', '0', '*', '_', '-', 'x', 'X'}) blanks += byte == blank;
  }
  return size_t(clues + blanks) == word.size() ? clues : 0;
}

// Returns the first line without its end, or nothing if it may be a comment or a JSON record.
inline Text first_line(Text text) {
  const size_t end = text.find('\n'), first = text.find_first_not_of(" \t");
  if (end == Text::npos || text[first] == '#' || text[first] == '/' || text[first] == '{')
    return {};
  return text.substr(0, end);
}

inline bool is_separator(char c) {
  return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '|' || c == ':' || c == '"' ||
         c == '\'';
}

// Reads a line that is one grid, or one puzzle among short words and finished grids.
inline size_t read_line(Text text, uint8_t size, uint8_t* cells) {
  const Text line = first_line(text);
  const size_t area = size_t(size) * size;
  if (line.size() == area) return decode_grid(line, size, cells) ? area + 1 : 0;
  size_t puzzles = 0;
  uint8_t grid[81];
  for (size_t start = 0, end = 0; start + area <= line.size(); start = end + 1) {
    end = start + area;
    const bool ends_there = end == line.size() || is_separator(line[end]);
    const size_t clues = ends_there ? decode_grid(line.substr(start, area), size, grid) : 0;
    if (clues == 0) {
      end = std::find_if(line.begin() + start, line.end(), is_separator) - line.begin();
      if (end - start >= area) return 0;
    } else if (clues < area) {
      std::copy_n(grid, area, cells);
      ++puzzles;
    }
  }
  return puzzles == 1 ? line.size() + 1 : 0;
}

// Reads a row whose cells stand `step` characters apart, with spaces between them.
template <size_t step>
bool decode_row(const char* __restrict text, uint8_t size, uint8_t* __restrict cells) {
  uint8_t largest = 0, strays = 0;
  for (size_t k = 0; k < size; ++k) {
    const uint8_t byte = text[step * k];
    cells[k] = byte == '.' ? 0 : byte - '0';
    largest = std::max(largest, cells[k]);
    if (step == 2 && k > 0) strays |= text[step * k - 1] ^ ' ';
  }
  return largest <= size && !strays;
}

// Reads a block that an empty line follows, with one space or none between the cells.
inline size_t read_block(Text text, uint8_t size, uint8_t* cells) {
  size_t at = 0;
  for (size_t row = 0; row < size; ++row) {
    if (text.size() < at + 2) return 0;
    const bool is_spaced = text[at + 1] == ' ';
    const size_t width = is_spaced ? 2 * size - 1 : size;
    if (text.size() < at + width + 2) return 0;
    const auto decode = is_spaced ? decode_row<2> : decode_row<1>;
    if (!decode(&text[at], size, cells + row * size)) return 0;
    at += width;
    at += is_spaced && text[at] == ' ';
    if (text[at++] != '\n') return 0;
  }
  return at < text.size() && text[at] == '\n' ? at + 1 : 0;
}

// Reads a row of CSV that has a grid at `place`, and closes every quote that it opens.
inline size_t read_column(Text text, uint8_t size, uint8_t* cells, char delimiter, size_t place) {
  const Text line = first_line(text);
  Text rest = line, field;
  for (size_t k = 0; k <= place; ++k) {
    if (k > 0 && rest.empty()) return 0;
    rest.remove_prefix(k > 0);  // This is the delimiter.
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const bool is_quoted = rest.starts_with('"');
    const size_t end = is_quoted ? rest.find('"', 1) : std::min(rest.find(delimiter), rest.size());
    if (end == Text::npos) return 0;
    field = rest.substr(is_quoted, end - is_quoted);
    rest.remove_prefix(end + is_quoted);
    if (!rest.empty() && rest[0] != delimiter) return 0;
    if (k < place && field.find('"') != Text::npos) return 0;
  }
  const bool is_open = rest.find('"') != Text::npos && std::ranges::count(rest, '"') % 2 == 1;
  return !is_open && decode_grid(field, size, cells) ? line.size() + 1 : 0;
}

// Reads a line of JSON as we write it: "puzzle" first, then other keys with short words, grids or
// whole numbers. A record that has a layout, an escape or anything nested is not plain.
inline size_t read_json(Text text, uint8_t size, uint8_t* cells) {
  constexpr Text kStart = "{\"puzzle\": \"";
  const size_t area = size_t(size) * size, end = text.find('\n');
  if (end == Text::npos || end <= kStart.size() + area || !text.starts_with(kStart)) return 0;
  Text rest = text.substr(kStart.size() + area, end - kStart.size() - area);
  const auto skip = [&](Text wanted) {
    const bool is_there = rest.starts_with(wanted);
    rest.remove_prefix(is_there ? wanted.size() : 0);
    return is_there;
  };
  const auto skip_between = [&](char low, char high) {
    const auto stop = std::ranges::find_if(rest, [=](char c) { return c < low || c > high; });
    const size_t length = stop - rest.begin();
    rest.remove_prefix(length);
    return length;
  };
  if (!skip("\"")) return 0;
  while (skip(", \"")) {
    if (rest.starts_with("puzzle\"") || !skip_between('a', 'z') || !skip("\": ")) return 0;
    if (skip("\"")) {
      if (!(skip_between('0', '9') || skip_between('a', 'z')) || !skip("\"")) return 0;
    } else if (!skip("0")) {
      if (const size_t digits = skip_between('0', '9'); digits == 0 || digits > 99) return 0;
    }
  }
  const size_t clues = rest == "}" ? decode_grid(text.substr(kStart.size(), area), size, cells) : 0;
  return 0 < clues && clues < area ? end + 1 : 0;
}

}  // namespace dlx::plain
