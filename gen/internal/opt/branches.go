package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// speculatedCost is the most work that is done needlessly to save a branch.
const speculatedCost = 8

// flattenBranches turns short ifs into Selects, and && and || into And and Or.
func flattenBranches(f *ir.Func) (changed bool) {
	nest := f.Loops()
	for _, b := range slices.Backward(f.Blocks) {
		if b.Exit != ir.Branch {
			continue
		}
		// The exits of a loop stay apart, so that each can bound its iterations.
		inside := func(x *ir.Block) bool { l := nest.Of(x); return l == nest.Of(b) && (l == nil || l.Header != x) }
		yes, no := b.Succs[0], b.Succs[1]
		switch {
		case !inside(yes) || !inside(no):
			continue
		case isCheapArm(yes) && slices.Contains(yes.Succs, no):
			absorb(b, yes, no)
		case isCheapArm(no) && slices.Contains(no.Succs, yes):
			absorb(b, no, yes)
		case isCheapArm(yes) && isCheapArm(no) && yes.Exit == ir.Jump && slices.Equal(yes.Succs, no.Succs):
			bypass(b, yes)
			absorb(b, no, no.Succs[0])
		case isEmptyArm(yes) && yes.Succs[0] != no && inside(yes.Succs[0]):
			bypass(b, yes)
		case isEmptyArm(no) && no.Succs[0] != yes && inside(no.Succs[0]):
			bypass(b, no)
		default:
			continue
		}
		changed = true
	}
	f.Clean()
	return changed
}

func isCheapArm(b *ir.Block) bool {
	cost := 0
	for _, v := range b.Values {
		if v.HasEffect() || v.MayTrap() || v.Op == ir.Phi {
			return false
		}
		cost += facts.Cost(v)
	}
	for _, succ := range b.Succs {
		if slices.ContainsFunc(succ.Phis(), func(phi *ir.Value) bool { return phi.Kind() == ir.Ptr }) {
			return false
		}
	}
	return len(b.Preds) == 1 && cost <= speculatedCost
}

func isEmptyArm(b *ir.Block) bool {
	return len(b.Values) == 0 && len(b.Preds) == 1 && b.Exit == ir.Jump
}

// bypass runs an arm that only jumps on as part of b, which then goes straight there.
func bypass(b, arm *ir.Block) {
	join := arm.Succs[0]
	moveValues(arm, b)
	b.Succs[slices.Index(b.Succs, arm)], join.Preds[slices.Index(join.Preds, arm)] = join, b
	arm.Preds, arm.Succs = nil, nil
}

func moveValues(from, to *ir.Block) {
	for _, v := range from.Values {
		v.Block = to
	}
	to.Values, from.Values = append(to.Values, from.Values...), nil
}

// absorb runs arm as part of b, where both can go on to shared.
func absorb(b, arm, shared *ir.Block) {
	moveValues(arm, b)
	build := ir.At(b)
	build.Pos = b.Controls[0].Pos
	toArm := Taken(build, b, arm)
	for _, phi := range shared.Phis() {
		picked := build.Op(ir.Select, build.Splat(toArm, phi.Type.Lanes), phi.Incoming(arm), phi.Incoming(b))
		phi.Args[slices.Index(shared.Preds, b)] = picked
	}
	if arm.Exit == ir.Jump {
		b.Unlink(arm)
		return
	}
	beyond := arm.Succs[1-slices.Index(arm.Succs, shared)]
	b.Controls = []*ir.Value{build.Op(ir.And, toArm, Taken(build, arm, beyond))}
	b.Succs = []*ir.Block{arm, shared}
	arm.Unlink(shared)
}

// Taken builds the condition on which a Branch goes to succ.
func Taken(b *ir.Builder, branch, succ *ir.Block) *ir.Value {
	if branch.Succs[0] == succ {
		return branch.Controls[0]
	}
	return b.Op(ir.Not, branch.Controls[0])
}

// compareOnEdges moves the only use of an integer Phi, if that compares it with an invariant,
// to the edges that lead there. After a search, only whether it ran to its end is then kept.
func compareOnEdges(f *ir.Func) (changed bool) {
	nest, uses := f.Loops(), f.Uses()
	var onEdges func(test *ir.Value, b *ir.Builder, x *ir.Value) *ir.Value
	isPrivateJoin := func(x *ir.Value) bool {
		l := nest.Of(x.Block)
		return x.Op == ir.Phi && uses[x.ID] == 1 && l != nil && l.Header != x.Block && len(l.Children) > 0
	}
	onEdges = func(test *ir.Value, b *ir.Builder, x *ir.Value) *ir.Value {
		if !isPrivateJoin(x) || nest.Of(x.Block).Contains(test.Args[1].Block) {
			return b.Op(test.Op, x, test.Args[1])
		}
		phi := x.Block.NewPhi(test.Type)
		for i, pred := range x.Block.Preds {
			phi.Args = append(phi.Args, onEdges(test, &ir.Builder{Block: pred, Pos: test.Pos}, x.Args[i]))
		}
		return phi
	}
	for _, v := range slices.Collect(f.Values) {
		if v.Op.Is(ir.Compares) && v.Args[0].Type == ir.Int64.Scalar() && isPrivateJoin(v.Args[0]) &&
			v.Block == v.Args[0].Block && !nest.Of(v.Block).Contains(v.Args[1].Block) {
			v.Replace(onEdges(v, nil, v.Args[0]))
			changed = true
		}
	}
	f.Clean()
	return changed
}
