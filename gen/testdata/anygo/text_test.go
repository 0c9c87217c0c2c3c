package anygo

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTextComesOutAsTheStandardLibraryMakesIt(t *testing.T) {
	text := strings.Repeat(strings.Repeat("Write Go, get SIMD. ", 9)+`"ÄΩ\𐐀"`, 5)
	runes, room := []rune(text), make([]byte, 2*len(text))
	require.Equal(t, text, string(EncodeRunes(nil, runes)))
	require.Equal(t, text, string(EncodeRunes(room[:0], runes)))
	require.Equal(t, strconv.Quote(text), `"`+string(room[:Quote(room, []byte(text))])+`"`)
	require.Equal(t, 4*9*5, Markers(text, []byte(text))) // Go, its comma, the full stop after SIMD, and get
	LowerRunes(runes)
	require.Equal(t, strings.ToLower(text), string(runes))
}

func TestRangingOverTheBytesOfAStringCopiesNothing(t *testing.T) {
	century := strings.Repeat("\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b", 100)
	var n int
	require.Zero(t, testing.AllocsPerRun(10, func() { n, _ = Days(century) }))
	require.Equal(t, 36500, n)
}

func TestABuilderGetsEveryLetterInOneAllocation(t *testing.T) {
	text := strings.Repeat(strings.Repeat("Write Go, get SIMD. ", 9)+"Ä€Ω", 5)
	var got string
	require.Equal(t, 1.0, testing.AllocsPerRun(10, func() { got = Letters(text) }))
	require.Equal(t, strings.Repeat(strings.Repeat("WriteGogetSIMD", 9)+"ÄΩ", 5), got)
}

func TestAFieldGrowsAsItIsAppendedTo(t *testing.T) {
	var e encoder
	for range 3 {
		e.Put(slices.Repeat([]uint16{'G'<<8 | 'o'}, 500))
	}
	require.Equal(t, strings.Repeat("Go", 1500), string(e.buf))
	require.Equal(t, 1500, e.written)
}
