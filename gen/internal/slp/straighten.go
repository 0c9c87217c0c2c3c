package slp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file makes one block of a loop or a function, by unrolling the loops within it.

// Bounds on an inner loop, and on the values of the block.
const (
	mostTrips  = 32
	mostValues = 3000
)

// isCandidate is a quick test that a loop may become one block with something to pack. The nil loop stands for the function.
func isCandidate(f *ir.Func, nest *ir.Nest, l *ir.Loop, count int) bool {
	if l != nil && !isFree(l) {
		return false
	}
	trips := map[*ir.Loop]int{}
	for _, inner := range nest.All {
		if inner != l && l.Contains(inner.Header) {
			n, isKnown := facts.ConstantTrips(inner, mostTrips)
			if trips[inner] = max(n, count); !isKnown && count == 0 || !isFree(inner) {
				return false
			}
		}
	}
	size, stores, variables := 0, 0, 0
	for v := range f.Values {
		if !l.Contains(v.Block) {
			continue
		}
		if v.HasVectors() {
			return false
		}
		copies := 1
		for inner := nest.Of(v.Block); inner != l && copies <= mostValues; inner = inner.Parent {
			copies *= trips[inner]
		}
		size, stores = size+copies, stores+terse.If(v.Op == ir.Store, copies, 0)
		if l != nil && v.Op == ir.Phi && v.Block == l.Header {
			_, counts := facts.Step(v)
			variables += terse.If(counts, 0, 1)
		}
	}
	return size <= mostValues && (stores > 1 || variables > 1)
}

// isFree reports whether nothing has been asked of a loop that packing would undo.
func isFree(l *ir.Loop) bool {
	return !l.Header.Unlikely && !l.Header.Vectorize && len(l.Reordered()) == 0
}

// straighten unrolls the loops within the one with a header, or all if that is nil. With a count, it does so in a copy.
// It starts a version of what is left, or else is nil.
func straighten(f *ir.Func, header *ir.Block, count int) *fastpath.Path {
	if count > 0 {
		if header = copyForCount(f.SimplifyLoops().Of(header), count); header == nil {
			return nil
		}
	}
	for {
		nest := f.SimplifyLoops()
		var l *ir.Loop
		if header != nil {
			if l = nest.Of(header); l == nil || l.Header != header {
				return nil
			}
		}
		i := slices.IndexFunc(nest.All, func(inner *ir.Loop) bool { return inner != l && l.Contains(inner.Header) })
		switch {
		case i < 0 && l != nil:
			return fastpath.ForLoop(l)
		case i < 0:
			return fastpath.ForBlock(slices.MaxFunc(f.Blocks, func(a, b *ir.Block) int { return len(a.Values) - len(b.Values) }))
		}
		trips, isKnown := facts.ConstantTrips(nest.All[i], mostTrips)
		if !isKnown || !nest.All[i].Sealable() {
			return nil
		}
		opt.Unroll(nest.All[i], trips)
		f.Clean()
		pass.Must(f, opt.Unrolled)
	}
}
