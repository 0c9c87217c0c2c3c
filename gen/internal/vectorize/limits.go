package vectorize

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// limit is something that must hold in each iteration that vector code runs,
// and whose iterations can be counted before the loop. It is either a
// condition with the truth that it needs, or an integer with its bounds.
type limit struct {
	v         *ir.Value
	truth     bool
	bounds    facts.Range
	before    *ir.Value // the value at which the source meets it
	onlyFirst bool      // another limit ends sooner, once this holds in the first iteration
	optional  bool      // the source may never ask, so later iterations can pass where the first fails
}

// evaluator builds static values as they are in one iteration.
type evaluator struct {
	*region
	b       *ir.Builder
	counter func(phi *ir.Value) *ir.Value
	// early holds the loads, anchors and divisions, which run once, before the loop.
	early map[*ir.Value]*ir.Value
}

func (e evaluator) at(v *ir.Value) *ir.Value { return e.eval(v, map[*ir.Value]*ir.Value{}) }

func (e evaluator) eval(v *ir.Value, built map[*ir.Value]*ir.Value) *ir.Value {
	switch {
	case !e.holds(v.Block):
		return v
	case e.early[v] != nil:
		return e.early[v]
	case built[v] != nil:
	case v.Op == ir.Phi:
		built[v] = e.counter(v)
	default:
		built[v] = replay(e.b, v, func(arg *ir.Value) *ir.Value { return e.eval(arg, built) })
	}
	return built[v]
}

// branching is eval, but chooses between floats with a branch, for which the next lane need not wait.
func (e evaluator) branching(v *ir.Value, built map[*ir.Value]*ir.Value) *ir.Value {
	if v.Op != ir.Select || !v.Kind().IsFloat() || !e.holds(v.Block) {
		return e.eval(v, built)
	}
	cond, yes, x := e.eval(v.Args[0], built), e.eval(v.Args[1], built), e.b.NewVar(e.eval(v.Args[2], built))
	e.b.If(cond, func() {
		e.b.Block.Unlikely = true
		e.b.Set(x, yes)
	})
	return e.b.Get(x)
}

// tally counts the iterations from the first in which limits hold.
type tally struct {
	evaluator
	require func(ok *ir.Value) // called with what must hold for the counts to be right
	counts  []*ir.Value        // Uint64, each at least 1
	valid   *ir.Value
}

func (t *tally) add(l limit) {
	switch step := t.shapes[l.v].step; {
	case l.v.Kind() != ir.Bool:
		first := t.at(l.v)
		t.require(t.b.Op(ir.LessEqual, t.b.OpInt(ir.Sub, t.b.Convert(first.Kind().Unsigned(), first), l.bounds.Lo),
			t.b.Int(first.Kind().Unsigned().Scalar(), l.bounds.Hi-l.bounds.Lo)))
		t.until(first, step, t.b.Int(first.Type, l.bounds.Lo), t.b.Int(first.Type, l.bounds.Hi))
	case t.shapes[l.v].uniform() && l.truth, l.onlyFirst:
		t.require(t.at(l.v))
	case t.shapes[l.v].uniform():
		t.require(t.b.Op(ir.Not, t.at(l.v)))
	default:
		t.comparison(l.v, l.truth, 0)
	}
}

// until counts the steps that x takes without passing lo or hi.
func (t *tally) until(x *ir.Value, step int64, lo, hi *ir.Value) {
	switch {
	case step > 0:
		t.count(t.b.Op(ir.Sub, hi, x), step, false)
	case step < 0:
		t.count(t.b.Op(ir.Sub, x, lo), -step, false)
	}
}

// count adds the number of multiples of step, 0 included, that are below gap, or at most gap.
func (t *tally) count(gap *ir.Value, step int64, strict bool) {
	gap = t.b.Convert(ir.Uint64, t.b.Convert(gap.Kind().Unsigned(), gap))
	if strict && step == 1 {
		t.counts = append(t.counts, gap)
		return
	}
	if strict {
		gap = t.b.OpInt(ir.Sub, gap, 1)
	} else if step == 1 {
		gap = t.b.OpInt(ir.Min, gap, -2) // so that adding 1 does not wrap
	}
	t.counts = append(t.counts, t.b.OpInt(ir.Add, t.b.OpInt(ir.Div, gap, step), 1))
}

// comparison counts the iterations in which cond has the given truth, starting
// that many iterations back. It reports whether the last count is exact, in
// that cond changes right after it.
func (t *tally) comparison(cond *ir.Value, truth bool, back int64) (exact bool) {
	x, y, op := cond.Args[0], cond.Args[1], cond.Op
	if !truth {
		x, y = y, x
		op = map[ir.Op]ir.Op{ir.Less: ir.LessEqual, ir.LessEqual: ir.Less, ir.Equal: ir.NotEqual, ir.NotEqual: ir.Equal}[op]
	}
	dx, dy := t.shapes[x].step, t.shapes[y].step
	x, y = t.b.OpInt(ir.Sub, t.at(x), back*dx), t.b.OpInt(ir.Sub, t.at(y), back*dy)
	t.require(t.b.Op(op, x, y))
	if dx < dy && op == ir.NotEqual {
		x, y, dx, dy = y, x, dy, dx
	}
	switch closing := dx - dy; {
	case op == ir.Equal || op == ir.NotEqual:
		if closing != 0 && op == ir.Equal {
			t.counts = append(t.counts, t.b.Int(ir.Uint64.Scalar(), 1))
		} else if closing != 0 {
			t.count(t.b.Op(ir.Sub, y, x), closing, true)
		}
		return op == ir.NotEqual && closing == 1
	case dx < 0 || dy > 0:
		lo, hi := t.b.Int(x.Type, x.Kind().Min()), t.b.Const(x.Type, x.Kind().Max())
		t.until(x, dx, lo, hi)
		t.until(y, dy, lo, hi)
		if closing > 0 {
			t.count(t.b.Op(ir.Sub, y, x), closing, op == ir.Less)
		}
		return false
	case closing > 0:
		t.count(t.b.Op(ir.Sub, y, x), closing, op == ir.Less)
	}
	return op == ir.Less && dx-dy == 1
}

// least is the smallest count.
func (t *tally) least() *ir.Value {
	if len(t.counts) == 0 {
		return t.b.Int(ir.Uint64.Scalar(), 1<<62)
	}
	least := t.counts[0]
	for _, n := range t.counts[1:] {
		least = t.b.Op(ir.Min, least, n)
	}
	return least
}

// counted reports whether the latch of the region's loop tests counters against each other or a bound.
func (r *region) counted() bool {
	latch := r.loop.Latch()
	return len(r.stays(latch)) < len(latch.Succs) && r.isLimit(latch.Controls[0]) && !r.shapes[latch.Controls[0]].uniform()
}

// trips counts iterations that the latch is sure to let run. The first needs
// no test, so it is counted as if it had passed one; the test that enters the
// loop usually proves that.
func (t *tally) trips() (n *ir.Value, exact bool) {
	latch := t.loop.Latch()
	own := tally{evaluator: t.evaluator, require: t.require}
	exact = own.comparison(latch.Controls[0], latch.Succs[0] == t.loop.Header, 1)
	n = own.least()
	t.counts = append(t.counts, n)
	return n, exact
}

// endsAfter is true if the latch leaves the loop in an iteration.
func (r *region) endsAfter(iteration evaluator) *ir.Value {
	latch := r.loop.Latch()
	cond := iteration.at(latch.Controls[0])
	if latch.Succs[0] == r.loop.Header {
		return iteration.b.Op(ir.Not, cond)
	}
	return cond
}

// tallyAhead counts in the preheader, without branches. It gathers what it requires in valid.
func (r *region) tallyAhead(b *ir.Builder) *tally {
	t := &tally{evaluator: evaluator{r, b, func(phi *ir.Value) *ir.Value { return phi.Args[0] }, nil}, valid: b.Bool(true)}
	t.require = func(ok *ir.Value) { t.valid = b.Op(ir.And, t.valid, ok) }
	return t
}
