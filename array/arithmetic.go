package array

import (
	"iter"
	"math"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/array/internal/cplx"
)

// An operator is one of the four of complex arithmetic. It is not a function
// value, since the buffers on the stack would escape through one.
type operator uint8

const (
	opAdd operator = iota
	opSub
	opMul
	opDiv
	opMulParts // each part by itself
	opDivParts
)

func operate[T Float](o operator, dst, a, b []T) {
	switch o {
	case opAdd:
		lanes.Add(dst, a, b)
	case opSub:
		lanes.Sub(dst, a, b)
	case opMul:
		cplx.Mul(dst, a, b)
	case opDiv:
		cplx.Div(dst, a, b)
	case opMulParts:
		lanes.Mul(dst, a, b)
	case opDivParts:
		lanes.Div(dst, a, b)
	}
}

// A side is the place of the real operand beside a complex one.
type side bool

const left, right side = true, false

// arithmetic sets v to a o b, of which one or both are complex.
func (v *Vector[T]) arithmetic(op string, o operator, a, b *Vector[T]) *Vector[T] {
	if dst, p, q := v.complexes(), a.complexes(), b.complexes(); len(dst) > 0 && len(p) == len(dst) && len(q) == len(dst) {
		operate(o, dst, detached(dst, p), detached(dst, q))
		return v
	}
	x, y := a.readWith(op, b)
	dst := v.reshape(op, x.len(), complexKind)
	p, q := detached(dst, x.values), detached(dst, y.values)
	switch {
	case x.kind == realKind:
		mix(o, dst, q, left, p, 0)
	case y.kind == realKind:
		mix(o, dst, p, right, q, 0)
	default:
		operate(o, dst, p, q)
	}
	return v
}

// broadcast sets v to s o a or a o s, where a is complex.
func (v *Vector[T]) broadcast(op string, o operator, a *Vector[T], at side, s T) *Vector[T] {
	dst, z := v.parts(op, a)
	switch {
	case o == opMul:
		lanes.MulScalar(dst, z, s)
	case o == opDiv && at == right:
		lanes.DivScalar(dst, z, s)
	default:
		mix(o, dst, detached(dst, z), at, nil, s)
	}
	return v
}

// mix combines the complex z with the real x or, if x is nil, with s.
//
// A real number has no imaginary part, not even a zero, which would turn an
// infinity into NaN or lose the sign of another zero. So it is widened to the
// pair that has the same effect.
func mix[T Float](o operator, dst, z []T, at side, x []T, s T) {
	var fill, zeros [block]T
	var buffer [2 * block]T
	used := min(block, len(z)/2)
	switch {
	case o == opMul:
		o = opMulParts
	case o == opDiv && at == right:
		o = opDivParts
	case o == opAdd, o == opSub && at == left:
		lanes.Fill(zeros[:used], T(math.Copysign(0, -1)))
	}
	if x == nil {
		lanes.Fill(fill[:used], s)
		lanes.Interleave(buffer[:2*used], fill[:used], zeros[:used])
	}
	for start, end := range blocksBackward(len(z) / 2) {
		wide := buffer[:2*(end-start)]
		switch {
		case o == opMulParts, o == opDivParts:
			lanes.Interleave(wide, x[start:end], x[start:end])
		case x != nil:
			lanes.Interleave(wide, x[start:end], zeros[:end-start])
		}
		a, b := z[2*start:2*end], wide
		if at == left {
			a, b = b, a
		}
		operate(o, dst[2*start:2*end], a, b)
	}
}

// block is how many elements change their kind at a time, in a buffer on the stack.
const block = 128

// blocksBackward yields the bounds of the blocks of n elements, the last first.
// In that order a real vector can become complex in place.
func blocksBackward(n int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := n; end > 0; end -= block {
			if !yield(max(end-block, 0), end) {
				return
			}
		}
	}
}
