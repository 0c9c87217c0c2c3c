package plan

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// The cost model counts cycles. Its figures are those of the slower makes of each target,
// and it takes the memory to be in the caches.

// machine holds the figures that differ by target.
type machine struct {
	prices
	vectorOp        float64 // a simple instruction on a register
	load, store     float64 // of a register, from and to the first cache
	gatherLane      float64 // one lane of a load at indices that come from data; only AVX-512 gathers with an instruction
	scatterLane     float64
	compress        float64 // packing some lanes, and storing them
	compressedLanes float64 // how many those are, at most
	foldStep        float64 // one halving of the lanes, at the end of a reduction
	call            float64 // going into assembly and out again
	// leastGain is the estimated speed-up below which a loop is left to Go. It is greater where the makes of a target differ widely.
	leastGain float64
}

var machines = map[string]machine{
	"avx512": {prices: avx512Prices, vectorOp: 0.45, load: 0.75, store: 1.25, gatherLane: 1.75, scatterLane: 2, compress: 2.5, compressedLanes: 64, foldStep: 1.5, call: 4, leastGain: 1.1},
	"avx2":   {prices: avx2Prices, vectorOp: 0.35, load: 0.5, store: 0.75, gatherLane: 1.5, scatterLane: 2, compress: 5, compressedLanes: 8, foldStep: 1.25, call: 16, leastGain: 1.35},
	"neon":   {prices: neonPrices, vectorOp: 0.35, load: 0.4, store: 0.5, gatherLane: 1.25, scatterLane: 2, compress: 4, compressedLanes: 8, foldStep: 1, call: 12, leastGain: 1.1},
}

// The figures that all targets share.
const (
	scalarOp      = 0.2  // a simple instruction
	scalarProduct = 0.8  // of integers, for which there is only one unit
	loopTurn      = 0.5  // going round a loop
	dataBranch    = 2    // a branch on data, which is sometimes mispredicted
	branchShare   = 0.75 // of the iterations, that are taken to run a conditional block
	maskTest      = 2    // instructions, to learn whether a lane of a register has left a loop
	mispredict    = 15
	chasedLoad    = 6    // a load whose address waits for the turn before, as in a binary search
	stridedLane   = 0.75 // one lane of a load whose lanes are far apart
	laneTurn      = 2    // a turn of a scalar loop over the lanes of a mask
	laneTest      = 1    // a branch on one lane of a mask
	keptShare     = 0.5  // of the lanes, that such a mask is taken to have
	maskedAccess  = 2.5  // a load or store of a masked tail, with its test for the end of a page
	maskedByte    = 0.5  // a byte that a masked store spans, without mask registers
	// A load takes a value from a recent store at once only if it reads just that store's bytes.
	scalarForwarding, vectorForwarding, forwardingStall = 4, 9, 22
	// scalarTruncation is a conversion of a float to an integer, with the test that makes it saturate.
	scalarTruncation = 1.5
	// storedIndexShare is what is left of a gather by lanes if its indices need not be worked out in vectors.
	storedIndexShare = 0.8
	// idleFactor is the turns of an inner loop over those of its average lane, if lanes leave it apart.
	idleFactor = 1.5
)

// The iterations that a loop is taken to run, if its count is no constant.
const (
	usualTrips     = 32
	dataTrips      = 8 // if it depends on the data
	shortTrips     = 3 // in the copy of a nest for short inner loops
	outermostTrips = 256
)

// model estimates the loops of one function on one target.
type model struct {
	machine
	traits target.Traits
	nest   *ir.Nest
	dom    *ir.Dominators
	short  map[*ir.Block]bool // the headers of the loops that are known to be too short for vector code
	bodies map[*ir.Loop]float64
	branch float64 // the cycles of a branch on data
}

func newModel(traits target.Traits, nest *ir.Nest, dom *ir.Dominators, short map[*ir.Block]bool) *model {
	return &model{machines[traits.Name], traits, nest, dom, short, map[*ir.Loop]float64{}, dataBranch}
}

// Estimate is the cycles that a loop takes.
type Estimate struct {
	scalar, vector float64 // for an iteration, with its inner loops
	predicted      float64 // for a scalar one whose branches are all predicted
	setup          float64 // for the tests before vector code, and the folding after it
	Stalls         bool    // each pass waits for the stores of an earlier one
}

// Gain is the speed-up of a long loop.
func (e Estimate) Gain() float64 { return e.scalar / e.vector }

func (m *model) trips(l *ir.Loop) float64 {
	switch n, known := facts.ConstantTrips(l, outermostTrips); {
	case known:
		return float64(n)
	case m.short[l.Header]:
		return shortTrips
	case l.Parent == nil:
		return outermostTrips
	case slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return !isCounted(l, e.From.Controls[0]) }):
		return dataTrips
	}
	return usualTrips
}

// isCounted reports whether v follows from the counters of l and its parents, and from what none of them changes.
func isCounted(l *ir.Loop, v *ir.Value) bool {
	outermost := l
	for outermost.Parent != nil {
		outermost = outermost.Parent
	}
	var counted func(v *ir.Value, depth int) bool
	counted = func(v *ir.Value, depth int) bool {
		switch {
		case !outermost.Contains(v.Block), v.Op == ir.Load && v.Type == ir.Int64.Scalar() && !l.Contains(v.Block): // Such a Load is most likely a length.
			return true
		case v.Op == ir.Phi:
			_, counts := facts.Step(v)
			return counts
		}
		return depth > 0 && !v.Op.Is(ir.Reads) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !counted(arg, depth-1) })
	}
	return counted(v, 6)
}

// scalarBody is the cycles of an iteration of l in scalar code, without its inner loops.
func (m *model) scalarBody(l *ir.Loop) float64 {
	if cycles, known := m.bodies[l]; known {
		return cycles
	}
	cycles := loopTurn
	for _, b := range l.Blocks {
		if m.nest.Of(b) != l {
			continue
		}
		share := terse.If(m.dom.Dominates(b, l.Latch()), 1, branchShare)
		if b.Exit == ir.Branch && l.Contains(b.Succs[0]) && l.Contains(b.Succs[1]) && !isCounted(l, b.Controls[0]) {
			cycles += share * m.branch
		}
		for _, v := range b.Values {
			cycles += share * m.scalarValue(l, v)
		}
	}
	m.bodies[l] = max(cycles, recurrenceLatency(l))
	return m.bodies[l]
}

func (m *model) scalarValue(l *ir.Loop, v *ir.Value) float64 {
	switch {
	case v.Op == ir.Convert && !v.Type.IsVector() && v.Kind().IsInteger() && v.Args[0].Kind().IsInteger(), v.Op == ir.Check:
		return 0
	case v.Op == ir.Load && l.Parent != nil && isChased(l, v) && decidesEnd(l, v):
		return chasedLoad
	case v.Type.IsVector():
		return m.vectorOp * float64(facts.Cost(v)*max(1, v.Type.Size()/m.traits.VectorBytes))
	case (v.Op == ir.Min || v.Op == ir.Max) && v.Kind().IsFloat():
		return scalarOp * 2 * m.floatExtreme.of(v.Kind().Size())
	case v.Op == ir.Select && v.Kind().IsFloat(), (v.Op == ir.Min || v.Op == ir.Max) && v.Kind().Size() == 1:
		return m.branch / 2 // Go has no conditional move for floats or bytes, but such a branch is often predictable.
	case v.Op == ir.Convert && v.Kind().IsInteger() && v.Args[0].Kind().IsFloat():
		return scalarTruncation
	case v.Op == ir.Mul && v.Kind().IsInteger() && !isCounted(l, v):
		return scalarProduct
	case (v.Op == ir.Div || v.Op == ir.Rem) && v.Kind().IsInteger() && !v.MayTrap():
		return scalarProduct + 2*scalarOp*float64(facts.Cost(v))
	case v.Op == ir.Div || v.Op == ir.Rem || v.Op == ir.Sqrt:
		return 2 * scalarOp * float64(facts.Cost(v))
	}
	return scalarOp * float64(facts.Cost(v))
}

// isChased reports whether the address of a load follows from a variable of l that is no counter.
func isChased(l *ir.Loop, load *ir.Value) bool {
	usage := region.UsageOf(l.Blocks, nil)
	return slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool {
		_, counts := facts.Step(phi)
		return !counts && usage.Dependents(phi)[load.Args[0]]
	})
}

// decidesEnd reports whether an exit of l depends on v.
func decidesEnd(l *ir.Loop, v *ir.Value) bool {
	depends := region.UsageOf(l.Blocks, nil).Dependents(v)
	return slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return depends[e.From.Controls[0]] })
}

// recurrenceLatency is the longest chain from a Phi of the header to its next value.
func recurrenceLatency(l *ir.Loop) (longest float64) {
	for _, phi := range l.Header.Phis() {
		longest = max(longest, ChainLatency(l.Values, phi, phi.Args[1]))
	}
	return longest
}

// ChainLatency is the cycles from one of the values to a later one, or 0 if that does not depend on it.
func ChainLatency(values func(func(*ir.Value) bool), from, to *ir.Value) float64 {
	ready := map[*ir.Value]int{from: 0}
	for v := range values {
		var inputs []int
		for _, arg := range v.Args[terse.If(v.Op == ir.Select, 1, 0):] {
			if at, depends := ready[arg]; depends && v != from {
				inputs = append(inputs, at)
			}
		}
		switch {
		case inputs == nil:
		case v.Op == ir.Select: // Scalar code has a branch for it, and mostly takes the short way.
			ready[v] = slices.Min(inputs)
		case isShiftAndAdd(v):
			ready[v] = slices.Max(inputs) + 1
		default:
			ready[v] = slices.Max(inputs) + facts.Latency(v)
		}
	}
	return float64(ready[to])
}

// isShiftAndAdd reports whether v multiplies an integer by a neighbour of a power of two, which Go does without a product.
func isShiftAndAdd(v *ir.Value) bool {
	factor, scales := facts.Factor(v)
	return scales && (bits.OnesCount64(uint64(factor-1)) == 1 || bits.OnesCount64(uint64(factor+1)) == 1)
}

// scalarIteration is the cycles of an iteration of l if none of its loops is vectorised.
func (m *model) scalarIteration(l *ir.Loop) float64 {
	cycles := m.scalarBody(l)
	for _, inner := range l.Children {
		cycles += m.trips(inner) * m.scalarIteration(inner)
	}
	return cycles
}

func (m *model) estimate(p *Plan) Estimate {
	e := Estimate{scalar: m.scalarIteration(p.Loop), vector: m.vectorIteration(p, p.Loop), setup: m.setup(p)}
	e.predicted = m.predicting().scalarIteration(p.Loop)
	for _, w := range p.Windows {
		e.vector += m.storing(p, w)
	}
	for _, c := range p.Recurrences {
		e.vector = max(e.vector, recipeOf(c).Latency(p))
		if c.Chained && c.Phi.Name == legality.StoredElement {
			e.scalar = max(e.scalar, recipeOf(c).Latency(p)+scalarForwarding)
		}
	}
	for _, d := range p.Dependences {
		// The chain from the load to the store runs once in each such distance.
		chain, lanes := ChainLatency(p.Values, d.Load, d.Store), p.Main().Lanes
		wait := float64(terse.If(d.Distance%lanes == 0, vectorForwarding, forwardingStall))
		if bound := (chain + wait) / float64(d.Distance/lanes*lanes); bound > e.vector {
			e.vector, e.Stalls = bound, true
		}
		e.scalar = max(e.scalar, (chain+scalarForwarding)/float64(d.Distance))
	}
	return e
}

// vectorIteration is one lane's share of a turn of l, which is the loop of the plan or lies within it.
func (m *model) vectorIteration(p *Plan, l *ir.Loop) float64 {
	cycles := loopTurn / float64(p.Main().Width())
	for v := range p.Values {
		if p.Nest.Of(v.Block) == l {
			cycles += m.vectorValue(p, v)
		}
	}
	for _, e := range l.Exits() {
		if p.Nest.Of(e.From) == l && !p.Bounded[e.From] && p.Shapes[e.From.Controls[0]].Varying && !p.IsLimit(e.From.Controls[0]) {
			cycles += maskTest * m.vectorOp / float64(p.Lanes)
		}
	}
	for _, inner := range l.Children {
		cycles += m.trips(inner) * terse.If(p.Nodes[inner.Header].Splits, idleFactor, 1) * m.vectorIteration(p, inner)
	}
	return cycles
}

// vectorValue is one lane's share of what v costs in a pass.
func (m *model) vectorValue(p *Plan, v *ir.Value) float64 {
	register := float64(p.Traits.VectorBytes)
	switch a, s := p.Accesses[v], p.Shapes[v]; {
	case p.Updates[v] != nil || p.WidensIndex(v) || p.ScalarOnly[v] || p.BitTerms[v]:
		return 0
	case p.Near[v].Part != nil:
		return m.loadingNear(p, v)
	case p.RecurrenceOf(v) != nil: // Its recipe knows.
	case a != nil && a.Window != nil:
		return m.windowAccess(p, a)
	case a != nil && a.Stream.Stores && !a.Stream.Uniform():
		return m.scatterLane + terse.If(a.Cell.Always, 0.0, laneTest)
	case p.LooksUp(v, p.Lanes):
		return m.lookingUp(p, p.Tables[v].Table)
	case a != nil && a.Record != nil:
		return m.gatherLane / float64(len(a.Record.Fields))
	case a != nil && !a.Stream.Uniform() && (p.ReadsData(v.Args[0]) || p.isScrambled(v.Args[0])) && !p.MayLookUp(v):
		return m.gatherLane * terse.If(!p.Traits.MaskRegisters && hasStoredIndex(a), storedIndexShare, 1)
	case a != nil && p.IsFarApart(a):
		return stridedLane
	case !s.Varying && s.Dynamic:
		return scalarOp * float64(facts.Cost(v)) / float64(p.Main().Lanes)
	case !s.Varying || v.Kind() == ir.Bool && p.IsLimit(v) || p.Settled[v]:
		return 0
	}
	if c := p.RecurrenceOf(v); c != nil || v.Op == ir.Reorder {
		size := terse.If(v.Type.IsVector() || !v.Kind().IsInteger(), v.Type.Size(), min(v.Type.Size(), opt.KindFor(p.Ranges.Of(v), 1).Size()))
		instructions := float64(p.costOf(v))
		if v.Op == ir.Mul {
			instructions = max(instructions, m.price(p, v, size))
		}
		return m.vectorOp * instructions * float64(max(size, p.LaneSize())) / register
	}
	// An operation takes as many registers as the widest of its operands and its result.
	size := p.laneBytes(v)
	for _, arg := range v.Args {
		if arg.Kind() != ir.Ptr && p.Shapes[arg].Varying {
			size = max(size, p.laneBytes(arg))
		}
	}
	return m.vectorOp * m.price(p, v, size) * float64(max(size*v.Type.Len(), p.LaneSize())) / register
}

// hasStoredIndex reports whether an access is at an element of another slice, as in table[index[i]].
func hasStoredIndex(a *legality.Access) bool {
	if len(a.Terms) != 1 {
		return false
	}
	index := a.Terms[0].Value
	if index.Op == ir.Convert {
		index = index.Args[0]
	}
	return index.Op == ir.Load
}

// windowAccess is one lane's share of an access to a window. Its fields share the loads or stores of
// whole registers, and unless its elements are adjacent and in order, each takes a shuffle for every such register.
func (m *model) windowAccess(p *Plan, a *legality.Access) float64 {
	fields := map[int64]bool{}
	for _, other := range p.Accesses {
		if other.Window == a.Window {
			fields[other.Const] = true
		}
	}
	registers := float64(region.Abs(a.Stream.Step)) / float64(p.Traits.VectorBytes)
	shuffle := terse.If(a.Stream.Step == a.Size || a.Stream.Stores && p.Stores[a.Window] == LaneStore, 0, m.vectorOp)
	return (terse.If(a.Stream.Stores, m.store, m.load)/float64(len(fields)) + shuffle) * registers
}

// costOf is about the instructions that v takes for one register.
func (p *Plan) costOf(v *ir.Value) int {
	if c := p.RecurrenceOf(v); c != nil {
		return recipeOf(c).Instructions(p, v)
	}
	if p.Parts[v].Position != nil || p.ScalarOnly[v] {
		return terse.If(p.ScalarOnly[v], 0, 1)
	}
	if v.Op == ir.Reorder {
		return orderedCost(v)
	}
	return facts.Cost(v)
}

// orderedCost is the instructions with which a loop that is not vectorised itself keeps the partial sums of a Reorder in memory.
func orderedCost(mark *ir.Value) int { return 2*(mark.Int+ir.ShortBlock) + 4*usualTrips }

// storing is what it costs each lane that a window is not written whole.
func (m *model) storing(p *Plan, w *legality.Window) float64 {
	step, cells := float64(region.Abs(w.Stream.Step)), float64(len(w.Cells))
	switch kind := p.Stores[w]; {
	case kind == LaneStore:
		return keptShare * (laneTurn + 2*scalarOp*cells)
	case kind == CompressedStore:
		return m.compress * max(step/float64(p.Traits.VectorBytes), terse.If(bits.OnesCount(uint(step)) == 1, 1, cells)/m.compressedLanes)
	case kind != MaskedStore || p.Traits.MaskRegisters:
		return 0
	case !slices.ContainsFunc(w.Cells, func(c *legality.Cell) bool { return !c.Always }):
		return 2 * scalarOp * cells
	case p.MayStoreNothing(w):
		return 2 * m.vectorOp * step / float64(p.Traits.VectorBytes)
	}
	return maskedByte * step
}

// setup is the cycles that a run of vector code takes beside its passes.
func (m *model) setup(p *Plan) float64 {
	// Each limit is a test and a least count, and each stream has an address to work out.
	cycles := scalarOp * float64(24+6*len(p.Limits)+9*len(p.AliasChecks)+5*len(p.Streams))
	for _, c := range p.Recurrences {
		if !c.ClosedForm && !c.Unchanged {
			cycles += m.foldStep * float64(bits.Len(uint(p.Lanes))*terse.If(c.PerCopy, 2, 1))
		}
	}
	cycles += m.loadingTables(p)
	if p.MasksTail() {
		cycles += maskedAccess * float64(len(p.Windows))
	}
	if p.rereads() {
		cycles += terse.If[float64](p.MasksTail(), forwardingStall, vectorForwarding)
	}
	if p.rereadsShifted() {
		cycles += forwardingStall
	}
	return cycles
}
