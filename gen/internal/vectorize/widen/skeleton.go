package widen

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Skeleton builds the code around the passes. Vector code runs some of the
// first iterations, in which nothing exits or panics, and the scalar loop takes
// over from there. So whatever cannot be proved is left to the scalar loop.
type Skeleton struct {
	*plan.Plan
	B      *ir.Builder
	first  region.Evaluator // of the first iteration
	Starts map[*ir.Value]*ir.Value

	State       map[*legality.Recurrence]*ir.Var // as the next iteration finds it
	WholeBlocks map[*legality.Recurrence]*ir.Var // of a reordered sum, the partial sums of whole blocks
	folded      map[*legality.Recurrence]*ir.Var // and their total
	done        *ir.Var                          // the number of iterations that have run, as a Uint64
	total       *ir.Var                          // and the number that vector code may run
	written     map[*legality.Window]*ir.Var     // the address of the last masked store that had a lane set
	tables      map[*legality.Table]*ir.Value    // the entries of those that are looked up in registers
	steps       map[*ir.Value]*ir.Value          // by position
	apart       *ir.Value                        // whether an iteration may run twice

	adaptation
	retreat *Retreat
	groups  groups

	Restart   *ir.Block // runs the scalar loop from the first iteration
	allDone   *ir.Block // if not nil, ends the loop once the total has run
	limitless bool      // the total is the number of the loop's iterations
}

// Build carries out a plan, and so puts vector code in front of its loop. Retreat may be nil.
func Build(p *plan.Plan, retreat *Retreat) {
	l, f := p.Loop, p.Func
	header, latch, before := l.Header, l.Latch(), l.Preheader()
	k := &Skeleton{
		Plan: p, B: &ir.Builder{Block: before, Pos: header.Pos}, retreat: retreat,
		Starts: map[*ir.Value]*ir.Value{}, State: map[*legality.Recurrence]*ir.Var{},
		WholeBlocks: map[*legality.Recurrence]*ir.Var{}, folded: map[*legality.Recurrence]*ir.Var{},
	}
	if !p.MayRetreat() {
		k.retreat = nil
	}
	b := k.B
	var exit *ir.Block
	for _, e := range l.Exits() {
		if mid := e.From.SplitEdge(e.To); e.From == latch {
			exit = mid
		}
	}
	results := f.Seal(l.Blocks)
	ordered := p.Reorders()

	// Every way into the scalar loop sets these, for its Phis.
	phis := header.Phis()
	entering := make([]*ir.Var, len(phis))
	for i, phi := range phis {
		entering[i] = b.NewVar(phi.Args[0])
	}
	k.written = map[*legality.Window]*ir.Var{}
	for _, w := range p.Windows {
		k.written[w] = b.NewVar(b.Int64(-1)) // Zero would vouch for the page of a nil slice.
	}
	for _, c := range p.Recurrences {
		if c.Reordered() {
			k.folded[c] = b.NewVar(b.Identity(c.Op, c.Phi.Type))
		}
	}
	guard, scalar, loop := b.NewBlock(), b.NewBlock(), b.NewBlock()
	before.Succs, header.Preds[0], loop.Succs = nil, loop, []*ir.Block{header}
	k.startAdapting(loop)
	b.Enter(guard)
	k.beginTry()
	for i, phi := range phis {
		k.Starts[phi] = b.Get(entering[i])
	}
	refused, retry := scalar, scalar
	k.Restart = scalar
	if ordered {
		refused = k.orderedCopy(results)
		retry = refused
	} else if p.Period() > 1 || slices.ContainsFunc(p.Limits, func(l region.Limit) bool { return l.Optional }) {
		retry = k.stepOnce(guard, entering)
	}
	if p.Backoff == nil && k.retreatsAtOnce() {
		refused = k.retreating(scalar)
		retry = terse.If(retry == scalar, refused, retry)
	}

	trips, exact := k.guard(refused, retry)
	if trips != nil && !p.Finishes {
		// The scalar loop tests at its end, so it must be left an iteration.
		b.Set(k.total, b.Op(ir.Min, b.Get(k.total), b.OpInt(ir.Sub, trips, 1)))
		k.limitless = false
	}
	safe := b.Get(k.total)
	finished := b.NewBlock()
	if p.Finishes && exact && k.limitless {
		k.allDone = finished
	}
	for _, c := range p.Recurrences {
		b.LeaveIf(b.Op(ir.Not, recipeOf(c).Ready(k)), retry)
	}
	k.boundPositions(refused)
	k.loadTables()
	k.startGroups(refused)
	k.buildRuns()
	k.endGroups()

	now := k.EvaluatorAt(b.Get(k.done))
	for i, phi := range phis {
		b.Set(entering[i], now.Counter(phi))
	}
	if ordered {
		exit = k.addBlocks(exit, results)
	}
	if p.Finishes {
		b.LeaveIf(k.reached(trips, exact), finished)
		k.skipScalarLoop(finished, exit, results)
	}
	b.Set(k.progress, b.Convert(ir.Int64, b.Get(k.done)))
	b.Set(k.safe, b.Convert(ir.Int64, b.Op(ir.Sub, safe, b.Get(k.done))))
	b.Enter(scalar)
	if p.Backoff != nil {
		k.resume(guard, entering)
	}
	b.Jump(loop)
	for i, phi := range phis {
		phi.Args[0] = ir.At(loop).Get(entering[i])
	}
	header.Brief = p.BriefScalar || p.Backoff != nil && len(l.Children) == 0
}

// reached is true if all of the loop's iterations have run.
func (k *Skeleton) reached(trips *ir.Value, exact bool) *ir.Value {
	b := k.B
	done := b.Get(k.done)
	if !exact {
		// The guard has made sure that the test passes for iteration -1.
		return k.EndsAfter(k.EvaluatorAt(b.OpInt(ir.Sub, done, 1)))
	}
	if k.runsAll() {
		return b.Bool(true)
	}
	return b.Op(ir.Equal, done, trips)
}

// EvaluatorAt builds the values of iteration t.
func (k *Skeleton) EvaluatorAt(t *ir.Value) region.Evaluator {
	e := k.first
	e.Counter = func(phi *ir.Value) *ir.Value {
		if c := k.RecurrenceOf(phi); c != nil {
			return recipeOf(c).At(k, t)
		}
		// The constant goes last, so that the copies of a pass share the rest.
		b, round, offset, step := k.B, t, int64(0), k.Shapes[phi].Step
		if t.Op == ir.Add && t.Args[1].Op == ir.Const {
			round, offset = t.Args[0], int64(t.Args[1].Bits[0])
		}
		return b.OpInt(ir.Add, b.Op(ir.Add, k.Starts[phi], facts.Times(b, b.Convert(phi.Kind(), round), step)), offset*step)
	}
	return e
}

// guard counts the iterations that vector code may run, and branches away if there are none.
func (k *Skeleton) guard(refused, retry *ir.Block) (trips *ir.Value, exact bool) {
	b := k.B
	k.first = region.Evaluator{Region: k.Region, B: b, Counter: func(phi *ir.Value) *ir.Value { return k.Starts[phi] }, Early: map[*ir.Value]*ir.Value{}}
	otherwise := refused
	t := region.Tally{Evaluator: k.first, Require: func(ok *ir.Value) { b.LeaveIf(b.Op(ir.Not, ok), otherwise) }}
	if k.Counted() && !k.needsEarly(k.Loop.Latch().Controls[0]) {
		trips, exact = t.Trips()
		k.skipIfShort(trips)
	}
	// A load that runs early must follow the limits that make it safe.
	limits := k.Limits
	for v := range k.Values {
		for len(limits) > 0 && limits[0].Before == v {
			if limits[0].Optional && retry != refused {
				otherwise = retry
			}
			t.Add(limits[0])
			limits, otherwise = limits[1:], refused
		}
		if k.RunsEarly(v) {
			k.first.Early[v] = k.first.At(v)
		}
	}
	for _, l := range limits {
		t.Add(l)
	}
	if k.Counted() && trips == nil {
		trips, exact = t.Trips()
		k.skipIfShort(trips)
	}
	k.limitPadding(&t)
	k.limitInvariantLoads(&t)
	if k.ShortRun {
		t.Counts = append(t.Counts, b.Int(ir.Uint64.Scalar(), math.MaxInt32-legality.MostLanes))
	}
	total := t.Least()
	if k.ConstantTrips > 0 && retry == refused && k.Backoff == nil {
		trips, exact = b.Int(total.Type, int64(k.ConstantTrips)), true
		// Any lower limit is a panic to come, and a constant total folds the stages that cannot run.
		t.Require(b.Op(ir.Equal, total, trips))
		total = trips
	}
	for _, c := range k.Recurrences {
		k.State[c] = b.NewVar(k.Starts[c.Phi])
		if c.Reordered() {
			t.Require(b.Op(ir.Equal, total, b.Convert(ir.Uint64, c.Phi.Args[0].Args[1])))
			k.WholeBlocks[c] = b.NewVar(b.Identity(c.Op, c.Phi.Kind().Vector(ir.ShortBlock)))
		}
	}
	k.total, k.done, k.limitless = b.NewVar(total), b.NewVar(b.Int(total.Type, 0)), total == trips
	k.apart = b.Bool(k.Repeatable && len(k.Recurrences) == 0)
	for _, h := range k.AliasChecks {
		if k.Crosses(h) {
			k.stopAtCrossing(h.Store, h.Other)
		}
		if k.RunsUpTo(h) {
			k.stopShort(h.Store, h.Other)
			k.stopShort(h.Other, h.Store)
		}
	}
	for _, h := range k.AliasChecks {
		safe, apart := k.separate(h)
		t.Require(safe)
		k.apart = b.Op(ir.And, k.apart, apart)
	}
	return trips, exact
}

// needsEarly reports whether a static value depends on one that runs early.
func (k *Skeleton) needsEarly(v *ir.Value) bool {
	return k.Holds(v.Block) && v.Op != ir.Phi && (k.RunsEarly(v) || slices.ContainsFunc(v.Args, k.needsEarly))
}

// limitPadding keeps the loads that read the gaps of a stream within its root.
func (k *Skeleton) limitPadding(t *region.Tally) {
	b := k.B
	for _, w := range k.Windows {
		if !w.Padded {
			continue
		}
		a := w.Stream.First()
		offset := b.OpInt(ir.Add, b.Op(ir.Sub, k.base(w.Stream), b.Op(ir.Address, a.Root)), w.Lo)
		room := b.Op(ir.Sub, legality.RootSize(b, a.Root), offset)
		t.Require(b.Op(ir.LessEqual, b.Int64(0), offset))
		t.Require(b.Op(ir.LessEqual, b.Int64(w.Stream.Step), room))
		t.Counts = append(t.Counts, b.OpInt(ir.Div, b.Convert(ir.Uint64, room), w.Stream.Step))
	}
}

// stepOnce adds a copy of the loop that runs one iteration and then tries the guard again.
func (k *Skeleton) stepOnce(guard *ir.Block, entering []*ir.Var) *ir.Block {
	header, latch := k.Loop.Header, k.Loop.Latch()
	c := k.Func.CopyRegion(k.Loop.Blocks)
	again := ir.At(k.B.NewBlock())
	for i, phi := range header.Phis() {
		again.Set(entering[i], c.Of(phi.Args[1]))
	}
	c.Blocks[latch].Redirect(c.Blocks[header], again.Block)
	again.Jump(guard)
	return k.enterCopy(c)
}

// enterCopy is a block that starts a copy of the loop at its first iteration.
func (k *Skeleton) enterCopy(c ir.Copy) *ir.Block {
	entry := k.B.NewBlock()
	entry.Link(c.Blocks[k.Loop.Header])
	for _, phi := range k.Loop.Header.Phis() {
		c.Of(phi).Args = append(c.Of(phi).Args, k.Starts[phi])
	}
	return entry
}

// skipScalarLoop goes from a block to the loop's exit, with what the last iteration would have left.
func (k *Skeleton) skipScalarLoop(from, exit *ir.Block, results map[*ir.Value]*ir.Var) {
	b, resume := k.B, k.B.Block
	b.Block = from
	done := b.Get(k.done)
	for v := range k.Values {
		switch {
		case results[v] == nil || !k.LiveOut[v]:
		case k.PhiOf(v) != nil:
			b.Set(results[v], k.EvaluatorAt(done).Counter(k.PhiOf(v)))
		case k.Shapes[v].Static():
			b.Set(results[v], k.EvaluatorAt(b.OpInt(ir.Sub, done, 1)).At(v))
		}
	}
	b.Jump(exit)
	b.Block = resume
}
