// The kernels for any processor: SSE2 on x86-64, NEON on Arm, and plain loops elsewhere.
#include "targets/target.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace dlx {
namespace baseline {

constexpr int kVectorBytes = 16;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));
using Shorts = uint16_t __attribute__((vector_size(kVectorBytes)));

inline uint64_t equal_mask(Bytes bytes, uint8_t value) {
#if defined(__x86_64__)
  return static_cast<uint32_t>(_mm_movemask_epi8(__m128i(bytes == value)));
#elif defined(__aarch64__)
  const Bytes weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = uint8x16_t(Bytes(bytes == value) & weights);
  return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
#else
  uint64_t mask = 0;
  for (int k = 0; k < kVectorBytes; ++k) mask |= uint64_t{bytes[k] == value} << k;
  return mask;
#endif
}

inline int lowest_bit(uint64_t word) { return std::countr_zero(word); }

inline uint16_t least(Shorts shorts) {
#if defined(__x86_64__)
  __m128i lowest = __m128i(shorts ^ 0x8000);  // SSE2 has only the signed minimum
  lowest = _mm_min_epi16(lowest, _mm_srli_si128(lowest, 8));
  lowest = _mm_min_epi16(lowest, _mm_srli_si128(lowest, 4));
  lowest = _mm_min_epi16(lowest, _mm_srli_si128(lowest, 2));
  return static_cast<uint16_t>(_mm_cvtsi128_si32(lowest) ^ 0x8000);
#elif defined(__aarch64__)
  return vminvq_u16(uint16x8_t(shorts));
#else
  uint16_t lowest = shorts[0];
  for (int k = 1; k < kVectorBytes / 2; ++k) lowest = std::min<uint16_t>(lowest, shorts[k]);
  return lowest;
#endif
}

#include "targets/kernels.h"

}  // namespace baseline

const Target kBaseline = {"baseline",
                          baseline::kVectorBytes,
                          baseline::search_subtree,
                          baseline::count_subtree,
                          baseline::count_common,
                          baseline::solve_sudokus,
                          baseline::dig_sudokus,
                          baseline::search_marks};

}  // namespace dlx
