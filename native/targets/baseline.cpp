// The kernels for any processor: SSE2 on x86-64, NEON on Arm, and plain loops elsewhere.
#include "targets/target.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace dlx {
namespace baseline {

constexpr char kName[] = "baseline";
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

const Target kBaseline = baseline::kTarget;

// This asks the processor itself, since `__builtin_cpu_supports` is always false with Zig's Clang.
std::vector<const Target*> runnable_targets() {
#ifdef __x86_64__
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned unused, basic = 0, extended = 0, saved = 0;
  __get_cpuid(1, &unused, &unused, &basic, &unused);
  __get_cpuid_count(7, 0, &unused, &extended, &unused, &unused);
  // The system must also save the wide registers when it switches threads.
  constexpr unsigned kSavesAvx = 0x06, kSavesAvx512 = 0xE6;
  if (has(basic, bit_OSXSAVE)) __asm__ volatile("xgetbv" : "=a"(saved), "=d"(unused) : "c"(0));
  if (has(saved, kSavesAvx) && has(extended, bit_AVX2 | bit_BMI | bit_BMI2)) {
    if (has(saved, kSavesAvx512) && has(extended, bit_AVX512F | bit_AVX512BW | bit_AVX512VL)) {
      return {&kBaseline, &kAvx2, &kAvx512};
    }
    return {&kBaseline, &kAvx2};
  }
#endif
  return {&kBaseline};
}

}  // namespace dlx
