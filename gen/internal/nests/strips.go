package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// strip is some columns side by side, one in each lane. The last strip steps back so that it is whole.
type strip struct {
	at    turns
	width int
	fresh span // the columns that no earlier strip has had
}

// strips builds a loop over the strips that start within a span of columns.
func (w *writer) strips(at turns, columns span, width int, body func(strip)) {
	b := w.b
	w.loopIfAny(w.columns, columns, width, func(from *ir.Value) {
		first := b.Op(ir.Min, from, b.OpInt(ir.Sub, w.count(w.columns), int64(width)))
		body(strip{at.with(w.columns, first), width, span{from, b.OpInt(ir.Add, first, int64(width))}})
	})
}

// writeFresh stores the fresh columns of a strip. The others may be stored again if they come out the same.
func (w *writer) writeFresh(e *element, fresh span) {
	if w.readsOld || w.hasTriangle() {
		e.writeSome(fresh)
	} else {
		e.write()
	}
}

// leastGroup is the turns that a loop which transposes runs at a time, so that looping costs it little.
const leastGroup = 4

// sweep builds loops that give body the element of a strip for each turn of a level. Where a
// load has those turns side by side, it loads a block for several of them and transposes that.
func (w *writer) sweep(s strip, level int, all span, brief bool, body func(*element)) {
	b := w.b
	crossing := slices.DeleteFunc(slices.Clone(w.accesses), func(a *access) bool { return !w.crosses(a, level) })
	side := func(a *access) int { return min(blockBytes/int(a.size), s.width) }
	if len(crossing) > 0 {
		group := max(leastGroup, slices.Max(terse.Map(crossing, side)))
		whole := span{all.from, b.Op(ir.Add, all.from, b.OpInt(ir.And, b.Op(ir.Sub, all.to, all.from), int64(-group)))}
		w.loopIfAny(level, whole, group, func(turn *ir.Value) {
			blocks := make([][]*ir.Value, len(crossing))
			for i := range group {
				e := w.element(s.at.with(level, b.OpInt(ir.Add, turn, int64(i))), s.width)
				for j, a := range crossing {
					if i%side(a) == 0 {
						blocks[j] = e.loadTransposed(a, side(a))
					}
					e.values[a.Value] = blocks[j][i%side(a)]
				}
				body(e)
			}
		}).Brief = brief
		all.from, brief = whole.to, true
	}
	w.loopIfAny(level, all, 1, func(turn *ir.Value) { body(w.element(s.at.with(level, turn), s.width)) }).Brief = brief
}

// loadTransposed loads so many adjacent elements for each lane, and returns a vector of the first of each, of the second, and so on.
func (it *iteration) loadTransposed(a *access, side int) []*ir.Value {
	rows := make([]*ir.Value, side)
	for i := range rows {
		var parts []*ir.Value
		for lane := i; lane < it.lanes; lane += side {
			parts = append(parts, it.read(a, lane, side))
		}
		rows[i] = it.b.Concat(parts...)
	}
	// Interleaving the first half of the rows with the second, often enough, transposes each square of them.
	for range terse.Log2(side) {
		mixed := make([]*ir.Value, side)
		for i := range mixed {
			mixed[i] = it.b.Shuffle(it.lanes, func(lane int) int {
				return lane%2*it.lanes + lane/side*side + i%2*side/2 + lane%side/2
			}, rows[i/2], rows[i/2+side/2])
		}
		rows = mixed
	}
	return rows
}

// writeStrips builds one row of the array, and gives each strip all its terms in turn.
func (w *writer) writeStrips(at turns) {
	b := w.b
	w.strips(at, w.all(w.columns), w.width, func(s strip) {
		variables, terms := w.element(s.at, s.width).start(), w.all(w.terms)
		if w.hasGrowingTerms() {
			terms.to = b.OpInt(ir.Max, w.termsOf(s.at[w.columns]), 0)
		}
		w.sweep(s, w.terms, terms, w.hasRowPointers(), func(e *element) { e.step(variables) })
		if totals := terse.Map(variables, b.Get); w.hasGrowingTerms() {
			w.writeCorner(s, terms.to, totals[0])
		} else {
			w.writeFresh(w.element(s.at, s.width).end(totals), s.fresh)
		}
	})
}

// termsOf is the terms of a column in a triangle, or a number below zero if it has none.
func (w *writer) termsOf(column *ir.Value) *ir.Value {
	return w.b.Op(ir.Add, w.number(w.levels[w.terms].count), column)
}

// writeCorner finishes the columns of a strip in scalar code, from the terms that all of them have. Each may need those before it.
func (w *writer) writeCorner(s strip, common, partial *ir.Value) {
	b, r := w.b, w.registers[0]
	partials := b.Local("partials", partial.Type.Size())
	b.Op(ir.Store, partials, partial)
	w.loop(w.columns, s.fresh, 1, func(column *ir.Value) {
		at, lane := s.at.with(w.columns, column), b.Op(ir.Sub, column, s.at[w.columns])
		total := b.NewVar(b.Typed(ir.Load, r.value.Type, b.Op(ir.AddPtr, partials, b.OpInt(ir.Mul, lane, int64(r.value.Type.Size())))))
		w.loopIfAny(w.terms, span{common, w.termsOf(column)}, 1, func(turn *ir.Value) {
			w.element(at.with(w.terms, turn), 0).step([]*ir.Var{total})
		}).Brief = true
		w.element(at, 0).end([]*ir.Value{b.Get(total)}).write()
	}).Brief = true
}

// transposedRows is the rows that are filled together. Their cache lines should last from one strip to the next.
const transposedRows = 64

func (w *writer) writeTransposed(at turns) {
	w.blocks(w.rows, w.all(w.rows), transposedRows, func(rows span) {
		w.strips(at, w.all(w.columns), w.width, func(s strip) {
			w.sweep(s, w.rows, rows, true, func(e *element) { w.writeFresh(e, s.fresh) })
		})
	})
}
