package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A sum down a column is fastest with a column in each lane, which needs no other order than the
// source's. The fixed order would only add work. This file tells such sums by their indices, in portable code.

// walksColumn reports whether l reads an element such as m[k][j] or m[k*n+j], where k is its
// own counter and j is that of a loop around it, which has no constant count under a short block.
func walksColumn(l *ir.Loop, nest *ir.Nest) bool {
	own := motions{l, nest, map[*ir.Value]motion{}}
	for outer := l.Parent; outer != nil; outer = outer.Parent {
		if _, short := facts.ConstantTrips(outer, ir.ShortBlock-1); short {
			continue
		}
		around := motions{outer, nest, map[*ir.Value]motion{}}
		for v := range l.Values {
			if v.Op == ir.Load && v.Kind() != ir.Ref && around.of(v.Args[0]) == (motion{step: 1}) && own.of(v.Args[0]).leaps() {
				return true
			}
		}
	}
	return false
}

// motion is how a value changes from one iteration to the next. The step of a Ref is in elements.
type motion struct {
	step      int64
	irregular bool // the step is no constant
}

func (m motion) leaps() bool { return m.irregular || m.step > 1 || m.step < -1 }

func (m motion) plus(other motion, scale int64) motion {
	if m.irregular || other.irregular {
		return motion{irregular: true}
	}
	return motion{step: m.step + scale*other.step}
}

// motions holds those that are known for one loop.
type motions struct {
	loop  *ir.Loop
	nest  *ir.Nest
	known map[*ir.Value]motion
}

func (ms motions) of(v *ir.Value) motion {
	m, seen := ms.known[v]
	if !seen && ms.loop.Contains(v.Block) {
		m = ms.derive(v)
		ms.known[v] = m
	}
	return m
}

func (ms motions) derive(v *ir.Value) motion {
	switch {
	case v.Op == ir.Phi && v.Block == ms.loop.Header:
		step, isConst := facts.Step(v)
		return motion{step, !isConst}
	case v.Op == ir.Phi && v.Block == ms.nest.Of(v.Block).Header:
		return ms.of(v.Args[0])
	case v.Op == ir.Phi:
		return motion{irregular: true}
	case v.Op == ir.Add, (v.Op == ir.Element || v.Op == ir.Reslice) && (v.Args[0].Op == ir.Reslice || ms.of(v.Args[0]) == motion{}):
		return ms.of(v.Args[0]).plus(ms.of(v.Args[1]), 1)
	case v.Op == ir.Sub:
		return ms.of(v.Args[0]).plus(ms.of(v.Args[1]), -1)
	case (v.Op == ir.Convert || v.Op == ir.Bitcast) && v.Args[0].Kind().IsInteger():
		return ms.of(v.Args[0])
	}
	return motion{irregular: slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return ms.of(arg) != motion{} })}
}
