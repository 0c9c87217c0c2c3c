package reshape

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A span is the addresses from lo up to hi, as Int64.
type span struct{ lo, hi *ir.Value }

func (s span) misses(b *ir.Builder, other span) *ir.Value {
	return b.Op(ir.Or, b.Op(ir.LessEqual, s.hi, other.lo), b.Op(ir.LessEqual, other.hi, s.lo))
}

// liesIn is true if s is a part of some memory, and that is not at nil.
func (s span) liesIn(b *ir.Builder, memory span) *ir.Value {
	within := b.Op(ir.And, b.Op(ir.LessEqual, memory.lo, s.lo), b.Op(ir.LessEqual, s.hi, memory.hi))
	return b.Op(ir.And, b.Op(ir.And, within, b.Op(ir.Less, s.lo, s.hi)), b.OpInt(ir.NotEqual, memory.lo, 0))
}

// rootSpan is all the memory of a root that has an extent.
func rootSpan(b *ir.Builder, root *ir.Value) span {
	start := b.Op(ir.Address, root)
	return span{start, b.Op(ir.Add, start, legality.RootSize(b, root))}
}

// A reach builds, before a loop, a span that holds all that one of its stores can write.
type reach func(b *ir.Builder) span

// reachOf returns that of a store, or nil if it is not known.
func reachOf(r *region.Region, store *ir.Value) reach {
	root := store.Args[0].Root()
	if legality.HasExtent(root) {
		return func(b *ir.Builder) span { return rootSpan(b, root) }
	}
	if root.Op != ir.Anchor || root.Args[0].ElemSize == 0 || r.Holds(root.Args[0].Args[0].Block) {
		return nil
	}
	// It stays within the capacity of a slice in memory.
	pointer := root.Args[0]
	field := facts.AccessOf(pointer)
	capacity := func(b *ir.Builder) span {
		const capacityOffset = 16
		lo, n := b.Typed(ir.Load, ir.Int64.Scalar(), pointer.Args[0]), b.Typed(ir.Load, ir.Int64.Scalar(), b.OpInt(ir.AddPtr, pointer.Args[0], capacityOffset))
		return span{lo, b.Op(ir.Add, lo, facts.Times(b, n, pointer.ElemSize))}
	}
	if !r.Holds(pointer.Block) {
		return capacity
	}
	if size, isFixed := facts.FixedSize(field.Root); !isFixed || len(field.Terms) > 0 || field.Const < 0 || field.Const >= size {
		return nil
	}
	// Behind a nil pointer there is nothing to reach, as the loop will panic first.
	return func(b *ir.Builder) span {
		lo, hi := b.NewVar(b.Int64(0)), b.NewVar(b.Int64(0))
		b.If(b.OpInt(ir.NotEqual, b.Op(ir.Address, field.Root), 0), func() {
			s := capacity(b)
			b.Set(lo, s.lo)
			b.Set(hi, s.hi)
		})
		return span{b.Get(lo), b.Get(hi)}
	}
}
