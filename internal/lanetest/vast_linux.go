package lanetest

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Tile is the size in bytes of each of the three parts of [Vast] memory.
const Tile = 2 << 20

// Vast returns size bytes of zeros, a multiple of Tile, that take almost no
// memory. The first and the last Tile are ordinary. All those between are one
// and the same memory.
func Vast(t testing.TB, size int) []byte {
	t.Helper()
	const access = unix.PROT_READ | unix.PROT_WRITE
	all, err := unix.Mmap(-1, 0, size, access, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unix.Munmap(all)) })

	file, err := unix.MemfdCreate("tile", unix.MFD_CLOEXEC)
	require.NoError(t, err)
	defer func() { require.NoError(t, unix.Close(file)) }()
	require.NoError(t, unix.Ftruncate(file, Tile))
	for at := Tile; at < size-Tile; at += Tile {
		_, err := unix.MmapPtr(file, 0, unsafe.Pointer(&all[at]), Tile, access, unix.MAP_SHARED|unix.MAP_FIXED|unix.MAP_POPULATE)
		require.NoError(t, err)
	}
	return all
}
