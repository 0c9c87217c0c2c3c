package vectorize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// Costs are in simple scalar instructions, of which a core runs about four in a
// cycle. They are those of the slower makes of each target, and only have to
// tell the loops that spend their time moving lanes one by one.
const (
	vectorCost     = 1.5 // of an instruction on a register
	loopCost       = 2   // of going round a scalar loop
	gatherCost     = 7   // of a lane
	scatterCost    = 8   // of a lane
	maskedByteCost = 2   // of a byte that a masked store spans, without mask registers
	branchCost     = 8   // of a branch on data, which is sometimes foreseen wrongly
	searchCost     = 24  // of a load that the end of an inner loop waits for
	innerTrips     = 8   // of an inner loop
	idleLanes      = 1.5 // the passes of an inner loop, over the iterations of a lane, if lanes leave it apart
)

// gains reports whether vector code is likely to beat scalar code.
func (p *plan) gains() bool {
	// The library knows best, and a fixed order needs vectors.
	return !p.mayGuess() || slices.ContainsFunc(slices.Collect(p.values), (*ir.Value).HasVectors) || p.gain() > 1
}

// gain is the estimated speed-up over scalar code.
func (p *plan) gain() float64 {
	scalar, vector := float64(loopCost), 0.0
	u := p.uses
	for _, b := range p.blocks {
		times, passes := 1.0, 1.0
		for l := p.nest.Of(b); l != p.loop; l = l.Parent {
			if times, passes = times*innerTrips, passes*innerTrips; p.nodes[l.Header].splits {
				passes *= idleLanes
			}
		}
		if len(p.stays(b)) == 2 && p.shapes[b.Controls[0]].varying && b != p.nest.Of(b).Latch() {
			scalar += times * branchCost
		}
		for _, v := range p.valuesOf(b) {
			scalar += times * p.scalarCost(u, v)
			vector += passes * p.laneCost(v)
		}
	}
	for _, w := range p.windows {
		vector += p.maskingCost(w)
	}
	return scalar / max(vector, vectorCost/float64(p.lanes))
}

func (p *plan) scalarCost(u usage, v *ir.Value) float64 {
	switch l := p.nest.Of(v.Block); {
	case v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsInteger(), v.Op == ir.Check:
		return 0
	case v.Op == ir.Load && l != p.loop && p.shapes[v].varying && p.decidesEnd(u, v, l):
		return searchCost
	case v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.Sqrt:
		return float64(2 * facts.Cost(v))
	}
	return float64(facts.Cost(v))
}

// decidesEnd reports whether an exit of l depends on v.
func (p *plan) decidesEnd(u usage, v *ir.Value, l *ir.Loop) bool {
	depends := u.dependents(v)
	return slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return depends[e.From.Controls[0]] })
}

// laneCost is one lane's share of what v costs in a pass.
func (p *plan) laneCost(v *ir.Value) float64 {
	switch a := p.accesses[v]; {
	case a != nil && a.window == nil && a.stream.stores && !a.stream.uniform():
		return scatterCost
	case a != nil && a.record != nil:
		return gatherCost / float64(len(a.record.fields))
	case a != nil && a.window == nil && !a.stream.uniform() && p.readsData(v.Args[0]) && !p.mayLookUp(v):
		return gatherCost
	case a != nil && a.window != nil:
		return vectorCost * float64(abs(a.stream.step)) / float64(p.traits.VectorBytes)
	case !p.shapes[v].varying || v.Kind() == ir.Bool && p.isLimit(v) || p.settled[v]:
		return 0
	}
	size := v.Type.Size()
	if v.Kind().IsInteger() {
		size = min(size, opt.KindFor(p.ranges.Of(v), 1).Size())
	}
	return vectorCost * float64(p.costOf(v)*max(size, p.laneSize())) / float64(p.traits.VectorBytes)
}

// costOf is about the instructions that v takes for one register.
func (p *plan) costOf(v *ir.Value) int {
	if c := p.carrier(v); c != nil && c.role == scan && v.Op != ir.Phi {
		return 2 * bits.Len(uint(p.traits.VectorBytes/v.Kind().Size()))
	}
	return facts.Cost(v)
}

// mayLookUp reports whether a Load's address has so few values that registers may hold them all.
func (p *plan) mayLookUp(v *ir.Value) bool {
	at := facts.AccessOf(v)
	if v.Unbounded {
		return false
	}
	if size, fixed := facts.FixedSize(at.Root); fixed && inRegisters(at.Size, size) {
		return true
	}
	own := slices.DeleteFunc(at.Terms, func(t facts.Term) bool { return p.shapes[t.Value].uniform() })
	return len(own) == 1 && p.ranges.Of(own[0].Value).Fits(ir.Uint8) && inRegisters(at.Size, p.ranges.Of(own[0].Value).Hi*own[0].Scale+at.Size)
}

// maskingCost is what it costs each lane that a window is not written whole.
func (p *plan) maskingCost(w *window) float64 {
	sometimes := slices.ContainsFunc(w.cells, func(c *cell) bool { return !c.always })
	switch {
	case !w.stream.stores || w.whole() || p.traits.MaskRegisters || p.blends(w):
		return 0
	case p.storesInTurn(w) || w.stream.packed || !sometimes:
		return float64(2 * len(w.cells))
	}
	return float64(maskedByteCost * abs(w.stream.step))
}
