//go:build !wasm

package citizen

import (
	"bytes"
	"compress/gzip"
	"io"
	"runtime/pprof"
	"runtime/trace"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/lanetest"
)

// The callers do no work of their own, so a record names them only if the runtime
// has found its way up from inside the kernel.
//
//go:noinline
func outerCaller(x []uint32, rounds int) { innerCaller(x, rounds) }

//go:noinline
func innerCaller(x []uint32, rounds int) { Crowded(x, rounds) }

// requireCallersShow runs the kernel for longer and longer, until what record returns names it.
func requireCallersShow(t *testing.T, record func(work func()) []byte) {
	lanetest.EachBackend(t, func(t *testing.T) {
		symbol := "lanesCrowded" + strings.ToUpper(backend.Active().String())
		if backend.Active() == backend.Generic {
			symbol = "citizen.crowded"
		}
		for rounds := 1 << 12; rounds < 1<<22; rounds *= 4 {
			want, x := []uint32{12345}, slices.Repeat([]uint32{12345}, 256)
			crowded(want, rounds)
			names := record(func() { lanetest.WhileCollecting(func() { outerCaller(x, rounds) }) })
			require.Equal(t, slices.Repeat(want, len(x)), x)
			if bytes.Contains(names, []byte(symbol)) {
				for _, caller := range []string{"citizen.innerCaller", "citizen.outerCaller"} {
					require.True(t, bytes.Contains(names, []byte(caller)), "%s is missing", caller)
				}
				return
			}
		}
		t.Errorf("%s never shows", symbol)
	})
}

func TestCPUProfile(t *testing.T) {
	requireCallersShow(t, func(work func()) []byte {
		var profile bytes.Buffer
		require.NoError(t, pprof.StartCPUProfile(&profile))
		work()
		pprof.StopCPUProfile()
		unzipped, err := gzip.NewReader(&profile)
		require.NoError(t, err)
		data, err := io.ReadAll(unzipped)
		require.NoError(t, err)
		return data
	})
}

// The tracer follows frame pointers, where the profiler uses the linker's tables.
func TestTrace(t *testing.T) {
	requireCallersShow(t, func(work func()) []byte {
		var events bytes.Buffer
		require.NoError(t, trace.Start(&events))
		work()
		trace.Stop()
		return events.Bytes()
	})
}
