// Locked candidates, subsets and fish. This is the twin of
// sudoku_tools/grading/techniques/locks.py.
#pragma once

#include "sudoku/position.h"

namespace dlx::grading {

// Goes on from a lock to a hidden single that it leaves, if there is one.
inline Found as_direct(const Position& position, const Move& lock) {
  const Board& board = position.board;
  const auto is_left = [&](int option) { return !contains(lock.ruled_out, option); };
  for (int option : lock.ruled_out) {
    for (int item : board.row(option)) {
      if (!board.is_primary(item) || board.kinds[item] != board.kinds[lock.items[0]]) continue;
      const Span options = position.options(item);
      if (std::ranges::count_if(options, is_left) != 1) continue;
      return Move{*std::ranges::find_if(options, is_left), {}, joined(lock.items, {{item}})};
    }
  }
  return std::nullopt;
}

inline Found lock_of(const Position& position, Span items, Span within, auto use) {
  // The options of `items` each lie in one of `within`, so a count shows if there are any more.
  int spare = 0;
  for (int item : within) spare += position.count(item);
  for (int item : items) spare -= position.count(item);
  if (spare == 0) return std::nullopt;
  Ints ruled_out = position.candidates_in(within, position.candidates_in(items));
  if (ruled_out.empty()) return std::nullopt;
  return use(Move{kNone, std::move(ruled_out), joined({items.begin(), items.end()}, within)});
}

// Whether only a candidate can cover the item, and the item's digit has lately lost a place.
inline bool needs_examining(const Position& position, int item) {
  return position.has_fresh_digit(position.board.holders[item][0]) && position.count(item) &&
         position.board.is_candidate(position.options(item).back());
}

inline Found lock_of_one(const Position& position, int scope, auto use) {
  const Board& board = position.board;
  for (int item : board.scopes.at(scope)) {
    if (!needs_examining(position, item)) continue;
    const Bits slots = position.slots(item);
    for (const auto& [other, shared] : board.overlaps[item][std::countr_zero(slots)]) {
      // One branch is mispredicted less often than two.
      if ((slots & ~shared) | Bits{position.count(other) <= position.count(item)}) continue;
      if (Found move = lock_of(position, {{item}}, {{other}}, use)) return move;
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

// Hands each lock of k items to `use`, until that makes a move of one.
inline Found any_lock(const Position& position, int scope, int k, auto use, bool only_fresh) {
  if (k == 1) return lock_of_one(position, scope, use);
  Found move;
  Ints chosen;
  for (const auto& [items, others] : position.board.families.at(scope)) {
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
      return bool(move = lock_of(position, chosen, items_at(within, others), use));
    };
    if (any_group(position, Span(small).first(smalls), k, k, 0, chosen, try_lock)) break;
  }
  return move;
}

inline Found lock(const Position& position, int scope, int k) {
  return any_lock(position, scope, k, [](Move lock) { return lock; }, true);
}

// A subset in an unchanged unit may now leave a single in another unit, so all are examined.
inline Found direct_lock(const Position& position, int scope, int k) {
  return any_lock(position, scope, k, [&](Move lock) { return as_direct(position, lock); }, false);
}

inline Found common_peer(const Position& position, int, int) {
  if (position.board.is_plain) return std::nullopt;
  for (int item : position.board.scopes[kPlaces]) {
    if (!needs_examining(position, item)) continue;
    Ints ruled_out = position.common_peers(position.options(item));
    if (!ruled_out.empty()) return Move{.ruled_out = ruled_out, .items = {item}};
  }
  return std::nullopt;
}

}  // namespace dlx::grading
