package baked_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/support/baked"
)

func TestType(t *testing.T) {
	type point struct{ X, Y int32 }
	facts := []baked.Fact{{Path: "*", Kind: "struct", Size: 8}, {Path: "*.Y", Kind: "int32", Offset: 4}}
	require.Equal(t, baked.Same, baked.Type(new([]point), facts))
	require.Equal(t, baked.Moved, baked.Type(new([]struct{ Y, X int32 }), facts))
	require.Equal(t, baked.Moved, baked.Type(new([]struct{ X, Y, Z int32 }), facts))
	require.Equal(t, baked.Changed, baked.Type(new([]struct{ X, Y float32 }), facts))
	require.Equal(t, baked.Changed, baked.Type(new([]struct{ X, Z int32 }), facts))
	require.Equal(t, baked.Changed, baked.Type(new([]struct{ point }), facts), "a promoted field is reached another way")
	require.Equal(t, baked.Changed, baked.Type(new([3]byte), []baked.Fact{{Kind: "array", Len: 4}}))
	require.Equal(t, baked.Moved, baked.Worst(baked.Same, baked.Moved))
}
