// Depth-first search in a fixed order of the items. It keeps no lists of live options, so a move
// costs a few word operations, however many options it rules out. That suits large pieces.
//
// The *state* is an array of words, with a field for each item, in the given order.
// - An item with colors has the sweep's field for colors (algorithms/sweep/fields.py).
// - Any other item has a counter. It starts so that its top bit is set just when the item is full.
//
// An option's *pivot* is its earliest primary item, and the *moves* are the options sorted by their
// pivots. A solution's moves are chosen in that order. So a level of the search takes the first
// primary item that is not full, and tries each of its moves that fits. No later move covers that
// item, so the level then goes on to the next such item only if this one has enough.
#pragma once

#include <bit>
#include <tuple>

#include "search/sweep_step.h"

namespace dlx::sweep {

// A matrix as masks. It never changes, so any number of searches may share it.
struct Moves {
  // What a move does to one word. It fits if `(word + excess) & forbid` is 0, where the excess is
  // each weight less 1. The word then becomes `(word | put) + add`.
  struct Mask {
    Word forbid = 0, excess = 0, put = 0, add = 0;
    size_t word = 0;
  };
  struct Pivot {
    int first = 0, end = 0;      // its moves
    Word field = 0, enough = 1;  // It has enough if its field, within its word, is at least this.
    bool has_slack = false;      // whether it can have enough without being full
  };

  Moves(const Matrix& matrix, const std::vector<int>& order) {
    require(length(order) == matrix.item_count, "the order has each item once");
    lay_out(matrix, order);
    std::vector<std::vector<int>> by_pivot(pivots.size());
    for (int option = 0; option < matrix.option_count(); ++option) {
      int pivot = last_bit;
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        const int item = matrix.items[entry];
        if (item >= matrix.primary_count()) continue;
        pivot = matrix.weights[entry] > matrix.high[item] ? -1 : std::min(pivot, top_bit(item));
      }
      if (0 <= pivot && pivot < last_bit) by_pivot[pivot].push_back(option);
    }
    rank.assign(matrix.option_count(), -1);
    for (int bit = 0; bit <= last_bit; ++bit) {
      pivots[bit].first = length(options);
      for (int option : by_pivot[bit]) add_move(matrix, option, bit / 64);
      pivots[bit].end = length(options);
    }
  }

  std::span<const Mask> masks_of(int move) const {
    return {&masks[starts[move]], size_t(starts[move + 1] - starts[move])};
  }

  std::vector<int> options, rank;  // the option of each move; the move of each option, or -1
  std::vector<Mask> masks;
  std::vector<int> starts = {0};  // by move, in `masks`
  std::vector<Word> near, far;    // by move: what it forbids in its pivot's word and in the last
  std::vector<Pivot> pivots;      // by the top bit of the item's counter
  std::vector<Word> initial, pivot_bits;
  int last_bit = 0;  // a pivot that is never full, and has no moves. Reaching it is a solution.

 private:
  int top_bit(int item) const { return places_[item] + bits_[item] - 1; }

  void lay_out(const Matrix& matrix, const std::vector<int>& order) {
    places_ = bits_ = palette_sizes_ = std::vector<int>(matrix.item_count);
    color_numbers_.assign(matrix.color_count, -1);
    for (int entry = 0; entry < matrix.entry_count(); ++entry) {
      const int color = matrix.colors[entry];
      if (color && color_numbers_[color] < 0)
        color_numbers_[color] = palette_sizes_[matrix.items[entry]]++;
    }
    for (int item : order) {
      require(bits_.at(item) == 0, "the order has each item once");
      const unsigned high = item < matrix.primary_count() ? matrix.high[item] : 1;
      const unsigned colors = palette_sizes_[item];
      bits_[item] =
          colors ? 2 * std::bit_width((colors - 1) | 1) : std::countr_zero(std::bit_ceil(high)) + 1;
      if (last_bit % 64 + bits_[item] > 64) last_bit += 64 - last_bit % 64;
      places_[item] = std::exchange(last_bit, last_bit + bits_[item]);
    }
    pivots.resize(last_bit + 1);
    initial = pivot_bits = std::vector<Word>(last_bit / 64 + 1);
    pivot_bits.back() = Word{1} << last_bit % 64;
    for (int item = 0; item < matrix.primary_count(); ++item) {
      const int top = top_bit(item), shift = places_[item] % 64;
      const Word full = Word{1} << (bits_[item] - 1), zero = full - matrix.high[item];
      initial[top / 64] |= zero << shift;
      pivot_bits[top / 64] |= full << shift;
      pivots[top] = {0, 0, (2 * full - 1) << shift, (zero + matrix.low[item]) << shift,
                     matrix.low[item] < matrix.high[item]};
    }
  }

  void add_move(const Matrix& matrix, int option, size_t pivot_word) {
    near.push_back(0), far.push_back(0);
    for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
      const int item = matrix.items[entry], color = matrix.colors[entry];
      const size_t word = places_[item] / 64, shift = places_[item] % 64;
      auto mask = std::ranges::find(masks.begin() + starts.back(), masks.end(), word, &Mask::word);
      if (mask == masks.end()) mask = masks.insert(mask, {.word = word});
      if (palette_sizes_[item]) {
        const Word ones = (Word{1} << bits_[item]) - 1, number = color_numbers_[color];
        const Word put = color ? (number | ~number << bits_[item] / 2) & ones : ones;
        mask->forbid |= (color ? ones ^ put : ones) << shift;
        mask->put |= put << shift;
      } else {
        mask->forbid |= Word{1} << top_bit(item) % 64;
        mask->excess += Word(matrix.weights[entry] - 1) << shift;
        mask->add += Word(matrix.weights[entry]) << shift;
      }
      if (word == pivot_word) near.back() = mask->forbid;
      if (word + 1 == initial.size()) far.back() = mask->forbid;
    }
    rank[option] = length(options);
    options.push_back(option);
    starts.push_back(length(masks));
  }

  std::vector<int> places_, bits_, palette_sizes_;  // by item
  std::vector<int> color_numbers_;                  // by color: its number within its item
};

class DepthFirst {
 public:
  explicit DepthFirst(const Moves& moves)
      : moves_(moves), levels_(moves.options.size() + 1), trail_(moves.masks.size()) {}

  uint64_t nodes() const { return nodes_; }
  bool done() const { return depth_ < floor_; }

  void start(const std::vector<int>& include, const std::vector<int>& exclude) {
    floor_ = 0, depth_ = -1;
    state_ = moves_.initial;
    is_barred_.assign(moves_.options.size(), false);
    for (int option : exclude) {
      if (const int move = moves_.rank.at(option); move >= 0) is_barred_[move] = true;
    }
    for (int option : include) {
      const int move = moves_.rank.at(option);
      if (move < 0 || !fits(move)) return;
      take(move);
      is_barred_[move] = true;
    }
    open(levels_[++depth_], 0, 0);
  }

  // Goes on for this many more nodes, or until it has found `enough` solutions. Returns how many.
  uint64_t advance(uint64_t nodes, uint64_t enough) {
    uint64_t solutions = 0, visited = 0;
    int depth = depth_;
    while (depth >= floor_ && visited < nodes && solutions < enough) {
      Level& level = levels_[depth];
      const Moves::Pivot& pivot = moves_.pivots[level.pivot];
      if (level.untried) {
        level.move = level.first + std::countr_zero(level.untried);
        level.untried &= level.untried - 1;
        ++visited;
        if (!fits(level.move)) continue;
        take(level.move);
        open(levels_[++depth], level.pivot, level.move + 1);
      } else if (level.first + 64 < pivot.end) {
        open(level, level.pivot, level.first + 64);
      } else if ((state_[level.pivot / 64] & pivot.field) >= pivot.enough) {
        open(level, level.pivot + 1, 0);
      } else {
        solutions += level.pivot == moves_.last_bit;
        if (--depth >= floor_) undo(levels_[depth].move);
      }
    }
    depth_ = depth, nodes_ += visited;
    return solutions;
  }

  // The options that are chosen since the start. The move that was undone last ends a solution.
  std::vector<int> path(bool with_undone) const {
    std::vector<int> options;
    for (int k = 0; k < depth_ + with_undone; ++k)
      options.push_back(moves_.options.at(levels_[k].move));
    return options;
  }

  // For each level that may have work left: its depth, the move at which it stands, and a guess at
  // its share of the subproblem. The deepest level has not tried that move, and the others have.
  std::vector<std::tuple<int, int, double>> open_levels() const {
    std::vector<std::tuple<int, int, double>> found;
    double share = 1;
    for (int k = 0; k <= depth_; ++k) {
      const Level& level = levels_[k];
      const Moves::Pivot& pivot = moves_.pivots[level.pivot];
      const int later = std::max(pivot.end - level.first - 64, 0) + pivot.has_slack;
      const int left = std::popcount(level.untried) + later;
      share /= std::max(std::popcount(level.candidates) + later, 1);
      const int next = std::min(level.first + std::countr_zero(level.untried), pivot.end);
      if (k < floor_ || (left == 0 && k < depth_)) continue;
      found.emplace_back(k, k < depth_ ? level.move : next, share * left);
    }
    return found;
  }

  // Leaves what is left of this level, and of those above it, to another search.
  void give_up(int depth) { floor_ = std::max(floor_, std::min(depth, depth_) + 1); }

 private:
  struct Level {
    int pivot, first, move;
    Word candidates, untried;  // Of the 64 moves from `first` on: those that pass a quick test.
  };

  // Points a level at the first pivot from this bit on that is not full, and at its moves from this
  // one on. The quick test reads two words, and has no jump that depends on a move.
  void open(Level& level, unsigned from_bit, int from_move) const {
    size_t word = from_bit / 64;
    Word waiting = ~state_[word] & moves_.pivot_bits[word] & ~Word{0} << from_bit % 64;
    while (!waiting) ++word, waiting = ~state_[word] & moves_.pivot_bits[word];
    const int bit = int(64 * word) + std::countr_zero(waiting);
    const Moves::Pivot& pivot = moves_.pivots[bit];
    const int first = std::max(pivot.first, from_move);
    const Word near = state_[word], far = state_.back();
    Word untried = 0;
    for (int move = std::min(pivot.end, first + 64); move-- > first;) {
      untried = 2 * untried + (((near & moves_.near[move]) | (far & moves_.far[move])) == 0);
    }
    level.pivot = bit, level.first = first, level.candidates = level.untried = untried;
  }

  bool fits(int move) const {
    Word clash = is_barred_[move];
    for (const auto& mask : moves_.masks_of(move))
      clash |= (state_[mask.word] + mask.excess) & mask.forbid;
    return clash == 0;
  }

  void take(int move) {
    Word* saved = &trail_[moves_.starts[move]];
    for (const auto& mask : moves_.masks_of(move)) {
      Word& word = state_[mask.word];
      *saved++ = word;
      word = (word | mask.put) + mask.add;
    }
  }

  void undo(int move) {
    const Word* saved = &trail_[moves_.starts[move]];
    for (const auto& mask : moves_.masks_of(move)) state_[mask.word] = *saved++;
  }

  const Moves& moves_;
  std::vector<Level> levels_;
  std::vector<Word> state_, trail_;  // The trail has, for each mask of a chosen move, the old word.
  std::vector<char> is_barred_;
  int floor_ = 0, depth_ = -1;  // It works on the levels from `floor_` to `depth_`.
  uint64_t nodes_ = 0;
};

}  // namespace dlx::sweep
