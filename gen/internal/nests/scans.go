package nests

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// In a running total or a recursive filter along each row, every element waits for the one before. The rows are
// independent, though. This file gives each lane a row, and transposes blocks on their way in and out.

// mostHeadElements bounds how many elements of a row come before those of its loop.
const mostHeadElements = 4

// scan describes how each row of a filling starts. The optimiser has made a Phi of any
// earlier element that the loop reads, and has peeled its first iterations for that.
type scan struct {
	head   []*access // the accesses to the row before the loop
	before int64     // how many elements before the loop's first they reach
}

// asScan finds the schedule for such a nest, or returns nil.
func asScan(n *nest) *schedule {
	const rows, columns = 0, 1
	f := newFilling(n)
	f.rows, f.columns, f.lanes, f.store = rows, columns, rows, n.lastStore()
	if len(n.levels) != 2 || n.levels[rows].carried != nil || n.hasTriangle() || n.mark != nil || n.results() != nil || !n.isLight() {
		return nil
	}
	if f.store == nil || !f.store.steps(columns, 1) || !f.store.leaps(rows) || !f.traceScan() || !f.gathersByBlocks(columns) {
		return nil
	}
	if count, isConst := n.levels[rows].constantCount(); isConst && count < leastColumns || f.hasBoolRegister() {
		return nil
	}
	return &schedule{filling: f, method: Scanned, width: leastColumns, height: 1}
}

func (n *nest) lastStore() *access {
	for _, a := range slices.Backward(n.accesses) {
		if a.Op == ir.Store {
			return a
		}
	}
	return nil
}

// traceScan finds the registers, the head and the inputs.
func (f *filling) traceScan() bool {
	inLoop := slices.IndexFunc(f.accesses, func(a *access) bool { return a.level == f.columns })
	for i, a := range f.accesses {
		switch distance := f.distanceBefore(a); {
		case a.coincides(f.store):
			if a != f.store && (a.Op == ir.Store || a.kind() != f.store.kind() || slices.Index(f.accesses, f.store) < i) {
				return false
			}
		case distance > 0 && i < inLoop:
			if a.Op == ir.Load && slices.ContainsFunc(f.head, func(b *access) bool { return b.Op == ir.Store && b.coincides(a) }) {
				return false
			}
			f.head, f.before = append(f.head, a), max(f.before, distance)
		case !f.takeInput(a):
			return false
		}
	}
	f.carryPhis()
	return f.registers != nil
}

// distanceBefore is how many elements before the store's first an access is, if it is one of a few. Otherwise it is 0.
func (f *filling) distanceBefore(a *access) int64 {
	for distance := int64(1); distance <= mostHeadElements && a.size == f.store.size; distance++ {
		if a.sharesRoot(f.store) && a.offset.equals(f.store.offset.substitute(f.columns, affine{base: constant(-distance)})) {
			return distance
		}
	}
	return 0
}

// writeScans builds scalar code for the rows that fill no strip, and then the strips.
func (w *writer) writeScans() {
	b, count := w.b, w.count(w.rows)
	whole := b.OpInt(ir.And, count, int64(-w.width))
	w.loopIfAny(w.rows, span{whole, count}, 1, func(row *ir.Value) {
		step := w.startRow(row, 0)
		w.loop(w.columns, w.all(w.columns), 1, func(column *ir.Value) {
			e := w.element(turns{}.with(w.rows, row).with(w.columns, column), 0)
			step(e)
			e.write()
		}).Brief = w.hasRowPointers()
	})
	w.loop(w.rows, span{b.Int64(0), whole}, w.width, func(row *ir.Value) {
		step := w.startRow(row, w.width)
		w.sweepGroups(strip{at: turns{}.with(w.rows, row), width: w.width}, w.columns, w.all(w.columns), w.hasRowPointers(), func(group []*element) {
			for _, e := range group {
				step(e)
			}
			if len(group) == 1 {
				group[0].scatter(w.store)
				return
			}
			for block := range slices.Chunk(group, sideOf(w.store, w.width)) {
				block[0].storeTransposed(w.store, terse.Map(block, func(e *element) *ir.Value { return e.vector(w.store.Args[1]) }))
			}
		})
	})
}

// startRow builds the head of a row, or of one in each lane. Its result takes an element of the row through its step.
func (w *writer) startRow(row *ir.Value, lanes int) func(*element) {
	first := w.element(turns{}.with(w.rows, row), lanes)
	variables, loaded := first.start(), map[*ir.Value]*ir.Value{}
	for _, a := range w.head {
		if a.Op == ir.Load {
			loaded[a.Value] = first.value(a.Value)
		} else {
			first.scatter(a)
		}
	}
	return func(e *element) {
		maps.Copy(e.values, loaded)
		e.step(variables)
	}
}

// scatter makes a store lane by lane.
func (it *iteration) scatter(store *access) {
	x := it.value(store.Args[1])
	for lane := range max(it.lanes, 1) {
		part := x
		if it.b.Pos = store.Pos; x.Type.IsVector() {
			part = it.b.Extract(x, lane)
		}
		it.b.Op(ir.Store, it.address(store, lane), part)
	}
}
