// Binds the targets, and the loops that fill, solve, dig and canonicalize classic sudokus.
#include "bindings/bindings.h"
#include "sudoku/canonical.h"
#include "sudoku/filling.h"
#include "targets/target.h"

namespace dlx {
namespace {

int sudoku_count(std::span<const uint8_t> cells) {
  require(cells.size() % kCells == 0 && cells.size() / kCells < INT32_MAX, "81 cells a sudoku");
  uint8_t highest = 0;
  for (uint8_t value : cells) highest = std::max(highest, value);
  require(highest <= 9, "a cell is out of range");
  return static_cast<int>(cells.size() / kCells);
}

nb::tuple solve_sudokus(const Target& target, const nb::bytes& puzzles, int32_t limit,
                        bool want_solutions, double seconds) {
  require(limit > 0, "the limit must be positive");
  const std::span<const uint8_t> cells = view(puzzles);
  const int count = sudoku_count(cells);
  std::vector<int32_t> found(count);
  const NewBytes solutions(want_solutions ? cells.size() : 0);
  int done = 0;
  {
    const WithoutGil released;
    done = target.solve_sudokus({cells.data(), count, limit, after(seconds), found.data(),
                                 want_solutions ? solutions.data : nullptr});
  }
  found.resize(done);
  const bool whole = done == count || !want_solutions;
  return nb::make_tuple(
      found, whole ? solutions.object : nb::bytes(solutions.data, size_t(done) * kCells));
}

nb::tuple search_marks(const Target& target, const nb::bytes& open, int32_t limit, int passes) {
  require(open.size() % kMarks == 0, "729 marks a subproblem");
  MarksJob job{{view(open).begin(), view(open).end()}, limit, passes};
  {
    const WithoutGil released;
    target.search_marks(job);
  }
  return nb::make_tuple(job.found, nb::bytes(job.solution.data(), kCells),
                        nb::bytes(job.open.data(), job.open.size()));
}

nb::bytes dig_sudokus(const Target& target, const nb::bytes& grids, const nb::bytes& draws,
                      const nb::bytes& partners, const nb::bytes& floors) {
  const int count = sudoku_count(view(grids));
  require(draws.size() == 2 * grids.size(), "two random bytes a cell");
  require(length(floors) == count, "one floor a grid");
  require(partners.size() == kCells, "one partner a cell");
  const uint8_t *cells = view(grids).data(), *partner = view(partners).data();
  require(std::ranges::max(view(partners)) < kCells, "no such cell");
  for (size_t start = 0; start < grids.size(); start += kCells) {
    for (int k = 0; k < kCells; ++k) {
      require(!cells[start + k] == !cells[start + partner[k]], "a clue's partner must be a clue");
    }
  }
  const NewBytes puzzles(grids.size());
  std::copy_n(cells, grids.size(), puzzles.data);
  {
    const WithoutGil released;
    target.dig_sudokus({puzzles.data, count, view(draws).data(), partner, view(floors).data()});
  }
  return puzzles.object;
}

nb::bytes fill_grids(const nb::bytes& draws) {
  require(draws.size() % (4 * kCells) == 0, "four random bytes a cell");
  const std::span<const uint16_t> numbers = view<uint16_t>(draws);
  const NewBytes grids(draws.size() / 4);
  {
    const WithoutGil released;
    for (size_t start = 0; 2 * start < numbers.size(); start += kCells) {
      Filling(&numbers[2 * start], grids.data + start).complete();
    }
  }
  return grids.object;
}

nb::bytes canonical_sudokus(const nb::bytes& sudokus) {
  const std::span<const uint8_t> cells = view(sudokus);
  sudoku_count(cells);
  const NewBytes least(cells.size());
  {
    const WithoutGil released;
    Canonical canonical;
    for (size_t start = 0; start < cells.size(); start += kCells) {
      canonical.find(&cells[start], least.data + start);
    }
  }
  return least.object;
}

}  // namespace

void bind_sudoku(nb::module_& module) {
  nb::class_<Target>(module, "Target")
      .def_prop_ro("name", [](const Target& target) { return target.name; })
      .def("solve_sudokus", solve_sudokus)
      .def("search_marks", search_marks)
      .def("dig_sudokus", dig_sudokus);
  module.def("targets", runnable_targets, nb::rv_policy::reference);
  module.def("fill_grids", fill_grids);
  module.def("canonical_sudokus", canonical_sudokus);
}

}  // namespace dlx
