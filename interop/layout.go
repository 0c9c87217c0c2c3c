// Package interop checks that the vector types have the memory of OpenCL's. It
// is a module of its own, so that Lanes stays free of cgo.
package interop

/*
#define CL_TARGET_OPENCL_VERSION 120
#include <stddef.h>
#include <CL/cl_platform.h>

typedef struct {
	const char *name;
	size_t size, alignment, lane_size, offsets[16];
} layout;

#define LANES2(T) offsetof(T, s0), offsetof(T, s1)
#define LANES3(T) LANES2(T), offsetof(T, s2)
#define LANES4(T) LANES3(T), offsetof(T, s3)
#define LANES8(T) LANES4(T), offsetof(T, s4), offsetof(T, s5), offsetof(T, s6), offsetof(T, s7)
#define LANES16(T) LANES8(T), offsetof(T, s8), offsetof(T, s9), offsetof(T, sA), offsetof(T, sB), \
	offsetof(T, sC), offsetof(T, sD), offsetof(T, sE), offsetof(T, sF)
#define LAYOUT(T, N) {#T #N, sizeof(T##N), _Alignof(T##N), sizeof(T), {LANES##N(T##N)}}
#define WIDTHS(T) LAYOUT(T, 2), LAYOUT(T, 3), LAYOUT(T, 4), LAYOUT(T, 8), LAYOUT(T, 16)

const layout layouts[] = {
	WIDTHS(cl_char), WIDTHS(cl_uchar), WIDTHS(cl_short), WIDTHS(cl_ushort), WIDTHS(cl_int), WIDTHS(cl_uint),
	WIDTHS(cl_long), WIDTHS(cl_ulong), WIDTHS(cl_half), WIDTHS(cl_float), WIDTHS(cl_double),
};
*/
import "C"

// A Layout is how the C compiler lays out a vector type.
type Layout struct {
	Size, Alignment, LaneSize uintptr
	Offsets                   [16]uintptr // of each lane, and 0 past the last
}

// Layouts returns the vector types of CL/cl_platform.h by name, such as "cl_ulong8".
func Layouts() map[string]Layout {
	all := map[string]Layout{}
	for _, c := range C.layouts {
		layout := Layout{Size: uintptr(c.size), Alignment: uintptr(c.alignment), LaneSize: uintptr(c.lane_size)}
		for i, offset := range c.offsets {
			layout.Offsets[i] = uintptr(offset)
		}
		all[C.GoString(c.name)] = layout
	}
	return all
}
