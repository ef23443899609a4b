#include "search/search.h"

#include "search/dense_sets.h"
#include "search/sparse_sets.h"

namespace dlx {

namespace {
constexpr double kTicksPerClockCheck = 50'000;
constexpr size_t kMostEmitted = 1 << 20;  // options, in the solutions of one call
constexpr double kLargestTree = 1e30;     // the memo holds tree sizes as floats

std::unique_ptr<Residual> new_residual(const Matrix& matrix, const Target& target,
                                       std::optional<bool> dense) {
  if (dense.value_or(DenseSets::suits(matrix))) return std::make_unique<DenseSets>(matrix, target);
  return std::make_unique<SparseSets>(matrix);
}
}  // namespace

Search::Search(const Matrix& matrix, const Target& target, Memo* memo,
               std::optional<std::vector<double>> costs, std::optional<bool> dense,
               std::optional<bool> kernel)
    : matrix_(matrix),
      target_(target),
      memo_(memo),
      owned_sets_(new_residual(matrix, target, dense)),
      sets_(*owned_sets_),
      policy_(matrix, target.vector_bytes, memo != nullptr),
      forced_kernel_(kernel),
      marks_{sets_.mark()} {
  require(!memo || &memo->matrix() == &matrix, "the memo is another matrix's");
  if (costs) prices_.emplace(matrix, std::move(*costs));
  for (int item = 0; memo && item < matrix.primary_count(); ++item) {
    if (matrix.low[item] != 1 || matrix.high[item] != 1) bounded_items_.push_back(item);
  }
}

void Search::start(std::vector<int> include, std::vector<int> exclude) {
  for (const auto* options : {&include, &exclude}) {
    for (int option : *options) {
      require(0 <= option && option < matrix_.option_count(), "no such option");
    }
  }
  // Successive subproblems often begin alike, and what they share need not be redone.
  int kept = 0;
  while (kept < std::min(length(marks_) - 1, length(include)) && include[kept] == include_[kept]) {
    ++kept;
  }
  marks_.resize(kept + 1);
  sets_.undo(marks_.back());
  include_ = std::move(include);
  exclude_ = std::move(exclude);
  levels_.clear();
  candidates_.clear();
  found_.clear();
  next_found_ = 0;
  fruitless_ = 0;
  at_root_ = gave_up_ = false;
  for (int k = kept; k < length(include_); ++k) {
    if (!sets_.is_live(include_[k])) return;
    sets_.remove(include_[k]);
    sets_.take(include_[k]);
    marks_.push_back(sets_.mark());
  }
  std::sort(exclude_.begin(), exclude_.end());
  for (int option : include_) {
    if (std::binary_search(exclude_.begin(), exclude_.end(), option)) return;
  }
  for (int option : exclude_) {
    if (sets_.is_live(option)) sets_.remove(option);
  }
  at_root_ = true;
}

Tally Search::count(double seconds, uint64_t enough) {
  require(!prices_ && next_found_ == length(found_), "this search enumerates");
  listing_ = false;
  enough_ = enough;
  patience_ = 0;
  run(seconds);
  return std::exchange(total_, {});
}

const Search::Solutions& Search::enumerate(double seconds, int enough, double ceiling,
                                           int64_t patience) {
  require(!memo_, "this search counts");
  listing_ = true;
  enough_ = std::max(enough, 0);
  ceiling_ = ceiling;
  patience_ = patience;
  solutions_.options.clear();
  solutions_.ends.clear();
  run(seconds);
  total_ = {};
  return solutions_;
}

bool Search::has_enough() const {
  if (!listing_) return enough_ != UINT64_MAX && total_.reaches(enough_);
  return solutions_.ends.size() >= enough_ || solutions_.options.size() > kMostEmitted;
}

void Search::run(double seconds) {
  std::optional<Clock::time_point> deadline;  // a tiny search never reads the clock
  double next_check = ticks() + kTicksPerClockCheck;
  while (!done() && !has_enough()) {
    if (std::exchange(at_root_, false)) {
      visit({}, 1);
    } else if (next_found_ < length(found_)) {
      emit(found_[next_found_++]);
      continue;
    } else if (levels_.back().next == levels_.back().end) {
      close_level();
    } else if (patience_ > 0 && ++fruitless_ > patience_) {
      gave_up_ = true;
      levels_.clear();
    } else {
      try_next_branch();
    }
    if (ticks() > next_check) {
      if (!deadline) deadline = after(seconds);
      if (Clock::now() >= *deadline) return;
      next_check = ticks() + kTicksPerClockCheck;
    }
  }
}

void Search::try_next_branch() {
  Level& level = levels_.back();
  sets_.undo(level.ready);
  const int option = candidates_[level.next++];
  if (!level.exclusive) {
    sets_.remove(option);  // and it stays out of the later branches
    level.ready = sets_.mark();
  }
  sets_.take(option);
  visit(level.entered, level.branch_share);
}

void Search::visit(Residual::Mark since, double share) {
  other_ticks_ += Policy::kTicksPerNode;
  const int64_t takes_before = sets_.takes();
  const bool alive = settle(since);
  credit({}, static_cast<double>(1 + sets_.takes() - takes_before));
  if (!alive) return;
  if (sets_.needy_count() == 0) {
    total_.add(1);
    credit({1, {}}, 0);
    if (listing_) emit(0);
    if (sets_.live_count() == 0) return;
  }
  // From here on, only the solutions strictly below this node are in question.
  const Policy::Quote quote = policy_.quote(sets_, !listing_ && !subtree_.bounded);
  const double lookup_ticks = 80 + 4.0 * (length(sets_.live_bits()) + length(bounded_items_));
  const bool memoize = memo_ && policy_.wants_memo(quote, lookup_ticks);
  if (memoize) {
    other_ticks_ += lookup_ticks;
    if (recall(quote)) return;
  }
  // Patience is counted in branches, so that it ends at the same place on every engine.
  const bool may_use_kernel = quote.fits && !prices_ && patience_ <= 0;
  if (may_use_kernel && forced_kernel_.value_or(policy_.wants_kernel(quote)) &&
      run_kernel(quote, memoize))
    return;
  open_level(quote, share, memoize);
}

// Makes the forced moves, and prunes by cost. Returns false at a dead end.
bool Search::settle(Residual::Mark since) {
  if (!sets_.propagate(since)) return false;
  if (!prices_) return true;
  since = sets_.mark();
  return prices_->prune(sets_, ceiling_) && sets_.propagate(since);
}

bool Search::recall(const Policy::Quote& quote) {
  double tree_size = 0;
  if (!memo_->find(memo_key(), recalled_, tree_size)) return false;
  policy_.hit_memo(quote, tree_size);
  total_.add(recalled_);
  credit(recalled_, tree_size);
  return true;
}

bool Search::run_kernel(const Policy::Quote& quote, bool memoize) {
  subtree_.nodes = 0;
  const auto max_nodes = static_cast<int64_t>(Policy::kKernelLimit / quote.per_node);
  const bool finished =
      subtree_.load(matrix_, sets_) &&
      (quote.sliced && !subtree_.bounded
           ? target_.count_subtree(matrix_, sets_, subtree_, max_nodes)
           : target_.search_subtree(matrix_, sets_, subtree_, listing_, max_nodes));
  const auto tree_size = static_cast<double>(subtree_.nodes);
  const double spent = quote.setup + quote.per_node * tree_size;
  other_ticks_ += spent;
  policy_.ran_kernel(quote, spent, finished);
  if (!finished) return false;
  kernel_nodes_ += subtree_.nodes;
  const Tally count{subtree_.count, {}};
  total_.add(count);
  credit(count, tree_size);
  if (memoize) memo_->store(memo_key(), count, tree_size);
  if (listing_ && subtree_.count > 0) {
    subtree_.order_solutions(found_);
    next_found_ = 0;
  }
  return true;
}

// Appends the options to branch on. Returns whether they exclude each other.
bool Search::list_candidates(std::vector<int>& options) {
  if (sets_.needy_count() == 0) {  // a solution already: any live option extends it
    sets_.list_live(options);
    return false;
  }
  const int item = sets_.best_item(), first = length(options);
  sets_.list_holders(item, options);
  if (prices_) {
    std::stable_sort(options.begin() + first, options.end(), [&](int a, int b) {
      return prices_->reduced_cost(a) < prices_->reduced_cost(b);
    });
  }
  options.resize(options.size() - (sets_.item(item).need - 1));  // too few would follow these
  return sets_.item(item).room == 1;
}

void Search::open_level(const Policy::Quote& quote, double share, bool memoize) {
  Level& level = levels_.emplace_back();
  level.ticks_before = ticks();
  level.first = level.next = length(candidates_);
  level.exclusive = list_candidates(candidates_);
  level.end = level.last = length(candidates_);
  level.memoize = memoize;
  level.quote = quote;
  level.branch_share = share / (level.end - level.first);
  level.entered = sets_.mark();
  // Every branch would remove all of them, so do it once.
  for (int k = level.first; level.exclusive && k < level.end; ++k) sets_.remove(candidates_[k]);
  level.ready = sets_.mark();
}

void Search::close_level() {
  const Level level = std::move(levels_.back());
  levels_.pop_back();
  candidates_.resize(level.first);
  sets_.undo(level.entered);
  if (level.memoize) memo_->store(memo_key(), level.count, level.tree_size);
  policy_.branched(level.quote, ticks() - level.ticks_before, level.tree_size);
  credit(level.count, level.tree_size);
}

// Adds a finished subtree to the level above it.
void Search::credit(const Tally& count, double tree_size) {
  if (levels_.empty()) return;
  Level& level = levels_.back();
  if (memo_) level.count.add(count);
  level.tree_size = std::min(level.tree_size + tree_size, kLargestTree);
}

// Emits the chosen options, with those on the kernel's way to `step`.
void Search::emit(int step) {
  std::vector<int>& options = solutions_.options;
  const int first = length(options);
  options.insert(options.end(), sets_.chosen().begin(), sets_.chosen().end());
  for (; step != 0; step = subtree_.steps[step].parent) {
    options.push_back(subtree_.options[subtree_.steps[step].option]);
  }
  sort_bits_.resize(sets_.live_bits().size());
  if (length(sort_bits_) > 4 * (length(options) - first)) {
    std::sort(options.begin() + first, options.end());
  } else {  // through a bitset, which is several times faster
    for (int k = first; k < length(options); ++k) {
      sort_bits_[options[k] / 64] |= uint64_t{1} << (options[k] % 64);
    }
    int* out = options.data() + first;
    for (int word = 0; word < length(sort_bits_); ++word) {
      for (uint64_t bits = std::exchange(sort_bits_[word], 0); bits; bits &= bits - 1) {
        *out++ = 64 * word + std::countr_zero(bits);
      }
    }
  }
  solutions_.ends.push_back(length(options));
  fruitless_ = 0;
}

// The live options say which of the plain items are still needy, since at a node that is no dead
// end those are the ones that have any. Only the items with bounds need more.
Memo::Key Search::memo_key() {
  if (bounded_items_.empty()) return sets_.live_bits();
  key_ = sets_.live_bits();
  for (int item : bounded_items_) {
    const Residual::Item& it = sets_.item(item);
    // Room beyond the length is as good as any, and the live options show where there is none.
    const int room = it.room > 1 ? std::min(it.room, it.length) : 1;
    key_.push_back(uint64_t(std::max(it.need, 0)) << 32 | std::max(room, 1));
  }
  return key_;
}

double Search::ticks() const {
  return other_ticks_ + static_cast<double>(sets_.ticks() + (prices_ ? prices_->updates() : 0));
}

Search::Branch Search::branch() {
  Branch branch;
  if (std::exchange(at_root_, false) && sets_.propagate({})) {
    branch.solved = sets_.needy_count() == 0;
    branch.exclusive = list_candidates(branch.options);
  }
  branch.depth = length(sets_.chosen());
  return branch;
}

// Appends the subproblems that make up one level's untried candidates, from `from` on.
void Search::describe(int depth, int from, std::vector<Part>& parts) const {
  const Level& level = levels_[depth];
  if (from == level.end) return;
  Part base{include_, exclude_, level.branch_share};
  const auto exclude = [&](int begin, int end) {
    base.exclude.insert(base.exclude.end(), candidates_.begin() + begin, candidates_.begin() + end);
  };
  for (const Level& above : std::span(levels_).first(depth)) {
    base.include.push_back(candidates_[above.next - 1]);
    if (!above.exclusive) exclude(above.first, above.next - 1);
  }
  if (level.exclusive) {
    exclude(level.first, from);
    exclude(level.end, level.last);
    base.share *= level.end - from;
    parts.push_back(std::move(base));
    return;
  }
  exclude(level.first, from);
  for (int k = from; k < level.end; ++k) {
    parts.push_back(base);
    parts.back().include.push_back(candidates_[k]);
    exclude(k, k + 1);
  }
}

std::vector<Search::Part> Search::share() {
  std::vector<Part> parts;
  for (int depth = 0; depth < length(levels_); ++depth) {
    Level& level = levels_[depth];
    if (level.next == level.end) continue;
    // Branches that do not exclude each other take a subproblem each, so give only a few.
    const int half = (level.end - level.next + 1) / 2;
    const int from = level.end - (level.exclusive ? half : std::min(half, 64));
    describe(depth, from, parts);
    level.end = from;
    for (Level& partial : std::span(levels_).first(depth + 1)) partial.memoize = false;
    break;
  }
  return parts;
}

std::vector<Search::Part> Search::rest() const {
  if (at_root_) return {{include_, exclude_, 1}};
  std::vector<Part> parts;
  for (int depth = 0; depth < length(levels_); ++depth) describe(depth, levels_[depth].next, parts);
  return parts;
}

double Search::remaining() const {
  double sum = at_root_;
  for (const Level& level : levels_) sum += level.branch_share * (level.end - level.next);
  return sum;
}

}  // namespace dlx
