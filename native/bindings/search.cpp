// Binds the matrix and the backtracking search.
#include "search/search.h"
#include "bindings/bindings.h"

namespace dlx {
namespace {

// A list of empty places, each of which must be filled once before Python sees it.
nb::object new_list(size_t size) {
  nb::object list = nb::steal(PyList_New(Py_ssize_t(size)));
  if (!list.is_valid()) throw nb::python_error();
  return list;
}

void fill(nb::handle list, size_t place, nb::object value) {
  PyList_SET_ITEM(list.ptr(), place, value.release().ptr());
}

nb::list to_list(const std::vector<Search::WorkUnit>& parts) {
  nb::list list;
  for (const Search::WorkUnit& part : parts) {
    list.append(nb::make_tuple(part.include, part.exclude, part.share));
  }
  return list;
}

nb::tuple to_tuple(const Search::OpenPath& path) {
  nb::list stops;
  for (const Search::OpenPath::Stop& stop : path.stops) {
    stops.append(nb::make_tuple(stop.included, stop.excluded, stop.passed, stop.share));
  }
  return nb::make_tuple(path.include, path.exclude, stops);
}

nb::tuple tally(Search& search, double seconds) {
  uint64_t total = 0;
  {
    const WithoutGil released;
    total = search.tally(seconds);
  }
  const std::vector<uint64_t>& held = search.held();
  nb::dict by_option;
  for (int option = 0; option < length(held); ++option) {
    if (held[option] > 0) by_option[nb::int_(option)] = held[option];
  }
  return nb::make_tuple(total, by_option);
}

nb::list enumerate(Search& search, const nb::tuple& labels, double seconds, int enough,
                   double ceiling) {
  require(length(labels) == search.matrix().option_count(), "one label an option");
  const Search::Solutions* found = nullptr;
  {
    const WithoutGil released;
    found = &search.enumerate(seconds, enough, ceiling);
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

// The compiled twin of _number_rows in dlx_sudoku/search/naming.py.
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

}  // namespace

void bind_search(nb::module_& module) {
  using Choice = std::optional<bool>;
  using Ints = std::vector<int>;
  module.def("number_rows", number_rows);
  nb::class_<Matrix>(module, "Matrix").def(nb::init<int, Ints, Ints, Ints, Ints, Ints, Ints>());

  nb::class_<Search>(module, "Search")
      .def(nb::init<const Matrix&, const Target&, std::optional<std::vector<double>>, Choice,
                    Choice>(),
           "matrix"_a, "target"_a, "costs"_a.none(), "dense"_a = nb::none(),
           "kernel"_a = nb::none(), nb::keep_alive<1, 2>())
      .def("start", &Search::start)
      .def("count", &Search::count, nb::call_guard<WithoutGil>())
      .def("tally", tally)
      .def("enumerate", enumerate)
      .def("branch",
           [](Search& search) {
             const Search::Branch branch = search.branch();
             return nb::make_tuple(branch.options, branch.exclusive, branch.solved, branch.depth);
           })
      .def("lower_bound", &Search::lower_bound, nb::call_guard<WithoutGil>())
      .def("prices", &Search::prices)
      .def("too_costly", &Search::too_costly, nb::call_guard<WithoutGil>())
      .def("share", [](Search& search) { return to_list(search.share()); })
      .def("rest", [](const Search& search) { return to_tuple(search.rest()); })
      .def_rw("pause_at", &Search::pause_at)
      .def_prop_ro("paused", &Search::paused)
      .def_prop_ro("branches", &Search::branches)
      .def_prop_ro("ticks", &Search::ticks)
      .def_prop_ro("done", &Search::done)
      .def_prop_ro("remaining", &Search::remaining)
      .def_prop_ro("nodes", &Search::nodes);
}

}  // namespace dlx
