package slp

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
)

// A bank of filters in a slice has a count that is known only at run time. Its state can stay in
// registers only if the loop over it is unrolled, so the nest gets a copy for each count that fills vectors.

var bankCounts = []int{4, 8, 16}

// countsFor is the counts of its inner loop that l is tried with. The count 0 takes l as it is.
func countsFor(l *ir.Loop) []int {
	if bankCount(l) != nil {
		return bankCounts
	}
	return []int{0}
}

// bankCount is the n of the only loop within l, if that goes over the same n elements in each iteration of l and updates them. Otherwise it is nil.
func bankCount(l *ir.Loop) *ir.Value {
	if len(l.Children) != 1 || !l.Sealable() {
		return nil
	}
	inner := l.Children[0]
	n := facts.CountOf(inner, inner)
	if n == nil || n.Op == ir.Const || l.Contains(n.Block) && !isField(n) {
		return nil
	}
	updatesState := func(v *ir.Value) bool {
		if v.Op != ir.Store {
			return false
		}
		at := facts.AccessOf(v)
		isOneSlice := !l.Contains(at.Root.Block) || at.Root.Op == ir.Anchor && isField(at.Root.Args[0])
		return isOneSlice && !slices.ContainsFunc(at.Terms, func(t facts.Term) bool {
			return l.Contains(t.Value.Block) && (t.Value.Op != ir.Phi || t.Value.Block != inner.Header)
		})
	}
	// One store alone is a sum of rows, which the loop vectoriser does well.
	stores := slices.DeleteFunc(slices.Collect(l.Values), func(v *ir.Value) bool { return v.Op != ir.Store })
	if len(stores) < 2 || !slices.ContainsFunc(stores, updatesState) {
		return nil
	}
	return n
}

// isField reports whether v is a word of a slice in a struct that a parameter points to, as a method's receiver does.
func isField(v *ir.Value) bool {
	if v.Op != ir.Load || !v.ReadOnly || v.Unbounded {
		return false
	}
	at := facts.AccessOf(v)
	size, isFixed := facts.FixedSize(at.Root)
	return at.Root.Op == ir.Param && isFixed && len(at.Terms) == 0 && 0 <= at.Const && at.Const+at.Size <= size
}

// loadUnlessNil builds a field's value, or 0 if the source would panic instead.
func loadUnlessNil(b *ir.Builder, field *ir.Value) *ir.Value {
	at, x := facts.FormOf(field.Args[0]), b.NewVar(b.Int(field.Type, 0))
	root := b.Emit(ir.Param, at.Root.Type, at.Root.Aux)
	b.If(b.OpInt(ir.NotEqual, b.Emit(ir.Address, ir.Int64.Scalar(), ir.Aux{Int: 1}, root), 0), func() {
		b.Set(x, b.Emit(ir.Load, field.Type, ir.Aux{ReadOnly: true}, b.OpInt(ir.AddPtr, root, at.Const)))
	})
	return b.Get(x)
}

// copyForCount gives l a copy for when its inner loop has a count, and returns the header of that, or else nil.
func copyForCount(l *ir.Loop, count int) *ir.Block {
	if l == nil || bankCount(l) == nil {
		return nil
	}
	f, n := l.Header.Func, bankCount(l)
	f.Seal(l.Blocks)
	b, known := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}, n
	if l.Contains(n.Block) {
		start := &ir.Builder{Block: f.NewBlock(), Pos: b.Pos}
		b.Block = b.Block.SplitEdge(l.Header)
		b.Block.Preds[0].Redirect(b.Block, start.Block)
		known = loadUnlessNil(start, n)
		start.Jump(b.Block)
	}
	c := opt.Version(l, b.OpInt(ir.Equal, known, int64(count)))
	if l.Contains(n.Block) {
		c.Of(n).Replace(b.Int(n.Type, int64(count)))
	} else {
		opt.Substitute(l, c, []*ir.Value{n}, int64(count))
	}
	f.Clean()
	pass.Must(f, opt.Unrolled)
	return c.Blocks[l.Header]
}
