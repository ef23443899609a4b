// The kernels for x86-64 processors with AVX2.
#include "targets/target.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

namespace dlx::avx2 {

constexpr char kName[] = "avx2";
constexpr int kVectorBytes = 32;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));
using Shorts = uint16_t __attribute__((vector_size(kVectorBytes)));

inline uint64_t equal_mask(Bytes bytes, uint8_t value) {
  return static_cast<uint32_t>(_mm256_movemask_epi8(__m256i(bytes == value)));
}

inline int lowest_bit(uint64_t word) { return static_cast<int>(_tzcnt_u64(word)); }

inline uint16_t least(Shorts shorts) {
  const __m256i all = __m256i(shorts);
  const __m128i half = _mm_min_epu16(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
  return static_cast<uint16_t>(_mm_cvtsi128_si32(_mm_minpos_epu16(half)));
}

#include "targets/kernels.h"

}  // namespace dlx::avx2

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const dlx::Target dlx::kAvx2 = avx2::kTarget;
#endif
