package vectorize

import (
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
	uses   usage // as they are before the loop is rebuilt

	liveOut map[*ir.Value]bool // see [liveAfterLatch]
	carried []*carried

	early    []*ir.Value          // see [plan.runsEarly]
	limits   []limit              // in the order that the source meets them
	settled  map[*ir.Value]bool   // the checks that limits stand for
	bounded  map[*ir.Block]bool   // the exits that limits stand for
	small    map[*ir.Value]bool   // 64-bit counters and bounds whose lanes are built as Int32
	rows     map[indexRow][]int64 // see [plan.checkedRows]
	finishes bool                 // vector code may run the last iteration
	eventful bool                 // a pass may have to give up

	guesses        map[*ir.Value]bool // the values that a pass builds on a guess
	truncationBits int                // the magnitude that it expects of integers made of floats
	resumes        bool               // it may give up where the loop goes on, so scalar code hands back
	dependence     *obstacle          // what a steady variable would otherwise have been

	endless     map[*ir.Block]bool // the headers of the inner loops that count their turns
	speculative map[*ir.Value]bool // the Unbounded loads that may read for lanes that the source does not

	accesses   map[*ir.Value]*access
	streams    []*stream
	windows    []*window
	cells      []*cell
	totals     []*ir.Value             // the stores of reductions to one place, which vector code makes only at its end
	watched    map[*ir.Value][]*stream // by Load, the stores that each pass must test it against
	hazards    []hazard
	pivots     []hazard // whose other stream stands still within the slice of the stores
	safeLanes  int      // the most iterations that may run together
	repeatable bool     // as far as is known before run time, an iteration may run twice
	unordered  bool     // and no iteration meets what an earlier one has stored

	constantTrips int // if the loop always runs so many iterations, unless it panics

	lanes  int // iterations that fill a register
	spread int // the registers that the largest data then takes
	cost   int // about the instructions in a pass over them
}

func newPlan(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators, traits target.Traits) (*plan, error) {
	p := &plan{
		region: newRegion(l, l.Blocks, nest, dom), f: l.Header.Func, traits: traits,
		accesses: map[*ir.Value]*access{}, liveOut: liveAfterLatch(l),
		settled: map[*ir.Value]bool{}, bounded: map[*ir.Block]bool{}, small: map[*ir.Value]bool{}, guesses: map[*ir.Value]bool{},
		watched: map[*ir.Value][]*stream{}, endless: map[*ir.Block]bool{}, speculative: map[*ir.Value]bool{},
	}
	for _, inner := range nest.All {
		if l.Contains(inner.Header) && !inner.Sealable() {
			return nil, obstacleAt(inner.Header.Values[0], "a slice that it picks is used after it")
		}
	}
	p.dropExitValues(p.liveOut)
	p.uses = p.usage()
	if err := p.classify(); err != nil {
		return nil, err
	}
	p.findClamps()
	p.findLevelTests()
	p.findShapes()
	p.boundTruncations()
	for _, step := range []func() error{p.admitCursors, p.findStreams, p.findHazards, p.findLimits, p.findSpeculativeLoads, p.findEndlessLoops, p.chooseLayout, p.chooseLanes} {
		if err := step(); err != nil && p.dependence != nil {
			return nil, p.dependence
		} else if err != nil {
			return nil, err
		}
	}
	if p.dependence != nil && (!p.counted() || !slices.ContainsFunc(p.streams, func(s *stream) bool { return !s.uniform() })) {
		return nil, p.dependence // nothing but the variable itself sets the iterations apart
	}
	p.findRecords()
	p.finishes = p.counted() && p.lastValue() == nil
	if len(l.Exits()) == 1 && p.counted() && !p.resumes && !slices.ContainsFunc(p.windows, func(w *window) bool { return w.padded }) {
		p.constantTrips, _ = facts.ConstantTrips(l, mostLanes*4)
	}
	return p, nil
}

// findClamps finds indices such as max(i-1, 0), which are a counter everywhere but at the edges.
func (p *plan) findClamps() {
	u := p.uses
	var indexes func(v *ir.Value, depth int) bool
	indexes = func(v *ir.Value, depth int) bool {
		return len(u.controls[v]) == 0 && depth > 0 && !slices.ContainsFunc(u.users[v], func(user *ir.Value) bool {
			_, scales := facts.Factor(user)
			passes := scales || user.Op.Is(ir.Compares) || slices.Contains([]ir.Op{ir.Add, ir.Sub, ir.Min, ir.Max}, user.Op)
			return user.Op != ir.AddPtr && user.Op != ir.Check && (!passes || !indexes(user, depth-1))
		})
	}
	for v := range p.values {
		if (v.Op == ir.Min || v.Op == ir.Max) && v.Type == ir.Int64.Scalar() {
			p.clamps[v] = (indexes(v, 8) || p.boundsWindow(u, v)) && !p.reorders()
		}
	}
}

// boundsWindow reports whether a clamp keeps an end of an inner loop in range, where that does not always start in one place.
func (p *plan) boundsWindow(u usage, clamp *ir.Value) bool {
	return slices.ContainsFunc(u.users[clamp], func(user *ir.Value) bool {
		l := p.nest.Of(user.Block)
		return l != p.loop && (user.Op == ir.Phi || user.Op.Is(ir.Compares)) && slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool {
			_, counts := facts.Step(phi)
			return counts && p.holds(phi.Args[0].Block)
		})
	})
}

func (p *plan) findLimits() error {
	var exits []limit
	p.early = slices.DeleteFunc(slices.Collect(p.values), func(v *ir.Value) bool { return !p.runsEarly(v) })
	p.rows = p.checkedRows()
	for _, b := range p.blocks {
		for _, v := range p.valuesOf(b) {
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
		p.eventful = true
	}
	p.limits = append(p.limits, exits...)
	p.bounded[p.loop.Latch()] = p.bounded[p.loop.Latch()] || p.counted()
	return p.admitOrder()
}

// reorders reports whether the loop holds a reordered sum.
func (p *plan) reorders() bool { return slices.ContainsFunc(p.carried, (*carried).reordered) }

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
	for v := range p.values {
		if p.liveOut[v] && p.dom.Dominates(v.Block, p.loop.Latch()) && !p.shapes[v].static() && p.phiOf(v) == nil {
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

// guardsEarly reports whether a check comes before something that runs before the loop.
func (p *plan) guardsEarly(check *ir.Value) bool {
	return slices.ContainsFunc(p.early, func(v *ir.Value) bool { return p.dom.Dominates(check.Block, v.Block) && p.before(check, v) })
}

func (p *plan) limitValue(v *ir.Value) error {
	s, optional := p.shapes[v], !p.unconditional(v.Block)
	switch {
	case v.Op == ir.Check:
		cond := v.Args[0]
		if optional && p.shapes[cond].uniform() && p.guardsEarly(v) {
			optional = false
		}
		p.settled[v] = p.isLimit(cond) && (!optional || !p.shapes[cond].uniform())
		if trailed, led := p.neighbours(v); p.settled[v] && (!trailed || !led) {
			p.limits = append(p.limits, limit{v: cond, truth: true, before: v, optional: optional, onlyFirst: led})
		}
		p.eventful = p.eventful || !p.settled[v]
		// Lanes that are switched off can fail such a check, as at the edges of a convolution.
		p.resumes = p.resumes || !p.settled[v] && !s.uniform() && !p.checksOwnLane(v) && p.isOptional(v.Block) && p.mayGuess() &&
			!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.shapes[arg].packed })
	case p.isLevel(v):
		p.guesses[v], p.eventful, p.resumes = true, true, p.resumes || p.closing(v) != 0
	case p.clamps[v] && !s.varying && s.step != 0:
		counter, bound := v.Args[0], v.Args[1]
		if p.shapes[counter].uniform() {
			counter, bound = bound, counter
		}
		within := &ir.Value{Op: ir.LessEqual, Type: ir.Bool.Scalar(), Args: []*ir.Value{counter, bound}}
		if v.Op == ir.Max {
			slices.Reverse(within.Args)
		}
		p.shapes[within] = varying
		p.limits = append(p.limits, limit{v: within, truth: true, before: v, optional: true})
	case v.Op == ir.Convert && !s.varying && s.step != 0 && v.Kind().Size() > v.Args[0].Kind().Size():
		p.limits = append(p.limits, limit{v: v.Args[0], bounds: facts.Whole(v.Args[0].Kind()), before: v, optional: optional})
	case s.varying && !v.Op.Is(ir.Reads|ir.Writes) && !p.widens(v):
		return obstacleAt(v, notLaneWise)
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
		if n := p.knownPart(arg); n != int64(int32(n)) {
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
	u := p.uses
	return slices.ContainsFunc(u.users[cond], func(v *ir.Value) bool { return v.Op != ir.Check }) ||
		slices.ContainsFunc(u.controls[cond], func(b *ir.Block) bool { return len(p.stays(b)) == 2 })
}

// knownPart is the constant part of a static 64-bit integer, as it is in the first iteration.
func (p *plan) knownPart(v *ir.Value) int64 {
	form := facts.FormOf(v)
	for _, t := range form.Terms {
		if t.Value.Op == ir.Phi && t.Value.Block == p.loop.Header {
			form.Const += t.Scale * facts.FormOf(t.Value.Args[0]).Const
		}
	}
	return form.Const
}
