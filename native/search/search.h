// Algorithm X as a search that can pause, and give away or describe what it has left to do.
// dlx_sudoku/search/interface.py states this interface; dancing_links.py is its specification.
//
// The top of the tree is searched on a Residual, with an explicit stack of levels. At each node
// the Policy may look the residual problem up in the Memo, or hand its whole subtree to a
// kernel. Invariant, between calls: what is left to do is the untried candidates of every level
// (and the root, until it is visited); everything else has been counted or emitted.
#pragma once

#include <optional>

#include "search/memo.h"
#include "search/policy.h"
#include "search/prices.h"
#include "targets/target.h"

namespace dlx {

class Search {
 public:
  // A subproblem, and its estimated share of the one that was started.
  struct Part {
    std::vector<int> include, exclude;
    double share;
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

  // With a memo, the search may only count. With costs, it may only enumerate. Tests reach every
  // path by saying whether to use `dense` sets and the `kernel`.
  Search(const Matrix& matrix, const Target& target, Memo* memo,
         std::optional<std::vector<double>> costs, std::optional<bool> dense,
         std::optional<bool> kernel);

  void start(std::vector<int> include, std::vector<int> exclude);

  // Each of these goes on until it is done, has found `enough`, or the time is up.
  Tally count(double seconds, uint64_t enough);
  // Skips only solutions that cost more than `ceiling`. With `patience`, it ends after trying so
  // many branches without finding a solution.
  const Solutions& enumerate(double seconds, int enough, double ceiling, int64_t patience);

  Branch branch();            // of the subproblem just started
  std::vector<Part> share();  // gives away about half of the shallowest level
  std::vector<Part> rest() const;

  bool done() const { return !at_root_ && levels_.empty() && next_found_ == length(found_); }
  bool gave_up() const { return gave_up_; }
  double remaining() const;
  int64_t nodes() const { return sets_.takes() + kernel_nodes_; }
  const Matrix& matrix() const { return matrix_; }

 private:
  struct Level {
    int first, next, end, last;  // in candidates_: next..end are untried, end..last given away
    bool exclusive, memoize;
    Residual::Mark entered, ready;  // the node itself, and the node before its next branch
    double branch_share, ticks_before, tree_size;
    Policy::Quote quote;
    Tally count;
  };

  void run(double seconds);
  bool has_enough() const;
  void try_next_branch();
  void visit(Residual::Mark since, double share);
  bool settle(Residual::Mark since);
  bool recall(const Policy::Quote& quote);
  bool run_kernel(const Policy::Quote& quote, bool memoize);
  bool list_candidates(std::vector<int>& options);
  void open_level(const Policy::Quote& quote, double share, bool memoize);
  void close_level();
  void credit(const Tally& count, double tree_size);
  void emit(int step);
  Memo::Key memo_key();
  double ticks() const;
  void describe(int depth, int from, std::vector<Part>& parts) const;

  const Matrix& matrix_;
  const Target& target_;
  Memo* memo_;
  std::optional<Prices> prices_;
  const std::unique_ptr<Residual> owned_sets_;
  Residual& sets_;
  Policy policy_;
  std::optional<bool> forced_kernel_;
  Subtree subtree_;

  std::vector<int> include_, exclude_;
  std::vector<Residual::Mark> marks_;  // before each included option that was taken, and after
  bool at_root_ = false, gave_up_ = false;
  std::vector<Level> levels_;
  std::vector<int> candidates_;

  bool listing_ = false;
  uint64_t enough_ = 0;
  double ceiling_ = 0;
  int64_t patience_ = 0, fruitless_ = 0;
  Tally total_, recalled_;
  Solutions solutions_;
  std::vector<int> found_;  // the kernel's solutions, of which next_found_ have been emitted
  int next_found_ = 0;

  std::vector<int> bounded_items_;
  std::vector<uint64_t> key_, sort_bits_;
  double other_ticks_ = 0;
  int64_t kernel_nodes_ = 0;
};

}  // namespace dlx
