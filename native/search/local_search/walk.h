// Local search: repair one faulty item at a time, and raise the penalties of those that stay.
// assignment.h explains faults, anchors and the score.
//
// An iteration takes a random faulty item, and tries the moves that lessen its fault. In a *move*,
// one option enters and the one on its anchor leaves. Where a move harms another item, a second
// move that repairs the harm is tried with it. Such a pair swaps two numbers of a magic square, or
// the shifts of two nurses. The best move or pair is made if the score does not rise, and is then
// *tabu*: it cannot be undone for a few iterations. If the score does not fall, the item's penalty
// rises (as in Morris's breakout method), and now and then all penalties decay.
//
// From the first solution on, the cost has a penalty too. An iteration without faults tries to
// replace some random options, and raises that penalty if this gains nothing.
//
// All arithmetic is in integers, so a seed gives the same walk on every machine.
#pragma once

#include <array>
#include <optional>

#include "search/local_search/assignment.h"

namespace dlx::local_search {

class Walk {
 public:
  Walk(const Matrix& matrix, const std::vector<int>& include, const std::vector<int>& exclude,
       std::vector<int> costs, uint64_t seed)
      : state_(matrix, include, exclude, std::move(costs)),
        random_(seed),
        units_(matrix.item_count),
        holds_(matrix.item_count),
        tabu_until_(matrix.option_count()) {
    std::vector<int64_t> weights(matrix.item_count), counts(matrix.item_count);
    for (int k = 0; k < matrix.entry_count(); ++k) {
      weights[matrix.items[k]] += matrix.weights[k];
      ++counts[matrix.items[k]];
    }
    for (int item = 0; item < matrix.item_count; ++item) {
      state_.items[item].penalty = units_[item] = unit(counts[item], weights[item]);
    }
    int64_t priced = 0, total = 0;
    for (int option = 0; option < matrix.option_count(); ++option) {
      const int cost = state_.costs[option];
      require(-kUnit <= cost && cost <= kUnit, "a cost is out of range");
      priced += cost != 0;
      total += std::abs(cost);
      const bool is_loose = state_.is_free[option] && state_.anchor_of[option] == kNone;
      if (is_loose && cost < 0) profitable_.push_back(option);
      if (state_.is_chosen[option]) included_.push_back(option);
    }
    cost_unit_ = unit(priced, total * kCostFineness);
    for (int anchor : state_.anchors) state_.replace(kNone, pick(state_.columns[anchor]));
    state_.commit();
  }

  int64_t steps() const { return state_.steps; }

  // Walks until `steps` reaches `until`. Returns the best solution, if a cheaper one was met.
  std::optional<std::vector<int>> advance(int64_t until) {
    const int64_t before = best_cost_;
    while (state_.steps < until) {
      if (state_.faulty.members.empty() && state_.cost <= best_cost_) keep_as_best();
      iterate();
    }
    if (best_cost_ == before) return std::nullopt;
    std::vector<int> solution = best_;
    solution.insert(solution.end(), included_.begin(), included_.end());
    return solution;
  }

  // Goes on from a solution that was found elsewhere.
  void adopt(const std::vector<int>& solution) {
    state_.restore(solution);
    keep_as_best();
  }

 private:
  static constexpr int64_t kUnit = 1 << 20;  // the least penalty for a fault, and the largest cost
  static constexpr int64_t kMostUnits = 1 << 10;  // in a penalty, so that scores fit in 64 bits
  // After this many raises, an average cost counts as much as a fault.
  static constexpr int64_t kCostFineness = 64;
  static constexpr int kIterationSteps = 20'000;  // An iteration tries no more moves after these.
  static constexpr int kCostlyTries = 8;  // options that an iteration without faults takes up
  static constexpr int kSecondTries = 8;  // options of one list that second moves try
  static constexpr int kLeastTabu = 2, kTabuSpread = 3;  // in iterations
  static constexpr int kLeastRaises = 100;    // between two decays, besides one for each item
  static constexpr int kDecaysPerReturn = 4;  // between two returns to the best solution
  static constexpr uint8_t kLeaving = 1, kEntering = 2;

  struct Move {
    int leaving = kNone, entering = kNone;
  };

  // The penalty at which the mean of `count` numbers with this total counts as kUnit.
  static int64_t unit(int64_t count, int64_t total) {
    return std::max<int64_t>(kUnit * count / std::max<int64_t>(total, 1), 1);
  }

  // A random number, from Knuth's linear congruential generator for MMIX.
  int below(int limit) {
    random_ = random_ * 6364136223846793005u + 1442695040888963407u;
    return int((random_ >> 32) * limit >> 32);
  }

  int pick(const std::vector<int>& list) { return list[below(length(list))]; }

  // Calls `visit` with a few neighbors in a list, from a random place on.
  void for_some(std::span<const int> list, auto visit) {
    const int size = length(list), first = below(size);
    for (int k = first; k < first + std::min(size, kSecondTries); ++k) {
      visit(list[k < size ? k : k - size]);
    }
  }

  void keep_as_best() {
    best_ = state_.chosen.members;
    best_cost_ = state_.cost;
    state_.steps += length(best_) / 16;
    state_.cost_penalty = std::max(state_.cost_penalty, cost_unit_);
  }

  void iterate() {
    ++iteration_;
    const int item = state_.faulty.members.empty() ? kNone : pick(state_.faulty.members);
    list_moves(item);
    state_.steps += 20 + length(moves_) / 2;
    least_score_ = INT64_MAX;
    const int64_t end = state_.steps + kIterationSteps;
    const int64_t fault = item == kNone ? 0 : state_.fault(item);
    for (int left = length(moves_); left > 0 && state_.steps < end; --left) {
      const Move move = std::exchange(moves_[below(left)], moves_[left - 1]);
      if (is_tabu(move)) continue;
      const Assignment::Mark mark = state_.mark();
      state_.replace(move.leaving, move.entering);
      if (item == kNone || state_.fault(item) < fault) {
        consider(move, {});
        try_second_moves(move);
      }
      state_.undo(mark);
    }
    if (least_score_ <= 0) make_best_moves();
    if (least_score_ >= 0) raise_penalty(item);
  }

  // Lists the moves that may lessen an item's fault, or without an item the cost.
  void list_moves(int item) {
    moves_.clear();
    if (item == kNone) {
      const int chosen = length(state_.chosen.members), all = chosen + length(profitable_);
      for (int tries = std::min(all, kCostlyTries); tries > 0; --tries) {
        const int k = below(all);
        k < chosen ? list_exits(state_.chosen.members[k]) : list_entry(profitable_[k - chosen]);
      }
    } else if (state_.items[item].uses < state_.items[item].low) {
      for (int option : state_.columns[item]) list_entry(option);
    } else {
      for (int option : state_.holders[item]) {
        list_exits(option);
        // The option may also stay, and set its colors again.
        if (state_.items[item].color) moves_.push_back({option, option});
      }
    }
  }

  void list_entry(int option) {
    if (!state_.is_chosen[option]) moves_.push_back(entry_of(option));
  }

  void list_exits(int option) {
    const int anchor = state_.anchor_of[option];
    if (anchor == kNone) return moves_.push_back({option, kNone});
    for (int other : state_.columns[anchor]) {
      if (other != option) moves_.push_back({option, other});
    }
  }

  Move entry_of(int option) const {
    const int anchor = state_.anchor_of[option];
    return {anchor == kNone ? kNone : state_.chosen_at[anchor], option};
  }

  bool is_tabu(Move move) const {
    return tabu_until_[move.entering == kNone ? move.leaving : move.entering] > iteration_;
  }

  void consider(Move first, Move second) {
    if (state_.score >= least_score_) return;
    least_score_ = state_.score;
    best_moves_ = {first, second};
  }

  // Tries to relieve an item that the first move overfilled, or to fill one that it left short.
  void try_second_moves(Move first) {
    const auto [overfull, lacking] = harmed_items(first);
    const auto attempt = [&](Move second) {
      if (is_tabu(second) || second.entering == second.leaving) return;
      const Assignment::Mark mark = state_.mark();
      state_.replace(second.leaving, second.entering);
      consider(first, second);
      state_.undo(mark);
    };
    if (overfull != kNone) {
      for_some(state_.holders[overfull], [&, lacking = lacking](int holder) {
        if (!state_.is_chosen[holder]) return;
        const int anchor = state_.anchor_of[holder];
        if (anchor == kNone) return attempt({holder, kNone});
        const auto anchor_of = [&](int option) { return state_.anchor_of[option]; };
        const std::vector<int>& column = state_.columns[lacking == kNone ? anchor : lacking];
        const auto begin = std::ranges::lower_bound(column, anchor, {}, anchor_of);
        const auto end = std::ranges::upper_bound(begin, column.end(), anchor, {}, anchor_of);
        state_.steps += 10;
        for_some({begin, end}, [&](int other) { attempt({holder, other}); });
      });
    } else if (lacking != kNone) {
      for_some(state_.columns[lacking], [&](int option) {
        if (!state_.is_chosen[option] && option != first.leaving) attempt(entry_of(option));
      });
    }
  }

  // The item with the highest penalty among those that a move overfilled, and among those that it
  // left short. Items that both of its options hold do not count.
  std::pair<int, int> harmed_items(Move move) {
    const auto leaving = state_.row(move.leaving), entering = state_.row(move.entering);
    for (const auto& entry : leaving) holds_[entry.item] |= kLeaving;
    for (const auto& entry : entering) holds_[entry.item] |= kEntering;
    int overfull = kNone, lacking = kNone;
    for (const auto& entries : {entering, leaving}) {
      for (const auto& entry : entries) {
        const Assignment::Item& item = state_.items[entry.item];
        const uint8_t holds = std::exchange(holds_[entry.item], 0);
        const bool is_overfull = holds == kEntering && !entry.color && item.uses > item.high;
        if (!is_overfull && !(holds == kLeaving && item.uses < item.low)) continue;
        int& worst = is_overfull ? overfull : lacking;
        if (worst == kNone || item.penalty > state_.items[worst].penalty) worst = entry.item;
      }
      state_.steps += length(entries);
    }
    return {overfull, lacking};
  }

  void make_best_moves() {
    for (const Move& move : best_moves_) {
      state_.replace(move.leaving, move.entering);
      for (int option : {move.leaving, move.entering}) {
        if (option != kNone) tabu_until_[option] = iteration_ + kLeastTabu + below(kTabuSpread);
      }
    }
    state_.commit();
  }

  void raise_penalty(int item) {
    if (item == kNone) {
      state_.cost_penalty = std::min(state_.cost_penalty + cost_unit_, kUnit * kMostUnits);
      return;
    }
    int64_t& penalty = state_.items[item].penalty;
    penalty = std::min(penalty + units_[item], units_[item] * kMostUnits);
    if (++raises_ % (kLeastRaises + length(units_)) == 0) decay_penalties();
  }

  void decay_penalties() {
    for (int item = 0; item < length(units_); ++item) {
      state_.items[item].penalty -= (state_.items[item].penalty - units_[item]) / 4;
    }
    state_.steps += length(units_) / 2;
    if (!state_.cost_penalty) return;
    state_.cost_penalty -= (state_.cost_penalty - cost_unit_) / 4;
    if (++decays_ % kDecaysPerReturn == 0) state_.restore(best_);
  }

  Assignment state_;
  uint64_t random_;
  std::vector<int64_t> units_;  // by item: its least penalty, and the size of a raise
  std::vector<uint8_t> holds_;  // by item: 0, except within `harmed_items`
  std::vector<int64_t> tabu_until_;
  std::vector<int> profitable_;       // the free options without an anchor that cost less than 0
  std::vector<int> included_, best_;  // Together they are the best solution.
  std::vector<Move> moves_;
  std::array<Move, 2> best_moves_;
  int64_t best_cost_ = INT64_MAX, least_score_ = 0, cost_unit_ = 0;
  int64_t iteration_ = 0, raises_ = 0, decays_ = 0;
};

}  // namespace dlx::local_search
