// Counts the solutions of a Subtree without bounds, hundreds of nodes at a time. Compiled once for
// each target (see target.h).
//
// A node waiting on the stack is a *row* of bits: its live options, then its open items. A batch of
// rows is transposed into *planes*: a vector for each option and item, with one bit for each node.
// One instruction then works on every node of the batch. So a few passes over the matrix find all
// dead ends and solutions, and make all forced moves together. Only the nodes that really branch
// are transposed back, and their children made one by one.
//
// It follows search/branching.h only roughly: all long items count as equally long, and it may
// branch before all forced moves are made. Its search tree differs, so this kernel only counts.

using Plane = uint64_t __attribute__((vector_size(kVectorBytes), may_alias));
constexpr int kPlaneWords = kVectorBytes / 8;
// Node n of a batch is bit n / kPlaneWords of word n % kPlaneWords.
constexpr int kNodes = 64 * kPlaneWords;

// Three of the six rounds of a 64 by 64 transposition, on eight of its rows, in each word.
template <int kGap>
[[gnu::always_inline]] inline void transpose_eight(const Plane* from, size_t from_step, Plane* to,
                                                   size_t to_step) {
  Plane rows[8];
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) rows[k] = from[k * from_step];
#pragma GCC unroll 3
  for (int pair = 1; pair < 8; pair *= 2) {
    const int shift = pair * kGap;
    const uint64_t low = UINT64_MAX / ((uint64_t{1} << shift) + 1);
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) {
      if (k & pair) continue;
      const Plane swapped = ((rows[k] >> shift) ^ rows[k + pair]) & low;
      rows[k] ^= swapped << shift;
      rows[k + pair] ^= swapped;
    }
  }
#pragma GCC unroll 8
  for (int k = 0; k < 8; ++k) to[k * to_step] = rows[k];
}

// Bit j of from[i * step] becomes bit i of to[j], in each word.
inline void transpose(const Plane* from, size_t step, Plane* to) {
  for (int k = 0; k < 8; ++k) transpose_eight<8>(from + k * step, 8 * step, to + k, 8);
  for (int k = 0; k < 64; k += 8) transpose_eight<1>(to + k, 1, to + k, 1);
}

class SlicedSearch {
 public:
  SlicedSearch(const Matrix& matrix, const Residual& sets, Subtree& tree)
      : tree_(tree),
        option_count_(length(tree.options)),
        item_count_(length(tree.need)),
        row_words_((option_count_ + item_count_ + kChoiceBits + 63) / 64),
        sets_(matrix, sets, tree, row_words_),
        live_(tree.planes.at_least<Plane>((64 + 65) * row_words_ + 2 * tree.column_count)),
        open_(live_ + option_count_),
        chosen_(live_ + 64 * row_words_),
        single_(chosen_ + 65 * row_words_),
        blocked_(single_ + tree.column_count) {
    std::fill_n(single_, 2 * tree.column_count, Plane{});
    assert(!tree.bounded && item_count_ <= 1 << kChoiceBits);
    list_entries(matrix, sets);
  }

  // Counts the solutions below the root. Returns false if it gave up, after `max_nodes` nodes.
  bool run(int64_t max_nodes) {
    tree_.nodes = 0;
    tree_.count = 0;
    reserve(1);
    for (int w = 0; w < row_words_; ++w) *word_of(0, w) = UINT64_MAX;
    for (int top = 1; top > 0;) {
      // A batch begins at a whole block, and so may be a little short.
      const int begin = std::max(top - kNodes + kPlaneWords - 1, 0) / kPlaneWords * kPlaneWords;
      for (int w = 0; w < row_words_; ++w) {
        transpose(stack_ + begin / kPlaneWords * row_words_ + w, row_words_, live_ + 64 * w);
      }
      const Plane branching = propagate(top - begin);
      top = begin;
      if (count_of(branching) > 0) {
        choose_items();
        top = sets_.words == 1   ? branch<1>(branching, top)
              : sets_.words == 2 ? branch<2>(branching, top)
                                 : branch<0>(branching, top);
      }
      if (tree_.nodes > max_nodes) return false;
    }
    return true;
  }

 private:
  static constexpr int kChoiceBits = 8;  // A row ends with the number of the item to branch on.
  static constexpr int kLengthBits = 5;  // Items of 16 options or more are not told apart.
  static constexpr int kMaxMoves = 512;
  // The words of a row that was transposed back are 65 planes apart; 64 would share cache sets.
  static constexpr int kWordGap = 65 * kPlaneWords;

  // Lists of numbers, one after another.
  struct Lists {
    int *values, *starts;
    std::span<const int> operator[](int k) const {
      return {values + starts[k], values + starts[k + 1]};
    }
  };

  // The stack is in blocks of kPlaneWords nodes. A block has one vector for each word of a row.
  uint64_t* word_of(size_t node, int w) const {
    return reinterpret_cast<uint64_t*>(stack_ + node / kPlaneWords * row_words_ + w) +
           node % kPlaneWords;
  }

  void reserve(int node_count) {
    stack_ = tree_.live_sets.at_least<Plane>(size_t(node_count / kPlaneWords + 65) * row_words_);
  }

  static int count_of(Plane nodes) {
    int count = 0;
    for (int k = 0; k < kPlaneWords; ++k) count += std::popcount(nodes[k]);
    return count;
  }

  // An entry belongs to the column of its color, if it has one, and else to that of its item.
  void list_entries(const Matrix& matrix, const Residual& sets) {
    const int column_count = tree_.column_count;
    int entry_count = 0;
    for (int option : tree_.options)
      entry_count += matrix.starts[option + 1] - matrix.starts[option];
    int* memory = tree_.lists.at_least<int>(2 * entry_count + option_count_ + 2 * column_count + 3);
    rows_ = {memory, memory + entry_count};
    holders_ = {rows_.starts + option_count_ + 1, rows_.starts + option_count_ + 1 + entry_count};
    item_of_color_ = holders_.starts + column_count + 2;
    std::fill_n(holders_.starts, column_count + 2, 0);
    int filled = rows_.starts[0] = 0;
    for (int k = 0; k < option_count_; ++k) {
      const int option = tree_.options[k];
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        if (sets.item(matrix.items[entry]).room > 1) continue;  // This item can never fill up.
        const int item = tree_.columns[matrix.items[entry]], color = matrix.colors[entry];
        const int column = color ? tree_.color_columns[color] : item, bit = option_count_ + item;
        item_of_color_[column] = item;
        rows_.values[filled++] = column;
        ++holders_.starts[column + 2];
        if (item < item_count_)
          sets_.compatible[k * row_words_ + bit / 64] ^= uint64_t{1} << (bit & 63);
      }
      rows_.starts[k + 1] = filled;
    }
    for (int k = 2; k < column_count + 2; ++k) holders_.starts[k] += holders_.starts[k - 1];
    for (int k = 0; k < option_count_; ++k) {
      for (int column : rows_[k]) holders_.values[holders_.starts[column + 1]++] = k;
    }
  }

  // Counts the solutions among the first nodes of the batch, and returns the nodes that must
  // branch.
  Plane propagate(int node_count) {
    Plane alive;
    for (int k = 0; k < kPlaneWords; ++k) {
      const int bits = (node_count - k + kPlaneWords - 1) / kPlaneWords;
      alive[k] = bits == 64 ? UINT64_MAX : (uint64_t{1} << bits) - 1;
    }
    for (;;) {
      Plane dead = {}, unsolved = {}, forced = {};
      for (int item = 0; item < item_count_; ++item) {
        Plane one = {}, two = {};  // the nodes where it has at least one option, and two
        for (int option : holders_[item]) {
          two |= one & live_[option];
          one |= live_[option];
        }
        dead |= open_[item] & ~one;
        unsolved |= open_[item];
        forced |= single_[item] = one & ~two;
      }
      tree_.count += count_of(alive & ~unsolved);
      alive &= unsolved & ~dead;
      // If few nodes have a forced move, another pass costs more than giving each a single child.
      if (count_of(forced & alive) * 4 <= node_count) return alive;
      alive &= ~make_forced_moves(alive);
    }
  }

  // Chooses each option that is the last one of some item. Returns the nodes where two clash.
  Plane make_forced_moves(Plane alive) {
    int sample = 0;  // The count of nodes is estimated from the first word of each plane.
    for (int option = 0; option < option_count_; ++option) {
      Plane forced = {};
      for (int column : rows_[option]) forced |= single_[column];
      chosen_[option] = forced & live_[option];
      sample += std::popcount(chosen_[option][0] & alive[0]);
    }
    tree_.nodes += sample * kPlaneWords;

    Plane clash = {};
    for (int column = 0; column < tree_.first_color; ++column) {
      Plane used = {};
      for (int option : holders_[column]) {
        clash |= used & chosen_[option];
        used |= chosen_[option];
      }
      blocked_[column] = used;
    }
    for (int color = tree_.first_color; color < tree_.column_count; ++color) {
      Plane used = {};
      for (int option : holders_[color]) used |= chosen_[option];
      clash |= used & blocked_[item_of_color_[color]];
      blocked_[item_of_color_[color]] |= blocked_[color] = used;
    }
    for (int color = tree_.first_color; color < tree_.column_count; ++color) {
      blocked_[color] ^= blocked_[item_of_color_[color]];  // only the other colors block it
    }

    for (int item = 0; item < item_count_; ++item) open_[item] &= ~blocked_[item];
    for (int option = 0; option < option_count_; ++option) {
      Plane blocked = {};
      for (int column : rows_[option]) blocked |= blocked_[column];
      live_[option] &= ~blocked;
    }
    return clash;
  }

  // Writes the number of each node's first shortest item after its open items. A number is a few
  // planes, one for each binary digit. The top digit of a length stays set, to mark an overflow.
  void choose_items() {
    Plane best[kLengthBits], choice[kChoiceBits] = {};
    std::fill_n(best, kLengthBits, ~Plane{});
    for (int item = item_count_ - 1; item >= 0; --item) {
      Plane length[kLengthBits] = {};
      const std::span<const int> options = holders_[item];
      for (size_t k = 0; k < options.size(); k += 2) {
        const Plane a = live_[options[k]],
                    b = k + 1 < options.size() ? live_[options[k + 1]] : Plane{};
        Plane carry = (a & b) | (length[0] & (a ^ b));
        length[0] ^= a ^ b;
        for (int digit = 1; digit < kLengthBits - 1; ++digit) {
          const Plane next = carry & length[digit];
          length[digit] ^= carry;
          carry = next;
        }
        length[kLengthBits - 1] |= carry;
      }
      Plane better = ~Plane{};  // the nodes where this item is at least as short as the best
      for (int digit = 0; digit < kLengthBits; ++digit) {
        better = (~length[digit] & best[digit]) | (better & (~length[digit] | best[digit]));
      }
      better &= open_[item];
      for (int digit = 0; digit < kLengthBits; ++digit) {
        best[digit] = (best[digit] & ~better) | (length[digit] & better);
      }
#pragma GCC unroll 8
      for (int digit = 0; digit < kChoiceBits; ++digit) {
        choice[digit] = (choice[digit] & ~better) | (better & -uint64_t(item >> digit & 1));
      }
    }
    std::copy_n(choice, kChoiceBits, live_ + 64 * row_words_ - kChoiceBits);
  }

  // Pushes the children of these nodes, and returns the new top.
  template <int kWords>
  int branch(Plane branching, int top) {
    const int words = kWords ? kWords : sets_.words;
    for (int w = 0; w < row_words_; ++w) transpose(live_ + 64 * w, 1, chosen_ + 65 * w);
    const auto* rows = reinterpret_cast<const uint64_t*>(chosen_);  // by word, then by node
    int move_count = 0;
    for (int k = 0; k < kPlaneWords; ++k) {
      for (uint64_t bits = branching[k]; bits; bits &= bits - 1) {
        const int node = lowest_bit(bits) * kPlaneWords + k;
        const size_t item = rows[(row_words_ - 1) * kWordGap + node] >> (64 - kChoiceBits);
        uint64_t options[kWords ? kWords : Subtree::kMaxOptions / 64];
        int degree = 0;
        for (int w = 0; w < words; ++w) {
          options[w] = rows[w * kWordGap + node] & sets_.columns[item * words + w];
          degree += std::popcount(options[w]);
        }
        write_moves<kWords>(options, words, degree, node, moves_ + move_count);
        if ((move_count += degree) >= kMaxMoves)
          top = push(rows, std::exchange(move_count, 0), top);
      }
    }
    return push(rows, move_count, top);
  }

  int push(const uint64_t* rows, int move_count, int top) {
    reserve(top + move_count);
    row_words_ == 1   ? make_children<1>(rows, move_count, top)
    : row_words_ == 2 ? make_children<2>(rows, move_count, top)
    : row_words_ == 3 ? make_children<3>(rows, move_count, top)
    : row_words_ == 4 ? make_children<4>(rows, move_count, top)
                      : make_children<0>(rows, move_count, top);
    tree_.nodes += move_count;
    return top + move_count;
  }

  template <int kRowWords>
  void make_children(const uint64_t* rows, size_t move_count, size_t top) {
    const size_t n = kRowWords ? kRowWords : row_words_;
    const uint64_t* const compatible = sets_.compatible;
    uint64_t* const stack = word_of(0, 0);
    for (size_t k = 0; k < move_count; ++k, ++top) {
      const uint64_t *parent = rows + (moves_[k] >> 32),
                     *kept = compatible + (moves_[k] & UINT32_MAX) * n;
      uint64_t* child = stack + top / kPlaneWords * n * kPlaneWords + top % kPlaneWords;
#pragma GCC unroll 4
      for (size_t w = 0; w < n; ++w) child[w * kPlaneWords] = parent[w * kWordGap] & kept[w];
    }
  }

  Subtree& tree_;
  const int option_count_, item_count_, row_words_;
  OptionSets sets_;                       // `compatible` also closes each option's items
  Plane *const live_, *const open_;       // the batch: by option, and right after those by item
  Plane* const chosen_;                   // by option; later the batch as rows
  Plane *const single_, *const blocked_;  // by column: it has one option; its options are ruled out
  Plane* stack_ = nullptr;
  Lists rows_, holders_;  // the columns of each option, and the options of each column
  int* item_of_color_ = nullptr;
  Move moves_[kMaxMoves + Subtree::kMaxOptions + 4];
};

bool count_subtree(const Matrix& matrix, const Residual& sets, Subtree& tree, int64_t max_nodes) {
  return SlicedSearch(matrix, sets, tree).run(max_nodes);
}
