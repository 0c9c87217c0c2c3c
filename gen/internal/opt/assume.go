package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Go programs compute in int, though their numbers are mostly small. This file
// finds how small they must be for lanes of 32 bits to do.

// assumedBits is the magnitudes that are worth assuming, from the likeliest to hold.
var assumedBits = []int{30, 23, 20, 16, 15, 11}

// IsTruncation reports whether v converts a float to a 64-bit integer.
func IsTruncation(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Kind() == ir.Int64 && v.Args[0].Kind().IsFloat()
}

// Assume finds the greatest magnitude of the unknowns, of least bits or more,
// that lets the most operations run in 32-bit lanes. It returns those that do.
func Assume(operations, unknowns []*ir.Value, least int) (bits int, narrowed []*ir.Value) {
	bits = assumedBits[0]
	for _, n := range assumedBits {
		ranges := facts.Ranges{}
		for _, v := range unknowns {
			ranges[v] = facts.Magnitude(n)
		}
		fit := slices.DeleteFunc(slices.Clone(operations), func(v *ir.Value) bool { return !narrows(v) || !span(ranges, v).Fits(ir.Int32) })
		if n >= least && len(fit) > len(narrowed) {
			bits, narrowed = n, fit
		}
	}
	return bits, narrowed
}

// assumeSmall gives an innermost loop a copy that runs if its invariants are small, where that narrows its lanes.
func assumeSmall(f *ir.Func) (changed bool) {
	nest := f.SimplifyLoops()
	n := newNarrower(f, nest)
	type job struct {
		loop     *ir.Loop
		narrowed []*ir.Value
		bits     int
	}
	var jobs []job
	for _, l := range nest.All {
		if len(l.Children) > 0 || l.Header.Unlikely || size(l.Blocks...) > unswitchValues {
			continue
		}
		// One operation does not pay for a copy.
		if bits, narrowed := n.ifSmall(l); len(narrowed) > 1 && len(n.wideInvariants(l, narrowed)) > 0 && l.Sealable() {
			jobs = append(jobs, job{l, narrowed, bits})
		}
	}
	// Later loops come first, so no copying disturbs a loop that is yet to come.
	for _, j := range jobs {
		f.Seal(j.loop.Blocks)
		b := &ir.Builder{Block: j.loop.Preheader(), Pos: j.loop.Header.Pos}
		r, small, clamped := facts.Magnitude(j.bits), b.Bool(true), map[*ir.Value]*ir.Value{}
		for _, v := range n.wideInvariants(j.loop, j.narrowed) {
			clamped[v] = b.OpInt(ir.Max, b.OpInt(ir.Min, v, r.Hi), max(r.Lo, v.Kind().Min()))
			small = b.Op(ir.And, small, b.Op(ir.Equal, clamped[v], v))
		}
		c := Version(j.loop, small)
		for _, v := range j.narrowed {
			for i, arg := range v.Args {
				if clamped[arg] != nil {
					c.Of(v).Args[i] = clamped[arg]
				}
			}
		}
	}
	f.Clean()
	return len(jobs) > 0
}

// ifSmall is what [Assume] finds for the invariants of a loop, and the integers that it makes of floats.
func (n *narrower) ifSmall(l *ir.Loop) (bits int, narrowed []*ir.Value) {
	var wide, truncations []*ir.Value
	for v := range l.Values {
		switch {
		case IsTruncation(v):
			truncations = append(truncations, v)
		case narrows(v) && v.Op != ir.Phi && !v.Type.IsVector() && v.Args[len(v.Args)-1].Kind().Size() == 8 && n.isFed(v) &&
			!n.offsets[v.ID] && !span(n.ranges, v).Fits(ir.Int32) && n.readBits(v) > 32:
			wide = append(wide, v)
		}
	}
	return Assume(wide, append(n.wideInvariants(l, wide), truncations...), 0)
}

// wideInvariants is the operands of the operations that come from outside l, and may be great.
func (n *narrower) wideInvariants(l *ir.Loop, operations []*ir.Value) (found []*ir.Value) {
	for _, v := range operations {
		for _, arg := range data(v) {
			if !l.Contains(arg.Block) && arg.Op != ir.Const && !n.ranges.Of(arg).Fits(ir.Int16) && !slices.Contains(found, arg) {
				found = append(found, arg)
			}
		}
	}
	return found
}
