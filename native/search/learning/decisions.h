// The two ways in which the learning search chooses its next decision.
//
// The *activity* of an item or a variable says how much it was in recent conflicts. Choosing by
// item is Algorithm X's rule, biased toward active items, and is the better way to find a solution.
// Choosing the most active variable is the better way to show that there is none. Each fails on
// problems that the other does at once, so they take turns.
//
// Invariant: `heap_` holds every open variable whose activity is above 0, the most active first.
#pragma once

#include <cmath>
#include <tuple>

#include "search/learning/trail.h"

namespace dlx::learning {

class Decisions {
 public:
  Decisions(Trail& trail, int item_count)
      : trail_(trail),
        item_activities_(item_count, 1),
        activities_(trail.variable_count()),
        places_(trail.variable_count(), kAbsent),
        was_in_(trail.variable_count()),
        in_best_(trail.variable_count()) {}

  // The most promising option of the item with the least to spare, relative to its activity.
  Literal by_item() {
    std::pair<double, int> best{HUGE_VAL, 0};
    for (int item : trail_.needy()) {
      const Trail::Item& it = trail_.item(item);
      best = std::min(best, {double(it.spare + 1) / (item_activities_[item] * it.heaviest), item});
    }
    trail_.steps += length(trail_.needy()) / 2;
    return in(most_promising(best.second));
  }

  // The most active variable, in or out as it last was. A color is always tried as in.
  Literal by_variable() {
    while (!heap_.empty() && !trail_.is_open(heap_[0])) pop();
    if (heap_.empty()) return by_item();
    return was_in_[heap_[0]] || trail_.is_color(heap_[0]) ? in(heap_[0]) : out(heap_[0]);
  }

  // Takes note of what a conflict involved, while it still stands on the trail.
  void note_conflict(std::span<const int> items, std::span<const int> variables) {
    for (int item : items) item_activities_[item] += item_step_;
    for (int variable : variables) {
      activities_[variable] += activity_step_ * (trail_.is_color(variable) ? kColorBonus : 1);
      if (places_[variable] != kAbsent) rise(places_[variable]);
    }
    trail_.steps += kStepsPerVariable * length(variables);
    item_step_ *= kItemActivityGrowth;
    activity_step_ *= kActivityGrowth;
    if (activity_step_ > kLargestStep) rescale();
    if (length(trail_.needy()) < fewest_needy_) {
      fewest_needy_ = length(trail_.needy());
      for (Literal literal : trail_.literals()) in_best_[variable_of(literal)] = !is_out(literal);
    }
  }

  // Takes note of literals that are about to be undone.
  void note_undone(std::span<const Literal> literals) {
    for (Literal literal : literals) {
      const int variable = variable_of(literal);
      was_in_[variable] = !is_out(literal);
      if (activities_[variable] > 0 && places_[variable] == kAbsent) push(variable);
    }
  }

  // Lets the next conflict's trail count as the best so far: the one with the fewest needy items.
  void forget_best() { fewest_needy_ = INT32_MAX; }

 private:
  // Each conflict counts for this many times the one before, so that old ones fade.
  static constexpr double kItemActivityGrowth = 1.008, kActivityGrowth = 1.05, kLargestStep = 1e100;
  static constexpr int kColorBonus = 4;  // A color settles many options, so it is a good decision.
  static constexpr int kStepsPerVariable = 12, kAbsent = -1;

  // The option that the best trail had, or else the one that its items need the most.
  int most_promising(int item) {
    int best = -1;
    double most = -1;
    for (auto [variable, _] : trail_.column(item)) {
      ++trail_.steps;
      if (!trail_.is_open(variable)) continue;
      if (in_best_[variable]) return variable;
      double promise = 0;
      for (auto [other, weight] : trail_.demanded(variable)) {
        const Trail::Item& it = trail_.item(other);
        if (it.need > 0) promise += it.need / double(it.spare + it.need);
      }
      trail_.steps += length(trail_.demanded(variable));
      if (promise > most) std::tie(best, most) = std::pair(variable, promise);
    }
    assert(best >= 0);
    return best;
  }

  void rescale() {
    for (double& activity : item_activities_)
      activity = std::max(activity / item_step_, 1 / kLargestStep);
    for (double& activity : activities_) activity /= activity_step_;
    item_step_ = activity_step_ = 1;
    for (int variable : std::exchange(heap_, {})) {  // Rounding may have changed their order.
      places_[variable] = kAbsent;
      if (activities_[variable] > 0) push(variable);
    }
  }

  bool precedes(int one, int other) const {
    return activities_[one] != activities_[other] ? activities_[one] > activities_[other]
                                                  : one < other;
  }

  void put(int variable, int place) { places_[heap_[place] = variable] = place; }

  void push(int variable) {
    heap_.push_back(variable);
    rise(length(heap_) - 1);
  }

  void rise(int place) {
    const int variable = heap_[place];
    for (; place > 0 && precedes(variable, heap_[(place - 1) / 2]); place = (place - 1) / 2) {
      put(heap_[(place - 1) / 2], place);
    }
    put(variable, place);
  }

  void pop() {
    places_[heap_[0]] = kAbsent;
    const int last = heap_.back();
    heap_.pop_back();
    if (heap_.empty()) return;
    int place = 0;
    for (int child = 1; child < length(heap_); child = 2 * place + 1) {
      child += child + 1 < length(heap_) && precedes(heap_[child + 1], heap_[child]);
      if (precedes(last, heap_[child])) break;
      put(heap_[child], place);
      place = child;
    }
    put(last, place);
  }

  Trail& trail_;
  std::vector<double> item_activities_, activities_;  // by item, and by variable
  double item_step_ = 1, activity_step_ = 1;
  std::vector<int> heap_, places_;
  std::vector<char> was_in_, in_best_;  // by variable
  int fewest_needy_ = INT32_MAX;
};

}  // namespace dlx::learning
