// Wings, and aligned pair exclusion. This is the twin of sudoku_tools/grading/techniques/wings.py.
#pragma once

#include <climits>
#include <numeric>

#include "sudoku/position.h"

namespace dlx::grading {

constexpr int kAnySize = 0;

// The cells that have two candidates, listed under each of their two digits.
class Pincers {
 public:
  explicit Pincers(const Position& position) : board_(position.board) {
    for (int cell = 0; cell < board_.area; ++cell) {
      const Span pair = position.options(cell);
      if (pair.size() != 2) continue;
      tips_.push_back({board_.digit_of[pair[0]], pair[1]});
      tips_.push_back({board_.digit_of[pair[1]], pair[0]});
    }
    std::ranges::sort(tips_);
    for (const auto& [digit, tip] : tips_) ++starts_[digit + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  // Visits a candidate, and each candidate that it leaves alone in another cell.
  void for_each_tip(int option, auto&& visit) const {
    visit(option);
    const int digit = board_.digit_of[option];
    for (int place = starts_[digit]; place < starts_[digit + 1]; ++place) {
      const int tip = tips_[place].second;
      if (board_.sees[board_.cell_of[option]][board_.cell_of[tip]]) visit(tip);
    }
  }

 private:
  const Board& board_;
  std::vector<std::pair<int, int>> tips_;  // a digit, and the candidate that is left without it
  std::array<int, kLargestSize + 1> starts_ = {};  // by digit: where its tips start
};

// One tip with this digit for each of the pivot's candidates, such that they have a common peer.
inline Ints tips_with_common_peer(const Position& position, const Pincers& pincers, int pivot,
                                  int digit) {
  const Board& board = position.board;
  Cells common = ~Cells();
  for (int option : position.options(pivot)) {
    Cells seen;
    pincers.for_each_tip(option, [&](int tip) {
      if (board.digit_of[tip] == digit) seen |= board.sees[board.cell_of[tip]];
    });
    common &= seen;
  }
  const Ints victims = position.candidates_at(digit, common);
  if (victims.empty()) return {};
  const Cells& seen = board.sees[board.cell_of[victims[0]]];
  Ints chosen;
  for (int option : position.options(pivot)) {
    chosen.push_back(INT_MAX);
    pincers.for_each_tip(option, [&](int tip) {
      if (board.digit_of[tip] == digit && seen[board.cell_of[tip]])
        chosen.back() = std::min(chosen.back(), tip);
    });
  }
  return chosen;
}

inline Found wing(const Position& position, int pivot_size) {
  const Board& board = position.board;
  const Pincers pincers(position);
  for (int pivot = 0; pivot < board.area; ++pivot) {
    const int count = position.count(pivot);
    if (count == 0 || (pivot_size != kAnySize && pivot_size != count)) continue;
    Bits digits = pivot_size == 3 ? position.slots(pivot) : ~Bits{0};
    for (int option : position.options(pivot)) {
      Bits tips = 0;
      pincers.for_each_tip(option, [&](int tip) { tips |= Bits{1} << board.digit_of[tip]; });
      if (!(digits &= tips)) break;
    }
    for (; digits; digits &= digits - 1) {
      const Ints tips = tips_with_common_peer(position, pincers, pivot, std::countr_zero(digits));
      if (tips.empty()) continue;
      return Move{.ruled_out = position.common_peers(tips), .items = {pivot}, .options = tips};
    }
  }
  return std::nullopt;
}

}  // namespace dlx::grading
