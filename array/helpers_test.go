package array_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/array"
	"github.com/lanes/lanes/internal/lanetest"
)

// inBothPrecisions runs the two instances of a generic test.
func inBothPrecisions(t *testing.T, single, double func(*testing.T)) {
	t.Run("float32", single)
	t.Run("float64", double)
}

// complexOf returns the complex vector with the given interleaved parts.
func complexOf[T array.Float](parts ...T) *array.Vector[T] {
	v := array.NewComplex[T](len(parts) / 2)
	copy(v.Values(), parts)
	return v
}

// ordinary returns n finite elements.
func ordinary[T array.Float](seed uint64, n int, isComplex bool) *array.Vector[T] {
	if isComplex {
		return complexOf(lanetest.Ordinary[T](seed, 2*n)...)
	}
	return array.Of(lanetest.Ordinary[T](seed, n)...)
}

func clone[T array.Float](v *array.Vector[T]) *array.Vector[T] { return new(array.Vector[T]).CopyOf(v) }

func requireSame[T array.Float](t require.TestingT, want, got *array.Vector[T], msgAndArgs ...any) {
	require.Equal(t, want.IsComplex(), got.IsComplex(), msgAndArgs...)
	require.Equal(t, want.Len(), got.Len(), msgAndArgs...)
	if !slices.EqualFunc(want.Values(), got.Values(), lanetest.Same) {
		require.Equal(t, want.Values(), got.Values(), msgAndArgs...)
		require.Fail(t, "the sign of a zero differs", msgAndArgs...)
	}
}

// requireRefusal checks that f panics with want, and leaves the given vectors as they were.
func requireRefusal[T array.Float](t *testing.T, want error, f func(), untouched ...*array.Vector[T]) {
	t.Helper()
	var before []*array.Vector[T]
	for _, v := range untouched {
		before = append(before, clone(v))
	}
	var got any
	func() {
		defer func() { got = recover() }()
		f()
	}()
	require.Equal(t, want, got)
	for i, v := range untouched {
		requireSame(t, before[i], v, "after %v", want)
	}
}
