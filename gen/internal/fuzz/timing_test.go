package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLosersAreListedOnceWithTheWorstFirst(t *testing.T) {
	var timings []timing
	for _, row := range [][2]string{
		{"fast", "avx2 4 8 input 1: n=9"}, {"slow", "avx2 0.8 1 input 3: n=9"}, {"slow", "avx512 0.7 1 input 5: n=9"}, {"slowest", "avx2 0.25 1 input 7: n=9"},
	} {
		timed, err := parseTiming(program{title: row[0], text: "//lanes:kernel Kernel\n"}, row[1])
		require.NoError(t, err)
		timings = append(timings, timed)
	}
	var out strings.Builder
	require.NoError(t, writeLosers(&out, timings))
	assert.Equal(t, `avx2: 3 programs, with a mean of 2.00 times their source. On their worst input, 2 are under 0.9 and 1 under 0.5.
avx512: 1 programs, with a mean of 1.00 times their source. On their worst input, 1 are under 0.9 and 0 under 0.5.
-- slowest --
// 0.25 on avx2, with a mean of 1.00; input 7: n=9
//
//lanes:kernel Kernel
-- slow --
// 0.70 on avx512, with a mean of 1.00; input 5: n=9
//
//lanes:kernel Kernel
`, out.String())
}
