// Unique loops and graves. This is the twin of sudoku_tools/grading/techniques/uniqueness.py.
#pragma once

#include "sudoku/techniques/locks.h"

namespace dlx::grading {

constexpr int kLargestSubset = 7;
constexpr int kMostGraveSurcharge = 5;
constexpr int kLongLoop = 10;

inline Ints cells_of(const Board& board, Ints options) {
  for (int& option : options) option = board.cell_of[option];
  return sorted_set(std::move(options));
}

// Offers the moves of type 3, where the guardians have the digits `extra`.
inline void offer_subsets(const Position& position, const Ints& roofs, Bits extra, bool is_grave,
                          auto offer) {
  for (const auto& [cells, digits] : position.board.families[kCells]) {
    if (!std::ranges::includes(cells, roofs)) continue;
    Ints others = cells, chosen;
    std::erase_if(others, [&](int cell) { return !position.count(cell) || contains(roofs, cell); });
    for (int k = 2; k <= std::min(kLargestSubset, length(others)); ++k) {
      const int surcharge =
          is_grave ? std::min(k, kMostGraveSurcharge) : std::min(k - 1, length(others) - k);
      any_group(position, others, k - 1, k, extra, chosen, [&, &digits = digits](Bits within) {
        const Ints kept = position.candidates_in(joined(roofs, chosen));
        offer(position.candidates_in(items_at(within, digits), kept), joined({digits[0]}, chosen),
              surcharge);
        return false;
      });
    }
  }
}

// Of the moves that follow from a deadly pattern, keeps the first of the easiest in `best`.
inline void find_escapes(const Position& position, const Ints& pattern, bool is_grave,
                         Found& best) {
  const auto offer = [&](Ints ruled_out, Ints items, int surcharge) {
    if (ruled_out.empty() || (best && best->surcharge <= surcharge)) return;
    best = Move{kNone, std::move(ruled_out), std::move(items), sorted_set(pattern), surcharge};
  };
  const Board& board = position.board;
  const Ints guardians = position.candidates_in(cells_of(board, pattern), pattern);
  const Ints roofs = cells_of(board, guardians);
  require(!roofs.empty(), "the puzzle must have exactly one solution");
  if (roofs.size() == 1) return offer(position.candidates_in(roofs, guardians), {}, 0);
  Bits extra = 0;
  for (int guardian : guardians) extra |= Bits{1} << board.digit_of[guardian];
  if (std::has_single_bit(extra)) {
    offer(position.common_peers(guardians), {}, is_grave);
  } else {
    offer_subsets(position, roofs, extra, is_grave, offer);
  }
  if (roofs.size() > 2) return;
  for (int option : position.candidates_in({{roofs[0]}}, guardians)) {  // type 4
    for (int item : board.row(option)) {
      const Span pair = position.options(item);
      if (!board.is_primary(item) || pair.size() != 2) continue;
      if (board.cell_of[pair[1]] != roofs[1] || contains(guardians, pair[1])) continue;
      offer(position.candidates_in(roofs, joined(guardians, pair)), {item}, is_grave);
    }
  }
}

// Extends two ways of filling the same cells with two digits, until they cover the same items.
struct LoopSearch {
  const Position& position;
  int wanted;  // the loop's length
  const Board& board = position.board;
  Ints covered = Ints(board.matrix.item_count);  // by item: whether an option of `others` holds it
  Ints ones = {}, others = {};
  Found best = {};

  void extend(int one, int other, int roofs, Bits guardians) {
    const Bits digits = Bits{1} << board.digit_of[one] | Bits{1} << board.digit_of[other];
    const Bits extra = position.slots(board.cell_of[one]) & ~digits;
    roofs += extra != 0;
    guardians |= extra;
    if ((roofs > 2 && has_more_bits(guardians, 1)) || board.is_read[board.cell_of[one]]) return;
    ones.push_back(one);
    others.push_back(other);
    for (int item : board.row(other)) covered[item] = true;
    const int lacking = first_lacking();
    if (lacking == kNone && length(ones) >= wanted) {
      find_escapes(position, joined(ones, others), false, best);
    } else if (lacking != kNone && (length(ones) < wanted || wanted >= kLongLoop)) {
      for (int option : position.options(lacking)) {
        const int digit = board.digit_of[option];
        const int swapped = option - digit + std::countr_zero(digits ^ Bits{1} << digit);
        if (!board.is_candidate(option) || !position.is_live(swapped)) continue;
        const auto is_free = [&](int item) { return !covered[item]; };
        if (std::ranges::all_of(board.row(option), is_free))
          extend(swapped, option, roofs, guardians);
      }
    }
    for (int item : board.row(other)) covered[item] = false;
    ones.pop_back();
    others.pop_back();
  }

  int first_lacking() const {
    for (int option : ones) {
      for (int item : board.row(option)) {
        if (!covered[item]) return item;
      }
    }
    return kNone;
  }
};

inline Found unique_loop(const Position& position, int, int length) {
  LoopSearch search{position, length};
  for (int cell = 0; cell < position.board.area; ++cell) {
    const Span pair = position.options(cell);
    if (pair.size() == 2) search.extend(pair[0], pair[1], 0, 0);
  }
  return search.best;
}

inline Found grave(const Position& position, int, int) {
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
  find_escapes(position, pattern, true, best);
  return best;
}

}  // namespace dlx::grading
