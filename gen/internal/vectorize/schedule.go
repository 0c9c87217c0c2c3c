package vectorize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// isData reports whether v is computed in vector registers, in its own type.
func (p *plan) isData(v *ir.Value) bool {
	if c := p.carrier(v); c != nil && (c.role == cursor || c.role == reduction && !c.phi.Kind().IsFloat() && !c.phi.Type.IsVector()) {
		return false
	}
	return p.shapes[v].varying && v.Kind() != ir.Void && v.Kind() != ir.Ptr && v.Kind() != ir.Bool
}

// sizeOf is the bytes that one iteration's v takes, once the guesses have narrowed it.
func (p *plan) sizeOf(v *ir.Value) int {
	if p.truncationBits > 0 && v.Type == ir.Int64.Scalar() && p.ranges.Of(v).Fits(ir.Int32) {
		return 4
	}
	return v.Type.Size()
}

// chooseLanes fills a register with the smallest data, unless the largest would then need too many.
func (p *plan) chooseLanes() error {
	u := p.usage()
	smallest, largest, ownVectors := 0, 1, true
	measure := func(t ir.Type) {
		size := t.Size()
		if bits.OnesCount(uint(size)) != 1 || p.byField {
			size = t.Kind.Size()
		}
		if smallest == 0 || size < smallest {
			smallest = size
		}
		ownVectors = ownVectors && t.IsVector()
	}
	for _, c := range p.cells {
		measure(c.t)
	}
	for v := range p.values {
		if !p.isData(v) {
			continue
		}
		feedsData := slices.ContainsFunc(u.users[v], func(user *ir.Value) bool { return p.isData(user) && user.Type.Size() >= v.Type.Size() })
		if a := p.accesses[v]; a != nil && a.readsWord() {
			measure(ir.Uint32.Scalar())
		} else if v.Op == ir.Load || v.Kind().IsFloat() || smallest == 0 && v.Kind().Size() > 2 {
			measure(v.Type)
		}
		if feedsData && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.small[arg] }) {
			largest = max(largest, p.sizeOf(v))
		}
	}
	if smallest == 0 {
		smallest = 4
	}
	register := p.traits.VectorBytes
	spread := 4
	if len(p.loop.Children) > 0 {
		spread = 2
	}
	// Each doubling of the lanes is another step for every register of a scan.
	if slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == scan && p.runningKind(c, 1, register).Size() == largest }) {
		spread = 1
	}
	p.lanes = floorPowerOfTwo(min(register/smallest, spread*register/largest, p.safeLanes))
	for _, c := range p.carried {
		if c.reordered() {
			p.lanes = min(p.lanes, c.phi.Args[0].Int)
		}
	}
	fills := p.lanes < 2
	if trips, few := facts.ConstantTrips(p.loop, p.lanes); few {
		p.lanes = floorPowerOfTwo(trips)
	}
	p.lanes = max(p.lanes, 2)
	p.spread = largest * p.lanes / register
	for v := range p.values {
		if p.shapes[v].varying && v.Op != ir.Check && (v.Kind() != ir.Bool || !p.isLimit(v)) {
			size := min(v.Type.Size(), largest)
			if p.carrier(v) != nil && !p.isData(v) || v.Op == ir.Convert && !v.Kind().IsFloat() && v.Kind().Size() > largest {
				size = 0 // a narrow term is summed in its own lanes
			}
			p.cost += p.costOf(v) * max(1, size*p.lanes/register)
		}
	}
	if p.isAllSerial() {
		return obstacleAt(p.carried[0].next(), "each iteration needs the value of %s from the one before", p.carried[0].name())
	}
	light := p.cost <= lightCost*2 && len(p.loop.Children) == 0
	// Iterations that each wait for one chain of work gain by running side by side.
	waits := largest <= register && (len(p.loop.Children) > 0 && p.cost <= middleCost || p.latency() >= facts.LongChain && p.cost <= heavyCost/2)
	if fills && (!ownVectors || !light && !waits) {
		return obstacleAt(p.loop.Header.Values[0], "its vectors fill the registers already")
	}
	return nil
}

func floorPowerOfTwo(n int) int { return 1 << bits.Len(uint(n)) >> 1 }

// stage is a loop over passes.
type stage struct {
	lanes, copies int  // each time round runs copies passes, of that many lanes
	partial       bool // a pass may have fewer iterations than lanes
}

func (s stage) width() int { return s.lanes * s.copies }

// Costs up to which a pass is repeated four times, and twice, to hide the work of looping.
const (
	lightCost  = 12
	middleCost = 32
	heavyCost  = 400 // above this, two passes at once would only spill
)

// schedule lists the stages, widest first, in runs that each share their partial results.
func (p *plan) schedule() [][]stage {
	if i := slices.IndexFunc(p.carried, (*carried).reordered); i >= 0 {
		short := min(p.lanes, ir.ShortBlock)
		return [][]stage{
			{{lanes: p.lanes, copies: p.carried[i].phi.Args[0].Int / p.lanes}},
			{{lanes: short, copies: ir.ShortBlock / short}},
		}
	}
	main := p.mainStage()
	last := stage{lanes: p.lanes, copies: 1, partial: p.masksTail()}
	if p.loop.Header.Spare {
		return [][]stage{{last}}
	}
	if narrow := p.maskedLanes(); last.partial && narrow < p.lanes {
		return [][]stage{slices.Compact([]stage{main, {lanes: p.lanes, copies: 1}, {lanes: narrow, copies: 1, partial: true}})}
	}
	runs := [][]stage{slices.Compact([]stage{main, last})}
	for lanes := p.lanes; !last.partial && lanes > 4 && len(p.loop.Children) == 0 && !p.holdsTail(); {
		lanes = max(lanes/4, 4)
		if runs = append(runs, []stage{{lanes: lanes, copies: 1}}); p.revisitsTail() {
			break
		}
	}
	return runs
}

// mainStage runs several registers' worth of iterations at a time. One wide pass
// interleaves their chains of work, and tests for events once. Copies of a pass
// need fewer registers.
func (p *plan) mainStage() stage {
	factor, held := 1, 0
	nested := len(p.loop.Children) > 0
	switch {
	case p.scatters(), p.strides(), slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == serial }):
	case p.cost <= lightCost, nested && p.cost <= middleCost:
		factor = 4
	case p.cost <= middleCost, p.cost <= heavyCost && p.canWiden() && p.spread < 4:
		factor = 2
	}
	for v := range p.values {
		if c := p.carrier(v); v.Op == ir.Phi && (p.inner(v.Block) != nil && p.isData(v) || c != nil && c.phi == v && (c.role == choice || c.role == extreme)) {
			held += max(1, v.Type.Size()*p.lanes/p.traits.VectorBytes)
		}
	}
	for _, c := range p.cells {
		if c.repeats {
			held++
		}
	}
	for factor > 1 && factor*(2*held+1) > p.traits.VectorRegisters {
		factor /= 2
	}
	if trips, few := facts.ConstantTrips(p.loop, factor*p.lanes); few {
		factor = max(1, floorPowerOfTwo(trips/p.lanes))
	}
	wide := 1
	switch {
	case !p.canWiden():
	case p.cost > middleCost || p.eventful || nested || slices.ContainsFunc(p.windows, p.mayStoreNothing) || p.latency() >= facts.LongChain:
		wide = factor
	case p.traits.VectorBytes == 16:
		wide = min(factor, 2) // so that loads and stores can go in pairs
	}
	if nested {
		factor = wide
	}
	return stage{lanes: min(p.lanes*wide, floorPowerOfTwo(p.safeLanes)), copies: factor / wide}
}

// latency is the cycles of the longest chain of vector work in an iteration.
func (p *plan) latency() (longest int) {
	ready := map[*ir.Value]int{}
	for v := range p.values {
		if p.shapes[v].varying {
			for _, arg := range v.Args {
				ready[v] = max(ready[v], ready[arg])
			}
			ready[v] += facts.Latency(v)
			longest = max(longest, ready[v])
		}
	}
	return longest
}

// canWiden reports whether the stages of a run may have different lane counts.
func (p *plan) canWiden() bool {
	return !slices.ContainsFunc(p.carried, func(c *carried) bool {
		return c.role != cursor && c.role != stepping && c.role != steady && (c.role != reduction || len(p.loop.Children) == 0)
	})
}

// strides reports whether a Load steps by a distance that only run time knows, and so takes a register for each lane.
func (p *plan) strides() bool {
	return slices.ContainsFunc(p.streams, func(s *stream) bool {
		return slices.ContainsFunc(s.first().Terms, func(t facts.Term) bool {
			return t.Value.Op == ir.Mul && p.shapes[t.Value].varying && !p.readsData(t.Value)
		})
	})
}

func (p *plan) scatters() bool {
	return slices.ContainsFunc(p.cells, func(c *cell) bool { return c.window == nil })
}

// loadsAhead reports whether the main stage may start on a pass before it has stored the last, and is heavy enough to gain.
func (p *plan) loadsAhead() bool {
	main := p.schedule()[0][0]
	return p.cost > lightCost && !p.eventful && len(p.loop.Children) == 0 && (main.copies == 1 || len(p.cells) == 0) && 2*main.width() <= p.safeLanes
}

// widest is the most iterations whose loads may all run before their stores.
func (p *plan) widest() int {
	main := p.schedule()[0][0]
	return terse.If(p.loadsAhead(), 2*main.width(), main.lanes)
}

// isAllSerial reports whether serial variables leave vector code nothing to do.
func (p *plan) isAllSerial() bool {
	return len(p.cells) == 0 && len(p.carried) > 0 && !slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role != serial }) &&
		!slices.ContainsFunc(p.streams, func(s *stream) bool { return !s.uniform() })
}
