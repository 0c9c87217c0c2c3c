package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file has the stores that only some lanes make, where one masked or
// compressing store would be slow.

// blends reports whether a window that only some lanes write is stored whole,
// with what the others held. No program free of races can tell, as every
// iteration reads or writes all of its bytes anyway.
func (p *plan) blends(w *window) bool {
	if p.traits.MaskRegisters || w.stream.packed {
		return false
	}
	touched := make([]bool, abs(w.stream.step))
	for _, s := range p.streams {
		for _, a := range s.members {
			if s.shape != w.stream.shape || !a.Parallel(w.stream.first().Form) || !p.unconditional(a.v.Block) {
				continue
			}
			if a.Const < w.lo {
				return false // the next pass would wait for the store, to load across its end
			}
			for at := max(a.Const, w.lo); at < min(a.Const+a.Size, w.lo+abs(s.step)); at++ {
				touched[at-w.lo] = true
			}
		}
	}
	return !slices.Contains(touched, false)
}

// leastPage divides the size of any page of memory.
const leastPage = 4096

// blend stores x in the lanes of the mask. It writes only to pages that the source does, as others may be read-only.
func (it *iteration) blend(address, x, mask *ir.Value) {
	b := it.b
	offset := b.OpInt(ir.And, b.Op(ir.Address, address), leastPage-1)
	b.If(b.Op(ir.Any, mask), func() {
		b.IfElse(b.OpInt(ir.LessEqual, offset, int64(leastPage-x.Type.Size())), func() {
			b.Op(ir.Store, address, b.Op(ir.Select, mask, x, b.Typed(ir.Load, x.Type, address)))
		}, func() {
			b.Block.Unlikely = true
			b.Op(ir.StoreMasked, address, x, mask)
		})
	})
}

// compressedRegisters is the most registers that a pass compresses for one window.
const compressedRegisters = 1

// storesInTurn reports whether the lanes that write a window do so in a scalar loop.
func (p *plan) storesInTurn(w *window) bool {
	step := int(abs(w.stream.step))
	if w.stream.packed {
		return !w.solid() || step > 8 || step == 8 && !p.traits.MaskRegisters && step*p.lanes > compressedRegisters*p.traits.VectorBytes
	}
	together := !slices.ContainsFunc(w.cells, func(c *cell) bool { return c.always || !slices.Equal(c.blocks, w.cells[0].blocks) })
	return together && step > 8 && !p.traits.MaskRegisters && !p.blends(w)
}

// storeInTurn writes a window for one lane after another.
func (it *iteration) storeInTurn(w *window) {
	b := it.b
	b.Pos = w.cells[0].v.Pos
	start := b.OpInt(ir.AddPtr, it.scalar(w.cells[0].v.Args[0], w.cells[0].v.Block), -w.cells[0].Const)
	var readers []func(lane *ir.Value) *ir.Value
	for _, c := range w.cells {
		readers = append(readers, it.laneReader(c))
	}
	kept := b.NewVar(b.Int64(0))
	it.eachLane(it.spread(it.written(w.cells[0]), ir.Bool.Vector(it.lanes)), func(lane *ir.Value) {
		offset := facts.Times(b, lane, w.stream.step)
		if w.stream.packed {
			offset = b.Get(kept)
			b.Set(kept, b.OpInt(ir.Add, offset, w.stream.step))
		}
		var values []*ir.Value
		for _, read := range readers {
			values = append(values, read(lane))
		}
		for i, c := range w.cells {
			b.Op(ir.Store, b.OpInt(ir.AddPtr, b.Op(ir.AddPtr, start, offset), c.Const), values[i])
		}
	})
}

// laneReader gives what one lane stores to a cell. It works that out again if it is a counter or a copy, and otherwise goes through the frame.
func (it *iteration) laneReader(c *cell) func(lane *ir.Value) *ir.Value {
	b, x := it.b, c.v.Args[1]
	// The stores of a single window trail what the pass reads, if they meet it at all.
	onlyWindow := c.stream.packed && !slices.ContainsFunc(it.k.cells, func(d *cell) bool { return d.window != c.window })
	copies := x.Op == ir.Load && it.shapes[x.Args[0]].static() && it.shapes[x].varying && onlyWindow
	if len(c.blocks) == 1 && (copies || it.shapes[x].static()) {
		return func(lane *ir.Value) *ir.Value {
			return it.k.evaluatorAt(b.Op(ir.Add, it.t, b.Convert(ir.Uint64, lane))).at(x)
		}
	}
	lanes := it.toMemory(b.Get(it.pending[c].value))
	frame := ir.At(it.k.f.Entry()).Local("lanes", lanes.Type.Size())
	b.Op(ir.Store, frame, lanes)
	return func(lane *ir.Value) *ir.Value {
		return b.Typed(ir.Load, c.t, b.Op(ir.AddPtr, frame, facts.Times(b, lane, c.Size)))
	}
}

// eachLane runs what body builds for the lanes of a mask, in order.
func (it *iteration) eachLane(mask *ir.Value, body func(lane *ir.Value)) {
	b := it.b
	for first := 0; first < it.lanes; first += 64 {
		left := b.NewVar(b.Convert(ir.Int64, b.Op(ir.MaskBits, b.Slice(mask, first, min(first+64, it.lanes)))))
		b.If(b.OpInt(ir.NotEqual, b.Get(left), 0), func() {
			b.Repeat(func() *ir.Value {
				set := b.Get(left)
				body(b.OpInt(ir.Add, b.Op(ir.TrailingZeros, set), int64(first)))
				b.Set(left, b.Op(ir.And, set, b.OpInt(ir.Add, set, -1)))
				return b.OpInt(ir.NotEqual, b.Get(left), 0)
			}).Brief = true
		})
	}
}
