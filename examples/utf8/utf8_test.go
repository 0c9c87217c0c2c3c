package utf8_test

import (
	"bytes"
	"slices"
	"testing"
	standard "unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/examples/utf8"
	"github.com/lanes/lanes/internal/lanetest"
)

// Every run of four bytes from the edges of the ranges that matter, across a block's end and at the text's end.
func TestValidAgreesWithTheStandardLibrary(t *testing.T) {
	edges := []byte{0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xe1, 0xec, 0xed, 0xef, 0xf0, 0xf1, 0xf4, 0xf5, 0xff}
	n, step := len(edges), 1
	if testing.Short() {
		step = 101
	}
	lanetest.EachBackend(t, func(t *testing.T) {
		for i := 0; i < n*n*n*n; i += step {
			run := []byte{edges[i%n], edges[i/n%n], edges[i/n/n%n], edges[i/n/n/n]}
			text := slices.Concat(bytes.Repeat([]byte{'a'}, 60+i%5), run, bytes.Repeat([]byte{'z'}, i%3*40))
			if want := standard.Valid(text); utf8.Valid(text) != want {
				require.Failf(t, "wrong answer", "Valid(%q) should be %v", text, want)
			}
		}
	})
}
