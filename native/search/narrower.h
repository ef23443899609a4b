// Rules out the labels of a model that plainly are in no solution, before its rules are encoded.
// dlx_sudoku/modeling/narrowing.py says why.
//
// It knows two kinds of rule. In a *graph*, the chosen labels must spell a path from the start to
// the end, so a label that is on no path of live labels is ruled out. In a *group*, at most one
// label is chosen, so a label that must be chosen rules out the others. Both are applied until
// nothing changes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace dlx {

class Narrower {
 public:
  static constexpr int kStart = 0, kEnd = 1;
  struct Edge {
    int from, to, label;
  };
  // Every edge into a node comes before every edge out of it.
  struct Graph {
    std::vector<int> labels;  // all that its variables have
    std::vector<Edge> edges;
    int nodes = 2;
  };

  explicit Narrower(std::vector<uint8_t> live)
      : live_(std::move(live)), forced_(live_.size()), on_path_(live_.size()) {}

  size_t size() const { return live_.size(); }
  void add_graph(Graph graph) { graphs_.push_back(std::move(graph)); }
  // In an exact group, one of the labels must be chosen.
  void add_group(std::vector<int> labels, bool is_exact) {
    groups_.push_back({std::move(labels), is_exact});
  }

  // Returns, for each label, 0 if it is ruled out.
  const std::vector<uint8_t>& narrow() {
    for (int pass = 0; pass < kMostPasses && std::exchange(changed_, false); ++pass) {
      for (const Group& group : groups_) apply(group);
      for (Graph& graph : graphs_) apply(graph);
    }
    return live_;
  }

 private:
  static constexpr int kMostPasses = 60;  // The search finds whatever is left to find.
  struct Group {
    std::vector<int> labels;
    bool is_exact;
  };

  void rule_out(int label) { changed_ |= std::exchange(live_[label], 0) != 0; }

  void apply(const Group& group) {
    int live = 0, last = 0, forced = -1;
    for (int label : group.labels) {
      if (live_[label]) ++live, last = label;
      if (live_[label] && forced_[label]) forced = label;
    }
    if (group.is_exact && live == 1) changed_ |= !std::exchange(forced_[last], 1);
    for (int label : group.labels) {
      if (forced >= 0 && label != forced) rule_out(label);
    }
  }

  // Drops the edges that are on no path, so that later passes are shorter.
  void apply(Graph& graph) {
    enum : uint8_t { kUnreached, kReached, kLeadsToEnd };
    std::vector<uint8_t> marks(graph.nodes, kUnreached);
    marks[kStart] = kReached;
    for (const Edge& edge : graph.edges) {
      if (marks[edge.from] && live_[edge.label]) marks[edge.to] = kReached;
    }
    marks[kEnd] = kLeadsToEnd;
    auto kept = graph.edges.rbegin();
    for (auto edge = kept; edge != graph.edges.rend(); ++edge) {
      if (!marks[edge->from] || !live_[edge->label] || marks[edge->to] != kLeadsToEnd) continue;
      marks[edge->from] = kLeadsToEnd;
      on_path_[edge->label] = 1;
      *kept++ = *edge;
    }
    graph.edges.erase(graph.edges.begin(), kept.base());
    for (int label : graph.labels) {
      if (!on_path_[label]) rule_out(label);
    }
    for (int label : graph.labels) on_path_[label] = 0;
  }

  std::vector<uint8_t> live_, forced_, on_path_;
  std::vector<Graph> graphs_;
  std::vector<Group> groups_;
  bool changed_ = true;
};

}  // namespace dlx
