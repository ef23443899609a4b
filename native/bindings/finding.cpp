// Binds the learning search, local search and the proofs by counting.
#include "bindings/bindings.h"
#include "search/learning/learner.h"
#include "search/local_search/walk.h"
#include "search/proofs/inequalities.h"
#include "search/proofs/remainders.h"

namespace dlx {

void bind_finding(nb::module_& module) {
  using learning::Learner;
  using local_search::Walk;
  using Options = const std::vector<int>&;
  const nb::call_guard<WithoutGil> without_gil;
  const nb::keep_alive<1, 2> keeping_matrix;

  nb::class_<Learner>(module, "Learner")
      .def(nb::init<const Matrix&, Options, Options, int, int>(), keeping_matrix)
      .def("advance", &Learner::advance, without_gil)
      .def_prop_ro("done", &Learner::done)
      .def_prop_ro("steps", &Learner::steps)
      .def_prop_ro("conflicts", &Learner::conflicts)
      .def_prop_ro("decisions", &Learner::decisions);

  nb::class_<Walk>(module, "Walk")
      .def(nb::init<const Matrix&, Options, Options, std::vector<int>, uint64_t>(), keeping_matrix)
      .def("advance", &Walk::advance, without_gil)
      .def("adopt", &Walk::adopt)
      .def_prop_ro("steps", &Walk::steps);

  nb::class_<Elimination>(module, "Elimination")
      .def(nb::init<const Matrix&, int>(), keeping_matrix)
      .def("advance", &Elimination::advance, without_gil)
      .def("proof", &Elimination::proof)
      .def_prop_ro("steps", &Elimination::steps)
      .def_prop_ro("stored_values", &Elimination::stored_values);

  nb::class_<Relaxation>(module, "Relaxation")
      .def(nb::init<const Matrix&>(), keeping_matrix)
      .def("relax", &Relaxation::relax, without_gil)
      .def("values", &Relaxation::values)
      .def("margin", &Relaxation::margin);
}

}  // namespace dlx
