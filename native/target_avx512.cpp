// The kernels for x86-64 processors with AVX-512.
#include "target.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt")
#endif

namespace dlx::avx512 {

constexpr int kVectorBytes = 64;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));

inline uint64_t equal_mask(Bytes bytes, uint8_t value) {
  return _mm512_cmpeq_epi8_mask(__m512i(bytes), _mm512_set1_epi8(static_cast<char>(value)));
}

inline uint8_t least(Bytes bytes) {
  const __m256i half = _mm256_min_epu8(_mm512_maskz_extracti64x4_epi64(0xF, __m512i(bytes), 0),
                                       _mm512_maskz_extracti64x4_epi64(0xF, __m512i(bytes), 1));
  const __m128i quarter =
      _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
  const __m128i pairs = _mm_min_epu8(quarter, _mm_srli_epi16(quarter, 8));
  return static_cast<uint8_t>(_mm_cvtsi128_si32(_mm_minpos_epu16(pairs)));
}

#include "kernels.h"

}  // namespace dlx::avx512

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const dlx::Target dlx::kAvx512 = {"avx512", avx512::kVectorBytes, avx512::search_subtree, avx512::solve_sudokus, avx512::dig_sudokus};
#endif
