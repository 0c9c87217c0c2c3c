package anygo

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTextComesOutAsTheStandardLibraryMakesIt(t *testing.T) {
	text := strings.Repeat(strings.Repeat("Write Go, get SIMD. ", 9)+`"ÄΩ\𐐀"`, 5)
	runes, room := []rune(text), make([]byte, 2*len(text))
	require.Equal(t, text, string(EncodeRunes(nil, runes)))
	require.Equal(t, text, string(EncodeRunes(room[:0], runes)))
	require.Equal(t, strconv.Quote(text), `"`+string(room[:Quote(room, []byte(text))])+`"`)
	LowerRunes(runes)
	require.Equal(t, strings.ToLower(text), string(runes))
}
