package chacha20_test

import (
	"encoding/hex"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/examples/chacha20"
	"github.com/lanes/lanes/internal/lanetest"
)

// RFC 8439, section 2.3.2, gives block 1 for this key and nonce. It must come
// out of whichever lane and batch it falls in.
func TestEveryLaneGivesTheBlockOfTheRFC(t *testing.T) {
	const want = "10f1e7e4d13b5915500fdd1fa32071c4c7d1f4c733c068030422aa9ac3d46c4e" +
		"d2826446079faa0914c2d705d98b02a2b5129cd1de164eb9cbd083e8a2503c4e"
	var key [32]byte
	for i := range key {
		key[i] = byte(i)
	}
	nonce := [12]byte{3: 0x09, 7: 0x4a}
	lanetest.EachBackend(t, func(t *testing.T) {
		for block := range 40 {
			stream := make([]byte, 40*64+5)
			chacha20.XOR(stream, stream, &key, &nonce, uint32(1-block))
			assert.Equal(t, want, hex.EncodeToString(stream[block*64:][:64]), "block %d", block)
		}
	})
}
