//go:build unix

package lanetest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// guardedBytes maps size bytes, a whole number of pages, between two dead pages.
func guardedBytes(t testing.TB, size int) []byte {
	t.Helper()
	page := os.Getpagesize()
	mapping, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, unix.Munmap(mapping)) })
	inner := mapping[page : page+size]
	require.NoError(t, unix.Mprotect(inner, unix.PROT_READ|unix.PROT_WRITE))
	return inner
}
