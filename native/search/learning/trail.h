// What the learning search has decided, what follows from that, and why.
//
// A *variable* is an option or, numbered after those, a color. An option needs each of its colors,
// which a clause says, and a color holds its item in the options' place. So every item is a sum of
// weights with two bounds. It keeps running totals, and says which literals forced a move only if a
// conflict makes the search ask. The *trail* lists the true literals in order, and each decision
// begins a new *level*.
//
// Invariants, between calls:
//   - An item's `need`, `room` and `spare` reflect exactly the first `followed_` literals.
//   - The first `needy_count_` of `needy_` are the items whose need is above 0.
//   - Every cause of a literal stands before that literal on the trail.
#pragma once

#include <climits>

#include "search/learning/clauses.h"

namespace dlx::learning {

class Trail {
 public:
  // Why a literal is true. An *excluder* is a variable that is in, and fills an item on its own.
  struct Reason {
    enum Kind { kNone, kExcluder, kItem, kClause } kind = kNone;
    int index = 0;  // the excluder's literal, the item or the clause
  };
  struct Fact {
    int level, place;
    Reason reason;
  };
  struct Entry {
    int index, weight;  // an item in a variable's row, or a variable in an item's column
  };
  struct Item {
    int64_t spare = 0;            // the weight that is not out, less the lower bound
    int need = 0, room = 1;       // the lower and the upper bound, less the weight that is in
    int heaviest = 1, place = 0;  // `place` is in needy_
  };

  explicit Trail(const Matrix& matrix)
      : clauses(matrix.option_count() + matrix.color_count),
        matrix_(matrix),
        truth_(2 * size_t(variable_count())),
        facts_(variable_count()),
        items_(matrix.item_count) {
    fill_rows();
    fill_columns();
    for (int item = 0; item < matrix.primary_count(); ++item) {
      Item& it = items_[item];
      it.need = matrix.low[item];
      it.room = matrix.high[item];
      it.spare -= it.need;
      it.place = length(needy_);
      if (it.need > 0) needy_.push_back(item);
    }
    needy_count_ = length(needy_);
    literals_.reserve(variable_count());
  }

  Clauses clauses;
  int64_t steps = 0;
  std::vector<Literal> conflict;  // after a failure: true literals that cannot hold together
  int failed_item = -1;           // the item of that failure, unless it was a clause

  int variable_count() const { return matrix_.option_count() + matrix_.color_count; }
  bool is_color(int variable) const { return variable >= matrix_.option_count(); }
  bool is_true(Literal literal) const { return truth_[literal] > 0; }
  bool is_open(int variable) const { return truth_[in(variable)] == 0; }
  const Fact& fact(Literal literal) const { return facts_[variable_of(literal)]; }
  const Item& item(int index) const { return items_[index]; }
  int level() const { return length(level_starts_); }
  std::span<const Literal> literals() const { return literals_; }
  std::span<const Literal> above(int level) const {
    return literals().subspan(level_starts_[level]);
  }
  std::span<const int> needy() const { return std::span(needy_).first(needy_count_); }
  std::span<const Entry> row(int variable) const {
    return {rows_.data() + row_starts_[variable].all, rows_.data() + row_starts_[variable + 1].all};
  }
  std::span<const Entry> demanded(int variable) const {
    return {rows_.data() + row_starts_[variable].demanded,
            rows_.data() + row_starts_[variable + 1].all};
  }
  std::span<const Entry> column(int item) const {
    return {columns_.data() + column_starts_[item], columns_.data() + column_starts_[item + 1]};
  }

  // Draws the consequences of the bounds alone. Returns false if they cannot be met.
  bool check_items() {
    for (int item = 0; item < matrix_.item_count; ++item) {
      if (!check_room(item, INT_MAX, {Reason::kItem, item}) || !check_supply(item, INT_MAX))
        return false;
    }
    return true;
  }

  void decide(Literal literal) {
    level_starts_.push_back(length(literals_));
    assign(literal, {});
  }

  void assign(Literal literal, Reason reason) {
    assert(is_open(variable_of(literal)));
    truth_[literal] = 1;
    truth_[opposite(literal)] = -1;
    facts_[variable_of(literal)] = {level(), length(literals_), reason};
    literals_.push_back(literal);
  }

  // Assigns all that follows from the trail. Returns false at a conflict.
  bool propagate() {
    while (followed_ < length(literals_)) {
      const Literal literal = literals_[followed_++];
      const int variable = variable_of(literal);
      if (!(is_out(literal) ? follow_out(variable) : follow_in(variable))) return false;
      if (!follow_clauses(opposite(literal))) return false;
    }
    return true;
  }

  // Undoes the levels above this one, which must be below the present level.
  void backtrack(int level) {
    const int kept = level_starts_[level];
    for (Literal literal : above(level)) truth_[literal] = truth_[opposite(literal)] = 0;
    while (followed_ > kept) {
      const Literal literal = literals_[--followed_];
      if (is_out(literal)) {
        for (auto [item, weight] : demanded(variable_of(literal))) items_[item].spare += weight;
        continue;
      }
      for (auto [item, weight] : row(variable_of(literal))) {
        Item& it = items_[item];
        needy_count_ += it.need <= 0 && it.need + weight > 0;
        it.need += weight;
        it.room += weight;
      }
    }
    literals_.resize(kept);
    level_starts_.resize(level);
  }

  // Sets `causes` to true literals that imply this one, which must not be a decision.
  void explain(Literal literal, std::vector<Literal>& causes) {
    const Fact& it = fact(literal);
    causes.clear();
    if (it.reason.kind == Reason::kExcluder) {
      causes.push_back(it.reason.index);
    } else if (it.reason.kind == Reason::kItem) {
      blame(it.reason.index, !is_out(literal), variable_of(literal), it.place, causes);
    } else {
      assert(it.reason.kind == Reason::kClause);
      for (Literal other : clauses[it.reason.index]) {
        if (other != literal) causes.push_back(opposite(other));
      }
    }
    steps += length(causes);
  }

 private:
  struct RowStart {
    int all, demanded;  // A row ends with the items that have a lower bound.
  };

  int low(int item) const { return item < matrix_.primary_count() ? matrix_.low[item] : 0; }
  int high(int item) const { return item < matrix_.primary_count() ? matrix_.high[item] : 1; }

  bool follow_in(int variable) {
    for (auto [item, weight] : row(variable)) {
      Item& it = items_[item];
      if (it.need > 0 && it.need <= weight) {
        const int last = needy_[--needy_count_];
        std::swap(needy_[it.place], needy_[needy_count_]);
        std::swap(it.place, items_[last].place);
      }
      it.need -= weight;
      it.room -= weight;
    }
    steps += length(row(variable));
    for (auto [item, weight] : row(variable)) {
      const bool fills_alone = weight == high(item);
      const Reason excluder{Reason::kExcluder, in(variable)}, shared{Reason::kItem, item};
      if (!check_room(item, weight, fills_alone ? excluder : shared)) return false;
    }
    return true;
  }

  bool follow_out(int variable) {
    const std::span<const Entry> entries = demanded(variable);
    bool tight = false;
    for (auto [item, weight] : entries) {
      Item& it = items_[item];
      it.spare -= weight;
      tight |= (it.spare < it.heaviest) & (it.need > 0);
    }
    steps += length(entries) + 1;
    return !tight ||
           std::ranges::all_of(entries, [&](Entry e) { return check_supply(e.index, e.weight); });
  }

  // Rules out the variables that no longer fit in an item, whose room has fallen by `step`.
  bool check_room(int item, int step, Reason reason) {
    const int room = items_[item].room;
    if (room < 0) return fail(item, false);
    if (room >= items_[item].heaviest || !matrix_.has_weight_within(item, room, step)) return true;
    for (auto [variable, weight] : column(item)) {
      if (is_open(variable) && weight > room) assign(out(variable), reason);
    }
    steps += length(column(item)) / 2;
    return true;
  }

  // Takes the variables that an item cannot do without, whose spare has fallen by `step`.
  bool check_supply(int item, int step) {
    const Item& it = items_[item];
    if (it.need <= 0 || it.spare >= it.heaviest) return true;
    if (it.spare < 0) return fail(item, true);
    if (!matrix_.has_weight_within(item, it.spare, step)) return true;
    for (auto [variable, weight] : column(item)) {
      if (is_open(variable) && weight > it.spare) assign(in(variable), {Reason::kItem, item});
    }
    steps += length(column(item)) / 2;
    return true;
  }

  bool fail(int item, bool starved) {
    conflict.clear();
    blame(item, starved, -1, followed_, conflict);
    failed_item = item;
    return false;
  }

  // Appends literals from before `place` that, with the opposite of `variable`'s, break a bound of
  // the item: the lower bound if it is `starved`, and otherwise the upper one.
  void blame(int item, bool starved, int variable, int place, std::vector<Literal>& causes) {
    int64_t allowed = starved ? -low(item) : high(item);
    for (auto [holder, weight] : column(item)) allowed += weight * (starved - (holder == variable));
    for (auto [holder, weight] : column(item)) {
      if (allowed < 0) break;
      const Literal literal = starved ? out(holder) : in(holder);
      if (!is_true(literal) || facts_[holder].place >= place) continue;
      causes.push_back(literal);
      allowed -= weight;
    }
    assert(allowed < 0);
    steps += length(column(item));
  }

  // Visits the clauses that watch a literal that has become false.
  bool follow_clauses(Literal falsified) {
    std::vector<Clauses::Watch>& watches = clauses.watching(falsified);
    steps += length(watches);
    auto kept = watches.begin();
    for (auto next = watches.begin(); next != watches.end();) {
      const Clauses::Watch watch = *kept++ = *next++;
      if (is_true(watch.blocker)) continue;
      const std::span<Literal> clause = clauses[watch.clause];
      if (clause[0] == falsified) std::swap(clause[0], clause[1]);
      const Literal first = kept[-1].blocker = clause[0];
      if (is_true(first)) continue;
      int k = 2;
      while (k < length(clause) && truth_[clause[k]] < 0) ++k;
      steps += 4 + k / 2;
      if (k < length(clause)) {
        std::swap(clause[1], clause[k]);
        clauses.watching(clause[1]).push_back(*--kept);
      } else if (truth_[first] == 0) {
        assign(first, {Reason::kClause, watch.clause});
      } else {
        watches.erase(kept, next);
        conflict.clear();
        for (Literal literal : clause) conflict.push_back(opposite(literal));
        failed_item = -1;
        return false;
      }
    }
    watches.erase(kept, watches.end());
    return true;
  }

  void fill_rows() {
    std::vector<int> colored_item(matrix_.color_count, -1);
    rows_.reserve(matrix_.entry_count() + matrix_.color_count);
    for (int option = 0; option < matrix_.option_count(); ++option) {
      const int first = matrix_.starts[option], last = matrix_.starts[option + 1];
      const int begin = length(rows_);
      for (int entry = first; entry < last; ++entry) {
        const int item = matrix_.items[entry], color = matrix_.colors[entry];
        if (color != 0) {
          colored_item[color] = item;
          clauses.add(std::array{out(option), in(matrix_.option_count() + color)},
                      Clauses::kForever);
        } else if (low(item) == 0) {
          rows_.push_back({item, matrix_.weights[entry]});
        }
      }
      row_starts_.push_back({begin, length(rows_)});
      for (int entry = first; entry < last; ++entry) {
        const int item = matrix_.items[entry];
        if (low(item) > 0) rows_.push_back({item, matrix_.weights[entry]});
      }
    }
    for (int item : colored_item) {
      const int begin = length(rows_);
      if (item >= 0) rows_.push_back({item, 1});
      row_starts_.push_back({begin, length(rows_)});
    }
    row_starts_.push_back({length(rows_), length(rows_)});
  }

  void fill_columns() {
    column_starts_.resize(matrix_.item_count + 1);
    for (auto [item, weight] : rows_) ++column_starts_[item];
    std::partial_sum(column_starts_.begin(), column_starts_.end(), column_starts_.begin());
    columns_.resize(rows_.size());
    for (int variable = variable_count() - 1; variable >= 0; --variable) {
      for (auto [item, weight] : row(variable)) {
        columns_[--column_starts_[item]] = {variable, weight};
        items_[item].spare += weight;
        items_[item].heaviest = std::max(items_[item].heaviest, weight);
      }
    }
  }

  const Matrix& matrix_;
  std::vector<int8_t> truth_;  // by literal: 1, -1, or 0 while it is open
  std::vector<Fact> facts_;    // by variable, while it is assigned
  std::vector<Item> items_;
  std::vector<Entry> rows_, columns_;
  std::vector<RowStart> row_starts_;
  std::vector<int> column_starts_, needy_, level_starts_;
  std::vector<Literal> literals_;
  int followed_ = 0, needy_count_ = 0;
};

}  // namespace dlx::learning
