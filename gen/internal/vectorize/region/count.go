package region

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Limit is something that must hold in each iteration that vector code runs,
// and whose iterations can be counted before the loop. It is either a
// condition with the truth that it needs, or an integer with its bounds.
type Limit struct {
	Value     *ir.Value
	Truth     bool
	Bounds    facts.Range
	Before    *ir.Value // the value at which the source meets it
	OnlyFirst bool      // another limit ends sooner, once this holds in the first iteration
	Optional  bool      // the source may never ask, so later iterations can pass where the first fails
}

// Evaluator builds static values as they are in one iteration.
type Evaluator struct {
	*Region
	B       *ir.Builder
	Counter func(phi *ir.Value) *ir.Value
	// Early holds the loads, anchors and divisions, which run once, before the loop.
	Early map[*ir.Value]*ir.Value
}

// At builds a static value.
func (e Evaluator) At(v *ir.Value) *ir.Value { return e.eval(v, map[*ir.Value]*ir.Value{}) }

func (e Evaluator) eval(v *ir.Value, built map[*ir.Value]*ir.Value) *ir.Value {
	switch {
	case !e.Holds(v.Block):
		return v
	case e.Early[v] != nil:
		return e.Early[v]
	case built[v] != nil:
	case v.Op == ir.Phi:
		built[v] = e.Counter(v)
	default:
		built[v] = Replay(e.B, v, func(arg *ir.Value) *ir.Value { return e.eval(arg, built) })
	}
	return built[v]
}

// Branching is eval, but chooses between floats with a branch, for which the next lane need not wait.
func (e Evaluator) Branching(v *ir.Value, built map[*ir.Value]*ir.Value) *ir.Value {
	if v.Op != ir.Select || !v.Kind().IsFloat() || !e.Holds(v.Block) {
		return e.eval(v, built)
	}
	cond, yes, x := e.eval(v.Args[0], built), e.eval(v.Args[1], built), e.B.NewVar(e.eval(v.Args[2], built))
	e.B.If(cond, func() {
		e.B.Block.Unlikely = true
		e.B.Set(x, yes)
	})
	return e.B.Get(x)
}

// Tally counts the iterations from the first in which limits hold.
type Tally struct {
	Evaluator
	Require func(ok *ir.Value) // called with what must hold for the counts to be right
	Counts  []*ir.Value        // Uint64, each at least 1
	Valid   *ir.Value
}

// Add counts the iterations in which a limit holds.
func (t *Tally) Add(l Limit) {
	switch step := t.Shapes[l.Value].Step; {
	case l.Value.Kind() != ir.Bool:
		first := t.At(l.Value)
		t.Require(t.B.Op(ir.LessEqual, t.B.OpInt(ir.Sub, t.B.Convert(first.Kind().Unsigned(), first), l.Bounds.Lo),
			t.B.Int(first.Kind().Unsigned().Scalar(), l.Bounds.Hi-l.Bounds.Lo)))
		t.until(first, step, t.B.Int(first.Type, l.Bounds.Lo), t.B.Int(first.Type, l.Bounds.Hi))
	case t.Shapes[l.Value].Uniform() && l.Truth, l.OnlyFirst:
		t.Require(t.At(l.Value))
	case t.Shapes[l.Value].Uniform():
		t.Require(t.B.Op(ir.Not, t.At(l.Value)))
	default:
		t.comparison(l.Value, l.Truth, 0)
	}
}

// until counts the steps that x takes without passing lo or hi.
func (t *Tally) until(x *ir.Value, step int64, lo, hi *ir.Value) {
	switch {
	case step > 0:
		t.Count(t.B.Op(ir.Sub, hi, x), step, false)
	case step < 0:
		t.Count(t.B.Op(ir.Sub, x, lo), -step, false)
	}
}

// Count adds the number of multiples of step, 0 included, that are below gap, or at most gap.
func (t *Tally) Count(gap *ir.Value, step int64, strict bool) {
	gap = t.B.Convert(ir.Uint64, t.B.Convert(gap.Kind().Unsigned(), gap))
	if strict && step == 1 {
		t.Counts = append(t.Counts, gap)
		return
	}
	if strict {
		gap = t.B.OpInt(ir.Sub, gap, 1)
	} else if step == 1 {
		gap = t.B.OpInt(ir.Min, gap, -2) // so that adding 1 does not wrap
	}
	t.Counts = append(t.Counts, t.B.OpInt(ir.Add, t.B.OpInt(ir.Div, gap, step), 1))
}

// comparison counts the iterations in which cond has the given truth, starting
// that many iterations back. It reports whether the last count is exact, in
// that cond changes right after it.
func (t *Tally) comparison(cond *ir.Value, truth bool, back int64) (exact bool) {
	op, args := cond.Op, cond.Args
	if !truth {
		op, args = cond.Opposite()
	}
	x, y := args[0], args[1]
	dx, dy := t.Shapes[x].Step, t.Shapes[y].Step
	x, y = t.B.OpInt(ir.Sub, t.At(x), back*dx), t.B.OpInt(ir.Sub, t.At(y), back*dy)
	t.Require(t.B.Op(op, x, y))
	if dx < dy && op == ir.NotEqual {
		x, y, dx, dy = y, x, dy, dx
	}
	switch closing := dx - dy; {
	case op == ir.Equal || op == ir.NotEqual:
		if closing != 0 && op == ir.Equal {
			t.Counts = append(t.Counts, t.B.Int(ir.Uint64.Scalar(), 1))
		} else if closing != 0 {
			t.Count(t.B.Op(ir.Sub, y, x), closing, true)
		}
		return op == ir.NotEqual && closing == 1
	case dx < 0 || dy > 0:
		lo, hi := t.B.Int(x.Type, x.Kind().Min()), t.B.Const(x.Type, x.Kind().Max())
		t.until(x, dx, lo, hi)
		t.until(y, dy, lo, hi)
		if closing > 0 {
			t.Count(t.B.Op(ir.Sub, y, x), closing, op == ir.Less)
		}
		return false
	case closing > 0:
		t.Count(t.B.Op(ir.Sub, y, x), closing, op == ir.Less)
	}
	return op == ir.Less && dx-dy == 1
}

// Least is the smallest count.
func (t *Tally) Least() *ir.Value {
	if len(t.Counts) == 0 {
		return t.B.Int(ir.Uint64.Scalar(), 1<<62)
	}
	least := t.Counts[0]
	for _, n := range t.Counts[1:] {
		least = t.B.Op(ir.Min, least, n)
	}
	return least
}

// Counted reports whether the latch of the region's loop tests counters against each other or a bound.
func (r *Region) Counted() bool {
	latch := r.Loop.Latch()
	return len(r.Stays(latch)) < len(latch.Succs) && r.IsLimit(latch.Controls[0]) && !r.Shapes[latch.Controls[0]].Uniform()
}

// Trips counts iterations that the latch is sure to let run. The first needs
// no test, so it is counted as if it had passed one; the test that enters the
// loop usually proves that.
func (t *Tally) Trips() (n *ir.Value, exact bool) {
	latch := t.Loop.Latch()
	own := Tally{Evaluator: t.Evaluator, Require: t.Require}
	exact = own.comparison(latch.Controls[0], latch.Succs[0] == t.Loop.Header, 1)
	n = own.Least()
	t.Counts = append(t.Counts, n)
	return n, exact
}

// EndsAfter is true if the latch leaves the loop in an iteration.
func (r *Region) EndsAfter(iteration Evaluator) *ir.Value {
	latch := r.Loop.Latch()
	cond := iteration.At(latch.Controls[0])
	if latch.Succs[0] == r.Loop.Header {
		return iteration.B.Op(ir.Not, cond)
	}
	return cond
}

// TallyAhead counts in the preheader, without branches. It gathers what it requires in valid.
func (r *Region) TallyAhead(b *ir.Builder) *Tally {
	t := &Tally{Evaluator: Evaluator{r, b, func(phi *ir.Value) *ir.Value { return phi.Args[0] }, nil}, Valid: b.Bool(true)}
	t.Require = func(ok *ir.Value) { t.Valid = b.Op(ir.And, t.Valid, ok) }
	return t
}

// Replay builds v as it is, on other operands.
func Replay(b *ir.Builder, v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	args := slices.Clone(v.Args)
	for i, arg := range args {
		args[i] = operand(arg)
	}
	return b.Emit(v.Op, v.Type, v.Aux, args...)
}
