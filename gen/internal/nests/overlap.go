package nests

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file builds the tests that no two rows of the store share an element, and that no input is written.

// mostSortedRows is the rows whose addresses fit into the scratch memory, between two sentinels.
const mostSortedRows = scratchBytes/wordBytes - 2

const wordBytes = 8

// extent is the bytes that an access reaches, as offsets from its root or as addresses.
type extent struct{ start, end *ir.Value }

func (g *guard) extentOf(a *access) extent {
	return extent{g.extreme(a.offset, ir.Min), g.extreme(a.offset.shifted(a.size), ir.Max)}
}

func (g *guard) placed(e extent, root *ir.Value) extent {
	address := g.b.Op(ir.Address, root)
	return extent{g.b.Op(ir.Add, address, e.start), g.b.Op(ir.Add, address, e.end)}
}

// requireDisjoint tests that two extents do not meet.
func (g *guard) requireDisjoint(x, y extent) {
	g.requireEither(g.b.Op(ir.LessEqual, x.end, y.start), func() { g.require(g.b.Op(ir.LessEqual, y.end, x.start)) })
}

// mayBeVouchedFor reports whether a load may count as read-only once the guard has shown that for its nest.
// No pass moves it out past the guard, unless its memory is always readable.
func (a *access) mayBeVouchedFor() bool {
	return !facts.Access{Form: facts.Form{Root: a.root}, Size: 1}.AlwaysReadable()
}

func (w *writer) requireApart() {
	var requireFree func(extent)
	if w.store.row == nil {
		requireFree = w.flatStore()
	} else {
		rows, written := w.written()
		requireFree = w.sortRows(w.memory, rows, written, func(turn *ir.Value) *ir.Value { return w.loadHeader(w.store.row, turn) })
	}
	for _, input := range w.inputs {
		w.eachExtent(input, requireFree)
	}
	w.settle()
}

// eachExtent builds a test for the addresses that an access reaches, in each of its rows if it has several.
func (g *guard) eachExtent(a *access, test func(extent)) {
	if e := g.extentOf(a); a.row == nil {
		test(g.placed(e, g.known(a.root)))
	} else {
		g.scan(g.b.Int64(0), g.count(a.row.levels().single()), func(turn *ir.Value) { test(g.placed(e, g.loadHeader(a.row, turn))) })
	}
}

// written is the rows of the store that must not meet, and the bytes of the first row that the nest may reach.
func (w *writer) written() (rows span, bytes extent) {
	b, columns := w.b, span{w.b.Int64(-w.before), w.count(w.columns)}
	if rows = (span{b.Int64(0), b.Int64(1)}); w.rows != none {
		rows = span{b.Int64(-w.above), b.OpInt(ir.Add, w.count(w.rows), w.below)}
	}
	if m := w.mirror; m != nil {
		rows, columns = w.joined(rows, columns, m.shift), w.joined(columns, rows, -m.shift)
	}
	// With a slice of slices, the offset within a row may change from row to row too.
	first := w.store.offset.substitute(w.columns, affine{})
	if w.store.row == nil && w.rows != none {
		first = first.substitute(w.rows, affine{})
	}
	return rows, extent{
		b.Op(ir.Add, w.extreme(first, ir.Min), b.OpInt(ir.Mul, columns.from, w.store.size)),
		b.Op(ir.Add, w.extreme(first, ir.Max), b.OpInt(ir.Mul, columns.to, w.store.size)),
	}
}

// joined is the least span that holds one, and another that is shifted.
func (g *guard) joined(s, other span, shift int64) span {
	return span{g.b.Op(ir.Min, s.from, g.b.OpInt(ir.Add, other.from, shift)), g.b.Op(ir.Max, s.to, g.b.OpInt(ir.Add, other.to, shift))}
}

// flatStore tests the rows of a store with one root. Its result tests that an extent lies outside them.
func (w *writer) flatStore() func(extent) {
	b, whole := w.b, w.extentOf(w.store)
	if w.rows != none {
		_, row := w.written()
		w.require(b.Op(ir.LessEqual, b.Op(ir.Sub, row.end, row.start), w.magnitude(w.number(w.store.offset.strides[w.rows]))))
	}
	whole.start = b.OpInt(ir.Sub, whole.start, w.before*w.store.size)
	if w.mirror != nil {
		copies := w.extentOf(w.mirror.access)
		whole = extent{b.Op(ir.Min, whole.start, copies.start), b.Op(ir.Max, whole.end, copies.end)}
	}
	whole = w.placed(whole, w.known(w.store.root))
	return func(e extent) { w.requireDisjoint(whole, e) }
}

func (g *guard) magnitude(x *ir.Value) *ir.Value {
	return g.b.Op(ir.Max, x, g.b.Op(ir.Neg, x))
}

// sortRows is flatStore for a slice of slices. Its rows may lie anywhere, and between those of the inputs, so their
// addresses are sorted. An allocator hands them out in long runs, which makes an insertion sort quick, and a search
// from the last place too. If they take more steps than the nest is worth, the test fails.
func (g *guard) sortRows(memory *ir.Symbol, rows span, written extent, root func(turn *ir.Value) *ir.Value) func(extent) {
	b := g.b
	end := b.OpInt(ir.Add, b.Op(ir.Sub, rows.to, rows.from), 1)
	g.require(b.OpInt(ir.LessEqual, end, mostSortedRows+1))
	sorted := scratchAt(b, memory)
	length := b.Op(ir.Sub, written.end, written.start)
	slot := func(i *ir.Value, offset int64) *ir.Value {
		return b.Op(ir.AddPtr, sorted, b.OpInt(ir.Mul, b.OpInt(ir.Add, i, offset), wordBytes))
	}
	start := func(i *ir.Value, offset int64) *ir.Value { return b.Typed(ir.Load, ir.Int64.Scalar(), slot(i, offset)) }
	b.Op(ir.Store, sorted, b.Int64(-huge))
	b.Op(ir.Store, slot(end, 0), b.Int64(huge))

	const iterationsPerStep = 4
	cursor, budget := b.NewVar(b.Int64(0)), b.NewVar(g.iterations())
	moveWhile := func(step int64, cond func(i *ir.Value) *ir.Value, body func(i *ir.Value)) {
		b.If(cond(b.Get(cursor)), func() {
			finish(b.Repeat(func() *ir.Value {
				body(b.Get(cursor))
				b.Set(cursor, b.OpInt(ir.Add, b.Get(cursor), step))
				b.Set(budget, b.OpInt(ir.Sub, b.Get(budget), iterationsPerStep))
				return cond(b.Get(cursor))
			}), true)
			g.requireAtLeast(b.Get(budget), 0)
		})
	}
	g.scan(rows.from, rows.to, func(turn *ir.Value) {
		x := g.placed(written, root(turn)).start
		b.Set(cursor, b.Op(ir.Sub, turn, rows.from))
		moveWhile(-1, func(i *ir.Value) *ir.Value { return b.Op(ir.Less, x, start(i, 0)) }, func(i *ir.Value) { b.Op(ir.Store, slot(i, 1), start(i, 0)) })
		b.Op(ir.Store, slot(b.Get(cursor), 1), x)
	})
	g.scan(b.Int64(1), end, func(i *ir.Value) { g.require(b.Op(ir.LessEqual, b.Op(ir.Add, start(i, 0), length), start(i, 1))) })
	return func(e extent) {
		// Only the last row that starts before the extent's end needs a test.
		moveWhile(-1, func(i *ir.Value) *ir.Value { return b.Op(ir.LessEqual, e.end, start(i, 0)) }, func(*ir.Value) {})
		moveWhile(1, func(i *ir.Value) *ir.Value { return b.Op(ir.Less, start(i, 1), e.end) }, func(*ir.Value) {})
		g.require(b.Op(ir.LessEqual, b.Op(ir.Add, start(b.Get(cursor), 0), length), e.start))
	}
}
