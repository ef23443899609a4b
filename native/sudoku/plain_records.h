// Reads the forms in which puzzles come by the million: lines, blocks, CSV and JSON Lines.
//
// The specification is the reader in dlx_sudoku/formats/sudoku/. These forms are fixed, learn
// nothing from the file, and are so narrow that its rules can read them in no other way.
//
// Each reader takes the text from the start of a record on, and a size of at most 9. If the record
// has its form, it writes the grid's cells and returns its extent; otherwise the length is 0.
// It never writes more cells than the text has characters.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

namespace dlx::plain {

using Text = std::string_view;

struct Record {
  size_t length = 0, height = 1;  // in characters, and in lines
};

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

// Whether a grid may be the regions of a jigsaw. Each corner then has a neighbor in its region, and
// no region reaches three corners, so one of those pairs has a digit other than 0.
inline bool may_be_regions(const uint8_t* cells, size_t size) {
  const auto joins = [=](size_t corner, size_t beside, size_t above_or_below) {
    const uint8_t digit = cells[corner];
    return (digit != 0) & ((digit == cells[beside]) | (digit == cells[above_or_below]));
  };
  const size_t last = size - 1, bottom = last * size;
  return joins(0, 1, size) | joins(last, last - 1, last + size) |
         joins(bottom, bottom + 1, bottom - size);
}

// Whether many neighbors are equal if a text is laid out in rows, as in a map of regions or cages.
inline bool has_patches(Text text, size_t size) {
  const char* __restrict symbols = text.data();
  uint8_t across = 0, down = 0;  // A text has at most 255 characters.
  for (size_t k = 1; k < text.size(); ++k) across += symbols[k] == symbols[k - 1];
  for (size_t k = size; k < text.size(); ++k) down += symbols[k] == symbols[k - size];
  return 4u * (across + down) >= size * size;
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

constexpr size_t kSmallestArea = 16;  // A word this long may begin the regions of any size.

// Whether what stands before or after a puzzle cannot be a rule or another puzzle. It may have
// finished grids and short words, but no patches, and nothing that could list cells or set a key.
inline bool is_plain_beside(Text text, uint8_t size) {
  const size_t area = size_t(size) * size;
  uint8_t grid[81];
  char others[255];
  size_t count = 0, blanks = 0;
  for (size_t k = 0, word = 0; k < text.size(); ++k) {
    const char c = text[k], before = k > 0 ? text[k - 1] : ' ';
    if (is_separator(c)) {
      if (c == ':' && (before == '"' || before == '\'' || before == 'k')) return false;
      word = 0;
    } else if (word == 0 && decode_grid(text.substr(k, area), size, grid) == area) {
      if (has_patches(text.substr(k, area), size)) return false;
      k += area - 1;
      word = area;
    } else {
      const bool names_cell = (before == 'r' || before == 'R') && uint8_t(c - '0') <= 9;
      if (names_cell || Text("[({<>^").find(c) != Text::npos) return false;
      if (++word + size > area || count == std::size(others)) return false;
      others[count++] = c;
      if (word == kSmallestArea && has_patches({others + count - word, word}, 4)) return false;
      blanks += Text(".0*_-xX?").find(c) != Text::npos;  // Any character but ASCII comes as "?".
    }
  }
  if (4 * blanks > area && 2 * count > area) return false;  // This may be a damaged puzzle.
  return count + size <= area || !has_patches({others, count}, size);
}

// Whether a line holds nothing but plain text around its puzzle, which is a part of it.
inline bool is_plain_around(Text line, Text puzzle, uint8_t size) {
  const size_t start = puzzle.data() - line.data();
  return is_plain_beside(line.substr(0, start), size) &&
         is_plain_beside(line.substr(start + puzzle.size()), size);
}

// Reads `count` cells that stand in groups of equal length, with nothing else but separators.
inline bool decode_groups(Text line, uint8_t size, size_t count, uint8_t* cells) {
  size_t filled = 0, group = 0, width = 0;
  bool rises = true, may_be_numbers = true;  // A header rises, and "01" or "5.0" is one number.
  for (size_t k = 0; k <= line.size(); ++k) {
    const char c = k < line.size() ? line[k] : ' ';
    if (c == '.' || uint8_t(c - '0') <= size) {
      if (filled == count) return false;
      cells[filled] = c == '.' ? 0 : c - '0';
      rises &= filled == 0 || cells[filled] == cells[filled - 1] + 1;
      ++filled;
      ++group;
    } else if (c != ' ' && c != ',' && c != ';' && c != '\t' && c != '|') {
      return false;
    } else if (group > 0) {
      const size_t dot = line.substr(k - group, group).find('.');
      may_be_numbers &= dot == Text::npos ? group == 2 : dot > 0;
      if (width != 0 && group != width) return false;
      width = std::exchange(group, 0);
    }
  }
  return filled == count && !rises && !(may_be_numbers && count >= 4 * width);
}

// A digit's value, 0 for a dot, and above 9 for any other byte. A test for the dot would be a jump
// that no processor can predict.
inline constexpr auto kCellOf = [] {
  std::array<uint8_t, 256> cells;
  for (int byte = 0; byte < 256; ++byte) cells[byte] = byte == '.' ? 0 : byte - '0';
  return cells;
}();

// Reads a row of the course format, whose cells have single spaces between them, and its line end.
// It knows where each character must be, so it is several times as fast as decode_groups.
inline bool decode_spaced(Text text, uint8_t size, uint8_t* __restrict cells) {
  if (text.size() < 2u * size || text[2 * size - 1] != '\n') return false;
  for (size_t k = 0; k < size; ++k) {
    cells[k] = kCellOf[uint8_t(text[2 * k])];
    if (cells[k] > size || (k > 0 && text[2 * k - 1] != ' ')) return false;
  }
  return true;
}

// Reads a row of a block, and returns its length with its line end, or 0.
inline size_t read_row(Text text, uint8_t size, uint8_t* cells) {
  if (decode_spaced(text, size, cells)) return 2u * size;
  const size_t end = text.find('\n');
  return end != Text::npos && decode_groups(text.substr(0, end), size, size, cells) ? end + 1 : 0;
}

// Whether a line is surely a border. As many dashes as a row or a grid has cells may be blanks.
inline bool is_border(Text line, size_t size) {
  if (line.find_first_not_of("-+|* ") != Text::npos) return false;
  const size_t dashes = std::ranges::count(line, '-');
  return dashes > 0 && (line.find('+') != Text::npos || (dashes != size && dashes != size * size));
}

using Gap = std::pair<int, int>;  // how many empty lines and borders it has

// Extends a record over the empty lines and borders that follow it.
inline Gap pass_gap(Text text, uint8_t size, Record& record) {
  Gap gap;
  while (record.length < text.size() && uint8_t(text[record.length] - '0') > 9) {
    const size_t end = text.find('\n', record.length);
    const Text line = text.substr(record.length, end - record.length);
    if (end == Text::npos || !(line.empty() || is_border(line, size))) break;
    ++(line.empty() ? gap.first : gap.second);
    record = {end + 1, record.height + 1};
  }
  return gap;
}

// Reads a block and the gap after it. Gaps within it must be alike, and evenly spaced.
inline Record read_block(Text text, uint8_t size, uint8_t* cells) {
  Record record{0, 0};
  Gap inner;
  for (int row = 1, band = size;; ++row, cells += size) {
    const size_t length = read_row(text.substr(record.length), size, cells);
    if (length == 0) return {};
    record = {record.length + length, record.height + 1};
    const Gap gap = pass_gap(text, size, record);
    if (row == size) return gap != Gap{} && size % band == 0 ? record : Record{};
    if (inner == Gap{} && gap != inner) std::tie(inner, band) = std::pair(gap, row);
    if (gap != (row % band == 0 ? inner : Gap{})) return {};
  }
}

// Reads a line that is one grid, or one puzzle in groups or among short words and finished grids.
inline Record read_line(Text text, uint8_t size, uint8_t* cells) {
  const Text line = first_line(text);
  const size_t area = size_t(size) * size;
  if (line.size() == area) return {decode_grid(line, size, cells) ? area + 1 : 0};
  int puzzles = 0;
  uint8_t grid[81];
  for (size_t start = 0, end = 0; start + area <= line.size(); start = end + 1) {
    end = start + area;
    const bool ends_there = end == line.size() || is_separator(line[end]);
    const size_t clues = ends_there ? decode_grid(line.substr(start, area), size, grid) : 0;
    if (clues == 0) {
      end = std::find_if(line.begin() + start, line.end(), is_separator) - line.begin();
      if (end - start >= area) return {};
    } else if (clues < area) {
      if (!is_plain_around(line, line.substr(start, area), size)) return {};
      std::copy_n(grid, area, cells);
      ++puzzles;
    }
  }
  if (puzzles == 0 && line.size() > area && decode_groups(line, size, area, cells)) {
    puzzles = std::count(cells, cells + area, 0) > 0;  // Groups without a blank may be marks.
  }
  return {puzzles == 1 ? line.size() + 1 : 0};
}

// Reads a row of CSV that has a grid at `place`, and closes every quote that it opens.
inline Record read_column(Text text, uint8_t size, uint8_t* cells, char delimiter, size_t place) {
  const Text line = first_line(text);
  Text rest = line, field;
  for (size_t k = 0; k <= place; ++k) {
    if (k > 0 && rest.empty()) return {};
    rest.remove_prefix(k > 0);  // This is the delimiter.
    rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
    const bool is_quoted = rest.starts_with('"');
    const size_t end = is_quoted ? rest.find('"', 1) : std::min(rest.find(delimiter), rest.size());
    if (end == Text::npos) return {};
    field = rest.substr(is_quoted, end - is_quoted);
    rest.remove_prefix(end + is_quoted);
    if (!rest.empty() && rest[0] != delimiter) return {};
    if (k < place && field.find('"') != Text::npos) return {};
  }
  const bool is_open = rest.find('"') != Text::npos && std::ranges::count(rest, '"') % 2 == 1;
  if (is_open || !decode_grid(field, size, cells)) return {};
  return {is_plain_around(line, field, size) ? line.size() + 1 : 0};
}

// Reads a line of JSON as we write it: "puzzle" first, then short words, whole numbers or the
// solution. `keys` has each key that is known to be no rule, in quotes. A record that has another
// key, an escape or anything nested is not plain.
inline Record read_json(Text text, uint8_t size, uint8_t* cells, Text keys) {
  constexpr Text kStart = "{\"puzzle\": \"";
  const size_t area = size_t(size) * size, end = text.find('\n');
  if (end == Text::npos || end <= kStart.size() + area || !text.starts_with(kStart)) return {};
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
  if (!skip("\"")) return {};
  while (skip(", ")) {
    const Text key = rest.substr(0, rest.find('"', 1) + 1);
    const bool is_solution = key == "\"solution\"", is_quoted = key.starts_with('"');
    if (!is_quoted || keys.find(key) == Text::npos || !skip(key) || !skip(": ")) return {};
    if (skip("\"")) {
      const size_t digits = skip_between('0', '9'), length = digits + skip_between('a', 'z');
      if ((!is_solution && length + size > area) || !skip("\"")) return {};
    } else if (!skip("0")) {
      if (const size_t digits = skip_between('0', '9'); digits == 0 || digits > 99) return {};
    }
  }
  const size_t clues = rest == "}" ? decode_grid(text.substr(kStart.size(), area), size, cells) : 0;
  return {0 < clues && clues < area ? end + 1 : 0};
}

}  // namespace dlx::plain
