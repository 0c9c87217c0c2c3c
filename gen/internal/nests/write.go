package nests

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// writer builds a nest anew, in the order of its schedule and without its checks.
type writer struct {
	*schedule
	*guard
	memory   *ir.Symbol // scratch memory, which the nests of a function share
	forLanes *ir.Block  // the header of the loop whose iterations the vectoriser is to put in the lanes
}

// The sizes from which the tests and the new order pay.
const (
	leastColumns     = ir.ShortBlock // so that a nest which is too small has its sums in the source's order
	leastBareColumns = 17            // where no loop within them shares the cost of starting
	leastTerms       = 4
	leastTileRows    = 4 // where the source's order has a use for the lanes already
	leastIterations  = 256
	leastBlock       = 64 // iterations, for a method that starts at once on whole blocks
	cachedBytes      = 1 << 20
)

// mostBriefTurns bounds the loop within a strip, in a nest on a slice of slices. It cannot poll, as it holds the addresses of rows.
const mostBriefTurns = 1 << 15

func (s *schedule) write(memory *ir.Symbol) (last, columns *ir.Block) {
	w := &writer{schedule: s, guard: newGuard(s.nest), memory: memory}
	w.requireSize()
	w.establishAll()
	w.requireApart()
	w.outerLoops(0, turns{})
	w.leave()
	return w.last, w.forLanes
}

// requireSize builds the tests that the nest is large enough, and each loop long enough for its new place.
func (w *writer) requireSize() {
	b := w.b
	w.requireAtLeast(w.iterations(), terse.If(w.method == Interchanged || w.method == Tiled || w.hasGrowingTerms(), leastIterations, leastBlock))
	columns := w.count(w.columns)
	switch {
	case w.method == Interchanged && w.terms == none:
		w.requireAtLeast(columns, leastBareColumns)
	case w.method == Interchanged:
		w.requireAtLeast(columns, leastColumns)
		if w.columns != len(w.levels)-1 {
			break
		}
		// Rows that come from memory are fastest in the source's order, one at a time.
		if w.requireAtLeast(w.count(w.terms), leastTerms); w.readsRows() {
			w.require(b.OpInt(ir.LessEqual, b.Op(ir.Mul, w.count(w.terms), columns), cachedBytes/w.store.size))
		}
	case w.method == Tiled:
		w.requireAtLeast(columns, w.narrowWidth())
		w.requireAtLeast(w.count(w.rows), terse.If(w.gathersAlong(w.terms), 2, leastTileRows))
		w.requireAtLeast(w.count(w.terms), terse.If(w.gathersAlong(w.terms), 1, leastTerms))
	case w.method == Scanned:
		w.requireAtLeast(w.count(w.rows), w.width)
		w.requireAtLeast(columns, leastColumns)
	case w.method == Folded:
		terms := w.count(w.terms)
		w.requireAtLeast(columns, w.width)
		w.requireAtLeast(terms, ir.ShortBlock)
		w.require(b.OpInt(ir.Less, terms, terse.If[int64](w.mark != nil, mostFoldedFloats, mostFoldedIntegers)))
		if w.mark != nil {
			w.require(b.Op(ir.Equal, terms, b.Convert(ir.Int64, w.known(w.mark.Args[1]))))
		}
	default:
		w.requireAtLeast(columns, w.width)
		w.requireAtLeast(w.count(terse.If(w.method == Transposed, w.rows, w.terms)), leastTerms+1)
	}
	if within := terse.If(w.method == Scanned, w.columns, w.terms); w.method != Interchanged && within != none && w.hasRowPointers() {
		w.require(b.OpInt(ir.LessEqual, w.count(within), mostBriefTurns))
	}
}

// scratchBytes is the size of the memory in the frame. With a few rows of the inputs, it fits in the first cache.
const scratchBytes = panelBytes + partialBytes

const cacheLine = 64

func newScratch() *ir.Symbol { return &ir.Symbol{Name: "scratch", Size: scratchBytes + cacheLine} }

func (w *writer) scratch() *ir.Value { return scratchAt(w.b, w.memory) }

// scratchAt is the address of that memory, at the start of a cache line.
func scratchAt(b *ir.Builder, memory *ir.Symbol) *ir.Value {
	local := b.Emit(ir.Local, ir.Ptr.Scalar(), ir.Aux{Symbol: memory})
	return b.Op(ir.AddPtr, local, b.OpInt(ir.And, b.Op(ir.Neg, b.Op(ir.Address, local)), cacheLine-1))
}

func (w *writer) all(level int) span { return span{w.b.Int64(0), w.count(level)} }

// loop builds a loop in the name of a level, which runs at least once, and returns its header.
func (w *writer) loop(level int, s span, step int, body func(turn *ir.Value)) *ir.Block {
	w.b.Pos = w.levels[level].Header.Pos
	header := w.repeat(s, step, body)
	header.Scheduled = w.method != Interchanged
	return header
}

// loopIfAny is a loop over a span that may be empty.
func (w *writer) loopIfAny(level int, s span, step int, body func(turn *ir.Value)) (header *ir.Block) {
	w.b.If(w.b.Op(ir.Less, s.from, s.to), func() { header = w.loop(level, s, step, body) })
	return header
}

// blocks builds a loop over the parts of a span that have up to so many turns.
func (w *writer) blocks(level int, s span, size int, body func(block span)) *ir.Block {
	return w.loop(level, s, size, func(first *ir.Value) { body(span{first, w.b.Op(ir.Min, w.b.OpInt(ir.Add, first, int64(size)), s.to)}) })
}

// with is at, but for the turn of one level.
func (at turns) with(level int, turn *ir.Value) turns {
	at[level] = turn
	return at
}

// outerLoops builds the loops from a level on that have no part in the schedule, and then the rest.
func (w *writer) outerLoops(level int, at turns) {
	switch {
	case level == w.columns || level == w.rows || level == w.terms:
		w.outerLoops(level+1, at)
	case level < len(w.levels):
		w.loop(level, w.all(level), 1, func(turn *ir.Value) { w.outerLoops(level+1, at.with(level, turn)) })
	case w.method == Tiled:
		w.writeTiles(at)
	case w.method == InStrips:
		w.eachRow(at, w.writeStrips)
	case w.method == Scanned:
		w.writeScans()
	case w.method == Folded:
		w.eachRow(at, w.writeFolded)
	case w.method == Transposed:
		w.writeTransposed(at)
	default:
		w.writeInterchanged(at)
	}
}

func (w *writer) eachRow(at turns, body func(turns)) {
	if w.rows == none {
		body(at)
		return
	}
	w.loop(w.rows, w.all(w.rows), 1, func(row *ir.Value) { body(at.with(w.rows, row)) })
}

// How many terms are added to an element before it goes back to memory. Few can be prefetched at once if each comes from a row of its own.
const streamedTerms, cachedTerms = 8, 64

// writeInterchanged builds scalar loops over the rows, the columns and the terms, in that order.
func (w *writer) writeInterchanged(at turns) {
	fill := func(terms span) {
		w.eachRow(at, func(at turns) {
			w.forLanes = w.loopIfAny(w.columns, w.columnsOf(at, w.all(w.columns)), 1, func(column *ir.Value) {
				e := w.element(at.with(w.columns, column), 0)
				if w.terms != none {
					variables := e.start()
					// The element goes on with the values of its last turn.
					w.loop(w.terms, terms, 1, func(turn *ir.Value) {
						e.at[w.terms] = turn
						e.step(variables)
					}).Brief = w.accumulates
				}
				e.write()
			})
		})
	}
	switch {
	case w.terms == none:
		fill(span{})
	case w.accumulates:
		w.blocks(w.terms, w.all(w.terms), terse.If(w.readsRows(), streamedTerms, cachedTerms), fill)
	default:
		fill(w.all(w.terms))
	}
}
