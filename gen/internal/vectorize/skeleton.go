package vectorize

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// skeleton builds the code around the passes. Vector code runs some of the
// first iterations, in which nothing exits or panics, and the scalar loop takes
// over from there. So whatever cannot be proved is left to the scalar loop.
type skeleton struct {
	*plan
	b      *ir.Builder
	first  evaluator // of the first iteration
	starts map[*ir.Value]*ir.Value

	state       map[*carried]*ir.Var // as the next iteration finds it
	wholeBlocks map[*carried]*ir.Var // of a reordered sum, the partial sums of whole blocks
	folded      map[*carried]*ir.Var // and their total
	done        *ir.Var              // the number of iterations that have run, as a Uint64
	total       *ir.Var              // and the number that vector code may run
	written     map[*window]*ir.Var  // the address of the last masked store that had a lane set
	budget      *ir.Var              // the turns of inner loops that a pass may take
	apart       *ir.Value            // whether an iteration may run twice

	restart   *ir.Block // runs the scalar loop from the first iteration
	allDone   *ir.Block // if not nil, ends the loop once the total has run
	limitless bool      // the total is the number of the loop's iterations
}

// build puts vector code in front of the loop.
func (p *plan) build() {
	l, f := p.loop, p.f
	header, latch, before := l.Header, l.Latch(), l.Preheader()
	k := &skeleton{
		plan: p, b: &ir.Builder{Block: before, Pos: header.Pos},
		starts: map[*ir.Value]*ir.Value{}, state: map[*carried]*ir.Var{},
		wholeBlocks: map[*carried]*ir.Var{}, folded: map[*carried]*ir.Var{},
	}
	b := k.b
	var exit *ir.Block
	for _, e := range l.Exits() {
		if mid := e.From.SplitEdge(e.To); e.From == latch {
			exit = mid
		}
	}
	results := f.Seal(l.Blocks)
	ordered := p.reorders()

	// Every way into the scalar loop sets these, for its Phis.
	phis := header.Phis()
	entering := make([]*ir.Var, len(phis))
	for i, phi := range phis {
		entering[i] = b.NewVar(phi.Args[0])
	}
	k.written = map[*window]*ir.Var{}
	for _, w := range p.windows {
		k.written[w] = b.NewVar(b.Int64(0))
	}
	k.budget = b.NewVar(b.Int64(firstBudget))
	guard, scalar := b.NewBlock(), b.NewBlock()
	before.Succs, header.Preds[0], scalar.Succs = nil, scalar, []*ir.Block{header}
	b.Enter(guard)
	for i, phi := range phis {
		k.starts[phi] = b.Get(entering[i])
	}
	refused, retry := scalar, scalar
	k.restart = scalar
	if ordered {
		refused = k.orderedCopy(results)
		retry = refused
	} else if slices.ContainsFunc(p.limits, func(l limit) bool { return l.optional }) {
		retry = k.stepOnce(guard, entering)
	}

	trips, exact := k.guard(refused, retry)
	if trips != nil && !p.finishes {
		// The scalar loop tests at its end, so it must be left an iteration.
		b.Set(k.total, b.Op(ir.Min, b.Get(k.total), b.OpInt(ir.Sub, trips, 1)))
		k.limitless = false
	}
	finished := b.NewBlock()
	if p.finishes && exact && k.limitless {
		k.allDone = finished
	}
	k.runs()

	now := k.evaluatorAt(b.Get(k.done))
	for i, phi := range phis {
		b.Set(entering[i], now.counter(phi))
	}
	if ordered {
		exit = k.addBlocks(exit, results)
	}
	if p.finishes {
		b.LeaveIf(k.reached(trips, exact), finished)
		k.skipScalarLoop(finished, exit, results)
	}
	if p.resumes {
		k.resume(guard, scalar, entering)
	}
	b.Jump(scalar)
	for i, phi := range phis {
		phi.Args[0] = ir.At(scalar).Get(entering[i])
	}
	header.Brief = p.leavesLittle()
}

// leavesLittle reports whether the scalar loop never runs more than a pass would have.
func (p *plan) leavesLittle() bool {
	mayFail := func(h hazard) bool { return h.store.first().Root == h.other.first().Root }
	isBound := func(l limit) bool { return l.v.Kind() != ir.Bool || l.optional }
	stopsShort := func(c *carried) bool { return p.needsShortRun(c) || c.role == extreme }
	return p.f.Trusted && !p.eventful && len(p.loop.Children) == 0 && !slices.ContainsFunc(p.hazards, mayFail) &&
		!slices.ContainsFunc(p.limits, isBound) && !slices.ContainsFunc(p.carried, stopsShort)
}

// reached is true if all of the loop's iterations have run.
func (k *skeleton) reached(trips *ir.Value, exact bool) *ir.Value {
	b := k.b
	done := b.Get(k.done)
	if !exact {
		// The guard has made sure that the test passes for iteration -1.
		return k.endsAfter(k.evaluatorAt(b.OpInt(ir.Sub, done, 1)))
	}
	if k.runsAll() {
		return b.Bool(true)
	}
	return b.Op(ir.Equal, done, trips)
}

// evaluatorAt builds the values of iteration t.
func (k *skeleton) evaluatorAt(t *ir.Value) evaluator {
	e := k.first
	e.counter = func(phi *ir.Value) *ir.Value {
		b, c := k.b, k.carrier(phi)
		switch {
		case c == nil:
			// The constant goes last, so that the copies of a pass share the rest.
			round, offset, step := t, int64(0), k.shapes[phi].step
			if t.Op == ir.Add && t.Args[1].Op == ir.Const {
				round, offset = t.Args[0], int64(t.Args[1].Bits[0])
			}
			return b.OpInt(ir.Add, b.Op(ir.Add, k.starts[phi], facts.Times(b, b.Convert(phi.Kind(), round), step)), offset*step)
		case c.role == stepping:
			return b.Op(ir.Add, k.starts[phi], b.Op(ir.Mul, b.Convert(phi.Kind(), t), c.term(c.next())))
		}
		return b.Get(k.state[c])
	}
	return e
}

// guard counts the iterations that vector code may run, and branches away if there are none.
func (k *skeleton) guard(refused, retry *ir.Block) (trips *ir.Value, exact bool) {
	b := k.b
	k.first = evaluator{k.region, b, func(phi *ir.Value) *ir.Value { return k.starts[phi] }, map[*ir.Value]*ir.Value{}}
	otherwise := refused
	t := tally{evaluator: k.first, require: func(ok *ir.Value) { b.LeaveIf(b.Op(ir.Not, ok), otherwise) }}
	if k.counted() && !k.needsEarly(k.loop.Latch().Controls[0]) {
		trips, exact = t.trips()
	}
	// A load that runs early must follow the limits that make it safe.
	limits := k.limits
	for v := range k.values {
		for len(limits) > 0 && limits[0].before == v {
			if limits[0].optional && retry != refused {
				otherwise = retry
			}
			t.add(limits[0])
			limits, otherwise = limits[1:], refused
		}
		if k.runsEarly(v) {
			k.first.early[v] = k.first.at(v)
		}
	}
	for _, l := range limits {
		t.add(l)
	}
	if k.counted() && trips == nil {
		trips, exact = t.trips()
	}
	k.limitPadding(&t)
	k.limitPivots(&t)
	if slices.ContainsFunc(k.carried, k.needsShortRun) {
		t.counts = append(t.counts, b.Int(ir.Uint64.Scalar(), math.MaxInt32-mostLanes))
	}
	total := t.least()
	if k.constantTrips > 0 && retry == refused {
		trips, exact = b.Int(total.Type, int64(k.constantTrips)), true
		// Any lower limit is a panic to come, and a constant total folds the stages that cannot run.
		t.require(b.Op(ir.Equal, total, trips))
		total = trips
	}
	for _, c := range k.carried {
		k.state[c] = b.NewVar(k.starts[c.phi])
		if c.reordered() {
			t.require(b.Op(ir.Equal, total, b.Convert(ir.Uint64, c.phi.Args[0].Args[1])))
			k.wholeBlocks[c] = b.NewVar(b.Identity(c.op, c.phi.Kind().Vector(ir.ShortBlock)))
			k.folded[c] = b.NewVar(b.Identity(c.op, c.phi.Type))
		}
	}
	k.total, k.done, k.limitless = b.NewVar(total), b.NewVar(b.Int(total.Type, 0)), total == trips
	k.apart = b.Bool(k.repeatable && len(k.carried) == 0)
	for _, h := range k.hazards {
		safe, apart := k.separate(h)
		t.require(safe)
		k.apart = b.Op(ir.And, k.apart, apart)
	}
	return trips, exact
}

// runsEarly reports whether v is a load, anchor or division that runs once, before the loop.
func (p *plan) runsEarly(v *ir.Value) bool {
	return p.shapes[v].static() && (v.MayTrap() || v.Op == ir.Anchor)
}

// needsEarly reports whether a static value depends on one that runs early.
func (k *skeleton) needsEarly(v *ir.Value) bool {
	return k.holds(v.Block) && v.Op != ir.Phi && (k.runsEarly(v) || slices.ContainsFunc(v.Args, k.needsEarly))
}

// limitPadding keeps the loads that read the gaps of a stream within its root.
func (k *skeleton) limitPadding(t *tally) {
	b := k.b
	for _, w := range k.windows {
		if !w.padded {
			continue
		}
		a := w.stream.first()
		offset := b.OpInt(ir.Add, b.Op(ir.Sub, k.base(w.stream), b.Op(ir.Address, a.Root)), w.lo)
		room := b.Op(ir.Sub, k.rootSize(a.Root), offset)
		t.require(b.Op(ir.LessEqual, b.Int64(0), offset))
		t.require(b.Op(ir.LessEqual, b.Int64(w.stream.step), room))
		t.counts = append(t.counts, b.OpInt(ir.Div, b.Convert(ir.Uint64, room), w.stream.step))
	}
}

// stepOnce adds a copy of the loop that runs one iteration and then tries the guard again.
func (k *skeleton) stepOnce(guard *ir.Block, entering []*ir.Var) *ir.Block {
	header, latch := k.loop.Header, k.loop.Latch()
	c := k.f.CopyRegion(k.loop.Blocks)
	again := ir.At(k.b.NewBlock())
	for i, phi := range header.Phis() {
		again.Set(entering[i], c.Of(phi.Args[1]))
	}
	c.Blocks[latch].Redirect(c.Blocks[header], again.Block)
	again.Jump(guard)
	return k.enterCopy(c)
}

// enterCopy is a block that starts a copy of the loop at its first iteration.
func (k *skeleton) enterCopy(c ir.Copy) *ir.Block {
	entry := k.b.NewBlock()
	entry.Link(c.Blocks[k.loop.Header])
	for _, phi := range k.loop.Header.Phis() {
		c.Of(phi).Args = append(c.Of(phi).Args, k.starts[phi])
	}
	return entry
}

// skipScalarLoop goes from a block to the loop's exit, with what the last iteration would have left.
func (k *skeleton) skipScalarLoop(from, exit *ir.Block, results map[*ir.Value]*ir.Var) {
	b, resume := k.b, k.b.Block
	b.Block = from
	done := b.Get(k.done)
	for v := range k.values {
		switch {
		case results[v] == nil || !k.liveOut[v]:
		case k.phiOf(v) != nil:
			b.Set(results[v], k.evaluatorAt(done).counter(k.phiOf(v)))
		case k.shapes[v].static():
			b.Set(results[v], k.evaluatorAt(b.OpInt(ir.Sub, done, 1)).at(v))
		}
	}
	b.Jump(exit)
	b.Block = resume
}
