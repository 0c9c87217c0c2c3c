package hard

import (
	"encoding/binary"

	"github.com/lanes/lanes/vec"
)

// These loops read what they have just stored, or move through memory in an awkward way.

// A Particle has a position and a velocity.
type Particle struct{ Pos, Vel vec.Float3 }

//lanes:kernel Fall
func fall(ps []Particle, g, dt float32) {
	for i := range ps {
		p := &ps[i]
		p.Vel.Y -= g
		p.Pos = p.Pos.Add(p.Vel.MulScalar(dt))
	}
}

//lanes:kernel FallCopied
func fallCopied(ps []Particle, g, dt float32) {
	for i := range ps {
		p := ps[i]
		p.Vel.Y -= g
		p.Pos = p.Pos.Add(p.Vel.MulScalar(dt))
		ps[i] = p
	}
}

//lanes:kernel Unfilter
func unfilter(x []byte) {
	for i := 3; i < len(x); i++ {
		x[i] += x[i-3]
	}
}

//lanes:kernel Echo
func echo(x, y []float32) {
	for i := 5; i < len(x); i++ {
		x[i] = x[i-5] + y[i]
	}
}

//lanes:kernel LongEcho
func longEcho(x, y []float32) {
	for i := 20; i < len(x); i++ {
		x[i] = x[i-20]*0.5 + y[i]
	}
}

//lanes:kernel OddFromEven
func oddFromEven(a, b []float32) {
	for i := 1; i < len(a); i += 2 {
		a[i] = a[i-1] + b[i]
	}
}

//lanes:kernel EverySecond
func everySecond(a, b []float32) {
	j := -1
	for i := range a {
		a[i] = b[j+1]
		j += 2
	}
}

//lanes:kernel TwoCursors
func twoCursors(a, b, c []float32) {
	j, k := 0, 1
	for i := range a {
		a[i] = b[j] + c[k]
		j += 2
		k += 2
	}
}

//lanes:kernel MaskByHand
func maskByHand(b []byte, key uint64) {
	xor := func(b []byte, words int) {
		for w := range words {
			binary.LittleEndian.PutUint64(b[8*w:], binary.LittleEndian.Uint64(b[8*w:])^key)
		}
	}
	for ; len(b) >= 32; b = b[32:] {
		xor(b, 4)
	}
	for ; len(b) >= 16; b = b[16:] {
		xor(b, 2)
	}
	for ; len(b) >= 8; b = b[8:] {
		xor(b, 1)
	}
	for i := range b {
		b[i] ^= byte(key >> (8 * i))
	}
}

//lanes:kernel Axpy
func axpy(y, x []float32, a float32, n, incX, incY int) {
	ix, iy := 0, 0
	for range n {
		y[iy] += a * x[ix]
		ix, iy = ix+incX, iy+incY
	}
}

//lanes:kernel Stepped
func stepped(a, b []float32, step int) {
	for i := 0; i < len(a); i += step {
		a[i] += b[i]
	}
}

//lanes:kernel ShiftShort
func shiftShort(x []float32, n uint16) {
	for c := uint16(0); c < n; c++ {
		x[c] = x[c+1]
	}
}

//lanes:kernel Hash
func hash(s []byte, m uint32) (h uint32) {
	for _, c := range s {
		h = h*m + uint32(c)
	}
	return h
}
