package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// IsTruncation reports whether v converts a float to a 64-bit integer.
func IsTruncation(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Kind() == ir.Int64 && v.Args[0].Kind().IsFloat()
}

// saturateTruncations converts a float to 32 bits where its integer is only clamped, or compared with
// smaller numbers. A conversion saturates, so the answers stay the same, and vector code needs no guess.
func saturateTruncations(f *ir.Func) bool {
	if !slices.ContainsFunc(slices.Collect(f.Values), IsTruncation) {
		return false
	}
	ranges, users := facts.Ranges{}, usersIn(f)
	// isOrderOnly reports whether v has an effect only through its order among small numbers. It may have passed one half of a clamp.
	var isOrderOnly func(v *ir.Value, passed ir.Op) bool
	isOrderOnly = func(v *ir.Value, passed ir.Op) bool {
		return all(users[v], func(user *ir.Value) bool {
			clamps := user != nil && (user.Op == ir.Min || user.Op == ir.Max)
			if user == nil || !clamps && !user.Op.Is(ir.Compares) || ranges.Of(user.Args[1-slices.Index(user.Args, v)]).Bits() >= Int32Bits {
				return false
			}
			return !clamps || passed != "" && passed != user.Op || isOrderOnly(user, user.Op)
		})
	}
	chosen := map[*ir.Value]bool{}
	for v := range f.Values {
		if IsTruncation(v) && isOrderOnly(v, "") {
			chosen[v] = true
		}
	}
	return len(chosen) > 0 && f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if chosen[v] {
			return b.Convert(v.Kind(), b.Convert(ir.Int32, v.Args[0]))
		}
		return nil
	})
}

// usersIn lists the users of each value. A nil stands for the exit of a block.
func usersIn(f *ir.Func) map[*ir.Value][]*ir.Value {
	users := map[*ir.Value][]*ir.Value{}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, arg := range v.Args {
				users[arg] = append(users[arg], v)
			}
		}
		for _, control := range b.Controls {
			users[control] = append(users[control], nil)
		}
	}
	return users
}

// branchOnOverflow takes the saturation of a scalar truncation out of the usual path, for a
// target whose instruction gives the least integer for a NaN or a number that is out of range.
func branchOnOverflow(f *ir.Func) {
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !IsTruncation(v) || v.Type.IsVector() || v.InRange {
			return nil
		}
		whole := b.NewVar(b.Emit(ir.Convert, v.Type, ir.Aux{InRange: true}, v.Args[0]))
		b.If(b.OpInt(ir.Equal, b.Get(whole), v.Kind().Min()), func() {
			b.Block.Unlikely = true
			b.Set(whole, b.Convert(v.Kind(), v.Args[0]))
		})
		return b.Get(whole)
	})
}
