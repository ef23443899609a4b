// Locked candidates, subsets and fish. This is the twin of
// sudoku_tools/grading/techniques/locks.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

// Turns a lock into the move that a technique makes of it. If it makes none, the search goes on.
template <class Use>
concept UseOfLock = std::is_invocable_r_v<Found, Use, const Position&, Move>;

inline Found as_it_is(const Position&, Move lock) { return lock; }

inline Found as_direct(const Position& position, Move lock) {
  const Board& board = position.board;
  const auto is_left = [&](int option) { return !contains(lock.ruled_out, option); };
  for (int option : lock.ruled_out) {
    for (int item : board.row(option)) {
      if (!board.is_primary(item) || board.kinds[item] != board.kinds[lock.items[0]]) continue;
      const Span options = position.options(item);
      if (std::ranges::count_if(options, is_left) != 1) continue;
      lock.items.push_back(item);
      return Move{.placed = *std::ranges::find_if(options, is_left), .items = lock.items};
    }
  }
  return std::nullopt;
}

inline Found lock(const Position& position, Span items, Span within, UseOfLock auto use) {
  // The options of `items` each lie in one of `within`, so a count shows if there are any more.
  int spare = 0;
  for (int item : within) spare += position.count(item);
  for (int item : items) spare -= position.count(item);
  if (spare == 0) return std::nullopt;
  Move move{.ruled_out = position.candidates_in(within, position.candidates_in(items))};
  if (move.ruled_out.empty()) return std::nullopt;
  move.items.assign(items.begin(), items.end());
  move.items.insert(move.items.end(), within.begin(), within.end());
  return use(position, std::move(move));
}

// Whether only a candidate can cover the item, and the item's digit has lately lost a place.
inline bool needs_examining(const Position& position, int item) {
  return position.has_fresh_digit(position.board.holders[item][0]) && position.count(item) &&
         position.board.is_candidate(position.options(item).back());
}

inline Found lock_of_one(const Position& position, int scope, UseOfLock auto use) {
  const Board& board = position.board;
  for (int item : board.scopes.at(scope)) {
    if (!needs_examining(position, item)) continue;
    const Span options = position.options(item);
    for (int other : board.row(options[0])) {
      const auto holds_other = [&](int option) { return contains(board.row(option), other); };
      if (position.count(other) <= position.count(item)) continue;
      if (!holds_other(options.back()) || !std::ranges::all_of(options, holds_other)) continue;
      if (Found move = lock(position, {&item, 1}, {&other, 1}, use)) return move;
    }
  }
  return std::nullopt;
}

// This is quicker than std::popcount, which is a call where the processor may lack the instruction.
inline bool has_more_bits(Bits bits, int most) {
  for (int count = 0; count < most; ++count) bits &= bits - 1;
  return bits != 0;
}

// Visits each choice of `count` more items whose slots widen `within` to at most `most`, until a
// visit returns true.
inline bool any_group(const Position& position, Span items, int count, int most, Bits within,
                      Ints& chosen, auto&& visit) {
  if (count == 0) return visit(within);
  for (int place = 0; place + count <= length(items); ++place) {
    const Bits wider = within | position.slots(items[place]);
    if (has_more_bits(wider, most)) continue;
    chosen.push_back(items[place]);
    if (any_group(position, items.subspan(place + 1), count - 1, most, wider, chosen, visit)) {
      return true;
    }
    chosen.pop_back();
  }
  return false;
}

inline Ints items_at(Bits slots, Span others) {
  Ints items;
  for (; slots; slots &= slots - 1) items.push_back(others[std::countr_zero(slots)]);
  return items;
}

inline Found lock_of_k(const Position& position, const std::vector<Board::Family>& families, int k,
                       UseOfLock auto use, bool only_fresh = true) {
  Found move;
  Ints chosen;
  for (const auto& [items, others] : families) {
    const auto is_fresh = [&](int item) { return position.is_fresh(item); };
    if (only_fresh && std::ranges::none_of(items, is_fresh)) continue;
    std::array<int, kLargestSize> small;
    int open = 0, smalls = 0;
    for (int item : items) {  // This loop has no branches, which would often be mispredicted.
      const int count = position.count(item);
      small[smalls] = item;
      smalls += (count > 0) & (count <= k);
      open += count > 0;
    }
    // All the open items of a unit make a lock, but it rules nothing out.
    if (smalls < k || (open == k && length(items) == length(others))) continue;
    const auto try_lock = [&, &others = others](Bits within) {
      return bool(move = lock(position, chosen, items_at(within, others), use));
    };
    if (any_group(position, Span(small).first(smalls), k, k, 0, chosen, try_lock)) break;
  }
  return move;
}

inline Found locked_candidates(const Position& position, int scope) {
  return lock_of_one(position, scope, as_it_is);
}

inline Found naked_subset(const Position& position, int k) {
  return lock_of_k(position, position.board.naked, k, as_it_is);
}

inline Found hidden_subset(const Position& position, int k) {
  return lock_of_k(position, position.board.hidden, k, as_it_is);
}

inline Found fish(const Position& position, int k) {
  return lock_of_k(position, position.board.fish, k, as_it_is);
}

inline Found direct_locked_candidates(const Position& position, int scope) {
  return lock_of_one(position, scope, as_direct);
}

inline Found direct_hidden_subset(const Position& position, int k) {
  // A lock in an unchanged unit may now leave a single in another unit, so all are examined.
  return lock_of_k(position, position.board.hidden, k, as_direct, false);
}

inline Found common_peer(const Position& position, int scope) {
  for (int item : position.board.scopes.at(scope)) {
    if (!needs_examining(position, item)) continue;
    Ints ruled_out = position.common_peers(position.options(item));
    if (!ruled_out.empty()) return Move{.ruled_out = ruled_out, .items = {item}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
