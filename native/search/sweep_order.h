// Grows one order of the options for a sweep. engines/sweep/order.py is the specification, and
// defines pivots, rules and widths.
//
// Invariant, between pivots: an item is in `open_` if some but not all of its options are passed,
// and `width_` is the sum of the items' widths.
#pragma once

#include <cmath>
#include <cstdint>
#include <set>
#include <tuple>

#include "search/matrix.h"

namespace dlx::sweep {

struct Order {
  std::vector<int> options, ends;
  std::vector<int64_t> widths;
  std::vector<int> first, last;
};

class Growth {
 public:
  Growth(const Matrix& matrix, const std::vector<int>& sizes)
      : matrix_(matrix), items_(matrix.item_count), passed_(matrix.option_count()) {
    require(length(sizes) == matrix.item_count, "one size an item");
    for (int item : matrix.items) ++items_[item].left;
    for (int item = 0; item < matrix.item_count; ++item) {
      require(0 <= sizes[item] && sizes[item] < 1 << 20, "a size is out of range");
      items_[item].size = sizes[item];
      items_[item].holders.reserve(items_[item].left);
    }
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      items_[matrix.items[entry]].holders.push_back(matrix.owners[entry]);
    }
    order_.first.resize(matrix.item_count);
    order_.last.resize(matrix.item_count);
  }

  Order grow(int start, int window, bool newest) && {
    require(0 <= start && start < matrix_.item_count && window >= 0, "no such start or window");
    tick_ = newest ? -1 : 1;
    for (int k = 0; k < matrix_.item_count; ++k) {
      take((start + k) % matrix_.item_count);
      while (window > 0 && !open_.empty()) take(best_pivot(window));
    }
    return std::move(order_);
  }

 private:
  struct Item {
    std::vector<int> holders;
    int size = 0, left = 0, width = 0;
    int age = 0;      // 0 until it opens. Ages fall if the newest items come first.
    int touches = 0;  // by the options of the pivot in hand
    int claimed_until =
        0;  // Every option of the latest step claims it, if this is where that ends.
  };

  static int width_of(const Item& item, int left) {
    const double total = length(item.holders);
    return int(item.size * std::sqrt(std::sqrt(4.0 * left * (total - left)) / total));
  }

  // Lists the items of the pivot's remaining options in `touched_`, and sets their `touches`.
  void touch(int pivot) {
    touched_.clear();
    for (int option : items_[pivot].holders) {
      if (passed_[option]) continue;
      for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
        if (items_[matrix_.items[entry]].touches++ == 0) touched_.push_back(matrix_.items[entry]);
      }
    }
  }

  int best_pivot(int window) {
    if (window == 1) return std::get<2>(*open_.begin());
    std::tuple<int64_t, int, int> best = {INT64_MAX, 0, 0};
    for (const auto& [left, age, pivot] : open_) {
      if (window-- == 0) break;
      touch(pivot);
      int64_t widening = 0;
      for (int number : touched_) {
        Item& item = items_[number];
        widening += width_of(item, item.left - std::exchange(item.touches, 0)) - item.width;
      }
      best = std::min(best, {widening, age, pivot});
    }
    return std::get<2>(best);
  }

  void take(int pivot) {
    touch(pivot);
    for (int item : touched_) open_.erase({items_[item].left, items_[item].age, item});
    for (int option : items_[pivot].holders) {
      if (!passed_[option]) pass(option);
    }
    for (int item : touched_) {
      items_[item].touches = 0;
      if (items_[item].left > 0) open_.insert({items_[item].left, items_[item].age, item});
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
    const int step = length(order_.ends) - 1;
    for (int entry = begin; entry < end; ++entry) {
      const int number = matrix_.items[entry];
      Item& item = items_[number];
      if (joins ? claimed_by_all(entry) : claims(entry)) item.claimed_until = before + 1;
      if (item.age == 0) item.age = clock_ += tick_, order_.first[number] = step;
      if (--item.left == 0) order_.last[number] = step;
      const int width = width_of(item, item.left);
      width_ += width - std::exchange(item.width, width);
    }
    passed_[option] = true;
    order_.options.push_back(option);
    order_.ends.back() = before + 1;
    order_.widths.back() = width_;
  }

  const Matrix& matrix_;
  std::vector<Item> items_;
  std::vector<char> passed_;
  std::set<std::tuple<int, int, int>> open_;  // options left, age, item
  std::vector<int> touched_;
  int clock_ = 0, tick_ = 1;
  int64_t width_ = 0;
  Order order_;
};

}  // namespace dlx::sweep
