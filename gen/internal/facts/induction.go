package facts

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Step is the constant that a Phi of a simple loop's header grows by in each iteration, if it has one.
func Step(phi *ir.Value) (int64, bool) {
	if !phi.Kind().IsInteger() || phi.Type.IsVector() {
		return 0, false
	}
	var step int64
	for v := phi.Args[1]; v != phi; {
		if v.Op != ir.Add && v.Op != ir.Sub {
			return 0, false
		}
		base, amount := v.Args[0], v.Args[1]
		if v.Op == ir.Add && base.Op == ir.Const {
			base, amount = amount, base
		}
		n, ok := amount.ConstInt()
		if !ok {
			return 0, false
		}
		if v.Op == ir.Sub {
			n = -n
		}
		step, v = step+n, base
	}
	return WrapStep(phi.Kind(), step), true
}

// WrapStep is the step of least magnitude that acts on kind k as step does.
func WrapStep(k ir.Kind, step int64) int64 { return k.Signed().Extend(k.Wrap(uint64(step))) }

// ConstantTrips is the number of times that the header of a simple loop runs,
// if its latch ends it after a known number that is at most limit. Other exits
// may end it sooner.
func ConstantTrips(l *ir.Loop, limit int) (int, bool) {
	latch := l.Latch()
	if latch.Exit != ir.Branch {
		return 0, false
	}
	state := map[*ir.Value]uint64{}
	for _, phi := range l.Header.Phis() {
		if start, ok := evaluate(phi.Args[0], nil, 1); ok {
			state[phi] = start
		}
	}
	for trips := 1; trips <= limit; trips++ {
		cond, ok := evaluate(latch.Controls[0], state, evaluationDepth)
		if !ok {
			break
		}
		if latch.Succs[1-cond] != l.Header {
			return trips, true
		}
		next := map[*ir.Value]uint64{}
		for phi := range state {
			if x, ok := evaluate(phi.Args[1], state, evaluationDepth); ok {
				next[phi] = x
			}
		}
		state = next
	}
	return 0, false
}

// CountOf is the n of an innermost loop "for i := range n", if that is known before outer starts.
func CountOf(l, outer *ir.Loop) *ir.Value {
	if l.Latch().Exit != ir.Branch {
		return nil
	}
	test := l.Latch().Controls[0]
	if len(l.Children) > 0 || test.Op != ir.Less || l.Latch().Succs[0] != l.Header || outer.Contains(test.Args[1].Block) {
		return nil
	}
	countsFromZero := slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool {
		step, _ := Step(phi)
		return step == 1 && phi.Args[0].IsInt(0) && phi.Args[1] == test.Args[0]
	})
	return terse.If(countsFromZero, test.Args[1], nil)
}

const evaluationDepth = 6

func evaluate(v *ir.Value, state map[*ir.Value]uint64, depth int) (uint64, bool) {
	if x, ok := state[v]; ok {
		return x, true
	}
	op := v.Op
	if _, retypes := Factor(v); retypes && op == ir.Bitcast {
		op = ir.Convert
	}
	if !op.Is(ir.LaneWise) || depth == 0 {
		return v.ConstBits()
	}
	args := make([]uint64, len(v.Args))
	for i, arg := range v.Args {
		var ok bool
		if args[i], ok = evaluate(arg, state, depth-1); !ok {
			return 0, false
		}
	}
	return ir.Eval(op, v.Kind(), v.Args[len(args)-1].Kind(), args...)
}
