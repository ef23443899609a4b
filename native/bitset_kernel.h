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
// nodes are expanded in batches, by three loops whose rounds are independent and free of jumps:
// choose an item for each node, list the moves, make the children. The batches form a stack, which
// bounds the memory. The branching rule is that of SparseSets, so the tree is the same.

// kVectors: item bytes, in vectors. kWords: words in a set of options, or 0 if known at run time.
template <int kVectors, int kWords, bool kBounded>
class BitsetSearch {
 public:
  BitsetSearch(const Matrix& matrix, const SparseSets& sets, Subtree& tree, bool record)
      : tree_(tree), record_(record), words_((length(tree.options) + 63) / 64) {
    pack_columns(matrix);
    pack_clashes(matrix, sets);
    pack_table();
    pack_bounds();
  }

  // Counts the solutions strictly below the root. Returns false if it gave up.
  bool run(int64_t max_nodes) {
    make_root();
    std::vector<Span> stack{{0, 1}};
    while (!stack.empty()) {
      Span& span = stack.back();
      if (span.begin == span.end) {
        stack.pop_back();
        continue;
      }
      const int end = std::min(span.end, span.begin + kBatch);
      const int branch_count = choose_items(span.begin, end);
      if (branch_count < 0) return false;
      int listed = 0;
      const int move_count = list_moves(branch_count, listed);
      span.begin = listed < branch_count ? branches_[listed].node : end;
      if ((tree_.nodes += move_count) > max_nodes) return false;
      stack.push_back({span.end, make_children(move_count, span.end)});
    }
    return true;
  }

 private:
  static constexpr int kBatch = 128;
  static constexpr int kMaxMoves = 8 * kBatch;
  static constexpr int kEveryOption = kVectors * kVectorBytes;  // a column after the items'
  static constexpr int kTableRows = 17;  // 16, and one to spread the tables over the cache sets
  static constexpr uint8_t kClosed = 255;

  // One byte an item. In a node it is 0 or kClosed; if kBounded, it counts the item's uses.
  struct Items {
    Bytes part[kVectors];
    uint8_t& operator[](int item) { return reinterpret_cast<uint8_t*>(part)[item]; }
  };
  struct Span {
    int begin, end;
  };
  struct Branch {
    int node;
    int16_t column, degree;
  };
  struct Move {
    int node, option;
  };

  int words() const { return kWords ? kWords : words_; }
  uint64_t* column(int index) const { return columns_ + index * words(); }
  static Bytes lesser(Bytes a, Bytes b) { return a < b ? a : b; }
  static Bytes add_capped(Bytes a, Bytes b) { return a + lesser(b, ~a); }

  // Columns that only cause clashes are stored after kEveryOption.
  int place_of(int index) const {
    return index < length(tree_.need) ? index : index + kEveryOption + 1;
  }

  void pack_columns(const Matrix& matrix) {
    const size_t size = size_t(tree_.column_count + kEveryOption + 1) * words();
    columns_ = tree_.column_bits.at_least<uint64_t>(size);
    rows_ = tree_.rows.at_least<Items>(64 * words());
    std::memset(columns_, 0, size * sizeof(uint64_t));
    std::memset(rows_, 0, 64 * words() * sizeof(Items));
    for (int k = 0; k < length(tree_.options); ++k) {
      const int option = tree_.options[k];
      const uint64_t bit = uint64_t{1} << (k % 64);
      column(kEveryOption)[k / 64] |= bit;
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        const int place = place_of(tree_.columns[matrix.items[entry]]);
        column(place)[k / 64] |= bit;
        if (place < kEveryOption) rows_[k][place] = kBounded ? 1 : kClosed;
        if (const int color = matrix.colors[entry]) {
          column(place_of(tree_.color_columns[color]))[k / 64] |= bit;
        }
      }
    }
  }

  void pack_clashes(const Matrix& matrix, const SparseSets& sets) {
    const int n = words();
    compatible_ = tree_.compatible.at_least<uint64_t>(tree_.options.size() * n);
    for (int k = 0; k < length(tree_.options); ++k) {
      const int option = tree_.options[k];
      uint64_t* __restrict others = compatible_ + k * n;
      for (int w = 0; w < n; ++w) others[w] = ~uint64_t{0};
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        if (sets.item(matrix.items[entry]).room > 1) continue;
        const uint64_t* rivals = column(place_of(tree_.columns[matrix.items[entry]]));
        if (const int color = matrix.colors[entry]) {
          const uint64_t* allies = column(place_of(tree_.color_columns[color]));
          for (int w = 0; w < n; ++w) others[w] &= ~rivals[w] | allies[w];
        } else {
          for (int w = 0; w < n; ++w) others[w] &= ~rivals[w];
        }
      }
      others[k / 64] &= ~(uint64_t{1} << (k % 64));
    }
  }

  void pack_table() {
    table_ = tree_.table.at_least<Items>(16 * words() * kTableRows);
    for (int group = 0; group < 16 * words(); ++group) {
      Items* sums = table_ + group * kTableRows;
      for (int v = 0; v < kVectors; ++v) {
        Bytes sum[16] = {};
#pragma GCC unroll 16
        for (unsigned subset = 1; subset < 16; ++subset) {
          const Bytes row = rows_[4 * group + std::countr_zero(subset)].part[v] & 1;
          sum[subset] = sum[subset & (subset - 1)] + row;
        }
#pragma GCC unroll 16
        for (int subset = 0; subset < 16; ++subset) sums[subset].part[v] = sum[subset];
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
    tree_.nodes = 0;
    tree_.count = 0;
    tree_.step_count = 1;
    reserve(1, 0);
    for (int v = 0; v < kVectors; ++v) {
      states_[0].part[v] = kBounded ? Bytes{} : Bytes(need_.part[v] == 0);
    }
    std::memcpy(live_, column(kEveryOption), words() * sizeof(uint64_t));
    if (record_) node_steps_[0] = 0;
  }

  void reserve(int node_count, int new_steps) {
    states_ = tree_.states.at_least<Items>(node_count);
    live_ = tree_.live_sets.at_least<uint64_t>(size_t(node_count) * words());
    if (!record_) return;
    node_steps_ = tree_.node_steps.at_least<int>(node_count);
    tree_.steps = tree_.step_log.at_least<Subtree::Step>(tree_.step_count + new_steps);
    tree_.solved_steps = tree_.solved_log.at_least<int>(tree_.count + new_steps);
  }

  // What to add to the lengths so that the least sum marks the item to branch on: kClosed for an
  // item that is not needy, and otherwise most_need_ less its need.
  Bytes handicap(const Items& state, int v) const {
    if (!kBounded) return state.part[v];
    return (state.part[v] + most_need_ - need_.part[v]) | Bytes(state.part[v] >= need_.part[v]);
  }

  bool is_solved(const Items& state) const {
    Bytes closed = handicap(state, 0);
    for (int v = 1; v < kVectors; ++v) closed &= handicap(state, v);
    return equal_mask(closed, kClosed) == UINT64_MAX >> (64 - kVectorBytes);
  }

  [[gnu::always_inline]] Items scores_of(const Items& state, const uint64_t* live) const {
    Items scores;
    for (int v = 0; v < kVectors; ++v) scores.part[v] = handicap(state, v);
    for (int w = 0; w < words(); ++w) {
      const Items* sums = table_ + 16 * w * kTableRows;
      Items lengths = {};
#pragma GCC unroll 16
      for (int group = 0; group < 16; ++group) {
        const Items& sum = sums[group * kTableRows + (live[w] >> (4 * group) & 15)];
#pragma GCC unroll 16
        for (int v = 0; v < kVectors; ++v) lengths.part[v] += sum.part[v];
      }
      for (int v = 0; v < kVectors; ++v) {
        scores.part[v] = add_capped(scores.part[v], lengths.part[v]);
      }
    }
    return scores;
  }

  // Fills branches_ with the nodes that are no dead ends. Returns their number, or -1 if some
  // node's items all have more options than a byte can count.
  int choose_items(int begin, int end) {
    const int most_need = kBounded ? most_need_ : 1;
    int count = 0;
    for (int node = begin; node < end; ++node) {
      const uint64_t* live = live_ + node * words();
      const Items scores = scores_of(states_[node], live);
      Bytes lowest = scores.part[0];
      for (int v = 1; v < kVectors; ++v) lowest = lesser(lowest, scores.part[v]);
      const uint8_t best = least(lowest);
      int item = first_equal(scores, best), degree = best - most_need + 1;
      if (best == kClosed) [[unlikely]] {
        if (!is_solved(states_[node])) return -1;
        item = kEveryOption;  // a solution already: any live option extends it
        degree = 0;
        for (int w = 0; w < words(); ++w) degree += std::popcount(live[w]);
      }
      branches_[count] = {node, static_cast<int16_t>(item), static_cast<int16_t>(degree)};
      count += degree > 0;
    }
    return count;
  }

  [[gnu::always_inline]] static int first_equal(const Items& scores, uint8_t value) {
    constexpr int kPerWord = 64 / kVectorBytes;
    uint64_t masks[(kVectors + kPerWord - 1) / kPerWord] = {};
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) {
      masks[v / kPerWord] |= equal_mask(scores.part[v], value) << (v % kPerWord * kVectorBytes);
    }
    int first = 0;
    for (int k = std::size(masks) - 1; k >= 0; --k) {
      first = std::countr_zero(masks[k]) + (first & -(masks[k] == 0));
    }
    return first;
  }

  // Fills moves_ from the first branches, and sets how many of them it `listed`.
  int list_moves(int branch_count, int& listed) {
    int count = 0;
    for (; listed < branch_count && count < kMaxMoves; ++listed) {
      const Branch branch = branches_[listed];
      const uint64_t* live = live_ + branch.node * words();
      const uint64_t* holders = column(branch.column);
      Move* move = moves_ + count;
      count += branch.degree;
      // Writing a few moves too many, which the next branch overwrites, saves a misprediction.
      if constexpr (kWords == 1) {
        uint64_t bits = live[0] & holders[0];
        do {
#pragma GCC unroll 4
          for (int k = 0; k < 4; ++k, bits &= bits - 1) {
            *move++ = {branch.node, std::countr_zero(bits)};
          }
        } while (move < moves_ + count);
      } else if constexpr (kWords == 2) {
        uint64_t low = live[0] & holders[0], high = live[1] & holders[1];
        do {
#pragma GCC unroll 3
          for (int k = 0; k < 3; ++k) {
            const int use_high = low == 0;
            *move++ = {branch.node, std::countr_zero(low) + (std::countr_zero(high) & -use_high)};
            high &= high - use_high;
            low &= low - 1;
          }
        } while (move < moves_ + count);
      } else {
        uint64_t occupied = 0;
        for (int w = 0; w < words(); ++w) occupied |= uint64_t{(live[w] & holders[w]) != 0} << w;
        for (uint64_t done = 0; move < moves_ + count;) {
          const int w = std::countr_zero(occupied);
          const uint64_t bits = live[w] & holders[w] & ~done, rest = bits & (bits - 1);
          *move++ = {branch.node, 64 * w + std::countr_zero(bits)};
          done = ~rest & -uint64_t{rest != 0};
          occupied &= occupied - (rest == 0);
        }
      }
    }
    return count;
  }

  // Makes a child for each move, counts those that are solutions, and keeps from `top` onward
  // those that have live options. Returns the new top.
  int make_children(int move_count, int top) {
    reserve(top + move_count, move_count);
    const int n = words();
    Items* const states = states_;
    uint64_t* const live_sets = live_;
    const Items* const rows = rows_;
    const uint64_t* const compatible = compatible_;
    const bool record = record_;
    uint64_t count = tree_.count;
    int step = tree_.step_count;
    for (int k = 0; k < move_count; ++k) {
      const auto [node, option] = moves_[k];
      uint64_t* __restrict parent = live_sets + node * n;
      uint64_t* __restrict live = live_sets + top * n;
      Items state;
      for (int v = 0; v < kVectors; ++v) {
        state.part[v] = kBounded ? add_capped(states[node].part[v], rows[option].part[v])
                                 : states[node].part[v] | rows[option].part[v];
        states[top].part[v] = state.part[v];
      }
      for (int w = 0; w < n; ++w) live[w] = parent[w] & compatible[option * n + w];
      if constexpr (kBounded) {
        parent[option / 64] &= ~(uint64_t{1} << (option % 64));  // later siblings go without it
        remove_filled(state, rows[option], live);
      }
      uint64_t any_live = 0;
      for (int w = 0; w < n; ++w) any_live |= live[w];
      const bool solved = is_solved(state), kept = any_live != 0;
      if (record) {
        tree_.steps[step] = {node_steps_[node], tree_.options[option]};
        node_steps_[top] = tree_.solved_steps[count] = step;
        step += solved | kept;
      }
      count += solved;
      top += kept;
    }
    tree_.count = count;
    tree_.step_count = step;
    return top;
  }

  // Removes the options of each item in `row` that has just run out of room.
  [[gnu::always_inline]] void remove_filled(const Items& state, const Items& row,
                                            uint64_t* live) const {
    for (int v = 0; v < kVectors; ++v) {
      const Bytes limited = Bytes(room_.part[v] != Subtree::kNoLimit);
      const Bytes filled = Bytes(state.part[v] == room_.part[v]) & limited & row.part[v];
      for (uint64_t items = equal_mask(filled, 1); items; items &= items - 1) {
        const uint64_t* holders = column(v * kVectorBytes + std::countr_zero(items));
        uint64_t any_live = 0;
        for (int w = 0; w < words(); ++w) any_live |= live[w] &= ~holders[w];
        if (!any_live) return;
      }
    }
  }

  Items need_ = {}, room_ = {};
  Subtree& tree_;
  const bool record_;
  const int words_;
  uint8_t most_need_ = 1;
  uint64_t *columns_, *compatible_;  // sets of options: by column, and by option
  Items *rows_, *table_;             // by option, and by group of four options and subset
  Items* states_;                    // these three by node
  uint64_t* live_;
  int* node_steps_ = nullptr;
  Branch branches_[kBatch];
  Move moves_[kMaxMoves + Subtree::kMaxOptions + 4];
};

template <int kItems, bool kBounded>
bool search_by_words(const Matrix& matrix, const SparseSets& sets, Subtree& tree, bool record,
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

bool search_subtree(const Matrix& matrix, const SparseSets& sets, Subtree& tree, bool record,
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
