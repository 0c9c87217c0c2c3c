package crc_test

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/crc"
	"github.com/lanes/lanes/internal/lanetest"
)

func Example() {
	fmt.Printf("%08x\n", crc.Update(0, []byte("123456789")))
	// Output: cbf43926
}

func TestAgainstTheStandardLibrary(t *testing.T) {
	message := lanetest.Random[uint8](1, 2000)
	lanetest.EachBackend(t, func(t *testing.T) {
		for n := 0; n < len(message); n += 1 + n/100 {
			before := uint32(n) * 0x9e3779b9
			require.Equal(t, crc32.Update(before, crc32.IEEETable, message[:n]), crc.Update(before, message[:n]), "%d bytes", n)
		}
	})
}
