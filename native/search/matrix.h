// An exact-cover problem in integers, as dlx_sudoku/search/matrix.py builds it.
//
// Items 0 .. primary_count-1 are primary and the others secondary. An *entry* is one item of one
// option; option o owns entries starts[o] .. starts[o+1]-1. Color 0 means no color.
// A Matrix never changes, so any number of searches may share one.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace dlx {

// Checks the caller's side of a contract, and Python sees a ValueError. The core's own invariants
// are checked with assert, which is on in the sanitized build.
inline void require(bool condition, const char* what) {
  if (!condition) throw std::invalid_argument(what);
}

// The length of a container as the signed type that all indices here have.
inline int length(const auto& container) { return static_cast<int>(container.size()); }

struct Matrix {
  int item_count;
  std::vector<int> starts;
  std::vector<int> items;      // by entry
  std::vector<int> colors;     // by entry; below color_count, and no two items share a color
  std::vector<int> low, high;  // by primary item: how often a solution must and may cover it
  std::vector<int> weights;    // by entry: how often it covers its item; 1 for a secondary item
  std::vector<int> owners;     // by entry: its option
  std::vector<std::vector<int>> sorted_weights;  // by item, but empty unless it is `weighted`
  int color_count = 1;
  bool weighted = false;  // whether any weight is above 1

  Matrix(int item_count, std::vector<int> starts, std::vector<int> items, std::vector<int> colors,
         std::vector<int> low, std::vector<int> high, std::vector<int> weights)
      : item_count(item_count),
        starts(std::move(starts)),
        items(std::move(items)),
        colors(std::move(colors)),
        low(std::move(low)),
        high(std::move(high)),
        weights(std::move(weights)) {
    if (this->weights.empty()) this->weights.resize(this->items.size(), 1);
    if (this->colors.empty()) this->colors.resize(this->items.size());
    check_shape();
    index_entries();
  }

  int primary_count() const { return length(low); }
  int option_count() const { return length(starts) - 1; }
  int entry_count() const { return length(items); }

  // The weight of an option on an item that it holds.
  int weight_of(int option, int item) const {
    if (!weighted) return 1;
    return weights[std::find(items.begin() + starts[option], items.end(), item) - items.begin()];
  }

  // Whether an option of an item may have a weight above `least`, and no more than `step` above.
  // Only then does a bound that falls by `step` to `least` affect any further options.
  bool has_weight_within(int item, int64_t least, int64_t step) const {
    if (!weighted) return least == 0;
    const auto next = std::ranges::upper_bound(sorted_weights[item], least);
    return next != sorted_weights[item].end() && *next - least <= step;
  }

 private:
  void check_shape() const {
    require(!starts.empty() && starts.front() == 0 && starts.back() == entry_count() &&
                std::is_sorted(starts.begin(), starts.end()),
            "starts must rise from 0 to the number of entries");
    require(colors.size() == items.size(), "one color an entry");
    require(weights.size() == items.size(), "one weight an entry");
    require(low.size() == high.size() && primary_count() <= item_count, "one bound an item");
    for (int item = 0; item < primary_count(); ++item) {
      require(0 <= low[item] && low[item] <= high[item], "bounds must be 0 <= low <= high");
    }
  }

  void index_entries() {
    owners.resize(items.size());
    std::vector<int> last_holder(item_count, -1);
    for (int option = 0; option < option_count(); ++option) {
      for (int entry = starts[option]; entry < starts[option + 1]; ++entry) {
        const int item = items[entry], color = colors[entry];
        require(0 <= item && item < item_count, "no such item");
        require(std::exchange(last_holder[item], option) != option, "an item is repeated");
        require(0 <= color && color <= entry_count(), "no such color");
        require(color == 0 || item >= primary_count(), "a primary item has a color");
        require(weights[entry] == 1 || (weights[entry] > 1 && item < primary_count()),
                "a weight must be positive, and 1 for a secondary item");
        weighted |= weights[entry] > 1;
        owners[entry] = option;
        color_count = std::max(color_count, color + 1);
      }
    }
    if (!weighted) return;
    sorted_weights.resize(item_count);
    for (int k = 0; k < entry_count(); ++k) sorted_weights[items[k]].push_back(weights[k]);
    for (std::vector<int>& list : sorted_weights) std::ranges::sort(list);
  }
};

}  // namespace dlx
