// Binds the loops that move the cells of many grids.
#include <nanobind/stl/string.h>

#include <memory>

#include "bindings/bindings.h"
#include "sudoku/grid_bytes.h"
#include "sudoku/plain_records.h"

namespace dlx {
namespace {

nb::bytes grids_to_text(const nb::bytes& grids, size_t area, const nb::bytes& gaps, uint8_t blank) {
  const Cells cells = view(grids), after_cells = view(gaps);
  require(area > 0 && cells.size() % area == 0, "whole grids only");
  require(after_cells.empty() || after_cells.size() == area, "one gap a cell, or none");
  const NewBytes text(cells.size() / area * (area + after_cells.size() + 1));
  {
    const WithoutGil released;
    write_grids(cells, area, after_cells, blank, text.data);
  }
  return text.object;
}

// Reads up to `most` records from `start` on, for as long as `read_record` takes them and they are
// equally high. Returns their cells, their end and that height; and then the positions, the cells
// and the stored solutions (or empty grids) of those that hold something unread.
nb::tuple scan(char delimiter, const std::vector<std::string>& names, uint8_t size,
               const nb::bytes& bytes, size_t start, size_t most) {
  const auto puzzle_fields =
      std::ranges::count(names, plain::kPuzzle, [](auto& n) { return n[0]; });
  require(names.empty() || puzzle_fields == 1, "one field must be the puzzle");
  require(std::ranges::count(names, "") == 0, "each name begins with its role");
  require(start <= bytes.size(), "the start is past the end");
  require(2 <= size && size <= 9, "plain records have a size from 2 to 9");
  const plain::Text text(bytes.c_str(), bytes.size());
  const size_t area = size_t(size) * size;
  const std::unique_ptr<uint8_t[]> cells(new uint8_t[text.size() - start]);
  std::vector<size_t> positions;
  std::vector<uint8_t> puzzles, solutions;
  size_t count = 0;
  const auto read_next = [&] {
    uint8_t* grid = cells.get() + count * area;
    if (count == most) return plain::Record{};
    const auto record = plain::read_record(text.substr(start), size, grid, delimiter, names);
    return record.length > 0 && !plain::may_be_regions(grid, size) ? record : plain::Record{};
  };
  // A file that has no plain records asks at every line, and should not wait for the GIL each time.
  const plain::Record first = read_next();
  if (first.length > 0) {
    const WithoutGil released;
    for (plain::Record record = first; record.length > 0 && record.height == first.height;) {
      if (record.has_unread) {
        positions.push_back(count);
        puzzles.insert(puzzles.end(), &cells[count * area], &cells[count * area] + area);
        solutions.resize(puzzles.size());
        plain::decode_grid(record.solution, size, &solutions[puzzles.size() - area]);
      }
      start += record.length;
      ++count;
      record = read_next();
    }
  }
  return nb::make_tuple(nb::bytes(cells.get(), count * area), start, first.height, positions,
                        nb::bytes(puzzles.data(), puzzles.size()),
                        nb::bytes(solutions.data(), solutions.size()));
}

nb::bytes copy_grid(const nb::bytes& grid, uint8_t size, const nb::bytes& sources,
                    const nb::bytes& plan) {
  const NewBytes copies(view<uint16_t>(plan).size() * size);
  copy_rows(view(grid), size, view<uint16_t>(sources), view<uint16_t>(plan), copies.data);
  return copies.object;
}

}  // namespace

void bind_text(nb::module_& module) {
  module.def("grids_to_text", grids_to_text);
  module.def("scan", scan);
  module.def("copy_grid", copy_grid);
}

}  // namespace dlx
