package lanetest

import (
	"os"
	"testing"
	"unsafe"
)

// A Guard is memory between two pages that fault when touched, so that a read
// or write beyond a slice crashes the test. Outside Unix it is plain memory.
// The slices of one Guard share its memory: use a Guard for each argument.
type Guard[T Number] struct {
	memory []T
}

// NewGuard returns a Guard for up to n elements, valid until the test ends.
func NewGuard[T Number](t testing.TB, n int) Guard[T] {
	t.Helper()
	page, size := os.Getpagesize(), bitSize[T]()/8
	memory := guardedBytes(t, (n*size/page+1)*page)
	return Guard[T]{unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), len(memory)/size)}
}

// AtStart returns a copy of values that begins where a faulting page ends.
func (g Guard[T]) AtStart(values []T) []T {
	return append(g.memory[:0:len(values)], values...)
}

// AtEnd returns a copy of values that ends where a faulting page begins.
func (g Guard[T]) AtEnd(values []T) []T {
	return append(g.memory[len(g.memory)-len(values):][:0], values...)
}
