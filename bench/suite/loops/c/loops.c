// The loops of loops.go, statement for statement. Pointers are restrict,
// though the Go kernels must allow overlap. A float result goes to *result.

#include <stdbool.h>
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

void Mix(int16_t *restrict out, const int16_t *restrict voice, const int16_t *restrict music, long n, int32_t gain) {
	for (long i = 0; i < n; i++) {
		int32_t sample = voice[i] + music[i] * gain / 256;
		if (sample > INT16_MAX) sample = INT16_MAX;
		else if (sample < INT16_MIN) sample = INT16_MIN;
		out[i] = sample;
	}
}

void FIR(float *restrict out, long n, const float *restrict signal, const float *restrict taps, long count) {
	for (long i = 0; i < n; i++) {
		float sum = 0;
		for (long k = 0; k < count; k++) sum += taps[k] * signal[i + k];
		out[i] = sum;
	}
}

typedef struct { uint8_t r, g, b, a; } Pixel;

void Over(Pixel *restrict dst, const Pixel *restrict src, long n) {
	for (long i = 0; i < n; i++) {
		Pixel s = src[i], *d = &dst[i];
		uint32_t rest = 255 - s.a;
		d->r = s.r + d->r * rest / 255;
		d->g = s.g + d->g * rest / 255;
		d->b = s.b + d->b * rest / 255;
		d->a = s.a + d->a * rest / 255;
	}
}

void Sobel(uint8_t *restrict edges, const uint8_t *restrict picture, long width, long height) {
	for (long y = 1; y < height - 1; y++) {
		const uint8_t *up = picture + (y - 1) * width, *row = up + width, *down = row + width;
		for (long x = 1; x < width - 1; x++) {
			int gx = up[x + 1] + 2 * row[x + 1] + down[x + 1] - up[x - 1] - 2 * row[x - 1] - down[x - 1];
			int gy = down[x - 1] + 2 * down[x] + down[x + 1] - up[x - 1] - 2 * up[x] - up[x + 1];
			edges[y * width + x] = MIN(__builtin_abs(gx) + __builtin_abs(gy), 255);
		}
	}
}

long Motion(const uint8_t block[restrict 16][16], const uint8_t *restrict strip, long stride) {
	long best = INT64_MAX, at = 0;
	for (long offset = 0; offset + 16 <= stride; offset++) {
		int cost = 0;
		for (long y = 0; y < 16; y++)
			for (long x = 0; x < 16; x++) cost += __builtin_abs(block[y][x] - strip[y * stride + offset + x]);
		if (cost < best) best = cost, at = offset;
	}
	return at;
}

void Lower(uint8_t *restrict dst, const uint8_t *restrict text, long n) {
	for (long i = 0; i < n; i++) {
		uint8_t c = text[i];
		if ('A' <= c && c <= 'Z') c += 'a' - 'A';
		dst[i] = c;
	}
}

long Words(const uint8_t *restrict text, long n) {
	long count = 0;
	bool inWord = false;
	for (long i = 0; i < n; i++) {
		bool space = text[i] == ' ' || text[i] == '\n' || text[i] == '\t';
		if (!space && !inWord) count++;
		inWord = !space;
	}
	return count;
}

long Checksum(const uint8_t *restrict packet, long n) {
	uint32_t sum = 0;
	for (long i = 0; i + 1 < n; i += 2) sum += packet[i] << 8 | packet[i + 1];
	if (n % 2 == 1) sum += packet[n - 1] << 8;
	while (sum > 0xffff) sum = (sum >> 16) + (sum & 0xffff);
	return (uint16_t)~sum;
}

void Unmask(uint8_t *restrict payload, long n, const uint8_t *restrict from) {
	const uint8_t key[4] = {from[0], from[1], from[2], from[3]};
	for (long i = 0; i < n; i++) payload[i] ^= key[i % 4];
}

void Deltas(uint64_t *restrict dst, const int64_t *restrict times, long n) {
	int64_t previous = 0;
	for (long i = 0; i < n; i++) {
		int64_t t = times[i], d = t - previous;
		dst[i] = (uint64_t)d << 1 ^ d >> 63;
		previous = t;
	}
}

long Revenue(const int64_t *restrict cents, const int32_t *restrict days, const uint8_t *restrict discounts, const uint8_t *restrict quantities, long n, int32_t from, int32_t to) {
	int64_t total = 0;
	for (long i = 0; i < n; i++)
		if (days[i] >= from && days[i] < to && discounts[i] >= 2 && quantities[i] < 24) total += cents[i] * discounts[i];
	return total;
}

void Buckets(uint32_t *restrict dst, const uint32_t *restrict keys, long n, uint32_t size) {
	for (long i = 0; i < n; i++) {
		uint32_t h = keys[i];
		h ^= h >> 16;
		h *= 0x85ebca6b;
		h ^= h >> 13;
		h *= 0xc2b2ae35;
		h ^= h >> 16;
		dst[i] = h % size;
	}
}

void Quantize(int8_t *restrict dst, const float *restrict weights, long n, float *restrict result) {
	float peak = 0;
	for (long i = 0; i < n; i++) peak = __builtin_elementwise_maximum(peak, __builtin_fabsf(weights[i]));
	float scale = 127 / peak;
	for (long i = 0; i < n; i++) dst[i] = __builtin_roundf(weights[i] * scale);
	*result = peak;
}

void Adam(float *restrict weights, float *restrict mean, float *restrict variance, const float *restrict gradient, long n, float rate) {
	for (long i = 0; i < n; i++) {
		float g = gradient[i];
		mean[i] = 0.9f * mean[i] + 0.1f * g;
		variance[i] = 0.999f * variance[i] + 0.001f * g * g;
		weights[i] -= rate * mean[i] / (__builtin_sqrtf(variance[i]) + 1e-8f);
	}
}

typedef struct { float x, y; } Point;

void Assign(int32_t *restrict labels, const Point *restrict points, long n, const Point *restrict centres, long count) {
	for (long i = 0; i < n; i++) {
		Point p = points[i];
		float best = __FLT_MAX__;
		for (long k = 0; k < count; k++) {
			Point c = centres[k];
			float d = (p.x - c.x) * (p.x - c.x) + (p.y - c.y) * (p.y - c.y);
			if (d < best) best = d, labels[i] = k;
		}
	}
}

void Fence(bool *restrict inside, const Point *restrict points, long n, const Point *restrict polygon, long corners) {
	for (long i = 0; i < n; i++) {
		Point p = points[i], a = polygon[corners - 1];
		bool in = false;
		for (long k = 0; k < corners; k++) {
			Point b = polygon[k];
			if ((a.y > p.y) != (b.y > p.y) && p.x < (b.x - a.x) * (p.y - a.y) / (b.y - a.y) + a.x) in = !in;
			a = b;
		}
		inside[i] = in;
	}
}

typedef struct { double *at; long len, cap; } Row; // a Go slice

void Heat(const Row *restrict next, const Row *restrict plate, long rows, double alpha, double *restrict result) {
	double change = 0;
	for (long y = 1; y < rows - 1; y++)
		for (long x = 1; x < plate[y].len - 1; x++) {
			double flow = alpha * (plate[y - 1].at[x] + plate[y + 1].at[x] + plate[y].at[x - 1] + plate[y].at[x + 1] - 4 * plate[y].at[x]);
			next[y].at[x] = plate[y].at[x] + flow;
			if (__builtin_fabs(flow) > change) change = __builtin_fabs(flow);
		}
	*result = change;
}

void Complement(uint8_t *restrict dst, const uint8_t *restrict bases, long n) {
	for (long i = 0; i < n; i++) {
		uint8_t other;
		switch (bases[i]) {
		case 'A': other = 'T'; break;
		case 'C': other = 'G'; break;
		case 'G': other = 'C'; break;
		case 'T': other = 'A'; break;
		default: other = 'N';
		}
		dst[n - 1 - i] = other;
	}
}

void Knapsack(int32_t *restrict best, long n, const int32_t *restrict weights, const int32_t *restrict values, long items) {
	for (long item = 0; item < items; item++) {
		long weight = weights[item];
		for (long c = n - 1; c >= weight; c--) best[c] = MAX(best[c], best[c - weight] + values[item]);
	}
}

void Drawdown(const double *restrict prices, long n, double *restrict result) {
	double peak = prices[0], worst = 0;
	for (long i = 0; i < n; i++) {
		peak = MAX(peak, prices[i]);
		worst = MAX(worst, (peak - prices[i]) / peak);
	}
	*result = worst;
}
