// The kernels for any processor: SSE2 on x86-64, NEON on Arm, and plain loops elsewhere.
#include "target.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace dlx {
namespace baseline {

constexpr int kVectorBytes = 16;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));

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

inline uint8_t least(Bytes bytes) {
#if defined(__x86_64__)
  __m128i lowest = __m128i(bytes);
  lowest = _mm_min_epu8(lowest, _mm_srli_si128(lowest, 8));
  lowest = _mm_min_epu8(lowest, _mm_srli_si128(lowest, 4));
  lowest = _mm_min_epu8(lowest, _mm_srli_si128(lowest, 2));
  lowest = _mm_min_epu8(lowest, _mm_srli_si128(lowest, 1));
  return static_cast<uint8_t>(_mm_cvtsi128_si32(lowest));
#elif defined(__aarch64__)
  return vminvq_u8(uint8x16_t(bytes));
#else
  uint8_t lowest = bytes[0];
  for (int k = 1; k < kVectorBytes; ++k) lowest = std::min<uint8_t>(lowest, bytes[k]);
  return lowest;
#endif
}

#include "kernels.h"

}  // namespace baseline

const Target kBaseline = {"baseline", baseline::kVectorBytes, baseline::search_subtree,
                          baseline::solve_sudokus, baseline::dig_sudokus};

}  // namespace dlx
