package opt_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
)

const counterLanes = 8

// overCounter stores what body makes of a counter that starts at the first word, and of the second word.
func overCounter(bits int, step int64, body func(b *ir.Builder, counter, bound *ir.Value) *ir.Value) *ir.Func {
	f := &ir.Func{Name: "test", Params: []ir.Parameter{{Name: "p", Type: ir.Ptr.Scalar()}}}
	b := ir.At(f.NewBlock())
	p := b.Typed(ir.Param, ir.Ptr.Scalar())
	word := func(i int64) *ir.Value {
		return b.Splat(b.Typed(ir.Load, ir.Int64.Scalar(), b.OpInt(ir.AddPtr, p, 8*i)), counterLanes)
	}
	steps := b.ConstOf(ir.Int64.Vector(counterLanes), func(i int) uint64 { return uint64(int64(i) * step) })
	b.Op(ir.Store, p, body(b, facts.Magnitude(bits).Assume(b, b.Op(ir.Add, word(0), steps)), word(1)))
	b.Return()
	f.Clean()
	return f
}

func TestOperationsOnGreatCountersNeedNoLongLanes(t *testing.T) {
	type build = func(b *ir.Builder, counter, bound *ir.Value, n int64) *ir.Value
	byConstant := func(op ir.Op) build {
		return func(b *ir.Builder, counter, _ *ir.Value, n int64) *ir.Value { return b.OpInt(op, counter, n) }
	}
	withBound := func(op ir.Op) build {
		return func(b *ir.Builder, counter, bound *ir.Value, _ int64) *ir.Value { return b.Op(op, bound, counter) }
	}
	toFloat := func(k ir.Kind) build {
		return func(b *ir.Builder, counter, _ *ir.Value, _ int64) *ir.Value { return b.Convert(k, counter) }
	}
	for name, c := range map[string]struct {
		bits int
		most int64
		body build
	}{
		"shift": {61, 30, byConstant(ir.ShiftRight)}, "quotient": {61, 1 << 30, byConstant(ir.Div)}, "remainder": {61, 1 << 30, byConstant(ir.Rem)},
		"least": {61, 1, withBound(ir.Min)}, "greatest": {61, 1, withBound(ir.Max)},
		"float32": {45, 1, toFloat(ir.Float32)}, "float64": {52, 1, toFloat(ir.Float64)},
		"order": {61, 1, func(b *ir.Builder, counter, bound *ir.Value, _ int64) *ir.Value {
			return b.Op(ir.Select, b.Op(ir.Less, counter, bound), counter, bound)
		}},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			n, step := rapid.Int64Range(1, c.most).Draw(t, "n"), rapid.Int64Range(-1024, 1024).Filter(func(s int64) bool { return s != 0 }).Draw(t, "step")
			reach := int64(1)<<c.bits - 1<<31
			start := rapid.Int64Range(-reach, reach).Draw(t, "start")/n*n - rapid.Int64Range(0, counterLanes).Draw(t, "lane")*step
			bound := rapid.OneOf(rapid.Int64Range(start-9000, start+9000), rapid.SampledFrom([]int64{math.MinInt64, 0, math.MaxInt64})).Draw(t, "bound")
			f := overCounter(c.bits, step, func(b *ir.Builder, counter, bound *ir.Value) *ir.Value { return c.body(b, counter, bound, n) })
			rebased := f.Clone()
			pass.Must(rebased, opt.AfterVectors)
			input := append([]uint64{uint64(start), uint64(bound)}, make([]uint64, counterLanes)...)
			assert.Equal(t, run(t, f, input), run(t, rebased, input))
			for v := range rebased.Values {
				isFree := v.Op == ir.Add || v.Op == ir.Assume || len(v.Args) == 0
				assert.False(t, !isFree && v.Args[0].Type == ir.Int64.Vector(counterLanes), "%s", v.Describe())
			}
		}))
	}
}
