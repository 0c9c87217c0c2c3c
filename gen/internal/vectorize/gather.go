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
}

// index takes apart an address that differs by lane. Index 0 is valid if that of any lane is.
func (w *widener) index(address *ir.Value, user *ir.Block) indexed {
	if s := w.shapeAt(address, user); !s.varying {
		steps := w.b.ConstOf(ir.Int32.Vector(w.lanes), func(i int) uint64 { return uint64(int64(i) * s.step / abs(s.step)) })
		return indexed{w.scalar(address, user), steps, abs(s.step)}
	}
	var shared, own []*ir.Value
	for ; address.Op == ir.AddPtr; address = address.Args[0] {
		if offset := address.Args[1]; w.shapeAt(offset, user).uniform() {
			shared = append(shared, w.scalar(offset, user))
		} else {
			own = append(own, offset)
		}
	}
	at := indexed{base: w.scalar(address, user), scale: 1}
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
	index = opt.Exact(w.ranges, index)
	at.indices = w.vector(index, user)
	if !w.ranges.Of(index).Fits(ir.Int32) {
		at.indices = w.b.Convert(ir.Int64, at.indices)
	}
	return at
}

func abs(n int64) int64 { return max(n, -n) }

// A table is looked up in registers if it has at most this many bytes, or is of bytes and has up to byteTable.
const (
	registerTable = 64
	byteTable     = 256
)

// gather builds a Load whose address differs by lane.
func (w *widener) gather(v *ir.Value) *ir.Value {
	at, k := w.index(v.Args[0], v.Block), v.Kind()
	size := int64(k.Size())
	form := facts.FormOf(at.base)
	total, fixed := facts.FixedSize(form.Root)
	if fixed && (total <= registerTable || size == 1 && total <= byteTable) && len(form.Terms) == 0 &&
		!v.Type.IsVector() && at.scale%size == 0 && form.Const%size == 0 {
		lanes := facts.Times(w.b, w.b.Convert(k.Unsigned(), at.indices), at.scale/size)
		table := w.b.Typed(ir.Load, k.Vector(int(total/size)), form.Root)
		return w.b.Op(ir.Permute, table, w.b.OpInt(ir.Add, lanes, form.Const/size))
	}
	indices := at.indices
	if indices.Kind() != ir.Int64 {
		indices = w.b.Convert(ir.Int32, indices)
	}
	indices = w.pick(w.masks[v.Block], indices, w.b.Const(indices.Type, 0))
	if !v.Type.IsVector() {
		return w.b.Emit(ir.Gather, w.wide(v.Type), ir.Aux{Int: int(at.scale)}, at.base, indices)
	}
	parts := make([]*ir.Value, w.lanes)
	for lane := range parts {
		parts[lane] = w.b.Typed(ir.Load, v.Type, w.laneAddress(indexed{at.base, indices, at.scale}, lane))
	}
	return w.fromMemory(w.b.Concat(parts...))
}

func (w *widener) laneAddress(at indexed, lane int) *ir.Value {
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
