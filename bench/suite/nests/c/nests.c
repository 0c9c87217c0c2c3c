// The twins of products.go and signals.go. Package twin gives their rules and their prelude.

void ProductIJK(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long i = 0; i < n; i++)
		for (long j = 0; j < n; j++)
			for (long k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductIKJ(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long i = 0; i < n; i++)
		for (long k = 0; k < n; k++)
			for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductJIK(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long j = 0; j < n; j++)
		for (long i = 0; i < n; i++)
			for (long k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductJKI(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long j = 0; j < n; j++)
		for (long k = 0; k < n; k++)
			for (long i = 0; i < n; i++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductKIJ(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long k = 0; k < n; k++)
		for (long i = 0; i < n; i++)
			for (long j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductKJI(float *restrict c, const float *restrict a, const float *restrict b, long n) {
	for (long k = 0; k < n; k++)
		for (long j = 0; j < n; j++)
			for (long i = 0; i < n; i++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

void ProductRowsIJK(const SLICE(float) *restrict c, const SLICE(float) *restrict a, const SLICE(float) *restrict b, long n) {
	for (long i = 0; i < n; i++)
		for (long j = 0; j < n; j++) {
			float sum = 0;
			for (long k = 0; k < n; k++) sum += a[i].at[k] * b[k].at[j];
			c[i].at[j] = sum;
		}
}

static inline void addRow(float *restrict c, const float *restrict a, const float *restrict b, long k, long n) {
	for (long j = 0; j < n; j++) c[j] += a[k] * b[j];
}

void ProductRowsIKJ(const SLICE(float) *restrict c, const SLICE(float) *restrict a, const SLICE(float) *restrict b, long n) {
	for (long i = 0; i < n; i++)
		for (long k = 0; k < n; k++) addRow(c[i].at, a[i].at, b[k].at, k, n);
}

typedef struct { float re, im; } Complex;

// Go multiplies complex64 in float64, and has none of C's special cases for infinities.
static inline Complex multiply(Complex a, Complex b) {
	return (Complex){(double)a.re * b.re - (double)a.im * b.im, (double)a.re * b.im + (double)a.im * b.re};
}

void FFT(Complex *restrict out, const Complex *restrict in, const Complex *restrict twiddles, long n) {
	long shift = 64 - __builtin_ctzl(n);
	for (long i = 0; i < n; i++) out[i] = in[__builtin_bitreverse64(i) >> shift];
	for (long size = 2; size <= n; size *= 2) {
		long half = size / 2, step = n / size;
		for (long start = 0; start < n; start += size)
			for (long k = 0; k < half; k++) {
				Complex even = out[start + k], odd = multiply(out[start + k + half], twiddles[k * step]);
				out[start + k] = (Complex){even.re + odd.re, even.im + odd.im};
				out[start + k + half] = (Complex){even.re - odd.re, even.im - odd.im};
			}
	}
}

typedef struct { float b0, b1, b2, a1, a2, z1, z2; } Biquad;

void Biquads(float *restrict out, const float *restrict in, long n, Biquad *restrict bank, long bands) {
	for (long i = 0; i < n; i++) {
		float x = in[i];
		for (long k = 0; k < bands; k++) {
			Biquad *f = &bank[k];
			float y = f->b0 * x + f->z1;
			f->z1 = f->b1 * x - f->a1 * y + f->z2;
			f->z2 = f->b2 * x - f->a2 * y;
			out[i * bands + k] = y;
		}
	}
}
