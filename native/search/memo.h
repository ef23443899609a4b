// Remembers the number of solutions of residual problems, for all the threads of one count.
//
// A key is the whole residual problem and is compared in full; its hash only finds the place.
// The table is cut into shards, each with its own lock and an equal part of the memory cap. A
// shard that is full forgets everything, because a search mostly returns to recent states.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include "search/matrix.h"
#include "search/tally.h"

namespace dlx {

class Memo {
 public:
  using Key = std::span<const uint64_t>;

  Memo(const Matrix& matrix, size_t max_bytes)
      : matrix_(matrix),
        shard_words_(std::min<size_t>(max_bytes / sizeof(uint64_t) / kShards, UINT32_MAX)) {}

  const Matrix& matrix() const { return matrix_; }

  // If the key is known, sets its count and the size of its search tree.
  bool find(Key key, Tally& count, double& tree_size) {
    const uint64_t hash = hash_of(key);
    Shard& shard = shards_[hash % kShards];
    const std::lock_guard lock(shard.mutex);
    if (shard.slots.empty()) return false;
    const size_t mask = shard.slots.size() - 1;
    for (size_t k = (hash >> 32) & mask; shard.slots[k].end != 0; k = (k + 1) & mask) {
      if (shard.slots[k].hash != hash >> 32) continue;
      const uint64_t* last = &shard.records[shard.slots[k].end - 1];
      const auto footer = std::bit_cast<Footer>(*last);
      const uint64_t* low = last - footer.high_digits - 1;
      if (!std::equal(key.begin(), key.end(), low - key.size())) continue;
      count.low = *low;
      count.high.assign(low + 1, last);
      tree_size = footer.tree_size;
      return true;
    }
    return false;
  }

  // All keys of one matrix have the same length.
  void store(Key key, const Tally& count, double tree_size) {
    const uint64_t hash = hash_of(key);
    Shard& shard = shards_[hash % kShards];
    const std::lock_guard lock(shard.mutex);
    const size_t words = key.size() + count.high.size() + 2;
    if (!make_room(shard, words)) {
      shard.records.clear();
      std::fill(shard.slots.begin(), shard.slots.end(), Slot{});
      shard.used = 0;
      if (!make_room(shard, words)) return;
    }
    std::vector<uint64_t>& records = shard.records;
    records.insert(records.end(), key.begin(), key.end());
    records.push_back(count.low);
    records.insert(records.end(), count.high.begin(), count.high.end());
    records.push_back(std::bit_cast<uint64_t>(
        Footer{static_cast<uint32_t>(count.high.size()), static_cast<float>(tree_size)}));
    place(shard.slots, {static_cast<uint32_t>(hash >> 32), static_cast<uint32_t>(records.size())});
    ++shard.used;
  }

 private:
  static constexpr size_t kShards = 32;

  // A record is the key, the digits of the count, and this.
  struct Footer {
    uint32_t high_digits;
    float tree_size;
  };
  struct Slot {
    uint32_t hash = 0;
    uint32_t end = 0;  // of its record; 0 in an empty slot
  };
  struct Shard {
    std::mutex mutex;
    std::vector<Slot> slots;  // open addressing: a power of two long, and at most half full
    std::vector<uint64_t> records;
    size_t used = 0;
  };

  static uint64_t hash_of(Key key) {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    uint64_t hash = 0;
    for (uint64_t word : key) hash = (hash ^ word ^ (hash >> 29) ^ (word >> 32)) * kOdd;
    hash = (hash ^ (hash >> 32)) * kOdd;
    return hash ^ (hash >> 32);
  }

  static void place(std::vector<Slot>& slots, Slot slot) {
    size_t k = slot.hash & (slots.size() - 1);
    while (slots[k].end != 0) k = (k + 1) & (slots.size() - 1);
    slots[k] = slot;
  }

  // Grows a shard to take one more record, unless the cap or the system refuses the memory.
  bool make_room(Shard& shard, size_t words) const try {
    const size_t slot_count = std::max(shard.slots.size(), std::bit_ceil(2 * shard.used + 16));
    const size_t needed = shard.records.size() + words;
    if (slot_count + std::max(needed, shard.records.capacity()) > shard_words_) return false;
    if (needed > shard.records.capacity()) {
      shard.records.reserve(std::min(2 * needed + 64, shard_words_ - slot_count));
    }
    if (slot_count > shard.slots.size()) {
      std::vector<Slot> grown(slot_count);
      for (Slot slot : shard.slots) {
        if (slot.end != 0) place(grown, slot);
      }
      shard.slots.swap(grown);
    }
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  const Matrix& matrix_;
  size_t shard_words_;
  std::array<Shard, kShards> shards_;
};

}  // namespace dlx
