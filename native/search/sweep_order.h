// Grows orders of the options for a sweep. algorithms/sweep/growth.py is the specification, and
// defines pivots, hubs, rules, widths and heights.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <set>
#include <span>
#include <tuple>

#include "search/matrix.h"

namespace dlx::sweep {

struct Order {
  std::vector<int> options, ends;
  std::vector<int64_t> widths;
  std::vector<int> first, last;
};

// What all the orders of one matrix share.
class Graph {
 public:
  static constexpr int kTop = 1 << 30;  // Heights run from 0 to this.

  Graph(const Matrix& matrix, const std::vector<int>& sizes, std::vector<bool> is_hub)
      : matrix(matrix),
        is_hub(std::move(is_hub)),
        starts_(matrix.item_count + 1),
        holders_(matrix.entry_count()) {
    require(length(sizes) == matrix.item_count && sizes.size() == this->is_hub.size(),
            "one size and one flag an item");
    for (int item : matrix.items) ++starts_[item];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (int entry = matrix.entry_count() - 1; entry >= 0; --entry) {
      holders_[--starts_[matrix.items[entry]]] = matrix.owners[entry];
    }
    for (int item = 0; item < matrix.item_count; ++item) {
      require(0 <= sizes[item] && sizes[item] < 1 << 20, "a size is out of range");
      const double total = length(holders(item));
      require(total > 0, "an item has no option");
      for (int left = 0; left <= total; ++left) {
        const double evenness = std::sqrt(4.0 * left * (total - left)) / total;
        widths_.push_back(int(sizes[item] * std::sqrt(evenness)));
      }
    }
  }

  std::span<const int> holders(int item) const {
    return std::span(holders_).subspan(starts_[item], starts_[item + 1] - starts_[item]);
  }

  std::span<const int> row(int option) const {
    const int begin = matrix.starts[option];
    return std::span(matrix.items).subspan(begin, matrix.starts[option + 1] - begin);
  }

  int width(int item, int left) const { return widths_[starts_[item] + item + left]; }

  std::vector<int> smooth(std::vector<int> heights, int rounds) const {
    require(length(heights) == matrix.item_count && !heights.empty(), "one height an item");
    std::vector<int> centers(matrix.option_count());
    for (int round = 0; round < rounds; ++round) {
      const auto [least, most] = std::ranges::minmax(heights);
      const double stretch = kTop / (double(most) - least + 1);
      for (int& height : heights) height = int((double(height) - least) * stretch);
      for (int option = 0; option < length(centers); ++option) {
        centers[option] = mean(heights, row(option));
      }
      for (int item = 0; item < length(heights); ++item)
        heights[item] = mean(centers, holders(item));
    }
    return heights;
  }

  const Matrix& matrix;
  const std::vector<bool> is_hub;

 private:
  static int mean(const std::vector<int>& values, std::span<const int> places) {
    int64_t sum = 0;
    for (int place : places) sum += values[place];
    return places.empty() ? 0 : int(double(sum) / length(places));
  }

  std::vector<int> starts_, holders_;
  std::vector<int> widths_;  // by item, and then by its options left
};

// One order as it grows. Invariant, between pivots: `open_` has the items of which some but not all
// options are passed, in the order of their keys, and `width_` is the sum of all items' widths.
class Growth {
 public:
  Growth(const Graph& graph, int window, std::vector<int> heights, bool mirrored)
      : graph_(graph),
        matrix_(graph.matrix),
        window_(window),
        tick_(heights.empty() ? -1 : 1),
        mirrored_(mirrored),
        heights_(std::move(heights)),
        items_(matrix_.item_count),
        passed_(matrix_.option_count()) {
    require(heights_.empty() || heights_.size() == items_.size(), "one height an item");
    for (int item = 0; item < length(items_); ++item)
      items_[item].left = length(graph.holders(item));
    order_.first.resize(items_.size());
    order_.last.resize(items_.size());
  }

  Order grow(int start) && {
    require(0 <= start && start < length(items_), "no such item");
    for (bool hubs : {false, true}) {
      for (int k = 0; k < length(items_); ++k) {
        const int item = (start + k) % length(items_);
        if (graph_.is_hub[item] == hubs) take(item);
        while (!open_.empty()) take(best_pivot());
      }
    }
    assert(width_ == 0);
    return std::move(order_);
  }

 private:
  using Key = std::tuple<bool, int, int, int>;  // hub; height or options left; age; item

  struct Item {
    int left = 0;
    int age = 0;      // 0 until it opens. Without heights, ages fall, so the newest comes first.
    int touches = 0;  // by the options of the pivot in hand
    int claimed_until = 0;  // Every option of the latest group claims it, if the group ends here.
  };

  Key key_of(int item) const {
    return {graph_.is_hub[item], heights_.empty() ? items_[item].left : heights_[item],
            items_[item].age, item};
  }

  // How much wider the frontier gets when this many more of an item's options are passed.
  int change(int item, int passed) const {
    return graph_.width(item, items_[item].left - passed) - graph_.width(item, items_[item].left);
  }

  // Lists the items of the pivot's remaining options in `touched_`, and sets their `touches`.
  void touch(int pivot) {
    touched_.clear();
    for (int option : graph_.holders(pivot)) {
      if (passed_[option]) continue;
      for (int item : graph_.row(option)) {
        if (items_[item].touches++ == 0) touched_.push_back(item);
      }
    }
  }

  int64_t widening(int pivot) {
    touch(pivot);
    int64_t sum = 0;
    for (int item : touched_) sum += change(item, std::exchange(items_[item].touches, 0));
    return sum;
  }

  int best_pivot() {
    const auto [first_is_hub, first_height, first_age, first] = *open_.begin();
    if (window_ == 1) return first;
    std::tuple<int64_t, int, int> best = {INT64_MAX, 0, 0};  // widening; what breaks a tie; item
    int rank = 0;
    for (const auto& [is_hub, height, age, pivot] : open_) {
      if (rank++ == window_ || is_hub != first_is_hub) break;
      best = std::min(best, {widening(pivot), heights_.empty() ? age : rank, pivot});
    }
    const auto is_left = [&](int option) { return !passed_[option]; };
    for (int item : graph_.row(*std::ranges::find_if(graph_.holders(first), is_left))) {
      if (items_[item].age != 0 || graph_.is_hub[item]) continue;
      best = std::min(best, {widening(item), ++rank, item});
    }
    return std::get<2>(best);
  }

  void take(int pivot) {
    touch(pivot);
    for (int item : touched_) open_.erase(key_of(item));
    const std::span<const int> holders = graph_.holders(pivot);
    for (size_t k = 0; k < holders.size(); ++k) {
      const int option = holders[mirrored_ ? holders.size() - 1 - k : k];
      if (!passed_[option]) pass(option);
    }
    for (int item : touched_) {
      items_[item].touches = 0;
      if (window_ > 0 && items_[item].left > 0) open_.insert(key_of(item));
    }
  }

  bool claims(int entry) const {
    const int item = matrix_.items[entry];
    const int64_t room = item < matrix_.primary_count() ? matrix_.high[item] : 1;
    return matrix_.colors[entry] == 0 && int64_t{2} * matrix_.weights[entry] > room;
  }

  void pass(int option) {
    const int begin = matrix_.starts[option], end = matrix_.starts[option + 1];
    const int before = length(order_.options);
    const auto claimed_by_all = [&](int entry) {
      return before > 0 && items_[matrix_.items[entry]].claimed_until == before && claims(entry);
    };
    bool joins = false;
    for (int entry = begin; entry < end && !joins; ++entry) joins = claimed_by_all(entry);
    if (!joins) {
      order_.ends.emplace_back();
      order_.widths.emplace_back();
    }
    const int group = length(order_.ends) - 1;
    for (int entry = begin; entry < end; ++entry) {
      const int number = matrix_.items[entry];
      Item& item = items_[number];
      if (joins ? claimed_by_all(entry) : claims(entry)) item.claimed_until = before + 1;
      if (item.age == 0) {
        item.age = clock_ += tick_;
        order_.first[number] = group;
      }
      width_ += change(number, 1);
      if (--item.left == 0) order_.last[number] = group;
    }
    passed_[option] = true;
    order_.options.push_back(option);
    order_.ends.back() = before + 1;
    order_.widths.back() = width_;
  }

  const Graph& graph_;
  const Matrix& matrix_;
  const int window_, tick_;
  const bool mirrored_;
  const std::vector<int> heights_;
  std::vector<Item> items_;
  std::vector<char> passed_;
  std::set<Key> open_;
  std::vector<int> touched_;
  int clock_ = 0;
  int64_t width_ = 0;
  Order order_;
};

}  // namespace dlx::sweep
