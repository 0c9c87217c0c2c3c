package opt

import (
	"encoding/binary"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// tabulateLocals turns into a constant table each local array that a loop fills with
// constants before it reads it, as a helper does with "[...]int{31, 28, 31}[month]".
func tabulateLocals(f *ir.Func) bool {
	nest, dom := f.Loops(), f.Dominators()
	literals := map[*ir.Symbol]*literal{}
	for v := range f.Values {
		for _, arg := range v.Args {
			if arg.Kind() != ir.Ptr || arg.Root().Op != ir.Local || v.Op == ir.AddPtr {
				continue
			}
			symbol := arg.Root().Symbol
			if literals[symbol] == nil {
				literals[symbol] = &literal{block: v.Block, data: make([]byte, symbol.Size), isConstant: nest.Of(v.Block) != nil && v.Op.Is(ir.Writes)}
			}
			l := literals[symbol]
			l.isConstant = l.isConstant && arg == v.Args[0] && l.take(v, dom)
		}
	}
	isLiteral := func(root *ir.Value) bool {
		l := literals[root.Symbol]
		return root.Op == ir.Local && l != nil && l.isConstant && l.isRead
	}
	for v := range f.Values {
		if v.Op.Is(ir.Writes) && isLiteral(v.Args[0].Root()) {
			v.Remove()
		} else if v.Op == ir.Load && isLiteral(v.Args[0].Root()) {
			v.ReadOnly = true
		}
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isLiteral(v) {
			return nil
		}
		return b.Table(v.Symbol.Name, literals[v.Symbol].data)
	})
}

// A literal is what is known of a local array, from the accesses so far.
type literal struct {
	block      *ir.Block // of the first, which must hold all that write
	data       []byte
	isConstant bool
	isRead     bool
}

// take reports whether an access leaves the array a constant.
func (l *literal) take(v *ir.Value, dom *ir.Dominators) bool {
	switch {
	case v.Op == ir.Load:
		l.isRead = true
		return dom.Dominates(l.block, v.Block)
	case l.isRead || v.Block != l.block:
		return false
	case v.Op == ir.Zero:
		clear(l.data)
		return true
	case v.Op != ir.Store || v.Args[1].Op != ir.Const || v.Args[1].Type.IsVector() || !facts.AccessOf(v).AlwaysReadable():
		return false
	}
	at := facts.AccessOf(v)
	copy(l.data[at.Const:at.Const+at.Size], binary.LittleEndian.AppendUint64(nil, v.Args[1].Bits[0]))
	return true
}
