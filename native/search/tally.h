// A count of solutions. With the memo, counts pass 2^64 in milliseconds, so it has no upper limit.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace dlx {

struct Tally {
  uint64_t low = 0;
  std::vector<uint64_t> high;  // further base-2^64 digits, least first; the last is never 0

  void add(uint64_t other_low, std::span<const uint64_t> other_high = {}) {
    bool carry = __builtin_add_overflow(low, other_low, &low);
    for (size_t k = 0; carry || k < other_high.size(); ++k) {
      if (k == high.size()) high.push_back(0);
      carry = __builtin_add_overflow(high[k], uint64_t{carry}, &high[k]);
      if (k < other_high.size()) carry |= __builtin_add_overflow(high[k], other_high[k], &high[k]);
    }
  }

  void add(const Tally& other) { add(other.low, other.high); }

  bool reaches(uint64_t limit) const { return low >= limit || !high.empty(); }
};

}  // namespace dlx
