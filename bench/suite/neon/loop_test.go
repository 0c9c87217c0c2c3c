package neon

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWidth(t *testing.T) {
	for instruction, want := range map[string]int{
		"stp\tq2, q3, [x9, #32]":                        32,
		"str\ts1, [x6, x4, lsl #2]":                     4,
		"strb\tw8, [x0], #1":                            1,
		"ldrsw\tx8, [x0]":                               4,
		"ld4\t{ v0.16b, v1.16b, v2.16b, v3.16b }, [x1]": 64,
		"st1\t{ v0.h }[3], [x1]":                        2,
		"fsqrt\tv1.4s, v2.4s":                           16,
		"fmul\ts0, s1, s2":                              4,
	} {
		assert.Equal(t, want, width(instruction), instruction)
	}
}

func TestWidestLoopIsAnInnerOne(t *testing.T) {
	code := []string{
		"stp\tq0, q1, [x0]", // only in the outer loop
		"str\tq0, [x0]", "str\tq0, [sp, #16]", "b.ne\t#-8",
		"str\ts0, [x0]", "cbnz\tx1, #-4",
		"b.lt\t#-24",
	}
	loop, elements := gauge{stores, 4}.widestLoop(code)
	assert.Equal(t, code[1:4], loop)
	assert.Equal(t, 4.0, elements)
}

func TestSplitPostIndex(t *testing.T) {
	assert.Equal(t, []string{"str\tq0, [x1]\nadd\tx1, x1, #16", "str\tq0, [x1, #16]"},
		splitPostIndex([]string{"str\tq0, [x1], #16", "str\tq0, [x1, #16]"}))
}
