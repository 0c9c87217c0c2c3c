// Loops over SLEEF's ldexp and frexp, in the widest form that the flags allow.

#include <sleef.h>

#if defined(__AVX512F__)
#define LANES 8
#define D(name) Sleef_##name##d8_avx512f
#elif defined(__AVX2__)
#define LANES 4
#define D(name) Sleef_##name##d4_avx2
#else
#define LANES 2
#define D(name) Sleef_##name##d2_advsimd
#endif

typedef double doubles __attribute__((vector_size(8 * LANES), aligned(8)));
typedef __typeof__(D(expfrexp)((doubles){0})) ints __attribute__((aligned(4)));

void Ldexp(doubles *dst, const doubles *a, const ints *exps, long n) {
	for (long i = 0; i < n / LANES; i++) dst[i] = D(ldexp)(a[i], exps[i]);
}

void Frexp(doubles *dst, const doubles *a, ints *exps, long n) {
	for (long i = 0; i < n / LANES; i++) dst[i] = D(frfrexp)(a[i]), exps[i] = D(expfrexp)(a[i]);
}
