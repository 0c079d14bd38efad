// All that differs between the AVX-512 and the AVX2 build.
#pragma once
#include <immintrin.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

#ifdef __AVX512VNNI__
#define LANES 16
#else
#define LANES 8
#endif

typedef uint16_t Half;
typedef float Floats __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(1), may_alias));

#ifdef __AVX512VNNI__
// How many rows' sums fit in the registers.
enum { PRODUCT_ROWS = 6, ATTENTION_ROWS = 4 };

INLINE Floats widen(const Half *from) { return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)from)); }
INLINE void narrow(Half *to, Floats x) { _mm256_storeu_si256((void *)to, _mm512_cvtps_ph(x, 0)); }
INLINE void to_bytes(int8_t *to, Ints x) { _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8((__m512i)x)); }
INLINE Ints rounded(Floats x) { return (Ints)_mm512_cvtps_epi32(x); }
INLINE Floats larger(Floats a, Floats b) { return _mm512_max_ps(a, b); }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
INLINE float largest(Floats x) { return _mm512_reduce_max_ps(x); }
INLINE float total(Floats x) { return _mm512_reduce_add_ps(x); }
// What must stay within 127 levels.
INLINE Floats reach(Floats x) { return larger(x, -x); }
// Adds to each lane the product of its four weights and four inputs.
INLINE Ints dot(Ints sums, Ints weights, Ints inputs) {
  return (Ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)weights, (__m512i)inputs);
}
#else
enum { PRODUCT_ROWS = 4, ATTENTION_ROWS = 2 };

INLINE Floats widen(const Half *from) { return _mm256_cvtph_ps(_mm_loadu_si128((const void *)from)); }
INLINE void narrow(Half *to, Floats x) { _mm_storeu_si128((void *)to, _mm256_cvtps_ph(x, 0)); }
INLINE void to_bytes(int8_t *to, Ints x) {
  __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)x), _mm256_extracti128_si256((__m256i)x, 1));
  _mm_storel_epi64((void *)to, _mm_packs_epi16(shorts, shorts));
}
INLINE Ints rounded(Floats x) { return (Ints)_mm256_cvtps_epi32(x); }
INLINE Floats larger(Floats a, Floats b) { return _mm256_max_ps(a, b); }
INLINE Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
INLINE float largest(Floats x) {
  x = larger(x, _mm256_permute2f128_ps(x, x, 1));
  x = larger(x, _mm256_permute_ps(x, 0x4e));
  return larger(x, _mm256_permute_ps(x, 0xb1))[0];
}
INLINE float total(Floats x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }
// Two neighbours' products are summed in 16 bits. That cannot overflow if their sum too is within 127 levels.
INLINE Floats reach(Floats x) {
  Floats sums = x + (Floats)_mm256_permute_ps(x, 0xb1);
  return larger(larger(x, -x), larger(sums, -sums));
}
INLINE Ints dot(Ints sums, Ints weights, Ints inputs) {
  __m256i pairs = _mm256_maddubs_epi16((__m256i)weights, (__m256i)inputs);
  return sums + (Ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}
#endif

INLINE Floats all(float x) { return x - (Floats){0}; }
INLINE Floats to_floats(Ints x) { return __builtin_convertvector(x, Floats); }

// e^x for x up to 88, to seven digits. It is exactly 0 below -87, so a masked score adds nothing.
INLINE Floats exponential(Floats x) {
  const float LOG2_E = 1.44269504f, LN2_HIGH = 0.693359375f, LN2_LOW = -2.12194440e-4f;
  Ints vanishes = x < -87.0f;
  x = larger(all(-87.0f), x);
  Ints twos = rounded(x * LOG2_E);
  Floats rest = multiply_add(to_floats(twos), all(-LN2_HIGH), x);
  rest = multiply_add(to_floats(twos), all(-LN2_LOW), rest);
  Floats series = all(1.0f);
  UNROLLED for (int term = 6; term > 0; term--) series = multiply_add(series, rest * (1.0f / term), all(1.0f));
  return (Floats)((Ints)(series * (Floats)((twos + 127) << 23)) & ~vanishes);
}
