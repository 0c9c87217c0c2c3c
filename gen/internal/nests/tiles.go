package nests

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file builds a nest as a matrix product is tuned. For a block of rows and a strip of columns, the
// registers of all elements wait in a buffer. The terms come in runs. What all rows share of a run is first copied
// to a panel, wherever it came from. Then each tile of rows adds the run to its elements, in the source's order.

// The parts of the scratch memory.
const (
	panelBytes   = 16 << 10
	partialBytes = 8 << 10
)

// buffer is scratch memory that holds some vectors for each turn of a level, from a first one.
type buffer struct {
	b            *ir.Builder
	start, first *ir.Value
	types        []ir.Type
}

func recordSize(types []ir.Type) (bytes int) {
	for _, t := range types {
		bytes += t.Size()
	}
	return bytes
}

func (u buffer) address(turn *ir.Value, field int) *ir.Value {
	record := u.b.OpInt(ir.Mul, u.b.Op(ir.Sub, turn, u.first), int64(recordSize(u.types)))
	return u.b.Op(ir.AddPtr, u.start, u.b.OpInt(ir.Add, record, int64(recordSize(u.types[:field]))))
}

func (u buffer) load(turn *ir.Value) (vectors []*ir.Value) {
	for i, t := range u.types {
		vectors = append(vectors, u.b.Typed(ir.Load, t, u.address(turn, i)))
	}
	return vectors
}

func (u buffer) store(turn *ir.Value, vectors []*ir.Value) {
	for i, x := range vectors {
		u.b.Op(ir.Store, u.address(turn, i), x)
	}
}

func (s *schedule) partialTypes(width int) []ir.Type {
	return terse.Map(s.registers, func(r register) ir.Type { return r.value.Kind().Vector(width) })
}

func (s *schedule) panelTypes(width int) []ir.Type {
	return terse.Map(s.shared, func(v *ir.Value) ir.Type { return v.Kind().Vector(width) })
}

// narrowWidth is that of the strips for a few columns.
func (s *schedule) narrowWidth() int { return min(s.width/2, leastColumns) }

func (w *writer) writeTiles(at turns) {
	b, columns := w.b, w.count(w.columns)
	scratch := w.scratch()
	// Wide strips go on for as long as more is left than a narrow one holds.
	wide := b.OpInt(ir.And, b.OpInt(ir.Add, columns, int64(w.width-w.narrowWidth()-1)), int64(-w.width))
	wide = b.Op(ir.Select, w.atLeast(columns, w.width), wide, b.Int64(0))
	blockRows := partialBytes / recordSize(w.partialTypes(w.width)) / w.height * w.height
	w.blocks(w.rows, w.all(w.rows), blockRows, func(rows span) {
		fill := func(s strip) { w.fillStrip(s, rows, scratch) }
		w.strips(at, span{b.Int64(0), wide}, w.width, fill)
		w.strips(at, span{wide, columns}, w.narrowWidth(), fill)
	})
}

// fillStrip builds the elements that a strip has in a block of rows.
func (w *writer) fillStrip(s strip, rows span, scratch *ir.Value) {
	b := w.b
	rows = w.rowsWith(s.fresh, rows)
	partials := buffer{b, b.OpInt(ir.AddPtr, scratch, panelBytes), rows.from, w.partialTypes(s.width)}
	eachRow := func(body func(e *element, row *ir.Value)) {
		w.loop(w.rows, rows, 1, func(row *ir.Value) { body(w.element(s.at.with(w.rows, row), s.width), row) }).Brief = true
	}
	b.If(b.Op(ir.Less, rows.from, rows.to), func() {
		eachRow(func(e *element, row *ir.Value) { partials.store(row, e.starts()) })
		w.blocks(w.terms, w.all(w.terms), panelBytes/recordSize(w.panelTypes(w.width)), func(terms span) {
			panel := buffer{b, scratch, terms.from, w.panelTypes(s.width)}
			w.sweep(s, w.terms, terms, true, func(e *element) { panel.store(e.at[w.terms], terse.Map(w.shared, e.vector)) })
			w.loop(w.rows, rows, w.height, func(first *ir.Value) { w.addToTile(s, span{first, rows.to}, terms, panel, partials) }).Brief = true
		}).Brief = w.hasRowPointers()
		eachRow(func(e *element, row *ir.Value) {
			columns := w.columnsOf(e.at, s.fresh)
			if w.writeFresh(e.end(partials.load(row)), columns); w.mirror != nil {
				w.writeMirror(e, columns)
			}
		})
	})
}

// addToTile adds a run of terms to the first rows of a span. If that has too few, its last one is repeated.
func (w *writer) addToTile(s strip, rows, terms span, panel, partials buffer) {
	b := w.b
	tile, variables := make([]*ir.Value, w.height), make([][]*ir.Var, w.height)
	for i := range tile {
		if tile[i] = b.OpInt(ir.Add, rows.from, int64(i)); i > 0 {
			tile[i] = b.Op(ir.Min, tile[i], b.OpInt(ir.Sub, rows.to, 1))
		}
		variables[i] = terse.Map(partials.load(tile[i]), b.NewVar)
	}
	w.loop(w.terms, terms, 1, func(turn *ir.Value) {
		shared := panel.load(turn)
		for i, row := range tile {
			e := w.element(s.at.with(w.rows, row).with(w.terms, turn), s.width)
			e.broadcasts = true
			for j, v := range w.shared {
				e.values[v] = shared[j]
			}
			e.step(variables[i])
		}
	}).Brief = true
	for i, row := range tile {
		partials.store(row, terse.Map(variables[i], b.Get))
	}
}

// rowsWith narrows some rows to those that have any of some columns.
func (w *writer) rowsWith(columns, rows span) span {
	b := w.b
	switch l := w.levels[w.columns]; {
	case l.slope > 0:
		rows.from = b.Op(ir.Max, rows.from, b.OpInt(ir.Add, b.Op(ir.Sub, columns.from, w.number(l.count)), 1))
	case l.slope < 0:
		rows.to = b.Op(ir.Min, rows.to, columns.to)
	}
	return rows
}

// columnsOf narrows some columns to those that the row of an iteration has.
func (w *writer) columnsOf(at turns, columns span) span {
	b := w.b
	switch l := w.levels[w.columns]; {
	case l.slope > 0:
		columns.to = b.Op(ir.Min, columns.to, b.Op(ir.Add, w.number(l.count), at[w.rows]))
	case l.slope < 0:
		columns.from = b.Op(ir.Max, columns.from, at[w.rows])
	}
	return columns
}
