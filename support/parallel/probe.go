package parallel

import "unsafe"

// A Probe finds out, before a loop runs, whether its iterations are independent and sure not to panic.
// Generated code tells it what the loop checks, reads and writes, in the order of the source.
type Probe struct {
	mayPanic  bool
	accesses  []access
	stretches []stretch // that it reaches through rows
}

// An access covers the bytes from low + slope*turn up to high + slope*turn.
type access struct {
	low, high, slope int64
	first, end       int64 // in all iterations together
	// It touches only the size bytes at each address that is phase plus a multiple of period.
	phase, period, size int64
	writes              bool
}

// Require notes a check, which passes if any of the bounds is not negative.
func (p *Probe) Require(margins ...Bound) {
	for _, margin := range margins {
		if margin.Least() >= 0 {
			return
		}
	}
	p.mayPanic = true
}

// Address is the bound of a pointer.
func Address(pointer unsafe.Pointer) Bound { return Exactly(int64(uintptr(pointer))) }

// Peek returns a field that the loop reads, or zero if reading it would be unsafe.
func Peek[T any](p *Probe, base unsafe.Pointer, offset int) (value T) {
	if p.mayPanic = p.mayPanic || base == nil; p.mayPanic {
		return value
	}
	return *(*T)(unsafe.Add(base, offset))
}

// Read notes that the loop reads size bytes at base + offset. The offset is a multiple of period.
func (p *Probe) Read(base, offset Bound, period, size int64) {
	p.note(base, offset, access{period: period, size: size})
}

// Write is [Probe.Read] for a store.
func (p *Probe) Write(base, offset Bound, period, size int64) {
	p.note(base, offset, access{period: period, size: size, writes: true})
}

func (p *Probe) note(base, offset Bound, a access) {
	at := base.Plus(offset)
	if !at.isKnown() {
		p.mayPanic = true
		return
	}
	if a.phase = base.Least(); !base.isExact() {
		a.period = 1
	}
	a.low, a.slope = at.low.base, at.low.slope
	a.high = max(at.high.base, at.high.at(at.last)-a.slope*at.last) + a.size
	a.first, a.end = at.Least(), at.Greatest()+a.size
	p.accesses = append(p.accesses, a)
}

// Passes reports whether no check can fail, and no iteration touches what another writes.
func (p *Probe) Passes() bool {
	for _, a := range p.accesses {
		for _, b := range p.accesses {
			if a.writes && a.meets(b) {
				return false
			}
		}
	}
	return !p.mayPanic && !p.rowsMeet()
}

// meets reports whether a in one iteration may share a byte with b in another.
func (a access) meets(b access) bool {
	if a.end <= b.first || b.end <= a.first {
		return false
	}
	if a.slope == b.slope && max(a.high-b.low, b.high-a.low) <= max(a.slope, -a.slope) {
		return false
	}
	// They may be different fields of the same elements.
	period := a.period
	for rest := b.period; rest != 0; {
		period, rest = rest, period%rest
	}
	if period == 0 {
		return true
	}
	gap := ((b.phase-a.phase)%period + period) % period
	return gap < a.size || gap+b.size > period
}
