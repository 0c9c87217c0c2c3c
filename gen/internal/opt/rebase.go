package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The lanes of a counter lie close together, however great its value is. This file holds such
// a vector as a 64-bit scalar base and 32-bit offsets, and carries that form through arithmetic.
// Scalar code then works out the base once in a pass, and no lane needs 64 bits.

// A cluster is a vector whose lanes are base + offsets, wrapping.
type cluster struct {
	base    *ir.Value // an Int64
	offsets *ir.Value // Int32 lanes, within offsetBits
}

const (
	// offsetBits bounds the offsets of a cluster, so that sums of a few are exact in a float32.
	offsetBits = 22
	// sharedBits is enough for the offsets of all the copies of a pass, unless the step is long.
	sharedBits = 12
	// greatestDivisor leaves room in 32 bits for a remainder plus an offset.
	greatestDivisor = 1 << 30
)

// The magnitudes, in bits, that the operands of an operation on counters may need.
const (
	// AnyBits is for results of which only low bits are read, so that it does no harm if a counter wraps.
	AnyBits = 64
	// NoWrapBits keeps a counter away from the ends of its kind.
	NoWrapBits = 61
	// float64Bits keeps a counter exact as a float64.
	float64Bits = 52
	// Float32Bits lets a counter be split into two numbers that are exact as float32s.
	Float32Bits = 45
	// Int32Bits is for the operations that have no rule for clusters, and so need the value itself in 32 bits.
	Int32Bits = 31
)

// CounterBits is the magnitude that the operands of v, which are counters and invariants, may
// have if v and what follows from it are to do without 64-bit lanes. It foresees the rules of [rebase].
func CounterBits(v *ir.Value, users map[*ir.Value][]*ir.Value, isCounter func(*ir.Value) bool) int {
	var needs func(v, from *ir.Value, depth int) int
	needs = func(v, from *ir.Value, depth int) int {
		if depth == 0 {
			return Int32Bits
		}
		later := func() int {
			least := AnyBits
			for _, user := range users[v] {
				least = min(least, needs(user, v, depth-1))
			}
			return least
		}
		againstCounter := all(v.Args, func(arg *ir.Value) bool { return arg == from || isCounter(arg) })
		factor, scales := facts.Factor(v)
		switch {
		case keepsLowBits(v):
			return AnyBits
		case v.Op == ir.Convert:
			return floatBits(v.Kind())
		case v.Op == ir.Store, v.Op == ir.AddPtr, v.Op == ir.Check,
			v.Op.Is(ir.Compares) && againstCounter, v.Op == ir.Rem && divisorOf(v) > 0:
			return NoWrapBits
		case v.Op == ir.Div && divisorOf(v) > 0, (v.Op == ir.Min || v.Op == ir.Max) && againstCounter:
			return min(later(), NoWrapBits)
		case v.Op == ir.Add, v.Op == ir.Sub, v.Op == ir.ShiftRight && divisorOf(v) > 0, scales && max(factor, -factor) <= 1<<8:
			return later()
		case wraps(v) && later() == AnyBits:
			return AnyBits
		}
		return Int32Bits
	}
	return needs(v, nil, counterDepth)
}

func floatBits(k ir.Kind) int { return terse.If(k == ir.Float32, Float32Bits, float64Bits) }

// counterDepth bounds the operations that [CounterBits] follows.
const counterDepth = 7

// keepsLowBits reports whether v drops all but at most 32 low bits of its first operand.
func keepsLowBits(v *ir.Value) bool {
	if v.Op == ir.And {
		mask, isConst := v.Args[1].ConstBits()
		return isConst && mask < 1<<31
	}
	return isIntegerCast(v) && v.Kind().Size() <= 4
}

// divisorOf is the positive constant that a Div, Rem or ShiftRight divides by, or 0 if there is none that a cluster allows.
func divisorOf(v *ir.Value) int64 {
	d, isConst := v.Args[1].ConstInt()
	if v.Op == ir.ShiftRight {
		d = 1 << min(uint64(d), 62)
	}
	return terse.If(isConst && 0 < d && d <= greatestDivisor, d, 0)
}

type rebaser struct {
	*ir.Builder
	ranges   facts.Ranges
	demanded demandedBits
	clusters map[*ir.Value]cluster
}

// rebase computes the operations on vectors of 64-bit counters from their clusters.
func rebase(f *ir.Func) bool {
	if !slices.ContainsFunc(slices.Collect(f.Values), func(v *ir.Value) bool { return isRamp(v) || v.Op == ir.Assume }) {
		return false
	}
	r := rebaser{ranges: facts.Ranges{}, demanded: findDemandedBits(f), clusters: map[*ir.Value]cluster{}}
	return f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if r.Builder = b; len(v.Args) == 0 || !hasLongLanes(v.Args[0]) {
			return nil
		}
		w := r.value(v)
		if w != nil && hasLongLanes(w) {
			r.ranges[w] = r.ranges.Of(v)
		}
		return w
	})
}

func hasLongLanes(v *ir.Value) bool {
	return v.Type.IsVector() && v.Kind().IsInteger() && v.Kind().Size() == 8
}

// isRamp reports whether v is the lanes of a counter, as the vectoriser builds them.
func isRamp(v *ir.Value) bool {
	return v.Op == ir.Add && hasLongLanes(v) && v.Args[0].Op == ir.Splat && v.Args[1].Op == ir.Const && len(v.Args[1].Bits) > 1
}

// value notes the cluster of v, if it has one. It returns a replacement if v would be costly in 64-bit lanes.
func (r rebaser) value(v *ir.Value) *ir.Value {
	if isRamp(v) && r.isOffset(v.Args[1]) {
		r.note(v, r.ramp(v))
		return nil
	}
	if v.Op == ir.Assume && r.ranges.Of(v).Fits(ir.Int32) {
		if x, ok := r.operand(v.Args[0]); ok {
			return r.Convert(v.Kind(), r.low(x, ir.Int32))
		}
	}
	if !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return r.clusters[arg].base != nil }) {
		return nil
	}
	x, ok := r.operand(v.Args[0])
	factor, scales := facts.Factor(v)
	switch {
	case !ok:
	case v.Op == ir.Assume:
		r.note(v, x)
	case scales && v.Type.Lanes == x.offsets.Type.Lanes && -1<<8 <= factor && factor <= 1<<8:
		r.note(v, cluster{facts.Times(r.Builder, x.base, factor), facts.Times(r.Builder, x.offsets, factor)})
	case v.Op == ir.And && keepsLowBits(v):
		return r.Convert(v.Kind(), r.Op(ir.And, r.low(x, ir.Int32), r.Convert(ir.Int32, v.Args[1])))
	case keepsLowBits(v):
		return r.low(x, v.Kind())
	case v.Op == ir.Convert:
		return r.toFloat(v, x)
	case v.Op == ir.ShiftRight && divisorOf(v) > 0:
		return r.shifted(v, x)
	case v.Op == ir.Div || v.Op == ir.Rem:
		return r.divided(v, x)
	case len(v.Args) == 2:
		if y, ok := r.operand(v.Args[1]); ok {
			return r.combined(v, x, y)
		}
	}
	return nil
}

// isOffset reports whether the lanes of v are small enough to be the offsets of a cluster.
func (r rebaser) isOffset(v *ir.Value) bool { return r.ranges.Of(v).Bits() <= offsetBits }

func (r rebaser) note(v *ir.Value, c cluster) {
	if r.isOffset(c.offsets) {
		r.clusters[v] = c
	}
}

// ramp moves a constant from the base to the offsets, so that the copies of a pass share their scalar work.
func (r rebaser) ramp(v *ir.Value) cluster {
	form := facts.FormOf(v.Args[0].Args[0])
	near, offsets := form.Const%(1<<sharedBits), r.Convert(ir.Int32, v.Args[1])
	return cluster{r.OpInt(ir.Add, facts.Offset(r.Builder, form.Terms), form.Const-near), r.OpInt(ir.Add, offsets, near)}
}

// operand is the cluster of v. What is the same in all lanes has no offsets, and what is small has no base.
func (r rebaser) operand(v *ir.Value) (cluster, bool) {
	if c, ok := r.clusters[v]; ok || !hasLongLanes(v) {
		return c, ok
	}
	switch _, uniform := v.ConstBits(); {
	case v.Op == ir.Assume && v.Args[0].Op == ir.Splat:
		return r.operand(v.Args[0])
	case uniform || v.Op == ir.Splat:
		return cluster{r.Convert(ir.Int64, r.Extract(v, 0)), r.Int(v.Type.With(ir.Int32), 0)}, true
	case r.isOffset(v):
		return cluster{r.Int64(0), cast(r.Builder, ir.Int32, v)}, true
	}
	return cluster{}, false
}

// spread is a scalar in each lane of type t.
func (r rebaser) spread(x *ir.Value, t ir.Type) *ir.Value {
	return r.Splat(r.Convert(t.Kind, x), t.Lanes)
}

// low is the lanes of c, wrapped to the kind k.
func (r rebaser) low(c cluster, k ir.Kind) *ir.Value {
	return r.Op(ir.Add, r.spread(c.base, c.offsets.Type.With(k)), r.Convert(k, c.offsets))
}

// result builds the lanes of c in the place of v, for the users that have no rule.
func (r rebaser) result(v *ir.Value, c cluster) *ir.Value {
	w := r.low(c, v.Kind())
	r.note(w, c)
	return w
}

// isExact reports whether the sum of the base and the offsets of v is known not to wrap.
func (r rebaser) isExact(v *ir.Value) bool { return r.ranges.Of(v) != facts.Unknown }

// toFloat adds up parts that are exact as floats, so that only the last addition can round.
func (r rebaser) toFloat(v *ir.Value, x cluster) *ir.Value {
	sum := func(base *ir.Value) *ir.Value {
		return r.Op(ir.Add, r.spread(base, v.Type), r.Convert(v.Kind(), x.offsets))
	}
	// The limit leaves room for what is added to a counter, and is still far from where a base would be inexact.
	switch limit := int64(3) << (floatBits(v.Kind()) - 1); {
	case r.ranges.Of(v.Args[0]).Lo < -limit || r.ranges.Of(v.Args[0]).Hi > limit:
		return nil
	case v.Kind() == ir.Float64:
		return sum(x.base)
	}
	const lowMask = 2<<offsetBits - 1
	return r.Op(ir.Add, sum(r.OpInt(ir.And, x.base, lowMask)), r.spread(r.OpInt(ir.And, x.base, ^lowMask), v.Type))
}

// shifted shifts the base, and adds what its lost bits and the offsets carry. A wrap spoils only the bits that come in at the top.
func (r rebaser) shifted(v *ir.Value, x cluster) *ir.Value {
	count, _ := v.Args[1].ConstInt()
	if !r.isExact(v.Args[0]) && r.demanded.of(v) > 64-int(count) {
		return nil
	}
	rest := r.low(cluster{r.OpInt(ir.And, x.base, 1<<count-1), x.offsets}, ir.Int32)
	return r.result(v, cluster{r.OpInt(ir.ShiftRight, x.base, count), r.OpInt(ir.ShiftRight, rest, count)})
}

// divided takes a multiple of the divisor out of the base. It leaves more than any offset
// can cancel, since a division rounds towards zero and so each lane must keep its sign.
func (r rebaser) divided(v *ir.Value, x cluster) *ir.Value {
	d := divisorOf(v)
	if d == 0 || !r.isExact(v.Args[0]) {
		return nil
	}
	margin := int64(1) << max(r.ranges.Of(x.offsets).Bits(), sharedBits)
	quotient := r.OpInt(ir.Div, r.Op(ir.Sub, x.base, r.OpInt(ir.Max, r.OpInt(ir.Min, x.base, margin), -margin)), d)
	left := facts.Range{Lo: -margin - d, Hi: margin + d}.Assume(r.Builder, r.Op(ir.Sub, x.base, facts.Times(r.Builder, quotient, d)))
	rest := r.OpInt(v.Op, r.low(cluster{left, x.offsets}, ir.Int32), d)
	if v.Op == ir.Rem {
		return r.Convert(v.Kind(), rest)
	}
	return r.result(v, cluster{quotient, rest})
}

// combined handles an operation on two clusters.
func (r rebaser) combined(v *ir.Value, x, y cluster) *ir.Value {
	// An order needs true sums. A base alone is one, if it is read as signed.
	isOrdered := func(arg *ir.Value) bool {
		return r.isExact(arg) || r.clusters[arg].base == nil && arg.Kind().IsSigned()
	}
	switch {
	case v.Op == ir.Add || v.Op == ir.Sub:
		r.note(v, cluster{r.Op(v.Op, x.base, y.base), r.Op(v.Op, x.offsets, y.offsets)})
	case !all(v.Args, isOrdered):
	case v.Op == ir.Min || v.Op == ir.Max:
		base := r.Op(v.Op, x.base, y.base)
		offsets := r.Op(v.Op, r.relative(x, base, v.Op), r.relative(y, base, v.Op))
		return r.result(v, cluster{base, r.ranges.Of(x.offsets).Join(r.ranges.Of(y.offsets)).Assume(r.Builder, offsets)})
	case v.Op.Is(ir.Compares) && r.clusters[v.Args[0]].base != nil:
		return r.Op(v.Op, x.offsets, r.relative(y, x.base, ir.Min, ir.Max))
	case v.Op.Is(ir.Compares):
		return r.Op(v.Op, r.relative(x, y.base, ir.Min, ir.Max), y.offsets)
	}
	return nil
}

// relative is the offsets of c from another base. Min bounds them above, and Max
// below, at a distance from which they compare with any offset as they did before.
func (r rebaser) relative(c cluster, base *ir.Value, bounds ...ir.Op) *ir.Value {
	const reach = 2 << offsetBits
	for _, op := range bounds {
		c.base = r.Op(op, c.base, r.OpInt(ir.Add, base, terse.If[int64](op == ir.Min, reach, -reach)))
	}
	return r.low(cluster{r.Op(ir.Sub, c.base, base), c.offsets}, ir.Int32)
}
