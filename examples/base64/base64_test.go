package base64_test

import (
	standard "encoding/base64"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/base64"
	"github.com/lanes/lanes/internal/lanetest"
)

func TestEncodeAgreesWithTheStandardLibrary(t *testing.T) {
	lanetest.EachBackend(t, func(t *testing.T) {
		for n := range 600 {
			src, dst := lanetest.Random[byte](uint64(n), n), make([]byte, standard.StdEncoding.EncodedLen(n))
			base64.Encode(dst, src)
			require.Equal(t, standard.StdEncoding.EncodeToString(src), string(dst))
		}
	})
}
