package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// No length bounds an access through an unsafe pointer, so a pass may touch only the
// pages that the source does. Stores are exact in any case. A load is speculative if it reads
// for lanes that are switched off, or that follow one which may leave the loop. It is
// still safe if it lies within one page, and the source reads one of its lanes.

// hasExtent reports whether the size of a stream's root is known, and bounds its accesses.
func (s *Stream) hasExtent() bool {
	return HasExtent(s.First().Root) && !slices.ContainsFunc(s.Members, func(a *Access) bool { return a.Value.Unbounded })
}

// findSpeculativeLoads finds the Unbounded loads that a pass must test first.
func (p *Analysis) findSpeculativeLoads() error {
	mayLeave := p.HasEvents
	for v := range p.Values {
		if !v.Unbounded || !v.Op.Is(ir.Reads) || p.RunsEarly(v) {
			continue
		}
		a := p.Accesses[v]
		switch masked := p.IsOptional(v.Block); {
		case a.Cell != nil && a.Cell.Repeats:
			return ObstacleAt(v, "an inner loop updates memory through an unsafe pointer")
		case mayLeave && (masked || a.Window == nil && !a.Stream.Uniform()):
			// Only the first lane is sure to be an iteration that the source runs.
			return ObstacleAt(v, "it reads through an unsafe pointer, which need not be valid in the iterations after an exit or a panic")
		case a.Stream.Uniform():
			p.Speculative[v] = mayLeave
		case a.Window != nil:
			// A window may be wider than this load, for the sake of another that is under a condition.
			p.Speculative[v] = mayLeave || slices.ContainsFunc(a.Stream.Members, func(other *Access) bool {
				return other.Window == a.Window && !p.Together(other.Value.Block, v.Block)
			}) || masked
			if p.Speculative[v] && !p.MayGuess() {
				return ObstacleAt(v, "it holds a reordered sum, and reads through an unsafe pointer under a condition")
			}
			p.HasEvents, p.Speculates = p.HasEvents || p.Speculative[v], p.Speculates || p.Speculative[v]
		}
	}
	return nil
}
