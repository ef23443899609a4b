// Binds the narrowing of a model. A variable is a dict from each value to its label's number.
#include "bindings/bindings.h"
#include "search/matrix.h"
#include "search/narrower.h"

namespace dlx {
namespace {

using Graph = Narrower::Graph;

int checked(const Narrower& narrower, int label) {
  require(0 <= label && size_t(label) < narrower.size(), "no such label");
  return label;
}

// Unrolls an automaton: a node of the graph is a state at one position.
void add_automaton(Narrower& narrower, const std::vector<nb::dict>& variables,
                   const std::vector<nb::dict>& moves, const std::vector<int>& accepted) {
  require(!moves.empty(), "an automaton has a first state");
  nb::dict numbers;  // of the values, so that the loop over all transitions needs no Python
  const auto number_of = [&](nb::handle value) {
    PyObject* known = PyDict_SetDefault(numbers.ptr(), value.ptr(), nb::int_(numbers.size()).ptr());
    if (!known) throw nb::python_error();
    return nb::cast<int>(nb::handle(known));
  };
  std::vector<std::vector<std::pair<int, int>>> rows(moves.size());
  for (size_t state = 0; state < moves.size(); ++state) {
    for (auto [value, after] : moves[state]) {
      rows[state].emplace_back(number_of(value), nb::cast<int>(after));
      require(size_t(rows[state].back().second) < moves.size(), "no such state");
    }
  }
  Graph graph;
  std::vector<std::pair<int, int>> layer{{0, Narrower::kStart}}, next;  // states, with their nodes
  std::vector<int> node_of(moves.size()), label_of(numbers.size());
  for (size_t position = 0; position < variables.size(); ++position) {
    std::ranges::fill(label_of, -1);
    for (auto [value, label] : variables[position]) {
      graph.labels.push_back(checked(narrower, nb::cast<int>(label)));
      if (const size_t k = number_of(value); k < label_of.size()) label_of[k] = graph.labels.back();
    }
    if (position + 1 == variables.size()) {
      for (int state : accepted) node_of.at(state) = Narrower::kEnd;
    }
    const int first_new = graph.nodes;
    for (auto [state, from] : layer) {
      for (auto [value, after] : rows[state]) {
        if (label_of[value] < 0) continue;
        if (node_of[after] < first_new && node_of[after] != Narrower::kEnd) {
          next.emplace_back(after, node_of[after] = graph.nodes++);
        }
        graph.edges.push_back({from, node_of[after], label_of[value]});
      }
    }
    layer = std::exchange(next, {});
  }
  narrower.add_graph(std::move(graph));
}

// Each row of a table is a path of its own.
void add_table(Narrower& narrower, const std::vector<int>& labels,
               const std::vector<std::vector<int>>& rows) {
  Graph graph;
  for (int label : labels) graph.labels.push_back(checked(narrower, label));
  for (const std::vector<int>& row : rows) {
    int from = Narrower::kStart;
    for (size_t k = 0; k < row.size(); ++k) {
      const int to = k + 1 < row.size() ? graph.nodes++ : Narrower::kEnd;
      graph.edges.push_back({std::exchange(from, to), to, checked(narrower, row[k])});
    }
  }
  narrower.add_graph(std::move(graph));
}

}  // namespace

void bind_modeling(nb::module_& module) {
  nb::class_<Narrower>(module, "Narrower")
      .def(nb::init<std::vector<uint8_t>>())
      .def("add_automaton", add_automaton)
      .def("add_table", add_table)
      .def("add_groups",
           [](Narrower& narrower, const std::vector<std::vector<int>>& groups, bool is_exact) {
             for (const std::vector<int>& labels : groups) {
               for (int label : labels) checked(narrower, label);
               narrower.add_group(labels, is_exact);
             }
           })
      .def("narrow", [](Narrower& narrower) {
        const std::vector<uint8_t>& live = narrower.narrow();
        return nb::bytes(live.data(), live.size());
      });
}

}  // namespace dlx
