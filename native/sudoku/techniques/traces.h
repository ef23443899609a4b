// What follows from each assumption. This is the twin of `Trace` in
// sudoku_tools/grading/techniques/forcing.py.
#pragma once

#include <numeric>

#include "sudoku/techniques/locks.h"

namespace dlx::grading {

enum Forcing { kNishio, kMultiple, kDynamic, kPlus };

inline int fact_of(int option, bool is_true) { return 2 * option + is_true; }

// Traces each assumption once, when it is first asked for. The nodes of all traces lie in one
// array, and a node needs only earlier nodes of its own trace.
class Traces {
 public:
  struct Node {
    int fact;
    int depth;  // the longest chain of nodes that it needs, which bounds its proof from below
    int needs;  // where its list starts in needs_
  };

  struct Trace {
    int begin = kNone, end = kNone;  // a slice of the nodes
    int rival = kNone;               // the node that the last node contradicts, if any
  };

  Traces(const Position& position, int kind)
      : position_(position),
        board_(position.board),
        kind_(kind),
        traces_(2 * board_.matrix.option_count()),
        node_of_(traces_.size(), kNone),
        counted_in_(traces_.size()),
        peers_start_(board_.matrix.option_count(), kNone) {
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

  const Node& node(int number) const { return nodes_[number]; }

  const Trace& of(int assumption) {
    Trace& trace = traces_[assumption];
    if (trace.begin != kNone) return trace;
    position_.check_deadline();
    // A trace has each fact at most once, and one more node may be written and then dropped.
    if (nodes_.size() <= count_ + traces_.size()) nodes_.resize(count_ + traces_.size() + 1);
    begin_ = count_;
    rival_ = kNone;
    left_ = whole_;
    add(assumption, begin_list());
    if (assumption % 2) rule_out_peers(begin_);
    follow_singles(begin_);
    if (kind_ == kPlus) follow_locks_and_singles();
    return trace = {begin_, count_, rival_};
  }

  // How many nodes of a trace the goal depends on, with itself.
  int proof_size(const Trace& trace, int goal) {
    ++counts_;
    proof_.assign(1, goal);
    for (size_t next = 0; next < proof_.size(); ++next) {
      for (int place = nodes_[proof_[next]].needs; needs_[place] != kNone; ++place) {
        const int need = needs_[place];
        if (std::exchange(counted_in_[need - trace.begin], counts_) != counts_)
          proof_.push_back(need);
      }
    }
    return length(proof_);
  }

 private:
  static constexpr int kAllPlaces = 4;         // Scope.PLACES
  static constexpr int kUsualNodes = 1 << 16;  // of a hard 9x9 position

  // The options that an item has left: how many, and the sum of their numbers.
  struct Left {
    int count;
    unsigned sum;
  };

  bool knows(int fact) const { return node_of_[fact] >= begin_; }
  int begin_list() const { return length(needs_); }

  // Adds a new fact, and ends the list of its needs.
  void add(int fact, int needs) {
    int depth = 0;
    for (int need : Span(needs_).subspan(needs)) depth = std::max(depth, nodes_[need].depth);
    needs_.push_back(kNone);
    node_of_[fact] = count_;
    nodes_[count_++] = {fact, depth + 1, needs};
    if (knows(fact ^ 1)) rival_ = node_of_[fact ^ 1];
  }

  // The peers that a true option rules out, each once, up to a kNone.
  const int* peers_of(int option) {
    if (peers_start_[option] == kNone) {
      const int start = peers_start_[option] = length(peers_);
      for (int item : board_.row(option)) {
        if (kind_ == kNishio && (item < board_.area || !board_.is_candidate(option))) continue;
        const int others_end = length(peers_);
        for (int peer : position_.options(item)) {
          const Span others = Span(peers_).subspan(start, others_end - start);
          if (peer != option && !contains(others, peer)) peers_.push_back(peer);
        }
      }
      peers_.push_back(kNone);
    }
    return &peers_[peers_start_[option]];
  }

  // Each node is written, and counted only if it is new. A branch would often be mispredicted.
  void rule_out_peers(int node) {
    const int needs = begin_list(), depth = nodes_[node].depth + 1, begin = begin_;
    needs_.push_back(node);
    needs_.push_back(kNone);
    const int option = nodes_[node].fact / 2;
    for (int item : board_.row(option)) left_[item].count = 0;  // Those are covered.
    int count = count_;
    for (const int* peer = peers_of(option); *peer != kNone; ++peer) {
      const int fact = fact_of(*peer, false), known = node_of_[fact];
      const int is_new = known < begin;
      nodes_[count] = {fact, depth, needs};
      node_of_[fact] = known + is_new * (count - known);
      count += is_new;
      if (node_of_[fact ^ 1] >= begin) {
        rival_ = node_of_[fact ^ 1];
        break;
      }
    }
    count_ = count;
  }

  // Follows the false nodes from `node` on. A true node is followed before the next false one.
  void follow_singles(int node) {
    for (; node < count_ && rival_ == kNone; ++node) {
      const int option = nodes_[node].fact / 2, first_true = count_;
      if (nodes_[node].fact % 2 || (kind_ == kNishio && !board_.is_candidate(option))) continue;
      for (int item : board_.row(option)) {
        Left& left = left_[item];
        left.sum -= option;
        if (--left.count != 1 || knows(fact_of(left.sum, true))) continue;
        force(left.sum, item);
        if (rival_ != kNone) return;
      }
      for (int forced = first_true, end = count_; forced < end && rival_ == kNone; ++forced) {
        rule_out_peers(forced);
      }
    }
  }

  void force(int last, int item) {
    const int needs = begin_list();
    for (int other : position_.options(item)) {
      if (other != last) needs_.push_back(node_of_[fact_of(other, false)]);
    }
    add(fact_of(last, true), needs);
  }

  // Where the singles run out, adds the facts from all locks of the simplest kind, and goes on.
  void follow_locks_and_singles() {
    if (rival_ != kNone) return;
    Position rest = position_;
    rest.begin_supposing();
    const auto follow = [&](const Position&, const Move& lock) { return follow_lock(lock); };
    for (int node = begin_; node < count_ && rival_ == kNone;) {
      for (; node < count_; ++node) {
        if (nodes_[node].fact % 2 == 0) rest.remove(nodes_[node].fact / 2);
      }
      lock_of_one(rest, kAllPlaces, follow);
      for (const auto* families : {&board_.hidden, &board_.naked, &board_.fish}) {
        if (node == count_) lock_of_k(rest, *families, 2, follow);
      }
      follow_singles(node);
    }
  }

  // A lock holds because its items have lost all their options outside it.
  Found follow_lock(const Move& lock) {
    const Span items = Span(lock.items).first(lock.items.size() / 2);
    const Span within = Span(lock.items).last(items.size());
    for (int victim : lock.ruled_out) {
      if (rival_ != kNone || knows(fact_of(victim, false))) continue;
      const int needs = begin_list();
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
  const Board& board_;
  int kind_;
  std::vector<Trace> traces_;  // by assumption
  std::vector<Node> nodes_;    // the first count_ are in use
  Ints needs_;                 // lists of nodes, each ended by kNone
  Ints node_of_;               // by fact: its node in the latest trace that has it
  Ints counted_in_;            // by place in a trace: the last call of proof_size that met it
  Ints peers_start_, peers_, proof_;
  std::vector<Left> whole_, left_;  // by item: before any trace, and in the one under way
  int count_ = 0, counts_ = 0;
  int begin_ = 0, rival_ = kNone;  // of the trace under way
};

}  // namespace dlx::grading
