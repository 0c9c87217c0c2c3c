package trial

import (
	"math"
	"slices"
	"time"

	"github.com/lanes/lanes/internal/choice"
)

const (
	// sampleTime is long beside the clock's step, and short enough to fall between interruptions.
	sampleTime = 10 * time.Microsecond
	// turns is how often each entrant runs in one pass, unless it has used up its share.
	turns = 4
	share = 2 * time.Millisecond
	// A call that takes longer than slowCall gains nothing from warm caches.
	slowCall = 20 * time.Millisecond
)

// now is replaced in tests.
var now = time.Now

// A clock keeps the least times seen for one entrant.
type clock struct {
	reps int
	full time.Duration // of a sample
	idle time.Duration // of a sample with the work left out

	earlier, latest time.Duration // full before this pass, and in it alone
	confirmed       bool          // two passes have come near to full
}

const never = time.Duration(math.MaxInt64)

func newClock(reps int) clock {
	return clock{reps: reps, full: never, idle: never, earlier: never, latest: never}
}

func (c *clock) endPass() {
	near := func(t time.Duration) bool { return t <= c.full+c.full/20 }
	c.confirmed = near(c.earlier) && (c.confirmed || near(c.latest))
	c.earlier, c.latest = c.full, never
}

// Settled reports whether the time of each entrant has been seen, to 5%, in two passes.
func (r *Row) Settled() bool {
	return !slices.ContainsFunc(r.clocks, func(c clock) bool { return c.reps > 0 && !c.confirmed })
}

// Pass times the entrants in turn, and updates r.Times with the least time that
// any pass has seen. Passes far apart outlast a burst of other activity.
func (r *Row) Pass() {
	defer choice.Override(r.Backend)()
	x := &Operands{r.Setting, new(store)}
	if r.clocks == nil {
		r.clocks = make([]clock, len(r.Entrants))
	}
	samplers := make([]sampler, len(r.Entrants))
	for i, e := range r.Entrants {
		samplers[i] = sampler{x: x, run: e.Bind(x), restoreEachCall: r.Layout == InPlace && r.Is(Drifts)}
	}
	for range turns {
		for i := range samplers {
			if s := &samplers[i]; s.run != nil && s.spent < share {
				s.takeTurn(&r.clocks[i])
			}
		}
	}
	r.Times = r.Times[:0]
	for i, c := range r.clocks {
		if e := r.Entrants[i]; c.reps > 0 {
			r.clocks[i].endPass()
			r.Times = append(r.Times, Time{e.Role, e.Name, float64(max(c.full-c.idle, 1)) / float64(c.reps)})
		}
	}
}

type sampler struct {
	x               *Operands
	run             Run
	restoreEachCall bool
	spent           time.Duration
}

// takeTurn takes two samples, so that the second finds the caches as the entrant itself leaves them.
func (s *sampler) takeTurn(c *clock) {
	if c.reps == 0 {
		*c = newClock(1)
	}
	for taken := 0; taken < 2; taken++ {
		t := s.sample(c.reps, 1)
		s.spent += t
		if t < sampleTime*2/3 {
			*c = newClock(min(100*c.reps, int(time.Duration(c.reps)*sampleTime/max(t, 1))+1))
			taken = -1
			continue
		}
		c.full, c.latest = min(c.full, t), min(c.latest, t)
		if t > slowCall {
			break
		}
	}
	c.idle = min(c.idle, s.sample(c.reps, 0))
}

// sample times reps calls if work is 1, and all but the calls themselves if it is 0.
func (s *sampler) sample(reps, work int) time.Duration {
	if work > 0 {
		s.x.restore()
	}
	start := now()
	if s.restoreEachCall {
		for range reps {
			s.x.restore()
			s.run(work)
		}
	} else {
		s.run(reps * work)
	}
	return now().Sub(start)
}
