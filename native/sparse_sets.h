// What is left of a problem after some choices, in memory linear in the matrix. The idea is
// Knuth's "dancing cells" (The Art of Computer Programming, 7.2.2.3).
//
// Each item owns a slice of `cells_` that holds all its entries, those of live options first.
// Removing an option swaps each of its entries just past the live part of its slice. Removals are
// undone in reverse order, so the entry is still there and undoing only lengthens the live part.
//
// Invariants, between calls:
//   - An option is live if it has a primary item, is not excluded or chosen, and could be chosen
//     together with those that are.
//   - cells_[places_[entry]] == entry.
//   - An item is *needy* if need > 0, and *tight* if it is needy and length <= need: it forces
//     all its options, or cannot be satisfied. An item is appended to `tight_` on becoming tight.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "matrix.h"

namespace dlx {

class SparseSets {
 public:
  struct Item {
    int begin = 0;
    int length = 0;  // live options that hold it
    int need = 0;    // how many more chosen options must hold it; negative past the low bound
    int room = 1;    // how many more may; always 1 for a secondary item
  };
  struct Mark {
    int removed = 0, chosen = 0, tight = 0;
  };

  explicit SparseSets(const Matrix& matrix)
      : matrix_(matrix),
        items_(matrix.item_count),
        cells_(matrix.entry_count()),
        places_(matrix.entry_count()),
        live_((matrix.option_count() + 63) / 64),
        removed_(matrix.option_count()),
        tight_(matrix.entry_count() + matrix.primary_count() + 1),
        block_shift_(std::max(6, static_cast<int>(std::bit_width(matrix.low.size())) / 2)),
        block_best_((matrix.item_count >> block_shift_) + 1, kStale) {
    fill_slices();
    for (int item = 0; item < matrix.primary_count(); ++item) {
      Item& it = items_[item];
      it.need = matrix.low[item];
      it.room = matrix.high[item];
      needy_count_ += it.need > 0;
      if (it.need > 0 && it.length <= it.need) tight_[tight_count_++] = item;
    }
    for (int option = 0; option < matrix.option_count(); ++option) {
      if (!is_usable(option)) remove(option);
    }
  }

  const Item& item(int index) const { return items_[index]; }
  bool is_live(int option) const { return live_[option / 64] >> (option % 64) & 1; }
  const std::vector<uint64_t>& live_bits() const { return live_; }
  int live_count() const { return matrix_.option_count() - removed_count_; }
  int needy_count() const { return needy_count_; }
  const std::vector<int>& chosen() const { return chosen_; }
  int64_t updates() const { return updates_; }  // entries removed so far: a measure of work
  int64_t takes() const { return takes_; }      // options chosen so far

  // Appends the live options, in order.
  void list_live(std::vector<int>& options) const {
    for (int word = 0; word < length(live_); ++word) {
      for (uint64_t bits = live_[word]; bits; bits &= bits - 1) {
        options.push_back(64 * word + std::countr_zero(bits));
      }
    }
  }

  // Appends the live options that hold an item, in order.
  void list_holders(int item, std::vector<int>& options) const {
    const Item& it = items_[item];
    for (int k = 0; k < it.length; ++k) options.push_back(matrix_.owners[cells_[it.begin + k]]);
    std::sort(options.end() - it.length, options.end());
  }

  // The option must be live.
  void remove(int option) {
    live_[option / 64] ^= uint64_t{1} << (option % 64);
    removed_[removed_count_++] = option;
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
    updates_ += last - first;
  }

  // Removes the live options that hold an item, but for those that give it `color` (if not 0).
  void remove_holders(int item, int color = 0) {
    const Item& it = items_[item];
    for (int place = it.begin + it.length - 1; place >= it.begin; --place) {
      const int entry = cells_[place];
      if (color == 0 || matrix_.colors[entry] != color) remove(matrix_.owners[entry]);
    }
  }

  // Chooses an option that the caller has removed, and removes those that it rules out.
  void take(int option) {
    chosen_.push_back(option);
    ++takes_;
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      const int item = matrix_.items[entry];
      if (item >= matrix_.primary_count()) continue;
      needy_count_ -= items_[item].need-- == 1;
      --items_[item].room;
      block_best_[item >> block_shift_] = kStale;
    }
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      const int item = matrix_.items[entry];
      if (item >= matrix_.primary_count() || items_[item].room == 0) {
        remove_holders(item, matrix_.colors[entry]);
      }
    }
  }

  Mark mark() const { return {removed_count_, length(chosen_), tight_count_}; }

  // Undoes every remove and take since the mark.
  void undo(Mark mark) {
    const int shift = block_shift_;
    for (int k = mark.removed; k < removed_count_; ++k) {
      const int option = removed_[k], last = matrix_.starts[option + 1];
      live_[option / 64] ^= uint64_t{1} << (option % 64);
      for (int entry = matrix_.starts[option]; entry < last; ++entry) {
        const int item = matrix_.items[entry];
        ++items_[item].length;
        block_best_[item >> shift] = kStale;
      }
    }
    for (; length(chosen_) > mark.chosen; chosen_.pop_back()) {
      const int option = chosen_.back();
      for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
        const int item = matrix_.items[entry];
        if (item >= matrix_.primary_count()) continue;
        needy_count_ += ++items_[item].need == 1;
        ++items_[item].room;
        block_best_[item >> shift] = kStale;
      }
    }
    removed_count_ = mark.removed;
    tight_count_ = mark.tight;
  }

  // Makes every move forced by the items that became tight since the mark, and by those moves in
  // turn. Returns false at a dead end. The outcome does not depend on the order of the moves.
  bool propagate(Mark since) {
    int checked = since.tight;
    for (int next = since.tight; next < tight_count_; ++next) {
      const Item& it = items_[tight_[next]];
      while (it.need > 0) {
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

  // The branching rule: the first needy item with the fewest options to spare. Call it after
  // propagate, when some item is needy. Each block of items remembers its best until one of them
  // changes, which makes a choice among n items cost about sqrt(n).
  int best_item() {
    uint64_t best = UINT64_MAX;
    for (int block = 0; block < length(block_best_) && !is_unbeatable(best); ++block) {
      if (block_best_[block] == kStale) block_best_[block] = best_in(block);
      best = std::min(best, block_best_[block]);
    }
    return static_cast<int>(best & UINT32_MAX);
  }

 private:
  // A score is (options to spare) << 32 | item. After propagate, every needy item spares one.
  static constexpr uint64_t kStale = 0;
  static bool is_unbeatable(uint64_t score) { return score >> 32 == 1; }

  uint64_t best_in(int block) const {
    uint64_t best = UINT64_MAX;
    const int end = std::min((block + 1) << block_shift_, matrix_.primary_count());
    for (int item = block << block_shift_; item < end && !is_unbeatable(best); ++item) {
      const Item& it = items_[item];
      const uint32_t spare = (it.length - it.need) | -(it.need <= 0);
      best = std::min(best, uint64_t{spare} << 32 | item);
    }
    return best;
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
    for (int option = 0; option < matrix_.option_count(); ++option) {
      live_[option / 64] |= uint64_t{1} << (option % 64);
    }
  }

  bool is_usable(int option) const {
    bool has_primary = false;
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      if (items_[matrix_.items[entry]].room == 0) return false;
      has_primary |= matrix_.items[entry] < matrix_.primary_count();
    }
    return has_primary;
  }

  const Matrix& matrix_;
  std::vector<Item> items_;
  std::vector<int> cells_, places_;
  std::vector<uint64_t> live_;
  std::vector<int> removed_, tight_, chosen_;
  int removed_count_ = 0, tight_count_ = 0, needy_count_ = 0;
  int block_shift_;
  std::vector<uint64_t> block_best_;
  int64_t updates_ = 0, takes_ = 0;
};

}  // namespace dlx
