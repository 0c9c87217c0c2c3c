package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// indexed is an address for each lane: base + scale*indices[lane].
type indexed struct {
	base, indices *ir.Value
	scale         int64
	stride        *ir.Value   // if not nil, there are no indices, and the addresses are so many bytes apart
	within        facts.Range // of the indices
}

// index takes apart an address that differs by lane. Index 0 is valid if that of any lane is.
func (w *widener) index(address *ir.Value, user *ir.Block) indexed {
	if s := w.ShapeAt(address, user); !s.Varying {
		steps := w.B.ConstOf(ir.Int32.Vector(w.Lanes), func(i int) uint64 { return uint64(int64(i) * s.Step / region.Abs(s.Step)) })
		return indexed{base: w.Scalar(address, user), indices: steps, scale: region.Abs(s.Step), within: facts.Unknown}
	}
	return w.indexFromStart(address, user)
}

// indexFromStart is index, with what all the lanes share as the base.
func (w *widener) indexFromStart(address *ir.Value, user *ir.Block) indexed {
	var shared, own []*ir.Value
	for ; address.Op == ir.AddPtr; address = address.Args[0] {
		if offset := address.Args[1]; w.ShapeAt(offset, user).Uniform() {
			shared = append(shared, w.Scalar(offset, user))
		} else {
			own = append(own, offset)
		}
	}
	at := indexed{base: w.Scalar(address, user), scale: 1, within: facts.Unknown}
	for _, offset := range shared {
		at.base = w.B.Op(ir.AddPtr, at.base, offset)
	}
	if len(own) > 1 {
		at.indices = w.B.Const(ir.Int64.Vector(w.Lanes), 0)
		for _, offset := range own {
			at.indices = w.B.Op(ir.Add, at.indices, w.Vector(offset, user))
		}
		return at
	}
	index := own[0]
	for {
		factor, ok := facts.Factor(index)
		if !ok || factor <= 0 || factor*at.scale > region.GreatestStep {
			break
		}
		index, at.scale = index.Args[0], at.scale*factor
	}
	at.indices, at.within = w.narrowest(index, user), w.Ranges.Of(opt.Exact(w.Ranges, index))
	if !at.within.Fits(ir.Int32) {
		at.indices = w.B.Convert(ir.Int64, at.indices)
	}
	return at
}

// narrowest is the lanes of an integer, in fewer than 64 bits if its range allows.
func (w *widener) narrowest(v *ir.Value, user *ir.Block) *ir.Value {
	v = opt.Exact(w.Ranges, v)
	if v.Kind().Size() == 8 && w.Ranges.Of(v).Fits(ir.Int32) {
		return w.B.Convert(ir.Int32, w.Vector(v, user))
	}
	return w.Vector(v, user)
}

// gather builds a Load whose address differs by lane.
func (w *widener) gather(v *ir.Value) *ir.Value {
	at := w.index(v.Args[0], v.Block)
	if !v.Unbounded && at.isInSmallTable(v.Type) {
		form := facts.FormOf(at.base)
		total, _ := facts.FixedSize(form.Root)
		return w.lookUp(at, v.Kind(), form.Root, form.Const, total)
	}
	return w.gatherAt(at, v.Type, v)
}

// fitsRegisters reports whether values of type t are best looked up in a copy of so many bytes.
func (at indexed) fitsRegisters(t ir.Type, bytes int64) bool {
	return legality.InRegisters(int64(t.Size()), bytes) && !t.IsVector() && at.scale%int64(t.Size()) == 0
}

func (at indexed) isInSmallTable(t ir.Type) bool {
	form := facts.FormOf(at.base)
	total, fixed := facts.FixedSize(form.Root)
	return fixed && at.fitsRegisters(t, total) && len(form.Terms) == 0 && form.Const%int64(t.Size()) == 0
}

// lookUp reads the bytes of a table into registers. The base of at lies offset bytes into it.
func (w *widener) lookUp(at indexed, k ir.Kind, table *ir.Value, offset, bytes int64) *ir.Value {
	size := int64(k.Size())
	lanes := facts.Times(w.B, w.B.Convert(k.Unsigned(), at.indices), at.scale/size)
	return w.B.Op(ir.Permute, w.B.Typed(ir.Load, k.Vector(int(bytes/size)), table), w.B.OpInt(ir.Add, lanes, offset/size))
}

// gatherAt reads a value of type t for each lane that runs a Load.
func (w *widener) gatherAt(at indexed, t ir.Type, load *ir.Value) *ir.Value {
	indices := at.indices
	if indices.Kind() != ir.Int64 {
		indices = w.B.Convert(ir.Int32, indices)
	}
	indices = w.Pick(w.Masks[load.Block], indices, w.idleIndices(load, indices))
	if !t.IsVector() {
		return w.B.Emit(ir.Gather, w.Wide(t), ir.Aux{Int: int(at.scale)}, at.base, indices)
	}
	parts := make([]*ir.Value, w.Lanes)
	for lane := range parts {
		parts[lane] = w.B.Typed(ir.Load, t, w.laneAddress(indexed{base: at.base, indices: indices, scale: at.scale}, lane))
	}
	return w.fromMemory(w.B.Concat(parts...))
}

// gatherNearby is gather, but uses registers if the index cannot reach far, and all that it can lies within the root.
func (it *Pass) gatherNearby(v *ir.Value) *ir.Value {
	b, at, root := it.B, it.index(v.Args[0], v.Block), v.Args[0].Root()
	reach := min(at.within.Hi, legality.ByteTable)*at.scale + int64(v.Type.Size())
	if at.isInSmallTable(v.Type) || v.Unbounded || !legality.HasExtent(root) || at.within.Lo < 0 || !at.fitsRegisters(v.Type, reach) {
		return it.gather(v)
	}
	form := facts.FormOf(at.base)
	offset, result := b.OpInt(ir.Add, facts.Offset(b, form.Terms), form.Const), &ir.Var{Type: it.Wide(v.Type)}
	either(b, []*ir.Value{b.Op(ir.LessEqual, b.Int64(0), offset), b.Op(ir.LessEqual, offset, b.OpInt(ir.Sub, legality.RootSize(b, root), reach))},
		func() { b.Set(result, it.lookUp(at, v.Kind(), at.base, 0, reach)) },
		func() {
			b.Block.Unlikely = true
			b.Set(result, it.gather(v))
		})
	return b.Get(result)
}

// insertedBytes is the widest vector that every target inserts a lane in at once.
const insertedBytes = 16

// loadInTurn reads a scalar for one lane after another.
func (w *widener) loadInTurn(at indexed, t ir.Type) *ir.Value {
	var parts []*ir.Value
	per := min(w.Lanes, insertedBytes/t.Size())
	for lane := range w.Lanes {
		if x := w.B.Typed(ir.Load, t, w.laneAddress(at, lane)); lane%per == 0 {
			parts = append(parts, w.B.Splat(x, per))
		} else {
			parts[lane/per] = w.B.Insert(parts[lane/per], lane%per, x)
		}
	}
	return w.B.Concat(parts...)
}

func (w *widener) laneAddress(at indexed, lane int) *ir.Value {
	if at.stride != nil {
		return w.B.Op(ir.AddPtr, at.base, facts.Times(w.B, at.stride, int64(lane)))
	}
	return w.B.Op(ir.AddPtr, at.base, facts.Times(w.B, w.B.Convert(ir.Int64, w.B.Extract(at.indices, lane)), at.scale))
}

// scatter stores the lanes of the mask one by one, each of type t.
func (w *widener) scatter(at indexed, t ir.Type, x, mask *ir.Value) {
	x = w.toMemory(x)
	for lane := range w.Lanes {
		store := func() {
			part := w.B.Slice(x, lane*t.Len(), (lane+1)*t.Len())
			if !t.IsVector() {
				part = w.B.Extract(x, lane)
			}
			w.B.Op(ir.Store, w.laneAddress(at, lane), part)
		}
		if mask == nil {
			store()
			continue
		}
		bit := w.B.OpInt(ir.And, w.B.Op(ir.MaskBits, mask), 1<<lane)
		w.B.If(w.B.OpInt(ir.NotEqual, bit, 0), store)
	}
}

func (it *Pass) gatherRecord(r *legality.Record) {
	first, n := r.Fields[0], len(r.Fields)
	whole := first.Kind().Vector(n)
	if whole.Size() <= 8 {
		whole = ir.IntegerKind(whole.Size(), false).Scalar()
	}
	x := it.gatherAt(it.index(first.Args[0], first.Block), whole, first)
	if whole.IsVector() {
		x = it.toMemory(x)
	}
	for field, v := range r.Fields {
		it.Vectors[v] = it.B.Shuffle(it.Lanes, func(lane int) int { return n*lane + field }, it.B.Bitcast(v.Kind(), x))
	}
}
