package fastpath

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// An Access is a Load or a Store of the body.
type Access struct {
	facts.Access
	Value *ir.Value
	Step  int64
	// IsLinear says that its address moves by Step in each iteration.
	IsLinear bool
}

// AccessOf describes a Load or a Store of the body.
func (p *Path) AccessOf(v *ir.Value) Access {
	a := Access{Access: facts.AccessOf(v), Value: v}
	if at, isLinear := p.LinearOf(v.Args[0]); isLinear {
		a.Form, a.Step, a.IsLinear = at.Form, at.Step, true
	}
	return a
}

// A gap says that x-y must never lie strictly between lo and hi, for two addresses without their constants.
type gap struct {
	x, y   Linear
	lo, hi int64
}

// mostGaps bounds the tests for overlap.
const mostGaps = 24

// Separate requires that two accesses share no byte in any one iteration. If
// one of them stays in place, the other then never meets it. It reports whether that can be so.
func (p *Path) Separate(a, b Access) bool {
	switch {
	case a.Value.ReadOnly || b.Value.ReadOnly || !a.MayOverlap(b.Access):
		return true
	case !a.IsLinear || !b.IsLinear || a.Parallel(b.Form):
		return false
	}
	i := slices.IndexFunc(p.gaps, func(g gap) bool {
		return g.x.Parallel(a.Form) && g.y.Parallel(b.Form) || g.x.Parallel(b.Form) && g.y.Parallel(a.Form)
	})
	if i >= 0 && !p.gaps[i].x.Parallel(a.Form) {
		a, b = b, a
	}
	lo, hi := b.Const-a.Const-a.Size, b.Const-a.Const+b.Size
	if i >= 0 {
		p.gaps[i].lo, p.gaps[i].hi = min(p.gaps[i].lo, lo), max(p.gaps[i].hi, hi)
		return true
	}
	p.gaps = append(p.gaps, gap{Linear{a.Form, a.Step}.plus(-a.Const), Linear{b.Form, b.Step}.plus(-b.Const), lo, hi})
	return len(p.gaps) <= mostGaps
}

// TestsOverlap reports whether some accesses need a test at run time, before [Path.Enter] builds it.
func (p *Path) TestsOverlap() bool { return p.gaps != nil }

// requireGaps builds the tests for overlap. A distance moves evenly, so it is enough that both its ends lie on one side.
func (p *Path) requireGaps() {
	b := p.Gate
	for _, g := range p.gaps {
		roots, d := b.Op(ir.Sub, b.Op(ir.Address, p.Early(g.x.Root)), b.Op(ir.Address, p.Early(g.y.Root))), g.x.minus(g.y)
		least := b.Op(ir.Add, roots, p.First(d))
		if d.Step == 0 {
			p.Require(b.Op(ir.LessEqual, b.Int(ir.Uint64.Scalar(), g.hi-g.lo-1), b.Convert(ir.Uint64, b.OpInt(ir.Sub, least, g.lo+1))))
			continue
		}
		greatest := b.Op(ir.Add, roots, p.Last(d))
		if d.Step < 0 {
			least, greatest = greatest, least
		}
		p.Require(b.Op(ir.Or, b.Op(ir.LessEqual, b.Int64(g.hi), least), b.OpInt(ir.LessEqual, greatest, g.lo)))
	}
	p.gaps = nil
}
