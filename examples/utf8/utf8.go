// Package utf8 validates UTF-8, 64 bytes at a time. It follows the lookup method
// of Keiser and Lemire: almost every fault shows in the first twelve bits of
// some pair of bytes.
package utf8

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// The kinds of pair. Each is a set of first high nibbles, of first low nibbles
// and of second high nibbles, and a pair is of that kind if it is in all three.
const (
	cutShort   = 1 << iota // C0..FF, then no continuation
	stray                  // 00..7F, then a continuation
	overlong2              // C0..C1
	overlong3              // E0, then 80..9F
	surrogate              // ED, then A0..BF
	lowFourth              // F0 or F5..FF, then 80..8F
	highFourth             // F4..FF, then 90..BF
	continued              // two continuations, which is right only within a long sequence

	anyLow = cutShort | stray | continued
	beyond = anyLow | lowFourth | highFourth
	follow = stray | overlong2 | continued
)

func firstHigh() vec.UChar16 {
	return vec.NewUChar16(stray, stray, stray, stray, stray, stray, stray, stray,
		continued, continued, continued, continued,
		cutShort|overlong2, cutShort, cutShort|overlong3|surrogate, cutShort|lowFourth|highFourth)
}

func firstLow() vec.UChar16 {
	return vec.NewUChar16(anyLow|overlong2|overlong3|lowFourth, anyLow|overlong2, anyLow, anyLow,
		anyLow|highFourth, beyond, beyond, beyond, beyond, beyond, beyond, beyond, beyond, beyond|surrogate, beyond, beyond)
}

func secondHigh() vec.UChar16 {
	return vec.NewUChar16(cutShort, cutShort, cutShort, cutShort, cutShort, cutShort, cutShort, cutShort,
		follow|overlong3|lowFourth, follow|overlong3|highFourth, follow|surrogate|highFourth, follow|surrogate|highFourth,
		cutShort, cutShort, cutShort, cutShort)
}

// faults is not zero in each byte of block that cannot follow the bytes before it.
func faults(before, block vec.UChar64) vec.UChar64 {
	first := before.Slide(block, 63)
	kinds := first.ShiftRightScalar(4).Lookup(firstHigh()).
		And(first.AndScalar(15).Lookup(firstLow())).
		And(block.ShiftRightScalar(4).Lookup(secondHigh()))
	// The top bit is left where a byte is the third or fourth of a sequence.
	third := before.Slide(block, 62).SubSaturatedScalar(0xe0 - continued)
	fourth := before.Slide(block, 61).SubSaturatedScalar(0xf0 - continued)
	return kinds.Xor(third.Or(fourth).AndScalar(continued))
}

// valid reports whether text is well-formed UTF-8.
//
//lanes:kernel Valid
func valid(text []byte) bool {
	var before, found vec.UChar64
	for ; len(text) >= 64; text = text[64:] {
		block := vec.LoadUChar64(text)
		if block.Or(before).BitsToInt8().LessScalar(0).Any() {
			found = found.Or(faults(before, block))
		}
		before = block
	}
	// The zeros after the last byte show up a sequence that is cut short.
	last, _ := vec.LoadUChar64Part(text)
	return found.Or(faults(before, last)) == vec.UChar64{}
}
