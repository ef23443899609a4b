// A residual problem in memory linear in the matrix. The idea is Knuth's "dancing cells".
//
// Each item owns a slice of `cells_` that holds all its entries, those of live options first.
// Removing an option swaps each of its entries just past the live part of its slice. The entry is
// still there when the removal is undone, so undoing only lengthens the live part.
//
// Invariants, between calls:
//   - cells_[places_[entry]] == entry.
//   - A needy item is *tight* if it has no option to spare: it forces all its options, or has
//     failed. An item is appended to `tight_` when it becomes tight; it may not stay so.
//   - block_best_ holds the least score in each block of items, or kStale. That makes a choice
//     among n items cost about sqrt(n).
#pragma once

#include <functional>

#include "search/residual.h"

namespace dlx {

constexpr int kTicksPerSparseEntry = 5;  // to remove an entry and put it back

// kWeighted says whether the matrix has weights, so that other problems do not pay for them.
template <bool kWeighted>
class SparseSets final : public Residual {
 public:
  explicit SparseSets(const Matrix& matrix)
      : Residual(matrix),
        cells_(matrix.entry_count()),
        places_(matrix.entry_count()),
        removed_(matrix.option_count()),
        tight_(matrix.entry_count() + matrix.primary_count() + 1),
        block_shift_(std::max(4, static_cast<int>(std::bit_width(matrix.low.size())) / 2)),
        block_best_((matrix.item_count >> block_shift_) + 1, kStale) {
    assert(matrix.weighted == kWeighted);
    fill_slices();
    for (int item = 0; item < matrix.primary_count(); ++item) {
      if (is_tight(item)) tight_[tight_count_++] = item;
    }
    remove_unusable();
  }

  void remove(int option) override {
    assert(is_live(option));
    live_[option / 64] ^= bit_of(option);
    removed_[length(removed_) - live_count_--] = option;
    const int first = matrix_.starts[option], last = matrix_.starts[option + 1];
    const int shift = block_shift_;
    int tight_count = tight_count_;
    for (int entry = first; entry < last; ++entry) {
      const int item = matrix_.items[entry];
      Item& it = items_[item];
      if (kWeighted) loads_[item].supply -= matrix_.weights[entry];
      const int end = it.begin + --it.length, place = places_[entry], moved = cells_[end];
      const bool tight = is_tight(item);
      assert(cells_[place] == entry && it.begin <= place && place <= end);
      cells_[place] = moved;
      places_[moved] = place;
      cells_[end] = entry;
      places_[entry] = end;
      block_best_[item >> shift] = kStale;
      tight_[tight_count] = item;
      tight_count += tight;
    }
    tight_count_ = tight_count;
    ticks_ += kTicksPerSparseEntry * (last - first + 1);
  }

  void take(int option) override {
    push_choice(option);
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      const int item = matrix_.items[entry], color = matrix_.colors[entry];
      const Item& it = items_[item];
      block_best_[item >> block_shift_] = kStale;
      if (closes(entry)) {
        remove_holders(
            it, [&](int clashing) { return color == 0 || matrix_.colors[clashing] != color; });
        ticks_ += it.length;
      } else if (kWeighted && matrix_.has_weight_within(item, it.room, matrix_.weights[entry])) {
        remove_holders(it, [&](int clashing) { return matrix_.weights[clashing] > it.room; });
        ticks_ += it.length;
      }
    }
  }

  Mark mark() const override {
    return {length(removed_) - live_count_, length(chosen_), tight_count_};
  }

  void undo(Mark mark) override {
    const int removed_count = length(removed_) - live_count_;
    for (int k = mark.trail; k < removed_count; ++k) {
      live_[removed_[k] / 64] ^= bit_of(removed_[k]);
      touch_items(removed_[k], 1);
    }
    while (length(chosen_) > mark.chosen) touch_items(pop_choice(), 0);
    live_count_ = length(removed_) - mark.trail;
    tight_count_ = mark.tight;
  }

  bool propagate(Mark since) override {
    int checked = since.tight;
    for (int next = since.tight; next < tight_count_; ++next) {
      while (is_tight(tight_[next])) {
        for (; checked < tight_count_; ++checked) {  // A failure makes further moves pointless.
          const int item = tight_[checked];
          if (items_[item].need > 0 && spare<kWeighted>(item) < 0) return false;
        }
        const int option = matrix_.owners[cells_[items_[tight_[next]].begin]];
        remove(option);
        take(option);
      }
    }
    return true;
  }

  int best_item() override {
    uint64_t best = UINT64_MAX;
    for (int block = 0; block < length(block_best_) && !branching::is_unbeatable(best); ++block) {
      if (block_best_[block] == kStale) {
        block_best_[block] = best_in(block);
        ticks_ += int64_t{1} << block_shift_;
      }
      assert(block_best_[block] == best_in(block));
      best = std::min(best, block_best_[block]);
    }
    return branching::item_of(best);
  }

  void list_holders(int item, int enough, std::vector<int>& options) const override {
    const Item& it = items_[item];
    if (it.length <= enough) {
      for (int k = 0; k < it.length; ++k) options.push_back(matrix_.owners[cells_[it.begin + k]]);
      std::sort(options.end() - it.length, options.end());
      return;
    }
    // Where an item has thousands of options, sorting them all to get a few would be slow.
    assert(matrix_.high[item] > 1);
    // Deep in the tree the early options are all gone, so a search of their slice skips them.
    const int first_live = 64 * int(std::ranges::find_if(live_, std::identity()) - live_.begin());
    const int end = item + 1 < matrix_.item_count ? items_[item + 1].begin : length(ordered_);
    auto option = std::lower_bound(ordered_.begin() + it.begin, ordered_.begin() + end, first_live);
    for (; enough > 0; ++option, --enough) {
      while (!is_live(*option)) ++option;
      options.push_back(*option);
    }
  }

 private:
  static constexpr uint64_t kStale = 0;  // After propagate, no real score is 0.

  bool is_tight(int item) const {
    const bool is_needy = items_[item].need > 0, has_no_spare = spare<kWeighted>(item) <= 0;
    return is_needy & has_no_spare;  // A jump here would often be mispredicted.
  }

  // Removes each live option whose entry in this item passes the test.
  void remove_holders(const Item& it, auto is_ruled_out) {
    for (int place = it.begin + it.length - 1; place >= it.begin; --place) {
      if (is_ruled_out(cells_[place])) remove(matrix_.owners[cells_[place]]);
    }
  }

  uint64_t best_in(int block) const {
    const int end = std::min((block + 1) << block_shift_, matrix_.primary_count());
    return least_score<kWeighted>(block << block_shift_, end);
  }

  // Marks the scores of an option's items as stale, and lengthens the items by `growth`.
  void touch_items(int option, int growth) {
    const int last = matrix_.starts[option + 1], shift = block_shift_;
    for (int entry = matrix_.starts[option]; entry < last; ++entry) {
      const int item = matrix_.items[entry];
      items_[item].length += growth;
      if (kWeighted) loads_[item].supply += growth * matrix_.weights[entry];
      block_best_[item >> shift] = kStale;
    }
  }

  void fill_slices() {
    for (int item : matrix_.items) ++items_[item].length;
    int begin = 0;
    for (Item& it : items_) {
      it.begin = begin;
      begin += std::exchange(it.length, 0);
    }
    for (int entry = 0; entry < matrix_.entry_count(); ++entry) {
      Item& it = items_[matrix_.items[entry]];
      places_[entry] = it.begin + it.length++;
      cells_[places_[entry]] = entry;
    }
    if (std::ranges::none_of(matrix_.high, [](int high) { return high > 1; })) return;
    for (int entry : cells_) ordered_.push_back(matrix_.owners[entry]);
  }

  std::vector<int> cells_, places_;
  std::vector<int> ordered_;  // the options of the slices as they began; only if there are bounds
  std::vector<int> removed_;  // a stack of the options that are not live
  std::vector<int> tight_;
  int tight_count_ = 0;
  int block_shift_;
  std::vector<uint64_t> block_best_;
};

}  // namespace dlx
