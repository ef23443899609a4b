// Decides, from the subtrees seen so far, where a kernel pays.
//
// Nodes are grouped by their number of live options, and each group learns for itself. A decision
// changes the time of a search, never its result. Work is counted in *ticks*, a model of
// nanoseconds, because reading the clock at every node would cost too much.
#pragma once

#include "kernels/subtree.h"

namespace dlx {

// What each piece of work costs, in ticks. Only the ratios matter, here and to the ticks of
// SparseSets and DenseSets.
//
// To measure them again, force a kernel on with `Search(..., kernel=True)` and time each call in
// Search::run_kernel over the counting benchmarks. Fit the times to the terms of `Policy::quote` by
// least squares: the terms in `setup` from the runs with few nodes, and then those in `per_node`.
// With `kernel=False`, the time of a count less Residual::ticks gives the cost of a node.
namespace ticks {

constexpr double kNode = 60;  // Search::visit, apart from the moves on the Residual

// Subtree::load and OptionSets, which both kernels start with.
constexpr double kPacking = 600;
constexpr double kScanPerBit = 1 / 128.0;  // to pass over one option or item of the whole matrix
constexpr double kPackingPerItem = 15;     // to number it
constexpr double kPackingPerEntry = 7;     // to set its bit in its column
constexpr double kClashesPerWord =
    0.4;  // to clear one word of the options that clash with an entry

// The bitset kernel. A row is one vector of the table that gives the lengths.
constexpr double kTablePerRow = 14;  // to build the 16 sums that a row stands for
constexpr double kBitsetNode = 3;
constexpr double kBitsetNodePerWord = 2;   // to make one word of a child's live set
constexpr double kBitsetNodePerRow = 0.2;  // to add a row to the lengths

// The sliced kernel. A batch costs the same however many nodes it has.
constexpr double kListsPerEntry = 5;  // to list it by option and by column
constexpr double kBatch = 200;
constexpr double kBatchPerPlane = 5;    // to transpose an option or item, there and back
constexpr double kBatchPerEntry = 2.5;  // all the sweeps of one batch
constexpr double kSlicedNode = 1.5;
constexpr double kSlicedNodePerWord = 0.5;  // to make one word of a child's row

}  // namespace ticks

class Policy {
 public:
  // A kernel cannot pause, so it gives up after this many ticks. That keeps timeouts prompt.
  static constexpr double kKernelLimit = 3e6;

  // What a kernel would cost on one node's subtree.
  struct Quote {
    int group;
    bool fits, sliced;
    double setup, per_node;
  };

  Policy(const Matrix& matrix, int vector_bytes)
      : option_size_(matrix.entry_count() / (matrix.option_count() + 1.0)),
        scanning_(ticks::kScanPerBit * (matrix.option_count() + matrix.item_count)),
        vector_bytes_(vector_bytes),
        groups_(group_of(matrix.option_count()) + 1) {}

  Quote quote(const Residual& sets, bool sliced) const {
    using namespace ticks;
    const int options = sets.live_count(), words = (options + 63) / 64, items = sets.needy_count();
    const bool fits = options <= Subtree::kMaxOptions && items <= Subtree::kMaxItems;
    const double entries = options * option_size_;
    const double packing = kPacking + scanning_ + kPackingPerItem * items +
                           entries * (kPackingPerEntry + kClashesPerWord * words);
    if (sliced) {
      const double batch = kBatch + kBatchPerPlane * (options + items) + kBatchPerEntry * entries;
      const double depth = kExtraLevels + items / option_size_;
      const int batch_nodes = CHAR_BIT * vector_bytes_;
      return {group_of(options), fits, true,
              packing + kListsPerEntry * entries + kBatchesPerLevel * depth * batch,
              kSlicedNode + kSlicedNodePerWord * words + batch / batch_nodes};
    }
    const int vectors = std::max(1, (items + vector_bytes_ - 1) / vector_bytes_);
    const double rows = kRowsPerWord * words * vectors;
    return {group_of(options), fits, false, packing + kTablePerRow * rows,
            kBitsetNode + kBitsetNodePerWord * words + kBitsetNodePerRow * rows};
  }

  // A kernel is used where branching has lately cost more than the kernel would have. A small
  // share of its time is set aside to try branching again, which keeps that comparison current.
  bool wants_kernel(const Quote& quote) const {
    const Group& group = groups_[quote.group];
    return group.regret > 0 && group.trial_credit <= 0;
  }

  void ran_kernel(const Quote& quote, double spent, bool finished) {
    Group& group = groups_[quote.group];
    group.trial_credit += kTrialShare * spent;
    if (!finished) group.regret = -spent;
  }

  // Notes a subtree that was searched by branching. Its size tells what a kernel would have cost.
  void branched(const Quote& quote, double spent, double tree_size) {
    Group& group = groups_[quote.group];
    const double kernel = quote.setup + quote.per_node * tree_size;
    const double loss = kernel > kSafeShareOfLimit * kKernelLimit ? -spent : spent - kernel;
    if (group.regret > 0 && loss > 0) group.trial_credit -= loss;
    group.trial_credit = std::min(group.trial_credit, quote.setup);
    group.regret = kRegretKept * group.regret + loss;
  }

 private:
  // The shapes of the kernels' work. The bitset kernel has a row for every four options. A sliced
  // subtree pays for a partly empty batch at most of its levels, and its depth is about its number
  // of items over the size of an option. To check those two, count the batches in
  // SlicedSearch::run.
  static constexpr double kRowsPerWord = 16, kBatchesPerLevel = 0.7, kExtraLevels = 2;

  // How the policy learns. These are choices and not measurements. To judge another value, compare
  // the "counting" benchmarks before and after.
  static constexpr double kTrialShare = 0.02;       // of the time, for trying what seems not to pay
  static constexpr double kRegretKept = 0.9;        // so about the last ten subtrees count
  static constexpr double kSafeShareOfLimit = 0.5;  // A larger run might well give up.

  static constexpr int kGroups = 64, kGroupBits = 2, kGroupsPerDoubling = 1 << kGroupBits;

  struct Group {
    double regret = 0;        // what branching has lately cost beyond what a kernel would have
    double trial_credit = 0;  // what may be lost on trials of branching
  };

  // The leading bits of the number of options give its group. A kernel needs another word past 64
  // and past 128 options, so a group ends at each of those numbers.
  static int group_of(int options) {
    const unsigned below = std::max(options - 1, kGroupsPerDoubling);
    const int shift = static_cast<int>(std::bit_width(below)) - 1 - kGroupBits;
    return std::min<int>(kGroupsPerDoubling * (shift - 1) + int(below >> shift), kGroups - 1);
  }

  double option_size_;  // the mean number of entries
  double scanning_;     // the ticks of one pass over the matrix's options and items, as bitsets
  int vector_bytes_;
  std::vector<Group> groups_;
};

}  // namespace dlx
