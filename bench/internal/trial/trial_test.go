package trial

import (
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scaling is an entrant that multiplies a by a factor.
func scaling(role Role, name string, factor float32) Entrant {
	return Entrant{role, name, func(x *Operands) Run {
		a, dst := Input[float32](x, "a", x.N, Domain{}), Output[float32](x, "dst", x.N)
		return func(reps int) {
			for range reps {
				for i := range dst {
					dst[i] = a[i] * factor
				}
			}
		}
	}}
}

var kept []byte

func TestCheck(t *testing.T) {
	for _, layout := range []Layout{Aligned, Unaligned, InPlace} {
		r := &Row{Setting: Setting{N: 100, Layout: layout}, Case: Case{Entrants: []Entrant{
			scaling(Ours, "ours", 3), scaling(Plain, "plain", 3), scaling(Peer, "rough", 3.0001), scaling(Peer, "wrong", 3.01),
			Calls(Peer, "idle", func() {}), Calls(Peer, "panics", func() { panic("no") }), Calls(Limit, "limit", func() {}),
		}}}
		r.Check()
		var timed, rejected []string
		for _, e := range r.Entrants {
			timed = append(timed, e.Name)
		}
		for _, e := range r.Rejected {
			rejected = append(rejected, e.Name)
		}
		assert.Equal(t, []string{"ours", "plain", "rough", "limit"}, timed)
		assert.Equal(t, []string{"wrong", "idle", "panics"}, rejected)
		assert.False(t, r.Allocated)
	}

	r := &Row{Case: Case{Entrants: []Entrant{Calls(Ours, "", func() { kept = make([]byte, 100) })}}}
	r.Check()
	assert.True(t, r.Allocated)
	assert.NotNil(t, kept)
}

// The clock is simulated: reading it costs 40 ns, and the process is often interrupted.
func TestPassFindsTheTimeOfOneCall(t *testing.T) {
	var clock time.Time
	now = func() time.Time { clock = clock.Add(40); return clock }
	t.Cleanup(func() { now = time.Now })
	runs := 0
	costing := func(role Role, name string, cost time.Duration) Entrant {
		return Entrant{role, name, func(*Operands) Run {
			return func(reps int) {
				clock = clock.Add(100 + cost*time.Duration(reps))
				if runs++; runs%5 == 0 {
					clock = clock.Add(3 * time.Millisecond)
				}
			}
		}}
	}
	absent := Entrant{Role: Clang, Bind: func(*Operands) Run { return nil }}
	r := &Row{Case: Case{Entrants: []Entrant{costing(Ours, "", 3), costing(Peer, "slow", time.Second), costing(Peer, "fast", 12), absent}}}
	for range 3 {
		r.Pass()
	}
	assert.Equal(t, []Time{{Ours, "", 3}, {Peer, "slow", 1e9}, {Peer, "fast", 12}}, r.Times)
	assert.Equal(t, 4.0, r.Speedup(Peer))
}

func TestSettledNeedsTwoPassesThatAgree(t *testing.T) {
	var clock time.Time
	now = func() time.Time { return clock }
	t.Cleanup(func() { now = time.Now })
	var cost time.Duration
	r := &Row{Case: Case{Entrants: []Entrant{Calls(Ours, "", func() { clock = clock.Add(cost * time.Microsecond) })}}}
	var settled []bool
	for _, cost = range []time.Duration{200, 202, 100, 150, 103, 300} {
		r.Pass()
		settled = append(settled, r.Settled())
	}
	assert.Equal(t, []bool{false, true, false, false, true, true}, settled)
}

func TestLayouts(t *testing.T) {
	place := func(layout Layout) (a, dst uintptr) {
		x := &Operands{Setting{N: 1000, Layout: layout}, new(store)}
		first := Input[int32](x, "a", x.N, Domain{})
		require.Same(t, &first[0], &Input[int32](x, "a", x.N, Domain{})[0])
		return uintptr(unsafe.Pointer(&first[0])), uintptr(unsafe.Pointer(&Output[int32](x, "dst", x.N)[0]))
	}
	a, dst := place(Aligned)
	assert.Equal(t, []uintptr{0, 0}, []uintptr{a % line, dst % line})
	assert.NotEqual(t, a, dst)
	a, dst = place(Unaligned)
	assert.Equal(t, []uintptr{4, 12}, []uintptr{a % line, dst % line})
	a, dst = place(InPlace)
	assert.Equal(t, a, dst)
}
