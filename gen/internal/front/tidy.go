package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// tidy does what must wait until variables are in SSA form, and what the Go
// fallback gains from as much as the assembly.
func (t *translator) tidy() {
	t.f.Clean()
	for changed := true; changed; {
		uses, read := t.f.Uses(), t.rootsRead()
		unread := func(root *ir.Value) bool { return root != nil && root.Op == ir.Local && !read[root] }
		changed = t.f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			switch {
			case v.Op == ir.Check && v.Args[0].IsInt(1),
				v.IsDerivedRef() && uses[v.ID] == 0 && !mayPanic(v),
				v.Op.Is(ir.Writes) && unread(v.Args[0].Root()):
				v.Remove()
				return nil
			case unread(t.copies[v]): // as when a struct is copied for the sake of its other fields
				return b.Bool(false)
			}
			return simplify(b, v)
		})
	}
	t.checkLifetimes()
}

// rootsRead returns the roots of the Refs that are used other than to write through.
func (t *translator) rootsRead() map[*ir.Value]bool {
	read := map[*ir.Value]bool{}
	for v := range t.f.Values {
		for _, arg := range v.Args {
			if arg.Type == refType && !v.IsDerivedRef() && !v.Op.Is(ir.Writes) {
				read[arg.Root()] = true
			}
		}
	}
	return read
}

// mayPanic reports whether a Ref that is derived from another needs any check.
func mayPanic(v *ir.Value) bool {
	return v.Op != ir.Field && !v.InRange || v.Op != ir.Recast && is[*types.Pointer](v.Args[0].Go) && v.Args[0].MayBeNil()
}

func simplify(b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Permute && v.Args[1].Op == ir.Const:
		table, indices := v.Args[0], v.Args[1]
		return b.Shuffle(v.Type.Lanes, func(i int) int { return int(indices.Lane(i) % uint64(table.Type.Lanes)) }, table)
	case v.Op == ir.Shuffle && len(v.Args) == 1 && v.Args[0].Op == ir.Shuffle:
		inner := v.Args[0]
		return b.Shuffle(v.Type.Lanes, func(i int) int { return inner.Index[v.Index[i]] }, inner.Args...)
	case v.Op == ir.Extract:
		if lane := traceLane(b, v.Args[0], v.Int); lane != nil {
			return lane
		}
	case v.Op == ir.Load && v.Type != refType:
		return tableEntry(b, v.Args[0], v.Type)
	case v.Op == ir.Convert && v.Kind() == ir.Float32 && v.Args[0].Kind() == ir.Float64 && narrows(v.Args[0]):
		return narrow(b, v.Args[0])
	case v.Op.Is(ir.Compares) && v.Args[0].Kind() == ir.Float64 && allSingle(v.Args, maxNarrowed):
		return b.Op(v.Op, narrow(b, v.Args[0]), narrow(b, v.Args[1]))
	}
	return b.Fold(v.Op, v.Type, v.Aux, v.Args)
}

// traceLane returns a lane of a vector from where it was before it was moved, or else nil.
func traceLane(b *ir.Builder, vector *ir.Value, lane int) *ir.Value {
	switch {
	case vector.Op == ir.Insert && vector.Int != lane:
		return b.Extract(vector.Args[0], lane)
	case vector.Op == ir.Shuffle:
		lane = vector.Index[lane]
		for _, arg := range vector.Args {
			if lane < arg.Type.Lanes {
				return b.Extract(arg, lane)
			}
			lane -= arg.Type.Lanes
		}
	}
	return nil
}

var (
	// On float32 values, these operations give a float32 value even in float64.
	exactOps = []ir.Op{ir.Neg, ir.Abs, ir.Min, ir.Max, ir.Select, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven, "Round", "Copysign", ir.Rem}
	// These round, but a float64 has so many bits that rounding twice does no harm.
	roundedOps = []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Sqrt}
)

// maxNarrowed is the depth of the deepest expression that is narrowed.
const maxNarrowed = 6

// narrows reports whether float32(x) can be computed in float32, with the same bits.
func narrows(x *ir.Value) bool {
	return allSingle([]*ir.Value{x}, maxNarrowed) || slices.Contains(roundedOps, x.Op) && allSingle(x.Args, maxNarrowed)
}

// allSingle reports whether each float64 among xs is known to hold a float32 value.
func allSingle(xs []*ir.Value, depth int) bool {
	return !slices.ContainsFunc(xs, func(x *ir.Value) bool {
		switch {
		case x.Kind() == ir.Bool:
			return false
		case x.Op == ir.Convert:
			return x.Args[0].Kind() != ir.Float32 && x.Args[0].Kind().Size() > 2
		case x.Op == ir.Const:
			return slices.ContainsFunc(x.Bits, func(bits uint64) bool {
				number := ir.Float64.Float(bits)
				return float64(float32(number)) != number
			})
		}
		return depth == 0 || !slices.Contains(exactOps, x.Op) || !allSingle(x.Args, depth-1)
	})
}

// narrow computes x in float32.
func narrow(b *ir.Builder, x *ir.Value) *ir.Value {
	switch {
	case x.Kind() == ir.Bool:
		return x
	case x.Op == ir.Const:
		return b.Convert(ir.Float32, x)
	case x.Op == ir.Convert:
		return b.Convert(ir.Float32, x.Args[0])
	}
	args := make([]*ir.Value, len(x.Args))
	for i, arg := range x.Args {
		args[i] = narrow(b, arg)
	}
	return b.Op(x.Op, args...)
}

// checkLifetimes refuses a variable of a loop's body that is still pointed to
// in the next turn. Each turn has its own, but they all share one Local.
func (t *translator) checkLifetimes() {
	loops := t.f.Loops()
	for v := range t.f.Values {
		if v.Op != ir.Zero {
			continue
		}
		for l := loops.Of(v.Block); l != nil; l = l.Parent {
			if slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool { return mayPointTo(phi, v.Args[0], map[*ir.Value]bool{}) }) {
				t.report(v.Pos, "a variable is still pointed to in the next turn of the loop; declare it before the loop")
			}
		}
	}
}

func mayPointTo(ref, local *ir.Value, seen map[*ir.Value]bool) bool {
	if ref = ref.Root(); ref.Op != ir.Phi || ref.Type != refType || seen[ref] {
		return ref == local
	}
	seen[ref] = true
	return slices.ContainsFunc(ref.Args, func(arg *ir.Value) bool { return mayPointTo(arg, local, seen) })
}
