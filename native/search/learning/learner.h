// The learning search: decide, follow the consequences, and learn from each conflict.
// dlx_sudoku/search/algorithms/learning/ is the plain form of the method. This adds the techniques
// of the SAT solvers Chaff, MiniSat and Glucose. Work is counted in *steps* of a few nanoseconds.
//
// Invariant: every clause holds in every solution that has not been returned yet.
#pragma once

#include <optional>

#include "search/learning/analysis.h"
#include "search/learning/decisions.h"

namespace dlx::learning {

// When to start again from level 0, and which of the two ways to choose has its turn.
//
// The turns grow ever longer. Choosing by item restarts on Luby's sequence, 1, 1, 2, 1, 1, 2, 4,
// and so on. Choosing by variable restarts when its recent clauses have more glue than usual.
class Schedule {
 public:
  explicit Schedule(int64_t first_turn) : turn_(first_turn), turn_end_(first_turn) {}

  bool by_item = true;

  void note_conflict(int glue) {
    ++conflicts_since_;
    recent_glue_ += (glue - recent_glue_) / kRecentConflicts;
    usual_glue_ += (glue - usual_glue_) / (averaged_ = std::min(averaged_ + 1, kUsualConflicts));
  }

  // Whether to restart now. The caller must do so if it is.
  bool calls_for_restart(int64_t steps) {
    if (steps > turn_end_) {
      by_item = !by_item;
      if (by_item) turn_ *= 2;
      turn_end_ = steps + turn_;
    } else if (by_item) {
      if (conflicts_since_ < kLubyUnit * luby_) return false;
      const bool ends_run = (luby_runs_ & -luby_runs_) == luby_;  // Knuth's recurrence
      luby_runs_ += ends_run;
      luby_ = ends_run ? 1 : 2 * luby_;
    } else if (conflicts_since_ < kFewestConflicts || recent_glue_ <= kGlueMargin * usual_glue_) {
      return false;
    }
    conflicts_since_ = 0;
    return true;
  }

 private:
  static constexpr int64_t kLubyUnit = 32, kFewestConflicts = 10;
  static constexpr int kRecentConflicts = 32, kUsualConflicts = 4096;
  static constexpr double kGlueMargin = 1.1;

  int64_t turn_, turn_end_;
  int64_t conflicts_since_ = 0, luby_runs_ = 1, luby_ = 1;
  double recent_glue_ = 0, usual_glue_ = 0;
  int averaged_ = 0;
};

class Learner {
 public:
  // At first, the learned clauses are halved every `forget_every` conflicts, and each way to choose
  // has a turn of `first_turn` steps.
  Learner(const Matrix& matrix, const std::vector<int>& include, const std::vector<int>& exclude,
          int forget_every, int first_turn)
      : matrix_(matrix),
        trail_(matrix),
        chooser_(trail_, matrix.item_count),
        analysis_(trail_, matrix.item_count),
        schedule_(first_turn),
        forget_every_(forget_every),
        next_forgetting_(forget_every) {
    for (const auto* options : {&include, &exclude}) {
      for (int option : *options) {
        require(0 <= option && option < matrix.option_count(), "no such option");
        insist(options == &include ? in(option) : out(option));
      }
    }
    for (int option = 0; option < matrix.option_count(); ++option) {
      const auto is_primary = [&](Trail::Entry e) { return e.index < matrix.primary_count(); };
      if (std::ranges::none_of(trail_.row(option), is_primary)) insist(out(option));
    }
    done_ = done_ || !trail_.check_items();
  }
  Learner(const Learner&) = delete;  // Its parts refer to its trail.

  bool done() const { return done_; }
  int64_t steps() const { return trail_.steps; }
  int64_t conflicts() const { return conflicts_; }
  int64_t decisions() const { return decisions_; }

  // Searches until `steps` reaches `until`, or it is done, or it has a new solution to return.
  std::optional<std::vector<int>> advance(int64_t until) {
    while (!done_ && trail_.steps < until) {
      if (!trail_.propagate()) {
        learn();
      } else if (!trail_.needy().empty()) {
        restart_if_due();
        ++decisions_;
        trail_.decide(schedule_.by_item ? chooser_.by_item() : chooser_.by_variable());
      } else if (!leave_one_out()) {
        return take_solution();
      }
    }
    return std::nullopt;
  }

 private:
  static constexpr int kMostLearnedLiterals = 1 << 23;

  void insist(Literal literal) {
    if (trail_.is_open(variable_of(literal))) trail_.assign(literal, {});
    done_ |= !trail_.is_true(literal);
  }

  void backtrack(int level) {
    if (level == trail_.level()) return;
    chooser_.note_undone(trail_.above(level));
    trail_.backtrack(level);
    first_open_ = 0;
  }

  void learn() {
    done_ = trail_.level() == 0;
    if (done_) return;
    ++conflicts_;
    analysis_.learn();
    chooser_.note_conflict(analysis_.items, analysis_.variables);
    schedule_.note_conflict(analysis_.glue);
    backtrack(analysis_.level);
    Trail::Reason reason;
    if (length(analysis_.clause) > 1) {
      reason = {Trail::Reason::kClause, trail_.clauses.add(analysis_.clause, analysis_.glue)};
    }
    trail_.assign(analysis_.clause[0], reason);
  }

  // Clauses are forgotten only at level 0, where none is needed as a reason.
  void restart_if_due() {
    if (conflicts_ >= next_forgetting_ ||
        trail_.clauses.learned_literals() > kMostLearnedLiterals) {
      backtrack(0);
      trail_.clauses.forget();
      next_forgetting_ = conflicts_ + int64_t(forget_every_ * std::sqrt(++forgettings_ + 1));
    }
    if (schedule_.calls_for_restart(trail_.steps)) {
      backtrack(0);
      chooser_.forget_best();
    }
  }

  // With every need met, decides against the first open option. Returns false if there is none.
  bool leave_one_out() {
    for (; first_open_ < matrix_.option_count(); ++first_open_, ++trail_.steps) {
      if (!trail_.is_open(first_open_)) continue;
      trail_.decide(out(first_open_));
      return true;
    }
    return false;
  }

  // Returns the solution on the trail, and adds a clause that forbids it: any other solution lacks
  // one of this one's options, or has another that fits beside them.
  std::vector<int> take_solution() {
    std::vector<int> solution;
    std::vector<Literal> clause;
    // A secondary item may be full of a color that no chosen option needs.
    const auto fits = [&](Trail::Entry e) {
      return e.index >= matrix_.primary_count() || e.weight <= trail_.item(e.index).room;
    };
    for (int option = 0; option < matrix_.option_count(); ++option) {
      const bool chosen = trail_.is_true(in(option));
      if (chosen) solution.push_back(option);
      if (trail_.fact(in(option)).level == 0) continue;
      if (chosen || std::ranges::all_of(trail_.row(option), fits)) {
        clause.push_back(chosen ? out(option) : in(option));
      }
    }
    backtrack(0);
    done_ = clause.empty();
    if (length(clause) == 1) trail_.assign(clause[0], {});
    if (length(clause) > 1) trail_.clauses.add(clause, Clauses::kForever);
    return solution;
  }

  const Matrix& matrix_;
  Trail trail_;
  Decisions chooser_;
  ConflictAnalysis analysis_;
  Schedule schedule_;
  bool done_ = false;
  int first_open_ = 0;  // No option before this one is open.
  int forget_every_, forgettings_ = 0;
  int64_t conflicts_ = 0, decisions_ = 0, next_forgetting_;
};

}  // namespace dlx::learning
