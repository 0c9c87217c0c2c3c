// Package methods holds the cases for the methods of package vec, outside kernels.
package methods

import (
	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/bench/suite/functions"
	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

// Length is a number of elements that every width divides.
const Length = 2112

type row struct {
	op, elem string
	beside   bool // it uses the plain loop of the slice function
	entrants []trial.Entrant
}

// Cases returns each operation as a method of the four-lane types.
func Cases() []trial.Case {
	var cases []trial.Case
	for _, r := range rows {
		c := trial.Case{Op: r.op, Type: r.elem, Entrants: r.entrants}
		if r.beside {
			c = functions.Beside(r.op, r.elem, r.entrants).Only(trial.Ours, trial.Plain, trial.Peer)
		}
		cases = append(cases, c)
	}
	return cases
}

func first[A, B any](a A, _ B) A { return a }

func masksOf(flags []bool) []vec.Mask4 {
	masks := make([]vec.Mask4, len(flags)/4)
	for i, set := range flags {
		if set {
			masks[i/4].Set |= 1 << (i % 4)
		}
	}
	return masks
}

// masksFor returns masks that are checked as the flags.
func masksFor(x *trial.Operands, flags []bool) []vec.Mask4 {
	masks := make([]vec.Mask4, len(flags)/4)
	x.BeforeCheck(func() {
		for i := range flags {
			flags[i] = masks[i/4].Bits()>>(i%4)&1 != 0
		}
	})
	return masks
}

func expression[T scalar.Number, V, F any](name string, lanes, bytes int, ours func(dst, a, b []V), flat func(dst, a, b []F)) trial.Case {
	c := trial.Program("expression", Length, 0, func(x *trial.Operands) []trial.Entrant {
		a, b := trial.Input[T](x, "a", x.N, trial.Domain{}), trial.Input[T](x, "b", x.N, trial.Domain{})
		dst := trial.Output[T](x, "dst", x.N)
		return []trial.Entrant{viewed(trial.Ours, ours, dst, a, b), viewed(trial.Plain, onScalars[T], dst, a, b), viewed(trial.Flat, flat, dst, a, b)}
	})
	c.Type, c.Lanes, c.Bytes = name, lanes, bytes
	return c
}

func viewed[V, T any](role trial.Role, f func(dst, a, b []V), dst, a, b []T) trial.Entrant {
	vdst, va, vb := trial.View[V](dst), trial.View[V](a), trial.View[V](b)
	return trial.Calls(role, "", func() { f(vdst, va, vb) })
}

func onScalars[T scalar.Number](dst, a, b []T) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		p, q := a[i], b[i]
		dst[i] = (p*q+p)*q + q
	}
}
