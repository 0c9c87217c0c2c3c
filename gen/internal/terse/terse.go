// Package terse has the few expressions that Go lacks and the compiler keeps needing.
package terse

import "math/bits"

// If returns yes or no, as cond says. Both are evaluated.
func If[T any](cond bool, yes, no T) T {
	if cond {
		return yes
	}
	return no
}

// Map returns f of each element of s.
func Map[S, T any](s []S, f func(S) T) []T {
	out := make([]T, len(s))
	for i, x := range s {
		out[i] = f(x)
	}
	return out
}

// Log2 is the base-2 logarithm of a positive n, rounded down.
func Log2(n int) int { return bits.Len(uint(n)) - 1 }
