// What the bindings of every subject share. Each argument from Python is checked, by its binding or
// in a constructor, and every long loop runs without the GIL. The types are in _dlx_sudoku/.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <span>
#include <thread>

namespace dlx {

namespace nb = nanobind;
using namespace nb::literals;

void bind_search(nb::module_& module);
void bind_finding(nb::module_& module);
void bind_modeling(nb::module_& module);
void bind_sweep(nb::module_& module);
void bind_sudoku(nb::module_& module);
void bind_grading(nb::module_& module);
void bind_text(nb::module_& module);

// Releases the GIL for its lifetime. While Python exits, it ends a daemon thread that asks for the
// GIL by unwinding its stack, which aborts the process from within C++. So that thread sleeps until
// the process is gone, as it does by itself from Python 3.14 on.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  }

 private:
  PyThreadState* state_;
};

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

}  // namespace dlx
