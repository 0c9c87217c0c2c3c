package lanetest

import (
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Stored returns the bytes that an earlier release wrote for the named value, in
// the format "binary", "gob" or "JSON". They are in testdata/formats.
func Stored(t testing.TB, name, format string) []byte {
	t.Helper()
	text, err := os.ReadFile(Testdata(t, "formats/97909e6.tsv"))
	require.NoError(t, err)
	_, rest, found := strings.Cut(string(text), "\n"+name+"\t"+format+"\t")
	require.True(t, found, "nothing is stored for %s in %s", name, format)
	line, _, _ := strings.Cut(rest, "\n")
	if format == "JSON" {
		return []byte(line)
	}
	data, err := hex.DecodeString(line)
	require.NoError(t, err)
	return data
}
