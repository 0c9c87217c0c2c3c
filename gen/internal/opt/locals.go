package opt

import (
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// slot is a part of a local array that is always moved as one value.
type slot struct {
	at facts.Access
	v  *ir.Var
}

// promotedSlots bounds the variables that one array becomes.
const promotedSlots = 128

// promoteLocals turns into variables each local array that unrolling has left
// with constant indices only.
func promoteLocals(f *ir.Func) bool {
	slots, stays := map[*ir.Symbol][]slot{}, map[*ir.Symbol]bool{}
	for v := range f.Values {
		for _, arg := range v.Args {
			if arg.Kind() != ir.Ptr || arg.Root().Op != ir.Local || v.Op == ir.AddPtr || v.Op == ir.Zero {
				continue
			}
			symbol := arg.Root().Symbol
			if stays[symbol] = stays[symbol] || v.Op != ir.Load && v.Op != ir.Store; !stays[symbol] {
				var ok bool
				slots[symbol], ok = addSlot(slots[symbol], v)
				stays[symbol] = !ok
			}
		}
	}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Op.Is(ir.Reads|ir.Writes) || v.Args[0].Root().Op != ir.Local || stays[v.Args[0].Root().Symbol] {
			return nil
		}
		at := facts.AccessOf(v)
		for _, s := range slots[at.Root.Symbol] {
			switch {
			case v.Op == ir.Zero:
				b.Set(s.v, b.Const(s.v.Type, 0))
			case s.at.Const != at.Const:
			case v.Op == ir.Store:
				b.Set(s.v, v.Args[1])
			default:
				return b.Get(s.v)
			}
		}
		v.Remove()
		return nil
	})
}

// addSlot notes what a Load or Store moves, and reports whether the slots are still apart.
func addSlot(slots []slot, v *ir.Value) ([]slot, bool) {
	at, t := facts.AccessOf(v), v.Type
	if v.Op == ir.Store {
		t = v.Args[1].Type
	}
	if !at.AlwaysReadable() || t.Kind == ir.Ptr {
		return slots, false
	}
	if i := slices.IndexFunc(slots, func(s slot) bool { return s.at.MayOverlap(at) }); i >= 0 {
		return slots, slots[i].at.Const == at.Const && slots[i].v.Type == t
	}
	return append(slots, slot{at, &ir.Var{Type: t, Name: fmt.Sprintf("%s[%d]", at.Root.Symbol.Name, at.Const/at.Size)}}), len(slots) < promotedSlots
}
