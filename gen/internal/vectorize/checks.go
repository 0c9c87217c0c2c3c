package vectorize

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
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
	var regions []*region.Region
	for _, l := range nest.All {
		size, hasVectors := 0, false
		for v := range l.Values {
			size, hasVectors = size+1, hasVectors || v.Type.IsVector()
		}
		if len(l.Children) > 0 || !hasVectors || size > versionedValues || l.Header.Brief || !wanted(l) || !l.Sealable() {
			continue
		}
		r := region.New(l, l.Blocks, nest, dom)
		r.ShapeCounters()
		if r.FindShapes(); r.Counted() && r.IsArithmetic(l.Latch().Controls[0]) {
			regions = append(regions, r)
		}
	}
	for _, r := range regions {
		versionWithoutChecks(r)
	}
	f.Clean()
}

func versionWithoutChecks(r *region.Region) {
	l := r.Loop
	var limits []region.Limit
	decided := func(cond *ir.Value) bool { return r.IsLimit(cond) && r.IsArithmetic(cond) }
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.Check && decided(v.Args[0]) {
				limits = append(limits, region.Limit{Value: v.Args[0], Truth: true, Before: v})
			}
		}
	}
	checks := len(limits)
	var exits []ir.Edge
	for _, e := range l.Exits() {
		if e.From != l.Latch() && decided(e.From.Controls[0]) {
			limits, exits = append(limits, region.Limit{Value: e.From.Controls[0], Truth: e.From.Succs[0] != e.To}), append(exits, e)
		}
	}
	if len(limits) == 0 {
		return
	}
	b := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}
	t := r.TallyAhead(b)
	trips, _ := t.Trips()
	for _, limit := range limits {
		t.Add(limit)
	}
	last := t.Evaluator
	last.Counter = func(phi *ir.Value) *ir.Value {
		return b.Op(ir.Add, phi.Args[0], facts.Times(b, b.Convert(phi.Kind(), b.OpInt(ir.Sub, trips, 1)), r.Shapes[phi].Step))
	}
	t.Require(b.Op(ir.Equal, t.Least(), trips))
	t.Require(r.EndsAfter(last))

	l.Header.Func.Seal(l.Blocks)
	c := opt.Version(l, t.Valid)
	for _, limit := range limits[:checks] {
		c.Of(limit.Before).Remove()
	}
	for _, e := range exits {
		c.Blocks[e.From].Unlink(e.To)
	}
	for _, block := range l.Blocks {
		block.Unlikely = true
	}
}
