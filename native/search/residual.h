// What is left of a problem after some choices, and the moves that the search makes on it.
//
// An option is *live* if it has a primary item, is not excluded or chosen, and could be chosen
// together with those that are. An item is *needy* until its lower bound is met.
// SparseSets holds a residual problem of any size; DenseSets is faster where items are long.
#pragma once

#include <bit>
#include <cstdint>

#include "search/matrix.h"

namespace dlx {

class Residual {
 public:
  struct Item {
    int length = 0;  // live options that hold it; kept for the primary items that have room
    int need = 0;    // how many more chosen options must hold it; negative past the low bound
    int room = 1;    // how many more may; always 1 for a secondary item
    int begin = 0;   // where its options are stored
  };
  struct Mark {
    int trail = 0, chosen = 0, tight = 0;
  };

  virtual ~Residual() = default;

  // The option must be live.
  virtual void remove(int option) = 0;
  // Chooses an option that the caller has removed, and removes those that it rules out.
  virtual void take(int option) = 0;
  virtual Mark mark() const = 0;
  // Undoes every remove and take since the mark.
  virtual void undo(Mark mark) = 0;
  // Makes every move that has become forced since the mark. Returns false at a dead end. The
  // outcome does not depend on the order of the moves.
  virtual bool propagate(Mark since) = 0;

  // These two, like live_count and the lengths, are for use right after propagate.
  // The branching rule: the first needy item with the fewest options to spare.
  virtual int best_item() = 0;
  // Appends the live options that hold an item, in order.
  virtual void list_holders(int item, std::vector<int>& options) const = 0;

  void list_live(std::vector<int>& options) const {
    for (int word = 0; word < length(live_); ++word) list_bits(word, live_[word], options);
  }

  const Item& item(int index) const { return items_[index]; }
  bool is_live(int option) const { return live_[option / 64] & bit_of(option); }
  const std::vector<uint64_t>& live_bits() const { return live_; }
  int live_count() const { return live_count_; }
  int needy_count() const { return needy_count_; }
  const std::vector<int>& chosen() const { return chosen_; }
  int64_t ticks() const { return ticks_; }  // the work so far, in a model of nanoseconds
  int64_t takes() const { return takes_; }  // options chosen so far

 protected:
  explicit Residual(const Matrix& matrix)
      : matrix_(matrix),
        items_(matrix.item_count),
        live_((matrix.option_count() + 63) / 64),
        live_count_(matrix.option_count()) {
    chosen_.reserve(16);
    for (int option = 0; option < live_count_; ++option) live_[option / 64] |= bit_of(option);
    for (int item = 0; item < matrix.primary_count(); ++item) {
      items_[item].need = matrix.low[item];
      items_[item].room = matrix.high[item];
      needy_count_ += matrix.low[item] > 0;
    }
  }

  static uint64_t bit_of(int option) { return uint64_t{1} << (option & 63); }

  static void list_bits(int word, uint64_t bits, std::vector<int>& options) {
    for (; bits; bits &= bits - 1) options.push_back(64 * word + std::countr_zero(bits));
  }

  // The least score marks the item to branch on, whose number is in the low half.
  uint64_t score(int item) const {
    const Item& it = items_[item];
    const uint32_t spare = (it.length - it.need) | -(it.need <= 0);
    return uint64_t{spare} << 32 | item;
  }

  // Whether choosing this entry rules out the other holders of its item, or those in other colors.
  bool closes(int entry) const {
    const int item = matrix_.items[entry];
    return item >= matrix_.primary_count() || items_[item].room == 0;
  }

  void push_choice(int option) {
    chosen_.push_back(option);
    ++takes_;
    add_uses(option, 1);
  }

  int pop_choice() {
    const int option = chosen_.back();
    chosen_.pop_back();
    add_uses(option, -1);
    return option;
  }

  void remove_unusable() {
    for (int option = 0; option < matrix_.option_count(); ++option) {
      bool has_primary = false, has_room = true;
      for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
        has_primary |= matrix_.items[entry] < matrix_.primary_count();
        has_room &= items_[matrix_.items[entry]].room > 0;
      }
      if (!has_primary || !has_room) remove(option);
    }
  }

  const Matrix& matrix_;
  std::vector<Item> items_;
  std::vector<uint64_t> live_;
  std::vector<int> chosen_;
  int live_count_, needy_count_ = 0;
  int64_t ticks_ = 0, takes_ = 0;

 private:
  void add_uses(int option, int uses) {
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      if (matrix_.items[entry] >= matrix_.primary_count()) continue;
      Item& it = items_[matrix_.items[entry]];
      needy_count_ += (it.need > uses) - (it.need > 0);
      it.need -= uses;
      it.room -= uses;
    }
  }
};

}  // namespace dlx
