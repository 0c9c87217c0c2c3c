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
			{support.BadIndex(x, 3), func() { _ = s[x] }},
			{support.BadIndex(u, 3), func() { _ = s[u] }},
			{support.BadHighCap(x, 5), func() { _ = s[:x] }},
			{support.BadHighLen(x, 3), func() { _ = text[:x] }},
			{support.BadHighLen(u, 5), func() { _ = array[:u] }},
			{support.BadLow(x, 3), func() { _ = s[x:] }},
			{support.BadMaxCap(x, 5), func() { _ = s[:1:x] }},
			{support.BadMaxLen(x, 5), func() { _ = array[:1:x] }},
			{support.BadHighOfMax(x, 4), func() { _ = s[:x:4] }},
			{support.BadLowOfMax(x, 2), func() { _ = s[x:2:4] }},
			{support.ShortSlice(int64(4), 3), func() { _ = [4]int(s) }},
			{support.ZeroDivisor(), func() { _ = x / zero }},
			{support.NegativeShift(), func() { _ = x << (zero - 1) }},
			{support.NilPointer(), func() { _ = *null }},
		} {
			require.EqualError(t, c.got, panicOf(c.do).(runtime.Error).Error(), "case %d, x = %d", i, x)
		}
	}
}

func TestBadArgument(t *testing.T) {
	require.EqualError(t, support.BadArgument("lane %d of %d", int64(-1), 4), "lane -1 of 4")
	require.EqualError(t, support.BadArgument("index %d", uint64(1<<63), 4), "index 9223372036854775808")
	require.EqualError(t, support.BadArgument("100%", int64(0), 0), "100%")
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

func ExampleBadIndex() {
	fmt.Println(support.BadIndex(int64(7), 3))
	// Output: runtime error: index out of range [7] with length 3
}

func TestTruncateSaturates(t *testing.T) {
	require.Equal(t, []int{-2, math.MaxInt, math.MinInt, 0},
		[]int{support.Truncate[int](-2.9), support.Truncate[int](1e30), support.Truncate[int](float32(-1e30)), support.Truncate[int](math.NaN())})
	require.Equal(t, []uint{0, math.MaxUint}, []uint{support.Truncate[uint](-2.9), support.Truncate[uint](1e30)})
}
