package widen

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The scalar loops here are shaped for the vectoriser, and the Go compiler does better with the source. So where
// vector code does not pay, a function that has a deadline returns to Go at the next iteration of its outermost loop.

// A Retreat is a function's way back to Go.
type Retreat struct {
	deadline *ir.Value
	isDue    *ir.Var
}

// NewRetreat returns that of f, or nil if it has none.
func NewRetreat(f *ir.Func) *Retreat {
	for _, v := range f.Entry().Values {
		if v.Op == ir.Param && f.Params[v.Int].Deadline {
			return &Retreat{v, &ir.Var{Type: ir.Bool.Scalar()}}
		}
	}
	return nil
}

// isTest reports whether v asks if the deadline has passed, or if it has not.
func (r *Retreat) isTest(v *ir.Value) bool {
	return v.Op == ir.Less && v.Args[0] == r.deadline || v.Op == ir.LessEqual && v.Args[1] == r.deadline
}

// Tests returns the tests of the deadline that f has before vector code is built, which are those of scalar code.
func (r *Retreat) Tests(f *ir.Func) []*ir.Value {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(f.Values), func(v *ir.Value) bool { return !r.isTest(v) })
}

// Finish lets the given tests ask whether the retreat is due. For all other code the deadline never comes.
func (r *Retreat) Finish(f *ir.Func, tests []*ir.Value) {
	if r == nil {
		return
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch {
		case v == r.deadline:
			return b.Int64(math.MaxInt64)
		case !slices.Contains(tests, v):
			return nil
		case v.Op == ir.Less:
			return b.Get(r.isDue)
		}
		return b.Op(ir.Not, b.Get(r.isDue))
	})
}

// retreatsAtOnce reports whether the scalar loop is the one that tests the deadline.
func (k *Skeleton) retreatsAtOnce() bool {
	return k.retreat != nil && k.Loop.Parent == nil && slices.ContainsFunc(slices.Collect(k.Loop.Values), k.retreat.isTest)
}

// retreating is a block that makes the retreat due, on the way to another.
func (k *Skeleton) retreating(to *ir.Block) *ir.Block {
	b := ir.At(k.B.NewBlock())
	b.Set(k.retreat.isDue, b.Bool(true))
	b.Jump(to)
	return b.Block
}
