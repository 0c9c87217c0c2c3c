package anygo

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"unsafe"
)

//lanes:kernel Rotate
func rotate(z []complex64, w complex64) {
	for i := range z {
		z[i] = z[i]*w - 1i
	}
}

//lanes:kernel Divide
func divide(z, w []complex128) {
	for i := range z {
		z[i] /= cmplx.Conj(w[i])
		z[i] *= -w[i]
	}
}

//lanes:kernel Power
func power(p []float32, z []complex64) (zeros int) {
	for i, v := range z {
		p[i] = real(v)*real(v) + imag(v)*imag(v)
		if v == 0 {
			zeros++
		}
	}
	return zeros
}

//lanes:kernel Correlate reorder
func correlate(z, w []complex128) (sum complex128) {
	for i := range z {
		sum += z[i] * w[i]
	}
	return sum
}

//lanes:kernel RawAdd
func rawAdd(dst, src unsafe.Pointer, n int) {
	for i := range n {
		*(*uint32)(unsafe.Add(dst, 4*i)) += *(*uint32)(unsafe.Pointer(uintptr(src) + uintptr(4*i)))
	}
}

//lanes:kernel RawTotal reorder
func rawTotal(p *float32, n int) (sum float32) {
	for i := range n {
		sum += *(*float32)(unsafe.Add(unsafe.Pointer(p), 4*i))
	}
	for _, v := range unsafe.Slice(p, n) {
		sum += v
	}
	return sum
}

//lanes:kernel Words
func words(b []byte) (xor uint64) {
	for _, w := range unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/8) {
		xor ^= w
	}
	return xor
}

//lanes:kernel Spaces
func spaces(p *byte, n int) (count int) {
	s := unsafe.String(p, n)
	for i := range len(s) {
		if s[i] == ' ' {
			count++
		}
	}
	return count
}

//lanes:kernel Exponents
func exponents(dst []uint32, src []float32) {
	for i, v := range src {
		dst[i] = *(*uint32)(unsafe.Pointer(&v)) >> 23
	}
}

//lanes:kernel Noise
func noise(dst []float32, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 1))
	for i := range dst {
		v := r.Float32()
		dst[i] += v * v * (3 - 2*v) / (1 + v*v)
	}
}

//lanes:kernel Dither
func dither(dst []uint64, g *rand.PCG) {
	local := *g
	for i := range dst {
		dst[i] ^= local.Uint64()
	}
	*g = local
}

func bell(x float64) float64 { return math.Exp(-x * x) }

//lanes:kernel Softplus approx
func softplus(x []float32, y []float64) (float64, error) {
	if len(x) > len(y) {
		return 0, errors.New("y is short")
	}
	for i, v := range x {
		x[i] = float32(math.Exp(-float64(v)))
		sin, cos := math.Sincos(y[i])
		y[i] = bell(sin) + math.Pow(cos, 2)
	}
	return math.Log(float64(len(x))), nil
}

type stream struct{ s uint32 }

func (r *stream) next() uint32 {
	r.s = r.s*1664525 + 1013904223
	return r.s
}

//lanes:kernel Scramble
func scramble(dst []uint32, seed uint32) {
	r := stream{seed}
	for i := range dst {
		dst[i] = r.s>>16 ^ r.next()
	}
}

//lanes:kernel Quotients
func quotients(z, w []complex128) {
	for i := range z {
		z[i] /= w[i]
	}
}

//lanes:kernel CallsReordered
func callsReordered(marks []int32, x []float32) float32 {
	for i := range marks {
		marks[i]++
	}
	return Total(x)
}

// inTurn needs no word, since each lane keeps a sum of its own.
//
//lanes:kernel InTurn
func inTurn(sums, x []float32) {
	for j := range sums {
		var sum float32
		for _, v := range x {
			sum += v
		}
		sums[j] = sum
	}
}

//lanes:kernel CallsPlain reorder
func callsPlain(sums, x []float32) { InTurn(sums, x) }
