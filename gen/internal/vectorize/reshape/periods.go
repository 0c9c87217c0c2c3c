package reshape

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// longestPeriod is the most iterations that are joined into one.
const longestPeriod = 4

// A division is a quotient or a remainder of a loop's counter by a small constant.
type division struct {
	value       *ir.Value
	divisor     int64
	isRemainder bool
}

// divisionOf recognises a division of a counter that is never negative.
func divisionOf(v, counter *ir.Value) (division, bool) {
	if len(v.Args) != 2 || v.Args[1].Op != ir.Const || !v.Kind().IsInteger() {
		return division{}, false
	}
	x := v.Args[0]
	n, _ := v.Args[1].ConstInt()
	d := division{value: v, divisor: n, isRemainder: v.Op == ir.Rem || v.Op == ir.And}
	switch {
	case v.Op == ir.And && n&(n+1) == 0:
		// The low bits are the same in any kind.
		if d.divisor = n + 1; x.Op == ir.Convert || x.Op == ir.Bitcast {
			x = x.Args[0]
		}
	case v.Op == ir.ShiftRight && 0 < n && n < longestPeriod:
		d.divisor = 1 << n
	case v.Op != ir.Div && v.Op != ir.Rem:
		return d, false
	}
	return d, x == counter && 1 < d.divisor && d.divisor <= longestPeriod
}

// unrollPeriod joins the iterations of a loop with "i%2" or "i/2" in pairs, and likewise for 3 and 4. In each of them
// the remainder is then a constant, and the quotient a counter. The loop as it was runs the last few.
func unrollPeriod(r *region.Region) change {
	counter, end := countedUp(r.Loop)
	if counter == nil {
		return nil
	}
	var divisions []division
	for v := range r.Values {
		if d, ok := divisionOf(v, counter); ok && (divisions == nil || d.divisor == divisions[0].divisor) {
			divisions = append(divisions, d)
		}
	}
	start, isConst := counter.Args[0].ConstInt()
	if divisions == nil || !isConst || start < 0 || start > region.GreatestStep {
		return nil
	}
	return func() []*ir.Block { return []*ir.Block{joinIterations(r.Loop, counter, end, start, divisions)} }
}

// joinIterations puts the loop over whole periods in front of l, and returns its header.
func joinIterations(l *ir.Loop, counter, end *ir.Value, start int64, divisions []division) *ir.Block {
	b, header, period := ahead(l), l.Header, divisions[0].divisor
	f, phis := header.Func, header.Phis()
	f.Seal(l.Blocks)
	state := terse.Map(phis, func(phi *ir.Value) *ir.Var { return b.NewVar(phi.Args[0]) })
	for i, phi := range phis {
		state[i].Name = phi.Name
	}
	// The old loop tests at its end, so it must be left an iteration.
	rounds := b.OpInt(ir.Div, b.OpInt(ir.Sub, b.OpInt(ir.Max, end, start+1), start+1), period)
	round := b.NewVar(b.Int64(0))
	rest := ir.At(b.NewBlock())
	b.Block.Succs, header.Preds[0], rest.Block.Succs = nil, rest.Block, []*ir.Block{header}
	b.LeaveIf(b.OpInt(ir.LessEqual, rounds, 0), rest.Block)
	index := func(b *ir.Builder, place int64) *ir.Value {
		return b.OpInt(ir.Add, facts.Times(b, b.Get(round), period), start+place)
	}
	joined := b.Repeat(func() *ir.Value {
		for place := range period {
			c := f.CopyRegion(l.Blocks)
			for i, phi := range phis {
				c.Of(phi).Replace(terse.If(phi == counter, index(b, place), b.Get(state[i])))
			}
			for _, d := range divisions {
				if d.isRemainder {
					c.Of(d.value).Replace(b.Int(d.value.Type, (start+place)%period))
				} else {
					c.Of(d.value).Replace(b.OpInt(ir.Add, b.Get(round), (start+place)/period))
				}
			}
			runOnce(b, l, c)
			for i, phi := range phis {
				b.Set(state[i], c.Of(phi.Args[1]))
			}
		}
		b.Set(round, b.OpInt(ir.Add, b.Get(round), 1))
		return b.Op(ir.Less, b.Get(round), rounds)
	})
	b.Jump(rest.Block)
	for i, phi := range phis {
		phi.Args[0] = terse.If(phi == counter, index(rest, 0), rest.Get(state[i]))
	}
	joined.Vectorize, header.Unlikely, header.Brief = header.Vectorize, true, true
	return joined
}
