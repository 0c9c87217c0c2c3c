package opt

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Go programs compute in int, though their numbers are mostly small. This file
// finds how small they must be for lanes of 32 bits to do.

// assumedBits is the magnitudes that are worth assuming, from the likeliest to hold.
var assumedBits = []int{30, 28, 23, 20, 16, 15, 14, 11}

// IsTruncation reports whether v converts a float to a 64-bit integer.
func IsTruncation(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Kind() == ir.Int64 && v.Args[0].Kind().IsFloat()
}

// assumption is the bits that the magnitudes of some values have at most.
type assumption map[*ir.Value]int

// ranges is what follows for the values of a loop.
func (a assumption) ranges(l *ir.Loop) facts.Ranges {
	ranges := facts.Ranges{}
	for v, bits := range a {
		r := facts.Magnitude(bits)
		ranges[v] = facts.Range{Lo: max(r.Lo, v.Kind().Min()), Hi: r.Hi}
	}
	ranges.BoundCarried(l)
	return ranges
}

// narrowed is the operations of l that 32-bit lanes can then do.
func (a assumption) narrowed(l *ir.Loop, operations []*ir.Value) []*ir.Value {
	ranges := a.ranges(l)
	return slices.DeleteFunc(slices.Clone(operations), func(v *ir.Value) bool { return !narrows(v) || !span(ranges, v).Fits(ir.Int32) })
}

// Assume finds the greatest magnitude of the unknowns, of least bits or more,
// that lets the most operations of l run in 32-bit lanes, and how many do.
func Assume(l *ir.Loop, operations, unknowns []*ir.Value, least int) (bits, narrowed int) {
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
	narrowed   []*ir.Value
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
	assumed := map[*ir.Block]assumption{}
	for _, c := range slices.Backward(copies) {
		assumed[c.build()] = c.assumed
	}
	if len(copies) == 0 {
		return false
	}
	f.Clean()
	n = newNarrower(f, f.SimplifyLoops())
	for _, l := range n.nest.All {
		a := assumption{}
		for v, bits := range assumed[l.Header] {
			a[v.Resolve()] = bits
		}
		if len(a) > 0 {
			n.ranges = a.ranges(l)
			n.blocks(l.Blocks)
		}
	}
	f.Clean()
	return true
}

// build makes the copy, and returns its header. Clamps show later passes what is assumed.
func (c smallCopy) build() *ir.Block {
	header := c.loop.Header
	header.Func.Seal(c.loop.Blocks)
	b := &ir.Builder{Block: c.loop.Preheader(), Pos: header.Pos}
	small, clamped := b.Bool(true), map[*ir.Value]*ir.Value{}
	for _, v := range c.invariants {
		r := facts.Magnitude(c.assumed[v])
		r.Lo = max(r.Lo, v.Kind().Min())
		clamped[v] = b.OpInt(ir.Max, b.OpInt(ir.Min, v, r.Hi), r.Lo)
		small = b.Op(ir.And, small, b.OpInt(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Sub, v, r.Lo)), r.Hi-r.Lo+1))
	}
	twin := Version(c.loop, small)
	for _, block := range c.loop.Blocks {
		block.Spare = true
	}
	for _, v := range c.narrowed {
		for i, arg := range v.Args {
			if clamped[arg] != nil && v.Op != ir.Phi {
				twin.Of(v).Args[i] = clamped[arg]
			}
		}
	}
	return twin.Blocks[header]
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
		if n.isFed(v) && !n.indexes[v.ID] && !n.totals[v] && !span(n.ranges, v).Fits(ir.Int32) && n.readBits(v) > 32 {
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
	bits, count := Assume(l, wide, slices.Concat(invariants, truncations), 0)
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
	c.narrowed = c.assumed.narrowed(l, wide)
	for _, v := range truncations {
		delete(c.assumed, v) // only a pass of vector code can test those
	}
	return c, true
}
