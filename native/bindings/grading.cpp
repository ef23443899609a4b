// Binds the inner loops of rating.
#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <cmath>

#include "bindings/bindings.h"
#include "sudoku/rating.h"

namespace dlx {
namespace {

using namespace grading;

nb::object play(const Repertoire& repertoire, const Board& board, const nb::bytes& cells,
                const nb::bytes& marks, int most, double seconds, double timeout) {
  Position position(board, view(cells), view(marks));
  if (std::isfinite(timeout)) position.deadline = after(timeout);
  std::optional<Choice> choice;
  {
    const WithoutGil released;
    choice = repertoire.play(position, most, after(seconds));
  }
  if (!choice) return nb::none();
  const auto& [placed, ruled_out, items, options, surcharge] = choice->move;
  const nb::object option = placed == kNone ? nb::none() : nb::cast(placed);
  return nb::make_tuple(choice->cost, choice->technique,
                        nb::make_tuple(option, ruled_out, items, options, surcharge),
                        nb::bytes(position.cells().data(), position.cells().size()),
                        nb::bytes(position.marks().data(), position.marks().size()));
}

}  // namespace

void bind_grading(nb::module_& module) {
  nb::exception<OutOfTime>(module, "OutOfTime");
  nb::class_<Board>(module, "Board")
      .def(nb::init<const Matrix&, int, bool, Ints, std::vector<Ints>, decltype(Board::families),
                    decltype(Board::cages), decltype(Board::leftovers), std::vector<Bits>,
                    decltype(Board::automata), decltype(Board::is_read)>());
  nb::class_<Repertoire>(module, "Repertoire")
      .def(nb::init<Repertoire::Techniques>())
      .def("play", play);
}

}  // namespace dlx
