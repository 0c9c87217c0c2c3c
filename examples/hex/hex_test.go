package hex_test

import (
	standard "encoding/hex"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/hex"
	"github.com/lanes/lanes/internal/lanetest"
)

func TestEncodeAgreesWithTheStandardLibrary(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for n := range 600 {
			src, dst := lanetest.Random[byte](uint64(n), n), make([]byte, standard.EncodedLen(n))
			hex.Encode(dst, src)
			require.Equal(t, standard.EncodeToString(src), string(dst))
		}
	})
}
