package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// This file builds what a sum in the fixed order needs beside its recipe: a scalar form, and the last additions.

// OrderLoop leaves l for sums too short to have a block, and gives the others a copy.
func OrderLoop(l *ir.Loop) {
	for _, e := range l.Exits() {
		e.From.SplitEdge(e.To)
	}
	before, phis := l.Preheader(), l.Reordered()
	results := before.Func.Seal(l.Blocks)
	b := ir.At(before)
	n := phis[0].Args[0].Args[1]
	c := opt.Version(l, b.Op(ir.LessEqual, b.Int(n.Type, ir.ShortBlock), n))
	keepInArrays(l, c, before.SplitEdge(c.Blocks[l.Header]), results)
}

// orderedCopy is the way into a scalar copy of the loop that takes the fixed order.
func (k *Skeleton) orderedCopy(results map[*ir.Value]*ir.Var) *ir.Block {
	c := k.Func.CopyRegion(k.Loop.Blocks)
	entry := k.enterCopy(c)
	keepInArrays(k.Loop, c, entry, results)
	return entry
}

// keepInArrays makes a copy of l keep each marked sum in an array: the partial
// sums of long blocks, those of short blocks, and then the sum in turn.
func keepInArrays(l *ir.Loop, c ir.Copy, entry *ir.Block, results map[*ir.Value]*ir.Var) {
	phis := l.Reordered()
	long, n := int64(phis[0].Args[0].Int), phis[0].Args[0].Args[1]
	header, latch := c.Blocks[l.Header], c.Blocks[l.Latch()]
	setup, top, bottom := ir.At(entry), ir.At(header), ir.At(latch)
	setup.Pos, top.Pos, bottom.Pos = l.Header.Pos, l.Header.Pos, l.Header.Pos
	body := header.Body()
	header.Values = header.Phis()

	counter := setup.NewVar(setup.Int(n.Type, 0))
	i := top.Get(counter)
	slot := top.Int(n.Type, long+ir.ShortBlock)
	for _, block := range []struct{ size, first int64 }{{ir.ShortBlock, long}, {long, 0}} {
		within := top.Op(ir.Less, i, setup.OpInt(ir.And, n, -block.size))
		slot = top.Op(ir.Select, within, top.OpInt(ir.Add, top.OpInt(ir.And, i, block.size-1), block.first), slot)
	}
	top.Set(counter, top.OpInt(ir.Add, i, 1))

	var stores []func()
	exit := latch.Succs[slices.IndexFunc(latch.Succs, func(succ *ir.Block) bool { return succ != header })]
	after := &ir.Builder{Block: latch.SplitEdge(exit), Pos: l.Header.Pos}
	for _, phi := range phis {
		// The Phi is a vector if the loop around this one is vectorised. Each partial sum then is one too.
		op, n, size := ir.Op(phi.Args[0].Name), phi.Type.Len(), int64(phi.Type.Size())
		blocks := phi.Kind().Vector(n * int(long+ir.ShortBlock))
		sums := setup.Local(phi.Name, blocks.Size()+int(size))
		inTurn := setup.OpInt(ir.AddPtr, sums, int64(blocks.Size()))
		setup.Op(ir.Store, sums, setup.Identity(op, blocks))
		setup.Op(ir.Store, inTurn, phi.Args[0].Args[0])
		address := top.Op(ir.AddPtr, sums, facts.Times(top, top.Convert(ir.Int64, slot), size))
		c.Of(phi).Replace(top.Typed(ir.Load, phi.Type, address))
		stores = append(stores, func() { bottom.Op(ir.Store, address, c.Of(phi.Args[1])) })

		if result := results[phi.Args[1]]; result != nil {
			all := after.Typed(ir.Load, blocks, sums)
			total := after.Halve(op, after.Slice(all, 0, n*int(long)), n*min(int(long), ir.ShortBlock))
			total = after.Halve(op, after.Op(op, total, after.Slice(all, n*int(long), blocks.Lanes)), n)
			if !phi.Type.IsVector() {
				total = after.Extract(total, 0)
			}
			after.Set(result, after.Op(op, total, after.Typed(ir.Load, phi.Type, inTurn)))
		}
	}
	header.Values = append(header.Values, body...)
	for _, store := range stores {
		store()
	}
}

// foldBlocks ends the vector part of the reordered sums.
func (k *Skeleton) foldBlocks() {
	for _, c := range k.Recurrences {
		if c.Reordered() {
			k.B.Set(k.folded[c], k.B.Extract(k.B.Halve(c.Op, k.B.Get(k.WholeBlocks[c]), 1), 0))
		}
	}
}

// addBlocks puts a block before the exit that adds the whole blocks to the sums in turn, and returns it.
func (k *Skeleton) addBlocks(exit *ir.Block, results map[*ir.Value]*ir.Var) *ir.Block {
	b := &ir.Builder{Block: k.Loop.Latch().SplitEdge(exit), Pos: k.Loop.Header.Pos}
	for _, c := range k.Recurrences {
		if result := results[c.Next()]; c.Reordered() && result != nil {
			b.Set(result, b.Op(c.Op, b.Get(k.folded[c]), b.Get(result)))
		}
	}
	return b.Block
}
