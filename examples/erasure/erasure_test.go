package erasure_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/erasure"
	"github.com/lanes/lanes/internal/lanetest"
)

func encode(data [erasure.DataShards][]byte) (parity [erasure.ParityShards][]byte) {
	for p := range parity {
		parity[p] = make([]byte, len(data[0]))
	}
	erasure.Encode(parity, data)
	return parity
}

func Example() {
	var data [erasure.DataShards][]byte
	for d := range data {
		data[d] = make([]byte, 64)
	}
	copy(data[0], bytes.Repeat([]byte{10, 20}, 2)) // The first parity shard has a tenth of these.
	fmt.Printf("%d\n", encode(data)[0][:6])
	// Output: [1 2 1 2 0 0]
}

// The definition divides by subtracting logarithms.
func TestAgainstLogarithms(t *testing.T) {
	var power [255]byte
	var log [256]int
	for i, x := 0, 1; i < len(power); i++ {
		power[i], log[x] = byte(x), i
		if x *= 2; x > 255 {
			x ^= 0x11d
		}
	}
	const n = 5 * 64
	var data [erasure.DataShards][]byte
	var want [erasure.ParityShards][n]byte
	for d := range data {
		data[d] = lanetest.Random[uint8](uint64(d), n)
		for p := range want {
			for i, x := range data[d] {
				if x != 0 {
					want[p][i] ^= power[(255+log[x]-log[d^(erasure.DataShards+p)])%255]
				}
			}
		}
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for p, got := range encode(data) {
			require.Equal(t, want[p][:], got)
		}
	})
}
