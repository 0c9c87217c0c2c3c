// The kernels of the examples, statement for statement. Where Go has a vector
// type, so does C. Pointers are restrict, though the Go kernels must allow overlap.

#include <stdint.h>

typedef float Float4 __attribute__((ext_vector_type(4), aligned(4)));
typedef float Float8 __attribute__((ext_vector_type(8), aligned(4)));
typedef uint64_t ULong8 __attribute__((ext_vector_type(8), aligned(8)));

void Saxpy(float *restrict y, const float *restrict x, long n, float a) {
	for (long i = 0; i < n; i++) y[i] += a * x[i];
}

void Row(int32_t *restrict counts, long width, float left, float step, float im, long limit) {
	for (long i = 0; i < width; i++) {
		float re = left + (float)i * step, x = 0, y = 0;
		long n = 0;
		for (; n < limit && x * x + y * y <= 4; n++) {
			float next = x * x - y * y + re;
			y = 2 * x * y + im, x = next;
		}
		counts[i] = n;
	}
}

typedef struct { float x, y, z, mass, vx, vy, vz; } Body;

void Step(Body *restrict bodies, long n, float dt) {
	for (long i = 0; i < n; i++) {
		Body *b = &bodies[i];
		float ax = 0, ay = 0, az = 0;
		for (long j = 0; j < n; j++) {
			const Body *other = &bodies[j];
			float dx = other->x - b->x, dy = other->y - b->y, dz = other->z - b->z;
			float squared = dx * dx + dy * dy + dz * dz + 1e-4f;
			float pull = other->mass / (squared * __builtin_sqrtf(squared));
			ax += dx * pull, ay += dy * pull, az += dz * pull;
		}
		b->vx += ax * dt, b->vy += ay * dt, b->vz += az * dt;
	}
	for (long i = 0; i < n; i++) {
		Body *b = &bodies[i];
		b->x += b->vx * dt, b->y += b->vy * dt, b->z += b->vz * dt;
	}
}

typedef struct { Float8 min[3], max[3]; } Boxes;
typedef struct { float origin[3], inverse[3]; } Ray;

#define EARLIER(a, b) ((a) < (b) ? (a) : (b))
#define LATER(a, b) ((a) > (b) ? (a) : (b))

void Intersect(Float8 *restrict distances, const Boxes *restrict boxes, long n, const Ray *restrict from) {
	const Ray ray = *from;
	for (long i = 0; i < n; i++) {
		Float8 enters[3], leaves[3];
		for (int k = 0; k < 3; k++) {
			Float8 a = (boxes[i].min[k] - ray.origin[k]) * ray.inverse[k], b = (boxes[i].max[k] - ray.origin[k]) * ray.inverse[k];
			enters[k] = EARLIER(a, b), leaves[k] = LATER(a, b);
		}
		Float8 enter = LATER(LATER(enters[0], enters[1]), LATER(enters[2], (Float8)0));
		Float8 leave = EARLIER(EARLIER(leaves[0], leaves[1]), leaves[2]);
		distances[i] = enter <= leave ? enter : (Float8)-1;
	}
}

void Update(Float4 *restrict positions, Float4 *restrict velocities, long n, const Float4 *restrict from, float dt) {
	const Float4 gravity = *from;
	for (long i = 0; i < n; i++) {
		Float4 v = velocities[i] + gravity * dt, p = positions[i] + v * dt;
		positions[i] = p;
		velocities[i] = __builtin_elementwise_abs(p) > 1 ? -v : v;
	}
}

#define MIX(state, words) ({ ULong8 x = (state) ^ (words); (x + (x << 23 | x >> 41)) ^ x >> 31; })

long Sum(const uint64_t *restrict words, long n, uint64_t seed) {
	const uint64_t golden = 0x9e3779b97f4a7c15;
	ULong8 keys = (ULong8){1, 3, 5, 7, 9, 11, 13, 15} * golden, even = keys ^ seed, odd = ~even;
	long i = 0;
	for (; i + 16 <= n; i += 16) {
		even = MIX(even, *(const ULong8 *)(words + i));
		odd = MIX(odd, *(const ULong8 *)(words + i + 8));
	}
	for (; i < n; i += 8) {
		ULong8 rest = 0;
		for (long k = 0; k < 8 && i + k < n; k++) rest[k] = words[i + k];
		even = MIX(even, rest);
	}
	uint64_t h = __builtin_reduce_add(MIX(even * keys, odd) * keys) ^ n;
	return (h ^ h >> 32) * golden;
}

void FromRGBA(uint8_t *restrict grey, const uint8_t *restrict rgba, long n) {
	for (long i = 0; i < n; i++) grey[i] = (77 * rgba[4 * i] + 150 * rgba[4 * i + 1] + 29 * rgba[4 * i + 2] + 128) >> 8;
}

void Box(uint8_t *restrict dst, const uint8_t *restrict src, long width, long height) {
	for (long y = 1; y < height - 1; y++)
		for (long x = 1; x < width - 1; x++) {
			int sum = 0;
			for (long dy = -1; dy <= 1; dy++)
				for (long dx = -1; dx <= 1; dx++) sum += src[(y + dy) * width + x + dx];
			dst[y * width + x] = sum / 9;
		}
}

long Between(int32_t *restrict rows, const int32_t *restrict column, long length, int32_t lo, int32_t hi) {
	long n = 0;
	for (long i = 0; i < length; i++)
		if (lo <= column[i] && column[i] <= hi) rows[n++] = i;
	return n;
}

long NeedsEscape(const uint8_t *restrict text, long n) {
	for (long i = 0; i < n; i++)
		if (text[i] == '"' || text[i] == '\\' || text[i] < ' ') return i;
	return -1;
}
