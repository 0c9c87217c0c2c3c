package vectorize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// plan is all that is known of a loop that can be vectorised.
type plan struct {
	*region
	f      *ir.Func
	traits target.Traits
	ranges facts.Ranges

	carried []*carried

	limits   []limit            // in the order that the source meets them
	settled  map[*ir.Value]bool // the checks that limits stand for
	bounded  map[*ir.Block]bool // the exits that limits stand for
	small    map[*ir.Value]bool // 64-bit counters and bounds whose lanes are built as Int32
	eventful bool               // a pass may have to give up

	accesses   map[*ir.Value]*access
	streams    []*stream
	windows    []*window
	cells      []*cell
	hazards    []hazard
	safeLanes  int  // the most iterations that may run together
	repeatable bool // as far as is known before run time, an iteration may run twice

	lanes int // iterations that fill a register
	cost  int // about the instructions in a pass over them
}

func newPlan(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators, traits target.Traits) (*plan, error) {
	p := &plan{
		region: newRegion(l, l.Blocks, nest, dom), f: l.Header.Func, traits: traits, ranges: facts.Ranges{},
		accesses: map[*ir.Value]*access{},
		settled:  map[*ir.Value]bool{}, bounded: map[*ir.Block]bool{}, small: map[*ir.Value]bool{},
	}
	for _, inner := range nest.All {
		if l.Contains(inner.Header) && !inner.Sealable() {
			return nil, obstacleAt(inner.Header.Values[0], "a slice that it picks is used after it")
		}
	}
	if err := p.classify(); err != nil {
		return nil, err
	}
	p.findShapes()
	for _, step := range []func() error{p.findStreams, p.findHazards, p.findLimits, p.chooseLanes} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) findLimits() error {
	var unfinished *ir.Block // heads a loop that a lane might never finish
	var exits []limit
	for _, b := range p.blocks {
		if p.inner(b) != nil && p.nodes[b].splits {
			unfinished = b
		}
		for _, v := range b.Values {
			if err := p.limitValue(v); err != nil {
				return err
			}
		}
		if len(p.stays(b)) == len(b.Succs) || b == p.loop.Latch() && p.counted() {
			continue
		}
		if cond := b.Controls[0]; p.isLimit(cond) && p.unconditional(b) {
			exits = append(exits, limit{v: cond, truth: p.holds(b.Succs[0])})
			p.bounded[b] = true
			continue
		}
		if p.eventful = true; unfinished != nil {
			return obstacleAt(b.Controls[0], "it can end after an inner loop, which later iterations might never finish")
		}
	}
	p.limits = append(p.limits, exits...)
	p.bounded[p.loop.Latch()] = p.bounded[p.loop.Latch()] || p.counted()
	return p.admitOrder()
}

// admitOrder makes sure that vector code will take every whole block of a reordered sum.
func (p *plan) admitOrder() error {
	for _, c := range p.carried {
		if !c.reordered() {
			continue
		}
		if c.role != reduction || !p.counted() || len(p.loop.Exits()) > 1 {
			return obstacleAt(c.phi, "the iterations of its sum cannot be counted before it starts")
		}
		for v := range p.values {
			// Such a check can send vector code away though no iteration would panic.
			if v.Op == ir.Check && !p.settled[v] && !p.checksOwnLane(v) && !p.shapes[v].uniform() {
				return obstacleAt(v, "it holds a reordered sum, and an index that cannot be checked before it starts")
			}
		}
		if v := p.lastValue(); v != nil {
			return obstacleAt(v, "it holds a reordered sum, and a value of its last iteration is used after it")
		}
	}
	return nil
}

// lastValue is a value that is used after the loop, and that only running the last iteration gives.
func (p *plan) lastValue() *ir.Value {
	for _, v := range p.f.Escaping(p.blocks) {
		if p.dom.Dominates(v.Block, p.loop.Latch()) && !p.shapes[v].static() && p.phiOf(v) == nil {
			return v
		}
	}
	return nil
}

// phiOf is the Phi of the header that takes v into the next iteration, if any.
func (p *plan) phiOf(v *ir.Value) *ir.Value {
	phis := p.loop.Header.Phis()
	if i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return phi.Args[1] == v }); i >= 0 {
		return phis[i]
	}
	return nil
}

func (p *plan) limitValue(v *ir.Value) error {
	s, optional := p.shapes[v], !p.unconditional(v.Block)
	switch {
	case v.Op == ir.Check:
		cond := v.Args[0]
		p.settled[v] = p.isLimit(cond) && (!optional || !p.shapes[cond].uniform())
		if p.settled[v] {
			p.limits = append(p.limits, limit{v: cond, truth: true, before: v, optional: optional})
		}
		p.eventful = p.eventful || !p.settled[v]
	case v.Op == ir.Convert && !s.varying && s.step != 0 && v.Kind().Size() > v.Args[0].Kind().Size():
		p.limits = append(p.limits, limit{v: v.Args[0], bounds: facts.Whole(v.Args[0].Kind()), before: v, optional: optional})
	case s.varying && !v.Op.Is(ir.Reads|ir.Writes) && !p.widens(v):
		return obstacleAt(v, "%s does not combine across iterations", v.Op)
	case v.Op == ir.Reorder:
		return obstacleAt(v, "its inner loop holds a reordered sum")
	case v.Op == ir.Phi && v.Kind() == ir.Ptr:
		return obstacleAt(v, "it switches between slices")
	case s.varying:
		p.narrowCounters(v, optional)
	}
	return nil
}

// narrowCounters builds the operands of v in 32-bit lanes if they are counters
// and bounds. A limit leaves the iterations where they do not fit to scalar code.
func (p *plan) narrowCounters(v *ir.Value, optional bool) {
	if !slices.Contains([]ir.Op{ir.Convert, ir.Div, ir.Rem, ir.And, ir.ShiftRight, ir.Min, ir.Max}, v.Op) && !v.Op.Is(ir.Compares) {
		return
	}
	isCounter := func(arg *ir.Value) bool { return arg.Type == ir.Int64.Scalar() && p.shapes[arg].static() }
	if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isCounter(arg) || abs(p.shapes[arg].step) > 1<<10 }) {
		return
	}
	for _, arg := range v.Args {
		if n, ok := arg.ConstInt(); ok && n != int64(int32(n)) {
			return
		}
	}
	if v.Op.Is(ir.Compares) && !p.steers(v) {
		return
	}
	for _, arg := range v.Args {
		if arg.Op != ir.Const && !p.small[arg] {
			p.small[arg] = true
			p.limits = append(p.limits, limit{v: arg, bounds: facts.Whole(ir.Int32), before: v, optional: optional})
		}
	}
}

// steers reports whether a condition decides anything but a check or an exit.
func (p *plan) steers(cond *ir.Value) bool {
	u := p.usage()
	return slices.ContainsFunc(u.users[cond], func(v *ir.Value) bool { return v.Op != ir.Check }) ||
		slices.ContainsFunc(u.controls[cond], func(b *ir.Block) bool { return len(p.stays(b)) == 2 })
}

// isData reports whether v is computed in vector registers, in its own type.
func (p *plan) isData(v *ir.Value) bool {
	if c := p.carrier(v); c != nil && (c.role == cursor || c.role == reduction && !c.phi.Kind().IsFloat() && !c.phi.Type.IsVector()) {
		return false
	}
	return p.shapes[v].varying && v.Kind() != ir.Void && v.Kind() != ir.Ptr && v.Kind() != ir.Bool
}

// chooseLanes fills a register with the smallest data, unless the largest would then need too many.
func (p *plan) chooseLanes() error {
	u := p.usage()
	smallest, largest, ownVectors := 0, 1, true
	measure := func(t ir.Type) {
		size := t.Size()
		if bits.OnesCount(uint(size)) != 1 {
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
		if v.Op == ir.Load || v.Kind().IsFloat() || smallest == 0 && v.Kind().Size() > 2 {
			measure(v.Type)
		}
		if feedsData && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.small[arg] }) {
			largest = max(largest, v.Type.Size())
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
	p.lanes = floorPowerOfTwo(min(register/smallest, spread*register/largest, p.safeLanes))
	for _, c := range p.carried {
		if c.reordered() {
			p.lanes = min(p.lanes, c.phi.Args[0].Int)
		}
	}
	fills := p.lanes < 2
	p.lanes = max(p.lanes, 2)
	for v := range p.values {
		if p.shapes[v].varying && v.Op != ir.Check && (v.Kind() != ir.Bool || !p.isLimit(v)) {
			size := min(v.Type.Size(), largest)
			if p.carrier(v) != nil && !p.isData(v) || v.Op == ir.Convert && !v.Kind().IsFloat() && v.Kind().Size() > largest {
				size = 0 // a narrow term is summed in its own lanes
			}
			p.cost += facts.Cost(v) * max(1, size*p.lanes/register)
		}
	}
	if fills && (p.cost > lightCost*2 || !ownVectors || len(p.loop.Children) > 0) {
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
	main := stage{lanes: p.lanes, copies: 1}
	factor := 1
	switch {
	case p.scatters():
	case p.cost <= lightCost:
		factor = 4
	case p.cost <= middleCost, len(p.carried) == 0 && p.cost <= heavyCost:
		factor = 2
	}
	choices := 0
	for _, c := range p.carried {
		if c.role == choice {
			choices++
		}
	}
	for factor > 1 && factor*choices > p.traits.VectorRegisters/2 {
		factor /= 2
	}
	// Wide passes interleave their chains of work, and test for events once.
	wide := 1
	switch {
	case slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role != cursor }):
	case p.cost > middleCost || p.eventful || len(p.loop.Children) > 0:
		wide = factor
	case p.traits.VectorBytes == 16:
		wide = min(factor, 2) // so that loads and stores can go in pairs
	}
	if main.lanes = min(p.lanes*wide, floorPowerOfTwo(p.safeLanes)); len(p.loop.Children) == 0 {
		main.copies = factor / wide
	}
	last := stage{lanes: p.lanes, copies: 1, partial: p.masksTail()}
	runs := [][]stage{slices.Compact([]stage{main, last})}
	for lanes := p.lanes; !last.partial && lanes > 4 && len(p.loop.Children) == 0; {
		lanes = max(lanes/4, 4)
		runs = append(runs, []stage{{lanes: lanes, copies: 1}})
	}
	return runs
}

func (p *plan) scatters() bool {
	return slices.ContainsFunc(p.cells, func(c *cell) bool { return c.window == nil })
}

// masksTail reports whether the last iterations run as one partial pass.
func (p *plan) masksTail() bool {
	return p.traits.MaskRegisters && !p.scatters() &&
		!slices.ContainsFunc(p.windows, func(w *window) bool { return w.stream.step < 0 }) &&
		!slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == delay })
}

// widest is the most lanes of any pass.
func (p *plan) widest() int { return p.schedule()[0][0].lanes }
