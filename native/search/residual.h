// A residual problem: what is left after some choices, and the moves that the search makes on it.
//
// An option is *live* if it has a primary item, is not excluded or chosen, and could be chosen
// together with those that are. An item is *needy* until its lower bound is met.
// SparseSets holds any residual problem. DenseSets is faster where items have many options.
#pragma once

#include <bit>
#include <climits>
#include <cstdint>

#include "search/branching.h"
#include "search/matrix.h"

namespace dlx {

class Residual {
 public:
  struct Item {
    int length = 0;  // live options that hold it; kept for the primary items that have room
    int need = 0;    // how many more times it must be covered; negative past its lower bound
    int room = 1;    // how many more times it may be covered; see `closes` for a secondary item
    int begin = 0;   // where its options are stored
  };
  // A moment to which `undo` can return.
  struct Mark {
    int trail = 0, chosen = 0, tight = 0;
  };

  virtual ~Residual() = default;

  // Removes a live option.
  virtual void remove(int option) = 0;
  // Chooses an option that the caller has removed, and removes those that it rules out.
  virtual void take(int option) = 0;
  virtual Mark mark() const = 0;
  // Undoes every remove and take since the mark.
  virtual void undo(Mark mark) = 0;
  // Makes every move that has become forced since the mark. Returns false at a dead end.
  [[nodiscard]] virtual bool propagate(Mark since) = 0;

  // The item to branch on (see branching.h). Call it right after propagate, if any item is needy.
  virtual int best_item() = 0;
  // Appends the live options that hold an item, in order. It may stop once it has appended
  // `enough`.
  virtual void list_holders(int item, int enough, std::vector<int>& options) const = 0;

  // Appends all live options likewise.
  void list_live(std::vector<int>& options, int enough = INT_MAX) const {
    for (int word = 0, first = length(options);
         word < length(live_) && length(options) - first < enough; ++word) {
      list_bits(word, live_[word], options);
    }
  }

  // The lengths, and the three numbers that follow from them, are current right after propagate.
  const Item& item(int index) const { return items_[index]; }
  // The total weight of an item's live options.
  int64_t supply(int item) const {
    return matrix_.weighted ? loads_[item].supply : items_[item].length;
  }
  int spare(int item) const { return matrix_.weighted ? spare<true>(item) : spare<false>(item); }
  // How many more times an item that has room can really be covered.
  int usable_room(int item) const {
    const int room = items_[item].room;
    return room > 1 ? static_cast<int>(std::clamp<int64_t>(supply(item), 1, room)) : 1;
  }

  bool is_live(int option) const { return live_[option / 64] & bit_of(option); }
  const std::vector<uint64_t>& live_bits() const { return live_; }
  int live_count() const { return live_count_; }
  int needy_count() const { return needy_count_; }
  const std::vector<int>& chosen() const { return chosen_; }
  int64_t ticks() const { return ticks_; }  // the work so far (see policy.h)
  int64_t takes() const { return takes_; }  // options chosen so far

 protected:
  // An item's weights. The least is that of all its options, live or not.
  struct Load {
    int64_t supply = 0;
    int lightest = 1;
  };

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
    if (matrix.weighted) sum_weights();
  }

  static uint64_t bit_of(int option) { return uint64_t{1} << (option & 63); }

  static void list_bits(int word, uint64_t bits, std::vector<int>& options) {
    for (; bits; bits &= bits - 1) options.push_back(64 * word + std::countr_zero(bits));
  }

  template <bool kWeighted>
  int spare(int item) const {
    const Item& it = items_[item];
    if (!kWeighted) return branching::spare(it.length, it.need);
    return branching::spare(it.length, it.need, loads_[item].supply, loads_[item].lightest);
  }

  template <bool kWeighted>
  uint64_t least_score(int first_item, int end_item) const {
    uint64_t least = UINT64_MAX;
    for (int item = first_item; item < end_item; ++item) {
      assert(items_[item].need <= 0 || spare<kWeighted>(item) > 0);
      least = std::min(least, branching::score(item, items_[item].need, spare<kWeighted>(item)));
    }
    return least;
  }

  // Whether choosing this entry has ruled out the other holders of its item, or those in other
  // colors. Only the first use of a color does. Each later use takes the item's room below 0.
  bool closes(int entry) const { return items_[matrix_.items[entry]].room == 0; }

  void push_choice(int option) {
    assert(!is_live(option));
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
        has_room &= items_[matrix_.items[entry]].room >= matrix_.weights[entry];
      }
      if (!has_primary || !has_room) remove(option);
    }
  }

  const Matrix& matrix_;
  std::vector<Item> items_;
  std::vector<Load> loads_;  // by item, but empty unless the matrix has weights
  std::vector<uint64_t> live_;
  std::vector<int> chosen_;
  int live_count_, needy_count_ = 0;
  int64_t ticks_ = 0, takes_ = 0;

 private:
  void sum_weights() {
    loads_.resize(matrix_.item_count);
    for (int entry = 0; entry < matrix_.entry_count(); ++entry) {
      Load& load = loads_[matrix_.items[entry]];
      const int weight = matrix_.weights[entry];
      load.lightest = load.supply == 0 ? weight : std::min(load.lightest, weight);
      load.supply += weight;
    }
  }

  // Covers an option's items if `sign` is 1, and uncovers them if it is -1.
  void add_uses(int option, int sign) {
    for (int entry = matrix_.starts[option]; entry < matrix_.starts[option + 1]; ++entry) {
      Item& it = items_[matrix_.items[entry]];
      const int uses = matrix_.weighted ? sign * matrix_.weights[entry] : sign;
      needy_count_ += (it.need > uses) - (it.need > 0);
      it.need -= uses;
      it.room -= uses;
      assert(it.room >= 0 || matrix_.colors[entry] != 0);
    }
  }
};

}  // namespace dlx
