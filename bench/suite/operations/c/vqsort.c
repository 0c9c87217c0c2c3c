// Calls of Highway's VQSort. Its functions are C++, and so are named here as the linker knows them.

#include <stdint.h>
#include <string.h>

void disableTargets(int64_t) __asm__("_ZN3hwy14DisableTargetsEl");

// Limit keeps Highway to the instructions that the flags allow. Its targets above AVX2 have the low nine bits.
void Limit(void) {
#if defined(__AVX2__) && !defined(__AVX512F__)
	disableTargets(0x1ff);
#else
	disableTargets(0);
#endif
}

#define SORT(name, T, code) \
	void vqsort_##name(T *, long) __asm__("_ZN3hwy6VQSortEP" code "mNS_13SortAscendingE"); \
	void Sort_##name(T *dst, long n, const T *inputs, long total, long *next) { \
		memcpy(dst, inputs + *next, n * sizeof(T)); \
		*next = *next + n == total ? 0 : *next + n; \
		vqsort_##name(dst, n); \
	}

SORT(int16, int16_t, "s") SORT(uint16, uint16_t, "t")
SORT(int32, int32_t, "i") SORT(uint32, uint32_t, "j") SORT(float32, float, "f")
SORT(int64, int64_t, "l") SORT(uint64, uint64_t, "m") SORT(float64, double, "d")
