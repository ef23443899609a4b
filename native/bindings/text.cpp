// Binds the loops that move the cells of many grids.
#include <memory>

#include "bindings/bindings.h"
#include "sudoku/grid_bytes.h"

namespace dlx {
namespace {

nb::bytes grids_to_text(const nb::bytes& grids, size_t area, const nb::bytes& gaps, uint8_t blank) {
  const Cells cells = view(grids), after_cells = view(gaps);
  require(area > 0 && cells.size() % area == 0, "whole grids only");
  require(after_cells.empty() || after_cells.size() == area, "one gap a cell, or none");
  const NewBytes text(cells.size() / area * (area + after_cells.size() + 1));
  {
    const nb::gil_scoped_release released;
    write_grids(cells, area, after_cells, blank, text.data);
  }
  return text.object;
}

nb::tuple read_by_pattern(const nb::bytes& text, size_t start, const nb::bytes& pattern,
                          uint8_t size, uint8_t blank, size_t longest_field) {
  require(start <= text.size(), "the start is past the end");
  PatternReader reader(view(pattern), size, blank, longest_field);
  const Cells all = view(text);
  const std::unique_ptr<uint8_t[]> cells(new uint8_t[all.size() - start + 1]);
  size_t filled = 0;
  {
    const nb::gil_scoped_release released;
    while (const size_t used = reader.read(all.subspan(start), &cells[filled])) {
      start += used;
      filled += reader.area();
    }
  }
  return nb::make_tuple(nb::bytes(cells.get(), filled), start);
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
  module.def("read_by_pattern", read_by_pattern);
  module.def("copy_grid", copy_grid);
}

}  // namespace dlx
