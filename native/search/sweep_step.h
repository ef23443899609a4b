// One step of a sweep, and the states that it leads to. algorithms/sweep/layers.py is the
// specification, and says what the masks mean.
//
// A state is a whole number of `words` 64-bit words, least first, and so is every mask. A *record*
// is a state followed by its count, which has `digits` words. The hot loops take the number of
// words as a template argument kWords, where 0 stands for any number.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <span>
#include <type_traits>

#include "search/matrix.h"

namespace dlx::sweep {

using Word = uint64_t;
using Words = std::vector<Word>;
__extension__ using DoubleWord = unsigned __int128;

// Calls work(std::integral_constant<int, kWords>).
void with_words(int words, auto work) {
  if (words == 1) return work(std::integral_constant<int, 1>());
  if (words == 2) return work(std::integral_constant<int, 2>());
  work(std::integral_constant<int, 0>());
}

inline Word add_word(Word a, Word b, bool& carry) {
  const Word partial = a + b, sum = partial + carry;
  carry = (partial < a) | (sum < partial);
  return sum;
}

// Adds a number of no more digits than the sum has. A carry out of the last digit is dropped.
inline void add(Word* sum, int sum_digits, const Word* term, int term_digits) {
  assert(term_digits <= sum_digits);
  bool carry = false;
  for (int k = 0; k < term_digits; ++k) sum[k] = add_word(sum[k], term[k], carry);
  for (int k = term_digits; k < sum_digits; ++k) sum[k] = add_word(sum[k], 0, carry);
}

// Adds a * b to a sum that has at least a.size() + b.size() digits.
inline void add_product(std::span<Word> sum, std::span<const Word> a, std::span<const Word> b) {
  for (size_t i = 0; i < a.size(); ++i) {
    DoubleWord carry = 0;
    for (size_t j = 0; j < b.size(); ++j) {
      carry += DoubleWord{a[i]} * b[j] + sum[i + j];
      sum[i + j] = Word(carry);
      carry >>= 64;
    }
    const Word last = Word(carry);
    add(&sum[i + b.size()], int(sum.size() - i - b.size()), &last, 1);
  }
}

// A view of some records.
struct Layer {
  std::span<const Word> records;
  int words, digits;

  size_t stride() const { return size_t(words) + digits; }
  size_t size() const { return records.size() / stride(); }
  const Word* record(size_t k) const { return &records[k * stride()]; }

  // The k-th of this many even parts.
  Layer part(size_t k, size_t parts) const {
    const size_t begin = size() * k / parts, end = size() * (k + 1) / parts;
    return {records.subspan(begin * stride(), (end - begin) * stride()), words, digits};
  }
};

struct CounterRange {
  int place;  // A counter lies within one word.
  Word mask;
  int64_t least, most, first_safe, last_safe;
};

struct Step {
  int words;
  Words forbid, put, add;  // each has one mask a move
  std::vector<CounterRange> counters;
  Words need, keep;
  Words costs;  // one for each move, or none in a sweep that counts

  int move_count() const { return length(forbid) / words; }

  // The bits that no move changes.
  Words unchanged_bits() const {
    Words bits = keep;
    for (size_t k = 0; k < put.size(); ++k) bits[k % words] &= ~put[k];
    for (const CounterRange& counter : counters)
      bits[counter.place / 64] &= ~(counter.mask << counter.place % 64);
    return bits;
  }

  // Calls found(record, move, state) for each move that the state of each record allows, with the
  // state that the move leads to. That state is gone after the call.
  //
  // Whether a move is allowed cannot be predicted. So the records go in small blocks, and each
  // move first lists those that allow it, in a loop without jumps. Most records allow no option at
  // all, since the step's pivot is covered, and those are left out first.
  template <int kWords>
  void successors(const Layer& layer, auto found) const {
    const std::span<const Word> records = layer.records;
    const size_t stride = layer.stride();
    Mask<kWords> tested = blank<kWords>(), wanted = tested, after = tested, none = tested;
    Mask<kWords> sets = tested, adds = tested, kept = tested, common = tested;
    const size_t n = tested.size();
    for (size_t w = 0; w < n; ++w) kept[w] = keep[w], common[w] = ~Word{0};
    for (size_t k = n; k < forbid.size(); ++k) common[k % n] &= forbid[k];
    const bool has_counters = !counters.empty();
    std::array<const Word*, 256> block, unblocked, allowing;
    for (size_t at = 0; at < records.size();) {
      size_t size = 0;
      for (; size < block.size() && at < records.size(); at += stride) block[size++] = &records[at];
      const std::span all(block.data(), size), free = select(all, common, none, unblocked.data());
      for (int move = 0; move < move_count(); ++move) {
        Word hopeless = 0;  // bits that must be set afterward, and clear before
        for (size_t w = 0; w < n; ++w) {
          sets[w] = put[move * n + w], adds[w] = add[move * n + w];
          wanted[w] = need[w] & ~sets[w];
          tested[w] = wanted[w] | forbid[move * n + w];
          hopeless |= wanted[w] & forbid[move * n + w];
        }
        if (hopeless) continue;
        for (const Word* record : select(move > 0 ? free : all, tested, wanted, allowing.data())) {
          bool carry = false;
          for (size_t w = 0; w < n; ++w) after[w] = add_word(record[w] | sets[w], adds[w], carry);
          if (has_counters && !settle_counters(after)) continue;
          for (size_t w = 0; w < n; ++w) after[w] &= kept[w];
          found(record, move, after.data());
        }
      }
    }
  }

 private:
  // A mask of a known size stays in registers.
  template <int kWords>
  using Mask = std::conditional_t<kWords == 0, Words, std::array<Word, kWords>>;

  template <int kWords>
  Mask<kWords> blank() const {
    Mask<kWords> mask{};
    if constexpr (kWords == 0) mask.resize(words);
    return mask;
  }

  // Lists the records whose tested bits are the wanted ones.
  static std::span<const Word*> select(std::span<const Word*> records, const auto& tested,
                                       const auto& wanted, const Word** list) {
    size_t size = 0;
#pragma GCC unroll 4
    for (const Word* record : records) {
      Word wrong = 0;
      for (size_t w = 0; w < tested.size(); ++w) wrong |= (record[w] & tested[w]) ^ wanted[w];
      list[size] = record;
      size += wrong == 0;
    }
    return {list, size};
  }

  // Merges the values that are sure to end well. Returns false if a counter is out of its range.
  bool settle_counters(auto& state) const {
    bool within = true;
    for (const CounterRange& counter : counters) {
      Word& word = state[state.size() == 1 ? 0 : counter.place / 64];
      const int64_t times = word >> counter.place % 64 & counter.mask;
      within &= (counter.least <= times) & (times <= counter.most);
      const bool safe = (counter.first_safe <= times) & (times <= counter.last_safe);
      word -= Word(safe * (times - counter.first_safe)) << counter.place % 64;
    }
    return within;
  }
};

}  // namespace dlx::sweep
