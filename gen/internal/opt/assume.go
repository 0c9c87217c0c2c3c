package opt

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Go programs compute in int, though their numbers are mostly small. This file
// finds how small they must be for lanes of 32 bits to do. It narrows nothing
// itself: it tests the numbers, and states their ranges in [ir.Assume].

// assumedBits is the magnitudes that are worth assuming, from the likeliest to hold.
var assumedBits = []int{30, 28, 23, 20, 16, 15, 14, 11}

// assumption is the bits that the magnitudes of some values have at most.
type assumption map[*ir.Value]int

func (a assumption) of(v *ir.Value) facts.Range {
	r := facts.Magnitude(a[v])
	return facts.Range{Lo: max(r.Lo, v.Kind().Min()), Hi: r.Hi}
}

// ranges is what follows for the values of a loop.
func (a assumption) ranges(l *ir.Loop) facts.Ranges {
	ranges := facts.Ranges{}
	for v := range a {
		ranges[v] = a.of(v)
	}
	ranges.BoundCarried(l)
	return ranges
}

// narrowed is the operations of l that 32-bit lanes can then do.
func (a assumption) narrowed(l *ir.Loop, operations []*ir.Value) []*ir.Value {
	ranges := a.ranges(l)
	return slices.DeleteFunc(slices.Clone(operations), func(v *ir.Value) bool { return !narrows(v) || !span(ranges, v).Fits(ir.Int32) })
}

// BestMagnitude finds the greatest magnitude of the unknowns, of least bits or more,
// that lets the most operations of l run in 32-bit lanes, and how many do.
func BestMagnitude(l *ir.Loop, operations, unknowns []*ir.Value, least int) (bits, narrowed int) {
	bits = assumedBits[0]
	for _, n := range assumedBits {
		if fit := len(assumeAlike(unknowns, n).narrowed(l, operations)); n >= least && fit > narrowed {
			bits, narrowed = n, fit
		}
	}
	return bits, narrowed
}

func assumeAlike(unknowns []*ir.Value, bits int) assumption {
	a := assumption{}
	for _, v := range unknowns {
		a[v] = bits
	}
	return a
}

// smallCopy is a loop that gains from a copy for small invariants.
type smallCopy struct {
	loop       *ir.Loop
	invariants []*ir.Value
	assumed    assumption
}

// mostUnknowns bounds the search for an assumption.
const mostUnknowns = 16

// assumeSmall gives a loop a copy that runs if its invariants are small, where that narrows its lanes.
func assumeSmall(f *ir.Func) (changed bool) {
	nest := f.SimplifyLoops()
	n := newNarrower(f, nest)
	var copies []smallCopy
	for _, l := range slices.Backward(nest.All) {
		within := func(c smallCopy) bool { return c.loop.Contains(l.Header) }
		if l.Header.Unlikely || size(l.Blocks...) > unswitchValues || slices.ContainsFunc(copies, within) {
			continue
		}
		if c, gains := n.ifSmall(l); gains && l.Sealable() {
			copies = append(copies, c)
		}
	}
	// Later loops come first, so no copying disturbs a loop that is yet to come.
	for _, c := range slices.Backward(copies) {
		c.build()
	}
	f.Clean()
	return len(copies) > 0
}

// build makes the copy, which sees each invariant through an Assume.
func (c smallCopy) build() {
	header := c.loop.Header
	header.Func.Seal(c.loop.Blocks)
	b := &ir.Builder{Block: c.loop.Preheader(), Pos: header.Pos}
	small, assumed := b.Bool(true), map[*ir.Value]*ir.Value{}
	for _, v := range c.invariants {
		r := c.assumed.of(v)
		assumed[v] = r.Assume(b, v)
		small = b.Op(ir.And, small, b.OpInt(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Sub, v, r.Lo)), r.Hi-r.Lo+1))
	}
	twin := Version(c.loop, small)
	for _, block := range c.loop.Blocks {
		block.Spare = true
		for _, v := range twin.Blocks[block].Values {
			for i, arg := range v.Args {
				v.Args[i] = cmp.Or(assumed[arg], arg)
			}
		}
	}
}

// dropAssumptions removes the Assumes, once no pass is left that asks for ranges.
func dropAssumptions(f *ir.Func) {
	f.Rewrite(func(_ *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.Assume {
			return v.Args[0]
		}
		return nil
	})
}

// ifSmall finds the least that must be assumed of the invariants of a loop to narrow the most.
func (n *narrower) ifSmall(l *ir.Loop) (c smallCopy, gains bool) {
	var wide, truncations, invariants []*ir.Value
	for v := range l.Values {
		if IsTruncation(v) {
			truncations = append(truncations, v)
		}
		if !narrows(v) || v.Type.IsVector() || v.Args[len(v.Args)-1].Kind().Size() < 8 {
			continue
		}
		if n.isData(v) && !n.indexes[v] && !n.totals[v] && !span(n.ranges, v).Fits(ir.Int32) && n.demanded.toCompute(v) > 32 {
			wide = append(wide, v)
		}
		for _, arg := range data(v) {
			if !l.Contains(arg.Block) && arg.Op != ir.Const && !n.ranges.Of(arg).Fits(ir.Int16) && !slices.Contains(invariants, arg) {
				invariants = append(invariants, arg)
			}
		}
	}
	// Comparisons alone are mostly tests of indices, which cost the same either way.
	if all(wide, func(v *ir.Value) bool { return v.Op.Is(ir.Compares) }) || len(invariants) > mostUnknowns {
		return c, false
	}
	bits, count := BestMagnitude(l, wide, slices.Concat(invariants, truncations), 0)
	// One operation does not pay for a copy.
	if count < len(assumeAlike(truncations, bits).narrowed(l, wide))+2 {
		return c, false
	}
	c = smallCopy{loop: l, assumed: assumeAlike(slices.Concat(invariants, truncations), bits)}
	for _, v := range invariants {
		weaker := maps.Clone(c.assumed)
		delete(weaker, v)
		for i := 0; len(weaker.narrowed(l, wide)) < count; i++ {
			weaker[v] = assumedBits[i]
		}
		if c.assumed = weaker; weaker[v] > 0 {
			c.invariants = append(c.invariants, v)
		}
	}
	return c, true
}
