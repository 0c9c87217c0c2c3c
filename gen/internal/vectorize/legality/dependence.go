package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A pass of vector code does the loads of all its iterations, and then their
// stores. This file finds where that differs from doing them in turn.

// AliasCheck is a stream of stores, and another stream that only run time can tell from it.
type AliasCheck struct{ Store, Other *Stream }

// Dependence is a load of what a store has written so many iterations earlier.
type Dependence struct {
	Store, Load *ir.Value
	Distance    int
}

// MostLanes is the most iterations that one pass runs.
const MostLanes = 256

const readsEarlierStore = "an iteration may read or overwrite what an earlier one has stored"

// mostAliasChecks bounds the tests before a loop, whose number grows with the square of its streams.
const mostAliasChecks = 1024

func (p *Analysis) findDependences() error {
	p.SafeLanes, p.Repeatable, p.Unordered = MostLanes, true, true
	for i, s := range p.Streams {
		for j, other := range p.Streams {
			if s.Stores && (!other.Stores || i <= j) {
				if err := p.relate(s, other); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *Analysis) relate(s, other *Stream) error {
	a, b := s.First(), other.First()
	touches := func(x *Access) bool {
		return slices.ContainsFunc(other.Members, func(y *Access) bool {
			return !y.Value.ReadOnly && (a.Root != b.Root || !x.Interleaves(y.Access))
		})
	}
	switch {
	case a.Root != b.Root && facts.DistinctRoots(a.Root, b.Root), !slices.ContainsFunc(s.Members, touches):
	case s == other && s.Uniform() && (len(s.Members) == 1 || p.IsSync(a.Value)):
	case s.Updates && other.Updates && a.Root == b.Root:
		p.Repeatable, p.Unordered = false, false
	case s == other && s.Varying:
		// Scattered stores go lane by lane, so those of one cell stay in order.
		if slices.ContainsFunc(s.Members, func(x *Access) bool { return x.Cell != a.Cell }) && s.Hi-s.Lo > elementSize(a) {
			return ObstacleAt(a.Value, "the stores of different iterations may overlap")
		}
		p.Repeatable, p.Unordered = false, false
	case a.Parallel(b.Form) && !s.Dynamic && s.Shape == other.Shape:
		lanes, same, clean := p.Conflicts(s, other)
		if !clean {
			return ObstacleAt(a.Value, "one iteration stores a part of what it also reads or writes whole; copy the element to a variable, and store it once")
		}
		if lanes < MostLanes && p.forwards(s, other) {
			lanes = MostLanes
		}
		if p.SafeLanes = min(p.SafeLanes, lanes); lanes < 2 {
			return ObstacleAt(a.Value, "an iteration reads or overwrites what the one before has stored")
		}
		if lanes < MostLanes && !other.Stores {
			p.Dependences = append(p.Dependences, Dependence{a.Value, terse.If(s.Step > 0, b, other.Members[len(other.Members)-1]).Value, lanes})
		}
		for _, pair := range same {
			pair[1].Cell = pair[0].Cell
		}
		p.Repeatable = p.Repeatable && s == other
		p.Unordered = p.Unordered && !s.Leads(other)
	case (s.Dynamic || other.Dynamic) && a.Root == b.Root:
		return ObstacleAt(b.Value, readsEarlierStore)
	case other.Dynamic && !other.Varying && !other.Stores && !other.hasExtent() && s.Static() && a.Window != nil && p.MayGuess() &&
		(other.Uniform() || b.Window != nil):
		// The rows of a slice of slices are known only as an inner loop comes to them.
		for _, load := range other.Members {
			p.Watched[load.Value] = append(p.Watched[load.Value], s)
		}
		p.HasEvents, p.Repeatable, p.Unordered = true, false, false
	case s.Dynamic && !s.isBounded() || other.Dynamic && !other.isBounded():
		return ObstacleAt(b.Value, "the slices may overlap, and cannot be compared before the loop; pass them as parameters")
	case len(p.AliasChecks) == mostAliasChecks:
		return ObstacleAt(a.Value, "more than %d pairs of its accesses need a test for overlap; split it into loops that store to fewer places", mostAliasChecks)
	case a.Root == b.Root && other.Uniform() && s.Static() && s.Step > 0 && p.MayGuess():
		// As in d[j] = min(d[j], d[k]+e[j]), where one iteration in the middle changes what all read.
		p.InvariantLoads, p.Speculates = append(p.InvariantLoads, AliasCheck{s, other}), true
	default:
		h := AliasCheck{s, other}
		p.AliasChecks = append(p.AliasChecks, h)
		p.Speculates = p.Speculates || p.RunsUpTo(h) || p.Crosses(h)
		// Within one slice, stores that lead by many iterations are common, and must not end up in scalar code.
		p.Unordered = p.Unordered && a.Root != b.Root
	}
	return nil
}

// Leads reports whether a later iteration of other may meet the stores of s, if they have one base and step.
func (s *Stream) Leads(other *Stream) bool {
	above, below := s.Hi > other.Lo+region.Abs(s.Step), s.Lo < other.Hi-region.Abs(s.Step)
	return above && (s.Step > 0 || other.Stores) || below && (s.Step < 0 || other.Stores)
}

// elementSize is a number that divides the distance between any two addresses of a.
func elementSize(a *Access) int64 {
	size := int64(0)
	for _, t := range a.Terms {
		for n := region.Abs(t.Scale); n > 0; {
			size, n = n, size%n
		}
	}
	return size
}

// Conflicts compares two streams of one step as if they had one base. It finds
// the most lanes that a pass may have; the pairs of a store and a later load of
// just the same bytes; and whether those are all that meet within an iteration.
func (p *Analysis) Conflicts(s, other *Stream) (lanes int, same [][2]*Access, clean bool) {
	lanes, clean = MostLanes, true
	for _, x := range s.Members {
		for _, y := range other.Members {
			meets := func(later int) bool {
				at := y.Const + int64(later)*s.Step
				return x.Const < at+y.Size && at < x.Const+x.Size
			}
			reach := region.Abs(x.Const-y.Const) + x.Size + y.Size
			nearest := (region.Abs(x.Const-y.Const) - x.Size - y.Size) / max(region.Abs(s.Step), 1)
			for later := int(min(max(nearest, 1), MostLanes)); later < lanes && int64(later)*region.Abs(s.Step) < reach; later++ {
				if meets(later) || other.Stores && meets(-later) {
					lanes = later
				}
			}
			switch {
			case !meets(0), other.Stores && x.Cell == y.Cell, !other.Stores && !p.mayFollow(y, x):
			case !other.Stores && x.Const == y.Const && x.Cell.Type == y.Value.Type:
				same = append(same, [2]*Access{x, y})
			default:
				clean = false
			}
		}
	}
	return lanes, same, clean
}

// LoadsAfter reports whether a load of other may follow a store of s in one iteration.
func (p *Analysis) LoadsAfter(s, other *Stream) bool {
	return slices.ContainsFunc(s.Members, func(x *Access) bool {
		return slices.ContainsFunc(other.Members, func(y *Access) bool { return p.mayFollow(y, x) })
	})
}

func (p *Analysis) mayFollow(load, store *Access) bool {
	return store.Cell.Repeats || p.Before(store.Value, load.Value)
}

// RunsUpTo reports whether vector code stops where a filter's stores might reach another stream, and then tests
// again. The test must allow for every element to be kept, though the destination is often too small for that.
func (p *Analysis) RunsUpTo(h AliasCheck) bool {
	return p.MayGuess() && !h.TakeTurns() && (h.Store.Packed && !p.MayTrail(h) || h.Other.Packed)
}

// Crosses reports whether stores and loads run through one slice from opposite ends, as in "a[i] = a[n-1-i]". Vector
// code then stops where they meet, and starts again beyond. A loop that swaps the ends stops there by itself.
// A cursor and a stream that run towards each other are treated so too.
func (p *Analysis) Crosses(h AliasCheck) bool {
	s, other := h.Store, h.Other
	swaps := slices.ContainsFunc(p.Cells, func(c *Cell) bool { return c.Parallel(other.First().Form) })
	closes := s.Static() && other.Static() && s.First().Root == other.First().Root && !swaps || (s.Packed || other.Packed) && !s.Dynamic && !other.Dynamic
	return p.MayGuess() && s.Step*other.Step < 0 && closes && !h.TakeTurns()
}

// MayTrail reports whether it is enough that the stores start no later than the loads, as in a filter that works in place.
func (p *Analysis) MayTrail(h AliasCheck) bool {
	s, other := h.Store, h.Other
	return !other.Stores && !s.Dynamic && other.Static() && 0 < s.Step && s.Step <= other.Step && !p.LoadsAfter(s, other)
}

// TakeTurns reports whether two cursors run in opposite directions, and no iteration moves both, as in a partition.
func (h AliasCheck) TakeTurns() bool {
	x, y := h.Store.First().Value.Block, h.Other.First().Value.Block
	liesIn := func(s *Stream, b *ir.Block) bool {
		return s.Packed && !s.Dynamic && !slices.ContainsFunc(s.Members, func(a *Access) bool { return a.Value.Block != b })
	}
	return h.Store.Step == -h.Other.Step && liesIn(h.Store, x) && liesIn(h.Other, y) && x != y && len(x.Preds) == 1 && slices.Equal(x.Preds, y.Preds)
}
