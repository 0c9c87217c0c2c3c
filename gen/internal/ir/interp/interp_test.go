package interp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
)

// function has a pointer and an Int64 as parameters, and returns what body does, if anything.
func function(body func(b *ir.Builder, p, n *ir.Value) *ir.Value) *ir.Func {
	f := &ir.Func{Name: "f", Params: []ir.Parameter{{Name: "p", Type: ir.Ptr.Scalar()}, {Name: "n", Type: ir.Int64.Scalar()}}}
	b := ir.At(f.NewBlock())
	if result := body(b, b.Typed(ir.Param, ir.Ptr.Scalar()), b.Emit(ir.Param, ir.Int64.Scalar(), ir.Aux{Int: 1})); result != nil {
		b.Return(result)
	} else {
		b.Return()
	}
	f.Clean()
	return f
}

func TestVectorOperations(t *testing.T) {
	bytes4 := ir.Uint8.Vector(4)
	for name, c := range map[string]struct {
		build func(b *ir.Builder, x *ir.Value) *ir.Value
		want  []byte
	}{
		"Shuffle": {func(b *ir.Builder, x *ir.Value) *ir.Value {
			return b.Shuffle(4, func(i int) int { return 5 - i }, x, b.Iota(bytes4))
		}, []byte{1, 0, 200, 3}},
		"Permute":  {func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Op(ir.Permute, x, b.Const(bytes4, 3, 3, 0, 1)) }, []byte{200, 200, 1, 250}},
		"Lookup":   {func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Op(ir.Lookup, b.Int(ir.Uint8.Vector(16), 9), x) }, []byte{9, 0, 9, 0}},
		"Compress": {func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Op(ir.Compress, x, b.OpInt(ir.Less, x, 9)) }, []byte{1, 3, 0, 0}},
		"AddGroups": {func(b *ir.Builder, x *ir.Value) *ir.Value {
			return b.Typed(ir.AddGroups, ir.Int16.Vector(2), b.Bitcast(ir.Int8, x))
		}, []byte{251, 255, 203, 255}},
		"MulAddGroups": {func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Typed(ir.MulAddGroups, ir.Uint32.Vector(1), x, x) }, []byte{0x6e, 0x90, 1, 0}},
		"First": {func(b *ir.Builder, x *ir.Value) *ir.Value {
			return b.Convert(ir.Int32, b.Op(ir.First, b.OpInt(ir.Equal, x, 3)))
		}, []byte{2, 0, 0, 0}},
		"MaskBits": {func(b *ir.Builder, x *ir.Value) *ir.Value {
			return b.Convert(ir.Int32, b.Op(ir.MaskBits, b.OpInt(ir.Less, x, 9)))
		}, []byte{5, 0, 0, 0}},
		"AddSaturated": {func(b *ir.Builder, x *ir.Value) *ir.Value { return b.Op("AddSaturated", x, x) }, []byte{2, 255, 6, 255}},
	} {
		memory := []byte{1, 250, 3, 200}
		_, err := interp.Run(function(func(b *ir.Builder, p, _ *ir.Value) *ir.Value {
			b.Op(ir.Store, p, c.build(b, b.Typed(ir.Load, bytes4, p)))
			return nil
		}), interp.Arg{Memory: memory}, interp.Arg{})
		require.NoError(t, err, name)
		assert.Equal(t, c.want, memory, name)
	}
}

func TestLoopWithCheck(t *testing.T) {
	fault := &ir.Fault{Kind: ir.BadIndex}
	sum := function(func(b *ir.Builder, p, n *ir.Value) *ir.Value {
		i, total := b.NewVar(b.Int64(0)), b.NewVar(b.Int64(0))
		b.Repeat(func() *ir.Value {
			b.Check(fault, b.OpInt(ir.Less, b.Get(i), 3), b.Get(i), b.Int64(3))
			b.Set(total, b.Op(ir.Add, b.Get(total), b.Convert(ir.Int64, b.Typed(ir.Load, ir.Uint8.Scalar(), b.Op(ir.AddPtr, p, b.Get(i))))))
			b.Set(i, b.OpInt(ir.Add, b.Get(i), 1))
			return b.Op(ir.Less, b.Get(i), n)
		})
		return b.Get(total)
	})

	result, err := interp.Run(sum, interp.Arg{Memory: []byte{10, 20, 30}}, interp.Arg{Bits: 2})
	require.NoError(t, err)
	assert.Equal(t, interp.Result{Values: []uint64{30}, Reach: []int{2, 0}}, result)

	result, err = interp.Run(sum, interp.Arg{Memory: []byte{10, 20, 30}}, interp.Arg{Bits: 9})
	require.NoError(t, err)
	assert.Equal(t, interp.Result{Fault: fault, X: 3, Y: 3, Reach: []int{3, 0}}, result)

	_, err = interp.Run(sum, interp.Arg{Memory: []byte{10, 20}}, interp.Arg{Bits: 3})
	assert.ErrorContains(t, err, "touches 1 bytes at offset 2 of 2")
}

func TestBrokenPromiseGivesJunk(t *testing.T) {
	f := function(func(b *ir.Builder, _, n *ir.Value) *ir.Value {
		return b.Emit(ir.Convert, ir.Uint8.Scalar(), ir.Aux{InRange: true}, n)
	})
	for n, agree := range map[uint64]bool{255: true, 256: false} {
		first, err := interp.Run(f, interp.Arg{}, interp.Arg{Bits: n})
		require.NoError(t, err)
		second, err := interp.Machine{InvertJunk: true}.Run(f, interp.Arg{}, interp.Arg{Bits: n})
		require.NoError(t, err)
		assert.Equal(t, agree, first.Values[0] == second.Values[0], n)
	}
}
