// Turns a conflict into a clause that keeps the search from meeting it again.
//
// *Blame* the conflict's literals. Replace the latest by its causes, until just one literal of the
// present level is left (the "first unique implication point"). The blamed literals cannot all be
// true, and the clause says so. It is then shortened: a chosen option stands in for those that it
// ruled out, and a literal that follows from the others is dropped.
//
// Invariant: between calls, no variable or item is marked.
#pragma once

#include "search/learning/trail.h"

namespace dlx::learning {

class ConflictAnalysis {
 public:
  ConflictAnalysis(Trail& trail, int item_count)
      : trail_(trail), marks_(trail.variable_count()), item_marks_(item_count) {}

  std::vector<Literal> clause;        // The first literal is forced once the search is at `level`.
  int level = 0, glue = 0;            // `glue` is the number of levels among its literals.
  std::vector<int> items, variables;  // those that the conflict involved

  // Learns from the trail's conflict, which must be above level 0.
  void learn() {
    items.clear();
    variables.clear();
    earlier_.clear();
    clause.assign(1, opposite(trace_back()));
    name_shared_excluders();
    for (Literal literal : earlier_) {
      if (!is_redundant(literal)) clause.push_back(opposite(literal));
    }
    measure();
    for (int variable : variables) marks_[variable] = kUnmarked;
    for (int item : items) item_marks_[item] = false;
  }

 private:
  using Reason = Trail::Reason;
  enum Mark : char { kUnmarked, kBlamed, kExcluderOfOne };

  bool is_blamed(Literal literal) const { return marks_[variable_of(literal)] == kBlamed; }

  void blame(Literal literal) {
    marks_[variable_of(literal)] = kBlamed;
    variables.push_back(variable_of(literal));
  }

  void involve(int item) {
    if (item >= 0 && !std::exchange(item_marks_[item], true)) items.push_back(item);
  }

  // Replaces literals of the present level by their causes until one is left, and returns that.
  Literal trace_back() {
    causes_ = trail_.conflict;
    involve(trail_.failed_item);
    for (int pending = 0, place = length(trail_.literals());;) {
      for (Literal given : causes_) {
        const Literal cause = generalized(given);
        if (is_blamed(cause) || trail_.fact(cause).level == 0) continue;
        blame(cause);
        if (trail_.fact(cause).level == trail_.level()) {
          ++pending;
        } else {
          earlier_.push_back(cause);
        }
      }
      assert(pending > 0);
      Literal latest = trail_.literals()[--place];
      while (!is_blamed(latest)) latest = trail_.literals()[--place];
      if (--pending == 0) return latest;
      const Reason reason = trail_.fact(latest).reason;
      if (reason.kind == Reason::kItem) involve(reason.index);
      trail_.explain(latest, causes_);
    }
  }

  // If an option is out because one of its colors is, returns that color, which explains many.
  Literal generalized(Literal literal) {
    const auto [its_level, place, reason] = trail_.fact(literal);
    const bool is_earlier = 0 < its_level && its_level < trail_.level();
    if (reason.kind != Reason::kClause || !is_out(literal) || !is_earlier) return literal;
    const std::span<const Literal> forcing = trail_.clauses[reason.index];
    assert(forcing[0] == literal);
    const Literal other = forcing[1];
    const bool is_color = !is_out(other) && trail_.is_color(variable_of(other));
    return forcing.size() == 2 && is_color ? opposite(other) : literal;
  }

  // Blames a chosen option in place of two or more options that it has ruled out.
  void name_shared_excluders() {
    causes_.clear();
    for (int k = 0, end = length(earlier_); k < end; ++k) {
      const auto [kind, excluder] = trail_.fact(earlier_[k]).reason;
      if (kind != Reason::kExcluder || is_blamed(excluder)) continue;
      if (std::exchange(marks_[variable_of(excluder)], kExcluderOfOne) == kExcluderOfOne) {
        blame(excluder);
        earlier_.push_back(excluder);
      } else {
        causes_.push_back(excluder);
      }
    }
    for (Literal excluder : causes_) {
      if (!is_blamed(excluder)) marks_[variable_of(excluder)] = kUnmarked;
    }
  }

  bool has_blamed_excluder(Literal literal) const {
    const Reason reason = trail_.fact(literal).reason;
    return reason.kind == Reason::kExcluder && is_blamed(reason.index);
  }

  // Whether a literal follows from the others that are blamed.
  bool is_redundant(Literal literal) {
    if (trail_.fact(literal).reason.kind == Reason::kNone) return false;
    trail_.explain(literal, causes_);
    return std::ranges::all_of(causes_, [&](Literal cause) {
      return is_blamed(cause) || trail_.fact(cause).level == 0 || has_blamed_excluder(cause);
    });
  }

  // Sets the level and the glue, and puts a literal of that level second, to be watched.
  void measure() {
    level = 0;
    glue = 1;
    level_marks_.assign(trail_.level(), false);
    for (int k = 1; k < length(clause); ++k) {
      const int its_level = trail_.fact(clause[k]).level;
      glue += !std::exchange(level_marks_[its_level], true);
      if (its_level > level) {
        level = its_level;
        std::swap(clause[1], clause[k]);
      }
    }
  }

  Trail& trail_;
  std::vector<Mark> marks_;  // by variable
  std::vector<char> item_marks_, level_marks_;
  std::vector<Literal> earlier_, causes_;  // `earlier_` are the blamed literals of lower levels.
};

}  // namespace dlx::learning
