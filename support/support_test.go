package support_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/support"
)

func panicOf(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}

func TestErrorsAreTheRuntimes(t *testing.T) {
	s, array, text := make([]int, 3, 5), new([5]int), "abc"
	var null *int
	for _, x := range []int64{-1, 6, 1000, math.MinInt64, math.MaxInt64} {
		zero, u := support.Var(int64(0)), uint64(x)
		for i, c := range []struct {
			got runtime.Error
			do  func()
		}{
			{support.IndexError(x, 3), func() { _ = s[x] }},
			{support.IndexError(u, 3), func() { _ = s[u] }},
			{support.HighCapError(x, 5), func() { _ = s[:x] }},
			{support.HighLenError(x, 3), func() { _ = text[:x] }},
			{support.HighLenError(u, 5), func() { _ = array[:u] }},
			{support.LowError(x, 3), func() { _ = s[x:] }},
			{support.MaxCapError(x, 5), func() { _ = s[:1:x] }},
			{support.MaxLenError(x, 5), func() { _ = array[:1:x] }},
			{support.HighOfMaxError(x, 4), func() { _ = s[:x:4] }},
			{support.LowOfMaxError(x, 2), func() { _ = s[x:2:4] }},
			{support.ConversionError(int64(4), 3), func() { _ = [4]int(s) }},
			{support.DivisionError(), func() { _ = x / zero }},
			{support.ShiftError(), func() { _ = x << (zero - 1) }},
			{support.NilError(), func() { _ = *null }},
		} {
			require.EqualError(t, c.got, panicOf(c.do).(runtime.Error).Error(), "case %d, x = %d", i, x)
		}
	}
}

func TestArgumentError(t *testing.T) {
	require.EqualError(t, support.ArgumentError("lane %d of %d", int64(-1), 4), "lane -1 of 4")
	require.EqualError(t, support.ArgumentError("index %d", uint64(1<<63), 4), "index 9223372036854775808")
	require.EqualError(t, support.ArgumentError("100%", int64(0), 0), "100%")
}

func TestView(t *testing.T) {
	s := []int32{1, 2, 3, 4, 5}
	pairs := support.View[[2]int32](s)
	pairs[1][0] = 9
	require.Equal(t, [][2]int32{{1, 2}, {9, 4}}, pairs)
	require.Equal(t, []int32{1, 2, 9, 4}, support.View[int32](pairs))
	require.Equal(t, int32(9), s[2])
	require.Nil(t, support.View[int32]([]int8(nil)))
}

func ExampleIndexError() {
	fmt.Println(support.IndexError(int64(7), 3))
	// Output: runtime error: index out of range [7] with length 3
}

func TestConvertSaturates(t *testing.T) {
	require.Equal(t, []int{-2, math.MaxInt, math.MinInt, 0},
		[]int{support.Convert[int](-2.9), support.Convert[int](1e30), support.Convert[int](float32(-1e30)), support.Convert[int](math.NaN())})
	var narrow []int32
	for _, x := range []float64{3e9, 1<<32 + 5, -3e9, math.MinInt32, math.MaxInt32 + 0.5, math.NaN()} {
		narrow = append(narrow, support.Convert[int32](x))
	}
	require.Equal(t, []int32{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32, math.MaxInt32, 0}, narrow)
	require.Equal(t, []uint{0, math.MaxUint}, []uint{support.Convert[uint](-2.9), support.Convert[uint](1e30)})
}
