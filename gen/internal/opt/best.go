package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// carryElements finds loops that keep an index and read its element again, as
// in "if x[i] > x[best] { best = i }". It gives each a copy that carries the
// element along with the index, which runs if the first index is in range.
func carryElements(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		stores := slices.ContainsFunc(l.Header.Values, func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
		if len(l.Blocks) > 1 || l.Header.Unlikely || stores || !l.Sealable() {
			continue
		}
		for _, phi := range l.Header.Phis() {
			if k, ok := findKept(l, phi); ok {
				k.carry(l)
				changed = true
				break
			}
		}
	}
	f.Clean()
	return changed
}

// kept is an index that a Select either keeps or replaces, with what the loop does for each of the two.
type kept struct {
	phi, update     *ir.Value
	load, check     *ir.Value // at the index that is kept
	rival           *ir.Value // the load at the other index
	rivalAt, length *ir.Value
}

func findKept(l *ir.Loop, phi *ir.Value) (k kept, ok bool) {
	k = kept{phi: phi, update: phi.Args[1]}
	if k.update.Op != ir.Select || phi.Kind() != ir.Int64 || k.update.Args[2] != phi {
		return k, false
	}
	k.rivalAt = k.update.Args[1]
	find := func(match func(v *ir.Value) bool) *ir.Value {
		if i := slices.IndexFunc(l.Header.Values, match); i >= 0 {
			return l.Header.Values[i]
		}
		return nil
	}
	checks := func(index *ir.Value) func(*ir.Value) bool {
		return func(v *ir.Value) bool {
			return v.Op == ir.Check && v.Fault.Kind == ir.BadIndex && v.Args[1] == index && !l.Contains(v.Args[2].Block)
		}
	}
	k.load = find(func(v *ir.Value) bool {
		if v.Op != ir.Load || v.Unbounded {
			return false
		}
		at := facts.AccessOf(v)
		return len(at.Terms) == 1 && at.Terms[0].Value == phi && !l.Contains(at.Root.Block)
	})
	k.check = find(checks(phi))
	rivalCheck := find(checks(k.rivalAt))
	if k.load == nil || k.check == nil || rivalCheck == nil || rivalCheck.Args[2] != k.check.Args[2] {
		return k, false
	}
	k.length = k.check.Args[2]
	want, index := facts.AccessOf(k.load), facts.FormOf(k.rivalAt)
	scale := want.Terms[0].Scale
	want.Terms, want.Const = index.Terms, want.Const+scale*index.Const
	for i := range want.Terms {
		want.Terms[i].Scale *= scale
	}
	k.rival = find(func(v *ir.Value) bool {
		return v.Op == ir.Load && v.Type == k.load.Type && facts.FormOf(v.Args[0]).Parallel(want.Form) && facts.FormOf(v.Args[0]).Const == want.Const
	})
	return k, k.rival != nil
}

func (k kept) carry(l *ir.Loop) {
	before, start := l.Preheader(), k.phi.Args[0]
	at := facts.AccessOf(k.load)
	before.Func.Seal(l.Blocks)
	b := &ir.Builder{Block: before, Pos: k.load.Pos}
	c := Version(l, b.Op(ir.Less, b.Convert(ir.Uint64, start), b.Convert(ir.Uint64, k.length)))
	l.Header.Unlikely = true

	body := c.Blocks[l.Header]
	b.Block = before.SplitEdge(body)
	first := b.Typed(ir.Load, k.load.Type, b.Op(ir.AddPtr, at.Root, b.OpInt(ir.Add, facts.Times(b, start, at.Terms[0].Scale), at.Const)))
	element := body.NewPhi(k.load.Type, first, first)
	if element.Name = "the element at " + k.phi.Name; at.Root.Op == ir.Param && before.Func.Params[at.Root.Int].Source != nil {
		element.Name = before.Func.Params[at.Root.Int].Source.Name() + "[" + k.phi.Name + "]"
	}
	b.Block = body
	element.Args[slices.Index(body.Preds, body)] = b.Op(ir.Select, b.Splat(c.Of(k.update).Args[0], element.Type.Lanes), c.Of(k.rival), element)
	c.Of(k.load).Replace(element)
	c.Of(k.check).Remove()
}
