package backend

// HasCarrylessMultiply reports whether [AVX2] or [NEON] kernels may multiply
// 64-bit polynomials with PCLMULQDQ or pmull, which those back ends do not guarantee.
func HasCarrylessMultiply() bool { return hasCarrylessMultiply() }

// HasGaloisField reports whether [AVX2] kernels may use GFNI and VPCLMULQDQ, as
// [AVX512] ones always do. Package cpu sees those two only on a CPU that has AVX-512.
func HasGaloisField() bool { return hasGaloisField() }
