// The module _dlx_sudoku, whose types are in _dlx_sudoku.pyi. Every argument is checked, here or
// in a constructor, and every long loop runs without the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "grid_bytes.h"
#include "search.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace dlx {
namespace {

// Those that this processor can run, the best last.
std::vector<const Target*> usable_targets() {
  std::vector<const Target*> targets{&kBaseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2")) {
    targets.push_back(&kAvx2);
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
      targets.push_back(&kAvx512);
    }
  }
#endif
  return targets;
}

template <class T = uint8_t>
std::span<const T> view(const nb::bytes& bytes) {
  return {static_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
}

// A bytes object to be filled before Python sees it.
struct NewBytes {
  explicit NewBytes(size_t size)
      : object(nb::steal<nb::bytes>(PyBytes_FromStringAndSize(nullptr, Py_ssize_t(size)))) {
    if (!object.is_valid()) throw nb::python_error();
    data = reinterpret_cast<uint8_t*>(PyBytes_AsString(object.ptr()));
  }
  nb::bytes object;
  uint8_t* data;
};

// A list of empty places, each of which must be filled once before Python sees it.
nb::object new_list(size_t size) {
  nb::object list = nb::steal(PyList_New(Py_ssize_t(size)));
  if (!list.is_valid()) throw nb::python_error();
  return list;
}

void fill(nb::handle list, size_t place, nb::object value) {
  PyList_SET_ITEM(list.ptr(), place, value.release().ptr());
}

nb::object to_int(const Tally& tally) {
  nb::object value = nb::int_(0);
  for (auto digit = tally.high.rbegin(); digit != tally.high.rend(); ++digit) {
    value = (value | nb::int_(*digit)) << nb::int_(64);
  }
  return value | nb::int_(tally.low);
}

nb::list to_list(const std::vector<Search::Part>& parts) {
  nb::list list;
  for (const Search::Part& part : parts) {
    list.append(nb::make_tuple(part.include, part.exclude, part.share));
  }
  return list;
}

nb::object count(Search& search, double seconds, uint64_t enough) {
  Tally tally;
  {
    const nb::gil_scoped_release released;
    tally = search.count(seconds, enough);
  }
  return to_int(tally);
}

nb::list enumerate(Search& search, const nb::tuple& labels, double seconds, int enough,
                   double ceiling, int64_t patience) {
  require(length(labels) == search.matrix().option_count(), "one label an option");
  const Search::Solutions* found = nullptr;
  {
    const nb::gil_scoped_release released;
    found = &search.enumerate(seconds, enough, ceiling, patience);
  }
  nb::list solutions;
  int begin = 0;
  for (int end : found->ends) {
    const nb::object solution = nb::steal(PyTuple_New(end - begin));
    if (!solution.is_valid()) throw nb::python_error();
    for (int k = begin; k < end; ++k) {
      PyObject* label = PyTuple_GET_ITEM(labels.ptr(), found->options[k]);
      PyTuple_SET_ITEM(solution.ptr(), k - begin, Py_NewRef(label));
    }
    solutions.append(solution);
    begin = end;
  }
  return solutions;
}

// The compiled twin of _number_rows in dlx_sudoku/search/model.py.
nb::object number_rows(const nb::tuple& rows, const nb::dict& numbers, bool grow) {
  size_t entry_count = 0;
  for (nb::handle row : rows) {
    require(PyTuple_Check(row.ptr()), "a row is a tuple");
    entry_count += PyTuple_GET_SIZE(row.ptr());
  }
  const nb::object starts = new_list(rows.size() + 1), items = new_list(entry_count);
  std::vector<size_t> last_holder(numbers.size() + 16);  // by item: a row, counted from 1
  size_t holder = 0, entry = 0;
  for (nb::handle row : rows) {
    fill(starts, holder++, nb::int_(entry));
    for (nb::handle name : nb::borrow<nb::tuple>(row)) {
      nb::object number = nb::borrow(PyDict_GetItemWithError(numbers.ptr(), name.ptr()));
      if (!number.is_valid()) {
        if (PyErr_Occurred() && !PyErr_ExceptionMatches(PyExc_TypeError)) throw nb::python_error();
        const bool unhashable = PyErr_Occurred();
        PyErr_Clear();
        if (unhashable || !grow) return nb::none();
        numbers[name] = number = nb::int_(numbers.size());
        if (numbers.size() > last_holder.size()) last_holder.resize(2 * numbers.size());
      }
      size_t item = 0;
      require(nb::try_cast(number, item) && item < last_holder.size(), "items are numbered from 0");
      if (std::exchange(last_holder[item], holder) == holder) return nb::none();
      fill(items, entry++, std::move(number));
    }
  }
  fill(starts, holder, nb::int_(entry));
  return nb::make_tuple(starts, items);
}

int sudoku_count(Cells cells, uint8_t lowest) {
  require(cells.size() % kCells == 0 && cells.size() / kCells < INT32_MAX, "81 cells a sudoku");
  uint8_t highest = 0;
  for (uint8_t value : cells) highest = std::max<uint8_t>(highest, value - lowest);
  require(highest <= 9 - lowest, "a cell is out of range");
  return static_cast<int>(cells.size() / kCells);
}

nb::tuple solve_sudokus(const Target& target, const nb::bytes& puzzles, int32_t limit,
                        bool want_solutions, double seconds) {
  require(limit > 0, "the limit must be positive");
  const Cells cells = view(puzzles);
  const int count = sudoku_count(cells, 0);
  std::vector<int32_t> found(count);
  const NewBytes solutions(want_solutions ? cells.size() : 0);
  int done = 0;
  {
    const nb::gil_scoped_release released;
    done = target.solve_sudokus({cells.data(), count, limit, after(seconds), found.data(),
                                 want_solutions ? solutions.data : nullptr});
  }
  found.resize(done);
  const bool whole = done == count || !want_solutions;
  return nb::make_tuple(
      found, whole ? solutions.object : nb::bytes(solutions.data, size_t(done) * kCells));
}

nb::bytes dig_sudokus(const Target& target, const nb::bytes& grids, const nb::bytes& draws,
                      const nb::bytes& partners, const nb::bytes& floors) {
  const int count = sudoku_count(view(grids), 1);
  require(draws.size() == 2 * grids.size(), "two random bytes a cell");
  require(length(floors) == count, "one floor a grid");
  require(partners.size() == kCells, "one partner a cell");
  for (uint8_t partner : view(partners)) require(partner < kCells, "no such cell");
  const NewBytes puzzles(grids.size());
  std::copy_n(view(grids).data(), grids.size(), puzzles.data);
  const DigJob job{puzzles.data, count, view(draws).data(), view(partners).data(),
                   view(floors).data()};
  {
    const nb::gil_scoped_release released;
    target.dig_sudokus(job);
  }
  return puzzles.object;
}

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
}  // namespace dlx

NB_MODULE(_dlx_sudoku, module) {
  using namespace dlx;
  using Choice = std::optional<bool>;
  using Ints = std::vector<int>;
  nb::set_leak_warnings(false);  // a program may well exit with a search still in hand

  nb::class_<Target>(module, "Target")
      .def_prop_ro("name", [](const Target& target) { return target.name; })
      .def("solve_sudokus", solve_sudokus)
      .def("dig_sudokus", dig_sudokus);
  module.def("targets", usable_targets, nb::rv_policy::reference);

  module.def("number_rows", number_rows);
  nb::class_<Matrix>(module, "Matrix").def(nb::init<int, Ints, Ints, Ints, Ints, Ints>());
  nb::class_<Memo>(module, "Memo").def(nb::init<const Matrix&, size_t>(), nb::keep_alive<1, 2>());

  nb::class_<Search>(module, "Search")
      .def(nb::init<const Matrix&, const Target&, Memo*, std::optional<std::vector<double>>, Choice,
                    Choice>(),
           "matrix"_a, "target"_a, "memo"_a.none(), "costs"_a.none(), "dense"_a = nb::none(),
           "kernel"_a = nb::none(), nb::keep_alive<1, 2>(), nb::keep_alive<1, 4>())
      .def("start", &Search::start)
      .def("count", count)
      .def("enumerate", enumerate)
      .def("branch",
           [](Search& search) {
             const Search::Branch branch = search.branch();
             return nb::make_tuple(branch.options, branch.exclusive, branch.solved, branch.depth);
           })
      .def("share", [](Search& search) { return to_list(search.share()); })
      .def("rest", [](const Search& search) { return to_list(search.rest()); })
      .def_prop_ro("done", &Search::done)
      .def_prop_ro("gave_up", &Search::gave_up)
      .def_prop_ro("remaining", &Search::remaining)
      .def_prop_ro("nodes", &Search::nodes);

  module.def("grids_to_text", grids_to_text);
  module.def("read_by_pattern", read_by_pattern);
  module.def("copy_grid", copy_grid);
}
