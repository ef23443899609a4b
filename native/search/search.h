// Algorithm X as a search that can pause, and give away or describe what it has left to do.
// dlx_sudoku/runtime/interface.py states this interface, and backtracking/dancing_links.py is the
// specification.
//
// The top of the tree is searched on a Residual, with an explicit stack of levels. At each node
// the Policy may hand the whole subtree to a kernel.
// Invariant, between calls: what is left to do is the untried branches of every level, the
// levels' own uncounted solutions, the part of the latest kernel run that has not been replayed,
// and the root until it is visited. Everything else has been counted, emitted or given away.
#pragma once

#include <optional>

#include "search/policy.h"
#include "search/prices.h"
#include "targets/target.h"

namespace dlx {

class Search {
 public:
  // A subproblem, and its estimated share of the one that was started.
  struct WorkUnit {
    std::vector<int> include, exclude;
    double share;
  };

  // Subproblems along one path. Each takes a prefix of both lists, and also excludes `passed`.
  struct OpenPath {
    struct Stop {
      int included, excluded;
      std::vector<int> passed;
      double share;
    };
    std::vector<int> include, exclude;
    std::vector<Stop> stops;
  };

  // The ways to go on from a node.
  struct Branch {
    std::vector<int> options;
    bool exclusive = false;  // no solution holds two of them
    bool solved = false;     // the node is a solution itself
    int depth = 0;           // options chosen so far, the forced ones too
  };

  // Solutions one after another, each in the order of the options.
  struct Solutions {
    std::vector<int> options, ends;
  };

  // With costs, the search may only enumerate. `dense` and `kernel` force those choices, for tests.
  Search(const Matrix& matrix, const Target& target, std::optional<std::vector<double>> costs,
         std::optional<bool> dense, std::optional<bool> kernel);

  void start(std::vector<int> include, std::vector<int> exclude);

  // Each of these goes on until it is done, has found `enough`, or the time is up.
  uint64_t count(double seconds, uint64_t enough);
  // Counts too, and `held` then says how many of those solutions hold each option.
  uint64_t tally(double seconds);
  const std::vector<uint64_t>& held() const { return held_; }
  // Skips only solutions that cost more than `ceiling`.
  const Solutions& enumerate(double seconds, int enough, double ceiling);

  // Makes the forced moves of the subproblem just started, and describes the choice there.
  Branch branch();
  // A lower bound on the costs in the subproblem just started, which it thereby ends.
  double lower_bound();
  // The price of each item in that bound.
  std::vector<double> prices() const { return prices_.value().by_item(); }
  // The options that no solution under the ceiling holds, by the prices of the subproblem just
  // started, which it thereby ends.
  std::vector<int> too_costly(double ceiling);
  // Gives away about half of the untried branches of the shallowest level that has any.
  std::vector<WorkUnit> share();
  // Describes all that is left to count.
  OpenPath rest() const;

  // `enumerate` takes no branch while branches() is at least this. `start` lifts the limit.
  uint64_t pause_at = UINT64_MAX;
  uint64_t branches() const { return branches_; }
  bool paused() const { return paused_; }

  bool done() const { return !at_root_ && levels_.empty() && found_.empty(); }
  double remaining() const;
  int64_t nodes() const { return sets_.takes() + kernel_nodes_; }
  double ticks() const;  // the work so far (see policy.h)
  const Matrix& matrix() const { return matrix_; }

 private:
  static constexpr int kNoItem = -1;

  // A node whose branches are being tried. Their options are in candidates_, from `first` to `end`.
  // Those before `next` have been tried or given away. Those before `removed` are out of the later
  // branches, and the last of them is the one being tried.
  struct Level {
    int item;   // what it branches on, or kNoItem if the node is a solution
    int width;  // how many branches it has, at most
    int first, removed, next, end;
    bool unlisted;   // More branches follow those that are listed.
    bool exclusive;  // No solution holds two of its options.
    // The node is a solution that `count` has yet to count. It does so last, so that what is left
    // of the level is always one subproblem.
    bool uncounted;
    Residual::Mark entered, ready;  // the node itself, and the node before its next branch
    double branch_share, ticks_before, tree_size;
    Policy::Quote quote;

    bool has_branch() const { return next < end || unlisted; }
    int current() const { return std::max(removed - 1, first); }
    double share_left() const { return has_branch() ? branch_share * (width - (next - first)) : 0; }
  };

  void run(double seconds);
  bool has_enough() const;
  bool advance_to(uint64_t branches);
  void replay_kernel();
  void try_next_branch();
  void visit(Residual::Mark since, double share);
  bool search_below(double share);
  bool settle(Residual::Mark since);
  bool run_kernel(const Policy::Quote& quote);
  bool list_candidates(int item, int most, std::vector<int>& options);
  void list_more(Level& level);
  void open_level(const Policy::Quote& quote, double share);
  void close_level();
  void add_to_tree(double nodes);
  void emit(int step);
  void hold_chosen(uint64_t solutions);
  void descend(int depth, std::vector<int>& include, std::vector<int>& exclude) const;

  const Matrix& matrix_;
  const Target& target_;
  std::optional<Prices> prices_;
  const std::unique_ptr<Residual> owned_sets_;
  Residual& sets_;
  Policy policy_;
  std::optional<bool> forced_kernel_;
  Subtree subtree_;

  std::vector<int> include_, exclude_;
  std::vector<Residual::Mark> marks_;  // before each included option that was taken, and after
  bool at_root_ = false, paused_ = false;
  uint64_t branches_ = 0;
  std::vector<Level> levels_;
  std::vector<int> candidates_;
  std::vector<double> candidate_bounds_;  // with costs: a lower bound for each candidate's branch

  bool listing_ = false, tallying_ = false;  // A tally is a listing that emits no solution.
  uint64_t enough_ = 0;
  double ceiling_ = 0;
  uint64_t total_ = 0;
  std::vector<uint64_t> held_;
  Solutions solutions_;
  // The solutions of the latest kernel run, then its end as step 0. Empty once all are replayed.
  std::vector<Subtree::Found> found_;
  int next_found_ = 0;
  uint64_t branches_before_kernel_ = 0;

  std::vector<uint64_t> sort_bits_;
  double other_ticks_ = 0;
  int64_t kernel_nodes_ = 0;
};

}  // namespace dlx
