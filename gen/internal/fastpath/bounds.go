package fastpath

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file turns the latch into a count, and the checks into a few tests of the first or the last iteration.

// countTrips builds the number of iterations, if the latch compares linear values that approach each other.
func (p *Path) countTrips() bool {
	test := p.Body.Controls[0]
	if !test.Op.Is(ir.Compares) {
		return false
	}
	op := test.Op
	x, xIsLinear := p.LinearOf(test.Args[0])
	y, yIsLinear := p.LinearOf(test.Args[1])
	if p.Body.Succs[0] != p.Body {
		x, y, op = y, x, map[ir.Op]ir.Op{ir.Less: ir.LessEqual, ir.LessEqual: ir.Less, ir.Equal: ir.NotEqual, ir.NotEqual: ir.Equal}[op]
	}
	if op == ir.NotEqual && x.Step < y.Step {
		x, y = y, x
	}
	closing := x.Step - y.Step
	if !xIsLinear || !yIsLinear || op == ir.Equal || closing <= 0 {
		return false
	}
	// The loop repeats while the slack is not negative. An iteration before the first, it mostly was not.
	slack := y.minus(x).plus(terse.If[int64](op == ir.LessEqual, 0, -1))
	b := p.Gate
	room := b.Convert(ir.Uint64, p.First(slack.plus(closing)))
	p.Require(b.OpInt(ir.Less, room, countLimit))
	p.Trips = b.Convert(ir.Int64, b.OpInt(ir.Add, b.OpInt(ir.Div, room, closing), 1))
	switch {
	case op == ir.NotEqual:
		p.Require(b.OpInt(ir.Equal, b.OpInt(ir.Rem, room, closing), closing-1))
	case test.Args[0].Kind().IsSigned():
		// The two are near each other, so neither wraps if the steadier one is far from the ends.
		p.requireNatural(terse.If(y.Step == 0, y, x).plus(countLimit / 2))
	default:
		p.requireNatural(x)
		p.requireNatural(y)
	}
	return true
}

// decide reports whether the gate can tell that cond holds in every iteration, and then requires that.
func (p *Path) decide(cond *ir.Value) bool {
	if cond.Op == ir.Less || cond.Op == ir.LessEqual {
		x, xIsLinear := p.LinearOf(cond.Args[0])
		y, yIsLinear := p.LinearOf(cond.Args[1])
		// A signed comparison is no test of bounds, and may well be of negative numbers.
		if xIsLinear && yIsLinear && cond.Args[0].Kind().IsUnsigned() {
			p.requireNatural(x)
			p.requireNatural(y.minus(x).plus(terse.If[int64](cond.Op == ir.Less, -1, 0)))
			return true
		}
	}
	if p.IsFixed(cond) {
		p.Require(p.Early(cond))
	}
	return p.IsFixed(cond)
}

// Require adds a condition, built in the gate, to its tests.
func (p *Path) Require(cond *ir.Value) {
	if !slices.Contains(p.conditions, cond) {
		p.conditions = append(p.conditions, cond)
	}
}

// requireNatural asks that x is never negative. Of those that differ by a constant, only the least needs a test.
func (p *Path) requireNatural(x Linear) {
	if i := slices.IndexFunc(p.naturals, func(y Linear) bool { return y.Parallel(x.Form) }); i >= 0 {
		p.naturals[i].Const = min(p.naturals[i].Const, x.Const)
	} else {
		p.naturals = append(p.naturals, x)
	}
}

// settle branches on all that has been required so far.
func (p *Path) settle() {
	b := p.Gate
	bits := b.Int64(0)
	for _, x := range p.naturals {
		least := terse.If(x.Step < 0, p.Last, p.First)(x)
		if n, isConst := least.ConstInt(); !isConst || n < 0 || n >= countLimit {
			bits = b.Op(ir.Or, bits, least)
		}
	}
	p.Require(b.OpInt(ir.Less, b.Convert(ir.Uint64, bits), countLimit))
	for _, cond := range p.conditions {
		b.LeaveIf(b.Op(ir.Not, cond), p.refused)
	}
	p.naturals, p.conditions = nil, nil
}
