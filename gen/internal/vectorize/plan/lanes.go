package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// isData reports whether v is computed in vector registers, in its own type.
func (p *Plan) isData(v *ir.Value) bool {
	if c := p.RecurrenceOf(v); c != nil && c.Narrow && c.Members[v] {
		return false
	}
	return p.Shapes[v].Varying && !p.BitTerms[v] && v.Kind() != ir.Void && v.Kind() != ir.Ptr && v.Kind() != ir.Bool
}

// sizeOf is the bytes that one iteration's v takes, once the guesses have narrowed it.
func (p *Plan) sizeOf(v *ir.Value) int {
	if p.TruncationBits > 0 && v.Type == ir.Int64.Scalar() && p.Ranges.Of(v).Fits(ir.Int32) {
		return 4
	}
	return v.Type.Size()
}

// chooseLanes fills a register with the smallest data, unless the largest would then need too many, or that is more than most.
func (p *Plan) chooseLanes(most int) error {
	u := p.Usage()
	smallest, largest, ownVectors := 0, 1, true
	measure := func(t ir.Type) {
		size := t.Size()
		if bits.OnesCount(uint(size)) != 1 || p.ByField {
			size = t.Kind.Size()
		}
		if smallest == 0 || size < smallest {
			smallest = size
		}
		ownVectors = ownVectors && t.IsVector()
	}
	for _, c := range p.Cells {
		measure(c.Type)
	}
	for v := range p.Values {
		if !p.isData(v) || p.WidensIndex(v) || p.Updates[v] != nil || p.ScalarOnly[v] {
			continue
		}
		feedsData := slices.ContainsFunc(u.Users[v], func(user *ir.Value) bool { return p.isData(user) && user.Type.Size() >= v.Type.Size() })
		if a := p.Accesses[v]; a != nil && a.ReadsWord() {
			measure(ir.Uint32.Scalar())
		} else if v.Op == ir.Load || v.Kind().IsFloat() || smallest == 0 && v.Kind().Size() > 2 {
			measure(v.Type)
		}
		onCounters := !v.Kind().IsFloat() && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.Assumed[arg] > 0 && p.Shapes[arg].Static() })
		if feedsData && !onCounters {
			largest = max(largest, p.sizeOf(v))
		}
	}
	if smallest == 0 {
		smallest = 4
	}
	register := p.Traits.VectorBytes
	spread := 4
	if len(p.Loop.Children) > 0 {
		spread = 2
	}
	if slices.ContainsFunc(p.Recurrences, func(c *legality.Recurrence) bool { return recipeOf(c).WantsOneRegister(p, largest) }) {
		spread = 1
	}
	p.Lanes = FloorPowerOfTwo(min(register/smallest, spread*register/largest, most))
	for _, c := range p.Recurrences {
		if c.Reordered() {
			p.Lanes = min(p.Lanes, c.Phi.Args[0].Int)
		}
	}
	fills := p.Lanes < 2
	if trips, few := facts.ConstantTrips(p.Loop, p.Lanes); few {
		p.Lanes = FloorPowerOfTwo(trips)
	}
	if p.Lanes = max(p.Lanes, 2, p.Period()); p.Period() > max(most, 1) {
		return legality.ObstacleAt(p.Loop.Header.Values[0], "an iteration reads or overwrites what a recent one has stored")
	}
	p.dataRegisters = largest * p.Lanes / register
	for v := range p.Values {
		if p.Shapes[v].Varying && v.Op != ir.Check && (v.Kind() != ir.Bool || !p.IsLimit(v)) {
			size := min(v.Type.Size(), largest)
			if p.RecurrenceOf(v) != nil && !p.isData(v) || v.Op == ir.Convert && !v.Kind().IsFloat() && v.Kind().Size() > largest {
				size = 0 // a narrow term is summed in its own lanes
			}
			p.work += p.costOf(v) * max(1, size*p.Lanes/register)
		}
	}
	light := p.work <= lightCost*2 && len(p.Loop.Children) == 0
	// Iterations that each wait for one chain of work gain by running side by side.
	waits := largest <= register && (len(p.Loop.Children) > 0 && p.work <= middleCost || p.latency() >= facts.LongChain && p.work <= heavyCost/2)
	if fills && (!ownVectors || !light && !waits) {
		return legality.ObstacleAt(p.Loop.Header.Values[0], "its vectors fill the registers already")
	}
	return nil
}

// FloorPowerOfTwo is the greatest power of two that does not exceed n, or 0.
func FloorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// LaneSize is the size of the lanes that fill a register, which masks are likely to have.
func (p *Plan) LaneSize() int { return min(p.Traits.VectorBytes/p.Lanes, 8) }

// latency is the cycles of the longest chain of vector work in an iteration.
func (p *Plan) latency() (longest int) {
	ready := map[*ir.Value]int{}
	for v := range p.Values {
		if p.Shapes[v].Varying {
			for _, arg := range v.Args {
				ready[v] = max(ready[v], ready[arg])
			}
			ready[v] += facts.Latency(v)
			longest = max(longest, ready[v])
		}
	}
	return longest
}
