//go:build unix

package loops

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/lanes/lanes/internal/lanetest"
)

func TestAStoreUnderAConditionKeepsOffPagesThatTheLoopOnlyReads(t *testing.T) {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 2*page, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, unix.Munmap(memory)) })
	require.NoError(t, unix.Mprotect(memory[page:], unix.PROT_READ))
	x := unsafe.Slice((*int8)(unsafe.Pointer(&memory[0])), len(memory))
	lanetest.EachBackend(t, func(t *testing.T) {
		for start := page - 70; start < page; start++ {
			x[page-1] = -1
			Rectify(x[start : page+200])
			require.Zero(t, x[page-1])
		}
		CountNegatives((*statistics)(unsafe.Pointer(&x[page])), x[:page])
	})
}
