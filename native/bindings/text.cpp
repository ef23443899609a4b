// Binds the loops that move the cells of many grids.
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

// Reads records from `start` on, for as long as `read` takes them and they are equally high.
template <class Read>
nb::tuple scan(uint8_t size, const nb::bytes& bytes, size_t start, Read read) {
  require(start <= bytes.size(), "the start is past the end");
  require(2 <= size && size <= 9, "plain records have a size from 2 to 9");
  const plain::Text text(bytes.c_str(), bytes.size());
  const std::unique_ptr<uint8_t[]> cells(new uint8_t[text.size() - start]);
  size_t filled = 0;
  const auto read_next = [&] {
    const plain::Record record = read(text.substr(start), size, cells.get() + filled);
    const bool is_plain = record.length > 0 && !plain::may_be_regions(cells.get() + filled, size);
    return is_plain ? record : plain::Record{};
  };
  // A file that has no plain records asks at every line, and should not wait for the GIL each time.
  const plain::Record first = read_next();
  if (first.length > 0) {
    const WithoutGil released;
    for (plain::Record record = first; record.length > 0 && record.height == first.height;) {
      start += record.length;
      filled += size_t(size) * size;
      record = read_next();
    }
  }
  return nb::make_tuple(nb::bytes(cells.get(), filled), start, first.height);
}

nb::tuple scan_lines(uint8_t size, const nb::bytes& text, size_t start) {
  return scan(size, text, start, plain::read_line);
}

nb::tuple scan_blocks(uint8_t size, const nb::bytes& text, size_t start) {
  return scan(size, text, start, plain::read_block);
}

nb::tuple scan_json(const nb::bytes& keys, uint8_t size, const nb::bytes& text, size_t start) {
  const plain::Text known(keys.c_str(), keys.size());
  return scan(size, text, start, [=](plain::Text record, uint8_t, uint8_t* cells) {
    return plain::read_json(record, size, cells, known);
  });
}

nb::tuple scan_column(char delimiter, size_t place, uint8_t size, const nb::bytes& text,
                      size_t start) {
  return scan(size, text, start, [=](plain::Text record, uint8_t, uint8_t* cells) {
    return plain::read_column(record, size, cells, delimiter, place);
  });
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
  module.def("scan_lines", scan_lines);
  module.def("scan_blocks", scan_blocks);
  module.def("scan_json", scan_json);
  module.def("scan_column", scan_column);
  module.def("copy_grid", copy_grid);
}

}  // namespace dlx
