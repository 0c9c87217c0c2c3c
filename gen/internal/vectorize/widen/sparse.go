package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// This file has the stores that only some lanes make, where one masked or
// compressing store would be slow.

// blend stores x in the lanes of the mask. It writes only to pages that the source does, as others may be read-only.
func (it *Pass) blend(address, x, mask *ir.Value) {
	b := it.B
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

// storeInTurn writes a window for one lane after another.
func (it *Pass) storeInTurn(w *legality.Window) {
	b := it.B
	b.Pos = w.Cells[0].Value.Pos
	start := b.OpInt(ir.AddPtr, it.Scalar(w.Cells[0].Value.Args[0], w.Cells[0].Value.Block), -w.Cells[0].Const)
	var readers []func(lane *ir.Value) *ir.Value
	for _, c := range w.Cells {
		readers = append(readers, it.laneReader(c))
	}
	kept := b.NewVar(b.Int64(0))
	it.eachLane(it.Spread(it.written(w.Cells[0]), ir.Bool.Vector(it.Lanes)), func(lane *ir.Value) {
		offset := facts.Times(b, lane, w.Stream.Step)
		if w.Stream.Packed {
			offset = b.Get(kept)
			b.Set(kept, b.OpInt(ir.Add, offset, w.Stream.Step))
		}
		var values []*ir.Value
		for _, read := range readers {
			values = append(values, read(lane))
		}
		for i, c := range w.Cells {
			b.Op(ir.Store, b.OpInt(ir.AddPtr, b.Op(ir.AddPtr, start, offset), c.Const), values[i])
		}
	})
}

// laneReader gives what one lane stores to a cell. It works that out again if it is a counter or a copy, and otherwise goes through the frame.
func (it *Pass) laneReader(c *legality.Cell) func(lane *ir.Value) *ir.Value {
	b, x := it.B, c.Value.Args[1]
	// The stores of a single window trail what the pass reads, if they meet it at all.
	onlyWindow := c.Stream.Packed && !slices.ContainsFunc(it.Skeleton.Cells, func(d *legality.Cell) bool { return d.Window != c.Window })
	copies := x.Op == ir.Load && it.Shapes[x.Args[0]].Static() && it.Shapes[x].Varying && onlyWindow
	if len(c.Blocks) == 1 && (copies || it.Shapes[x].Static()) {
		return func(lane *ir.Value) *ir.Value {
			return it.Skeleton.EvaluatorAt(b.Op(ir.Add, it.First, b.Convert(ir.Uint64, lane))).At(x)
		}
	}
	return it.throughFrame(it.toMemory(b.Get(it.pending[c].value)), c.Type)
}

// eachLane runs what body builds for the lanes of a mask, in order.
func (it *Pass) eachLane(mask *ir.Value, body func(lane *ir.Value)) {
	b := it.B
	for first := 0; first < it.Lanes; first += 64 {
		left := b.NewVar(b.Convert(ir.Int64, b.Op(ir.MaskBits, b.Slice(mask, first, min(first+64, it.Lanes)))))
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
