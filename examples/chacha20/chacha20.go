// Package chacha20 is the stream cipher of RFC 8439, with one block in each lane
// of a vec.UInt16.
//
// It is an example, and NOT FOR REAL SECRETS: nobody has audited it, it
// authenticates nothing, and its counter wraps. Use golang.org/x/crypto.
package chacha20

import (
	"encoding/binary"

	"github.com/lanes/lanes/vec"
)

//go:generate go tool gen

const (
	blockSize = 64
	blocks    = 16 // that are made at once
)

// state has a vector for each word of a block.
type state [16]vec.UInt16

func (s *state) quarterRound(a, b, c, d int) {
	s[a] = s[a].Add(s[b])
	s[d] = s[d].Xor(s[a]).RotateLeftScalar(16)
	s[c] = s[c].Add(s[d])
	s[b] = s[b].Xor(s[c]).RotateLeftScalar(12)
	s[a] = s[a].Add(s[b])
	s[d] = s[d].Xor(s[a]).RotateLeftScalar(8)
	s[c] = s[c].Add(s[d])
	s[b] = s[b].Xor(s[c]).RotateLeftScalar(7)
}

// interleaved is a perfect shuffle of all the lanes. Four of them give each block a vector.
func (s *state) interleaved() (t state) {
	for i := range 8 {
		t[2*i], t[2*i+1] = s[i].InterleaveLo(s[i+8]), s[i].InterleaveHi(s[i+8])
	}
	return t
}

// xorBatches applies the key stream to the whole batches of 16 blocks in src.
//
//lanes:kernel XORBatches
func xorBatches(dst, src []byte, first *[16]uint32) {
	counters := vec.NewUInt16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
	for at := 0; at+blocks*blockSize <= len(src); at += blocks * blockSize {
		var s state
		for i := range s {
			s[i] = vec.BroadcastUInt16(first[i])
		}
		s[12] = s[12].Add(counters)
		for range 10 {
			for i := range 4 {
				s.quarterRound(i, 4+i, 8+i, 12+i)
			}
			for i := range 4 {
				s.quarterRound(i, 4+(i+1)%4, 8+(i+2)%4, 12+(i+3)%4)
			}
		}
		for i := range s {
			s[i] = s[i].AddScalar(first[i])
		}
		s[12] = s[12].Add(counters)
		for range 4 {
			s = s.interleaved()
		}
		in, out := src[at:][:blocks*blockSize], dst[at:][:blocks*blockSize]
		for i := range s {
			vec.LoadUChar64(in[i*blockSize:]).Xor(s[i].ReshapeToUint8s()).Store(out[i*blockSize:])
		}
		counters = counters.AddScalar(blocks)
	}
}

// XOR encrypts or decrypts src into dst, with the key stream from the block that counter names.
func XOR(dst, src []byte, key *[32]byte, nonce *[12]byte, counter uint32) {
	var first [16]uint32
	words := func(at int, bytes []byte) {
		for i := range len(bytes) / 4 {
			first[at+i] = binary.LittleEndian.Uint32(bytes[4*i:])
		}
	}
	words(0, []byte("expand 32-byte k"))
	words(4, key[:])
	first[12] = counter
	words(13, nonce[:])
	XORBatches(dst, src, &first)

	var last [blocks * blockSize]byte
	whole := len(src) - len(src)%len(last)
	if n := copy(last[:], src[whole:]); n > 0 {
		first[12] += uint32(whole / blockSize)
		XORBatches(last[:], last[:], &first)
		copy(dst[whole:len(src)], last[:n])
	}
}
