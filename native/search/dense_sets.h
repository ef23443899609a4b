// A residual problem as bitsets, for matrices in which one choice rules out many options.
//
// Each item, and each color, has the set of all its options. A choice clears whole words of the
// live set, and the trail keeps their old values. Lengths are not maintained but counted afresh,
// by counting bits, so the matrix must have no weights.
#pragma once

#include <numeric>

#include "search/sparse_sets.h"
#include "targets/target.h"

namespace dlx {

class DenseSets final : public Residual {
 public:
  // Whether counting every item's options costs less than removing a choice's clashes singly.
  static bool suits(const Matrix& matrix) {
    const double words = matrix.option_count() / 64 + 1, entries = matrix.entry_count();
    const double option_size = entries / (matrix.option_count() + 1);
    const double clashes =
        std::min<double>(option_size * entries / (matrix.item_count + 1), matrix.option_count());
    // Each move costs a pass over all words, and a run of forced moves cannot pause.
    const double most_moves = std::accumulate(matrix.low.begin(), matrix.low.end(), 0.0);
    return matrix.option_count() > 32 && most_moves * words < kMostWordsInARun &&
           words * (matrix.item_count + matrix.color_count) < 8 * entries &&
           (words + 4) * matrix.primary_count() < kTicksPerSparseEntry * clashes * option_size;
  }

  DenseSets(const Matrix& matrix, const Target& target)
      : Residual(matrix),
        target_(target),
        words_(length(live_)),
        columns_(size_t(matrix.item_count + matrix.color_count) * words_) {
    assert(!matrix.weighted);
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      const int option = matrix.owners[entry];
      column(matrix.items[entry])[option / 64] |= bit_of(option);
      if (const int color = matrix.colors[entry]) {
        column(matrix.item_count + color)[option / 64] |= bit_of(option);
      }
    }
    for (int item = 0; item < matrix.primary_count(); ++item) {
      if (matrix.high[item] > 1) roomy_items_.push_back(item);
    }
    remove_unusable();
  }

  void remove(int option) override {
    assert(is_live(option));
    trail_.push_back({option / 64, live_[option / 64]});
    live_[option / 64] ^= bit_of(option);
  }

  void take(int option) override {
    push_choice(option);
    next_live_ = live_;
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      if (!closes(entry)) continue;
      const uint64_t* holders = column(matrix_.items[entry]);
      const uint64_t* same_color = column(matrix_.item_count + matrix_.colors[entry]);
      for (int w = 0, n = words_; w < n; ++w) next_live_[w] &= ~holders[w] | same_color[w];
      ticks_ += 4 + words_ / 4;
    }
    for (int w = 0; w < words_; ++w) {
      if (next_live_[w] != live_[w]) trail_.push_back({w, live_[w]});
    }
    live_.swap(next_live_);
    ticks_ += 2 * words_;
  }

  Mark mark() const override { return {length(trail_), length(chosen_), 0}; }

  void undo(Mark mark) override {
    for (int k = length(trail_) - 1; k >= mark.trail; --k) live_[trail_[k].word] = trail_[k].bits;
    trail_.resize(mark.trail);
    while (length(chosen_) > mark.chosen) pop_choice();
    for (int item : roomy_items_) recount(item);  // The search reads these after an undo.
  }

  bool propagate(Mark) override {
    // Go around the items until all of them have been counted since the latest forced move.
    const int item_count = matrix_.primary_count();
    for (int item = 0, calm = 0; calm < item_count; item = item + 1 < item_count ? item + 1 : 0) {
      recount(item);
      ++calm;
      if (items_[item].need <= 0 || spare<false>(item) > 0) continue;
      if (spare<false>(item) < 0) return false;
      int word = 0;
      while (!(live_[word] & column(item)[word])) ++word;
      const int option = 64 * word + std::countr_zero(live_[word] & column(item)[word]);
      remove(option);
      take(option);
      calm = 0;
    }
    live_count_ = target_.count_common(live_.data(), live_.data(), words_);
    return true;
  }

  int best_item() override {
    return branching::item_of(least_score<false>(0, matrix_.primary_count()));
  }

  void list_holders(int item, int enough, std::vector<int>& options) const override {
    for (int w = 0, first = length(options); w < words_ && length(options) - first < enough; ++w) {
      list_bits(w, live_[w] & columns_[item * size_t(words_) + w], options);
    }
  }

 private:
  static constexpr double kMostWordsInARun = 1e7;

  struct OldWord {
    int word;
    uint64_t bits;
  };

  uint64_t* column(int index) { return columns_.data() + index * size_t(words_); }

  void recount(int item) {
    Item& it = items_[item];
    it.length = it.room > 0 ? target_.count_common(live_.data(), column(item), words_) : 0;
    ticks_ += it.room > 0 ? 4 + words_ / 2 : 1;
  }

  const Target& target_;
  int words_;
  std::vector<uint64_t> columns_;  // a set for each item, then for each color; color 0 has none
  std::vector<uint64_t> next_live_;
  std::vector<OldWord> trail_;
  std::vector<int> roomy_items_;  // the items that may be covered more than once
};

}  // namespace dlx
