// This comes before each file of twins.

#include <stdbool.h>
#include <stdint.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// SLICE(T) is laid out as Go's []T. Since clang heeds restrict only on parameters,
// a twin that writes one row as it reads another passes both to a function.
#define SLICE(T) slice_##T
#define DEFINE_SLICE(T) typedef struct { T *at; long len, cap; } SLICE(T)
DEFINE_SLICE(float);
DEFINE_SLICE(double);
DEFINE_SLICE(int32_t);
DEFINE_SLICE(long);

