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
	at := facts.AccessOf(store)
	if legality.HasExtent(at.Root) {
		return func(b *ir.Builder) span { return rootSpan(b, at.Root) }
	}
	// It goes to an element of a slice in a field.
	if at.Root.Op != ir.Anchor || len(at.Terms) != 1 || at.Terms[0].Scale <= 0 || at.Const < 0 {
		return nil
	}
	index, start := at.Terms[0], aheadOf(r, at.Root)
	for check := range r.Values {
		isOwn := check.Op == ir.Check && check.Fault.Kind == ir.BadIndex && len(check.Args) == 3 && check.Args[1] == index.Value
		if !isOwn || !r.Dom.Dominates(check.Block, store.Block) || !r.Before(check, store) {
			continue
		}
		if length := aheadOf(r, check.Args[2]); start != nil && length != nil {
			return func(b *ir.Builder) span {
				lo := start(b)
				return span{lo, b.OpInt(ir.Add, b.Op(ir.Add, lo, facts.Times(b, length(b), index.Scale)), at.Const+at.Size-index.Scale)}
			}
		}
	}
	return nil
}

// aheadOf returns what builds a pointer or a length before the loop, as an Int64, or nil if that cannot be done.
// A field behind a nil pointer counts as 0, since the loop will panic before it uses that.
func aheadOf(r *region.Region, v *ir.Value) func(b *ir.Builder) *ir.Value {
	switch {
	case !r.Holds(v.Block) && v.Kind() == ir.Ptr:
		return func(b *ir.Builder) *ir.Value { return b.Op(ir.Address, v) }
	case !r.Holds(v.Block):
		return func(b *ir.Builder) *ir.Value { return b.Convert(ir.Int64, v) }
	case v.Op == ir.Anchor && r.Holds(v.Args[0].Block):
		return aheadOf(r, v.Args[0])
	case v.Op != ir.Load || !v.ReadOnly || r.Holds(v.Args[0].Block):
		return nil
	}
	field := facts.AccessOf(v)
	if size, isFixed := facts.FixedSize(field.Root); !isFixed || len(field.Terms) > 0 || field.Size != 8 || field.Const < 0 || field.Const+field.Size > size {
		return nil
	}
	return func(b *ir.Builder) *ir.Value {
		x := b.NewVar(b.Int64(0))
		b.If(b.OpInt(ir.NotEqual, b.Op(ir.Address, field.Root), 0), func() { b.Set(x, b.Typed(ir.Load, x.Type, v.Args[0])) })
		return b.Get(x)
	}
}
