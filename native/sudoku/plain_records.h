// Reads the forms in which puzzles come by the million: lines, blocks, CSV and JSON Lines.
//
// The specification is the reader in dlx_sudoku/sudoku_tools/files/. These forms are so narrow that
// it can read them in no other way, and whatever may be a rule is left to it.
//
// Each reader takes the text from the start of a record on, and a size of at most 9. If the record
// has its form, it writes the grid's cells and returns its extent; otherwise the length is 0.
// It never writes more cells than the text has characters.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace dlx::plain {

using Text = std::string_view;

struct Record {
  size_t length = 0, height = 1;  // in characters, and in lines
  bool has_unread = false;        // Something beside the puzzle is more than a number.
  Text solution = {};
};

// What the name of a column or a key says of its values. `Walk.roles` in trees.py gives the
// letters.
enum Role : char { kPuzzle = 'p', kRemark = 'r', kMayNameRule = 'n', kOther = 'o' };

// The names of a record's fields in order, each after the letter of its role.
using Names = std::span<const std::string>;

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

inline bool is_control(char c) { return c < ' '; }  // JSON allows none in a string.
inline bool is_digit(char c) { return uint8_t(c - '0') <= 9; }

// Whether a text is a number, as JSON writes it, of at most 15 digits before its point.
inline bool is_number(Text text) {
  text.remove_prefix(text.starts_with('-'));
  const size_t whole = std::ranges::find_if_not(text, is_digit) - text.begin();
  if (whole == 0 || whole > 15 || (whole > 1 && text[0] == '0')) return false;
  const Text rest = text.substr(whole);
  return rest.empty() ||
         (rest.size() > 1 && rest[0] == '.' && std::ranges::all_of(rest.substr(1), is_digit));
}

// Whether a text is surely no grid, damaged or not, no regions or cages, and no notation.
inline bool is_prose(Text text, size_t size) {
  const size_t area = size * size, long_run = area * 6 / 10;
  // Two dots in a row may be the blanks of a puzzle that was cut short.
  const size_t longest_word = text.find("..") == Text::npos ? long_run - 1 : 2 * size;
  size_t run = 0, cells = 0, symbols = 0;
  for (const char c : text) {
    run = c == ' ' ? 0 : run + 1;
    cells += is_digit(c) || c == '.' || c == '-' || c == '_' || c == '*';
    symbols += is_digit(c) || uint8_t((c | 0x20) - 'a') < 26;
    if (run > longest_word || Text("[{<^").find(c) != Text::npos || is_control(c)) return false;
  }
  return cells < long_run && symbols != area && !text.starts_with('(');
}

// Takes a value that stands beside the puzzle into its record, or returns false if it is not plain.
inline bool take_beside(Text value, uint8_t size, Record& record) {
  uint8_t grid[81];
  if (decode_grid(value, size, grid) == value.size() && !value.empty()) {
    unsigned first_row = 0;  // In a map of regions or cages, this row would repeat a symbol.
    for (size_t k = 0; k < size; ++k) first_row |= 1u << grid[k];
    return std::popcount(first_row) == size && std::exchange(record.solution, value).empty();
  }
  if (value.empty() || is_number(value)) return true;
  record.has_unread = true;
  return is_prose(value, size);
}

// Takes the value of a named field into its record, or returns false if it is not plain.
inline bool take_field(char role, Text value, uint8_t size, uint8_t* cells, Record& record) {
  constexpr size_t kLongestVariant = 32;  // A longer text is a sentence, and no variant's name.
  if (role == kPuzzle) return decode_grid(value, size, cells) > 0;
  if (role == kMayNameRule && !value.empty() && value.size() <= kLongestVariant) return false;
  if (role == kRemark) return std::ranges::none_of(value, is_control);
  return take_beside(value, size, record);
}

// A digit's value, 0 for a dot, and above 9 for any other byte. A test for the dot would be a jump
// that no processor can predict.
inline constexpr auto kCellOf = [] {
  std::array<uint8_t, 256> cells;
  for (int byte = 0; byte < 256; ++byte) cells[byte] = byte == '.' ? 0 : byte - '0';
  return cells;
}();

// Reads a line of `count` cells, which have one separator between each two or none at all, as in
// the course format or a spreadsheet. Returns its length with its line end, or 0.
inline size_t read_cells(Text text, uint8_t size, size_t count, uint8_t* __restrict cells) {
  if (text.size() <= 2 * count) return 0;
  const char gap = text[1];
  const size_t step = gap == ' ' || gap == ',' || gap == ';' || gap == '\t' ? 2 : 1;
  for (size_t k = 0; k < count; ++k) {
    cells[k] = kCellOf[uint8_t(text[step * k])];
    if (cells[k] > size || (step == 2 && k > 0 && text[2 * k - 1] != gap)) return 0;
  }
  size_t end = step * (count - 1) + 1;
  end += text[end] == ' ';
  return text[end] == '\n' ? end + 1 : 0;
}

// Reads a row that has spaces or "|" between all its cells, or between up to three groups of them.
inline size_t read_boxed_row(Text text, uint8_t size, uint8_t* cells) {
  size_t count = 0, groups = 0, end = 0;
  for (bool after_gap = true; end < text.size() && text[end] != '\n'; ++end) {
    const uint8_t byte = text[end];
    const bool is_gap = byte == ' ' || byte == '|';
    groups += std::exchange(after_gap, is_gap) && !is_gap;
    if (!is_gap && (count == size || (cells[count++] = kCellOf[byte]) > size)) return 0;
  }
  return end < text.size() && count == size && (groups == size || groups <= 3) ? end + 1 : 0;
}

// Returns the length of a line that is empty or a border, and cannot be a row of blanks; or 0.
inline size_t gap_length(Text text, size_t size) {
  size_t end = 0, dashes = 0, crosses = 0;
  for (; end < text.size() && text[end] != '\n'; ++end) {
    dashes += text[end] == '-';
    crosses += text[end] == '+';
    if (text[end] != '-' && text[end] != '+' && text[end] != '|' && text[end] != ' ') return 0;
  }
  return end < text.size() && (crosses || (dashes != size && dashes != size * size)) ? end + 1 : 0;
}

// Reads a block of rows, which may have a border between equal bands, and the gap after it.
inline Record read_block(Text text, uint8_t size, uint8_t* cells) {
  if (text.starts_with("0,1,2") || text.starts_with("0;1;2") || text.starts_with("0\t1\t2")) {
    return {};  // This may be the header that pandas writes.
  }
  size_t end = 0, height = size, band = size;
  for (size_t row = 0; row < size; ++row) {
    const size_t border = row > 1 ? gap_length(text.substr(end), size) : 0;
    if (border > 0) {
      if (text.substr(end, border).find('-') == Text::npos) return {};
      band = std::min(band, row);
      end += border;
      ++height;
    }
    if (row >= band && (border > 0) != (row % band == 0)) return {};
    size_t length = read_cells(text.substr(end), size, size, cells + row * size);
    if (length == 0) length = read_boxed_row(text.substr(end), size, cells + row * size);
    if (length == 0) return {};
    end += length;
  }
  Record record{end, height};
  while (const size_t gap = gap_length(text.substr(record.length), size)) {
    record = {record.length + gap, record.height + 1};
  }
  return record.length > end && size % band == 0 ? record : Record{};
}

// Reads a line that is one grid, or one puzzle in separate cells or among other words.
inline Record read_line(Text text, uint8_t size, uint8_t* cells) {
  const Text line = first_line(text);
  const size_t area = size_t(size) * size;
  Record record{line.size() + 1};
  if (line.size() <= area) return decode_grid(line, size, cells) ? record : Record{};
  size_t puzzles = 0, others = 0;  // The second counts the characters of words that are no grids.
  bool is_plain = true;
  uint8_t grid[81];
  for (size_t start = 0, end = 0; is_plain && start < line.size(); start = end + 1) {
    end = start + area;
    const bool ends_there = end == line.size() || (end < line.size() && is_separator(line[end]));
    const size_t clues = ends_there ? decode_grid(line.substr(start, area), size, grid) : 0;
    if (clues == 0) {
      end = std::find_if(line.begin() + start, line.end(), is_separator) - line.begin();
      others += end - start;
    }
    if (0 < clues && clues < area) {
      std::copy_n(grid, area, cells);
      ++puzzles;
    } else {
      is_plain = take_beside(line.substr(start, end - start), size, record) && others + size < area;
    }
  }
  if (is_plain && puzzles == 1) return record;
  return {read_cells(text, size, area, cells)};
}

// Moves past `wanted` and the spaces after it, if the text starts with that.
inline bool skip(Text& text, Text wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(wanted.size());
  while (text.starts_with(' ')) text.remove_prefix(1);
  return true;
}

// Cuts a value off a text: one in quotes, which are dropped, or else all up to the delimiter.
// A quote that is never closed stays, so that the delimiter is missed.
inline Text cut_value(Text& text, char delimiter) {
  const bool is_quoted = text.starts_with('"');
  const size_t end = is_quoted ? text.find('"', 1) : std::min(text.find(delimiter), text.size());
  if (end == Text::npos) return {};
  const Text value = text.substr(is_quoted, end - is_quoted);
  text.remove_prefix(end + is_quoted);
  return value;
}

// Reads a row of CSV that has a field for each name.
inline Record read_columns(Text text, uint8_t size, uint8_t* cells, char delimiter, Names names) {
  Text rest = first_line(text);
  Record record{rest.size() + 1};
  for (size_t k = 0; k < names.size(); ++k) {
    if (k > 0 && !skip(rest, {&delimiter, 1})) return {};
    if (!take_field(names[k][0], cut_value(rest, delimiter), size, cells, record)) return {};
  }
  return rest.empty() ? record : Record{};
}

// Reads a line of JSON that has these keys, and only strings and numbers, with no escape.
inline Record read_json(Text text, uint8_t size, uint8_t* cells, Names names) {
  Text rest = text.substr(0, text.find('\n'));
  Record record{rest.size() + 1};
  if (rest.size() == text.size() || !rest.ends_with('}') || rest.find('\\') != Text::npos)
    return {};
  rest.remove_suffix(1);
  for (size_t k = 0; k < names.size(); ++k) {
    const Text key = Text(names[k]).substr(1);
    if (!skip(rest, k > 0 ? "," : "{") || !rest.starts_with('"')) return {};
    rest.remove_prefix(1);
    if (!rest.starts_with(key) || !skip(rest = rest.substr(key.size()), "\":")) return {};
    const bool is_string = rest.starts_with('"');
    const Text value = cut_value(rest, ',');
    const bool is_valid =
        is_string || is_number(value) || value == "null" || value == "false" || value == "true";
    if (!is_valid || !take_field(names[k][0], value, size, cells, record)) return {};
  }
  return rest.empty() ? record : Record{};
}

// Reads a record with these names, which is JSON if the delimiter is "{", or else one with none.
inline Record read_record(Text text, uint8_t size, uint8_t* cells, char delimiter, Names names) {
  if (!names.empty() && delimiter == '{') return read_json(text, size, cells, names);
  if (!names.empty()) return read_columns(text, size, cells, delimiter, names);
  const Record line = read_line(text, size, cells);
  return line.length > 0 ? line : read_block(text, size, cells);
}

}  // namespace dlx::plain
