package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// A pass may count on what is likely, as long as it gives up where that proves
// wrong. This file finds those guesses.

// MayGuess reports whether vector code is free to give up at any iteration.
func (p *Analysis) MayGuess() bool { return !p.Func.Trusted && len(p.Loop.Reordered()) == 0 }

// leastTruncationBits is the least magnitude that is safe to expect of the integer part of a float.
const leastTruncationBits = 16

// boundTruncations guesses that integers made of floats are small, unless all their 64 bits are kept.
func (p *Analysis) boundTruncations() {
	u := p.Uses
	keepsAll := func(v *ir.Value) bool {
		kept := v.Type
		if v.Op == ir.Store {
			kept = v.Args[1].Type
		} else if p.PhiOf(v) == nil {
			return false
		}
		return kept.Kind.IsInteger() && kept.Kind.Size() == 8
	}
	var operations, truncations []*ir.Value
	for v := range p.Values {
		if operations = append(operations, v); !opt.IsTruncation(v) || !p.Shapes[v].Varying || !p.MayGuess() {
			continue
		}
		wide := []*ir.Value{v}
		for i := 0; i < len(wide); i++ {
			for _, user := range u.Users[wide[i]] {
				if (user.Op == ir.Store || user.Kind() == ir.Int64 || user.Kind() == ir.Uint64) && !slices.Contains(wide, user) &&
					p.Ranges.Of(wide[i]) == facts.Unknown {
					wide = append(wide, user)
				}
			}
		}
		if !slices.ContainsFunc(wide, keepsAll) {
			truncations = append(truncations, v)
		}
	}
	if len(truncations) == 0 {
		return
	}
	p.TruncationBits, _ = opt.Assume(p.Loop, operations, truncations, leastTruncationBits)
	p.Ranges, p.HasEvents, p.Speculates = facts.Ranges{}, true, true
	for _, v := range truncations {
		p.Guesses[v], p.Ranges[v] = true, facts.Magnitude(p.TruncationBits)
	}
}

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
