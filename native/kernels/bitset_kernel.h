// Searches a whole Subtree with bitsets. Compiled once for each target (see target.h).
//
// A node is the set of live options, as bits, and the state of each item, as a byte. Choosing an
// option is an AND with the options compatible with it, so there is nothing to undo.
//
// The lengths of all items are found together, without counting bits: for every four options and
// each of their 16 subsets, a table holds how many of them hold each item. Adding one table row
// for every four bits of the live set gives every length (the method of the Four Russians).
//
// A depth-first search would wait for that sum at every node and then mispredict a branch. So
// nodes are expanded in batches, by loops whose rounds are independent and free of jumps: choose
// an item for each node, list the moves, make the children. The batches form a stack, which
// bounds the memory. The scores are those of search/branching.h, held in bytes, so the tree is the
// same as that of any other engine.

// A node's item bytes take kVectors vectors. Its set of options takes kWords words, where 0 means
// that the number is known only at run time. kBounded is as Subtree::bounded.
template <int kVectors, int kWords, bool kBounded>
class BitsetSearch {
 public:
  BitsetSearch(const Matrix& matrix, const Residual& sets, Subtree& tree, bool record)
      : tree_(tree), record_(record), sets_(matrix, sets, tree, (length(tree.options) + 63) / 64) {
    assert(length(tree.need) <= kVectors * kVectorBytes && (kWords == 0 || kWords == sets_.words));
    assert(kBounded || !tree.bounded);
    pack_rows(matrix);
    pack_table();
    pack_bounds();
  }

  // Counts the solutions strictly below the root. Returns false if it gave up, as it does
  // after `max_nodes` nodes.
  bool run(int64_t max_nodes) {
    make_root();
    std::vector<Span> stack{{0, 1}};
    while (!stack.empty()) {
      Span& span = stack.back();
      if (span.begin == span.end) {
        stack.pop_back();
        continue;
      }
      const int end = std::min(span.end, span.begin + std::min(kBatch, 2 * kBatch / words()));
      const int branch_count = choose_items(span.begin, end);
      int listed = 0;
      const int move_count = list_moves(branch_count, listed);
      span.begin = listed < branch_count ? branches_[listed] : end;
      if (move_count < 0 || (tree_.nodes += move_count) > max_nodes) return false;
      make_children(move_count, span.end);
      stack.push_back({span.end, span.end + move_count});
    }
    return true;
  }

 private:
  static constexpr int kBatch = 256;
  static constexpr int kMaxMoves = 2 * kBatch;
  static constexpr int kTableRows = 17;  // 16, and one to spread the tables over the cache sets
  static constexpr uint8_t kRowStep = kVectorBytes / 8;  // a table row, in words
  static constexpr int kHighGroups = 8 * 2 * kBatch + 64;
  static constexpr uint8_t kClosed = 255;
  static constexpr uint8_t kHasOptions = 1, kSolved = 2, kForced = 4;  // a node's flags

  // A byte for each item. In a node, it is 0 while the item is needy and kClosed afterward. With
  // kBounded, it counts the item's uses instead.
  struct Items {
    Bytes part[kVectors];
    uint8_t& operator[](int item) { return reinterpret_cast<uint8_t*>(part)[item]; }
  };
  struct Span {
    int begin, end;
  };

  int words() const { return kWords ? kWords : sets_.words; }
  uint64_t* column(int index) const { return sets_.columns + index * words(); }
  Bytes* table_of(int group, int v) const { return table_ + (group * kVectors + v) * kTableRows; }
  template <class Vector>
  static Vector lesser(Vector a, Vector b) {
    return a < b ? a : b;
  }
  static Bytes add_capped(Bytes a, Bytes b) { return a + lesser(b, ~a); }

  void pack_rows(const Matrix& matrix) {
    rows_ = tree_.rows.at_least<Items>(64 * words());
    std::memset(rows_, 0, 64 * words() * sizeof(Items));
    for (int k = 0; k < length(tree_.options); ++k) {
      const int option = tree_.options[k];
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        const int item = tree_.columns[matrix.items[entry]];
        if (item < length(tree_.need)) rows_[k][item] = kBounded ? 1 : kClosed;
      }
    }
  }

  void pack_table() {
    table_ = tree_.table.at_least<Bytes>(16 * words() * kVectors * kTableRows);
    for (int group = 0; group < 16 * words(); ++group) {
      for (int v = 0; v < kVectors; ++v) {
        Bytes sum[16] = {};
#pragma GCC unroll 16
        for (unsigned subset = 1; subset < 16; ++subset) {
          const Bytes row = rows_[4 * group + std::countr_zero(subset)].part[v] & 1;
          sum[subset] = sum[subset & (subset - 1)] + row;
        }
#pragma GCC unroll 16
        for (int subset = 0; subset < 16; ++subset) table_of(group, v)[subset] = sum[subset];
      }
    }
  }

  void pack_bounds() {
    for (int item = 0; item < length(tree_.need); ++item) {
      need_[item] = tree_.need[item];
      room_[item] = tree_.room[item];
      most_need_ = std::max(most_need_, tree_.need[item]);
    }
  }

  void make_root() {
    tree_.nodes = tree_.forced_moves = 0;
    tree_.count = 0;
    tree_.step_count = 1;
    reserve(1, 0);
    for (int v = 0; v < kVectors; ++v) {
      states_[0].part[v] = kBounded ? Bytes{} : Bytes(need_.part[v] == 0);
    }
    std::memcpy(live_, column(tree_.column_count), words() * sizeof(uint64_t));
    flags_[0] = kHasOptions + is_solved(states_[0]) * kSolved;
    if (!record_) return;
    node_steps_[0] = 0;
    tree_.steps[0] = {};
  }

  void reserve(int node_count, int new_steps) {
    states_ = tree_.states.at_least<Items>(node_count);
    live_ = tree_.live_sets.at_least<uint64_t>(size_t(node_count) * words() + 8);
    flags_ = tree_.flags.at_least<uint8_t>(node_count);
    if (!record_) return;
    node_steps_ = tree_.node_steps.at_least<int>(node_count);
    tree_.steps = tree_.step_log.at_least<Subtree::Step>(tree_.step_count + new_steps);
    tree_.solved_steps = tree_.solved_log.at_least<int>(tree_.count + new_steps);
  }

  // An item's score is its length plus this offset, and the item with the least score is chosen.
  // The offset is kClosed if the item is not needy, and otherwise most_need_ minus its need.
  Bytes score_offset(const Items& state, int v) const {
    if (!kBounded) return state.part[v];
    return (state.part[v] + most_need_ - need_.part[v]) | Bytes(state.part[v] >= need_.part[v]);
  }

  bool is_solved(const Items& state) const {
    Bytes closed = score_offset(state, 0);
    for (int v = 1; v < kVectors; ++v) closed &= score_offset(state, v);
    return equal_mask(closed, kClosed) == UINT64_MAX >> (64 - kVectorBytes);
  }

  // Splits the live sets of some nodes into groups of four options, each ready to index a table.
  void split_live_sets(int begin, int end) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(live_ + begin * words());
    for (int k = 0; k < (end - begin) * words() * 8; k += kVectorBytes) {
      Bytes part;
      std::memcpy(&part, bytes + k, kVectorBytes);  // may read a little past the last set
      const Bytes low = (part & 15) * kRowStep, high = (part >> 4) * kRowStep;
      std::memcpy(groups_ + k, &low, kVectorBytes);
      std::memcpy(groups_ + kHighGroups + k, &high, kVectorBytes);
    }
  }

  // Adds the lengths that the live options of one word contribute.
  [[gnu::always_inline]] void add_word(Items& scores, const uint8_t* groups, int w) const {
    const auto* tables = reinterpret_cast<const uint64_t*>(table_of(16 * w, 0));
    Items lengths = {};
#pragma GCC unroll 16
    for (int group = 0; group < 16; ++group) {
      const size_t row = groups[8 * w + group / 2 + group % 2 * kHighGroups];
#pragma GCC unroll 16
      for (int v = 0; v < kVectors; ++v) {
        const size_t table = (group * kVectors + v) * kTableRows * kRowStep;
        lengths.part[v] += *reinterpret_cast<const Bytes*>(tables + table + row);
      }
    }
    for (int v = 0; v < kVectors; ++v) scores.part[v] = add_capped(scores.part[v], lengths.part[v]);
  }

  [[gnu::always_inline]] Items scores_of(int node, const uint8_t* groups) const {
    Items scores;
    for (int v = 0; v < kVectors; ++v) scores.part[v] = score_offset(states_[node], v);
    if constexpr (kWords > 0) {
#pragma GCC unroll 2
      for (int w = 0; w < kWords; ++w) add_word(scores, groups, w);
    } else {
      const uint64_t* live = live_ + node * words();
      uint64_t occupied = 0;
      for (int w = words() - 1; w >= 0; --w) occupied = 2 * occupied + (live[w] != 0);
      for (; occupied; occupied &= occupied - 1) add_word(scores, groups, lowest_bit(occupied));
    }
    return scores;
  }

  // The least of score << 8 | item, over all items.
  [[gnu::always_inline]] static uint16_t best_of(const Items& scores) {
    Shorts best = ~Shorts{}, even_items = {};
#pragma GCC unroll 32
    for (uint16_t k = 0; k < kVectorBytes / 2; ++k) even_items[k] = 2 * k;
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v, even_items += kVectorBytes) {
      const Shorts pairs = Shorts(scores.part[v]);
      best = lesser(best, lesser(pairs << 8 | even_items, (pairs & 0xFF00) | (even_items + 1)));
    }
    return least(best);
  }

  // Fills branches_ with the nodes that are not dead ends, and returns their number.
  int choose_items(int begin, int end) {
    split_live_sets(begin, end);
    size_t open_count = 0, count = 0;
    for (int node = begin; node < end; ++node) {
      branches_[open_count] = node;
      open_count += flags_[node] & kHasOptions;
    }
    for (size_t k = 0; k < open_count; ++k) {
      const int node = branches_[k];
      choices_[k] = best_of(scores_of(node, groups_ + (node - begin) * words() * 8));
    }
    const unsigned viable = (kBounded ? most_need_ : 1) << 8;
    for (size_t k = 0; k < open_count; ++k) {
      const unsigned choice = choices_[k];
      branches_[count] = branches_[k];
      choices_[count] = choice;
      count += choice >= viable;
    }
    return static_cast<int>(count);
  }

  // Fills moves_ from the first `branches_listed` branches, which is as many as fit. Returns the
  // number of moves, or -1 if all items of some node have more options than a byte can count.
  int list_moves(int branch_count, int& branches_listed) {
    int count = 0, listed = 0, forced = 0;
    for (; listed < branch_count && count < kMaxMoves; ++listed) {
      const int node = branches_[listed], score = choices_[listed] >> 8;
      const uint64_t* live = live_ + node * words();
      const uint64_t* holders = column(choices_[listed] & 255);
      int degree = score - (kBounded ? most_need_ : 1) + 1;  // the item's spare options, plus 1
      flags_[node] |= (degree == 1) * kForced;
      forced += degree == 1;
      if (score == kClosed) [[unlikely]] {
        if (!(flags_[node] & kSolved)) return -1;
        holders = column(tree_.column_count);  // Any live option extends a solution.
        degree = count_common(live, holders, words());
      }
      uint64_t options[kWords ? kWords : Subtree::kMaxOptions / 64];
      for (int w = 0; w < words(); ++w) options[w] = live[w] & holders[w];
      write_moves<kWords>(options, words(), degree, node, moves_ + count);
      count += degree;
    }
    assert(count < kMaxMoves + Subtree::kMaxOptions);
    branches_listed = listed;
    tree_.forced_moves += forced;
    return count;
  }

  // Makes a child for each move, from `first` onward, and counts those that are solutions.
  void make_children(int move_count, int first) {
    reserve(first + move_count, move_count);
    const size_t n = words();
    Items* const states = states_;
    uint64_t* const live_sets = live_;
    uint8_t* const flags = flags_;
    const Items* const rows = rows_;
    const uint64_t* const compatible = sets_.compatible;
    uint64_t count = 0;
    for (size_t k = 0, child = first; k < size_t(move_count); ++k, ++child) {
      const size_t node = moves_[k] >> 32, option = moves_[k] & UINT32_MAX;
      uint64_t* __restrict parent = live_sets + node * n;
      uint64_t* __restrict live = live_sets + child * n;
      Items state;
      for (int v = 0; v < kVectors; ++v) {
        state.part[v] = kBounded ? add_capped(states[node].part[v], rows[option].part[v])
                                 : states[node].part[v] | rows[option].part[v];
      }
      uint64_t any_live = 0;
      for (size_t w = 0; w < n; ++w) any_live |= live[w] = parent[w] & compatible[option * n + w];
      if constexpr (kBounded) {
        parent[option / 64] &= ~(uint64_t{1} << (option % 64));  // later siblings go without it
        any_live = any_live && remove_filled(state, rows[option], live);
      }
      const bool solved = is_solved(state);
      states[child] = state;
      flags[child] = (any_live != 0) * kHasOptions + solved * kSolved;
      count += solved;
    }
    if (record_) record_steps(move_count, first);
    tree_.count += count;
  }

  void record_steps(int move_count, int first) {
    const int first_step = tree_.step_count;
    for (int k = 0; k < move_count; ++k) {
      node_steps_[first + k] = first_step + k;
      const size_t node = moves_[k] >> 32;
      tree_.steps[first_step + k] = {node_steps_[node], static_cast<uint16_t>(moves_[k]),
                                     !(flags_[node] & kForced)};
    }
    int* solved = tree_.solved_steps + tree_.count;
    for (int k = 0; k < move_count; ++k) {
      *solved = first_step + k;
      solved += flags_[first + k] / kSolved;
    }
    tree_.step_count += move_count;
  }

  // Removes the options of each item in `row` that has just run out of room. Returns whether
  // any option is left.
  [[gnu::always_inline]] bool remove_filled(const Items& state, const Items& row,
                                            uint64_t* live) const {
    for (int v = 0; v < kVectors; ++v) {
      const Bytes limited = Bytes(room_.part[v] != Subtree::kNoLimit);
      const Bytes filled = Bytes(state.part[v] == room_.part[v]) & limited & row.part[v];
      for (uint64_t items = equal_mask(filled, 1); items; items &= items - 1) {
        const uint64_t* holders = column(v * kVectorBytes + lowest_bit(items));
        uint64_t any_live = 0;
        for (int w = 0; w < words(); ++w) any_live |= live[w] &= ~holders[w];
        if (!any_live) return false;
      }
    }
    return true;
  }

  Items need_ = {}, room_ = {};
  Subtree& tree_;
  const bool record_;
  const OptionSets sets_;
  uint8_t most_need_ = 1;
  Items* rows_;    // by option
  Bytes* table_;   // by group of four options, vector and subset
  Items* states_;  // This array and the next three are indexed by node.
  uint64_t* live_;
  uint8_t* flags_;
  int* node_steps_ = nullptr;
  alignas(64) uint8_t groups_[2 * kHighGroups];  // the low four bits of each byte, then the high
  int branches_[kBatch];                         // nodes of the batch
  unsigned choices_[kBatch];                     // for each of those, its best score and item
  Move moves_[kMaxMoves + Subtree::kMaxOptions + 4];
};

template <int kItems, bool kBounded>
bool search_by_words(const Matrix& matrix, const Residual& sets, Subtree& tree, bool record,
                     int64_t max_nodes) {
  constexpr int kVectors = (kItems + kVectorBytes - 1) / kVectorBytes;
  const int options = length(tree.options);
  if (options <= 64) {
    return BitsetSearch<kVectors, 1, kBounded>(matrix, sets, tree, record).run(max_nodes);
  }
  if (options <= 128) {
    return BitsetSearch<kVectors, 2, kBounded>(matrix, sets, tree, record).run(max_nodes);
  }
  return BitsetSearch<kVectors, 0, kBounded>(matrix, sets, tree, record).run(max_nodes);
}

bool search_subtree(const Matrix& matrix, const Residual& sets, Subtree& tree, bool record,
                    int64_t max_nodes) {
  const int items = length(tree.need);
  const auto exact = items <= 32    ? search_by_words<32, false>
                     : items <= 64  ? search_by_words<64, false>
                     : items <= 96  ? search_by_words<96, false>
                     : items <= 128 ? search_by_words<128, false>
                     : items <= 192 ? search_by_words<192, false>
                                    : search_by_words<Subtree::kMaxItems, false>;
  const auto bounded = items <= 64    ? search_by_words<64, true>
                       : items <= 128 ? search_by_words<128, true>
                                      : search_by_words<Subtree::kMaxItems, true>;
  return (tree.bounded ? bounded : exact)(matrix, sets, tree, record, max_nodes);
}
