package vec_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/vec"
	"github.com/lanes/lanes/vec/internal/uneven"
)

var nan, minusZero = float32(math.NaN()), float32(math.Copysign(0, -1))

// These are mistakes that SIMD libraries are known to make.
func TestKnownPitfalls(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		a, c := vec.BroadcastFloat4(4097), vec.BroadcastFloat4(-16785408)
		assert.Equal(t, vec.Float4{}, a.Mul(a).Add(c), "silent fusion")
		assert.Equal(t, vec.BroadcastFloat4(1), a.MulAdd(a, c), "fusion on request")
		assert.Equal(t, vec.BroadcastFloat4(16785410), a.MulAdd(a, vec.BroadcastFloat4(0x1p-30)), "double rounding")

		assert.Equal(t, vec.NewInt4(math.MaxInt32, math.MinInt32, 0, -1), vec.NewFloat4(3e9, -3e9, nan, -1.9).ConvertToInt32())
		assert.Equal(t, vec.NewUInt2(0, 3000000000), vec.NewFloat2(-1, 3e9).ConvertToUint32())
		assert.Equal(t, vec.NewHalf4(0x5c00, 0x7c00, 1, 0), vec.NewFloat4(255.99, 65520, 0x1p-24, 0x1p-25).ConvertToHalf())
		assert.Equal(t, vec.NewFloat4(1, 3, 0, 8388609), vec.NewFloat4(0.5, 2.5, 0.49999997, 8388609).Round())

		least := vec.NewFloat4(nan, 1, 0, minusZero).Min(vec.NewFloat4(1, nan, minusZero, 0))
		assert.Equal(t, "Float4{ NaN, NaN, -0, -0 }", least.String(), "operand order")
		for i := range 16 {
			withNaN := vec.BroadcastFloat16(1).WithLane(i, nan)
			assert.True(t, math.IsNaN(float64(withNaN.ReduceMin())), "NaN in lane %d", i)
			assert.Equal(t, 15, withNaN.Equal(withNaN).Count())
		}
		assert.Equal(t, float32(-1), vec.NewFloat3(-3, -2, -1).ReduceMax(), "padding wins")
		assert.Equal(t, vec.NewInt3(2, 4, 3), vec.NewInt3(6, 8, 9).Div(vec.NewInt3(3, 2, 3)), "padding traps")
		assert.Equal(t, float32(1), vec.NewFloat4(1e8, 1, -1e8, 1).Sum(), "order of a sum")
		for k := range 1024 {
			v := vec.BroadcastFloat16(float32(k + 1))
			assert.Equal(t, vec.BroadcastFloat16(1), v.Div(v), "approximate division")
		}

		assert.False(t, vec.BroadcastUInt16(4294967295).LessScalar(3).Any(), "signedness")
		assert.True(t, vec.BroadcastULong16(1<<63).GreaterScalar(1).All(), "signedness")
		assert.Equal(t, vec.UInt2{}, vec.NewUInt2(32, 256).ScalarShiftLeft(1))
		assert.Equal(t, vec.BroadcastInt16(-1), vec.BroadcastInt16(-8).ShiftRightScalar(33))
		assert.Equal(t, vec.BroadcastUChar64(2), vec.BroadcastUChar64(0x81).ShiftLeftScalar(1))
		assert.Equal(t, vec.BroadcastInt16(math.MinInt32), vec.BroadcastInt16(math.MinInt32).DivScalar(-1))
		bytes := vec.BroadcastChar64(-128)
		assert.Equal(t, int32(1048576), bytes.DotProductQuads(bytes).Sum(), "narrow intermediates")
		assert.Equal(t, uint64(10), vec.Mask4FromBits(5).Not().Bits(), "stray mask bits")

		small := vec.Float8{}.WithLane(0, 0.000244500980)
		assert.Equal(t, small.Cos().S0(), small.WithLane(1, 1e20).Cos().S0(), "lanes interfere")
	})
}

func TestMisusePanicsWithAnError(t *testing.T) {
	v, page := vec.NewInt4(1, 2, 3, 4), lanetest.NewGuard[int32](t, 8).AtStart(make([]int32, 8))
	for message, misuse := range map[string]func(){
		"vec.LoadInt4: len(s) = 3, but the vector has 4 lanes":                      func() { vec.LoadInt4(page[:3]) },
		"uneven.LoadFloat6: len(s) = 0, but the vector has 6 lanes":                 func() { uneven.LoadFloat6(nil) },
		"vec.Int4.Store: len(s) = 3, but the vector has 4 lanes":                    func() { v.Store(page[:3]) },
		"vec.ViewInt4: len(s) = 7, which is not a multiple of 4":                    func() { vec.ViewInt4(page[:7]) },
		"vec.Int4.StoreAligned: s starts 4 bytes past a multiple of alignment = 16": func() { v.StoreAligned(page[1:], 16) },
		"vec.Int4.StoreAligned: alignment = 12, which is not a power of two":        func() { v.StoreAligned(page, 12) },
		"vec.Int4.StoreAligned: alignment = 0, which is not a power of two":         func() { v.StoreAligned(page, 0) },
		"vec.Int4.Lane: lane 4 is out of range for 4 lanes":                         func() { v.Lane(4) },
		"vec.Int4.WithLane: lane -1 is out of range for 4 lanes":                    func() { v.WithLane(-1, 0) },
		"vec.Int4.Swizzle: lane 7 is out of range for 4 lanes":                      func() { v.Swizzle(0, 7, 1, 2) },
		"vec.Int4.Slide: n = 5, but it must be from 0 to 4":                         func() { v.Slide(v, 5) },
		"vec.Int4.Scatter: index 4 is out of range for len(table) = 4":              func() { v.Scatter(page[:4], v.ToBits()) },
		"vec.Int4.StoreMasked: lane 3 is set, but len(s) = 3":                       func() { v.StoreMasked(page[:3], vec.Mask4FromBits(9)) },
		"vec.LoadInt4Masked: lane 0 is set, but len(s) = 0":                         func() { vec.LoadInt4Masked(nil, vec.Mask4FromBits(1)) },
		"vec.GatherInt4: index 4 is out of range for len(table) = 4":                func() { vec.GatherInt4(page[:4], v.ToBits()) },
	} {
		assert.PanicsWithError(t, message, misuse)
	}
	assert.Equal(t, make([]int32, 8), page, "nothing is written")
}

func TestZeroDivisorPanicsAsInGoAtEveryWidth(t *testing.T) {
	for _, divide := range []func() any{
		func() any { return vec.Int4{}.Div(vec.NewInt4(1, 1, 0, 1)) },
		func() any { return vec.Int16{}.DivScalar(0) },
		func() any { return vec.ULong16{}.ScalarRem(1) },
		func() any { return vec.Char64{}.Rem(vec.BroadcastChar64(1).WithLane(63, 0)) },
		func() any { return uneven.UChar12{}.Div(uneven.UChar12{}) },
	} {
		assert.PanicsWithError(t, "runtime error: integer divide by zero", func() { divide() })
	}
}

func TestFormat(t *testing.T) {
	ints, floats := vec.NewInt2(255, -1), vec.NewFloat2(1.5, 2)
	for _, c := range []struct {
		format string
		value  any
		want   string
	}{
		{"%d", ints, "Int2{ 255, -1 }"},
		{"%#x", &ints, "Int2{ 0xff, -0x1 }"},
		{"%+v", struct{ V vec.Int2 }{ints}, "{V:Int2{ 255, -1 }}"},
		{"%17s", ints, "  Int2{ 255, -1 }"},
		{"%q", ints, `"Int2{ 255, -1 }"`},
		{"%5.2f", floats, "Float2{  1.50,  2.00 }"},
		{"%.1f", floats.ConvertToHalf(), "Half2{ 1.5, 2.0 }"},
		{"%#v", uneven.NewShort5(1, 2, 3, 4, 5), "uneven.Short5{Lo:vec.Short3{X:1, Y:2, Z:3}, Hi:vec.Short2{X:4, Y:5}}"},
		{"%v", vec.Mask2FromBits(2), "Mask2{ false, true }"},
		{"%04b", vec.Mask4FromBits(6), "0110"},
		{"%#v", vec.Mask4FromBits(6), "vec.Mask4{Set:0x6}"},
	} {
		assert.Equal(t, c.want, fmt.Sprintf(c.format, c.value))
	}
}

func TestMethodsDoNotAllocate(t *testing.T) {
	f, b := vec.BroadcastFloat16(2), vec.BroadcastUChar64(3)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		f = f.Exp().Slide(f, 3).Normalize().IfElse(f.LessScalar(1), f).MinOf(f, f).ConvertToHalf().ConvertToFloat32()
		b = b.Shuffle2(b, b).Compress(b.Equal(b)).ReshapeToUint32s().ReshapeToUint8s()
		f = vec.GatherFloat16([]float32{1}, vec.UInt16{})
		var room [16]float32
		f.Expand(f.Equal(f)).Scatter(room[:], vec.UInt16{})
		vec.LoadFloat16Masked(room[:], f.Equal(f)).StoreMasked(room[:], f.Equal(f))
	}))
}
