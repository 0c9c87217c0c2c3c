// Package citizen holds kernels for the tests of how generated code gets on with
// the Go runtime: the collector, moving stacks, profiles, traces and the linker.
package citizen

//go:generate go tool gen -notests

// Marks tell another goroutine that a kernel has begun, and that it has ended.
type Marks struct{ Begun, Ended uint32 }

// flat is one long vector loop.
//
//lanes:kernel Flat
func flat(m *Marks, x []uint32) (sum uint32) {
	m.Begun = 1
	for _, v := range x {
		sum += v * v
	}
	m.Ended = 1
	return sum
}

// nested runs a short vector loop many times.
//
//lanes:kernel Nested
func nested(m *Marks, x []uint32) (sum uint32) {
	m.Begun = 1
	for ; len(x) >= 100; x = x[100:] {
		for _, v := range x[:100] {
			sum += v * v
		}
		sum *= 3
	}
	m.Ended = 1
	return sum
}

// sequential spends its time in a loop that cannot be vectorised.
//
//lanes:kernel Sequential
func sequential(m *Marks, x []uint32) (hash uint32) {
	m.Begun = 1
	for _, v := range x[:min(len(x), 64)] {
		hash ^= v
	}
	for _, v := range x {
		hash = hash>>3 ^ (hash + v)
	}
	m.Ended = 1
	return hash
}

// longLanes takes as long as its slowest lane.
//
//lanes:kernel LongLanes
func longLanes(m *Marks, steps []uint16, stride uint32) (sum uint32) {
	m.Begun = 1
	for _, n := range steps {
		v := uint32(1)
		for i := uint32(0); i < uint32(n)*stride; i++ {
			v += v>>3 ^ i
		}
		sum += v
	}
	m.Ended = 1
	return sum
}

// relay passes values to and fro. Its loops hold pointers into both arguments and into its own frame.
//
//lanes:kernel Relay
//go:noinline
func relay(a, b []uint32, rounds int) (sum uint32) {
	var seen [256]uint32
	for range rounds {
		for i := range min(len(a), len(b), len(seen)) {
			seen[i] += a[i]
			b[i] = a[i]*3 + seen[i]>>7 + 1
			sum += b[i]
		}
		a, b = b, a
	}
	return sum
}

type five struct{ a, b, c, d, e uint32 }

func spread(x uint32) five { return five{x, x + 1, x + 2, x + 3, x + 4} }
func (f five) mix(x uint32) five {
	return five{f.a + x, f.b ^ f.a, f.c + f.b, f.d ^ f.c, f.e + f.d}
}
func (f five) total() uint32 { return f.a + f.b + f.c + f.d + f.e }

// crowded keeps 40 vectors alive, which is more than any machine has registers.
//
//lanes:kernel Crowded
func crowded(x []uint32, rounds int) {
	for i, v := range x {
		a, b, c, d := spread(v), spread(v<<1), spread(v<<2), spread(v<<3)
		e, f, g, h := spread(v>>1), spread(v>>2), spread(v>>3), spread(v>>4)
		for range rounds {
			a, b, c, d, e, f, g, h = a.mix(h.e), b.mix(a.e), c.mix(b.e), d.mix(c.e), e.mix(d.e), f.mix(e.e), g.mix(f.e), h.mix(g.e)
		}
		x[i] = a.total() + b.total() + c.total() + d.total() + e.total() + f.total() + g.total() + h.total()
	}
}
