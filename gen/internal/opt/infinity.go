package opt

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// math.Max lets +Inf beat a NaN, and math.Min likewise -Inf. A loop that folds with one is no plain reduction, but it is
// two: the built-in extreme, and whether the infinity has come up.

// An infiniteFold is "extreme = math.Max(extreme, term)", or the same with math.Min.
type infiniteFold struct {
	phi, term, infinity *ir.Value
	op                  ir.Op
	when                *ir.Value // the Select that makes it conditional, if any
	size                int       // how many values depend on the Phi
}

// splitInfiniteFolds splits those of one loop, and reports whether it has found any.
func splitInfiniteFolds(f *ir.Func) bool {
	for _, l := range f.SimplifyLoops().All {
		exits := l.Exits()
		if len(exits) != 1 || exits[0].From != l.Latch() || !l.Sealable() {
			continue
		}
		var folds []infiniteFold
		for _, phi := range l.Header.Phis() {
			if fold, ok := infiniteFoldOf(phi); ok && fold.isPrivate(l) {
				folds = append(folds, fold)
			}
		}
		if folds == nil {
			continue
		}
		exit := l.Latch().SplitEdge(exits[0].To)
		results, after := f.Seal(l.Blocks), ir.At(l.Latch().SplitEdge(exit))
		for _, fold := range folds {
			fold.split(l, results[fold.phi.Args[1]], after)
		}
		f.Clean()
		return true // The loops are no longer as they were found.
	}
	return false
}

func infiniteFoldOf(phi *ir.Value) (fold infiniteFold, ok bool) {
	const steps = 5 // with the Phi
	fold = infiniteFold{phi: phi, size: steps}
	pick := phi.Args[1]
	if pick.Op == ir.Select && pick.Args[2] == phi {
		fold.when, fold.size, pick = pick, steps+1, pick.Args[1]
	} else if pick.Op == ir.Select && pick.Args[1] == phi {
		fold.when, fold.size, pick = pick, steps+1, pick.Args[2]
	}
	if pick.Op != ir.Select || !phi.Kind().IsFloat() || phi.Type.IsVector() {
		return fold, false
	}
	either, extreme := pick.Args[0], pick.Args[2]
	side := slices.Index(extreme.Args, phi)
	if extreme.Op != ir.Min && extreme.Op != ir.Max || side < 0 || either.Op != ir.Or {
		return fold, false
	}
	fold.op, fold.term, fold.infinity = extreme.Op, extreme.Args[1-side], pick.Args[1]
	tests := func(x *ir.Value) bool {
		return slices.ContainsFunc(either.Args, func(test *ir.Value) bool {
			return test.Op == ir.Equal && test.Args[0] == x && test.Args[1].Same(fold.infinity)
		})
	}
	wins := map[ir.Op]int{ir.Min: -1, ir.Max: 1}[fold.op]
	return fold, fold.infinity.Op == ir.Const && math.IsInf(phi.Kind().Float(fold.infinity.Bits[0]), wins) && fold.term != phi && tests(phi) && tests(fold.term)
}

// isPrivate reports whether nothing reads the extreme but its update, and the code after the loop its last value.
func (fold infiniteFold) isPrivate(l *ir.Loop) bool {
	depends, next := newRecurrence(l, fold.phi).depends, fold.phi.Args[1]
	isRead := func(v *ir.Value) bool { return depends[v] }
	return len(depends) == fold.size &&
		!slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Controls, isRead) }) &&
		!slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool { return phi != fold.phi && isRead(phi.Args[1]) }) &&
		!slices.ContainsFunc(l.Header.Func.Escaping(l.Blocks), func(v *ir.Value) bool { return v != next && isRead(v) })
}

// split builds the two reductions, and joins them after the loop in the variable of its result, if it has one.
func (fold infiniteFold) split(l *ir.Loop, result *ir.Var, after *ir.Builder) {
	next := fold.phi.Args[1]
	isInfinite := func(b *ir.Builder, x *ir.Value) *ir.Value {
		return b.Op(ir.Equal, x, b.Const(x.Type, fold.infinity.Bits...))
	}
	met := l.Header.NewPhi(ir.Bool.Scalar(), isInfinite(ir.At(l.Preheader()), fold.phi.Args[0]), nil)
	met.Name = fold.phi.Name
	extreme := before(next, func(b *ir.Builder) *ir.Value {
		term := fold.term
		if fold.when != nil {
			arms := []*ir.Value{term, b.Identity(fold.op, term.Type)}
			if fold.when.Args[1] == fold.phi {
				slices.Reverse(arms)
			}
			term = b.Op(ir.Select, fold.when.Args[0], arms[0], arms[1])
		}
		met.Args[1] = b.Op(ir.Or, met, isInfinite(b, term))
		return b.Op(fold.op, fold.phi, term)
	})
	next.Replace(extreme)
	if result != nil {
		after.Set(result, after.Op(ir.Select, met.Args[1], after.Const(extreme.Type, fold.infinity.Bits...), extreme))
	}
}
