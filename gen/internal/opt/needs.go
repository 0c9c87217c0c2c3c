package opt

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file finds what the narrower must know first: how much of each integer is read, and for what.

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

// findCarried marks the integers of a loop that data feeds, and the totals among them.
func (n *narrower) findCarried(l *ir.Loop) {
	for _, phi := range l.Header.Phis() {
		if phi.Type != ir.Int64.Scalar() || size(l.Blocks...) > unswitchValues {
			continue
		}
		r := newRecurrence(l, phi)
		for _, step := range r.steps {
			n.settled[step] = ir.Int64
		}
		compares := slices.ContainsFunc(r.steps, func(v *ir.Value) bool { return v.Op == ir.Min || v.Op == ir.Max || v.Op.Is(ir.Compares) })
		if len(r.steps) == 1 && compares {
			other := r.steps[0].Args[1-slices.Index(r.steps[0].Args, phi)]
			compares = !facts.Ranges{}.Of(other).Fits(ir.Int32)
		}
		// A sum that starts afresh may well get a lane of the loop around it.
		afresh := l.Parent != nil && len(l.Children) == 0 && phi.Args[0].Op == ir.Const && phi.Args[1].Op == ir.Add && !readsRow(l)
		if len(r.depends) == len(r.steps)+1 && !compares && !afresh && !r.isTangled() {
			maps.Copy(n.totals, r.depends)
		}
		if _, counts := facts.Step(phi); !counts && !n.totals[phi] {
			// Asking from here leaves a wrong answer only for the Phi itself.
			n.fed[phi] = n.isFed(phi.Args[1])
			for v := range r.depends {
				n.fed[v] = n.fed[v] || n.fed[phi]
				if !n.fed[v] {
					delete(n.fed, v)
				}
			}
		}
	}
}

func (n *narrower) findNeeds(f *ir.Func) {
	n.needed, n.offsets = make([]int, f.NumValues), make([]bool, f.NumValues)
	passes := func(v *ir.Value) bool { return lowBits(v, 0) < 64 }
	var need func(v *ir.Value, low int)
	need = func(v *ir.Value, low int) {
		if low = min(low, v.Kind().Bits()); low <= n.needed[v.ID] {
			return
		}
		if n.needed[v.ID] = low; passes(v) {
			for _, arg := range data(v) {
				need(arg, lowBits(v, low))
			}
		}
	}
	n.indexes = make([]bool, f.NumValues)
	var index func(v *ir.Value)
	index = func(v *ir.Value) {
		if !n.indexes[v.ID] && wraps(v) {
			n.indexes[v.ID] = true
			for _, arg := range data(v) {
				index(arg)
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Controls {
			need(v, 64)
		}
		for _, v := range b.Values {
			for i, arg := range v.Args {
				if !passes(v) || isShift(v) && i == 1 {
					need(arg, 64)
				}
				if v.Op == ir.AddPtr {
					index(arg)
				}
				n.offsets[arg.ID] = n.offsets[arg.ID] || v.Op == ir.AddPtr && arg.Op != ir.And
			}
		}
	}
}
