package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A loop may work something out anew from a variable that only some iterations replace, as with the
// x[best] of "if x[i] > x[best] { best = i }", or the abs(best) of "if abs(x) > abs(best) { best = x }".
// If it does the same for the candidate, that is a partial redundancy across the back edge. Carrying the
// result along with the variable removes it, and leaves what the vectoriser knows as the key of a choice.

// A translation says what a value comes to in the next iteration: the candidate if the test holds, and else itself.
type translation struct {
	update    *ir.Value // the Select of one of the Phis that the value follows from; its condition is the test
	candidate *ir.Value
	variable  string // the name of that Phi
	loads     bool   // the value follows from memory too
}

// carrySelected carries such values in Phis of their own.
func carrySelected(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		if l.Header.Unlikely || size(l.Blocks...) > unswitchValues {
			continue
		}
		translations := translate(l)
		carried := worthCarrying(l, translations)
		if len(carried) == 0 {
			continue
		}
		changed = true
		if slices.ContainsFunc(carried, func(v *ir.Value) bool { return translations[v].loads }) {
			carryInCopy(l, carried, translations)
			break // The copy has outdated the nest.
		}
		carry(l, carried, translations, l.Preheader(), func(v *ir.Value) *ir.Value { return v })
	}
	f.Clean()
	return changed
}

// translate finds the translations of the values of l. A Check has one if the loop makes it for the candidate too.
func translate(l *ir.Loop) map[*ir.Value]translation {
	translations := map[*ir.Value]translation{}
	for _, phi := range l.Header.Phis() {
		if next := phi.Args[1]; next.Op == ir.Select && next.Args[2] == phi && !next.Type.IsVector() {
			translations[phi] = translation{update: next, candidate: next.Args[1], variable: phi.Name}
		}
	}
	if len(translations) == 0 {
		return nil
	}
	values := slices.Collect(l.Values)
	// The first load will run before the loop, so no store may change it, and whatever guards it must be known there.
	mayLoad := l.Sealable() && !slices.ContainsFunc(values, func(v *ir.Value) bool { return v.Op.Is(ir.Writes) })
	selected := map[*ir.Value]bool{}
	for _, v := range values {
		_, isPhi := translations[v]
		selected[v] = isPhi || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return selected[arg] })
		mayLoad = mayLoad && (v.Op != ir.Check || !selected[v] || isArithmetic(l, v.Args[0]))
		inMemory := mayLoad && v.Block == l.Header && (v.Op == ir.Check || v.Op == ir.Load && !v.Unbounded && isArithmetic(l, v.Args[0]))
		if !selected[v] || !inMemory && !isPure(v) {
			continue
		}
		if t, ok := translateOperation(l, v, translations, values); ok {
			translations[v] = t
		}
	}
	return translations
}

// translateOperation looks among the values for the one that does to the candidates what v does to its operands.
func translateOperation(l *ir.Loop, v *ir.Value, translations map[*ir.Value]translation, values []*ir.Value) (t translation, ok bool) {
	wanted := *v
	wanted.Args = slices.Clone(inputs(v))
	for i, arg := range wanted.Args {
		operand, isTranslated := translations[arg]
		switch {
		case !l.Contains(arg.Block) || arg.Op == ir.Const:
		case !isTranslated || t.update != nil && t.update.Args[0] != operand.update.Args[0]:
			return t, false
		default:
			wanted.Args[i], operand.loads = operand.candidate, operand.loads || t.loads
			t = operand
		}
	}
	if t.update == nil {
		return t, false
	}
	i := slices.IndexFunc(values, func(w *ir.Value) bool {
		return (w.Block == l.Header || w.Block == t.update.Block && v.Op != ir.Check) && computeAlike(&wanted, w)
	})
	if i < 0 {
		return t, false
	}
	t.candidate, t.loads = values[i], t.loads || v.Op == ir.Load
	return t, true
}

func isPure(v *ir.Value) bool {
	return (v.Op.Is(ir.LaneWise) || slices.Contains([]ir.Op{ir.Const, ir.Bitcast, ir.AddPtr, ir.Extract}, v.Op)) && !v.MayTrap()
}

// arithmeticDepth bounds the operations that are built again before a loop.
const arithmeticDepth = 8

// isArithmetic reports whether v follows from invariants and the Phis of l's header by a few operations that cannot trap.
func isArithmetic(l *ir.Loop, v *ir.Value) bool {
	var follows func(v *ir.Value, depth int) bool
	follows = func(v *ir.Value, depth int) bool {
		return !l.Contains(v.Block) || v.Op == ir.Phi && v.Block == l.Header ||
			depth > 0 && isPure(v) && all(v.Args, func(arg *ir.Value) bool { return follows(arg, depth-1) })
	}
	return follows(v, arithmeticDepth)
}

// worthCarrying is the last translated values on the way to a use, if they save a load or that use is a comparison.
func worthCarrying(l *ir.Loop, translations map[*ir.Value]translation) (carried []*ir.Value) {
	for user := range l.Values {
		if _, isTranslated := translations[user]; isTranslated && user.Op != ir.Phi {
			continue
		}
		for _, v := range user.Args {
			if t, ok := translations[v]; ok && v.Op != ir.Phi && v.Kind() != ir.Ptr && (t.loads || user.Op.Is(ir.Compares)) && !slices.Contains(carried, v) {
				carried = append(carried, v)
			}
		}
	}
	return carried
}

// carryInCopy carries the values in a copy of l, which runs unless its first iteration would panic.
func carryInCopy(l *ir.Loop, carried []*ir.Value, translations map[*ir.Value]translation) {
	before := l.Preheader()
	before.Func.Seal(l.Blocks)
	b := &ir.Builder{Block: before, Pos: l.Header.Pos}
	checks := slices.DeleteFunc(slices.Clone(l.Header.Values), func(v *ir.Value) bool { return v.Op != ir.Check || !isArithmetic(l, v.Args[0]) })
	passes := b.Bool(true)
	for _, check := range checks {
		passes = b.Op(ir.And, passes, atStart(l, b, check.Args[0]))
	}
	c := Version(l, passes)
	l.Header.Unlikely = true

	carry(l, carried, translations, before.SplitEdge(c.Blocks[l.Header]), c.Of)
	for _, check := range checks {
		if _, repeats := translations[check]; repeats {
			c.Of(check).Remove()
		}
	}
}

// carry replaces each value by a Phi. It does so in the loop that follows the block entry, which has twin(v) for each v of l.
func carry(l *ir.Loop, carried []*ir.Value, translations map[*ir.Value]translation, entry *ir.Block, twin func(*ir.Value) *ir.Value) {
	header := entry.Succs[0]
	phis := terse.Map(carried, func(v *ir.Value) *ir.Value {
		t, first := translations[v], atStart(l, &ir.Builder{Block: entry, Pos: v.Pos}, v)
		update, phi := twin(t.update), header.NewPhi(v.Type, first, first)
		b := &ir.Builder{Block: update.Block, Pos: update.Pos}
		phi.Name = carriedName(v, t)
		phi.Args[1-slices.Index(header.Preds, entry)] = b.Op(ir.Select, b.Splat(update.Args[0], v.Type.Lanes), twin(t.candidate), phi)
		return phi
	})
	for i, v := range carried {
		twin(v).Replace(phis[i])
	}
}

// carriedName is what notes to the user call v.
func carriedName(v *ir.Value, t translation) string {
	if v.Op != ir.Load {
		return "the best so far"
	}
	if root := v.Args[0].Root(); root.Op == ir.Param && v.Block.Func.Params[root.Int].Source != nil {
		return v.Block.Func.Params[root.Int].Source.Name() + "[" + t.variable + "]"
	}
	return "the element at " + t.variable
}

// atStart builds what follows from the Phis of l's header, as it is in the first iteration.
func atStart(l *ir.Loop, b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case !l.Contains(v.Block):
		return v
	case v.Op == ir.Phi:
		return v.Args[0]
	}
	return b.Emit(v.Op, v.Type, v.Aux, terse.Map(v.Args, func(arg *ir.Value) *ir.Value { return atStart(l, b, arg) })...)
}
