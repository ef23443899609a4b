// Binds the local search.
#include "bindings/bindings.h"
#include "search/local_search/walk.h"

namespace dlx {

void bind_local_search(nb::module_& module) {
  using local_search::Walk;
  using Options = const std::vector<int>&;
  nb::class_<Walk>(module, "Walk")
      .def(nb::init<const Matrix&, Options, Options, std::vector<int>, uint64_t>(),
           nb::keep_alive<1, 2>())
      .def("advance", &Walk::advance, nb::call_guard<WithoutGil>())
      .def("adopt", &Walk::adopt)
      .def_prop_ro("steps", &Walk::steps);
}

}  // namespace dlx
