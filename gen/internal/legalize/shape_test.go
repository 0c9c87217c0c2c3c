package legalize_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/conform"
)

// kernel builds a function of one pointer.
type kernel struct {
	*ir.Builder
	p      *ir.Value
	offset int64
}

func newKernel() *kernel {
	f := &ir.Func{Name: "f", Params: []ir.Parameter{{Name: "p", Type: ir.Ptr.Scalar()}}}
	b := ir.At(f.NewBlock())
	return &kernel{Builder: b, p: b.Typed(ir.Param, ir.Ptr.Scalar())}
}

func (k *kernel) next(t ir.Type) *ir.Value {
	k.offset += int64(t.Size())
	return k.OpInt(ir.AddPtr, k.p, k.offset)
}

func (k *kernel) load(t ir.Type) *ir.Value { return k.Typed(ir.Load, t, k.next(t)) }

func (k *kernel) store(v *ir.Value) { k.Op(ir.Store, k.next(v.Type), v) }

func (k *kernel) less(t ir.Type) *ir.Value { return k.Op(ir.Less, k.load(t), k.load(t)) }

func (k *kernel) finish() *ir.Func {
	k.Return()
	k.Block.Func.Clean()
	return k.Block.Func
}

func TestOperationCounts(t *testing.T) {
	floats := ir.Float32.Vector(32)
	for _, c := range []struct {
		name   string
		traits target.Traits
		build  func(k *kernel)
		want   map[ir.Op]int
	}{
		{"four masks are packed into one register of bools", blocks, func(k *kernel) {
			k.store(k.Op(ir.And, k.less(floats), k.less(floats)))
		}, map[ir.Op]int{ir.Less: 8, ir.Pack: 3, ir.Shuffle: 1, ir.Store: 1}},
		{"masks are joined before they are tested", blocks, func(k *kernel) {
			k.store(k.Op(ir.Any, k.less(floats)))
		}, map[ir.Op]int{ir.Or: 3, ir.Any: 1, ir.Pack: 0}},
		{"a mask goes round a loop in the size that it is used in", narrow, func(k *kernel) {
			live := k.NewVar(k.load(floats.With(ir.Bool)))
			k.Repeat(func() *ir.Value {
				k.Set(live, k.Op(ir.And, k.Get(live), k.less(floats)))
				return k.Op(ir.Any, k.Get(live))
			})
		}, map[ir.Op]int{ir.Phi: 8, ir.Pack: 0}},
		{"an inverted mask swaps the operands of a Select", narrow, func(k *kernel) {
			ints := floats.With(ir.Int32)
			k.store(k.Op(ir.Select, k.Op(ir.NotEqual, k.load(ints), k.load(ints)), k.load(ints), k.load(ints)))
		}, map[ir.Op]int{ir.Xor: 0, ir.Select: 8}},
		{"only the parts that are used are loaded", narrow, func(k *kernel) {
			k.store(k.Slice(k.load(floats), 8, 12))
		}, map[ir.Op]int{ir.Load: 1, ir.Shuffle: 0}},
		{"widening reads straight from memory", blocks, func(k *kernel) {
			k.store(k.Convert(ir.Int16, k.load(ir.Int8.Vector(64))))
		}, map[ir.Op]int{ir.Load: 4, ir.Convert: 4, ir.Shuffle: 0}},
		{"shuffles that undo each other vanish", blocks, func(k *kernel) {
			reverse := func(v *ir.Value) *ir.Value { return k.Shuffle(32, func(i int) int { return 31 - i }, v) }
			k.store(reverse(reverse(k.load(floats))))
		}, map[ir.Op]int{ir.Shuffle: 0}},
		{"four fields are joined in two rounds", narrow, func(k *kernel) {
			field := ir.Uint8.Vector(16)
			k.store(k.Shuffle(64, func(i int) int { return i%4*16 + i/4 }, k.load(field), k.load(field), k.load(field), k.load(field)))
		}, map[ir.Op]int{ir.Shuffle: 8}},
		{"a constant mask gives plain stores", narrow, func(k *kernel) {
			v := k.load(ir.Uint8.Vector(8))
			k.Op(ir.StoreMasked, k.p, v, k.Const(ir.Bool.Vector(8), 1, 1, 1, 1, 0, 0, 1, 1))
		}, map[ir.Op]int{ir.Store: 2, ir.MaskBits: 0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			k := newKernel()
			c.build(k)
			f := k.finish()
			require.NoError(t, legalize.Func(f, coreOnly(c.traits)))
			counts := map[ir.Op]int{}
			for v := range f.Values {
				counts[v.Op]++
			}
			for op, want := range c.want {
				assert.Equal(t, want, counts[op], "%s in\n%v", op, f)
			}
		})
	}
}

func TestGapIsReported(t *testing.T) {
	k := newKernel()
	k.store(k.Op("Exp", k.load(ir.Float32.Vector(4))))
	err := legalize.Func(k.finish(), coreOnly(narrow))
	require.ErrorContains(t, err, "cannot compile for narrow: f:")
	assert.Regexp(t, `float32x4 = Exp v\d+ has no instruction and no expansion`, err)
}

func TestCheckRefusesIllegalCode(t *testing.T) {
	for want, build := range map[string]func(k *kernel){
		"does not fit a register": func(k *kernel) { k.store(k.load(ir.Float32.Vector(3))) },
		"needs a mask register":   func(k *kernel) { k.store(k.less(ir.Float32.Vector(4))) },
		"is left over":            func(k *kernel) { k.Check(&ir.Fault{}, k.load(ir.Bool.Scalar())) },
		"has no instruction":      func(k *kernel) { k.store(k.Op(ir.OnesCount, k.load(ir.Uint8.Vector(4)))) },
		"or unlike ones": func(k *kernel) {
			k.store(k.Slice(k.Concat(k.load(ir.Int8.Vector(4)), k.load(ir.Int8.Vector(2)), k.load(ir.Int8.Vector(2))), 2, 6))
		},
	} {
		k := newKernel()
		build(k)
		assert.ErrorContains(t, legalize.Check(k.finish(), coreOnly(narrow)), want)
	}
}

func TestLaneByLane(t *testing.T) {
	words := []ir.Kind{ir.Int64, ir.Uint64}
	assert.Subset(t, legalize.LaneByLane(coreOnly(narrow)), []legalize.Fallback{{Op: ir.Mul, Kinds: words}, {Op: ir.Div, Kinds: words}})
	assert.Empty(t, legalize.LaneByLane(mock{masked, func(*ir.Value) bool { return true }}))
}

func BenchmarkFunc(b *testing.B) {
	cases := conform.Cases()
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		f := cases[i*31%len(cases)].Func()
		b.StartTimer()
		if m := coreOnly(blocks); conform.AppliesTo(f, m) {
			require.NoError(b, legalize.Func(f, m))
		}
	}
}
