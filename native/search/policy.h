// Decides, from the subtrees seen so far, where a kernel and the memo pay.
//
// Nodes are grouped by their number of live options, and each group learns for itself. Work is
// in ticks, a model of nanoseconds. A decision changes the time of a search, never its result.
#pragma once

#include "kernels/subtree.h"

namespace dlx {

class Policy {
 public:
  static constexpr double kTicksPerNode = 60;
  static constexpr double kKernelLimit = 3e6;  // a kernel run cannot pause, so it must be short

  // What the kernel would cost on one node's subtree.
  struct Quote {
    int group;
    bool fits, sliced;
    double setup, per_node;
  };

  Policy(const Matrix& matrix, int vector_bytes, bool has_memo)
      : option_size_(matrix.entry_count() / (matrix.option_count() + 1.0)),
        listing_(matrix.option_count() / 128.0 + matrix.item_count / 128.0),
        savings_(has_memo ? kWarmUp : 0),
        vector_bytes_(vector_bytes),
        groups_(group_of(matrix.option_count()) + 1) {}

  Quote quote(const Residual& sets, bool sliced) const {
    const int options = sets.live_count(), words = (options + 63) / 64, items = sets.needy_count();
    const bool fits = options <= Subtree::kMaxOptions && items <= Subtree::kMaxItems;
    const double entries = options * option_size_;
    const double packing = 600 + listing_ + 15.0 * items + entries * (7 + 0.4 * words);
    if (sliced) {
      const double batch = 200 + 5 * (options + items) + 2.5 * entries;
      const double depth = 2 + items / option_size_;  // each level takes a batch, however empty
      return {group_of(options), fits, true, packing + 5 * entries + 0.7 * depth * batch,
              1.5 + 0.5 * words + batch / (8 * vector_bytes_)};
    }
    const double table_rows =
        16.0 * words * std::max(1, (items + vector_bytes_ - 1) / vector_bytes_);
    return {group_of(options), fits, false, packing + 14 * table_rows,
            3 + 2 * words + 0.2 * table_rows};
  }

  // The kernel is used where branching has lately cost more than the kernel would have. A small
  // share of its time is set aside to try branching again, which keeps that comparison current.
  bool wants_kernel(const Quote& quote) const {
    const Group& group = groups_[quote.group];
    return group.regret > 0 && group.trial_credit <= 0 && savings_ <= 0;
  }

  void ran_kernel(const Quote& quote, double ticks, bool finished) {
    Group& group = groups_[quote.group];
    group.trial_credit += kTrialShare * ticks;
    group.memo_credit += kTrialShare * ticks;
    if (!finished) group.regret = -ticks;
  }

  // After a subtree was searched by branching: its size tells what the kernel would have cost.
  void branched(const Quote& quote, double ticks, double tree_size) {
    Group& group = groups_[quote.group];
    group.memo_credit += kTrialShare * ticks;
    const double kernel = quote.setup + quote.per_node * tree_size;
    const double loss =
        kernel > kKernelLimit / 2 ? -ticks : ticks - std::min(kernel, 2 * ticks + quote.setup);
    if (group.regret > 0 && loss > 0) (savings_ > 0 ? savings_ : group.trial_credit) -= loss;
    savings_ = std::clamp(savings_, 0.0, kKernelLimit);
    group.trial_credit = std::min(group.trial_credit, quote.setup);
    group.regret = kMemory * group.regret + loss;
  }

  // A group may spend on the memo what its hits have saved, and a small share of its own time.
  bool wants_memo(const Quote& quote, double ticks) {
    Group& group = groups_[quote.group];
    group.memo_credit = std::min(group.memo_credit, 100 * kFreeLookups * ticks);
    if (group.memo_credit < -kFreeLookups * ticks) return false;
    group.memo_credit -= ticks;
    return true;
  }

  // Only branching fills the memo, so hits also pay for more trials of branching.
  void hit_memo(const Quote& quote, double tree_size) {
    Group& group = groups_[quote.group];
    const double saved = quote.per_node * tree_size;
    group.memo_credit += quote.setup + saved;
    savings_ += saved / 10;
  }

 private:
  static constexpr double kTrialShare = 0.02, kMemory = 0.9, kFreeLookups = 200;

  static constexpr double kWarmUp = 2e5;  // an empty memo has no hits, so it gets an advance

  struct Group {
    double regret = 0, trial_credit = 0, memo_credit = 0;
  };

  // Four groups for each doubling. The kernel's widths, 64 and 128, each end a group.
  static int group_of(int options) {
    const unsigned below = std::max(options - 1, 4);
    const int shift = static_cast<int>(std::bit_width(below)) - 3;
    return std::min<int>(4 * shift + (below >> shift) - 4, kGroups - 1);
  }

  static constexpr int kGroups = 64;
  double option_size_, listing_;
  double savings_;  // from hits, and not yet spent on trials
  int vector_bytes_;
  std::vector<Group> groups_;
};

}  // namespace dlx
