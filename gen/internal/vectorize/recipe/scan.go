package recipe

import (
	"go/token"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A scan is a running total, minimum or maximum that the loop reads too. Every iteration combines it
// with something once, by an operation that gives the same bits however it is bracketed. It may first start afresh.
type scan struct {
	shifted
	gate *ir.Value // the member that keeps its value or starts afresh, if any
}

func matchScan(a *legality.Analysis, c *legality.Recurrence) bool {
	r := &scan{shifted: shifted{base{c}}}
	return c.Linear && len(c.Updates) <= 2 && !c.Phi.Type.IsVector() && r.isPlaced(a) && r.associates(a.Uses) &&
		use(c, r, legality.Properties{Kind: "scan", Description: describeRunning(c), OutOfTurn: true, IdleLanes: legality.LastIdle})
}

// describeRunning names a scan for the user. One that the source keeps in memory has a phrase for a name.
func describeRunning(c *legality.Recurrence) string {
	return "a running " + terse.If(token.IsIdentifier(c.Name()), c.Name(), "value")
}

// isPlaced reports whether every iteration runs the update, or else nothing reads the variable before that is known.
func (r *scan) isPlaced(a *legality.Analysis) bool {
	if a.Nest.Of(r.Update().Block) != a.Loop {
		return false
	}
	if branches := len(r.Members) > len(r.Updates)+1; !branches {
		return a.Unconditional(r.Update().Block)
	}
	reads := func(v *ir.Value) bool { return !r.Members[v] }
	return len(r.Members) == 3 && !slices.ContainsFunc(a.Uses.Users[r.Phi], reads) && len(a.Uses.Controls[r.Phi]) == 0
}

// associates reports whether the updates can be bracketed in any way. It sets the operation and the gate.
func (r *scan) associates(u region.Usage) bool {
	update := r.Update()
	r.Op = update.Op
	if gate := r.Updates[0]; gate != update {
		r.gate = gate
		restarts := gate.Op == ir.Select && r.Term(gate).IsInt(0) || gate.Op == ir.And && gate.Kind() == ir.Bool
		return restarts && len(u.Users[gate]) == 1 && len(u.Controls[gate]) == 0 && !u.Dependents(r.Phi)[r.sources()[1]] &&
			(r.Op == ir.Add || r.Op == ir.Xor || r.Op == ir.Or)
	}
	if test := update.Args[0]; update.Op == ir.Select {
		if !u.Dependents(r.Phi)[test] {
			r.gate = update
			return true
		}
		r.Op = terse.If(test.Op == ir.Less && test.Args[0] == r.Phi, ir.Max, ir.Min)
		return test.Op == ir.Less && r.Phi.Kind().IsFloat() && update.Args[2] == r.Phi &&
			slices.Contains(test.Args, r.Phi) && slices.Contains(test.Args, update.Args[1])
	}
	op, _ := r.Combiner()
	return op == update.Op && !r.Rounds()
}

// sources is what the next value is made of: a term, and then any gate's condition.
func (r *scan) sources() []*ir.Value {
	switch {
	case r.gate == nil:
		return []*ir.Value{r.Term(r.Update())}
	case r.gate.Op == ir.Select:
		return []*ir.Value{r.Term(r.Update()), r.gate.Args[0]}
	}
	return []*ir.Value{r.Term(r.Update()), r.Term(r.gate)}
}

func (r *scan) Admit(a *legality.Analysis) error {
	// A record is seldom beaten, and a test for that costs less than the scan.
	if (r.Op == ir.Min || r.Op == ir.Max) && (a.Dependence != nil || isRecord(a.Uses, r.Recurrence)) && assumeInvariant(a, r.Recurrence) {
		return nil
	}
	if r.Update() != r.Next() {
		return nil
	}
	return r.needsEarly(a, r.sources()...)
}

// isRecord reports whether a least or greatest value is only asked whether it is beaten.
func isRecord(u region.Usage, c *legality.Recurrence) bool {
	readers, steers := c.Readers(u)
	return !steers && !slices.ContainsFunc(readers, func(v *ir.Value) bool {
		return !v.Op.Is(ir.Compares) || !slices.Contains(v.Args, c.Term(c.Update()))
	})
}

func (r *scan) Instructions(p *plan.Plan, v *ir.Value) int {
	if v.Op == ir.Phi {
		return 0
	}
	// Each step shuffles and combines the lanes, and those of any gate too. The last two take in the passes before.
	step := 1 + p.StepCost(r.Op, v.Kind())
	if v == r.gate && v != r.Update() {
		step = 2
	} else if v == r.gate {
		step += 2
	}
	return step * (1 + bits.Len(uint(p.Traits.VectorBytes/v.Kind().Size())))
}

// WantsOneRegister holds of its own lanes, as each doubling of those is another step for every register.
func (r *scan) WantsOneRegister(p *plan.Plan, size int) bool {
	return r.runningKind(p.Analysis, 1, p.Traits.VectorBytes).Size() == size
}

// combine joins two partial results, of which x is the earlier.
func (r *scan) combine(b *ir.Builder, x, y *ir.Value) *ir.Value {
	if r.Update().Op == ir.Select {
		return better(b, r.Op, x, y)
	}
	return b.Op(r.Op, x, y)
}

func (r *scan) Recall(it *widen.Pass) *ir.Value {
	earlier := it.B.Get(r.partial(it))
	now := r.extend(it, earlier, r.running(it, it.Live()))
	if undo := map[ir.Op]ir.Op{ir.Add: ir.Sub, ir.Xor: ir.Xor}[r.Op]; r.gate == nil && undo != "" {
		return it.B.Op(undo, now, ahead(it, r.Term(r.Next())))
	}
	return r.shift(it, earlier, now)
}

func (r *scan) Build(it *widen.Pass, v *ir.Value) {
	switch {
	case v.Op == ir.Phi:
		it.Vectors[v] = it.B.Get(r.scanned(it))
	case v == r.Update():
		it.Vectors[v] = r.advance(it, it.Masks[v.Block])
	}
}

// stretch is what some iterations in a row do to a scan: they combine it with x
// in the lanes of keeps, and make it x in the others. Without a gate, keeps is nil.
type stretch struct{ x, keeps *ir.Value }

// extend is the value of a scan after a stretch.
func (r *scan) extend(it *widen.Pass, before *ir.Value, s stretch) *ir.Value {
	b := it.B
	x := b.Convert(before.Kind(), s.x)
	if r.Op == ir.Select {
		return it.Pick(s.keeps, before, x)
	}
	return r.combine(b, it.Pick(s.keeps, before, b.Const(before.Type, 0)), x)
}

// advance builds the update of a scan.
func (r *scan) advance(it *widen.Pass, mask *ir.Value) *ir.Value {
	b, s := it.B, r.running(it, mask)
	total := r.partial(it)
	last := func(x *ir.Value) *ir.Value { return b.Shuffle(it.Lanes, func(int) int { return it.Lanes - 1 }, x) }
	// The next pass waits only for one operation, as the last lane is spread before it.
	whole := stretch{x: last(b.Convert(r.Phi.Kind(), s.x))}
	if s.keeps != nil {
		whole.keeps = last(s.keeps)
	}
	b.Set(it.Draft(total), r.extend(it, b.Get(total), whole))
	now := r.extend(it, b.Get(total), s)
	b.Set(r.scanned(it), now)
	return now
}

// scanned is the lanes of a scan, as far as the pass has come.
func (r *scan) scanned(it *widen.Pass) *ir.Var {
	if it.Locals[r.Recurrence] == nil {
		start := ir.At(it.Start)
		it.Locals[r.Recurrence] = start.NewVar(start.Get(r.partial(it)))
	}
	return it.Locals[r.Recurrence]
}

// running is the stretch up to each lane, found in as many steps as the lane count has bits.
func (r *scan) running(it *widen.Pass, mask *ir.Value) stretch {
	b, sources := it.B, r.sources()
	s := stretch{x: b.Convert(r.runningKind(it.Skeleton.Analysis, it.Skeleton.LaneSize(), it.Lanes), ahead(it, sources[0]))}
	identity := s.x
	if r.Op != ir.Select {
		identity = b.Identity(r.Op, s.x.Type)
	}
	if r.gate != nil {
		if s.keeps = ahead(it, sources[1]); r.gate.Op == ir.Select && r.gate.Args[1] != r.Phi {
			s.keeps = b.Op(ir.Not, s.keeps)
		}
		s.keeps = it.Pick(mask, s.keeps, b.Const(s.keeps.Type, 1))
	} else if r.Update().Op == ir.Select {
		s.x = r.combine(b, identity, s.x) // a NaN is never chosen
	}
	s.x = it.Pick(mask, s.x, identity)
	for span := 1; span < it.Lanes; span *= 2 {
		lower := func(x, none *ir.Value) *ir.Value { return lowerHalves(b, x, none, span) }
		if r.Op == ir.Select {
			identity = s.x
		}
		if s.x = r.extend(it, lower(s.x, identity), s); s.keeps != nil {
			s.keeps = b.Op(ir.And, s.keeps, lower(s.keeps, b.Const(s.keeps.Type, 1)))
		}
	}
	return s
}

// lowerHalves is, in the upper half of each block of twice span lanes, the last lane of the lower half. The other lanes are from none.
func lowerHalves(b *ir.Builder, x, none *ir.Value, span int) *ir.Value {
	return b.Shuffle(x.Type.Lanes, func(i int) int {
		if i&span == 0 {
			return x.Type.Lanes + i
		}
		return i&^(span-1) - 1
	}, x, none)
}

// runningKind is the least kind, of size bytes or more, that holds what so many terms of a scan come to.
func (r *scan) runningKind(p *legality.Analysis, size, terms int) ir.Kind {
	if r.Op == ir.Add {
		term := p.Ranges.Of(r.sources()[0])
		k := opt.KindFor(facts.Range{Lo: min(term.Lo, 0) * int64(terms), Hi: max(term.Hi, 0) * int64(terms)}, size)
		if term.Fits(ir.Int32) && k.Size() < r.Phi.Kind().Size() {
			return k
		}
	}
	return r.Phi.Kind()
}
