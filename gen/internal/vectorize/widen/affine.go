package widen

import (
	"cmp"
	"maps"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// An index such as (i+1)%n, i/2 or min(i+j, n-1) has no one step, yet in most
// passes its lanes lie side by side. This file tests for that, and gathers only if not.

// An affine form is the lanes of an integer or an address, in the passes for which ok
// holds: lane j is first + (j>>shift)*step.
type affine struct {
	first, ok   *ir.Value
	step, shift int64
	stride      *ir.Value // if not nil, a factor of the step that only run time knows, as in m[i*width]
}

// distance is the step of an affine form with a stride, as an Int64.
func (it *Pass) distance(r affine) *ir.Value {
	return facts.Times(it.B, it.B.Convert(ir.Int64, r.stride), r.step)
}

func (it *Pass) last(r affine) *ir.Value {
	if r.stride != nil {
		return it.B.Op(ir.Add, r.first, it.B.Convert(r.first.Kind(), facts.Times(it.B, it.distance(r), int64(it.Lanes-1))))
	}
	return it.B.OpInt(ir.Add, r.first, int64(it.Lanes-1)>>r.shift*r.step)
}

// affineDepth bounds the operations that an affine form looks through.
const affineDepth = 10

// affineOf builds the affine form of v. If there is none, what it has built is dead.
func (it *Pass) affineOf(v *ir.Value, user *ir.Block, depth int) (affine, bool) {
	b := it.B
	if s := it.ShapeAt(v, user); !s.Varying {
		return affine{first: it.Scalar(v, user), ok: b.Bool(true), step: s.Step}, !s.Packed
	}
	if leaves, _ := it.LeavesLoops(v, user); leaves || depth == 0 || len(v.Args) == 0 || v.Op == ir.Phi || v.Op == ir.Load ||
		v.Type.IsVector() || v.Kind().Size() != 8 || v.Kind().IsFloat() || it.Skeleton.RecurrenceOf(v) != nil {
		return affine{}, false
	}
	if v.Op == ir.Select {
		return it.chosenAffine(v.Args[0], v.Args[1], v.Args[2], user, depth-1)
	}
	if v.Op == ir.Min || v.Op == ir.Max {
		less := &ir.Value{Op: ir.Less, Args: []*ir.Value{v.Args[0], v.Args[1]}}
		if v.Op == ir.Max {
			less.Args = []*ir.Value{v.Args[1], v.Args[0]}
		}
		return it.chosenAffine(less, v.Args[0], v.Args[1], user, depth-1)
	}
	x, isAffine := it.affineOf(v.Args[0], user, depth-1)
	if factor, scales := facts.Factor(v); scales && isAffine {
		x.first, x.step = facts.Times(b, b.Convert(v.Kind(), x.first), factor), x.step*factor
		return x, region.Abs(factor) < region.GreatestStep && region.Abs(x.step) < region.GreatestStep
	}
	if !isAffine || len(v.Args) != 2 {
		return affine{}, false
	}
	y, isAffine := it.affineOf(v.Args[1], user, depth-1)
	if !isAffine || x.step != 0 && y.step != 0 {
		return affine{}, false
	}
	return it.combineAffine(v.Op, x, y)
}

// combineAffine applies op to two affine forms, of which one stands still.
func (it *Pass) combineAffine(op ir.Op, x, y affine) (affine, bool) {
	b := it.B
	r := affine{ok: b.Op(ir.And, x.ok, y.ok), step: x.step + y.step, shift: x.shift + y.shift, stride: cmp.Or(x.stride, y.stride)}
	require := func(cond *ir.Value) { r.ok = b.Op(ir.And, r.ok, cond) }
	natural := func(v *ir.Value) *ir.Value { return b.OpInt(ir.Less, b.Convert(ir.Uint64, v), 1<<62) }
	count, isConst := y.first.ConstInt()
	log, isPower := facts.Log2(uint64(count))
	if op == ir.Div && isConst && isPower {
		op, count = ir.ShiftRight, log
		require(natural(x.first))
	}
	switch {
	case op == ir.Add || op == ir.AddPtr:
		r.first = b.Op(op, x.first, y.first)
	case op == ir.Sub:
		r.first, r.step = b.Op(op, x.first, y.first), x.step-y.step
	case r.stride != nil:
		return r, false
	case op == ir.Mul && r.shift == 0 && r.step != 0:
		r.first, r.stride = b.Op(op, x.first, y.first), terse.If(x.step == 0, x.first, y.first)
	case x.step <= 0:
		return r, false
	case op == ir.ShiftRight && isConst && 0 < count && count < 32 && x.step == 1 && x.shift == 0:
		r.first, r.shift = b.OpInt(op, x.first, count), count
		require(b.OpInt(ir.Equal, b.OpInt(ir.And, x.first, min(1<<count, int64(it.Lanes))-1), 0))
		require(natural(x.first))
	case isConst && count <= int64(it.Lanes):
		return r, false // it wraps in every pass
	case op == ir.Rem:
		r.first = b.Op(op, x.first, b.OpInt(ir.Max, y.first, 1))
		require(natural(x.first))
		require(b.Op(ir.Less, it.last(r), y.first))
	case op == ir.And:
		r.first = b.Op(op, x.first, y.first)
		require(b.OpInt(ir.Equal, b.Op(ir.And, y.first, b.OpInt(ir.Add, y.first, 1)), 0))
		require(natural(y.first))
		require(b.Op(ir.LessEqual, it.last(r), y.first))
	default:
		return r, false
	}
	return r, true
}

// chosenAffine is the affine form of a Select on a comparison of an affine form with a bound, where all lanes choose alike.
func (it *Pass) chosenAffine(cond, yes, no *ir.Value, user *ir.Block, depth int) (affine, bool) {
	b := it.B
	if !cond.Op.Is(ir.Compares) || !cond.Args[0].Kind().IsInteger() || cond.Args[0].Kind().Size() != 8 {
		return affine{}, false
	}
	var runs [4]affine
	ok := b.Bool(true)
	for i, v := range []*ir.Value{cond.Args[0], cond.Args[1], yes, no} {
		r, isAffine := it.affineOf(v, user, depth/2)
		if !isAffine || r.shift != 0 || r.stride != nil {
			return affine{}, false
		}
		runs[i], ok = r, b.Op(ir.And, ok, r.ok)
	}
	moving, bound := runs[0], runs[1]
	if moving.step == 0 {
		moving, bound = bound, moving
	}
	if bound.step != 0 {
		return affine{}, false
	}
	lo, hi := moving.first, it.last(moving)
	if moving.step < 0 {
		lo, hi = hi, lo
	}
	holds := b.Op(cond.Op, runs[0].first, runs[1].first)
	alike := b.Op(ir.Or, b.Op(ir.Less, hi, bound.first), b.Op(ir.Less, bound.first, lo))
	if cond.Op == ir.Less || cond.Op == ir.LessEqual {
		alike = b.Op(ir.Not, b.Op(ir.Xor, holds, b.Op(cond.Op, it.last(runs[0]), it.last(runs[1]))))
	}
	r := runs[2]
	switch other := runs[3]; {
	case r.step == other.step:
		r.first = b.Op(ir.Select, holds, r.first, other.first)
	case other.step == 0 || r.step > 0:
		ok = b.Op(ir.And, ok, holds)
	default:
		r, ok = other, b.Op(ir.And, ok, b.Op(ir.Not, holds))
	}
	r.ok = b.Op(ir.And, ok, b.Op(ir.And, alike, b.Op(ir.LessEqual, lo, hi)))
	return r, true
}

// otherwise builds what a pass does if its lanes are not side by side. It
// works out the values again, so that the usual path need not.
func (it *Pass) otherwise(build func(), values ...*ir.Value) {
	it.B.Block.Unlikely = true
	usual := it.Vectors
	it.Vectors = maps.Clone(usual)
	done := map[*ir.Value]bool{}
	var rebuild func(v *ir.Value)
	rebuild = func(v *ir.Value) {
		if it.Skeleton.Parts[v].Position != nil {
			it.Vectors[v] = it.part(v)
		}
		if done[v] || !it.Shapes[v].Varying || v.Op == ir.Phi || v.Op == ir.Load || it.claims(v) {
			return
		}
		done[v] = true
		for _, arg := range v.Args {
			rebuild(arg)
		}
		if v.Kind() != ir.Ptr {
			it.Vectors[v] = it.widen(v)
		}
	}
	for _, v := range values {
		rebuild(v)
	}
	build()
	it.Vectors = usual
}

// loadApart builds a Load that has no window.
func (it *Pass) loadApart(v *ir.Value) *ir.Value {
	b, size := it.B, int64(v.Type.Size())
	r, isAffine := it.affineOf(v.Args[0], v.Block, affineDepth)
	if !isAffine || v.Type.IsVector() || r.stride == nil && (r.step < size || r.step > legality.GreatestWindow || r.step%size != 0) {
		return it.gatherNearby(v)
	}
	// If every lane has passed its checks, all that lies between them can be read.
	conds := []*ir.Value{r.ok, b.Op(ir.All, it.Spread(it.Masks[v.Block], ir.Bool.Vector(it.Lanes)))}
	place := func(lane int) int { return lane >> r.shift * int(r.step/size) }
	result := &ir.Var{Type: it.Wide(v.Type)}
	either(b, conds, func() {
		switch {
		case r.stride != nil:
			b.Set(result, it.loadInTurn(indexed{base: r.first, stride: it.distance(r)}, v.Type))
		case place(it.Lanes-1) == 0:
			b.Set(result, b.Splat(b.Typed(ir.Load, v.Type, r.first), it.Lanes))
		default:
			b.Set(result, b.Shuffle(it.Lanes, place, b.Typed(ir.Load, v.Kind().Vector(place(it.Lanes-1)+1), r.first)))
		}
	}, func() { it.otherwise(func() { b.Set(result, it.gather(v)) }, v.Args[0]) })
	return b.Get(result)
}
