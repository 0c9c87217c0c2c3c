package vec_test

import (
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

// checkSparse covers the methods that send lanes to places that the data chooses.
func (s subject[T]) checkSparse() {
	a, old := s.random(), s.random()
	random := rand.New(rand.NewPCG(*s.seed, 1))
	mask, reach := random.Uint64(), random.IntN(s.n+1)

	expanded, rest := make([]T, s.n), a
	stored, scattered := slices.Clone(old), slices.Clone(old)
	indices := tabulate(s.n, func(int) uint64 { return random.Uint64N(uint64(s.n)) })
	for i, x := range a {
		if mask>>i&1 != 0 {
			expanded[i], rest, stored[i] = rest[0], rest[1:], x
		}
		scattered[indices[i]] = x
	}
	s.expect(expanded, "Expand", a, mask)

	guard := lanetest.NewGuard[T](s, s.n)
	dst := guard.AtEnd(old[:reach])
	s.call("StoreMasked", a, dst, mask&(1<<reach-1))
	lanetest.RequireSame(s, stored[:reach], dst)
	dst = guard.AtEnd(old)
	s.call("Scatter", a, dst, indices)
	lanetest.RequireSame(s, scattered, dst)
}

// checkMixed compares methods with package scalar, which has its own tests against separate definitions.
func (s subject[T]) checkMixed() {
	a, b := s.random(), s.random()
	if s.optional("GaloisFieldAffineTransform", s.elem == intrinsic.Uint8) {
		matrix := rand.New(rand.NewPCG(*s.seed, 2)).Uint64()
		want := tabulate(s.n, func(i int) T { return T(scalar.GaloisFieldAffineTransform(uint8(a[i]), matrix, uint8(b[0]))) })
		s.expect(want, "GaloisFieldAffineTransform", a, matrix, b[0])
	}
	for odd, name := range []string{"CarrylessMultiplyEven", "CarrylessMultiplyOdd"} {
		if s.optional(name, s.elem == intrinsic.Uint64 && s.n%2 == 0) {
			var want []T
			for i := odd; i < s.n; i += 2 {
				hi, lo := scalar.CarrylessMultiply(uint64(a[i]), uint64(b[i]))
				want = append(want, T(lo), T(hi))
			}
			s.expect(want, name, a, b)
		}
	}
	if s.optional("Frexp", s.elem.IsFloat()) {
		parts := s.call("Frexp", a)
		fracs, exps := lanetest.Column[T](bitsOf(parts[0])), bitsOf(parts[1])
		for i, x := range a {
			frac, exp := scalar.Frexp(float64(x))
			lanetest.RequireSame(s, []T{T(frac)}, fracs[i:i+1])
			require.EqualValues(s, exp, int32(exps[i]))
		}
		s.expect(a, "Ldexp", fracs, exps)
	}
}
