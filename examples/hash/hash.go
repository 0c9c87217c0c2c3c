// Package hash hashes words in eight lanes of 64 bits. It is for tables and
// checksums, and does not stand up to an attacker.
package hash

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// golden is 2**64 over the golden ratio, which spreads bits well.
const golden = 0x9e3779b97f4a7c15

func mix(state, words vec.ULong8) vec.ULong8 {
	x := state.Xor(words)
	return x.Add(x.RotateLeftScalar(23)).Xor(x.ShiftRightScalar(31))
}

// sum hashes the words. Two states take turns, so that neither waits for the other.
//
//lanes:kernel Sum
func sum(words []uint64, seed uint64) uint64 {
	keys := vec.NewULong8(1, 3, 5, 7, 9, 11, 13, 15).MulScalar(golden)
	even := keys.XorScalar(seed)
	odd := even.Not()
	i := 0
	for ; i+16 <= len(words); i += 16 {
		even = mix(even, vec.LoadULong8(words[i:]))
		odd = mix(odd, vec.LoadULong8(words[i+8:]))
	}
	for ; i < len(words); i += 8 {
		rest, _ := vec.LoadULong8Part(words[i:])
		even = mix(even, rest)
	}
	h := mix(even.Mul(keys), odd).Mul(keys).Sum() ^ uint64(len(words))
	return (h ^ h>>32) * golden
}
