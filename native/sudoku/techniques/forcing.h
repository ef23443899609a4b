// Forcing chains. This is the twin of dlx_sudoku/grading/techniques/forcing.py.
#pragma once

#include <climits>
#include <numeric>

#include "sudoku/techniques/chains.h"

namespace dlx::grading {

enum Forcing { kNishio, kMultiple, kDynamic };

inline int fact_of(int option, bool is_true) { return 2 * option + is_true; }

// Traces each assumption once, and then looks for the proof with the fewest nodes.
// The nodes of all traces lie in one array, and a node needs only earlier nodes of its own trace.
class ForcingSearch {
 public:
  ForcingSearch(const Position& position, int kind)
      : position_(position),
        board_(position.board),
        kind_(kind),
        traces_(2 * board_.matrix.option_count()),
        node_of_(traces_.size(), kNone),
        tallies_(traces_.size()),
        losses_(board_.matrix.item_count) {}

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
    if (kind_ == kDynamic) {
      for (int option : candidates)
        try_cases({{fact_of(option, true), fact_of(option, false)}}, {});
    }
    return best_;
  }

 private:
  struct Node {
    int fact;
    int needs_begin, needs_end;  // a slice of needs_
    int depth;                   // of its longest line of needs, so its proof has no fewer nodes
    int counted_in = kNone;      // the last call of proof_size that met it
  };

  struct Trace {
    int begin = kNone, end = kNone;  // a slice of nodes_
    int rival = kNone;               // the node that the last node contradicts, if any
  };

  // What one trace has taken from an item: how many options, and the sum of their numbers.
  struct Loss {
    int trace = kNone, count = 0, sum = 0;
  };

  // How many cases of one split lead to a fact, and the sum of its depths in them.
  struct Tally {
    int split = kNone, cases = 0, depths = 0;
  };

  const Trace& trace_of(int assumption) {
    Trace& trace = traces_[assumption];
    if (trace.begin != kNone) return trace;
    trace.begin = length(nodes_);
    for (Ints& queue : pending_) queue.clear();
    add(trace, assumption, length(needs_));
    std::array<size_t, 2> next = {0, 0};
    while (trace.rival == kNone) {
      const bool is_true = next[true] < pending_[true].size();
      if (!is_true && next[false] == pending_[false].size()) break;
      follow(trace, pending_[is_true][next[is_true]++]);
    }
    trace.end = length(nodes_);
    return trace;
  }

  bool knows(const Trace& trace, int fact) const { return node_of_[fact] >= trace.begin; }

  // Adds a new fact, which needs the nodes from needs_[needs_begin] on.
  void add(Trace& trace, int fact, int needs_begin) {
    int depth = 0;
    for (int need = needs_begin; need < length(needs_); ++need) {
      depth = std::max(depth, nodes_[needs_[need]].depth);
    }
    node_of_[fact] = length(nodes_);
    pending_[fact % 2].push_back(length(nodes_));
    nodes_.push_back({fact, needs_begin, length(needs_), depth + 1});
    if (knows(trace, fact ^ 1)) trace.rival = node_of_[fact ^ 1];
  }

  void follow(Trace& trace, int node) {
    const int option = nodes_[node].fact / 2;
    const bool is_true = nodes_[node].fact % 2;
    for (int item : board_.row(option)) {
      if (kind_ == kNishio && (item < board_.area || !board_.is_candidate(option))) continue;
      if (is_true) {
        rule_out_others(trace, node, item);
      } else if (board_.is_primary(item) && (kind_ != kMultiple || position_.count(item) == 2)) {
        force_last(trace, option, item);
      }
      if (trace.rival != kNone) return;
    }
  }

  void rule_out_others(Trace& trace, int node, int item) {
    const int option = nodes_[node].fact / 2;
    for (int other : position_.options(item)) {
      if (other == option || knows(trace, fact_of(other, false))) continue;
      needs_.push_back(node);
      add(trace, fact_of(other, false), length(needs_) - 1);
      if (trace.rival != kNone) return;
    }
  }

  void force_last(Trace& trace, int lost, int item) {
    Loss& loss = losses_[item];
    if (loss.trace != trace.begin) loss = {trace.begin, 0, 0};
    loss.sum += lost;
    const Span options = position_.options(item);
    if (++loss.count != length(options) - 1) return;
    const int last = std::accumulate(options.begin(), options.end(), -loss.sum);
    if (knows(trace, fact_of(last, true))) return;
    const int needs_begin = length(needs_);
    for (int other : options) {
      if (other != last) needs_.push_back(node_of_[fact_of(other, false)]);
    }
    add(trace, fact_of(last, true), needs_begin);
  }

  int proof_size(int goal) {
    ++counts_;
    proof_.assign(1, goal);
    for (size_t next = 0; next < proof_.size(); ++next) {
      const Node& node = nodes_[proof_[next]];
      for (int need = node.needs_begin; need < node.needs_end; ++need) {
        if (std::exchange(nodes_[needs_[need]].counted_in, counts_) == counts_) continue;
        proof_.push_back(needs_[need]);
      }
    }
    return length(proof_);
  }

  void offer(int nodes, int fact, Span items, Span assumed) {
    if (nodes >= fewest_) return;
    fewest_ = nodes;
    best_ = Move{kNone,
                 {},
                 Ints(items.begin(), items.end()),
                 Ints(assumed.begin(), assumed.end()),
                 surcharge(nodes)};
    if (fact % 2) {
      best_->placed = fact / 2;
    } else {
      best_->ruled_out = {fact / 2};
    }
  }

  void try_contradiction(int assumption) {
    const Trace& trace = trace_of(assumption);
    if (trace.rival == kNone) return;
    offer(proof_size(trace.end - 1) + proof_size(trace.rival), assumption ^ 1, {},
          {&assumption, 1});
  }

  void try_cases(Span cases, Span items) {
    ++splits_;
    for (int assumption : cases) {
      const Trace& trace = trace_of(assumption);
      for (int node = trace.begin; node < trace.end; ++node) {
        Tally& tally = tallies_[nodes_[node].fact];
        if (tally.split != splits_) tally = {splits_, 0, 0};
        ++tally.cases;
        tally.depths += nodes_[node].depth;
      }
    }
    const Trace& first = traces_[cases[0]];
    for (int node = first.begin; node < first.end; ++node) {
      const int fact = nodes_[node].fact;
      const Tally& tally = tallies_[fact];
      if (tally.cases < length(cases) || tally.depths >= fewest_) continue;
      if (!board_.is_candidate(fact / 2)) continue;
      int nodes = 0;
      for (int assumption : cases) {
        int goal = traces_[assumption].begin;
        while (nodes_[goal].fact != fact) ++goal;
        if ((nodes += proof_size(goal)) >= fewest_) break;
      }
      offer(nodes, fact, items, cases);
    }
  }

  const Position& position_;
  const Board& board_;
  int kind_;
  std::vector<Node> nodes_;
  Ints needs_;
  std::vector<Trace> traces_;    // by assumption
  Ints node_of_;                 // by fact: its node in the latest trace that has it
  std::vector<Tally> tallies_;   // by fact
  std::vector<Loss> losses_;     // by item
  std::array<Ints, 2> pending_;  // the false and the true nodes of the trace under way
  Ints proof_;
  int counts_ = 0, splits_ = 0;
  Found best_;
  int fewest_ = INT_MAX;
};

inline Found forcing_chains(const Position& position, int kind) {
  return ForcingSearch(position, kind).find();
}

}  // namespace dlx::grading
