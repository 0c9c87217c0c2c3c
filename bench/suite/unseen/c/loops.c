// The twins of loops.go and nests.go. Package twin gives their rules and their prelude.

void Crossfade(float *restrict out, const float *restrict from, const float *restrict to, long n) {
	float step = 1 / (float)n;
	for (long i = 0; i < n; i++) {
		float t = (float)i * step;
		float gain = t * t * (3 - 2 * t);
		out[i] = from[i] * (1 - gain) + to[i] * gain;
	}
}

void Limiter(double *restrict out, const double *restrict in, long n, double ceiling, double release) {
	double envelope = 0;
	for (long i = 0; i < n; i++) {
		double s = in[i];
		envelope = MAX(__builtin_fabs(s), envelope * release);
		double gain = 1;
		if (envelope > ceiling) gain = ceiling / envelope;
		out[i] = s * gain;
	}
}

void Resample(float *restrict out, const float *restrict in, long n, double ratio) {
	for (long i = 0; i < n; i++) {
		double position = i * ratio;
		long j = position;
		float fraction = position - j;
		out[i] = in[j] + fraction * (in[j + 1] - in[j]);
	}
}

static inline uint8_t clampByte(long v) {
	if (v < 0) return 0;
	if (v > 255) return 255;
	return v;
}

void VideoRow(uint8_t *restrict rgba, const uint8_t *restrict luma, const uint8_t *restrict cb, const uint8_t *restrict cr, long n) {
	for (long x = 0; x < n; x++) {
		long c = 298 * ((long)luma[x] - 16);
		long d = (long)cb[x / 2] - 128;
		long e = (long)cr[x / 2] - 128;
		rgba[4 * x + 0] = clampByte((c + 409 * e + 128) >> 8);
		rgba[4 * x + 1] = clampByte((c - 100 * d - 208 * e + 128) >> 8);
		rgba[4 * x + 2] = clampByte((c + 516 * d + 128) >> 8);
		rgba[4 * x + 3] = 255;
	}
}

typedef struct { uint8_t r, g, b, a; } RGBA;

void ChromaKey(RGBA *restrict out, const RGBA *restrict picture, const RGBA *restrict backdrop, long n, const RGBA *restrict key, int32_t tolerance) {
	for (long i = 0; i < n; i++) {
		RGBA p = picture[i];
		int32_t r = p.r - key->r, g = p.g - key->g, b = p.b - key->b;
		if (r * r + g * g + b * b < tolerance * tolerance) out[i] = backdrop[i];
		else out[i] = p;
	}
}

void Histogram(long *restrict counts, long bins, const double *restrict values, long n, double lo, double hi) {
	double width = (hi - lo) / bins;
	for (long i = 0; i < n; i++) {
		double v = values[i];
		if (v < lo || v >= hi) continue;
		counts[(long)((v - lo) / width)]++;
	}
}

void Hexadecimal(uint8_t *restrict dst, const uint8_t *restrict src, long n) {
	static const char alphabet[] = "0123456789abcdef";
	for (long i = 0; i < n; i++) {
		uint8_t b = src[i];
		dst[i * 2] = alphabet[b >> 4];
		dst[i * 2 + 1] = alphabet[b & 0x0f];
	}
}

void NeedsEscape(const uint8_t *restrict s, long n, bool *restrict result) {
	for (long i = 0; i < n; i++) {
		uint8_t c = s[i];
		if (c < 0x20 || c == '"' || c == '\\' || c >= 0x80) {
			*result = true;
			return;
		}
	}
	*result = false;
}

void UTF8Length(const uint16_t *restrict units, long count, long *restrict result) {
	long n = 0;
	for (long i = 0; i < count; i++) {
		uint16_t u = units[i];
		if (u < 0x80) n++;
		else if (u < 0x800 || (u >= 0xd800 && u < 0xe000)) n += 2;
		else n += 3;
	}
	*result = n;
}

void Between(uint32_t *restrict selection, const int64_t *restrict column, long rows, int64_t lo, int64_t hi, long *restrict result) {
	long n = 0;
	for (long row = 0; row < rows; row++) {
		int64_t v = column[row];
		if (v >= lo && v <= hi) {
			selection[n] = row;
			n++;
		}
	}
	*result = n;
}

void ZoneMap(const int32_t *restrict values, const uint8_t *restrict valid, long n, int32_t *restrict result) {
	int32_t lo = INT32_MAX, hi = INT32_MIN;
	for (long i = 0; i < n; i++) {
		int32_t v = values[i];
		if ((valid[i / 8] & 1 << i % 8) == 0) continue;
		if (v < lo) lo = v;
		if (v > hi) hi = v;
	}
	result[0] = lo, result[1] = hi;
}

void PresentValue(const double *restrict amounts, const double *restrict years, const double *restrict rates, long n, double *restrict result) {
	#pragma clang fp reassociate(on)
	double value = 0;
	for (long i = 0; i < n; i++) value += amounts[i] * __builtin_exp(-rates[i] * years[i]);
	*result = value;
}

typedef struct { int64_t time; double price; int32_t size; uint32_t symbol; } Trade;

void AveragePrice(const Trade *restrict trades, long n, uint32_t symbol, double *restrict result) {
	#pragma clang fp reassociate(on)
	double turnover = 0;
	int64_t volume = 0;
	for (long i = 0; i < n; i++) {
		Trade t = trades[i];
		if (t.symbol == symbol) {
			turnover += t.price * t.size;
			volume += t.size;
		}
	}
	*result = turnover / volume;
}

typedef struct { float x, y, z; } Vec3;
typedef struct { Vec3 position, velocity; } Particle;

static inline Vec3 add(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vec3 scale(Vec3 a, float s) { return (Vec3){a.x * s, a.y * s, a.z * s}; }

void Sparks(Particle *restrict particles, long n, float dt) {
	Vec3 gravity = {0, -9.81f, 0};
	for (long i = 0; i < n; i++) {
		Particle *p = &particles[i];
		p->velocity = add(p->velocity, scale(gravity, dt));
		p->position = add(p->position, scale(p->velocity, dt));
		if (p->position.y < 0) {
			p->position.y = -p->position.y;
			p->velocity.y *= -0.8f;
		}
	}
}

void LennardJones(const double *restrict xs, const double *restrict ys, const double *restrict zs, long n, const double *restrict p, double box, double cutoff, double *restrict result) {
	#pragma clang fp reassociate(on)
	double energy = 0;
	for (long j = 0; j < n; j++) {
		double dx = xs[j] - p[0], dy = ys[j] - p[1], dz = zs[j] - p[2];
		dx -= box * __builtin_round(dx / box);
		dy -= box * __builtin_round(dy / box);
		dz -= box * __builtin_round(dz / box);
		double r2 = dx * dx + dy * dy + dz * dz;
		if (r2 < cutoff * cutoff) {
			double inverse6 = 1 / (r2 * r2 * r2);
			energy += 4 * inverse6 * (inverse6 - 1);
		}
	}
	*result = energy;
}

void DewPoint(float *restrict dew, const float *restrict temperature, const float *restrict humidity, long n) {
	const float b = 17.62f, c = 243.12f;
	for (long i = 0; i < n; i++) {
		float t = temperature[i];
		float gamma = (float)__builtin_log(humidity[i] / 100) + b * t / (c + t);
		dew[i] = c * gamma / (b - gamma);
	}
}

typedef struct { float x, y, z, radius; } Sphere;
typedef struct { float a, b, c, d; } Plane;

void Cull(bool *restrict visible, const Sphere *restrict spheres, long n, const Plane *restrict frustum) {
	for (long i = 0; i < n; i++) {
		Sphere s = spheres[i];
		bool inside = true;
		for (long k = 0; k < 6; k++) {
			Plane p = frustum[k];
			if (p.a * s.x + p.b * s.y + p.c * s.z + p.d < -s.radius) {
				inside = false;
				break;
			}
		}
		visible[i] = inside;
	}
}

typedef struct { float minX, minY, maxX, maxY; } Wall;

void Raycast(const Wall *restrict walls, long n, float x, float y, float dx, float dy, long *restrict result) {
	float perX = 1 / dx, perY = 1 / dy;
	float nearest = __FLT_MAX__;
	long hit = -1;
	for (long i = 0; i < n; i++) {
		Wall w = walls[i];
		float x1 = (w.minX - x) * perX, x2 = (w.maxX - x) * perX;
		float y1 = (w.minY - y) * perY, y2 = (w.maxY - y) * perY;
		float enter = MAX(MIN(x1, x2), MIN(y1, y2));
		float leave = MIN(MAX(x1, x2), MAX(y1, y2));
		if (enter <= leave && enter >= 0 && enter < nearest) nearest = enter, hit = i;
	}
	*result = hit;
}

void Neuron(const uint8_t *restrict activations, const int8_t *restrict weights, long n, uint8_t zero, int32_t bias, int32_t *restrict result) {
	int32_t sum = bias;
	for (long i = 0; i < n; i++) sum += (activations[i] - zero) * weights[i];
	*result = sum;
}

void LayerNorm(float *restrict out, const float *restrict in, const float *restrict gamma, const float *restrict beta, long n) {
	#pragma clang fp reassociate(on)
	float mean = 0, variance = 0;
	for (long i = 0; i < n; i++) mean += in[i];
	mean /= n;
	for (long i = 0; i < n; i++) variance += (in[i] - mean) * (in[i] - mean);
	variance /= n;
	float inverse = 1 / __builtin_sqrt(variance + 1e-5);
	for (long i = 0; i < n; i++) out[i] = (in[i] - mean) * inverse * gamma[i] + beta[i];
}

void BFloat16(uint16_t *restrict dst, const float *restrict src, long n) {
	for (long i = 0; i < n; i++) {
		uint32_t u;
		__builtin_memcpy(&u, &src[i], sizeof u);
		if ((u & 0x7fffffff) > 0x7f800000) {
			dst[i] = u >> 16 | 0x40;
			continue;
		}
		u += 0x7fff + (u >> 16 & 1);
		dst[i] = u >> 16;
	}
}

typedef struct { uint32_t document, count; } Posting;

void BM25(float *restrict scores, const Posting *restrict postings, long n, const uint16_t *restrict lengths, float idf, float meanLength) {
	const float k = 1.2f, b = 0.75f;
	for (long i = 0; i < n; i++) {
		Posting p = postings[i];
		float count = p.count;
		float norm = 1 - b + b * lengths[p.document] / meanLength;
		scores[i] = idf * count * (k + 1) / (count + k * norm);
	}
}

void Regression(const double *restrict xs, const double *restrict ys, long count, double *restrict result) {
	#pragma clang fp reassociate(on)
	double n = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;
	for (long i = 0; i < count; i++) {
		double x = xs[i], y = ys[i];
		if (__builtin_isnan(y)) continue;
		n++;
		sx += x;
		sy += y;
		sxx += x * x;
		sxy += x * y;
	}
	double slope = (n * sxy - sx * sy) / (n * sxx - sx * sx);
	result[0] = slope, result[1] = (sy - slope * sx) / n;
}

typedef struct { uint32_t network, mask; uint16_t firstPort, lastPort; } Rule;

static inline bool covers(const Rule *r, uint32_t address, uint16_t port) {
	return (address & r->mask) == r->network && port >= r->firstPort && port <= r->lastPort;
}

void Firewall(const Rule *restrict rules, long n, uint32_t address, uint16_t port, long *restrict result) {
	for (long i = 0; i < n; i++)
		if (covers(&rules[i], address, port)) {
			*result = i;
			return;
		}
	*result = -1;
}

void MatchLength(const uint8_t *restrict window, long size, long earlier, long at, long *restrict result) {
	long n = 0;
	while (at + n < size && window[earlier + n] == window[at + n]) n++;
	*result = n;
}

static inline long magnitude(long v) { return v < 0 ? -v : v; }

static inline uint8_t predict(uint8_t left, uint8_t up, uint8_t corner) {
	long p = (long)left + up - corner;
	long toLeft = magnitude(p - left), toUp = magnitude(p - up), toCorner = magnitude(p - corner);
	if (toLeft <= toUp && toLeft <= toCorner) return left;
	else if (toUp <= toCorner) return up;
	return corner;
}

void Paeth(uint8_t *restrict out, const uint8_t *restrict row, const uint8_t *restrict above, long n, long size) {
	for (long i = size; i < n; i++) out[i] = row[i] - predict(row[i - size], above[i], above[i - size]);
}

void VarintSize(const uint64_t *restrict values, long n, long *restrict result) {
	long size = 0;
	for (long i = 0; i < n; i++) size += (64l - __builtin_clzll(values[i] | 1) + 6) / 7;
	*result = size;
}

void ExpectedErrors(const uint8_t *restrict qualities, long n, const double *restrict errorRates, double *restrict result) {
	#pragma clang fp reassociate(on)
	double expected = 0;
	for (long i = 0; i < n; i++) expected += errorRates[qualities[i]];
	*result = expected;
}

void Kmers(uint64_t *restrict codes, const uint8_t *restrict bases, long n, unsigned long k) {
	uint64_t forward = 0, reverse = 0;
	uint64_t mask = (1ul << 2 * k) - 1;
	for (long i = 0; i < n; i++) {
		uint64_t code = bases[i] >> 1 & 3;
		forward = (forward << 2 | code) & mask;
		reverse = reverse >> 2 | (code ^ 2) << (2 * k - 2);
		codes[i] = MIN(forward, reverse);
	}
}

void Shoelace(const double (*restrict ring)[2], long n, double *restrict result) {
	#pragma clang fp reassociate(on)
	double twice = 0;
	for (long i = 0; i < n; i++) {
		long j = (i + 1) % n;
		twice += ring[i][0] * ring[j][1] - ring[j][0] * ring[i][1];
	}
	*result = __builtin_fabs(twice) / 2;
}

void Resize(uint8_t *restrict dst, long width, long height, const uint8_t *restrict src, long srcWidth, long srcHeight) {
	long stepX = ((srcWidth - 1) << 16) / width, stepY = ((srcHeight - 1) << 16) / height;
	for (long y = 0; y < height; y++) {
		long sy = y * stepY >> 16, fy = y * stepY >> 8 & 255;
		for (long x = 0; x < width; x++) {
			long sx = x * stepX >> 16, fx = x * stepX >> 8 & 255;
			long at = sy * srcWidth + sx;
			long top = src[at] * (256 - fx) + src[at + 1] * fx;
			long bottom = src[at + srcWidth] * (256 - fx) + src[at + srcWidth + 1] * fx;
			dst[y * width + x] = (top * (256 - fy) + bottom * fy) >> 16;
		}
	}
}

void Convolve(float *restrict out, const float *restrict in, const float *restrict weights, const float *restrict biases, long filters, long channels, long size) {
	#pragma clang fp reassociate(on)
	long inner = size - 2;
	for (long f = 0; f < filters; f++)
		for (long y = 0; y < inner; y++)
			for (long x = 0; x < inner; x++) {
				float sum = biases[f];
				for (long c = 0; c < channels; c++)
					for (long ky = 0; ky < 3; ky++)
						for (long kx = 0; kx < 3; kx++)
							sum += in[(c * size + y + ky) * size + x + kx] * weights[((f * channels + c) * 3 + ky) * 3 + kx];
				out[(f * inner + y) * inner + x] = MAX(sum, 0);
			}
}

static inline void eliminate(double *restrict row, const double *restrict pivot, long k, long n) {
	double factor = row[k] / pivot[k];
	row[k] = factor;
	for (long j = k + 1; j < n; j++) row[j] -= factor * pivot[j];
}

void Decompose(const SLICE(double) *restrict lu, const SLICE(double) *restrict a, long n) {
	for (long i = 0; i < n; i++) __builtin_memcpy(lu[i].at, a[i].at, n * sizeof(double));
	for (long k = 0; k < n; k++)
		for (long i = k + 1; i < n; i++) eliminate(lu[i].at, lu[k].at, k, n);
}

static inline int32_t alignRow(int32_t *restrict row, const int32_t *restrict up, uint8_t base, const uint8_t *restrict b, long n, int32_t best) {
	const int32_t match = 2, mismatch = -1, gap = -2;
	for (long j = 1; j <= n; j++) {
		int32_t score = mismatch;
		if (base == b[j - 1]) score = match;
		row[j] = MAX(MAX(MAX(0, up[j - 1] + score), up[j] + gap), row[j - 1] + gap);
		best = MAX(best, row[j]);
	}
	return best;
}

void Align(const SLICE(int32_t) *restrict table, const uint8_t *restrict a, long m, const uint8_t *restrict b, long n, int32_t *restrict result) {
	int32_t best = 0;
	for (long i = 1; i <= m; i++) best = alignRow(table[i].at, table[i - 1].at, a[i - 1], b, n, best);
	*result = best;
}

typedef float Block[8][8];

void DCT(Block *restrict out, const Block *restrict in, long n, const float (*restrict basis)[8]) {
	#pragma clang fp reassociate(on)
	for (long b = 0; b < n; b++) {
		Block rows = {0};
		for (long y = 0; y < 8; y++)
			for (long u = 0; u < 8; u++) {
				float sum = 0;
				for (long x = 0; x < 8; x++) sum += in[b][y][x] * basis[u][x];
				rows[y][u] = sum;
			}
		for (long v = 0; v < 8; v++)
			for (long u = 0; u < 8; u++) {
				float sum = 0;
				for (long y = 0; y < 8; y++) sum += rows[y][u] * basis[v][y];
				out[b][v][u] = sum;
			}
	}
}

typedef struct { int32_t x, y; } Corner;

static inline int32_t edge(Corner a, Corner b, int32_t x, int32_t y) { return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x); }

void Rasterize(uint32_t *restrict frame, long stride, const Corner *restrict corners, uint32_t colour) {
	Corner a = corners[0], b = corners[1], c = corners[2];
	int32_t left = MIN(MIN(a.x, b.x), c.x), right = MAX(MAX(a.x, b.x), c.x);
	int32_t top = MIN(MIN(a.y, b.y), c.y), bottom = MAX(MAX(a.y, b.y), c.y);
	for (int32_t y = top; y <= bottom; y++)
		for (int32_t x = left; x <= right; x++)
			if (edge(a, b, x, y) >= 0 && edge(b, c, x, y) >= 0 && edge(c, a, x, y) >= 0) frame[y * stride + x] = colour;
}

void Viterbi(const SLICE(double) *restrict scores, const SLICE(long) *restrict from, const SLICE(double) *restrict transition, long states, const SLICE(double) *restrict emission, long times) {
	__builtin_memcpy(scores[0].at, emission[0].at, states * sizeof(double));
	for (long t = 1; t < times; t++)
		for (long state = 0; state < states; state++) {
			double best = -__builtin_inf();
			long origin = 0;
			for (long previous = 0; previous < states; previous++) {
				double s = scores[t - 1].at[previous] + transition[previous].at[state];
				if (s > best) best = s, origin = previous;
			}
			scores[t].at[state] = best + emission[t].at[state];
			from[t].at[state] = origin;
		}
}
