//go:build unix

package lanetest

import (
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

func TestGuardFaultsJustOutsideTheSlice(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	values := []int32{1, 2, 3}
	guard := NewGuard[int32](t, len(values))
	first, last := guard.AtStart(values), guard.AtEnd(values)
	assert.Equal(t, values, first)
	assert.Equal(t, values, last)
	assert.Panics(t, func() { *(*byte)(unsafe.Add(unsafe.Pointer(&first[0]), -1)) = 0 })
	assert.Panics(t, func() { *(*byte)(unsafe.Add(unsafe.Pointer(&last[2]), 4)) = 0 })
	assert.Empty(t, guard.AtEnd(nil))
}
