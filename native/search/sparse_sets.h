// A residual problem in memory linear in the matrix. The idea is Knuth's "dancing cells".
//
// Each item owns a slice of `cells_` that holds all its entries, those of live options first.
// Removing an option swaps each of its entries just past the live part of its slice. The entry is
// still there when the removal is undone, so undoing only lengthens the live part.
//
// Invariants, between calls:
//   - cells_[places_[entry]] == entry.
//   - A needy item is *tight* if length <= need: it forces all its options, or cannot be
//     satisfied. An item is appended to `tight_` when it becomes tight; it may not stay so.
//   - block_best_ holds the least score in each block of items, or kStale. That makes a choice
//     among n items cost about sqrt(n).
#pragma once

#include "search/residual.h"

namespace dlx {

class SparseSets final : public Residual {
 public:
  static constexpr int kTicksPerEntry = 5;  // to remove it and put it back

  explicit SparseSets(const Matrix& matrix)
      : Residual(matrix),
        cells_(matrix.entry_count()),
        places_(matrix.entry_count()),
        removed_(matrix.option_count()),
        tight_(matrix.entry_count() + matrix.primary_count() + 1),
        block_shift_(std::max(4, static_cast<int>(std::bit_width(matrix.low.size())) / 2)),
        block_best_((matrix.item_count >> block_shift_) + 1, kStale) {
    fill_slices();
    for (int item = 0; item < matrix.primary_count(); ++item) {
      const Item& it = items_[item];
      if (it.need > 0 && it.length <= it.need) tight_[tight_count_++] = item;
    }
    remove_unusable();
  }

  void remove(int option) override {
    live_[option / 64] ^= bit_of(option);
    removed_[length(removed_) - live_count_--] = option;
    const int first = matrix_.starts[option], last = matrix_.starts[option + 1];
    const int shift = block_shift_;
    int tight_count = tight_count_;
    for (int entry = first; entry < last; ++entry) {
      const int item = matrix_.items[entry];
      Item& it = items_[item];
      const int left = --it.length, need = it.need;
      const int end = it.begin + left, place = places_[entry], moved = cells_[end];
      cells_[place] = moved;
      places_[moved] = place;
      cells_[end] = entry;
      places_[entry] = end;
      block_best_[item >> shift] = kStale;
      tight_[tight_count] = item;
      tight_count += (left <= need) & (need > 0);
    }
    tight_count_ = tight_count;
    ticks_ += kTicksPerEntry * (last - first + 1);
  }

  void take(int option) override {
    push_choice(option);
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      block_best_[matrix_.items[entry] >> block_shift_] = kStale;
      if (!closes(entry)) continue;
      const Item& it = items_[matrix_.items[entry]];
      const int color = matrix_.colors[entry];
      for (int place = it.begin + it.length - 1; place >= it.begin; --place) {
        const int rival = cells_[place];
        if (color == 0 || matrix_.colors[rival] != color) remove(matrix_.owners[rival]);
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
      const Item& it = items_[tight_[next]];
      while (it.need > 0 && it.length <= it.need) {
        for (; checked < tight_count_; ++checked) {
          if (items_[tight_[checked]].length < items_[tight_[checked]].need) return false;
        }
        const int option = matrix_.owners[cells_[it.begin]];
        remove(option);
        take(option);
      }
    }
    return true;
  }

  int best_item() override {
    uint64_t best = UINT64_MAX;
    for (int block = 0; block < length(block_best_) && !is_unbeatable(best); ++block) {
      if (block_best_[block] == kStale) block_best_[block] = best_in(block);
      best = std::min(best, block_best_[block]);
    }
    return static_cast<int>(best & UINT32_MAX);
  }

  void list_holders(int item, std::vector<int>& options) const override {
    const Item& it = items_[item];
    for (int k = 0; k < it.length; ++k) options.push_back(matrix_.owners[cells_[it.begin + k]]);
    std::sort(options.end() - it.length, options.end());
  }

 private:
  // After propagate, every needy item has an option to spare: no score is 0, and 1 is the best.
  static constexpr uint64_t kStale = 0;
  static bool is_unbeatable(uint64_t score) { return score >> 32 == 1; }

  uint64_t best_in(int block) {
    uint64_t best = UINT64_MAX;
    const int end = std::min((block + 1) << block_shift_, matrix_.primary_count());
    for (int item = block << block_shift_; item < end; ++item) best = std::min(best, score(item));
    ticks_ += int64_t{1} << block_shift_;
    return best;
  }

  void touch_items(int option, int growth) {
    const int last = matrix_.starts[option + 1], shift = block_shift_;
    for (int entry = matrix_.starts[option]; entry < last; ++entry) {
      const int item = matrix_.items[entry];
      items_[item].length += growth;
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
  }

  std::vector<int> cells_, places_;
  std::vector<int> removed_;  // a stack of the options that are not live
  std::vector<int> tight_;
  int tight_count_ = 0;
  int block_shift_;
  std::vector<uint64_t> block_best_;
};

}  // namespace dlx
