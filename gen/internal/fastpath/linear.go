package fastpath

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Linear is an address or a 64-bit integer that moves by a constant in each iteration.
type Linear struct {
	facts.Form
	Step int64
}

// The gate admits only counts and indices below countLimit. With steps below stepLimit, nothing then wraps.
const (
	countLimit = 1 << 40
	stepLimit  = 1 << 20
)

// LinearOf takes v apart, and reports whether it is linear.
func (p *Path) LinearOf(v *ir.Value) (Linear, bool) {
	if v.Kind().Size() != 8 || v.Kind().IsFloat() {
		return Linear{}, false
	}
	x := Linear{Form: facts.FormOf(v)}
	for _, t := range x.Terms {
		if p.IsFixed(t.Value) {
			continue
		}
		step, counts := p.StepOf(t.Value)
		if !counts {
			return Linear{}, false
		}
		x.Step += step * t.Scale
	}
	return x, (x.Root == nil || p.IsFixed(x.Root)) && isWithin(x.Step, stepLimit) && isWithin(x.Const, countLimit)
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
	d := Linear{facts.Form{Terms: slices.Clone(x.Terms), Const: x.Const - y.Const}, x.Step - y.Step}
	for _, t := range y.Terms {
		if i := slices.IndexFunc(d.Terms, func(u facts.Term) bool { return u.Value == t.Value }); i >= 0 {
			d.Terms[i].Scale -= t.Scale
		} else {
			d.Terms = append(d.Terms, facts.Term{Value: t.Value, Scale: -t.Scale})
		}
	}
	d.Terms = slices.DeleteFunc(d.Terms, func(t facts.Term) bool { return t.Scale == 0 })
	slices.SortFunc(d.Terms, func(a, b facts.Term) int { return a.Value.ID - b.Value.ID })
	return d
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
