package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// The vectoriser narrows no counter and no truncation itself. This file finds the ranges that are worth a test at
// run time. Vector code states each in an [ir.Assume], from which package opt finds the lanes that will do.

// assume notes that the magnitude of v has at most so many bits in vector code.
func (p *Analysis) assume(v *ir.Value, bits int) {
	p.Assumed[v], p.Ranges[v] = bits, p.Ranges.Of(v).Meet(facts.Magnitude(bits))
}

// longestCounterStep keeps the lanes of a counter close enough together for 32 bits.
const longestCounterStep = 1 << 10

// boundCounters adds the limits under which v needs no 64-bit lanes, if its operands are counters and invariants.
func (p *Analysis) boundCounters(v *ir.Value, optional bool) {
	isCounter := func(arg *ir.Value) bool {
		return arg.Type == ir.Int64.Scalar() && p.Shapes[arg].Static() && region.Abs(p.Shapes[arg].Step) <= longestCounterStep
	}
	gains := slices.Contains([]ir.Op{ir.Convert, ir.Div, ir.Rem, ir.And, ir.ShiftRight, ir.Min, ir.Max}, v.Op) || v.Op.Is(ir.Compares) && p.Steers(v)
	if !gains || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !isCounter(arg) }) {
		return
	}
	bits := opt.CounterBits(v, p.Uses.Users, isCounter)
	if bits == opt.Float32Bits && !slices.ContainsFunc(v.Args, p.startsAnywhere) {
		bits = opt.Int32Bits // A plain conversion is cheaper, and such a counter takes 2^31 steps to outgrow it.
	}
	if slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { n := p.knownPart(arg); return (facts.Range{Lo: n, Hi: n}).Bits() > bits }) {
		return // The limit would fail at once.
	}
	for _, arg := range v.Args {
		known, assumed := p.Assumed[arg]
		if arg.Op == ir.Const || assumed && known <= bits || v.Op.Is(ir.Compares) && p.Shapes[arg].Uniform() {
			continue
		}
		if proved := p.Ranges.Of(arg).Bits(); proved <= bits {
			p.assume(arg, proved)
			continue
		}
		p.assume(arg, bits)
		p.Limits = append(p.Limits, region.Limit{Value: arg, Bounds: facts.Magnitude(bits), Before: v, Optional: optional})
		p.CounterBits = min(p.CounterBits, bits)
	}
}

// startsAnywhere reports whether a static integer may have more than 30 bits in the first iteration.
func (p *Analysis) startsAnywhere(v *ir.Value) bool {
	return region.Abs(p.knownPart(v)) >= 1<<30 || slices.ContainsFunc(facts.FormOf(v).Terms, func(t facts.Term) bool {
		return t.Value.Op != ir.Phi || t.Value.Block != p.Loop.Header || t.Value.Args[0].Op != ir.Const
	})
}

// knownPart is the constant part of a static address or 64-bit integer, as it is in the first iteration.
func (p *Analysis) knownPart(v *ir.Value) int64 {
	form := facts.FormOf(v)
	for _, t := range form.Terms {
		if t.Value.Op == ir.Phi && t.Value.Block == p.Loop.Header {
			form.Const += t.Scale * facts.FormOf(t.Value.Args[0]).Const
		}
	}
	return form.Const
}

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
	p.TruncationBits, _ = opt.BestMagnitude(p.Loop, operations, truncations, leastTruncationBits)
	p.Ranges, p.HasEvents, p.Speculates = facts.Ranges{}, true, true
	for _, v := range truncations {
		p.Guesses[v] = true
		p.assume(v, p.TruncationBits)
	}
}
