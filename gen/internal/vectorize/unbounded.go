package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// No length bounds an access through an unsafe pointer, so a pass may touch only the
// pages that the source does. Stores are exact in any case. A load is speculative if it reads
// for lanes that are switched off, or that follow one which may leave the loop. It is
// still safe if it lies within one page, and the source reads one of its lanes.

// hasExtent reports whether the size of a stream's root is known, and bounds its accesses.
func (s *stream) hasExtent() bool {
	return hasExtent(s.first().Root) && !slices.ContainsFunc(s.members, func(a *access) bool { return a.v.Unbounded })
}

// findSpeculativeLoads finds the Unbounded loads that a pass must test first.
func (p *plan) findSpeculativeLoads() error {
	mayLeave := p.eventful
	for v := range p.values {
		if !v.Unbounded || !v.Op.Is(ir.Reads) || p.runsEarly(v) {
			continue
		}
		a := p.accesses[v]
		switch masked := p.isOptional(v.Block); {
		case a.cell != nil && a.cell.repeats:
			return obstacleAt(v, "an inner loop updates memory through an unsafe pointer")
		case mayLeave && (masked || a.window == nil && !a.stream.uniform()):
			// Only the first lane is sure to be an iteration that the source runs.
			return obstacleAt(v, "it reads through an unsafe pointer, which need not be valid in the iterations after an exit or a panic")
		case a.stream.uniform():
			p.speculative[v] = mayLeave
		case a.window != nil:
			// A window may be wider than this load, for the sake of another that is under a condition.
			p.speculative[v] = mayLeave || slices.ContainsFunc(a.stream.members, func(other *access) bool {
				return other.window == a.window && !p.together(other.v.Block, v.Block)
			}) || masked
			if p.speculative[v] && !p.mayGuess() {
				return obstacleAt(v, "it holds a reordered sum, and reads through an unsafe pointer under a condition")
			}
			p.eventful, p.resumes = p.eventful || p.speculative[v], p.resumes || p.speculative[v]
		}
	}
	return nil
}

// guardLoad gives up unless a speculative load is safe.
func (it *iteration) guardLoad(a *access) {
	b, w := it.b, a.window
	it.testEvents(false)
	if w == nil {
		return
	}
	size := int64(it.lanes-1)*abs(a.stream.step) + w.hi - w.lo
	offset := b.OpInt(ir.And, b.Op(ir.Address, it.windowAddress(a, w)), leastPage-1)
	b.LeaveIf(b.Op(ir.Less, b.Int64(leastPage-size), offset), it.giveUp)
}

// idleIndices is what the lanes that are switched off gather from. The start of a slice
// is valid if any element is, but an unsafe pointer only where a live lane reads.
func (w *widener) idleIndices(load, indices *ir.Value) *ir.Value {
	b, mask := w.b, w.masks[load.Block]
	if !load.Unbounded || mask == nil {
		return b.Const(indices.Type, 0)
	}
	first := b.Op(ir.First, w.spread(mask, indices.Type))
	return b.Op(ir.Permute, indices, b.Splat(b.Convert(indices.Kind().Unsigned(), first), w.lanes))
}
