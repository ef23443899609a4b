// Prunes a search by cost, with the lower bounds of a CostRelaxation, and says which branch to try
// first.
//
// A completion that holds an option of positive reduced cost costs at least the bound plus that
// much. So does one that lacks an option of negative reduced cost. Where that passes the ceiling,
// the option is removed or chosen without branching.
//
// The numbers here change only the speed. They were chosen by the work that the instances of
// benchmarks/cheapest.py take, and by that on other seeds of them.
#pragma once

#include <array>
#include <limits>

#include "search/cost_relaxation.h"

namespace dlx {

class Prices {
 public:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  Prices(const Matrix& matrix, const std::vector<double>& costs) : relaxation_(matrix, costs) {
    for (double cost : costs) require(std::abs(cost) < 1e100, "a cost is out of range");
  }

  int64_t ticks() const { return relaxation_.ticks(); }
  std::vector<double> by_item() const { return relaxation_.prices(); }

  // A lower bound on the cost of the solutions at and below a node, with extra rounds.
  double lower_bound(const Residual& sets) { return bound_ = find_bound(sets, kInfinity, true); }

  // Returns false if every solution here costs more than `ceiling`. Otherwise it makes the moves
  // that all the others agree on. The caller must then propagate.
  bool prune(Residual& sets, double ceiling) {
    // Without a ceiling, prices only order the branches, and those of an earlier node will do.
    bound_ = -kInfinity;
    if (ceiling == kInfinity && is_warm()) return true;
    bound_ = find_bound(sets, ceiling, !is_warm());
    if (bound_ > ceiling) return false;
    for (int option : relaxation_.live()) {
      if (bound_with(option) > ceiling) sets.remove(option);
    }
    for (int option : relaxation_.live()) {
      if (!(bound_ - relaxation_.reduced_cost(option) > ceiling)) continue;
      if (!sets.is_live(option)) return false;
      sets.remove(option);
      sets.take(option);
    }
    return true;
  }

  // After `prune`: a lower bound on the solutions of that node that hold this live option.
  double bound_with(int option) const {
    return bound_ + std::max(relaxation_.reduced_cost(option), 0.0);
  }

  // The sort key of a branch. Options with the largest amount in the relaxation come first.
  double rank(int option) const {
    return relaxation_.reduced_cost(option) - penalty_ * relaxation_.amount(option);
  }

  // After `prune`: keeps the node's prices for its branches. Those that an earlier branch leaves
  // behind are a poor start, since the prices of a dead end grow without limit.
  void save(int depth) {
    Saved& saved = saved_[depth % kSavedLevels];
    saved.depth = bound_ > -kInfinity ? depth : -1;
    if (saved.depth == depth) relaxation_.save(saved.solution);
  }

  void restore(int depth) {
    const Saved& saved = saved_[depth % kSavedLevels];
    if (saved.depth == depth) relaxation_.restore(saved.solution);
  }

 private:
  struct Saved {
    int depth = -1;
    CostRelaxation::Solution solution;
  };

  static constexpr int kSavedLevels = 64;  // Only the deepest are kept, which bounds the memory.
  static constexpr int kThoroughRounds = 16, kFewestRounds = 3, kMostRounds = 40;
  // A node gets another round if, at its pace so far, this many would take it past the ceiling.
  static constexpr int kHopefulRounds = 8;
  static constexpr int kMostEntryVisits = 10'000'000;  // in one node, to keep timeouts prompt
  // The penalty is a share of the mean size of the reduced costs. Deep in the tree only the small
  // ones are left, so the share is larger there. But too large a penalty makes prices oscillate.
  static constexpr double kThoroughShare = 0.1, kQuickShare = 2, kMostOfThorough = 0.6;

  bool is_warm() const { return thorough_penalty_ > 0; }

  // The bound after some rounds, which goes with the reduced costs that it leaves.
  double find_bound(const Residual& sets, double ceiling, bool thorough) {
    double spent = 0;
    for (int option : sets.chosen()) {
      spent +=
          relaxation_.cost(option) - CostRelaxation::kRounding * std::abs(relaxation_.cost(option));
    }
    relaxation_.load(sets);
    const int rounds = std::min(thorough ? kThoroughRounds : kMostRounds,
                                1 + kMostEntryVisits / (relaxation_.entry_count() + 1));
    double first_bound = 0;
    for (int round = 0;; ++round) {
      const double bound = spent + relaxation_.evaluate();
      if (round == rounds || bound > ceiling) return bound;
      if (round == 0) first_bound = bound;
      const bool is_hopeful = (bound - first_bound) * kHopefulRounds > (ceiling - bound) * round;
      if (!thorough && round >= kFewestRounds && !is_hopeful) return bound;
      // The costs are whole numbers, so a penalty far below 1 would only slow the prices down.
      const double size = std::clamp(relaxation_.drop_costly_options(ceiling - bound), 1.0, 1e100);
      if (thorough) thorough_penalty_ = kThoroughShare * size;
      penalty_ = thorough ? thorough_penalty_
                          : std::min(kQuickShare * size, kMostOfThorough * thorough_penalty_);
      relaxation_.improve(penalty_);
    }
  }

  CostRelaxation relaxation_;
  std::array<Saved, kSavedLevels> saved_;
  double bound_ = -kInfinity, penalty_ = 0, thorough_penalty_ = 0;
};

}  // namespace dlx
