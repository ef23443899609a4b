// Grows orders of the options for a sweep. algorithms/sweep/order.py defines pivots, hubs, widths
// and heights, and chooses the rules.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdint>
#include <set>
#include <span>
#include <tuple>

#include "search/matrix.h"

namespace dlx::sweep {

// How to choose the pivots. Where no item is open, the pivot is the next item by number.
struct Rule {
  int start;  // the first pivot
  // This many of the open items are candidates. If several are, then so are the items that the
  // first one's next option would open. The pivot is the candidate that leaves the narrowest
  // frontier. With 0, the items are simply taken by number.
  int window;
  // The candidates are the lowest items, and of equal ones those that opened first. Without
  // heights, they are those with the fewest options left that opened last.
  std::vector<int> heights;
  bool mirrored;  // whether a pivot's options come in reverse, which breaks ties the other way
};

// What all the orders of one matrix share. `sizes` has the most that each item adds to a width.
struct Graph {
  static constexpr int kTop = 1 << 30;  // Heights run from 0 to this.

  Graph(const Matrix& matrix, const std::vector<int>& sizes, const std::vector<bool>& is_hub)
      : matrix(matrix), is_hub(is_hub), holders(matrix.item_count), widths(matrix.item_count) {
    require(length(sizes) == matrix.item_count && sizes.size() == is_hub.size(),
            "one size and one flag an item");
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      holders[matrix.items[entry]].push_back(matrix.owners[entry]);
    }
    for (int item = 0; item < matrix.item_count; ++item) {
      const double total = length(holders[item]);
      require(total > 0 && 0 <= sizes[item] && sizes[item] < 1 << 20, "an item is out of range");
      // An item with nearly all or nearly none of its options left is nearly always in one state.
      for (int left = 0; left <= total; ++left) {
        const double evenness = std::sqrt(4.0 * left * (total - left)) / total;
        widths[item].push_back(int(sizes[item] * std::sqrt(evenness)));
      }
    }
  }

  std::span<const int> row(int option) const {
    const int begin = matrix.starts[option];
    return std::span(matrix.items).subspan(begin, matrix.starts[option + 1] - begin);
  }

  // Moves each item to the mean height of its options, this many times.
  std::vector<int> smooth(std::vector<int> heights, int rounds) const {
    require(length(heights) == matrix.item_count && !heights.empty(), "one height an item");
    const auto mean = [](const std::vector<int>& values, std::span<const int> places) {
      int64_t sum = 0;
      for (int place : places) sum += values[place];
      return places.empty() ? 0 : int(double(sum) / length(places));
    };
    std::vector<int> centers(matrix.option_count());
    for (int round = 0; round < rounds; ++round) {
      const auto [least, most] = std::ranges::minmax(heights);
      const double stretch = kTop / (double(most) - least + 1);
      for (int& height : heights) height = int((double(height) - least) * stretch);
      for (int k = 0; k < length(centers); ++k) centers[k] = mean(heights, row(k));
      for (int k = 0; k < length(heights); ++k) heights[k] = mean(centers, holders[k]);
    }
    return heights;
  }

  const Matrix& matrix;
  std::vector<bool> is_hub;
  std::vector<std::vector<int>> holders;  // by item: its options
  std::vector<std::vector<int>> widths;   // by item, and then by its options left
};

// One order, which the constructor grows. Between pivots, `open_` has the items of which some but
// not all options are passed, in the order of their keys, and `width_` is the sum of their widths.
class Growth {
 public:
  // The fields of order.py's Order.
  std::vector<int> options, ends;
  std::vector<int64_t> widths;
  std::vector<int> first, last;

  Growth(const Graph& graph, const Rule& rule) : graph_(graph), rule_(rule) {
    const int count = matrix_.item_count;
    require(!has_heights() || length(rule.heights) == count, "one height an item");
    require(0 <= rule.start && rule.start < count, "no such item");
    for (const std::vector<int>& holders : graph.holders) items_.push_back({length(holders)});
    first = last = std::vector<int>(count);
    for (bool hubs : {false, true}) {
      for (int k = 0; k < count; ++k) {
        const int item = (rule.start + k) % count;
        if (graph.is_hub[item] == hubs) take(item);
        while (!open_.empty()) take(best_pivot());
      }
    }
    assert(width_ == 0);
  }

 private:
  using Key = std::tuple<bool, int, int, int>;  // hub; height or options left; age; item

  struct Item {
    int left = 0;
    int age = 0;      // 0 until it opens. Without heights, ages fall, so the newest comes first.
    int touches = 0;  // by the options of the pivot in hand
    int claimed_until = 0;  // Every option of the latest group claims it, if the group ends here.
  };

  bool has_heights() const { return !rule_.heights.empty(); }

  Key key_of(int item) const {
    const int height = has_heights() ? rule_.heights[item] : items_[item].left;
    return {graph_.is_hub[item], height, items_[item].age, item};
  }

  // How much wider the frontier gets when this many more of an item's options are passed.
  int change(int item, int passed) const {
    const int* width = &graph_.widths[item][items_[item].left];
    return width[-passed] - width[0];
  }

  // Lists the items of the pivot's remaining options in `touched_`, and sets their `touches`.
  void touch(int pivot) {
    touched_.clear();
    for (int option : graph_.holders[pivot]) {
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
    const auto [lowest_is_hub, lowest_height, lowest_age, lowest] = *open_.begin();
    if (rule_.window == 1) return lowest;
    std::tuple<int64_t, int, int> best = {INT64_MAX, 0, 0};  // widening; what breaks a tie; item
    int rank = 0;
    for (const auto& [is_hub, height, age, pivot] : open_) {
      if (rank++ == rule_.window || is_hub != lowest_is_hub) break;
      best = std::min(best, {widening(pivot), has_heights() ? rank : age, pivot});
    }
    const auto is_left = [&](int option) { return !passed_[option]; };
    for (int item : graph_.row(*std::ranges::find_if(graph_.holders[lowest], is_left))) {
      if (items_[item].age != 0 || graph_.is_hub[item]) continue;
      best = std::min(best, {widening(item), ++rank, item});
    }
    return std::get<2>(best);
  }

  void take(int pivot) {
    touch(pivot);
    for (int item : touched_) open_.erase(key_of(item));
    const std::span<const int> holders = graph_.holders[pivot];
    for (size_t k = 0; k < holders.size(); ++k) {
      const int option = holders[rule_.mirrored ? holders.size() - 1 - k : k];
      if (!passed_[option]) pass(option);
    }
    for (int item : touched_) {
      items_[item].touches = 0;
      if (rule_.window > 0 && items_[item].left > 0) open_.insert(key_of(item));
    }
  }

  // Two options exclude each other if both *claim* an item: each takes over half of its room.
  bool claims(int entry) const {
    const int item = matrix_.items[entry];
    const int64_t room = item < matrix_.primary_count() ? matrix_.high[item] : 1;
    return matrix_.colors[entry] == 0 && int64_t{2} * matrix_.weights[entry] > room;
  }

  void pass(int option) {
    const int begin = matrix_.starts[option], end = matrix_.starts[option + 1];
    const int before = length(options);
    const auto claimed_by_all = [&](int entry) {
      return before > 0 && items_[matrix_.items[entry]].claimed_until == before && claims(entry);
    };
    bool joins = false;
    for (int entry = begin; entry < end && !joins; ++entry) joins = claimed_by_all(entry);
    if (!joins) {
      ends.emplace_back();
      widths.emplace_back();
    }
    const int group = length(ends) - 1;
    for (int entry = begin; entry < end; ++entry) {
      const int number = matrix_.items[entry];
      Item& item = items_[number];
      if (joins ? claimed_by_all(entry) : claims(entry)) item.claimed_until = before + 1;
      if (item.age == 0) {
        item.age = clock_ += has_heights() ? 1 : -1;
        first[number] = group;
      }
      width_ += change(number, 1);
      if (--item.left == 0) last[number] = group;
    }
    passed_[option] = true;
    options.push_back(option);
    ends.back() = before + 1;
    widths.back() = width_;
  }

  const Graph& graph_;
  const Rule& rule_;
  const Matrix& matrix_ = graph_.matrix;
  std::vector<Item> items_;
  std::vector<char> passed_ = std::vector<char>(matrix_.option_count());
  std::set<Key> open_;
  std::vector<int> touched_;
  int clock_ = 0;
  int64_t width_ = 0;
};

}  // namespace dlx::sweep
