package facts

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// BoundCarried finds ranges for the integers that a simple loop and those
// within it carry, from how often they repeat. Unlike other ranges, these do
// not hold in lanes that have left a loop.
func (rs Ranges) BoundCarried(l *ir.Loop) {
	trips := rs.boundCounters(l)
	// One may follow from another, as the greatest of running counts does.
	for range 2 {
		for _, phi := range l.Header.Phis() {
			if _, known := rs[phi]; known || phi.Type != ir.Int64.Scalar() {
				continue
			}
			trial := maps.Clone(rs) // what is found while the Phi is unknown must not be kept
			trial[phi] = Unknown
			g := trial.growth(l, phi, phi.Args[1], growthDepth)
			r := trial.Of(phi.Args[0]).Join(g.fresh)
			if g.step = g.step.Join(Range{}); g.step != (Range{}) {
				r = binary(ir.Add, phi.Kind(), r, binary(ir.Mul, phi.Kind(), g.step, trips))
			}
			if -tracked <= r.Lo && r.Hi <= tracked {
				rs[phi] = r
			}
		}
	}
	for _, inner := range l.Children {
		rs.BoundCarried(inner)
	}
}

// boundCounters finds ranges for the counters of l and the loops within it, and returns how often l repeats.
func (rs Ranges) boundCounters(l *ir.Loop) Range {
	counter, counted, trips := maps.Clone(rs).trips(l)
	if counter != nil {
		rs[counter] = counted
	}
	for _, inner := range l.Children {
		rs.boundCounters(inner)
	}
	return trips
}

// trips bounds how often a loop repeats, if it counts up to an invariant. It also gives that counter, and its range.
func (rs Ranges) trips(l *ir.Loop) (counter *ir.Value, counted, trips Range) {
	latch := l.Latch()
	if latch.Exit != ir.Branch || latch.Succs[0] != l.Header {
		return nil, Unknown, Unknown
	}
	test := latch.Controls[0]
	if test.Op != ir.Less && test.Op != ir.LessEqual || l.Contains(test.Args[1].Block) {
		return nil, Unknown, Unknown
	}
	for _, phi := range l.Header.Phis() {
		if step, _ := Step(phi); step <= 0 || step > 1<<20 || phi.Args[1] != test.Args[0] || phi.Kind() != ir.Int64 {
			continue
		}
		if start, bound := rs.Of(phi.Args[0]), rs.Of(test.Args[1]); start != Unknown && bound != Unknown {
			if test.Op == ir.Less {
				bound.Hi--
			}
			return phi, Range{start.Lo, max(start.Hi, bound.Hi)}, Range{0, max(bound.Hi-start.Lo, 0)}
		}
	}
	return nil, Unknown, Unknown
}

// growth says that a value is a Phi plus a step, or else a fresh number. Either range may be empty.
type growth struct{ step, fresh Range }

var empty = Range{Unknown.Hi, Unknown.Lo}

const growthDepth = 6

func (rs Ranges) growth(l *ir.Loop, phi, v *ir.Value, depth int) growth {
	g := growth{empty, empty}
	switch {
	case v == phi:
		g.step = Range{}
	case depth > 0 && v.Op == ir.Add:
		x, y := rs.growth(l, phi, v.Args[0], depth-1), rs.growth(l, phi, v.Args[1], depth-1)
		if x.step != empty && y.step != empty {
			return growth{Unknown, Unknown}
		}
		g = growth{sum(x.step, y.fresh).Join(sum(y.step, x.fresh)), sum(x.fresh, y.fresh)}
	case depth > 0 && (v.Op == ir.Select || v.Op == ir.Min || v.Op == ir.Max || v.Op == ir.Phi && isJoin(l, v.Block)):
		for _, arg := range v.Args {
			if arg.Kind() != ir.Bool {
				x := rs.growth(l, phi, arg, depth-1)
				g = growth{g.step.Join(x.step), g.fresh.Join(x.fresh)}
			}
		}
	case depth > 0 && v.Op == ir.Phi && slices.ContainsFunc(l.Children, func(inner *ir.Loop) bool { return inner.Header == v.Block }) && isExtreme(v):
		x, y := rs.growth(l, phi, v.Args[0], depth-1), rs.growth(l, phi, v.Args[1].Args[1], depth-1)
		g = growth{x.step.Join(y.step), x.fresh.Join(y.fresh)}
		if g.step.Join(Range{}) != (Range{}) {
			return growth{Unknown, Unknown}
		}
	default:
		g.fresh = rs.Of(v)
	}
	return g
}

// isExtreme reports whether a Phi of a header only takes the least or the greatest of itself and something else.
func isExtreme(phi *ir.Value) bool {
	next := phi.Args[1]
	return (next.Op == ir.Min || next.Op == ir.Max) && next.Args[0] == phi
}

// isJoin reports whether b lies in l itself, and is not its header.
func isJoin(l *ir.Loop, b *ir.Block) bool {
	return b != l.Header && l.Contains(b) && !slices.ContainsFunc(l.Children, func(inner *ir.Loop) bool { return inner.Contains(b) })
}

func sum(a, b Range) Range {
	if a == empty || b == empty {
		return empty
	}
	if r := binary(ir.Add, ir.Int64, a, b); -tracked <= r.Lo && r.Hi <= tracked {
		return r
	}
	return Unknown
}
