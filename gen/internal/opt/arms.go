package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// mergeArms moves what both arms of an if in a loop do alike out of them: what they start with
// to before it, and a store that they end with to after it. What is left may become a Select.
func mergeArms(f *ir.Func) (changed bool) {
	nest := f.Loops()
	for _, b := range slices.Clone(f.Blocks) {
		if b.Exit != ir.Branch || nest.Of(b) == nil {
			continue
		}
		yes, no := b.Succs[0], b.Succs[1]
		isArm := func(arm *ir.Block) bool {
			return len(arm.Preds) == 1 && arm.Exit == ir.Jump && nest.Of(arm) == nest.Of(b) && len(arm.Values) <= mergedValues
		}
		if isArm(yes) && isArm(no) && yes.Succs[0] == no.Succs[0] {
			changed = mergeStarts(b, yes, no) || changed
			changed = mergeStores(yes, no) || changed
		}
	}
	f.Clean()
	return changed
}

// mergedValues bounds the arms that are compared value by value.
const mergedValues = 60

func mergeStarts(b, yes, no *ir.Block) (changed bool) {
	// isFirst reports whether v could run before the rest of its arm.
	isFirst := func(v *ir.Value) bool {
		earlier := v.Block.Values[:slices.Index(v.Block.Values, v)]
		return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return arg.Resolve().Block == v.Block }) &&
			(!v.HasEffect() && !v.MayTrap() || !slices.ContainsFunc(earlier, (*ir.Value).HasEffect))
	}
	for _, v := range slices.Clone(yes.Values) {
		if !v.Op.Is(ir.LaneWise) && !slices.Contains([]ir.Op{ir.Const, ir.Bitcast, ir.AddPtr, ir.Load, ir.Check}, v.Op) || !isFirst(v) {
			continue
		}
		i := slices.IndexFunc(no.Values, func(w *ir.Value) bool { return isTwin(v, w) && isFirst(w) })
		if i < 0 {
			continue
		}
		if v.Op == ir.Check {
			no.Values[i].Remove()
		} else {
			no.Values[i].Replace(v)
		}
		no.Values = slices.Delete(no.Values, i, i+1)
		yes.Values = slices.DeleteFunc(yes.Values, func(w *ir.Value) bool { return w == v })
		v.Block, b.Values, changed = b, append(b.Values, v), true
	}
	return changed
}

func isTwin(v, w *ir.Value) bool {
	return v.Op == w.Op && v.Type == w.Type && v.Int == w.Int && v.InRange == w.InRange && slices.Equal(v.Bits, w.Bits) &&
		(v.Op != ir.Check || *v.Fault == *w.Fault) && v.ReadOnly == w.ReadOnly && v.Checked == w.Checked && v.Unbounded == w.Unbounded &&
		slices.EqualFunc(v.Args, w.Args, func(x, y *ir.Value) bool { return x.Resolve() == y.Resolve() })
}

func mergeStores(yes, no *ir.Block) bool {
	var stores [2]*ir.Value
	for i, arm := range []*ir.Block{yes, no} {
		for _, v := range arm.Values {
			if v.HasEffect() || v.Op.Is(ir.Reads) {
				stores[i] = v
			}
		}
		if stores[i] == nil || stores[i].Op != ir.Store {
			return false
		}
	}
	address, t := stores[0].Args[0].Resolve(), stores[0].Args[1].Type
	if address != stores[1].Args[0].Resolve() || t != stores[1].Args[1].Type {
		return false
	}
	join := yes.Succs[0]
	if slices.ContainsFunc(join.Phis(), func(phi *ir.Value) bool { return phi.Kind() == ir.Ptr }) {
		return false
	}
	both := yes.SplitEdge(join)
	for _, phi := range join.Phis() {
		phi.Args[slices.Index(join.Preds, both)] = both.NewPhi(phi.Type, phi.Incoming(both), phi.Incoming(no))
	}
	no.Redirect(join, both)
	stored := both.NewPhi(t, stores[0].Args[1], stores[1].Args[1])
	(&ir.Builder{Block: both, Pos: stores[0].Pos}).Emit(ir.Store, ir.Type{}, mergedAux(stores[:]), address, stored)
	stores[0].Remove()
	stores[1].Remove()
	return true
}

// mergedAux is what holds of one access that takes the place of several.
func mergedAux(accesses []*ir.Value) ir.Aux {
	aux := accesses[0].Aux
	for _, v := range accesses {
		aux.ReadOnly, aux.Checked, aux.Unbounded = aux.ReadOnly && v.ReadOnly, aux.Checked && v.Checked, aux.Unbounded || v.Unbounded
	}
	return aux
}
