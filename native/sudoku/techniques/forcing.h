// Forcing chains. This is the twin of sudoku_tools/grading/techniques/forcing.py.
#pragma once

#include <climits>

#include "sudoku/techniques/chains.h"
#include "sudoku/techniques/traces.h"

namespace dlx::grading {

constexpr int kMostPlusSurcharge = 9;

// Looks for the proof with the fewest nodes.
class ForcingSearch {
 public:
  ForcingSearch(const Position& position, int kind)
      : position_(position),
        board_(position.board),
        kind_(kind),
        traces_(position, kind),
        tallies_(2 * board_.matrix.option_count()) {}

  Found find() {
    Ints candidates, cases;
    for (int option = 0; option < board_.candidate_count; ++option) {
      if (kind_ == kNishio && !position_.has_fresh_digit(option)) continue;
      if (position_.is_live(option)) candidates.push_back(option);
    }
    if (kind_ != kMultiple) {
      for (int option : candidates) {
        for (bool is_true : {true, false}) try_contradiction(fact_of(option, is_true));
      }
    }
    if (kind_ == kNishio) return best_;
    for (int item = 0; item < board_.matrix.primary_count(); ++item) {
      cases.clear();
      for (int option : position_.options(item)) cases.push_back(fact_of(option, true));
      if (cases.size() >= 2) try_cases(cases, {&item, 1});
    }
    if (kind_ != kMultiple) {
      for (int option : candidates)
        try_cases({{fact_of(option, true), fact_of(option, false)}}, {});
    }
    return best_;
  }

 private:
  using Trace = Traces::Trace;

  // How many cases of one split lead to a fact, and the sum of its depths in them.
  struct Tally {
    int split = kNone, cases = 0, depths = 0;
  };

  void offer(int nodes, int fact, Span items, Span assumed) {
    if (nodes >= fewest_) return;
    fewest_ = nodes;
    best_ =
        Move{kNone,
             {},
             Ints(items.begin(), items.end()),
             Ints(assumed.begin(), assumed.end()),
             kind_ == kPlus ? std::min(surcharge(nodes), kMostPlusSurcharge) : surcharge(nodes)};
    if (fact % 2) {
      best_->placed = fact / 2;
    } else {
      best_->ruled_out = {fact / 2};
    }
  }

  void try_contradiction(int assumption) {
    const Trace& trace = traces_.of(assumption);
    if (trace.rival == kNone) return;
    if (traces_.node(trace.end - 1).depth + traces_.node(trace.rival).depth >= fewest_) return;
    const int nodes =
        traces_.proof_size(trace, trace.end - 1) + traces_.proof_size(trace, trace.rival);
    offer(nodes, assumption ^ 1, {}, {&assumption, 1});
  }

  void try_cases(Span cases, Span items) {
    ++splits_;
    for (int assumption : cases) {
      const Trace& trace = traces_.of(assumption);
      for (int node = trace.begin; node < trace.end; ++node) {
        Tally& tally = tallies_[traces_.node(node).fact];
        if (tally.split != splits_) tally = {splits_, 0, 0};
        ++tally.cases;
        tally.depths += traces_.node(node).depth;
      }
    }
    const Trace& first = traces_.of(cases[0]);
    for (int node = first.begin; node < first.end; ++node) {
      const int fact = traces_.node(node).fact;
      const Tally& tally = tallies_[fact];
      if (tally.cases < length(cases) || tally.depths >= fewest_) continue;
      if (!board_.is_candidate(fact / 2)) continue;
      int nodes = 0;
      for (int assumption : cases) {
        const Trace& trace = traces_.of(assumption);
        int goal = trace.begin;
        while (traces_.node(goal).fact != fact) ++goal;
        if ((nodes += traces_.proof_size(trace, goal)) >= fewest_) break;
      }
      offer(nodes, fact, items, cases);
    }
  }

  const Position& position_;
  const Board& board_;
  int kind_;
  Traces traces_;
  std::vector<Tally> tallies_;  // by fact
  int splits_ = 0;
  Found best_;
  int fewest_ = INT_MAX;
};

inline Found forcing_chains(const Position& position, int kind) {
  return ForcingSearch(position, kind).find();
}

}  // namespace dlx::grading
