package main

import (
	"math"

	"github.com/lanes/lanes"
	"github.com/lanes/lanes/internal/accuracy"
	"github.com/lanes/lanes/scalar"
)

// batch is the number of arguments in one call, which fit the first-level cache.
const batch = 1000

// pairsPerSample is how many more float32 pairs are screened than are checked against math/big.
const pairsPerSample = 25

// A sweep says how much to try.
type sweep struct{ samples, stride uint }

// sample checks n seeded arguments against math/big.
func sample[T scalar.Float](f accuracy.Function[T], n uint) (worst accuracy.Worst[T]) {
	got := make([]T, batch)
	for seed := uint64(0); seed*batch < uint64(n); seed++ {
		x, y := f.Arguments(seed, batch)
		f.Slice(got, x, y)
		for i := range got {
			worst.Add(f, got[i], x[i], y[i])
		}
	}
	return worst
}

// single measures a float32 function, with its float64 twin as a screen.
func (s sweep) single(f accuracy.Function[float32], twin accuracy.Function[float64]) accuracy.Worst[float32] {
	screen := screen{f: f, twin: twin}
	if f.Binary {
		for seed := uint64(0); seed*batch < uint64(s.samples)*pairsPerSample; seed++ {
			screen.check(f.Arguments(seed, batch))
		}
		return screen.worst
	}
	x := make([]float32, batch)
	for bits := uint64(0); bits <= math.MaxUint32; {
		for i := range x {
			x[i] = math.Float32frombits(uint32(bits))
			bits += uint64(s.stride)
		}
		screen.check(x, x)
	}
	return screen.worst
}

// A screen finds the worst error of a float32 function without asking math/big
// about every result. The twin is right to 2^-28 of a float32 ULP, so only
// results that it shows to be the worst so far need the slow reference.
type screen struct {
	f     accuracy.Function[float32]
	twin  accuracy.Function[float64]
	worst accuracy.Worst[float32]

	got, rounded       [batch]float32
	wideX, wideY, want [batch]float64
}

func (s *screen) check(x, y []float32) {
	lanes.Convert(s.wideX[:], x)
	if s.f.Binary {
		lanes.Convert(s.wideY[:], y)
	}
	s.f.Slice(s.got[:], x, y)
	s.twin.Slice(s.want[:], s.wideX[:], s.wideY[:])
	lanes.Convert(s.rounded[:], s.want[:])
	for i, got := range &s.got {
		if math.Float32bits(got) != math.Float32bits(s.rounded[i]) && s.suspect(float64(got), s.want[i]) {
			s.worst.Add(s.f, got, x[i], y[i])
		}
	}
}

// suspect reports whether got, which is not want correctly rounded, might be the worst result so far.
func (s *screen) suspect(got, want float64) bool {
	if math.IsNaN(got) && math.IsNaN(want) {
		return false
	}
	ulp := max(math.Float64frombits(math.Float64bits(want)&(0x7ff<<52))*0x1p-23, 0x1p-149)
	ordinary := got*want > 0 && math.Abs(want) <= math.MaxFloat32
	return !ordinary || math.Abs(got-want) > s.worst.ULP*ulp
}
