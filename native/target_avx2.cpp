// The kernels for x86-64 processors with AVX2.
#include "target.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2,popcnt")
#endif

namespace dlx::avx2 {

constexpr int kVectorBytes = 32;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));

inline uint64_t equal_mask(Bytes bytes, uint8_t value) {
  return static_cast<uint32_t>(_mm256_movemask_epi8(__m256i(bytes == value)));
}

inline uint8_t least(Bytes bytes) {
  const __m256i all = __m256i(bytes);
  const __m128i half = _mm_min_epu8(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
  const __m128i pairs = _mm_min_epu8(half, _mm_srli_epi16(half, 8));
  return static_cast<uint8_t>(_mm_cvtsi128_si32(_mm_minpos_epu16(pairs)));
}

#include "kernels.h"

}  // namespace dlx::avx2

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const dlx::Target dlx::kAvx2 = {"avx2", avx2::kVectorBytes, avx2::search_subtree, avx2::solve_sudokus, avx2::dig_sudokus};
#endif
