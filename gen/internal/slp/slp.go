// Package slp packs like operations of one iteration into vectors, which is called superword-level parallelism.
//
// It takes a loop of one block, or a function without loops, once the inner loops with small constant counts are
// unrolled. Adjacent stores, and variables that are updated alike, become the lanes of a vector, and their operands follow
// as far as they are alike too. Each lane computes just what the source does, so no sum changes its order.
// The body is built at several widths, and the cheapest is kept if it beats both the source and the loop vectoriser.
package slp

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

// Outcome describes code that is mostly like operations.
type Outcome struct {
	Pos    token.Pos // of the loop, or of the function
	IsLoop bool
	Count  int // of the inner loop, if this is a copy of the loop for one of them
	// Packed says that packing pays, and has been done.
	Packed bool
	Gain   float64
	// The scalars that go into the lanes, and the most lanes of a vector. That is 0 if the chains run best in scalar registers.
	Operations, Stores, Variables, Lanes int
	TestsOverlap                         bool
	// isAlike says that most of the operations can be packed, which is much the same on all targets.
	isAlike bool
}

const (
	// leastGain is the estimated speed-up from which packing is worth a second version.
	leastGain = 1.3
	// leastScalarGain is that for a version without vectors, and mostScalarVariables is how many fit in its registers.
	leastScalarGain, mostScalarVariables = 1.6, 8
	// A plan of the loop vectoriser gives way if packing is estimated to gain so many times as much.
	// One for an inner loop is worth less than it says, since it starts anew for each short run.
	overLoop, overInnerLoop = 1.3, 0.5
	// mostTries bounds the loops of a function that are tried, as each try copies all of it.
	mostTries = 12
)

// Pack packs what gains from it in flat code. It leaves any other function untouched.
func Pack(f *ir.Func, traits target.Traits) (outcomes []Outcome) {
	if f.Trusted {
		return nil
	}
	s := &survey{Func: f.Clone(), model: model{traits}}
	s.nest = s.SimplifyLoops()
	if o := s.try(nil, 0); o.Packed || o.isAlike && len(s.nest.All) == 0 {
		if o.Packed {
			s.pack(f, nil, 0)
		}
		return []Outcome{o}
	}
	type choice struct {
		loop  *ir.Loop
		count int
	}
	var chosen []choice
	for _, l := range slices.Backward(s.nest.All) {
		if slices.ContainsFunc(chosen, func(c choice) bool { return c.loop.Contains(l.Header) }) {
			continue
		}
		for _, count := range countsFor(l) {
			o := s.try(l, count)
			if o.Packed {
				chosen = append(chosen, choice{l, count})
			}
			if o.Packed || o.isAlike && count == 0 {
				outcomes = append(outcomes, o)
			}
		}
	}
	for i, header := range terse.Map(chosen, func(c choice) *ir.Block { return s.headerIn(f, c.loop) }) {
		s.pack(f, header, chosen[i].count)
	}
	return outcomes
}

// A survey is a copy of a function, with what the loop vectoriser would make of it.
type survey struct {
	*ir.Func
	model     model
	nest      *ir.Nest
	decisions map[*ir.Loop]*plan.Decision
	tries     int
}

func (s *survey) decision(l *ir.Loop) *plan.Decision {
	if s.decisions == nil {
		s.decisions = plan.Decide(s.nest, s.Dominators(), recipe.All, s.model.Traits, nil)
	}
	return s.decisions[l]
}

// headerIn is the header of l in another copy of the function. It is nil for the nil loop, which stands for the whole.
func (s *survey) headerIn(f *ir.Func, l *ir.Loop) *ir.Block {
	if l == nil {
		return nil
	}
	return f.SimplifyLoops().All[slices.Index(s.nest.All, l)].Header
}

// try packs a loop in a copy of the function. If count is not 0, that is for when its inner loop runs so often.
func (s *survey) try(l *ir.Loop, count int) Outcome {
	if s.tries == mostTries || !isCandidate(s.Func, s.nest, l, count) || l != nil && s.decision(l).Verdict == plan.Within {
		return Outcome{}
	}
	s.tries++
	f := s.Clone()
	_, o := s.choose(f, s.headerIn(f, l), count)
	for _, inner := range s.nest.All {
		if o.Packed && l.Contains(inner.Header) && s.decision(inner).Verdict == plan.InLanes {
			rival := s.decision(inner).Best().Estimate.Gain()
			if count > 0 {
				rival = min(rival, float64(count)/2)
			}
			o.Packed = o.Gain > rival*terse.If(inner == l, overLoop, overInnerLoop)
		}
	}
	return o
}

// leastOperations is the size below which code is not worth a word about packing.
const leastOperations = 12

// pack installs the best version of the loop with a header.
func (s *survey) pack(f *ir.Func, header *ir.Block, count int) {
	if best, _ := s.choose(f, header, count); best != nil {
		best.install()
	}
	f.Clean()
	pass.Must(f, opt.Rearranged)
}

// widths is the lanes that are tried. Three suit points and colours.
var widths = []int{2, 3, 4, 8, 16, 32}

// choose unrolls what lies within the loop with a header, and builds its versions. It returns the fastest, if there is any.
func (s *survey) choose(f *ir.Func, header *ir.Block, count int) (best *version, o Outcome) {
	p := straighten(f, header, count)
	if p == nil {
		return nil, o
	}
	it := newIteration(p)
	if it == nil {
		return nil, o
	}
	o = Outcome{Pos: terse.If(header == nil, f.Pos, p.Body.Pos), IsLoop: header != nil, Count: count, TestsOverlap: p.TestsOverlap()}
	p.Enter()
	seeds := newSeeds(it)
	for _, width := range seeds.widths() {
		n := seeds.build(width)
		if n.packedOperations+n.packedStores > 0 && (best == nil || s.model.cycles(n.body.Block) < s.model.cycles(best.body.Block)) {
			best = n
		}
	}
	if best == nil {
		return nil, o
	}
	o.isAlike = 2*best.packedOperations >= max(it.operations(), leastOperations)
	// A chain of integers is shorter in scalar code, which may still beat the source by keeping it out of memory.
	if o.isAlike && best.packedVariables > 0 && len(it.variables) <= mostScalarVariables {
		if n := seeds.build(1); leastGain*s.model.cycles(n.body.Block) < s.model.cycles(best.body.Block) {
			best = n
		}
	}
	o.Gain = s.gain(best)
	o.Packed = o.Gain >= terse.If(best.width > 1, leastGain, leastScalarGain)
	o.Operations, o.Stores, o.Variables, o.Lanes = best.packedOperations, best.packedStores, best.packedVariables, best.mostLanes
	return best, o
}

// gain estimates the speed-up of a version. It makes the gate refuse runs that are too short to repay the setup.
func (s *survey) gain(n *version) float64 {
	source, cycles := s.model.source(n.iteration), s.model.cycles(n.body.Block)
	gate, ends := integerOp*float64(n.GateSize()), s.model.issue(n.setup.Block)+s.model.issue(n.exit.Block)
	switch trips, isConst := n.Trips.ConstInt(); {
	case n.Loop == nil:
		cycles += call + gate + ends + stall(n.body.Block)
	case isConst:
		cycles += (gate + ends) / float64(trips)
	case source > cycles && ends > 2*(source-cycles):
		n.Require(n.Gate.Op(ir.LessEqual, n.Gate.Int64(int64(ends/(source-cycles))), n.Trips))
		n.Enter()
	}
	return source / cycles
}

// widths is those that are worth trying, as some seed has more lanes than the one before.
func (s *seeds) widths() []int {
	longest := 0
	for _, seed := range slices.Concat(s.storeRuns, s.chains) {
		longest = max(longest, len(seed))
	}
	if longest < 2 {
		return nil
	}
	enough, _ := slices.BinarySearch(widths, longest)
	return widths[:min(enough+1, len(widths))]
}

// operations counts the arithmetic on data.
func (it *iteration) operations() (n int) {
	for _, v := range data(it.Body) {
		n += terse.If(v.Op.Is(ir.LaneWise), 1, 0)
	}
	return n
}
