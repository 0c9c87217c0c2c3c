package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Load builds a strided load.
func (it *Pass) Load(a *legality.Access) *ir.Value {
	b, offset := it.B, a.Const-a.Window.Lo
	if !a.ReadsWord() {
		return it.loadField(a, a.Value.Type, offset)
	}
	word := it.loadField(a, ir.Uint32.Scalar(), offset&^3)
	if a.Value.Kind() == ir.Bool {
		return b.OpInt(ir.NotEqual, b.OpInt(ir.And, word, 0xff<<(offset%4*8)), 0)
	}
	return b.Convert(a.Value.Kind(), b.OpInt(ir.ShiftRight, word, offset%4*8))
}

// loadField reads a value of type field from each step of a's window. In a partial pass, only the first count lanes are read.
func (it *Pass) loadField(a *legality.Access, field ir.Type, offset int64) *ir.Value {
	w, b, step := a.Window, it.B, region.Abs(a.Stream.Step)
	unit := commonUnit(field.Kind, step, offset, w.Hi-w.Lo)
	size := int64(unit.Size())
	t := unit.Vector(int((int64(it.Lanes-1)*step + w.Hi - w.Lo) / size))
	address := it.windowAddress(a, w)
	var wide *ir.Value
	switch {
	case it.bits != nil:
		wide = b.Typed(ir.LoadMasked, t, address, it.Live())
	case it.count == nil:
		wide = b.Emit(ir.Load, t, ir.Aux{Unbounded: a.Value.Unbounded}, address)
	default:
		wide = b.Typed(ir.LoadPart, t, address, b.OpInt(ir.Add, facts.Times(b, it.count, step/size), (w.Hi-w.Lo-step)/size))
	}
	units := field.Size() / int(size)
	return it.fromMemory(b.Bitcast(field.Kind, b.Shuffle(units*it.Lanes, func(i int) int {
		return int((int64(it.position(w, i/units))*step+offset)/size) + i%units
	}, wide)))
}

// commonUnit is k, or the widest lanes that divide the lengths if those of k do not.
func commonUnit(k ir.Kind, lengths ...int64) ir.Kind {
	for slices.ContainsFunc(lengths, func(n int64) bool { return n%int64(k.Size()) != 0 }) {
		k = ir.IntegerKind(k.Size()/2, false)
	}
	return k
}

// position is the place of a lane in memory, and the other way round.
func (it *Pass) position(w *legality.Window, lane int) int {
	if w.Stream.Step < 0 {
		return it.Lanes - 1 - lane
	}
	return lane
}

// Reverse has the lanes of x in the opposite order.
func (it *Pass) Reverse(x *ir.Value) *ir.Value {
	return it.B.Shuffle(x.Type.Lanes, func(i int) int { return x.Type.Lanes - 1 - i }, x)
}

func (it *Pass) windowAddress(a *legality.Access, w *legality.Window) *ir.Value {
	return it.B.OpInt(ir.AddPtr, it.Scalar(a.Value.Args[0], a.Value.Block), w.Lo-a.Const+int64(it.position(w, 0))*w.Stream.Step)
}

// store writes the cells of a window.
func (it *Pass) store(w *legality.Window) {
	b, step := it.B, region.Abs(w.Stream.Step)
	inTurn := it.Skeleton.Stores[w] == plan.LaneStore
	if inTurn && !it.Skeleton.TestsFullMask(w) {
		it.storeInTurn(w)
		return
	}
	unit := w.Cells[0].Type.Kind
	for _, c := range w.Cells {
		unit = commonUnit(unit, step, c.Const-w.Lo, int64(c.Type.Kind.Size()))
	}
	size := unit.Size()
	perStep := int(step) / size
	// owner finds the cell that unit i of the window is in, and the unit's place in it.
	owner := func(i int) (index, lane, within int) {
		at := w.Lo + int64(i%perStep*size)
		index = slices.IndexFunc(w.Cells, func(c *legality.Cell) bool { return c.Const <= at && at < c.Const+c.Size })
		if index >= 0 {
			within = int(at-w.Cells[index].Const) / size
		}
		return index, it.position(w, i/perStep), within
	}
	var values, masks []*ir.Value
	var starts []int
	total := 0
	for _, c := range w.Cells {
		x := b.Bitcast(unit, it.toMemory(b.Get(it.pending[c].value)))
		values, starts, total = append(values, x), append(starts, total), total+x.Type.Lanes
		masks = append(masks, it.Spread(it.written(c), ir.Bool.Vector(it.Lanes)))
	}
	wide := b.Shuffle(perStep*it.Lanes, func(i int) int {
		index, lane, within := owner(i)
		if index < 0 {
			return -1
		}
		return starts[index] + lane*int(w.Cells[index].Size)/size + within
	}, values...)
	b.Pos = w.Cells[0].Value.Pos
	address := it.windowAddress(w.Cells[0].Access, w)
	switch {
	case w.Whole() && it.bits != nil:
		b.Op(ir.StoreMasked, address, wide, it.Live())
	case w.Whole() && it.count != nil:
		b.Op(ir.StorePart, address, wide, facts.Times(b, it.count, int64(perStep)))
	case w.Whole() && it.streaming:
		b.Op(ir.StoreStream, address, wide)
	case w.Whole():
		b.Op(ir.Store, address, wide)
	case inTurn:
		it.storeSome(w, address, wide, masks[:1], func() { it.storeInTurn(w) })
	case w.Stream.Packed:
		if _, isWord := facts.Log2(uint64(step)); isWord && perStep > 1 {
			// All that an iteration writes moves as one lane, which takes fewer shuffles and a shorter mask.
			wide = b.Bitcast(ir.IntegerKind(int(step), false), wide)
		}
		it.storeSome(w, address, wide, masks[:1], func() {
			from, kept := address, masks[0]
			if w.Stream.Step < 0 {
				// What is kept ends where the window does.
				from = b.Op(ir.AddPtr, address, facts.Times(b, b.Op(ir.Sub, b.Int64(int64(it.Lanes)), b.Op(ir.Count, kept)), step))
				kept = it.Reverse(kept)
			}
			b.Op(ir.StoreCompress, from, wide, it.toMemory(it.Spread(kept, wide.Type)))
		})
	default:
		mask := b.Shuffle(wide.Type.Lanes, func(i int) int {
			index, lane, _ := owner(i)
			return (index+1)*it.Lanes + lane
		}, slices.Insert(masks, 0, b.Const(masks[0].Type, 0))...)
		if it.Skeleton.Stores[w] == plan.BlendedStore {
			it.blend(address, wide, mask)
		} else {
			it.storeSome(w, address, wide, masks, func() { b.Op(ir.StoreMasked, address, wide, mask) })
		}
	}
}

// forward builds a Load whose first lanes come from memory, and the others from what this pass is yet to store.
func (it *Pass) forward(load *ir.Value, f legality.Forward) *ir.Value {
	var buildEarly func(v *ir.Value)
	buildEarly = func(v *ir.Value) {
		if !it.Shapes[v].Varying || it.Vectors[v] != nil {
			return
		}
		if v.Op != ir.Load {
			for _, arg := range v.Args {
				buildEarly(arg)
			}
		}
		it.value(v)
	}
	buildEarly(f.Store.Args[1])
	earlier := it.B.Typed(ir.Load, load.Kind().Vector(f.Distance), it.Scalar(load.Args[0], load.Block))
	return it.B.Slice(it.B.Concat(earlier, it.Vector(f.Store.Args[1], load.Block)), 0, it.Lanes)
}
