// Forcing chains. This is the twin of sudoku_tools/grading/techniques/forcing.py.
#pragma once

#include <numeric>

#include "sudoku/techniques/chains.h"
#include "sudoku/techniques/locks.h"

namespace dlx::grading {

enum Forcing { kNishio, kMultiple, kDynamic, kPlus };

constexpr int kMostPlusSurcharge = 9;

inline int fact_of(int option, bool is_true) { return 2 * option + is_true; }

// Traces each assumption once, when it is first asked for. The nodes of all traces lie in one
// array, and a node needs only earlier nodes of its own trace.
class Traces {
 public:
  struct Node {
    int fact;
    int depth;        // the longest chain of nodes that it needs, which bounds its proof from below
    int needs;        // where its list starts in needs_
    int counted = 0;  // the last call of proof_size that met it
  };

  struct Trace {
    int begin = kNone, end = kNone;  // a slice of the nodes
    int rival = kNone;               // the node that the last node contradicts, if any
  };

  Traces(const Position& position, int kind) : position_(position), kind_(kind) {
    nodes_.reserve(kUsualNodes);
    needs_.reserve(kUsualNodes);
    for (int item = 0; item < board_.matrix.item_count; ++item) {
      const Span options = position.options(item);
      const bool can_force = board_.is_primary(item) && (kind != kNishio || item >= board_.area) &&
                             (kind != kMultiple || options.size() == 2);
      whole_.push_back(
          {can_force ? length(options) : 0, std::reduce(options.begin(), options.end(), 0u)});
    }
  }

  const Node& operator[](int node) const { return nodes_[node]; }

  const Trace& of(int assumption) {
    Trace& trace = traces_[assumption];
    if (trace.begin != kNone) return trace;
    position_.check_deadline();
    // A trace has each fact at most once, and one more node may be written and then dropped.
    if (nodes_.size() <= end_ + traces_.size()) nodes_.resize(end_ + traces_.size() + 1);
    begin_ = end_;
    rival_ = kNone;
    left_ = whole_;
    add(assumption, length(needs_));
    if (assumption % 2) rule_out_peers(begin_);
    follow_singles(begin_);
    if (kind_ == kPlus && rival_ == kNone) follow_locks_and_singles();
    return trace = {begin_, end_, rival_};
  }

  // How many nodes the goal depends on, with itself.
  int proof_size(int goal) { return count_new(goal, ++calls_); }

 private:
  static constexpr int kUsualNodes = 1 << 16;  // of a hard 9x9 position

  // The options that an item has left: how many, and the sum of their numbers.
  struct Left {
    int count;
    unsigned sum;
  };

  bool knows(int fact) const { return node_of_[fact] >= begin_; }

  int count_new(int node, int call) {
    if (std::exchange(nodes_[node].counted, call) == call) return 0;
    int count = 1;
    for (int k = nodes_[node].needs; needs_[k] != kNone; ++k) count += count_new(needs_[k], call);
    return count;
  }

  // Adds a new fact, and ends the list of its needs.
  void add(int fact, int needs) {
    int depth = 0;
    for (int need : Span(needs_).subspan(needs)) depth = std::max(depth, nodes_[need].depth);
    needs_.push_back(kNone);
    node_of_[fact] = end_;
    nodes_[end_++] = {fact, depth + 1, needs};
    if (knows(fact ^ 1)) rival_ = node_of_[fact ^ 1];
  }

  // The peers that a true option rules out. One flat list is quicker than a list for each item.
  Span peers_of(int option) {
    Ints& peers = peers_[option];
    if (!peers.empty() || (kind_ == kNishio && !board_.is_candidate(option))) return peers;
    peers.reserve(kLargestSize);
    for (int item : board_.row(option).subspan(kind_ == kNishio)) {
      for (int peer : position_.options(item)) {
        if (peer != option && !contains(peers, peer)) peers.push_back(peer);
      }
    }
    return peers;
  }

  // Each node is written, and counted only if it is new. A branch would often be mispredicted.
  void rule_out_peers(int node) {
    const int needs = length(needs_), depth = nodes_[node].depth + 1, begin = begin_;
    needs_.push_back(node);
    needs_.push_back(kNone);
    const int option = nodes_[node].fact / 2;
    for (int item : board_.row(option)) left_[item].count = 0;  // Those are covered.
    int end = end_;
    for (int peer : peers_of(option)) {
      const int fact = fact_of(peer, false), known = node_of_[fact];
      const int is_new = known < begin;
      nodes_[end] = {fact, depth, needs};
      node_of_[fact] = known + is_new * (end - known);
      end += is_new;
      if (node_of_[fact ^ 1] >= begin) {
        rival_ = node_of_[fact ^ 1];
        break;
      }
    }
    end_ = end;
  }

  // Follows the false nodes from `node` on. A true node is followed before the next false one.
  void follow_singles(int node) {
    for (; node < end_ && rival_ == kNone; ++node) {
      const int option = nodes_[node].fact / 2, first_true = end_;
      if (nodes_[node].fact % 2 || (kind_ == kNishio && !board_.is_candidate(option))) continue;
      for (int item : board_.row(option)) {
        Left& left = left_[item];
        left.sum -= option;
        if (--left.count != 1 || knows(fact_of(left.sum, true))) continue;
        const int needs = length(needs_), last = left.sum;
        for (int other : position_.options(item)) {
          if (other != last) needs_.push_back(node_of_[fact_of(other, false)]);
        }
        add(fact_of(last, true), needs);
        if (rival_ != kNone) return;
      }
      for (int forced = first_true, end = end_; forced < end && rival_ == kNone; ++forced) {
        rule_out_peers(forced);
      }
    }
  }

  // Where the singles run out, adds the facts from all locks of the simplest kind, and goes on.
  void follow_locks_and_singles() {
    Position rest = position_;
    rest.begin_supposing();
    const auto follow = [&](const Move& lock) { return follow_lock(lock); };
    for (int node = begin_; node < end_ && rival_ == kNone; follow_singles(node)) {
      for (; node < end_; ++node) {
        if (nodes_[node].fact % 2 == 0) rest.remove(nodes_[node].fact / 2);
      }
      any_lock(rest, kPlaces, 1, follow, true);
      for (Scope scope : {kPlaces, kCells, kLines}) {
        if (node == end_) any_lock(rest, scope, 2, follow, true);
      }
    }
  }

  // A lock holds because its items have lost all their options outside it.
  Found follow_lock(const Move& lock) {
    const Span items = Span(lock.items).first(lock.items.size() / 2);
    const Span within = Span(lock.items).last(items.size());
    for (int victim : lock.ruled_out) {
      if (rival_ != kNone || knows(fact_of(victim, false))) continue;
      const int needs = length(needs_);
      for (int item : items) {
        for (int option : position_.options(item)) {
          const auto holds = [&](int other) { return contains(board_.row(option), other); };
          if (std::ranges::none_of(within, holds))
            needs_.push_back(node_of_[fact_of(option, false)]);
        }
      }
      if (length(needs_) > needs) add(fact_of(victim, false), needs);
    }
    return std::nullopt;
  }

  const Position& position_;
  const Board& board_ = position_.board;
  int kind_;
  std::vector<Ints> peers_{board_.cell_of.size()};  // by option
  std::vector<Trace> traces_{2 * peers_.size()};    // by assumption
  Ints node_of_ = Ints(traces_.size(), kNone);      // by fact: its node in the latest trace with it
  std::vector<Node> nodes_;                         // the first end_ are in use
  Ints needs_;                                      // lists of nodes, each ended by kNone
  std::vector<Left> whole_, left_;           // by item: before any trace, and in the one under way
  int begin_ = 0, end_ = 0, rival_ = kNone;  // of the trace under way
  int calls_ = 0;
};

// Looks for the proof with the fewest nodes.
inline Found forcing_chains(const Position& position, int kind, int) {
  const Board& board = position.board;
  Traces traces(position, kind);
  Found best;
  int fewest = INT_MAX;
  const auto offer = [&](int nodes, int fact, const Ints& items, const Ints& assumed) {
    if (nodes >= fewest) return;
    fewest = nodes;
    const int tenths = std::min(surcharge(nodes), kind == kPlus ? kMostPlusSurcharge : nodes);
    best = fact % 2 ? Move{fact / 2, {}, items, assumed, tenths}
                    : Move{kNone, {fact / 2}, items, assumed, tenths};
  };

  Ints assumed;  // the candidates that are assumed both ways
  for (int option = 0; option < board.candidate_count && kind != kMultiple; ++option) {
    if (!position.is_live(option) || (kind == kNishio && !position.has_fresh_digit(option)))
      continue;
    assumed.push_back(option);
    for (int fact : {fact_of(option, true), fact_of(option, false)}) {
      const auto [begin, end, rival] = traces.of(fact);
      if (rival == kNone || traces[end - 1].depth + traces[rival].depth >= fewest) continue;
      offer(traces.proof_size(end - 1) + traces.proof_size(rival), fact ^ 1, {kind}, {fact});
    }
  }
  if (kind == kNishio) return best;

  // By fact: how many cases of the latest split lead to it, and the sum of its depths in them.
  struct Tally {
    int split, cases, depths;
  };
  std::vector<Tally> tallies(2 * board.cell_of.size());
  int split = 0;
  const auto try_cases = [&](const Ints& cases, const Ints& items) {
    ++split;
    for (int assumption : cases) {
      const auto [begin, end, rival] = traces.of(assumption);
      for (int node = begin; node < end; ++node) {
        Tally& tally = tallies[traces[node].fact];
        const int kept = tally.split == split;  // A branch would often be mispredicted.
        tally = {split, kept * tally.cases + 1, kept * tally.depths + traces[node].depth};
      }
    }
    const auto [begin, end, rival] = traces.of(cases[0]);
    for (int node = begin; node < end; ++node) {
      const int fact = traces[node].fact;
      if (tallies[fact].cases < length(cases) || tallies[fact].depths >= fewest) continue;
      int nodes = 0;
      for (int assumption : cases) {
        int goal = traces.of(assumption).begin;
        while (traces[goal].fact != fact) ++goal;
        if ((nodes += traces.proof_size(goal)) >= fewest) break;
      }
      if (board.is_candidate(fact / 2)) offer(nodes, fact, items, cases);
    }
  };
  for (int item = 0; item < board.matrix.primary_count(); ++item) {
    Ints cases = joined({}, position.options(item));
    for (int& option : cases) option = fact_of(option, true);
    if (cases.size() >= 2) try_cases(cases, {kind, item});
  }
  for (int option : assumed) try_cases({fact_of(option, true), fact_of(option, false)}, {kind});
  return best;
}

}  // namespace dlx::grading
