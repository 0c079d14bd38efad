// Whether this processor has the instructions that the rest of the library was compiled for.
#ifdef __AVX512VNNI__
#define HAS_WIDEST __builtin_cpu_supports("avx512vnni")
#else
#define HAS_WIDEST __builtin_cpu_supports("avx2")
#endif

__attribute__((target("arch=x86-64"))) int supported(void) { return HAS_WIDEST && __builtin_cpu_supports("fma"); }
