package fastpath

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Linear is an address or an integer that moves by a constant in each iteration.
type Linear struct {
	facts.Form
	Step int64
}

// The gate admits only counts and indices below countLimit. With steps below stepLimit, nothing then wraps.
const (
	countLimit = 1 << 40
	stepLimit  = 1 << 20
)

// LinearOf takes v apart, and reports whether it is linear. If it has a 32-bit counter, the gate requires that this does not wrap.
func (p *Path) LinearOf(v *ir.Value) (Linear, bool) {
	if v.Kind().IsInteger() && v.Kind().Size() == 4 {
		return p.shortLinearOf(v)
	}
	if v.Kind().Size() != 8 || v.Kind().IsFloat() {
		return Linear{}, false
	}
	form := facts.FormOf(v)
	x := Linear{Form: facts.Form{Root: form.Root, Const: form.Const}}
	for _, t := range form.Terms {
		part, isLinear := p.atom(t.Value)
		if !isLinear && t.Value.Op == ir.Convert && t.Value.Args[0].Kind().Size() == 4 {
			part, isLinear = p.LinearOf(t.Value.Args[0])
		}
		if !isLinear {
			return Linear{}, false
		}
		x = x.plusTimes(part, t.Scale)
	}
	return x, (x.Root == nil || p.IsFixed(x.Root)) && isWithin(x.Step, stepLimit) && isWithin(x.Const, countLimit)
}

// atom is a fixed value or a counter, as a single term.
func (p *Path) atom(v *ir.Value) (Linear, bool) {
	step, counts := p.StepOf(v)
	return Linear{facts.Form{Terms: []facts.Term{{Value: v, Scale: 1}}}, step}, counts || p.IsFixed(v)
}

// shortLinearOf takes a 32-bit integer that is fixed, or a counter plus a constant.
func (p *Path) shortLinearOf(v *ir.Value) (Linear, bool) {
	if n, isConst := v.ConstInt(); isConst {
		return Linear{}.plus(n), true
	}
	if p.IsFixed(v) {
		return p.atom(v)
	}
	var offset int64
	if v.Op == ir.Add && v.Args[1].Op == ir.Const {
		v, offset = v.Args[0], facts.WrapStep(v.Kind(), int64(v.Args[1].Bits[0]))
	}
	x, isLinear := p.atom(v)
	if !isLinear || !isWithin(x.Step, stepLimit) || !isWithin(offset, stepLimit) {
		return Linear{}, false
	}
	x = x.plus(offset)
	p.requireNatural(x.plus(-v.Kind().Min()))
	p.requireNatural(Linear{}.plus(int64(v.Kind().Max())).minus(x))
	return x, true
}

func isWithin(n, limit int64) bool { return -limit < n && n < limit }

// StepOf is what v grows by in each iteration, if it is a counter of the loop.
func (p *Path) StepOf(v *ir.Value) (int64, bool) {
	if v.Op != ir.Phi || v.Block != p.Body {
		return 0, false
	}
	return facts.Step(v)
}

// plus is x with n added.
func (x Linear) plus(n int64) Linear { x.Const += n; return x }

// minus is the difference of the offsets of x and y from their roots.
func (x Linear) minus(y Linear) Linear {
	x.Root = nil
	return x.plusTimes(y, -1)
}

// plusTimes is x with a multiple of the offset of y added.
func (x Linear) plusTimes(y Linear, n int64) Linear {
	x.Terms, x.Const, x.Step = slices.Clone(x.Terms), x.Const+n*y.Const, x.Step+n*y.Step
	for _, t := range y.Terms {
		if i := slices.IndexFunc(x.Terms, func(u facts.Term) bool { return u.Value == t.Value }); i >= 0 {
			x.Terms[i].Scale += n * t.Scale
		} else {
			x.Terms = append(x.Terms, facts.Term{Value: t.Value, Scale: n * t.Scale})
		}
	}
	x.Terms = slices.DeleteFunc(x.Terms, func(t facts.Term) bool { return t.Scale == 0 })
	slices.SortFunc(x.Terms, func(a, b facts.Term) int { return a.Value.ID - b.Value.ID })
	return x
}

// First builds in the gate the value of x in the first iteration, without its root.
func (p *Path) First(x Linear) *ir.Value {
	terms := slices.Clone(x.Terms)
	for i, t := range terms {
		if p.IsFixed(t.Value) {
			terms[i].Value = p.Early(t.Value)
		} else {
			terms[i].Value = t.Value.Args[0]
		}
	}
	return p.Gate.OpInt(ir.Add, facts.Offset(p.Gate, terms), x.Const)
}

// Last is [Path.First] for the last iteration.
func (p *Path) Last(x Linear) *ir.Value {
	return p.Gate.Op(ir.Add, p.First(x.plus(-x.Step)), facts.Times(p.Gate, p.Trips, x.Step))
}
