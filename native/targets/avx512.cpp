// The kernels for x86-64 processors with AVX-512.
#include "targets/target.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt"))), \
                             apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt")
#endif

namespace dlx::avx512 {

constexpr char kName[] = "avx512";
constexpr int kVectorBytes = 64;
using Bytes = uint8_t __attribute__((vector_size(kVectorBytes), may_alias));
using Shorts = uint16_t __attribute__((vector_size(kVectorBytes)));

inline uint64_t equal_mask(Bytes bytes, uint8_t value) {
  return _mm512_cmpeq_epi8_mask(__m512i(bytes), _mm512_set1_epi8(static_cast<char>(value)));
}

inline int lowest_bit(uint64_t word) { return static_cast<int>(_tzcnt_u64(word)); }

inline uint16_t least(Shorts shorts) {
  const __m256i half = _mm256_min_epu16(_mm512_maskz_extracti64x4_epi64(0xF, __m512i(shorts), 0),
                                        _mm512_maskz_extracti64x4_epi64(0xF, __m512i(shorts), 1));
  const __m128i quarter =
      _mm_min_epu16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
  return static_cast<uint16_t>(_mm_cvtsi128_si32(_mm_minpos_epu16(quarter)));
}

#include "targets/kernels.h"

}  // namespace dlx::avx512

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const dlx::Target dlx::kAvx512 = avx512::kTarget;
#endif
