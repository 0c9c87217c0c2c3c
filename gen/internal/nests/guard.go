package nests

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file builds the tests under which the new order is faster, and gives what the source does.

// With counts and strides below their limits, a sum moves by less than huge
// within a nest. So if its least value is below huge too, it never wraps.
const (
	countLimit  = 1 << 28
	strideLimit = 1 << 31
	huge        = mostLevels * countLimit * strideLimit
)

// The sizes from which the tests and the new order pay.
const (
	leastColumns     = 8
	leastBareColumns = 17 // where no loop within them shares the cost of starting
	leastTerms       = 4
	leastIterations  = 256
	leastJammed      = 16384 // iterations, where the source's order is good already
	leastReuses      = 8     // rows, where the inputs exceed cachedBytes
	cachedBytes      = 1 << 20
)

// pays builds the test that the nest is large enough. It is short, as small nests run it too.
func (w *writer) pays() *ir.Value {
	b := w.b
	iterations := b.Int64(1)
	for i := range w.levels {
		iterations = b.Op(ir.Mul, iterations, w.counts[i])
	}
	if w.isInOrder() {
		return w.atLeast(iterations, leastJammed)
	}
	return w.atLeast(iterations, leastIterations)
}

// suits builds the test that each loop is long enough for its new place.
func (w *writer) suits() *ir.Value {
	b := w.b
	ok := w.atLeast(w.counts[w.columns], leastColumns)
	switch {
	case w.terms == none:
		return w.atLeast(w.counts[w.columns], leastBareColumns)
	case w.isInOrder():
		return b.Op(ir.And, ok, w.atLeast(w.rowsToJam(), 1))
	case w.columns == w.innermost():
		return b.Op(ir.And, b.Op(ir.And, ok, w.atLeast(w.counts[w.terms], leastTerms)), w.staysCached())
	}
	return ok
}

// staysCached builds the test that the rows of the inputs are small, or are used many times.
// Otherwise they come from memory, which is fastest for the source's way of reading one at a time.
func (w *writer) staysCached() *ir.Value {
	b := w.b
	if !w.readsRows() {
		return b.Bool(true)
	}
	small := b.OpInt(ir.LessEqual, b.Op(ir.Mul, w.counts[w.terms], w.counts[w.columns]), cachedBytes/w.store.size)
	if !w.jams {
		return small
	}
	return b.Op(ir.Or, small, w.atLeast(w.rowsToJam(), leastReuses))
}

func (w *writer) atLeast(x *ir.Value, n int64) *ir.Value {
	return w.b.Op(ir.LessEqual, w.b.Int64(n), x)
}

// rowBytes is how far the rows of the store are from one another.
func (w *writer) rowBytes() *ir.Value {
	stride := w.store.offset.strides[w.rows].build(w.b)
	return w.b.Op(ir.Max, stride, w.b.Op(ir.Neg, stride))
}

// rowsToJam is the rows that fill whole blocks. Vector code needs them to be a pass apart.
func (w *writer) rowsToJam() *ir.Value {
	b := w.b
	rows := w.counts[w.rows]
	spare := b.Convert(ir.Int64, b.OpInt(ir.Rem, b.Convert(ir.Uint64, rows), int64(w.jammedRows)))
	return b.Op(ir.Select, w.atLeast(w.rowBytes(), w.passColumns*w.store.size), b.Op(ir.Sub, rows, spare), b.Int64(0))
}

// guard gathers conditions. Numbers with one limit, which is a power of two, share one comparison.
type guard struct {
	*writer
	ok                        *ir.Value
	counted, strided, natural *ir.Value
}

// isSafe builds the test that no check fails, that no two rows share an element, and that no input is written.
func (w *writer) isSafe() *ir.Value {
	b := w.b
	g := guard{w, b.Bool(true), b.Int64(0), b.Int64(0), b.Int64(0)}
	for i := range w.levels {
		g.counted = b.Op(ir.Or, g.counted, b.OpInt(ir.Sub, w.counts[i], 1))
	}
	for _, cond := range w.truths {
		g.require(cond)
	}
	for _, sum := range w.naturals {
		g.natural = b.Op(ir.Or, g.natural, g.extreme(sum, ir.Min))
	}
	if w.rows != none {
		g.require(b.Op(ir.LessEqual, b.OpInt(ir.Mul, w.counts[w.columns], w.store.size), w.rowBytes()))
	}
	start, end := g.extent(w.store)
	for _, input := range w.inputs {
		if w.mayOverlap(input) {
			from, to := g.extent(input)
			g.require(b.Op(ir.Or, b.Op(ir.LessEqual, end, from), b.Op(ir.LessEqual, to, start)))
		}
	}
	g.requireBelow(g.counted, countLimit)
	g.requireBelow(g.strided, 2*strideLimit)
	g.requireBelow(g.natural, huge)
	return g.ok
}

func (g *guard) require(cond *ir.Value) { g.ok = g.b.Op(ir.And, g.ok, cond) }

func (g *guard) requireBelow(x *ir.Value, limit int64) {
	g.require(g.b.OpInt(ir.Less, g.b.Convert(ir.Uint64, x), limit))
}

// extreme is the Min or the Max of a sum over all iterations.
func (g *guard) extreme(sum affine, which ir.Op) *ir.Value {
	b := g.b
	x := sum.base.build(b)
	for i := range g.levels {
		stride := sum.strides[i].build(b)
		g.strided = b.Op(ir.Or, g.strided, b.OpInt(ir.Add, stride, strideLimit))
		x = b.Op(ir.Add, x, b.Op(ir.Mul, b.OpInt(ir.Sub, g.counts[i], 1), b.OpInt(which, stride, 0)))
	}
	return x
}

// extent bounds the addresses that an access reaches.
func (g *guard) extent(a *access) (start, end *ir.Value) {
	root := g.b.Op(ir.Address, a.root)
	return g.b.Op(ir.Add, root, g.extreme(a.offset, ir.Min)), g.b.Op(ir.Add, root, g.extreme(a.offset.shifted(a.size), ir.Max))
}
