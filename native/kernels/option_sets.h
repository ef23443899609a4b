// A Subtree's options as bitsets, which both exact-cover kernels start from. Compiled once for
// each target (see target.h).

// Counts the options that two sets share. It is compiled for each target, so that it uses the
// processor's instruction for counting bits where there is one.
int count_common(const uint64_t* set, const uint64_t* other, int words) {
  int count = 0;
  for (int w = 0; w < words; ++w) count += std::popcount(set[w] & other[w]);
  return count;
}

// A node of the search and an option to try there: node << 32 | option.
using Move = uint64_t;

// Writes a move for each of the first `count` options in a set, and perhaps a few after them:
// writing too many, which the next node overwrites, saves a misprediction.
// kWords is the length of the set, or 0 for any.
template <int kWords>
[[gnu::always_inline]] inline void write_moves(const uint64_t* set, int words, int count, int node,
                                               Move* move) {
  const Move from = Move(node) << 32, *const end = move + count;
  if constexpr (kWords == 1) {
    uint64_t bits = set[0];
    do {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k, bits &= bits - 1) *move++ = from | unsigned(lowest_bit(bits));
    } while (move < end);
  } else if constexpr (kWords == 2) {
    uint64_t low = set[0], high = set[1];
    do {
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        const int use_high = low == 0;
        *move++ = from | unsigned(lowest_bit(low) + (lowest_bit(high) & -use_high));
        high &= high - use_high;
        low &= low - 1;
      }
    } while (move < end);
  } else {
    uint64_t occupied = 0;
    for (int w = words - 1; w >= 0; --w) occupied = 2 * occupied + (set[w] != 0);
    for (uint64_t done = 0; move < end;) {
      const int w = lowest_bit(occupied);
      const uint64_t bits = set[w] & ~done, rest = bits & (bits - 1);
      *move++ = from | unsigned(64 * w + lowest_bit(bits));
      done = ~rest & -uint64_t{rest != 0};
      occupied &= occupied - (rest == 0);
    }
  }
}

struct OptionSets {
  int words;          // in a set of options
  uint64_t* columns;  // for each column, its options; and after the last, every option
  // Each option has `stride` words: the set of options that it does not clash with, padded with 1s.
  uint64_t* compatible;

  OptionSets(const Matrix& matrix, const Residual& sets, Subtree& tree, int stride)
      : words((length(tree.options) + 63) / 64),
        columns(tree.column_bits.at_least<uint64_t>(size_t(tree.column_count + 1) * words)),
        compatible(tree.compatible.at_least<uint64_t>(tree.options.size() * stride)) {
    const int n = words;
    std::fill_n(columns, size_t(tree.column_count + 1) * n, 0);
    std::fill_n(compatible, tree.options.size() * stride, ~uint64_t{0});
    for (int k = 0; k < length(tree.options); ++k) {
      const int option = tree.options[k];
      const uint64_t bit = uint64_t{1} << (k & 63);
      columns[tree.column_count * n + k / 64] |= bit;
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        columns[tree.columns[matrix.items[entry]] * n + k / 64] |= bit;
        if (const int color = matrix.colors[entry]) {
          columns[tree.color_columns[color] * n + k / 64] |= bit;
        }
      }
    }
    for (int k = 0; k < length(tree.options); ++k) {
      const int option = tree.options[k];
      uint64_t* __restrict others = compatible + k * stride;
      for (int entry = matrix.starts[option]; entry < matrix.starts[option + 1]; ++entry) {
        if (sets.item(matrix.items[entry]).room > 1) continue;
        const uint64_t* holders = columns + tree.columns[matrix.items[entry]] * n;
        if (const int color = matrix.colors[entry]) {
          const uint64_t* same_color = columns + tree.color_columns[color] * n;
          for (int w = 0; w < n; ++w) others[w] &= ~holders[w] | same_color[w];
        } else {
          for (int w = 0; w < n; ++w) others[w] &= ~holders[w];
        }
      }
      others[k / 64] &= ~(uint64_t{1} << (k & 63));
    }
  }
};
