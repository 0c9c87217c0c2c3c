package facts

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Log2 is the exponent of a power of two.
func Log2(n uint64) (int64, bool) { return int64(bits.TrailingZeros64(n)), bits.OnesCount64(n) == 1 }

// Access is the memory that one operation reads or writes.
type Access struct {
	Form
	Size int64 // 0 if it may reach anywhere in its root
}

// AccessOf describes an operation that reads or writes memory.
func AccessOf(v *ir.Value) Access {
	a := Access{Form: FormOf(v.Args[0])}
	switch {
	case v.Op == ir.Gather || v.Op == ir.Scatter || v.Op == ir.Zero:
	case v.Op.Is(ir.Writes):
		a.Size = int64(v.Args[1].Type.Size())
	default:
		a.Size = int64(v.Type.Size())
	}
	return a
}

// MayOverlap reports whether a and b may share a byte, when their terms have the same values.
func (a Access) MayOverlap(b Access) bool {
	switch {
	case a.Root != b.Root:
		return !DistinctRoots(a.Root, b.Root)
	case a.Size == 0 || b.Size == 0:
		return true
	case a.Parallel(b.Form):
		return a.Const < b.Const+b.Size && b.Const < a.Const+a.Size
	}
	return !a.Interleaves(b)
}

// Interleaves reports whether a and b, which have one root, miss each other
// whatever values their terms have, as two fields of a struct do.
func (a Access) Interleaves(b Access) bool {
	var period int64
	for _, terms := range [][]Term{a.Terms, b.Terms} {
		for _, t := range terms {
			for n := max(t.Scale, -t.Scale); n > 0; {
				period, n = n, period%n
			}
		}
	}
	// An index that wraps keeps only the factors of two in a period, but it
	// would have failed its check.
	if period == 0 || a.Size == 0 || b.Size == 0 {
		return false
	}
	gap := ((b.Const-a.Const)%period + period) % period
	return a.Size <= gap && gap+b.Size <= period
}

// DistinctRoots reports whether the memory of two roots is known not to overlap.
func DistinctRoots(a, b *ir.Value) bool {
	if a.Op == b.Op && a.Op != ir.Anchor && a.Symbol == b.Symbol && a.Int == b.Int {
		return false
	}
	return a.Op == ir.Table || b.Op == ir.Table || owned(a) && b.Op != ir.Anchor || owned(b) && a.Op != ir.Anchor
}

// owned reports whether no parameter but root itself points into root.
func owned(root *ir.Value) bool {
	return root.Op == ir.Local || root.Op == ir.Param && root.Block.Func.Params[root.Int].Private
}

// FixedSize is the size of a root in bytes, if that is a constant.
func FixedSize(root *ir.Value) (int64, bool) {
	switch root.Op {
	case ir.Local, ir.Table:
		return int64(root.Symbol.Size), true
	case ir.Param:
		p := root.Block.Func.Params[root.Int]
		return int64(p.Size), p.Len == 0 && p.Size > 0
	}
	return 0, false
}

// AlwaysReadable reports whether a lies within memory that is sure to exist.
func (a Access) AlwaysReadable() bool {
	size, fixed := FixedSize(a.Root)
	return fixed && (a.Root.Op == ir.Table || owned(a.Root)) &&
		len(a.Terms) == 0 && a.Size > 0 && a.Const >= 0 && a.Const <= size-a.Size
}
