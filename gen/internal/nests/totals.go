package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/recipe"
)

// The lengths of the rows for which it pays to keep partial totals from one row to the next.
const leastTotalledRow, mostTotalledRow = 4, 64

// totalling is a nest that stores nothing, and leaves integer totals of all its iterations, as in comparing
// two blocks of pixels. The vectoriser would test the bounds of each row, and fold the lanes after each.
type totalling struct {
	*nest
	totals []total
	width  int // the most lanes of a step along a row
}

// total is a variable that every level carries.
type total struct{ start, term, next *ir.Value }

// asTotalling describes such a nest, or returns nil.
func asTotalling(n *nest, traits target.Traits) *totalling {
	t, inner := &totalling{nest: n, width: mostTotalledRow}, n.innermost()
	for _, phi := range n.levels[inner].carried {
		sum := total{phi.Args[0], n.termOf(phi), phi.Args[1]}
		for _, l := range slices.Backward(n.levels[:inner]) {
			if len(l.carried) != len(n.levels[inner].carried) || !slices.Contains(l.carried, sum.start) || n.resolve(sum.start.Args[1]) != sum.next {
				return nil
			}
			sum.start = sum.start.Args[0]
		}
		if t.totals = append(t.totals, sum); sum.term == nil {
			return nil
		}
	}
	for _, a := range n.accesses {
		if a.Op == ir.Store || a.leaps(inner) {
			return nil
		}
		if a.steps(inner, 1) {
			t.width = min(t.width, traits.VectorBytes/int(a.size))
		}
	}
	count, isConst := n.levels[inner].constantCount()
	if !isConst {
		t.width = min(t.width, 2*leastColumns)
	}
	isOther := func(v *ir.Value) bool {
		return !slices.ContainsFunc(t.totals, func(sum total) bool { return sum.next == n.resolve(v) })
	}
	if t.totals == nil || n.mark != nil || n.hasTriangle() || !n.isLight() || isConst && (count < leastTotalledRow || count > mostTotalledRow) || slices.ContainsFunc(n.results(), isOther) {
		return nil
	}
	return t
}

// sumsBytes reports whether the terms are bytes that are added in groups. Lanes that each ran the whole nest would have to extend them.
func (t *totalling) sumsBytes() bool {
	return !slices.ContainsFunc(t.totals, func(sum total) bool {
		return sum.next.Op != ir.Add || sum.next.Kind().Size() < 4 || opt.Exact(facts.Ranges{}, sum.term).Kind().Size() > 1
	})
}

func (t *totalling) beats(plain decisions) bool { return t.keepsLanes(plain) || t.sumsBytes() }

func (t *totalling) change() Change {
	return t.describe(Totalled, t.innermost(), t.steps()[0], 1)
}

// steps is the lanes of the steps along a row, from the widest. Those of a row with a constant length cover it.
func (t *totalling) steps() (widths []int) {
	count, isConst := t.levels[t.innermost()].constantCount()
	for width := t.width; width >= min(leastTotalledRow, t.width); width /= 2 {
		if !isConst {
			widths = append(widths, width)
		}
		for ; isConst && count >= int64(width); count -= int64(width) {
			widths = append(widths, width)
		}
	}
	return widths
}

// totalWriter builds the new form of a totalling nest.
type totalWriter struct {
	*totalling
	*guard
	ranges   facts.Ranges
	partials []partial // in the order of their first use
	start    *ir.Block // where they are cleared
}

// partial is a part of a total, in a scalar or in the lanes of a vector.
type partial struct {
	total
	*ir.Var
}

func (t *totalling) write(*ir.Symbol) (last, columns *ir.Block) {
	old := t.levels[0]
	old.Latch().SplitEdge(old.Latch().Succs[1])
	results := old.Header.Func.Seal(old.Blocks)
	w := &totalWriter{totalling: t, guard: newGuard(t.nest), ranges: facts.Ranges{}}
	b, count := w.b, w.count(t.innermost())
	w.requireBelow(b.OpInt(ir.Sub, count, leastTotalledRow), mostTotalledRow-leastTotalledRow+1)
	w.establishAll()
	w.start = b.Block
	b.Enter(b.NewBlock())
	w.loops(0, turns{})
	for _, sum := range t.totals {
		x := sum.start
		for _, p := range w.partials {
			if part := b.Get(p.Var); p.total == sum && part.Type.IsVector() {
				x = b.Op(sum.next.Op, x, b.Convert(x.Kind(), b.Reduce(sum.next.Op, part)))
			} else if p.total == sum {
				x = b.Op(sum.next.Op, x, part)
			}
		}
		for v := range old.Values {
			if results[v] != nil && t.resolve(v) == sum.next {
				b.Set(results[v], x)
			}
		}
	}
	w.leave()
	return w.last, nil
}

// unrolledRows is how many rows of a constant length run in one turn, if that divides their number.
const unrolledRows = 4

func (w *totalWriter) loops(level int, at turns) {
	t, b := w.totalling, w.b
	if level == t.innermost() {
		w.row(at)
		return
	}
	rows, isConst := t.levels[level].constantCount()
	_, isStraight := t.levels[level+1].constantCount()
	step := terse.If(isConst && isStraight && level+1 == t.innermost() && rows%unrolledRows == 0, unrolledRows, 1)
	b.Pos = t.levels[level].Header.Pos
	finish(w.repeat(span{b.Int64(0), w.count(level)}, step, func(turn *ir.Value) {
		for i := range step {
			w.loops(level+1, at.with(level, b.OpInt(ir.Add, turn, int64(i))))
		}
	}), false)
}

func (w *totalWriter) row(at turns) {
	b, inner := w.b, w.totalling.innermost()
	count, done := w.count(inner), b.Int64(0)
	add := func(turn *ir.Value, lanes int) {
		it := &iteration{guard: w.guard, at: at.with(inner, turn), lanes: lanes, along: inner, values: map[*ir.Value]*ir.Value{}, unanchored: allLevels}
		for _, sum := range w.totals {
			w.add(sum, w.addend(it, sum))
		}
	}
	loop := func(to *ir.Value, lanes int) {
		b.If(b.Op(ir.Less, done, to), func() {
			finish(w.repeat(span{done, to}, max(lanes, 1), func(turn *ir.Value) { add(turn, lanes) }), true)
		})
		done = to
	}
	_, isConst := w.guard.levels[inner].constantCount()
	for i, lanes := range w.steps() {
		switch to := b.OpInt(ir.And, count, int64(-lanes)); {
		case isConst:
			add(done, lanes)
			done = b.OpInt(ir.Add, done, int64(lanes))
		case i == 0:
			loop(to, lanes)
		default:
			b.If(b.Op(ir.Less, done, to), func() { add(done, lanes) })
			done = to
		}
	}
	loop(count, 0)
}

// addend is lanes that combine to the same as the terms of an iteration.
func (w *totalWriter) addend(it *iteration, sum total) *ir.Value {
	if sum.next.Op != ir.Add || it.lanes == 0 {
		return it.vector(sum.term)
	}
	b, term := w.b, opt.Exact(w.ranges, sum.term)
	addends := recipe.Addends{B: b, Kind: sum.next.Kind()}
	if x, y, small := recipe.SmallFactors(w.ranges, term); small != ir.Void {
		if products := addends.OfProducts(b.Convert(small, it.vector(x)), b.Convert(small, it.vector(y)), w.ranges.Of(term)); products != nil {
			return products
		}
	}
	return addends.Of(it.vector(term))
}

func (w *totalWriter) add(sum total, x *ir.Value) {
	i := slices.IndexFunc(w.partials, func(p partial) bool { return p.total == sum && p.Type == x.Type })
	if i < 0 {
		start := ir.At(w.start)
		i, w.partials = len(w.partials), append(w.partials, partial{sum, start.NewVar(start.Identity(sum.next.Op, x.Type))})
	}
	w.b.Set(w.partials[i].Var, w.b.Op(sum.next.Op, w.b.Get(w.partials[i].Var), x))
}
