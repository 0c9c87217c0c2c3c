package opt

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// This file finds the demanded bits of each integer: how many of its low bits can have an effect.

// wraps reports whether the low bits of v depend only on the low bits of its data operands.
func wraps(v *ir.Value) bool {
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Neg, ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not, ir.Select, ir.Phi, ir.ShiftLeft:
		return v.Kind().IsInteger()
	}
	return false
}

// lowBits is how many low bits of its data operands decide so many low bits of v.
func lowBits(v *ir.Value, n int) int {
	var constant uint64
	isConst := false
	if len(v.Args) == 2 {
		constant, isConst = v.Args[1].ConstBits()
	}
	switch {
	case v.Op == ir.ShiftRight && isConst:
		return n + int(min(constant, 64))
	case v.Op == ir.And && isConst && wraps(v):
		return min(n, bits.Len64(constant))
	case wraps(v) || isIntegerCast(v):
		return n
	}
	return 64
}

// data is the operands of v that narrow with it.
func data(v *ir.Value) []*ir.Value {
	switch {
	case v.Op == ir.Select:
		return v.Args[1:]
	case isShift(v):
		return v.Args[:1]
	}
	return v.Args
}

func isShift(v *ir.Value) bool { return v.Op == ir.ShiftLeft || v.Op == ir.ShiftRight }

// demandedBits holds, by ID, how many low bits of each value its users read.
type demandedBits []int

func findDemandedBits(f *ir.Func) demandedBits {
	demanded := make(demandedBits, f.NumValues)
	passesOn := func(v *ir.Value) bool { return lowBits(v, 0) < 64 }
	var demand func(v *ir.Value, low int)
	demand = func(v *ir.Value, low int) {
		if low = min(low, v.Kind().Bits()); low <= demanded[v.ID] {
			return
		}
		if demanded[v.ID] = low; passesOn(v) {
			for _, arg := range data(v) {
				demand(arg, lowBits(v, low))
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Controls {
			demand(v, 64)
		}
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if !passesOn(v) || isShift(v) && i == 1 {
					demand(arg, 64)
				}
			}
		}
	}
	return demanded
}

// of is the demanded bits of v. All are demanded of a value that is newer than the analysis.
func (d demandedBits) of(v *ir.Value) int {
	if v.ID >= len(d) {
		return 64
	}
	return d[v.ID]
}

// toCompute is how many low bits of its operands decide the demanded bits of v.
func (d demandedBits) toCompute(v *ir.Value) int { return min(max(d.of(v), lowBits(v, d.of(v))), 64) }
