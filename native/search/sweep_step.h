// One step of a sweep, and the states that it leads to. engines/sweep/layers.py is the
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

// Adds a number of no more digits than the sum has. A carry out of the last digit is dropped.
inline void add(Word* sum, int sum_digits, const Word* term, int term_digits) {
  assert(term_digits <= sum_digits);
  DoubleWord carry = 0;
  for (int k = 0; k < term_digits; ++k) {
    carry += DoubleWord{sum[k]} + term[k];
    sum[k] = Word(carry);
    carry >>= 64;
  }
  for (int k = term_digits; k < sum_digits; ++k) {
    carry += sum[k];
    sum[k] = Word(carry);
    carry >>= 64;
  }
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

struct Gauge {
  int place;  // A counter lies within one word.
  Word mask;
  int64_t least, most, first_safe, last_safe;
};

struct Step {
  int words;
  Words forbid, put, add;  // each has one mask a move
  std::vector<Gauge> gauges;
  Words need, keep;

  int move_count() const { return length(forbid) / words; }

  // Calls found(record, move, state) for each move that the state of each record allows, with the
  // state that the move leads to. That state is gone after the call.
  //
  // Whether a move is allowed cannot be predicted. So the records go in small blocks, and each
  // move first lists those that allow it, in a loop without jumps.
  template <int kWords>
  void successors(std::span<const Word> records, int stride, auto found) const {
    constexpr size_t kBlock = 256;
    const int n = kWords ? kWords : words;
    Words scratch(3 * n);
    Word *tested = &scratch[0], *wanted = &scratch[n], *after = &scratch[2 * n];
    const Words none(n), forbidden_by_all = common_forbid();
    std::array<const Word*, kBlock> block, unblocked, allowing;
    for (size_t at = 0; at < records.size();) {
      int size = 0;
      for (; size < int(kBlock) && at < records.size(); at += stride) block[size++] = &records[at];
      const std::span all(block.data(), size);
      const auto free = select<kWords>(all, forbidden_by_all.data(), none.data(), unblocked.data());
      for (int move = 0; move < move_count(); ++move) {
        Word hopeless = 0;
        for (int w = 0; w < n; ++w) {
          wanted[w] = need[w] & ~put[move * n + w];
          tested[w] = wanted[w] | forbid[move * n + w];
          hopeless |= wanted[w] & forbid[move * n + w];
        }
        if (hopeless) continue;
        for (const Word* record : select<kWords>(move ? free : all, tested, wanted, &allowing[0])) {
          if (apply<kWords>(record, move, after)) found(record, move, after);
        }
      }
    }
  }

 private:
  // The bits that rule out every move but the first, which takes no option.
  Words common_forbid() const {
    Words common(words, ~Word{0});
    for (int k = words; k < length(forbid); ++k) common[k % words] &= forbid[k];
    return common;
  }

  // Lists the records whose tested bits are the wanted ones.
  template <int kWords>
  std::span<const Word*> select(std::span<const Word*> records, const Word* __restrict tested,
                                const Word* __restrict wanted, const Word** list) const {
    size_t size = 0;
    for (const Word* record : records) {
      Word wrong = 0;
      for (int w = 0; w < (kWords ? kWords : words); ++w) {
        wrong |= (record[w] & tested[w]) ^ wanted[w];
      }
      list[size] = record;
      size += wrong == 0;
    }
    return {list, size};
  }

  // Makes a move that the flags and colors allow. Returns false if a counter does not.
  template <int kWords>
  bool apply(const Word* state, int move, Word* __restrict after) const {
    const int n = kWords ? kWords : words;
    for (int w = 0; w < n; ++w) after[w] = state[w] | put[move * n + w];
    sweep::add(after, n, &add[move * n], n);
    bool within = true;
    for (const Gauge& gauge : gauges) {
      Word& word = after[kWords == 1 ? 0 : gauge.place / 64];
      const int64_t times = word >> gauge.place % 64 & gauge.mask;
      within &= (gauge.least <= times) & (times <= gauge.most);
      const bool safe = (gauge.first_safe <= times) & (times <= gauge.last_safe);
      word -= Word(safe * (times - gauge.first_safe)) << gauge.place % 64;
    }
    for (int w = 0; w < n; ++w) after[w] &= keep[w];
    return within;
  }
};

}  // namespace dlx::sweep
