// A set of options that may break the rules, and its score.
//
// An *anchor* is an item that must be covered exactly once. No two anchors share an option, and
// each always has one chosen option, as a variable has one value. Other options are just in or out.
//
// An item's *fault* is the distance of its uses from its bounds. An item with colors has a present
// color, which the latest option to enter has set, and its fault is the number of chosen options
// that disagree. The *score* is the sum of the faults and of the cost, each times its *penalty*.
//
// A *follower* is an anchor whose options hold nothing else but colors. It is a table of the
// allowed combinations of those colors, so when one of them changes, it takes its best option.
//
// Invariant: `uses`, `agreeing_`, `score` and `cost` describe the chosen options at all times. The
// lists of holders, faulty items and chosen options describe them as of the latest `commit`.
#pragma once

#include <cstdint>
#include <span>

#include "search/matrix.h"

namespace dlx::local_search {

constexpr int kNone = -1;

// A set of numbers, in an order that depends only on the calls of `set`.
class IndexedSet {
 public:
  explicit IndexedSet(int size) : places_(size, kNone) {}

  std::vector<int> members;

  // Adds or removes a number, and returns whether that changed the set.
  bool set(int number, bool is_member) {
    int& place = places_[number];
    if (is_member == (place != kNone)) return false;
    if (is_member) {
      place = length(members);
      members.push_back(number);
    } else {
      places_[members[place] = members.back()] = place;
      members.pop_back();
      place = kNone;
    }
    return true;
  }

 private:
  std::vector<int> places_;
};

class Assignment {
 public:
  struct Entry {
    int item, weight, color;
  };
  struct Item {
    int64_t uses = 0, penalty = 0;
    int low = 0, high = 1, color = 0;
  };
  struct Mark {
    int changes;
    int64_t score;
  };

  Assignment(const Matrix& matrix, const std::vector<int>& include, const std::vector<int>& exclude,
             std::vector<int> option_costs)
      : items(matrix.item_count),
        columns(matrix.item_count),
        holders(matrix.item_count),
        anchor_of(matrix.option_count(), kNone),
        chosen_at(matrix.item_count, kNone),
        costs(std::move(option_costs)),
        is_chosen(matrix.option_count()),
        is_free(matrix.option_count()),
        faulty(matrix.item_count),
        chosen(matrix.option_count()),
        matrix_(matrix),
        followers_(matrix.item_count),
        agreeing_(matrix.color_count) {
    require(length(costs) == matrix.option_count(), "one cost an option");
    read_entries();
    check(exclude);
    choose(include);
    find_free_options(exclude);
    find_anchors();
    find_followers();
    commit();
    for (int item = 0; item < matrix.item_count; ++item) faulty.set(item, fault(item) > 0);
  }

  std::vector<Item> items;
  // By item: its free options, sorted by anchor, and those of them that are chosen.
  std::vector<std::vector<int>> columns, holders;
  std::vector<int> anchors, anchor_of, chosen_at, costs;
  // An option is *free* if the subproblem neither includes it nor rules it out.
  std::vector<uint8_t> is_chosen, is_free;
  IndexedSet faulty, chosen;  // the items that have a fault, and the free options that are chosen
  int64_t score = 0;          // the change since the latest `commit`
  int64_t cost = 0, cost_penalty = 0, steps = 0;

  std::span<const Entry> row(int option) const {
    if (option == kNone) return {};
    return {entries_.data() + matrix_.starts[option], entries_.data() + matrix_.starts[option + 1]};
  }

  int64_t fault(int number) const {
    const Item& item = items[number];
    return item.color ? item.uses - agreeing_[item.color] : distance(item);
  }

  // Takes one option out and puts another in, which sets its colors. Either may be kNone.
  void replace(int leaving, int entering) {
    if (leaving != kNone) flip(leaving);
    if (entering == kNone) return;
    const int first = length(changes_) + 1;  // The changes of color follow the flip.
    enter(entering);
    for (int k = first, end = length(changes_); k < end; ++k) {
      for (int anchor : followers_[changes_[k].item]) {
        if (anchor != anchor_of[entering]) follow(anchor);
      }
    }
  }

  // Makes a solution's options the chosen ones.
  void restore(const std::vector<int>& solution) {
    for (int option : chosen.members) flip(option);
    choose(solution);
    commit();
  }

  Mark mark() const { return {length(changes_), score}; }

  // Takes back the changes since a mark.
  void undo(Mark mark) {
    for (; length(changes_) > mark.changes; changes_.pop_back()) {
      const Change& change = changes_.back();
      if (change.option == kNone) {
        items[change.item].color = change.old_color;
        continue;
      }
      const int sign = toggle(change.option);
      for (const Entry& entry : row(change.option)) {
        items[entry.item].uses += sign * entry.weight;
        if (entry.color) agreeing_[entry.color] += sign;
      }
    }
    score = mark.score;
  }

  // Makes the changes final.
  void commit() {
    for (const Change& change : changes_) {
      const int option = change.option;
      if (option == kNone || !is_free[option]) continue;
      const bool has_changed = chosen.set(option, is_chosen[option]);
      for (const Entry& entry : row(option)) {
        if (has_changed && is_chosen[option]) holders[entry.item].push_back(option);
        if (has_changed && !is_chosen[option]) std::erase(holders[entry.item], option);
        faulty.set(entry.item, fault(entry.item) > 0);
        steps += 4 + length(holders[entry.item]) / 4;
      }
    }
    changes_.clear();
    score = 0;
  }

 private:
  struct Change {
    int option, item, old_color;  // Either an option was flipped, or an item was recolored.
  };

  static int64_t distance(const Item& item) {
    return std::max<int64_t>({item.low - item.uses, item.uses - item.high, 0});
  }

  void check(const std::vector<int>& options) const {
    for (int option : options) require(0 <= option && option < length(costs), "no such option");
  }

  void choose(const std::vector<int>& options) {
    check(options);
    for (int option : options) {
      if (!is_chosen[option]) enter(option);
    }
  }

  // An entry without a color, on an item that has colors, gets a color of its own.
  void read_entries() {
    for (int item = 0; item < matrix_.primary_count(); ++item) {
      items[item].low = matrix_.low[item];
      items[item].high = matrix_.high[item];
    }
    for (int k = 0; k < matrix_.entry_count(); ++k) {
      entries_.push_back({matrix_.items[k], matrix_.weights[k], matrix_.colors[k]});
      if (matrix_.colors[k]) items[matrix_.items[k]].color = matrix_.colors[k];
    }
    for (Entry& entry : entries_) {
      if (entry.color || !items[entry.item].color) continue;
      entry.color = length(agreeing_);
      agreeing_.push_back(0);
    }
  }

  void find_free_options(const std::vector<int>& exclude) {
    const auto is_primary = [&](const Entry& e) { return e.item < matrix_.primary_count(); };
    const auto fits = [&](const Entry& e) {
      const Item& item = items[e.item];
      return e.color ? !item.uses || e.color == item.color : item.uses + e.weight <= item.high;
    };
    for (int option = 0; option < length(costs); ++option) {
      is_free[option] = !is_chosen[option] && std::ranges::any_of(row(option), is_primary) &&
                        std::ranges::all_of(row(option), fits);
    }
    for (int option : exclude) is_free[option] = false;
    for (int option = 0; option < length(costs); ++option) {
      if (!is_free[option]) continue;
      for (const Entry& entry : row(option)) columns[entry.item].push_back(option);
    }
  }

  // The first items of the first options are preferred, since users write the variable first.
  void find_anchors() {
    std::vector<uint8_t> was_tried(items.size());
    const auto is_loose = [&](int option) { return anchor_of[option] == kNone; };
    for (const Entry& entry : entries_) {
      const int item = entry.item;
      if (std::exchange(was_tried[item], true) || columns[item].empty()) continue;
      if (items[item].low != 1 || items[item].high != 1) continue;
      if (!std::ranges::all_of(columns[item], is_loose)) continue;
      anchors.push_back(item);
      for (int option : columns[item]) anchor_of[option] = item;
    }
    for (std::vector<int>& column : columns) {
      std::ranges::stable_sort(column, {}, [&](int option) { return anchor_of[option]; });
    }
  }

  void find_followers() {
    for (int anchor : anchors) {
      const auto has_only_colors = [&](int option) {
        return std::ranges::all_of(row(option),
                                   [&](Entry e) { return e.color || e.item == anchor; });
      };
      if (!std::ranges::all_of(columns[anchor], has_only_colors)) continue;
      for (int option : columns[anchor]) {
        for (const Entry& entry : row(option)) {
          std::vector<int>& list = followers_[entry.item];
          if (entry.color && (list.empty() || list.back() != anchor)) list.push_back(anchor);
        }
      }
    }
  }

  // Returns 1 if the option is now chosen, and otherwise -1.
  int toggle(int option) {
    const int sign = (is_chosen[option] ^= 1) ? 1 : -1;
    if (anchor_of[option] != kNone) chosen_at[anchor_of[option]] = sign > 0 ? option : kNone;
    cost += sign * costs[option];
    return sign;
  }

  void flip(int option) {
    const int sign = toggle(option);
    int64_t change = sign * cost_penalty * costs[option];
    for (const Entry& entry : row(option)) {
      Item& item = items[entry.item];
      if (entry.color) {
        item.uses += sign;
        agreeing_[entry.color] += sign;
        if (entry.color != item.color) change += sign * item.penalty;
      } else {
        const int64_t before = distance(item);
        item.uses += sign * entry.weight;
        change += (distance(item) - before) * item.penalty;
      }
    }
    score += change;
    steps += 3 + length(row(option));
    changes_.push_back({option, kNone, 0});
  }

  void enter(int option) {
    flip(option);
    for (const Entry& entry : row(option)) {
      Item& item = items[entry.item];
      if (entry.color == item.color) continue;
      score += (agreeing_[item.color] - agreeing_[entry.color]) * item.penalty;
      changes_.push_back({kNone, entry.item, std::exchange(item.color, entry.color)});
    }
  }

  // Gives a follower the option that scores best with the items' present colors.
  void follow(int anchor) {
    const int present = chosen_at[anchor];
    if (present == kNone) return;
    int best = present;
    int64_t least = score_of_follower(present);
    for (int option : columns[anchor]) {
      if (const int64_t own = score_of_follower(option); own < least) best = option, least = own;
    }
    steps += 2 * length(columns[anchor]);
    if (best == present) return;
    flip(present);
    flip(best);
  }

  int64_t score_of_follower(int option) const {
    int64_t sum = costs[option] * cost_penalty;
    for (const Entry& entry : row(option)) {
      sum += (entry.color != items[entry.item].color) * items[entry.item].penalty;
    }
    return sum;
  }

  const Matrix& matrix_;
  std::vector<Entry> entries_;
  std::vector<std::vector<int>> followers_;  // by item: the followers that give it a color
  std::vector<int64_t> agreeing_;            // by color: the chosen entries that have it
  std::vector<Change> changes_;
};

}  // namespace dlx::local_search
