// Loops over SLEEF's 1-ULP functions, in the widest form that the flags allow.
// They leave out what does not fill a register.

#include <sleef.h>

#if defined(__AVX512F__)
#define BYTES 64
#define F(name, ulp) Sleef_##name##f16_##ulp##avx512f
#define D(name, ulp) Sleef_##name##d8_##ulp##avx512f
#elif defined(__AVX2__)
#define BYTES 32
#define F(name, ulp) Sleef_##name##f8_##ulp##avx2
#define D(name, ulp) Sleef_##name##d4_##ulp##avx2
#else
#define BYTES 16
#define F(name, ulp) Sleef_##name##f4_##ulp##advsimd
#define D(name, ulp) Sleef_##name##d2_##ulp##advsimd
#endif

typedef float floats __attribute__((vector_size(BYTES), aligned(4)));
typedef double doubles __attribute__((vector_size(BYTES), aligned(8)));

#define LOOP(name, T, body) \
	void name(T##s *dst, T##s *second, const T##s *a, const T##s *b, long n) { \
		for (long i = 0; i < n / (BYTES / (long)sizeof(T)); i++) { body; } \
	}
#define BOTH(Op, name, ulp, ...) \
	LOOP(Op##_float32, float, dst[i] = F(name, ulp)(__VA_ARGS__)) \
	LOOP(Op##_float64, double, dst[i] = D(name, ulp)(__VA_ARGS__))
#define UNARY(Op, name) BOTH(Op, name, u10, a[i])

UNARY(Exp, exp) UNARY(Exp2, exp2) UNARY(Exp10, exp10) UNARY(Expm1, expm1)
UNARY(Log, log) UNARY(Log2, log2) UNARY(Log10, log10) UNARY(Log1p, log1p)
UNARY(Sin, sin) UNARY(Cos, cos) UNARY(Tan, tan)
UNARY(Asin, asin) UNARY(Acos, acos) UNARY(Atan, atan)
UNARY(Sinh, sinh) UNARY(Cosh, cosh) UNARY(Tanh, tanh)
UNARY(Cbrt, cbrt) UNARY(Erf, erf)
UNARY(Asinh, asinh) UNARY(Acosh, acosh) UNARY(Atanh, atanh)
BOTH(Erfc, erfc, u15, a[i]) BOTH(SinPi, sinpi, u05, a[i]) BOTH(CosPi, cospi, u05, a[i]) // their only forms
BOTH(Atan2, atan2, u10, a[i], b[i])
BOTH(Pow, pow, u10, a[i], b[i])
BOTH(Hypot, hypot, u05, a[i], b[i]) // its other form has 3.5 ULP
LOOP(SinCos_float32, float, __auto_type r = F(sincos, u10)(a[i]); dst[i] = r.x; second[i] = r.y)
LOOP(SinCos_float64, double, __auto_type r = D(sincos, u10)(a[i]); dst[i] = r.x; second[i] = r.y)
