#include "search/search.h"

#include "search/dense_sets.h"
#include "search/sparse_sets.h"

namespace dlx {

namespace {
constexpr double kTicksPerClockCheck = 50'000;
constexpr double kTicksToSortOption = 100;
constexpr size_t kMostEmitted = 1 << 20;  // options, in the solutions of one call
// A level whose options do not exclude each other lists only this many at a time. Full lists would
// take quadratic memory, where one item takes many options.
constexpr int kListedAhead = 64;

std::unique_ptr<Residual> new_residual(const Matrix& matrix, const Target& target,
                                       std::optional<bool> dense) {
  if (matrix.weighted) return std::make_unique<SparseSets<true>>(matrix);
  if (dense.value_or(DenseSets::suits(matrix))) return std::make_unique<DenseSets>(matrix, target);
  return std::make_unique<SparseSets<false>>(matrix);
}
}  // namespace

Search::Search(const Matrix& matrix, const Target& target, std::optional<std::vector<double>> costs,
               std::optional<bool> dense, std::optional<bool> kernel)
    : matrix_(matrix),
      target_(target),
      owned_sets_(new_residual(matrix, target, dense)),
      sets_(*owned_sets_),
      policy_(matrix, target.vector_bytes),
      forced_kernel_(kernel),
      marks_{sets_.mark()} {
  if (costs) prices_.emplace(matrix, *costs);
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
  branches_ = 0;
  pause_at = UINT64_MAX;
  at_root_ = paused_ = false;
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

uint64_t Search::count(double seconds, uint64_t enough) {
  require(!prices_ && (at_root_ || done() || !listing_), "this search enumerates");
  listing_ = tallying_ = false;
  enough_ = enough;
  run(seconds);
  return std::exchange(total_, 0);
}

uint64_t Search::tally(double seconds) {
  require(!prices_ && (at_root_ || done() || tallying_), "this search does not tally");
  held_.assign(matrix_.option_count(), 0);
  listing_ = tallying_ = true;
  enough_ = UINT64_MAX;
  run(seconds);
  return std::exchange(total_, 0);
}

const Search::Solutions& Search::enumerate(double seconds, int enough, double ceiling) {
  require(at_root_ || done() || (listing_ && !tallying_), "this search counts");
  listing_ = true;
  tallying_ = false;
  enough_ = std::max(enough, 0);
  ceiling_ = ceiling;
  solutions_.options.clear();
  solutions_.ends.clear();
  run(seconds);
  total_ = 0;
  return solutions_;
}

bool Search::has_enough() const {
  if (!listing_ || tallying_) return total_ >= enough_;
  return solutions_.ends.size() >= enough_ || solutions_.options.size() > kMostEmitted;
}

void Search::run(double seconds) {
  std::optional<Clock::time_point> deadline;  // a tiny search never reads the clock
  double next_check = ticks() + kTicksPerClockCheck;
  paused_ = false;
  while (!done() && !has_enough() && !paused_) {
    if (std::exchange(at_root_, false)) {
      visit({}, 1);
    } else if (!found_.empty()) {
      replay_kernel();
      continue;
    } else if (!levels_.back().has_branch()) {
      close_level();
    } else if (!listing_ || advance_to(branches_ + 1)) {
      try_next_branch();
    }
    if (ticks() > next_check) {
      if (!deadline) deadline = after(seconds);
      if (Clock::now() >= *deadline) return;
      next_check = ticks() + kTicksPerClockCheck;
    }
  }
}

// Counts branches up to this number, or pauses on the way and returns false.
bool Search::advance_to(uint64_t branches) {
  assert(branches >= branches_);
  branches_ = std::clamp(pause_at, branches_, branches);
  paused_ = branches_ < branches;
  return !paused_;
}

// A kernel searches its whole subtree at once. Its results are then handed out as if its branches
// were being taken one by one, so that a pause falls at the same place with any kernel or none.
void Search::replay_kernel() {
  const Subtree::Found found = found_[next_found_];
  if (!advance_to(branches_before_kernel_ + found.branches)) return;
  if (++next_found_ < length(found_)) {
    emit(found.step);
  } else {
    found_.clear();
  }
}

void Search::try_next_branch() {
  Level& level = levels_.back();
  sets_.undo(level.ready);
  if (!level.exclusive) {
    while (level.removed < level.next) sets_.remove(candidates_[level.removed++]);  // given away
    if (level.next == level.end) list_more(level);
    sets_.remove(candidates_[level.next]);  // It stays out of the later branches.
    level.ready = sets_.mark();
  }
  assert(level.next < level.end);
  level.removed = ++level.next;
  if (prices_ && candidate_bounds_[level.current()] > ceiling_) return;  // The ceiling has fallen.
  if (prices_) prices_->restore(length(levels_));
  sets_.take(candidates_[level.current()]);
  visit(level.entered, level.branch_share);
}

void Search::visit(Residual::Mark since, double share) {
  other_ticks_ += ticks::kNode;
  const int64_t takes_before = sets_.takes();
  const bool alive = settle(since);
  const bool solved = alive && sets_.needy_count() == 0;
  add_to_tree(static_cast<double>(1 + sets_.takes() - takes_before));
  if (!alive) return;
  if (solved && listing_) tallying_ ? hold_chosen(1) : emit(0);
  const bool opened = sets_.live_count() > 0 && search_below(share);
  if (solved && (listing_ || !opened)) ++total_;
}

// Settles the solutions strictly below a node by a kernel, or else opens a level for them.
// Returns whether it opened one.
bool Search::search_below(double share) {
  const Policy::Quote quote = policy_.quote(sets_, !listing_ && !subtree_.bounded);
  const bool may_use_kernel = quote.fits && !prices_;
  if (may_use_kernel && forced_kernel_.value_or(policy_.wants_kernel(quote)) && run_kernel(quote))
    return false;
  open_level(quote, share);
  return true;
}

// Makes the forced moves, and prunes by cost. Returns false at a dead end.
bool Search::settle(Residual::Mark since) {
  if (!sets_.propagate(since)) return false;
  if (!prices_) return true;
  since = sets_.mark();
  return prices_->prune(sets_, ceiling_) && sets_.propagate(since);
}

bool Search::run_kernel(const Policy::Quote& quote) {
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
  total_ += subtree_.count;
  add_to_tree(tree_size);
  if (tallying_) {
    if (subtree_.count > 0) subtree_.tally(held_);
    hold_chosen(subtree_.count);
  } else if (listing_) {
    if (subtree_.count > 0) subtree_.order_solutions(found_);
    found_.push_back({0, static_cast<int>(subtree_.nodes - subtree_.forced_moves)});
    next_found_ = 0;
    branches_before_kernel_ = branches_;
  }
  return true;
}

// Appends the options of the first `most` branches on an item. Returns whether more follow.
bool Search::list_candidates(int item, int most, std::vector<int>& options) {
  const int first = length(options);
  const int enough = prices_ ? INT_MAX : most + 1;
  if (item == kNoItem) {  // The node is a solution already, and any live option extends it.
    sets_.list_live(options, enough);
  } else {
    sets_.list_holders(item, enough, options);
  }
  if (prices_) {
    other_ticks_ += kTicksToSortOption * (length(options) - first);
    std::stable_sort(options.begin() + first, options.end(),
                     [&](int a, int b) { return prices_->rank(a) < prices_->rank(b); });
  }
  // A branch goes without the options before its own, and the others must still meet the need.
  int64_t surplus = item == kNoItem ? 0 : sets_.supply(item) - sets_.item(item).need;
  int end = first;
  for (; end < length(options) && end - first < most && surplus >= 0; ++end) {
    if (item != kNoItem) surplus -= matrix_.weight_of(options[end], item);
  }
  const bool more = end < length(options) && surplus >= 0;
  options.resize(end);
  return more;
}

void Search::list_more(Level& level) {
  const int most = level.exclusive ? level.width : kListedAhead;
  level.unlisted = list_candidates(level.item, most, candidates_);
  level.end = length(candidates_);
  if (!prices_) return;
  const bool is_fresh = level.next == level.first;  // Otherwise the prices are another node's.
  candidate_bounds_.resize(level.end);
  for (int k = level.next; k < level.end; ++k) {
    candidate_bounds_[k] = is_fresh ? prices_->bound_with(candidates_[k]) : -Prices::kInfinity;
  }
}

void Search::open_level(const Policy::Quote& quote, double share) {
  Level& level = levels_.emplace_back();
  const bool solved = sets_.needy_count() == 0;
  level.ticks_before = ticks();
  level.item = solved ? kNoItem : sets_.best_item();
  level.width = solved ? sets_.live_count() : sets_.spare(level.item) + 1;
  level.exclusive = !solved && sets_.item(level.item).room == 1;
  level.uncounted = solved && !listing_;
  level.first = level.removed = level.next = length(candidates_);
  list_more(level);
  if (prices_) prices_->save(length(levels_));
  level.quote = quote;
  level.branch_share = share / level.width;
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
  total_ += level.uncounted;
  policy_.branched(level.quote, ticks() - level.ticks_before, level.tree_size);
  add_to_tree(level.tree_size);
}

// Adds a finished subtree to the level above it.
void Search::add_to_tree(double nodes) {
  if (!levels_.empty()) levels_.back().tree_size += nodes;
}

void Search::hold_chosen(uint64_t solutions) {
  for (int option : sets_.chosen()) held_[option] += solutions;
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
}

double Search::ticks() const {
  return other_ticks_ + static_cast<double>(sets_.ticks() + (prices_ ? prices_->ticks() : 0));
}

double Search::lower_bound() {
  require(prices_.has_value(), "this search has no costs");
  if (!std::exchange(at_root_, false) || !sets_.propagate({})) return Prices::kInfinity;
  return prices_->lower_bound(sets_);
}

std::vector<int> Search::too_costly(double ceiling) {
  ceiling_ = ceiling;
  std::vector<int> options(matrix_.option_count());
  std::iota(options.begin(), options.end(), 0);
  if (!std::exchange(at_root_, false) || !settle({})) return options;
  for (int option : sets_.chosen()) options[option] = -1;
  std::erase_if(options, [&](int option) { return option < 0 || sets_.is_live(option); });
  return options;
}

Search::Branch Search::branch() {
  Branch branch;
  if (std::exchange(at_root_, false) && sets_.propagate({})) {
    branch.solved = sets_.needy_count() == 0;
    const int item = branch.solved ? kNoItem : sets_.best_item();
    branch.exclusive = !branch.solved && sets_.item(item).room == 1;
    list_candidates(item, matrix_.option_count(), branch.options);
  }
  branch.depth = length(sets_.chosen());
  return branch;
}

// Extends a path from the level above down to the branch that this level is trying.
void Search::descend(int depth, std::vector<int>& include, std::vector<int>& exclude) const {
  if (depth > 0) include.push_back(candidates_[levels_[depth - 1].current()]);
  const auto options = candidates_.begin();
  exclude.insert(exclude.end(), options + levels_[depth].first, options + levels_[depth].current());
}

std::vector<Search::WorkUnit> Search::share() {
  const auto level = std::ranges::find_if(levels_, [](auto& lv) { return lv.next < lv.end; });
  if (level == levels_.end()) return {};
  WorkUnit part{include_, exclude_, level->branch_share};
  for (int depth = 0; depth <= level - levels_.begin(); ++depth) {
    descend(depth, part.include, part.exclude);
  }
  const auto exclude = [&](int begin, int end) {
    part.exclude.insert(part.exclude.end(), candidates_.begin() + begin, candidates_.begin() + end);
  };
  const int begin = level->next, end = level->next = (level->next + level->end + 1) / 2;
  exclude(level->current(), begin);
  if (level->exclusive) {
    exclude(end, level->end);
    part.share *= end - begin;
    return {part};
  }
  std::vector<WorkUnit> parts;  // Branches that do not exclude each other take a subproblem each.
  for (int k = begin; k < end; ++k) {
    parts.push_back(part);
    parts.back().include.push_back(candidates_[k]);
    exclude(k, k + 1);
  }
  return parts;
}

Search::OpenPath Search::rest() const {
  OpenPath path{include_, exclude_, {}};
  if (at_root_) path.stops.push_back({length(include_), length(exclude_), {}, 1});
  for (int depth = 0; depth < length(levels_); ++depth) {
    const Level& level = levels_[depth];
    descend(depth, path.include, path.exclude);
    if (!level.has_branch() && !level.uncounted) continue;
    path.stops.push_back({length(path.include),
                          length(path.exclude),
                          {candidates_.begin() + level.current(), candidates_.begin() + level.next},
                          level.share_left()});
  }
  return path;
}

double Search::remaining() const {
  double sum = at_root_;
  for (const Level& level : levels_) sum += level.share_left();
  return sum;
}

}  // namespace dlx
