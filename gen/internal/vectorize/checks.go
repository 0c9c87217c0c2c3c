package vectorize

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// versionedValues bounds the size of a loop that is copied to lose its checks.
const versionedValues = 3000

// hoistChecks gives each wanted innermost loop of vector code a copy without
// the checks and exits that counters decide. The copy runs if none of them
// would stop any iteration.
func hoistChecks(f *ir.Func, wanted func(*ir.Loop) bool) {
	opt.Tidy(f)
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	var regions []*region
	for _, l := range nest.All {
		size, hasVectors := 0, false
		for v := range l.Values {
			size, hasVectors = size+1, hasVectors || v.Type.IsVector()
		}
		if len(l.Children) > 0 || !hasVectors || size > versionedValues || l.Header.Brief || !wanted(l) || !l.Sealable() {
			continue
		}
		r := newRegion(l, l.Blocks, nest, dom)
		r.shapeCounters()
		if r.findShapes(); r.counted() && r.isArithmetic(l.Latch().Controls[0]) {
			regions = append(regions, r)
		}
	}
	for _, r := range regions {
		r.versionWithoutChecks()
	}
	f.Clean()
}

// shapeCounters knows the Phis of the header that have a constant step, and nothing of the others.
func (r *region) shapeCounters() {
	for _, phi := range r.loop.Header.Phis() {
		r.shapes[phi] = varying
		if step, ok := facts.Step(phi); ok && abs(step) <= greatestStep {
			r.shapes[phi] = shape{step: step}
		}
	}
}

// isArithmetic reports whether a static value comes from counters and
// invariants with no load, division or extension, which need limits of their own.
func (r *region) isArithmetic(v *ir.Value) bool {
	if !r.holds(v.Block) || v.Op == ir.Phi {
		return true
	}
	for _, arg := range v.Args {
		if !r.isArithmetic(arg) {
			return false
		}
	}
	return !v.MayTrap() && v.Op != ir.Anchor && (v.Op != ir.Convert || r.shapes[v].uniform())
}

func (r *region) versionWithoutChecks() {
	l := r.loop
	var limits []limit
	decided := func(cond *ir.Value) bool { return r.isLimit(cond) && r.isArithmetic(cond) }
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Check && decided(v.Args[0]) {
				limits = append(limits, limit{v: v.Args[0], truth: true, before: v})
			}
		}
	}
	checks := len(limits)
	var exits []ir.Edge
	for _, e := range l.Exits() {
		if e.From != l.Latch() && decided(e.From.Controls[0]) {
			limits, exits = append(limits, limit{v: e.From.Controls[0], truth: e.From.Succs[0] != e.To}), append(exits, e)
		}
	}
	if len(limits) == 0 {
		return
	}
	b := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}
	t := r.tallyAhead(b)
	trips, _ := t.trips()
	for _, limit := range limits {
		t.add(limit)
	}
	last := t.evaluator
	last.counter = func(phi *ir.Value) *ir.Value {
		return b.Op(ir.Add, phi.Args[0], facts.Times(b, b.Convert(phi.Kind(), b.OpInt(ir.Sub, trips, 1)), r.shapes[phi].step))
	}
	t.require(b.Op(ir.Equal, t.least(), trips))
	t.require(r.endsAfter(last))

	l.Header.Func.Seal(l.Blocks)
	c := opt.Version(l, t.valid)
	for _, limit := range limits[:checks] {
		c.Of(limit.before).Remove()
	}
	for _, e := range exits {
		c.Blocks[e.From].Unlink(e.To)
	}
	for _, block := range l.Blocks {
		block.Unlikely = true
	}
}
