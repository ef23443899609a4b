// A hash table from the states of a sweep to their counts.
//
// The records lie in one array, in the order in which they were added. The slots are a power of two
// in number, at most half full, and probed in a row. A slot is 0, or holds a record's number from 1
// in its low bits. Its other bits come from the state's hash, so a probe seldom reads a wrong
// record.
#pragma once

#include <bit>
#include <memory>

#include "search/sweep_step.h"

namespace dlx::sweep {

template <int kWords>
inline Word hash_of(const Word* state, int words) {
  constexpr Word kOdd = 0x9E3779B97F4A7C15;  // 2^64 over the golden ratio
  Word hash = 0;
  for (int w = 0; w < (kWords ? kWords : words); ++w) {
    const DoubleWord product = DoubleWord{hash ^ state[w]} * kOdd;
    hash = Word(product) ^ Word(product >> 64);
  }
  return hash * kOdd;
}

// An array of words. Unlike a vector, it does not clear new words that are about to be written.
class Buffer {
 public:
  std::span<const Word> all() const { return {words_.get(), size_}; }
  Word* data() const { return words_.get(); }
  void truncate(size_t size) { size_ = size; }

  Word* append(size_t count) {
    if (size_ + count > capacity_) [[unlikely]] {
      capacity_ = 2 * (size_ + count);
      std::unique_ptr<Word[]> larger(new Word[capacity_]);
      std::copy_n(words_.get(), size_, larger.get());
      words_ = std::move(larger);
    }
    return data() + std::exchange(size_, size_ + count);
  }

 private:
  std::unique_ptr<Word[]> words_;
  size_t size_ = 0, capacity_ = 0;
};

// Each table has cache lines of its own, since each is filled by its own thread.
class alignas(64) Table {
 public:
  static constexpr size_t kMostStates = size_t{1} << 29;

  void reset(int words, int digits, size_t expected) {
    words_ = words, digits_ = digits, size_ = 0;
    records_.truncate(0);
    resize_slots(std::bit_ceil(3 * std::min(expected, kMostStates) + 16));
  }

  size_t size() const { return size_; }
  size_t slot_count() const { return slots_.size(); }
  std::span<const Word> records() const { return records_.all(); }

  // The length of the largest count.
  int64_t bit_length() const {
    for (int digit = digits_ - 1; digit >= 0; --digit) {
      Word any = 0;
      for (size_t number = 0; number < size_; ++number) any |= count_at(number)[digit];
      if (any) return int64_t{64} * digit + std::bit_width(any);
    }
    return 0;
  }

  // These two fetch into the cache what `add` will read, first the slot and then its record.
  void fetch_slot(Word hash) const { __builtin_prefetch(&slots_[hash >> shift_]); }
  void fetch_record(Word hash) const {
    const size_t number = std::max(slots_[hash >> shift_] & mask_, 1u) - 1;
    __builtin_prefetch(records().data() + number * (words_ + digits_));
  }

  // A state's count, or null.
  template <int kWords>
  const Word* find(const Word* state, Word hash) const {
    const uint32_t slot = slots_[probe<kWords>(state, hash)];
    return slot ? count_at((slot & mask_) - 1) : nullptr;
  }

  // Returns a state's count, and whether the state is new. If so, it gets the given count.
  template <int kWords>
  std::pair<Word*, bool> enter(const Word* state, Word hash, const Word* count, int digits) {
    const int words = kWords ? kWords : words_, own_digits = digits_;
    uint32_t& slot = slots_[probe<kWords>(state, hash)];
    if (slot != 0) return {count_at((slot & mask_) - 1), false};
    Word* record = records_.append(words + own_digits);
    for (int w = 0; w < words; ++w) record[w] = state[w];
    for (int k = 0; k < own_digits; ++k) record[words + k] = k < digits ? count[k] : 0;
    slot = tag_of(hash) | uint32_t(++size_);
    if (2 * size_ > mask_) [[unlikely]] {
      grow<kWords>();
    }
    return {record + words, true};
  }

  // Adds to a state's count, which is 0 for a new state.
  template <int kWords>
  void add(const Word* state, Word hash, const Word* count, int digits) {
    const auto [sum, is_new] = enter<kWords>(state, hash, count, digits);
    if (!is_new) sweep::add(sum, digits_, count, digits);
  }

 private:
  Word* count_at(size_t number) const {
    return records_.data() + number * (words_ + digits_) + words_;
  }

  // The top bits of a hash choose the slot, and lower ones make the tag.
  uint32_t tag_of(Word hash) const { return uint32_t(hash >> 8) & ~mask_; }

  // The slot that holds a state, or else the empty one where it would go.
  template <int kWords>
  size_t probe(const Word* state, Word hash) const {
    const int words = kWords ? kWords : words_;
    for (size_t k = hash >> shift_;; k = (k + 1) & mask_) {
      const uint32_t slot = slots_[k];
      if (slot == 0) return k;
      if ((slot & ~mask_) != tag_of(hash)) continue;
      const Word* record = &records()[size_t{(slot & mask_) - 1} * (words + digits_)];
      Word differing = 0;
      for (int w = 0; w < words; ++w) differing |= record[w] ^ state[w];
      if (differing == 0) return k;
    }
  }

  void resize_slots(size_t count) {
    slots_.assign(count, 0);
    mask_ = uint32_t(count - 1);
    shift_ = 64 - std::countr_zero(count);
  }

  template <int kWords>
  [[gnu::noinline]] void grow() {
    if (size_ > kMostStates) throw std::bad_alloc();
    resize_slots(2 * slots_.size());
    for (size_t number = 0; number < size_; ++number) {
      const Word *state = count_at(number) - words_, hash = hash_of<kWords>(state, words_);
      slots_[probe<kWords>(state, hash)] = tag_of(hash) | uint32_t(number + 1);
    }
  }

  int words_ = 1, digits_ = 1, shift_ = 0;
  uint32_t mask_ = 0;
  size_t size_ = 0;
  Buffer records_;
  std::vector<uint32_t> slots_;
};

}  // namespace dlx::sweep
