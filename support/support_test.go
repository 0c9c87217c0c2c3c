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
		zero, u := x-x, uint64(x)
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

func total(start float32, terms []float32, block int, product bool) float32 {
	var t support.Total[float32]
	t.Start(start, len(terms), block, product)
	for i, x := range terms {
		if product {
			*t.At(i) *= x
		} else {
			*t.At(i) += x
		}
	}
	return t.End(len(terms), *t.At(len(terms)))
}

// A small term is lost when it meets 1e8 before -1e8 does, which shows the order.
func TestTotalOrder(t *testing.T) {
	for _, c := range []struct {
		n, block, plus, minus, one int
		want                       float32
	}{
		{4, 64, 0, 2, 1, 0}, // in turn
		{8, 64, 0, 4, 1, 1}, // 0 and 4 meet first
		{8, 64, 0, 1, 4, 0},
		{64, 64, 0, 32, 8, 1},  // 0 and 32 meet first
		{64, 16, 0, 32, 16, 0}, // all three go to one partial sum
		{72, 64, 0, 64, 4, 1},  // a short block joins before 8 sums become 4
		{72, 64, 0, 64, 8, 0},  // but after 16 become 8
		{75, 64, 0, 1, 73, 1},  // the last few come last
		{128, 64, 0, 64, 32, 1},
		{128, 64, 0, 32, 64, 0},
		{144, 64, 128, 136, 0, 1}, // short blocks share partial sums
	} {
		terms := make([]float32, c.n)
		terms[c.plus], terms[c.minus], terms[c.one] = 1e8, -1e8, 1
		require.Equal(t, c.want, total(0, terms, c.block, false), "%+v", c)
	}
}

func TestTotalTakesEveryTerm(t *testing.T) {
	var counts, signs []float32
	for n := range 200 {
		require.Equal(t, float32(7+n*(n+1)/2), total(7, counts, 32, false))
		require.Equal(t, float32(3-n%2*6), total(3, signs, 8, true))
		counts, signs = append(counts, float32(n+1)), append(signs, -1)
	}
}

func TestTotalKeepsNegativeZero(t *testing.T) {
	zero := float32(math.Copysign(0, -1))
	terms := []float32{zero, zero, zero, zero, zero, zero, zero, zero, zero}
	require.True(t, math.Signbit(float64(total(zero, terms, 64, false))))
}

func ExampleBadIndex() {
	fmt.Println(support.BadIndex(int64(7), 3))
	// Output: runtime error: index out of range [7] with length 3
}
