// The twins of uniform.go and varied.go. Package twin gives their rules and their prelude.

#define LOOP(name, Out, In) void name(Out *restrict out, const In *restrict a, const In *restrict b, long n)

static inline uint32_t spread(uint32_t v) {
	v = (v | v << 8) & 0x00ff00ff;
	v = (v | v << 4) & 0x0f0f0f0f;
	v = (v | v << 2) & 0x33333333;
	return (v | v << 1) & 0x55555555;
}

LOOP(Gate, float, float) {
	for (long i = 0; i < n; i++) {
		float v = a[i];
		if (v > -0.05f && v < 0.05f) v = 0;
		else if (v > 0.6f) v = 0.6f + (v - 0.6f) / 4;
		else if (v < -0.6f) v = -0.6f + (v + 0.6f) / 4;
		out[i] = v;
	}
}

LOOP(MidSide, int16_t, int16_t) {
	for (long i = 0; i + 1 < n; i += 2) out[i] = (a[i] + a[i + 1]) >> 1, out[i + 1] = (a[i] - a[i + 1]) >> 1;
}

LOOP(Crossings, int64_t, int16_t) {
	long count = 0;
	for (long i = 1; i < n; i++) count += (a[i - 1] < 0) != (a[i] < 0);
	out[0] = count;
}

LOOP(MuLaw, uint8_t, int16_t) {
	for (long i = 0; i < n; i++) {
		int v = a[i], sign = 0;
		if (v < 0) v = -v, sign = 0x80;
		v = MIN(v, 32635) + 132;
		int exponent = 24 - __builtin_clz(v);
		out[i] = ~(sign | exponent << 4 | (v >> (exponent + 3) & 15));
	}
}

LOOP(Screen, uint8_t, uint8_t) {
	for (long i = 0; i < n; i++) out[i] = 255 - (255 - a[i]) * (255 - b[i]) / 255;
}

LOOP(Pack565, uint16_t, uint8_t) {
	for (long i = 0; i < n; i++) out[i] = (a[3 * i] >> 3) << 11 | (a[3 * i + 1] >> 2) << 5 | a[3 * i + 2] >> 3;
}

LOOP(Median3, uint8_t, uint8_t) {
	for (long i = 1; i < n; i++) {
		uint8_t x = a[i - 1], y = a[i], z = a[i + 1];
		out[i] = MAX(MIN(x, y), MIN(MAX(x, y), z));
	}
}

LOOP(Rot13, uint8_t, uint8_t) {
	for (long i = 0; i < n; i++) {
		uint8_t c = a[i];
		if ('a' <= c && c <= 'z') c = 'a' + (uint8_t)(c - 'a' + 13) % 26;
		else if ('A' <= c && c <= 'Z') c = 'A' + (uint8_t)(c - 'A' + 13) % 26;
		out[i] = c;
	}
}

LOOP(Digits, uint8_t, uint8_t) {
	long kept = 0;
	for (long i = 0; i < n; i++)
		if ('0' <= a[i] && a[i] <= '9') out[kept++] = a[i] - '0';
}

LOOP(Depth, int64_t, uint8_t) {
	long depth = 0, deepest = 0;
	for (long i = 0; i < n; i++) {
		if (a[i] == '(' || a[i] == '[') depth++;
		else if (a[i] == ')' || a[i] == ']') depth--;
		deepest = MAX(deepest, depth);
	}
	out[0] = deepest;
}

LOOP(Protocol, int64_t, uint8_t) {
	out[0] = -1;
	for (long i = 0; i < n; i++)
		if (a[i] == ':' && a[i + 1] == '/' && a[i + 2] == '/') {
			out[0] = i;
			return;
		}
}

LOOP(Fletcher, uint32_t, uint8_t) {
	uint32_t low = 0, high = 0;
	for (long i = 0; i < n; i++) low += a[i], high += low;
	out[0] = high % 65535 << 16 | low % 65535;
}

LOOP(Morton, uint32_t, uint16_t) {
	for (long i = 0; i < n; i++) out[i] = spread(a[i]) | spread(b[i]) << 1;
}

LOOP(Hamming, int64_t, uint64_t) {
	long total = 0;
	for (long i = 0; i < n; i++) total += __builtin_popcountll(a[i] ^ b[i]);
	out[0] = total;
}

LOOP(Weekday, uint8_t, uint32_t) {
	for (long i = 0; i < n; i++) out[i] = (a[i] / 86400 + 4) % 7 * 24 + a[i] % 86400 / 3600;
}

LOOP(Offsets, int64_t, int32_t) {
	int64_t at = 0;
	for (long i = 0; i < n; i++) out[i] = at, at += a[i];
}

LOOP(Decode, int32_t, int32_t) {
	for (long i = 0; i < n; i++) out[i] = b[a[i]];
}

LOOP(Distinct, int32_t, int32_t) {
	long kept = 0;
	for (long i = 1; i < n; i++)
		if (a[i] != a[i - 1]) out[kept++] = a[i];
}

LOOP(Tax, int64_t, int64_t) {
	for (long i = 0; i < n; i++) {
		int64_t income = a[i], due = 0;
		if (income > 5000000) due += (income - 5000000) * 40 / 100, income = 5000000;
		if (income > 1200000) due += (income - 1200000) * 20 / 100;
		out[i] = due;
	}
}

LOOP(Spread, int64_t, double) {
	double widest = 0;
	long at = -1;
	for (long i = 0; i < n; i++) {
		double d = __builtin_fabs(a[i] - b[i]);
		if (d > widest) widest = d, at = i;
	}
	out[0] = at;
}

LOOP(Huber, float, float) {
	#pragma clang fp reassociate(on)
	float loss = 0;
	for (long i = 0; i < n; i++) {
		float d = MAX(a[i] - b[i], b[i] - a[i]);
		loss += d < 0.5f ? 0.5f * d * d : 0.5f * (d - 0.25f);
	}
	out[0] = loss;
}

LOOP(Unit, float, float) {
	for (long i = 0; i + 3 <= n; i += 3) {
		float x = a[i], y = a[i + 1], z = a[i + 2], scale = 1 / __builtin_sqrtf(x * x + y * y + z * z);
		out[i] = x * scale, out[i + 1] = y * scale, out[i + 2] = z * scale;
	}
}

LOOP(Upwind, double, double) {
	for (long i = 1; i < n; i++) out[i] = b[i] > 0 ? a[i] - b[i] * (a[i] - a[i - 1]) : a[i] - b[i] * (a[i + 1] - a[i]);
}

LOOP(Euclid, int32_t, int32_t) {
	for (long i = 0; i < n; i++) {
		int x = a[i], y = b[i];
		while (y != 0) {
			int rest = x % y;
			x = y, y = rest;
		}
		out[i] = x;
	}
}

LOOP(Pool, float, float) {
	for (long y = 0; y < n / 2; y++)
		for (long x = 0; x < n / 2; x++) {
			float best = a[2 * y * n + 2 * x], rest[] = {a[2 * y * n + 2 * x + 1], a[(2 * y + 1) * n + 2 * x], a[(2 * y + 1) * n + 2 * x + 1]};
			for (int k = 0; k < 3; k++) best = MAX(rest[k], best);
			out[y * (n / 2) + x] = best;
		}
}

LOOP(Life, uint8_t, uint8_t) {
	for (long y = 1; y < n - 1; y++)
		for (long x = 1; x < n - 1; x++) {
			long i = y * n + x;
			uint8_t around = a[i - n - 1] + a[i - n] + a[i - n + 1] + a[i - 1] + a[i + 1] + a[i + n - 1] + a[i + n] + a[i + n + 1];
			out[i] = around == 3 || (around == 2 && a[i] == 1);
		}
}

LOOP(Seam, int32_t, int32_t) {
	for (long x = 0; x < n; x++) out[x] = a[x];
	for (long y = 1; y < n; y++) {
		int32_t *up = out + (y - 1) * n, *row = up + n;
		for (long x = 0; x < n; x++) row[x] = a[y * n + x] + MIN(MIN(up[MAX(x - 1, 0)], up[x]), up[MIN(x + 1, n - 1)]);
	}
}

LOOP(Paths, int32_t, int32_t) {
	for (long i = 0; i < n * n; i++) out[i] = a[i];
	for (long k = 0; k < n; k++)
		for (long i = 0; i < n; i++) {
			int32_t via = out[i * n + k];
			for (long j = 0; j < n; j++) out[i * n + j] = MIN(out[i * n + j], via + out[k * n + j]);
		}
}

LOOP(Distances, float, float) {
	#pragma clang fp reassociate(on)
	for (long i = 0; i < n; i++)
		for (long j = 0; j < n; j++) {
			float sum = 0;
			for (long k = 0; k < n; k++) {
				float d = a[i * n + k] - b[j * n + k];
				sum += d * d;
			}
			out[i * n + j] = sum;
		}
}

LOOP(Ranks, int32_t, float) {
	for (long i = 0; i < 4 * n; i++) {
		int32_t rank = 0;
		for (long j = 0; j < 4 * n; j++) rank += a[j] < a[i];
		out[i] = rank;
	}
}

void PCM24(float *restrict samples, const uint8_t *restrict data, long n) {
	for (long i = 0, j = 0; i < n; i++, j += 3) {
		int32_t v = data[j] | data[j + 1] << 8 | data[j + 2] << 16;
		if (v & 0x800000) v -= 1 << 24;
		samples[i] = (float)v / (1 << 23);
	}
}

static inline int16_t montgomery(int32_t a) {
	const int32_t q = 3329, inverse = -3327;
	int16_t t = (int16_t)a * inverse;
	return (a - t * q) >> 16;
}

void Pointwise(int16_t *restrict product, const int16_t *restrict a, const int16_t *restrict b) {
	for (long i = 0; i < 256; i++) product[i] = montgomery(a[i] * b[i]);
}

void Bloom(bool *restrict maybe, const uint64_t *restrict keys, long n, const uint64_t *restrict filter, long words) {
	uint64_t mask = words - 1;
	for (long i = 0; i < n; i++) {
		uint64_t h = keys[i] * 0x9e3779b97f4a7c15;
		uint64_t want = 1ul << (h >> 58) | 1ul << (h >> 52 & 63);
		maybe[i] = (filter[h >> 32 & mask] & want) == want;
	}
}

typedef struct { double open, high, low, close; } Candle;

void TrueRange(double *restrict ranges, const Candle *restrict candles, long n) {
	for (long i = 1; i < n; i++) {
		Candle c = candles[i];
		double before = candles[i - 1].close;
		ranges[i] = MAX(c.high - c.low, MAX(__builtin_fabs(c.high - before), __builtin_fabs(c.low - before)));
	}
}

void FScore(const float *restrict scores, const bool *restrict labels, long n, float threshold, double *restrict result) {
	long hits = 0, falseAlarms = 0, misses = 0;
	for (long i = 0; i < n; i++) {
		bool predicted = scores[i] >= threshold;
		if (predicted && labels[i]) hits++;
		else if (predicted) falseAlarms++;
		else if (labels[i]) misses++;
	}
	*result = (double)(2 * hits) / (2 * hits + falseAlarms + misses);
}

void Counters(double *restrict rates, const uint8_t *restrict report, const uint32_t *restrict before, long n, double seconds) {
	for (long i = 0; i < n; i++) {
		uint32_t now;
		__builtin_memcpy(&now, report + 4 * i, sizeof now);
		now = __builtin_bswap32(now);
		rates[i] = (now - before[i]) / seconds;
	}
}

void AmericanPut(double *restrict values, double *restrict prices, const double *restrict expiry, long n, double strike, double up, double p, double discount, double *restrict result) {
	for (long j = 0; j < n; j++) {
		prices[j] = expiry[j];
		values[j] = MAX(strike - expiry[j], 0);
	}
	for (long step = n - 2; step >= 0; step--)
		for (long j = 0; j <= step; j++) {
			prices[j] *= up;
			double held = discount * (p * values[j + 1] + (1 - p) * values[j]);
			values[j] = MAX(held, strike - prices[j]);
		}
	*result = values[0];
}

void PageRank(double *restrict next, long n, const double *restrict shares, const int32_t *restrict starts, const int32_t *restrict sources, double damping) {
	#pragma clang fp reassociate(on)
	double base = (1 - damping) / n;
	for (long page = 0; page < n; page++) {
		double sum = 0;
		for (long k = starts[page]; k < starts[page + 1]; k++) sum += shares[sources[k]];
		next[page] = base + damping * sum;
	}
}
