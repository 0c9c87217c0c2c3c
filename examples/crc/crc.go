// Package crc computes the CRC-32 of gzip and Ethernet by carry-less multiplication.
//
// A message is a polynomial over GF(2), whose first bit is the highest term, and its
// CRC is a remainder. Multiplying a block by x^n mod P moves it n bits along without
// changing that remainder, so the whole message can be folded into its last 16 bytes.
package crc

import (
	"encoding/binary"

	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
)

//go:generate go tool gen

// polynomial is P without its term x^32. As in a message, bit 0 is the highest term.
const polynomial = 0xedb88320

// divide returns the lowest 64 terms of x^n / P, and the remainder.
func divide(n int) (quotient uint64, remainder uint32) {
	remainder = 1 << 31
	for range n {
		carry := remainder & 1
		quotient, remainder = quotient>>1|uint64(carry)<<63, remainder>>1^carry*polynomial
	}
	return quotient, remainder
}

// mover returns, in each pair of lanes, what moves the halves of a 16-byte block along by some bytes.
// With this order of bits a product comes out one term high, so the powers are one low.
func mover(bytes int) vec.ULong8 {
	_, first := divide(8*bytes + 64 - 1)
	_, second := divide(8*bytes - 1)
	return vec.BroadcastULong8(uint64(first) << 32).InterleaveLo(vec.BroadcastULong8(uint64(second) << 32))
}

var (
	by128, by64, by32, by16 = mover(128), mover(64), mover(32), mover(16)
	reciprocal, _           = divide(64 + 32)
)

type blocks[V any] interface {
	CarrylessMultiplyEven(V) V
	CarrylessMultiplyOdd(V) V
	Xor(V) V
}

// fold moves each block of x along, and adds it to the block of next that it lands on.
func fold[V blocks[V]](x, by, next V) V {
	return x.CarrylessMultiplyEven(by).Xor(x.CarrylessMultiplyOdd(by)).Xor(next)
}

// reduce returns word * x^32 mod P, by Barrett's method.
func reduce(word uint64) uint32 {
	_, estimate := scalar.CarrylessMultiply(word, reciprocal)
	hi, lo := scalar.CarrylessMultiply(word^estimate<<1, polynomial)
	return uint32(hi<<1 | lo>>63)
}

func load(p []byte) vec.ULong8 { return vec.LoadUChar64(p).ReshapeToUint64s() }

// update returns the checksum of a message whose checksum was crc before p was added, as crc32.Update does.
//
//lanes:kernel Update
func update(crc uint32, p []byte) uint32 {
	crc, i := ^crc, 0
	if len(p) >= 128 {
		// Two chains hide the latency of the products.
		a, b := load(p).Xor(vec.ULong8{}.WithLane(0, uint64(crc))), load(p[64:])
		for i = 128; i <= len(p)-128; i += 128 {
			next := (*[128]byte)(p[i:])
			a, b = fold(a, by128, load(next[:])), fold(b, by128, load(next[64:]))
		}
		a = fold(a, by64, b)
		half := fold(a.Lo, by32.Lo, a.Hi)
		last := fold(half.XY(), by16.Lo.XY(), half.ZW())
		crc = reduce(uint64(reduce(last.X)) ^ last.Y)
	}
	for ; i <= len(p)-8; i += 8 {
		crc = reduce(uint64(crc) ^ binary.LittleEndian.Uint64(p[i:]))
	}
	for _, b := range p[i:] {
		crc = crc>>8 ^ reduce(uint64(uint8(crc)^b)<<56)
	}
	return ^crc
}
