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

// sweep builds loops that give body the element of a strip for each turn of a level.
func (w *writer) sweep(s strip, level int, all span, brief bool, body func(*element)) {
	w.sweepGroups(s, level, all, brief, func(group []*element) {
		for _, e := range group {
			body(e)
		}
	})
}

// sweepGroups is sweep for several turns at a time. Where an access has those turns side by side, they come in
// groups, for which blocks are loaded and transposed. The turns that are left come one by one.
func (w *writer) sweepGroups(s strip, level int, all span, brief bool, body func([]*element)) {
	b := w.b
	crossing := slices.DeleteFunc(slices.Clone(w.accesses), func(a *access) bool { return !w.crosses(a, level) })
	if len(crossing) > 0 {
		size := max(leastGroup, slices.Max(terse.Map(crossing, func(a *access) int { return sideOf(a, s.width) })))
		whole := span{all.from, b.Op(ir.Add, all.from, b.OpInt(ir.And, b.Op(ir.Sub, all.to, all.from), int64(-size)))}
		w.loopIfAny(level, whole, size, func(turn *ir.Value) {
			group := make([]*element, size)
			for i := range group {
				group[i] = w.element(s.at.with(level, b.OpInt(ir.Add, turn, int64(i))), s.width)
			}
			for _, a := range crossing {
				for first := 0; first < size && a.Op == ir.Load; first += sideOf(a, s.width) {
					for i, x := range group[first].loadTransposed(a) {
						group[first+i].values[a.Value] = x
					}
				}
			}
			body(group)
		}).Brief = brief
		all.from, brief = whole.to, true
	}
	w.loopIfAny(level, all, 1, func(turn *ir.Value) { body([]*element{w.element(s.at.with(level, turn), s.width)}) }).Brief = brief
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
