// Package erasure computes four Reed-Solomon parity shards for ten data shards, so
// that any ten of the fourteen are enough to rebuild the data.
//
// A parity byte is a sum of data bytes times constants of GF(2^8). Multiplying by a
// constant is linear in the bits of a byte, so it is an affine transform.
package erasure

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// The numbers of shards.
const (
	DataShards   = 10
	ParityShards = 4
)

// multiply returns a * b in GF(2^8), modulo x^8 + x^4 + x^3 + x^2 + 1.
func multiply(a, b uint8) (product uint8) {
	for ; b != 0; a, b = a<<1^a>>7*0x1d, b>>1 {
		product ^= b & 1 * a
	}
	return product
}

// matrixOf returns the matrix that multiplies a byte by c.
func matrixOf(c uint8) (matrix uint64) {
	for in := range 8 {
		for out := range 8 {
			matrix |= uint64(multiply(c, 1<<in)>>out&1) << (8*(7-out) + in)
		}
	}
	return matrix
}

// weights is a Cauchy matrix, every square part of which can be inverted. The
// shard numbered d counts 1 / (d + p) times toward the one numbered p.
var weights = func() (w [DataShards][ParityShards]uint64) {
	for d := range w {
		for p := range w[d] {
			inverse := uint8(1)
			for multiply(inverse, uint8(d^(DataShards+p))) != 1 {
				inverse++
			}
			w[d][p] = matrixOf(inverse)
		}
	}
	return w
}()

// encode fills the parity shards, which have one length. That is a multiple of 64, and the data shards are as long.
//
//lanes:kernel Encode
func encode(parity [ParityShards][]byte, data [DataShards][]byte) {
	n := len(parity[0])
	if n%64 != 0 {
		panic("erasure: the length of a shard is not a multiple of 64")
	}
	w := weights // No store can change a copy, so the work on each matrix is done before the loop.
	for i := 0; i < n; i += 64 {
		var p, q, r, s vec.UChar64
		add := func(shard []byte, w [ParityShards]uint64) {
			x := vec.LoadUChar64(shard[:n][i:])
			p, q = p.Xor(x.GaloisFieldAffineTransform(w[0], 0)), q.Xor(x.GaloisFieldAffineTransform(w[1], 0))
			r, s = r.Xor(x.GaloisFieldAffineTransform(w[2], 0)), s.Xor(x.GaloisFieldAffineTransform(w[3], 0))
		}
		add(data[0], w[0])
		add(data[1], w[1])
		add(data[2], w[2])
		add(data[3], w[3])
		add(data[4], w[4])
		add(data[5], w[5])
		add(data[6], w[6])
		add(data[7], w[7])
		add(data[8], w[8])
		add(data[9], w[9])
		p.Store(parity[0][:n][i:])
		q.Store(parity[1][:n][i:])
		r.Store(parity[2][:n][i:])
		s.Store(parity[3][:n][i:])
	}
}
