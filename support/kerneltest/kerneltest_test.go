package kerneltest

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
)

// recorder keeps what a test has said.
type recorder struct {
	testing.TB
	failure, log string
}

func (r *recorder) Helper()                         {}
func (r *recorder) Logf(format string, args ...any) { r.log = fmt.Sprintf(format, args...) }
func (r *recorder) Fatalf(format string, args ...any) {
	r.failure = fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func record(test func(testing.TB)) *recorder {
	r, done := &recorder{}, make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
	return r
}

func failureOf[F any](kernel, source F, globals ...any) string {
	return record(Kernel{Compiled: kernel, Source: source, Globals: globals}.Compare).failure
}

func double(dst, src []float32) {
	for i := range dst {
		dst[i] = 2 * src[i]
	}
}

func TestFindsEachKindOfMistake(t *testing.T) {
	require.Empty(t, failureOf(double, double))
	for name, c := range map[string]struct {
		kernel func(dst, src []float32)
		want   string
	}{
		"short tail":     {func(dst, src []float32) { double(dst[:len(dst)&^1], src) }, "memory 0"},
		"overlap":        {func(dst, src []float32) { double(dst, slices.Clone(src)) }, "overlapping"},
		"missing panic":  {func(dst, src []float32) { double(dst[:min(len(dst), len(src))], src) }, "index out of range"},
		"write past cap": {func(dst, src []float32) { double(dst, src); unsafe.Slice(&dst[:1][0], cap(dst)+1)[cap(dst)]++ }, " on generic"},
		"sign of zero": {func(dst, src []float32) {
			double(dst, src)
			for i := range dst {
				dst[i] += 0
			}
		}, "but -0 in the source"},
	} {
		require.Contains(t, failureOf(c.kernel, double), c.want, name)
	}
}

func TestTriesEachBackend(t *testing.T) {
	all := backend.Supported()
	best := all[len(all)-1]
	kernel := func() bool { return backend.Active() == best }
	require.Contains(t, failureOf(kernel, func() bool { return false }), "result 0 (bool) is true on "+best.String())
	failure := record(Kernel{Compiled: kernel, Pinned: true}.Compare).failure
	require.Equal(t, best != backend.Generic, failure != "", failure)
}

func TestAnyNaNWillDo(t *testing.T) {
	require.Empty(t, failureOf(math.NaN, func() float64 { return -math.NaN() }))
}

func TestAFailureShowsWhatWentIn(t *testing.T) {
	failure := failureOf(func(x []float32) bool { return slices.ContainsFunc(x, func(v float32) bool { return v != v }) }, func([]float32) bool { return false })
	require.Regexp(t, `argument 0, \[\]float32 of length \d+: \[.*NaN`, failure)
}

func TestThePayloadOfANaNDoesNotCount(t *testing.T) {
	withPayload := func(payload uint16) func(float32) uint16 {
		return func(float32) uint16 { return 0x7e00 | payload }
	}
	require.Empty(t, record(Kernel{Compiled: withPayload(1), Source: withPayload(0x8002), ShowsNaNs: true}.Compare).failure)
	require.NotEmpty(t, failureOf(withPayload(1), withPayload(2)))
	require.NotEmpty(t, record(Kernel{Compiled: withPayload(1), Source: func(float32) uint16 { return 0x7c00 }, ShowsNaNs: true}.Compare).failure)
}

func TestComparesWhatAnyGoReturns(t *testing.T) {
	type tally struct {
		sync.Mutex
		seen map[byte]int
	}
	counter := func(step int, text string, extra ...byte) func(*tally, []byte, complex64) ([]byte, complex64, error) {
		return func(t *tally, s []byte, z complex64) ([]byte, complex64, error) {
			t.Lock()
			defer t.Unlock()
			t.seen[7] += step
			return append(s, extra...), z, errors.New(text)
		}
	}
	source := counter(1, "bad")
	require.Empty(t, failureOf(source, source))
	require.Contains(t, failureOf(counter(2, "bad"), source), "map[")
	require.Contains(t, failureOf(counter(1, "worse"), source), "result 2 (error) is worse")
	require.Contains(t, failureOf(counter(1, "bad", 0), source), "'s length is 1")
}

type body struct {
	mass  [2]float64
	trail []int16
	next  *body
	name  string
}

func TestReachesIntoEveryType(t *testing.T) {
	source := func(b *body, rows ...[]uint8) int { return len(b.name) + len(b.trail) + len(rows) }
	require.Empty(t, failureOf(source, source))
	require.Contains(t, failureOf(func(b *body, rows ...[]uint8) int {
		b.next.mass[1]++
		return source(b, rows...)
	}, source), ".mass[1] is")
	require.Contains(t, failureOf(func(b *body, rows ...[]uint8) int {
		if len(rows) > 2 && len(rows[2]) > 0 {
			rows[2][0]++
		}
		return source(b, rows...)
	}, source), "[]uint8")
}

func TestRestoresAndComparesGlobals(t *testing.T) {
	counts := []int{5}
	source := func() int { counts[0]++; return counts[0] }
	require.Empty(t, failureOf(source, source, &counts))
	require.Contains(t, failureOf(func() int { return counts[0] + 1 }, source, &counts), "variable 0 ([]int)[0] is 5")
	require.Equal(t, []int{5}, counts)
}

func TestGivesUpOnASourceThatNeverEnds(t *testing.T) {
	defer func(old time.Duration) { patience = old }(patience)
	patience = time.Millisecond
	release := make(chan struct{})
	defer close(release)
	stuck := func() { <-release }
	r := record(Kernel{Compiled: stuck, Source: stuck}.Compare)
	require.Empty(t, r.failure)
	require.Contains(t, r.log, "does not end")
}

func TestWorkIsBoundedByBytes(t *testing.T) {
	var bytes, rows int
	Kernel{Compiled: func(b []byte) { bytes = max(bytes, len(b)) }, Source: func([]byte) {}}.Compare(t)
	require.Greater(t, bytes, 300)
	type table struct{ rows [][4096]float32 }
	Kernel{Compiled: func(p *table) { rows = max(rows, len(p.rows)) }, Source: func(*table) {}}.Compare(t)
	require.InDelta(t, 4, rows, 2)
}
