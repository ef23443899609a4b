// Unique loops and graves. This is the twin of sudoku_tools/grading/techniques/uniqueness.py.
#pragma once

#include "sudoku/techniques/locks.h"

namespace dlx::grading {

constexpr int kLargestSubset = 7;
constexpr int kMostGraveSurcharge = 5;
constexpr int kLongLoop = 10;

// The moves that follow from a deadly pattern. It keeps the first of the easiest in `best`.
class Escapes {
 public:
  Escapes(const Position& position, Ints pattern, bool is_grave, Found& best)
      : position_(position),
        board_(position.board),
        pattern_(std::move(pattern)),
        is_grave_(is_grave),
        best_(best) {
    std::ranges::sort(pattern_);
    guardians_ = position.candidates_in(cells_of(pattern_), pattern_);
    roofs_ = cells_of(guardians_);
    for (int guardian : guardians_) digits_ |= Bits{1} << board_.digit_of[guardian];
  }

  void find() {
    require(!roofs_.empty(), "the puzzle must have exactly one solution");
    if (roofs_.size() == 1) return offer(position_.candidates_in(roofs_, guardians_), {}, 0);
    if (std::has_single_bit(digits_)) {
      offer(position_.common_peers(guardians_), {}, is_grave_);
    } else {
      find_subsets();
    }
    if (roofs_.size() == 2) find_needed_digits();
  }

 private:
  Ints cells_of(Span options) const {
    Ints cells;
    for (int option : options) cells.push_back(board_.cell_of[option]);
    sort_and_dedupe(cells);
    return cells;
  }

  void offer(Ints ruled_out, Ints items, int surcharge) {
    if (ruled_out.empty() || (best_ && best_->surcharge <= surcharge)) return;
    best_ = Move{kNone, std::move(ruled_out), std::move(items), pattern_, surcharge};
  }

  // Type 3.
  void find_subsets() {
    for (const auto& [cells, digits] : board_.naked) {
      if (!std::ranges::includes(cells, roofs_)) continue;
      Ints others, chosen;
      for (int cell : cells) {
        if (position_.count(cell) && !contains(roofs_, cell)) others.push_back(cell);
      }
      for (int k = 2; k <= kLargestSubset; ++k) {
        const int surcharge =
            is_grave_ ? std::min(k, kMostGraveSurcharge) : std::min(k - 1, length(others) - k);
        if (k > length(others)) break;
        any_group(position_, others, k - 1, k, digits_, chosen, [&, &digits = digits](Bits within) {
          Ints subset = roofs_, items = {digits[0]};
          subset.insert(subset.end(), chosen.begin(), chosen.end());
          items.insert(items.end(), chosen.begin(), chosen.end());
          const Ints kept = position_.candidates_in(subset);
          offer(position_.candidates_in(items_at(within, digits), kept), items, surcharge);
          return false;
        });
      }
    }
  }

  // Type 4.
  void find_needed_digits() {
    for (int option : position_.options(roofs_[0])) {
      if (contains(guardians_, option)) continue;
      for (int item : board_.row(option)) {
        const Span pair = position_.options(item);
        if (!board_.is_primary(item) || pair.size() != 2) continue;
        if (board_.cell_of[pair[1]] != roofs_[1] || contains(guardians_, pair[1])) continue;
        Ints kept = guardians_;
        kept.insert(kept.end(), pair.begin(), pair.end());
        offer(position_.candidates_in(roofs_, kept), {item}, is_grave_);
      }
    }
  }

  const Position& position_;
  const Board& board_;
  Ints pattern_, guardians_, roofs_;
  Bits digits_ = 0;  // of the guardians
  bool is_grave_;
  Found& best_;
};

// Extends two ways of filling the same cells with two digits, until they cover the same items.
// Invariant: covered_[item] says whether an option of other_ holds the item.
class LoopSearch {
 public:
  LoopSearch(const Position& position, int length)
      : position_(position),
        board_(position.board),
        length_(length),
        covered_(board_.matrix.item_count) {}

  Found find() {
    for (int cell = 0; cell < board_.area; ++cell) {
      if (position_.count(cell) != 2) continue;
      digits_ = position_.slots(cell);
      extend(position_.options(cell)[0], position_.options(cell)[1], 0, 0);
    }
    return best_;
  }

 private:
  void extend(int one, int other, int roofs, Bits guardians) {
    const Bits extra = position_.slots(board_.cell_of[one]) & ~digits_;
    roofs += extra != 0;
    guardians |= extra;
    if (roofs > 2 && !std::has_single_bit(guardians)) return;
    if (board_.read_cells[board_.cell_of[one]]) return;
    one_.push_back(one);
    other_.push_back(other);
    for (int item : board_.row(other)) covered_[item] = true;
    const int lacking = first_lacking();
    if (lacking == kNone && length(one_) >= length_) {
      Ints pattern = one_;
      pattern.insert(pattern.end(), other_.begin(), other_.end());
      Escapes(position_, pattern, false, best_).find();
    } else if (lacking != kNone && (length(one_) < length_ || length_ >= kLongLoop)) {
      for (int option : position_.options(lacking)) {
        if (!board_.is_candidate(option)) continue;
        const int digit = board_.digit_of[option];
        const int swapped = option - digit + std::countr_zero(digits_ ^ Bits{1} << digit);
        const auto is_covered = [&](int item) { return covered_[item]; };
        if (position_.is_live(swapped) && std::ranges::none_of(board_.row(option), is_covered)) {
          extend(swapped, option, roofs, guardians);
        }
      }
    }
    for (int item : board_.row(other)) covered_[item] = false;
    one_.pop_back();
    other_.pop_back();
  }

  int first_lacking() const {
    for (int option : one_) {
      for (int item : board_.row(option)) {
        if (!covered_[item]) return item;
      }
    }
    return kNone;
  }

  const Position& position_;
  const Board& board_;
  int length_;
  std::vector<uint8_t> covered_;
  Ints one_, other_;
  Bits digits_ = 0;
  Found best_;
};

inline Found unique_loop(const Position& position, int length) {
  return LoopSearch(position, length).find();
}

inline Found grave(const Position& position, int) {
  const Board& board = position.board;
  const int item_count = board.matrix.item_count;
  if (!board.cages.empty() || !board.automata.empty() || !board.is_primary(item_count - 1))
    return std::nullopt;
  Ints guardians;
  const auto is_crowded = [&](int option) { return position.count(board.cell_of[option]) > 2; };
  for (int item = board.area; item < item_count; ++item) {
    const Span options = position.options(item);
    if (options.size() > 2 && std::ranges::count_if(options, is_crowded) == 1) {
      guardians.push_back(*std::ranges::find_if(options, is_crowded));
    }
  }
  const auto is_in_pattern = [&](int option) { return !contains(guardians, option); };
  Ints pattern;
  for (int item = 0; item < item_count; ++item) {
    const Span options = position.options(item);
    if (!options.empty() && std::ranges::count_if(options, is_in_pattern) != 2) return std::nullopt;
    if (item < board.area)
      std::ranges::copy_if(options, std::back_inserter(pattern), is_in_pattern);
  }
  Found best;
  Escapes(position, pattern, true, best).find();
  return best;
}

}  // namespace dlx::grading
