package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A pass of vector code does the loads of all its iterations, and then their
// stores. This file finds where that differs from doing them in turn.

// hazard is a stream of stores, and another stream that only run time can tell from it.
type hazard struct{ store, other *stream }

// mostLanes is the most iterations that one pass runs.
const mostLanes = 256

// mostHazards bounds the tests before a loop, whose number grows with the square of its streams.
const mostHazards = 1024

func (p *plan) findHazards() error {
	p.safeLanes, p.repeatable, p.unordered = mostLanes, true, true
	for i, s := range p.streams {
		for j, other := range p.streams {
			if s.stores && (!other.stores || i <= j) {
				if err := p.relate(s, other); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *plan) relate(s, other *stream) error {
	a, b := s.first(), other.first()
	touches := func(x *access) bool {
		return slices.ContainsFunc(other.members, func(y *access) bool {
			return !y.v.ReadOnly && (a.Root != b.Root || !x.Interleaves(y.Access))
		})
	}
	switch {
	case a.Root != b.Root && facts.DistinctRoots(a.Root, b.Root), !slices.ContainsFunc(s.members, touches):
	case s == other && s.uniform() && len(s.members) == 1:
	case s == other && s.varying:
		// Scattered stores go lane by lane, so those of one cell stay in order.
		if slices.ContainsFunc(s.members, func(x *access) bool { return x.cell != a.cell }) && s.hi-s.lo > elementSize(a) {
			return obstacleAt(a.v, "the stores of different iterations may overlap")
		}
		p.repeatable, p.unordered = false, false
	case a.Parallel(b.Form) && !s.dynamic && s.shape == other.shape:
		lanes, same, clean := p.conflicts(s, other)
		if p.safeLanes = min(p.safeLanes, lanes); lanes < 2 || !clean {
			return obstacleAt(a.v, "an iteration reads or overwrites what the one before has stored")
		}
		for _, pair := range same {
			pair[1].cell = pair[0].cell
		}
		p.repeatable = p.repeatable && s == other
		p.unordered = p.unordered && !s.leads(other)
	case (s.dynamic || other.dynamic) && a.Root == b.Root:
		return obstacleAt(b.v, "an iteration may read or overwrite what an earlier one has stored")
	case other.dynamic && !other.varying && !other.stores && !other.hasExtent() && s.static() && a.window != nil && p.mayGuess() &&
		(other.uniform() || b.window != nil):
		// The rows of a slice of slices are known only as an inner loop comes to them.
		for _, load := range other.members {
			p.watched[load.v] = append(p.watched[load.v], s)
		}
		p.eventful, p.repeatable, p.unordered = true, false, false
	case s.dynamic && !s.hasExtent() || other.dynamic && !other.hasExtent():
		return obstacleAt(b.v, "the slices may overlap, and cannot be compared before the loop; pass them as parameters")
	case len(p.hazards) == mostHazards:
		return obstacleAt(a.v, "more than %d pairs of its accesses need a test for overlap; split it into loops that store to fewer places", mostHazards)
	case a.Root == b.Root && other.uniform() && s.static() && s.step > 0 && p.mayGuess():
		// As in d[j] = min(d[j], d[k]+e[j]), where one iteration in the middle changes what all read.
		p.pivots, p.resumes = append(p.pivots, hazard{s, other}), true
	default:
		p.hazards = append(p.hazards, hazard{s, other})
		// Within one slice, stores that lead by many iterations are common, and must not end up in scalar code.
		p.unordered = p.unordered && a.Root != b.Root
	}
	return nil
}

// leads reports whether a later iteration of other may meet the stores of s, if they have one base and step.
func (s *stream) leads(other *stream) bool {
	above, below := s.hi > other.lo+abs(s.step), s.lo < other.hi-abs(s.step)
	return above && (s.step > 0 || other.stores) || below && (s.step < 0 || other.stores)
}

// elementSize is a number that divides the distance between any two addresses of a.
func elementSize(a *access) int64 {
	size := int64(0)
	for _, t := range a.Terms {
		for n := abs(t.Scale); n > 0; {
			size, n = n, size%n
		}
	}
	return size
}

// conflicts compares two streams of one step as if they had one base. It finds
// the most lanes that a pass may have; the pairs of a store and a later load of
// just the same bytes; and whether those are all that meet within an iteration.
func (p *plan) conflicts(s, other *stream) (lanes int, same [][2]*access, clean bool) {
	lanes, clean = mostLanes, true
	for _, x := range s.members {
		for _, y := range other.members {
			meets := func(later int) bool {
				at := y.Const + int64(later)*s.step
				return x.Const < at+y.Size && at < x.Const+x.Size
			}
			reach := abs(x.Const-y.Const) + x.Size + y.Size
			nearest := (abs(x.Const-y.Const) - x.Size - y.Size) / max(abs(s.step), 1)
			for later := int(min(max(nearest, 1), mostLanes)); later < lanes && int64(later)*abs(s.step) < reach; later++ {
				if meets(later) || other.stores && meets(-later) {
					lanes = later
				}
			}
			switch {
			case !meets(0), other.stores && x.cell == y.cell, !other.stores && !p.mayFollow(y, x):
			case !other.stores && x.Const == y.Const && x.cell.t == y.v.Type:
				same = append(same, [2]*access{x, y})
			default:
				clean = false
			}
		}
	}
	return lanes, same, clean
}

// separate builds the tests of one hazard: that vector code is safe, and that
// it may also run an iteration twice.
func (k *skeleton) separate(h hazard) (safe, apart *ir.Value) {
	b, s, other := k.b, h.store, h.other
	trusted := k.f.Trusted && s.first().Root != other.first().Root
	if s.dynamic || other.dynamic || s.step != other.step || s.packed || other.packed {
		if trusted {
			return b.Bool(true), b.Bool(true)
		}
		lo, hi := k.extent(s)
		otherLo, otherHi := k.extent(other)
		apart = b.Op(ir.Or, b.Op(ir.LessEqual, hi, otherLo), b.Op(ir.LessEqual, otherHi, lo))
		if other.stores || s.dynamic || !other.static() || s.step <= 0 || s.step > other.step || k.loadsAfter(s, other) {
			return apart, apart
		}
		// The stores trail the loads, as in a filter that works in place.
		trails := b.Op(ir.LessEqual, b.OpInt(ir.Add, lo, s.hi-s.lo), b.OpInt(ir.Add, otherLo, other.step))
		return b.Op(ir.Or, apart, trails), apart
	}

	distance := b.Op(ir.Sub, k.base(s), k.base(other))
	// misses tests that no store meets the other stream while that goes on from near to far bytes.
	misses := func(near, far *ir.Value) *ir.Value {
		if s.step < 0 {
			near, far = far, near
		}
		lo, hi := b.OpInt(ir.Add, near, other.lo-s.hi+1), b.OpInt(ir.Add, far, other.hi-s.lo)
		return b.Op(ir.LessEqual, b.Convert(ir.Uint64, b.Op(ir.Sub, hi, lo)), b.Convert(ir.Uint64, b.Op(ir.Sub, distance, lo)))
	}
	together := b.Int64(int64(k.widest()))
	if k.holdsTail() {
		together = b.Convert(ir.Int64, b.Get(k.total))
	}
	reach := b.OpInt(ir.Sub, facts.Times(b, together, s.step), s.step)
	apart = misses(b.Op(ir.Neg, reach), reach)
	switch {
	case trusted:
		return b.Bool(true), apart
	case other.stores:
		return apart, apart
	case k.loadsAfter(s, other):
		safe = misses(b.Int64(0), reach)
	default:
		safe = misses(b.Int64(s.step), reach)
	}
	lanes, same, clean := k.conflicts(s, other)
	if clean && len(same) == 0 && lanes >= k.widest() && (!k.holdsTail() || !s.leads(other)) && (s.hi-s.lo < abs(s.step) || len(s.members) > 1) {
		safe = b.Op(ir.Or, safe, b.OpInt(ir.Equal, distance, 0))
	}
	return safe, apart
}

// watch gives up if a Load meets what the pass will store to the streams.
func (it *iteration) watch(load *access, stores []*stream) {
	b := it.b
	// reach is the address of the lowest lane of a stream, less its constant, and how far the highest is from it.
	reach := func(a *access) (*ir.Value, int64) {
		span := a.stream.step * int64(it.lanes-1)
		return b.OpInt(ir.Add, b.Op(ir.Address, it.scalar(a.v.Args[0], a.v.Block)), min(span, 0)-a.Const), abs(span)
	}
	for _, s := range stores {
		from, read := reach(load)
		to, written := reach(s.first())
		gap := b.OpInt(ir.Add, b.Op(ir.Sub, from, to), load.Const+read+load.Size-s.lo-1)
		b.LeaveIf(b.OpInt(ir.Less, b.Convert(ir.Uint64, gap), read+load.Size+written+s.hi-s.lo-1), it.giveUp)
	}
}

// limitPivots ends vector code before a store reaches what every iteration reads.
func (k *skeleton) limitPivots(t *tally) {
	b := k.b
	for _, h := range k.pivots {
		distance := b.Op(ir.Sub, k.base(h.other), k.base(h.store))
		passed := b.OpInt(ir.LessEqual, distance, h.store.lo-h.other.hi)
		gap := b.Op(ir.Select, passed, b.Int64(1<<62), b.OpInt(ir.Add, distance, h.other.lo-h.store.hi))
		t.require(b.Op(ir.LessEqual, b.Int64(0), gap))
		t.count(gap, h.store.step, false)
	}
}

// loadsAfter reports whether a load of other may follow a store of s in one iteration.
func (p *plan) loadsAfter(s, other *stream) bool {
	return slices.ContainsFunc(s.members, func(x *access) bool {
		return slices.ContainsFunc(other.members, func(y *access) bool { return p.mayFollow(y, x) })
	})
}

func (p *plan) mayFollow(load, store *access) bool {
	return store.cell.repeats || p.before(store.v, load.v)
}

// base is the address of a stream in the first iteration, less its constant.
func (k *skeleton) base(s *stream) *ir.Value {
	a := s.first()
	return k.b.OpInt(ir.Sub, k.b.Op(ir.Address, k.first.at(a.v.Args[0])), a.Const)
}

// extent bounds the addresses that a stream reaches in the vector iterations.
func (k *skeleton) extent(s *stream) (lo, hi *ir.Value) {
	b := k.b
	if s.dynamic {
		lo = b.Op(ir.Address, s.first().Root)
		return lo, b.Op(ir.Add, lo, k.rootSize(s.first().Root))
	}
	lo = k.base(s)
	hi = b.Op(ir.Add, lo, facts.Times(b, b.OpInt(ir.Sub, b.Convert(ir.Int64, b.Get(k.total)), 1), s.step))
	if s.step < 0 {
		lo, hi = hi, lo
	}
	return b.OpInt(ir.Add, lo, s.lo), b.OpInt(ir.Add, hi, s.hi)
}

// rootSize is the number of bytes that the kernel can reach from a root that has an extent.
func (k *skeleton) rootSize(root *ir.Value) *ir.Value {
	if size, fixed := facts.FixedSize(root); fixed {
		return k.b.Int64(size)
	}
	p := k.f.Params[root.Int]
	length := p.Len
	for v := range k.f.Values {
		// Only a reslice reaches past the length, and that looks at the capacity.
		if v.Op == ir.Param && v.Int == p.Cap {
			length = p.Cap
		}
	}
	return facts.Times(k.b, ir.At(k.f.Entry()).Emit(ir.Param, ir.Int64.Scalar(), ir.Aux{Int: length}), int64(p.Size))
}
