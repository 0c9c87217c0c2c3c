package opt

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The vectoriser must still recognise indices, counters and reductions after they have been
// narrowed. This file finds the role of each integer, so that the narrower can keep those in shape.

// findIndexes marks the offsets of addresses, and the values that they are computed from.
func (n *narrower) findIndexes(f *ir.Func) {
	var mark func(v *ir.Value)
	mark = func(v *ir.Value) {
		if !n.indexes[v] && wraps(v) {
			n.indexes[v] = true
			for _, arg := range data(v) {
				mark(arg)
			}
		}
	}
	for v := range f.Values {
		if v.Op == ir.AddPtr {
			offset := v.Args[1]
			mark(offset)
			n.offsets[offset] = offset.Op != ir.And
		}
	}
}

// findCarried marks the integers of a loop that data feeds, and the totals among them.
func (n *narrower) findCarried(l *ir.Loop) {
	for _, phi := range l.Header.Phis() {
		if !phi.Kind().IsInteger() || phi.Type.IsVector() || size(l.Blocks...) > unswitchValues {
			continue
		}
		r := newRecurrence(l, phi)
		if phi.Kind() != ir.Int64 {
			// Its Phi stays as it is, and narrower steps would put conversions into the cycle.
			for _, step := range r.steps {
				if wraps(step) && step.Kind() == phi.Kind() {
					n.updates[step] = phi.Kind()
				}
			}
			continue
		}
		for _, step := range r.steps {
			n.updates[step] = ir.Int64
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
			n.fromData[phi] = n.isData(phi.Args[1])
			for v := range r.depends {
				n.fromData[v] = n.fromData[v] || n.fromData[phi]
				if !n.fromData[v] {
					delete(n.fromData, v)
				}
			}
		}
	}
}

// isData reports whether v takes its lanes from data, rather than from counters and invariants.
func (n *narrower) isData(v *ir.Value) bool {
	v = v.Resolve()
	varies, ok := n.fromData[v]
	if !ok {
		n.fromData[v] = false
		varies = n.nest.Of(v.Block) != nil && v.Op != ir.Const && v.Op != ir.Splat &&
			(v.Op.Is(ir.Reads) || v.Type.IsVector() || v.Kind().IsFloat() || n.isSquare(v) ||
				slices.ContainsFunc(v.Args, n.isData))
		n.fromData[v] = varies
	}
	return varies
}

// isSquare reports whether v is a product of two values that change in its loop, and so has no step even if they do.
func (n *narrower) isSquare(v *ir.Value) bool {
	l := n.nest.Of(v.Block)
	return v.Op == ir.Mul && len(l.Children) == 0 && all(v.Args, func(arg *ir.Value) bool { return arg.Op != ir.Const && l.Contains(arg.Block) })
}
