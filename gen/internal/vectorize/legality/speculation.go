package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A pass may count on what is likely, as long as it gives up where that proves
// wrong. This file finds those guesses.

// MayGuess reports whether vector code is free to give up at any iteration.
func (p *Analysis) MayGuess() bool { return !p.Func.Trusted && len(p.Loop.Reordered()) == 0 }

// findUniformTests finds the comparisons of integers that only steer the branches of the loop.
func (p *Analysis) findUniformTests() {
	u := p.Uses
	for v := range p.Values {
		isLogic := func(user *ir.Value) bool { return user.Op == ir.And || user.Op == ir.Or || user.Op == ir.AndNot }
		p.UniformTests[v] = v.Op.Is(ir.Compares) && v.Args[0].Type == ir.Int64.Scalar() && p.MayGuess() &&
			!slices.ContainsFunc(u.Users[v], func(user *ir.Value) bool { return !isLogic(user) }) &&
			!slices.ContainsFunc(u.Controls[v], func(b *ir.Block) bool { return len(p.Stays(b)) < 2 })
	}
}
