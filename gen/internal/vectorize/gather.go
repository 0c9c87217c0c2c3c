package vectorize

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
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
	if s := w.shapeAt(address, user); !s.varying {
		steps := w.b.ConstOf(ir.Int32.Vector(w.lanes), func(i int) uint64 { return uint64(int64(i) * s.step / abs(s.step)) })
		return indexed{base: w.scalar(address, user), indices: steps, scale: abs(s.step), within: facts.Unknown}
	}
	var shared, own []*ir.Value
	for ; address.Op == ir.AddPtr; address = address.Args[0] {
		if offset := address.Args[1]; w.shapeAt(offset, user).uniform() {
			shared = append(shared, w.scalar(offset, user))
		} else {
			own = append(own, offset)
		}
	}
	at := indexed{base: w.scalar(address, user), scale: 1, within: facts.Unknown}
	for _, offset := range shared {
		at.base = w.b.Op(ir.AddPtr, at.base, offset)
	}
	if len(own) > 1 {
		at.indices = w.b.Const(ir.Int64.Vector(w.lanes), 0)
		for _, offset := range own {
			at.indices = w.b.Op(ir.Add, at.indices, w.vector(offset, user))
		}
		return at
	}
	index := own[0]
	for {
		factor, ok := facts.Factor(index)
		if !ok || factor <= 0 || factor*at.scale > greatestStep {
			break
		}
		index, at.scale = index.Args[0], at.scale*factor
	}
	at.indices, at.within = w.narrowest(index, user), w.ranges.Of(opt.Exact(w.ranges, index))
	if !at.within.Fits(ir.Int32) {
		at.indices = w.b.Convert(ir.Int64, at.indices)
	}
	return at
}

// narrowest is the lanes of an integer, in fewer than 64 bits if its range allows.
func (w *widener) narrowest(v *ir.Value, user *ir.Block) *ir.Value {
	v = opt.Exact(w.ranges, v)
	if v.Kind().Size() == 8 && w.ranges.Of(v).Fits(ir.Int32) {
		return w.b.Convert(ir.Int32, w.vector(v, user))
	}
	return w.vector(v, user)
}

func abs(n int64) int64 { return max(n, -n) }

// A table is looked up in registers if it has at most this many bytes, or is of bytes and has up to byteTable.
const (
	registerTable = 64
	byteTable     = 256
)

func inRegisters(size, bytes int64) bool {
	return bytes <= registerTable || size == 1 && bytes <= byteTable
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
	return inRegisters(int64(t.Size()), bytes) && !t.IsVector() && at.scale%int64(t.Size()) == 0
}

func (at indexed) isInSmallTable(t ir.Type) bool {
	form := facts.FormOf(at.base)
	total, fixed := facts.FixedSize(form.Root)
	return fixed && at.fitsRegisters(t, total) && len(form.Terms) == 0 && form.Const%int64(t.Size()) == 0
}

// lookUp reads the bytes of a table into registers. The base of at lies offset bytes into it.
func (w *widener) lookUp(at indexed, k ir.Kind, table *ir.Value, offset, bytes int64) *ir.Value {
	size := int64(k.Size())
	lanes := facts.Times(w.b, w.b.Convert(k.Unsigned(), at.indices), at.scale/size)
	return w.b.Op(ir.Permute, w.b.Typed(ir.Load, k.Vector(int(bytes/size)), table), w.b.OpInt(ir.Add, lanes, offset/size))
}

// gatherAt reads a value of type t for each lane that runs a Load.
func (w *widener) gatherAt(at indexed, t ir.Type, load *ir.Value) *ir.Value {
	indices := at.indices
	if indices.Kind() != ir.Int64 {
		indices = w.b.Convert(ir.Int32, indices)
	}
	indices = w.pick(w.masks[load.Block], indices, w.idleIndices(load, indices))
	if !t.IsVector() {
		return w.b.Emit(ir.Gather, w.wide(t), ir.Aux{Int: int(at.scale)}, at.base, indices)
	}
	parts := make([]*ir.Value, w.lanes)
	for lane := range parts {
		parts[lane] = w.b.Typed(ir.Load, t, w.laneAddress(indexed{base: at.base, indices: indices, scale: at.scale}, lane))
	}
	return w.fromMemory(w.b.Concat(parts...))
}

// gatherNearby is gather, but uses registers if the index cannot reach far, and all that it can lies within the root.
func (it *iteration) gatherNearby(v *ir.Value) *ir.Value {
	b, at, root := it.b, it.index(v.Args[0], v.Block), v.Args[0].Root()
	reach := min(at.within.Hi, byteTable)*at.scale + int64(v.Type.Size())
	if at.isInSmallTable(v.Type) || v.Unbounded || !hasExtent(root) || at.within.Lo < 0 || !at.fitsRegisters(v.Type, reach) {
		return it.gather(v)
	}
	form := facts.FormOf(at.base)
	offset, result := b.OpInt(ir.Add, facts.Offset(b, form.Terms), form.Const), &ir.Var{Type: it.wide(v.Type)}
	either(b, []*ir.Value{b.Op(ir.LessEqual, b.Int64(0), offset), b.Op(ir.LessEqual, offset, b.OpInt(ir.Sub, it.k.rootSize(root), reach))},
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
	per := min(w.lanes, insertedBytes/t.Size())
	for lane := range w.lanes {
		if x := w.b.Typed(ir.Load, t, w.laneAddress(at, lane)); lane%per == 0 {
			parts = append(parts, w.b.Splat(x, per))
		} else {
			parts[lane/per] = w.b.Insert(parts[lane/per], lane%per, x)
		}
	}
	return w.b.Concat(parts...)
}

func (w *widener) laneAddress(at indexed, lane int) *ir.Value {
	if at.stride != nil {
		return w.b.Op(ir.AddPtr, at.base, facts.Times(w.b, at.stride, int64(lane)))
	}
	return w.b.Op(ir.AddPtr, at.base, facts.Times(w.b, w.b.Convert(ir.Int64, w.b.Extract(at.indices, lane)), at.scale))
}

// scatter stores the lanes of the mask one by one, each of type t.
func (w *widener) scatter(at indexed, t ir.Type, x, mask *ir.Value) {
	x = w.toMemory(x)
	for lane := range w.lanes {
		store := func() {
			part := w.b.Slice(x, lane*t.Len(), (lane+1)*t.Len())
			if !t.IsVector() {
				part = w.b.Extract(x, lane)
			}
			w.b.Op(ir.Store, w.laneAddress(at, lane), part)
		}
		if mask == nil {
			store()
			continue
		}
		bit := w.b.OpInt(ir.And, w.b.Op(ir.MaskBits, mask), 1<<lane)
		w.b.If(w.b.OpInt(ir.NotEqual, bit, 0), store)
	}
}
