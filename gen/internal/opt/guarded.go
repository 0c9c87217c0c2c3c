package opt

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A range holds in all lanes, whichever way they go. But the result of an operation under
// "if 'a' <= c && c <= 'z'" matters only in the lanes that pass the test, where more is known.

// A guard is a condition, and the truth that it has wherever some result matters.
type guard struct {
	cond  *ir.Value
	truth bool
}

// assumeGuards states what their guards show of the dividends of divisions by constants, as those gain the most from a range.
func assumeGuards(f *ir.Func) bool {
	divisions := slices.DeleteFunc(slices.Collect(f.Values), func(v *ir.Value) bool {
		byConstant := (v.Op == ir.Div || v.Op == ir.Rem) && v.Kind().IsInteger() && !v.MayTrap()
		// An Assume would hide the step of a counter.
		return !byConstant || v.Type.IsVector() || !followsLoad(v, guardDepth)
	})
	if len(divisions) == 0 {
		return false
	}
	users, dom, everywhere := usersIn(f), f.Dominators(), facts.Ranges{}
	guarded := map[*ir.Value]facts.Range{}
	for _, v := range divisions {
		ranges := facts.Ranges{}
		for _, g := range append(branchGuards(v.Block, dom), selectGuards(v, users, guardDepth)...) {
			g.tighten(ranges, everywhere)
		}
		maps.DeleteFunc(ranges, func(_ *ir.Value, r facts.Range) bool { return r.Bits() > NoWrapBits }) // One bound alone is no range.
		if r := ranges.Of(v.Args[0]); r != everywhere.Of(v.Args[0]) {
			guarded[v] = r
		}
	}
	for _, v := range divisions {
		if r, ok := guarded[v]; ok {
			v.Args[0] = before(v, func(b *ir.Builder) *ir.Value { return r.Assume(b, v.Args[0]) })
		}
	}
	return len(guarded) > 0
}

// guardDepth bounds the branches, and the operations, that are searched for guards.
const guardDepth = 6

func followsLoad(v *ir.Value, depth int) bool {
	return v.Op == ir.Load || depth > 0 && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return followsLoad(arg, depth-1) })
}

// branchGuards is the branches that lead to b.
func branchGuards(b *ir.Block, dom *ir.Dominators) (guards []guard) {
	for ; b != nil && len(guards) < guardDepth; b = dom.Parent(b) {
		if len(b.Preds) == 1 && b.Preds[0].Exit == ir.Branch {
			guards = append(guards, guard{b.Preds[0].Controls[0], b.Preds[0].Succs[0] == b})
		}
	}
	return guards
}

// selectGuards is the Selects that lie on every way from v to an effect.
func selectGuards(v *ir.Value, users map[*ir.Value][]*ir.Value, depth int) (common []guard) {
	for i, user := range users[v] {
		if user == nil || !isPure(user) || depth == 0 {
			return nil
		}
		guards := selectGuards(user, users, depth-1)
		if user.Op == ir.Select && user.Args[0] != v && user.Args[1] != user.Args[2] {
			guards = append(guards, guard{user.Args[0], user.Args[1] == v})
		}
		if i > 0 {
			guards = slices.DeleteFunc(guards, func(g guard) bool { return !slices.Contains(common, g) })
		}
		if common = guards; len(common) == 0 {
			return nil
		}
	}
	return common
}

// tighten enters in ranges what g says of the integers that it compares with constants.
func (g guard) tighten(ranges, everywhere facts.Ranges) {
	op, args := g.cond.Op, g.cond.Args
	switch {
	case g.truth && (op == ir.And || op == ir.AndNot), !g.truth && op == ir.Or:
		guard{args[0], g.truth}.tighten(ranges, everywhere)
		guard{args[1], op == ir.And}.tighten(ranges, everywhere)
		return
	case !g.truth:
		op, args = g.cond.Opposite()
	}
	if op != ir.Less && op != ir.LessEqual || !args[0].Kind().IsInteger() || args[0].Type.IsVector() {
		return
	}
	for i, x := range args {
		bound, isConst := args[1-i].ConstInt()
		r, isTightened := ranges[x]
		if !isTightened {
			r = everywhere.Of(x)
		}
		if !isConst || r == facts.Unknown && x.Kind().IsUnsigned() || everywhere.Of(args[1-i]) == facts.Unknown {
			continue
		}
		if strict := terse.If[int64](op == ir.Less, 1, 0); i == 0 {
			r.Hi = min(r.Hi, bound-strict)
		} else {
			r.Lo = max(r.Lo, bound+strict)
		}
		if r.Lo <= r.Hi {
			ranges[x], ranges[Exact(everywhere, x)] = r, r
		}
	}
}
