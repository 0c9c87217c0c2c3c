package nests

import "math/bits"

// fft is the radix-2 transform of Cooley and Tukey. The length n is a power of two,
// and twiddles holds the first half of the nth roots of unity.
//
//lanes:kernel FFT
func fft(out, in, twiddles []complex64) {
	n := len(in)
	shift := 64 - bits.TrailingZeros(uint(n))
	for i := range out {
		out[i] = in[bits.Reverse64(uint64(i))>>shift]
	}
	for size := 2; size <= n; size *= 2 {
		half, step := size/2, n/size
		for start := 0; start < n; start += size {
			for k := range half {
				even, odd := out[start+k], out[start+k+half]*twiddles[k*step]
				out[start+k], out[start+k+half] = even+odd, even-odd
			}
		}
	}
}

// A Biquad is the coefficients and the state of a filter in transposed direct form II.
type Biquad struct{ B0, B1, B2, A1, A2, Z1, Z2 float32 }

// biquads splits a signal into bands, which lie side by side in out.
//
//lanes:kernel Biquads
func biquads(out, in []float32, bank []Biquad) {
	for i, x := range in {
		for k := range bank {
			f := &bank[k]
			y := f.B0*x + f.Z1
			f.Z1 = f.B1*x - f.A1*y + f.Z2
			f.Z2 = f.B2*x - f.A2*y
			out[i*len(bank)+k] = y
		}
	}
}
