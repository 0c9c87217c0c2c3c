package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/intrinsic"
)

func TestMethodsAreUpToDate(t *testing.T) {
	want, err := methods(intrinsic.All())
	require.NoError(t, err)
	got, err := os.ReadFile("../../../array/methods.go")
	require.NoError(t, err)
	require.Equal(t, string(want), string(got), "run go generate")
}

func TestRowWithoutATemplate(t *testing.T) {
	op, _ := intrinsic.Lookup("ArgMin")
	op.Packages |= intrinsic.InArray
	_, err := methods([]intrinsic.Record{op})
	require.ErrorContains(t, err, "no kind of method for the signature of ArgMin")
}
