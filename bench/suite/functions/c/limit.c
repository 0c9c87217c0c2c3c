// The least that the machine must do for a row: load every input and store
// every output, in whole aligned registers. The flags give the shape.
//
//   A, B, C  bytes of each input for one element, or 0
//   D, E     the same for each output
//   LEAST    the least of those that is not 0
//   STREAM   1 to store past the caches
//   DIVIDE, ROOT  a float type, if the divider has to work too

#if defined(__AVX512F__)
#define BYTES 64
#elif defined(__AVX2__)
#define BYTES 32
#else
#define BYTES 16
#endif

typedef long vector __attribute__((vector_size(BYTES), aligned(1)));
typedef long aligned __attribute__((vector_size(BYTES)));

enum { STEP = BYTES / LEAST }; // elements

#define LOAD(p, size) \
	for (int k = 0; k < size / LEAST; k++) v ^= ((const vector *)(p + i * size))[k];
#define STORE(p, size) \
	for (int k = 0; k < size / LEAST; k++) { \
		if (stream) __builtin_nontemporal_store(v, (aligned *)(p + i * size) + k); \
		else ((vector *)(p + i * size))[k] = v; \
	}

static inline __attribute__((always_inline)) void
step(const char *a, const char *b, const char *c, char *d, char *e, long i, int stream) {
	vector v = (vector){0} + !A; // Some memory is quicker to store zeros in, even half a line of them.
#if defined(DIVIDE)
	typedef DIVIDE floats __attribute__((vector_size(BYTES), aligned(1)));
	v = (vector)(*(const floats *)(a + i * A) / *(const floats *)((B ? b : a) + i * A));
#elif defined(ROOT)
	typedef ROOT floats __attribute__((vector_size(BYTES), aligned(1)));
	v = (vector)__builtin_elementwise_sqrt(*(const floats *)(a + i * A));
#else
	LOAD(a, A) LOAD(b, B) LOAD(c, C)
#endif
	// The compiler must neither drop the loads nor call memcpy or memset.
#if defined(__aarch64__)
	__asm__ volatile("" : "+w"(v));
#else
	__asm__ volatile("" : "+v"(v));
#endif
	STORE(d, D) STORE(e, E)
}

void limit(const char *a, const char *b, const char *c, char *d, char *e, long n) {
	long i = 0;
	for (; i + 4 * STEP <= n; i += 4 * STEP) {
#pragma unroll
		for (int k = 0; k < 4; k++) step(a, b, c, d, e, i + k * STEP, STREAM);
	}
	for (; i + STEP <= n; i += STEP) step(a, b, c, d, e, i, STREAM);
	if (i < n) step(a, b, c, d, e, n - STEP, 0);
}
