package vec_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

// builtIn reports whether the type comes from vec, where it is known which methods must exist.
func (s subject[T]) builtIn() bool { return s.typ.PkgPath() == vecPath }

const vecPath = "github.com/lanes/lanes/vec"

// optional reports whether a method exists, and checks that against the rule for vec's types.
func (s subject[T]) optional(name string, inVec bool) bool {
	s.Helper()
	if s.builtIn() {
		require.Equal(s, inVec, s.has(name), "whether %v has %s", s.typ, name)
	}
	return s.has(name)
}

func (s subject[T]) checkMovement() {
	n, a, b, c := s.n, s.random(), s.random(), s.random()
	random := rand.New(rand.NewPCG(*s.seed, 0))
	ab := slices.Concat(a, b)
	zipped := tabulate(2*n, func(i int) T { return ab[i%2*n+i/2] })
	indices := tabulate(n, func(int) uint64 { return random.Uint64() >> (64 - 8*s.elem.Size()) })
	mask := random.Uint64() // with stray bits past the last lane

	s.expect(tabulate(n, func(i int) T { return a[indices[i]%uint64(n)] }), "Shuffle", a, indices)
	s.expect(tabulate(n, func(i int) T { return ab[indices[i]%uint64(2*n)] }), "Shuffle2", a, b, indices)
	s.expect(tabulate(n, func(i int) T { return a[n-1-i] }), "Reverse", a)
	s.expect(zipped[:n], "InterleaveLo", a, b)
	s.expect(zipped[n:], "InterleaveHi", a, b)
	s.expect(tabulate(n, func(i int) T { return ab[i+n*int(^mask>>i&1)] }), "IfElse", a, mask, b)
	s.expect(tabulate(n, func(i int) T { return min(a[i], b[i], c[i]) }), "MinOf", a, b, c)
	s.expect(tabulate(n, func(i int) T { return max(a[i], b[i], c[i]) }), "MaxOf", a, b, c)
	s.expect(a, "MinOf", a)
	for _, by := range []int{0, random.IntN(n), n} {
		s.expect(ab[by:by+n], "Slide", a, b, by)
	}

	kept := make([]T, 0, n)
	for i, x := range a {
		if mask>>i&1 != 0 {
			kept = append(kept, x)
		}
	}
	s.expect(kept[:n], "Compress", a, mask)

	if s.optional("Even", n >= 3) {
		s.expect(tabulate((n+1)/2, func(i int) T { return a[2*i] }), "Even", a)
	}
	if s.optional("Odd", n >= 4) {
		s.expect(tabulate(n/2, func(i int) T { return a[2*i+1] }), "Odd", a)
	}
	if s.optional("XY", n <= 4) {
		s.expect(a[:2], "XY", a)
	}
	if s.optional("XYZ", n == 3 || n == 4) {
		s.expect(a[:3], "XYZ", a)
	}
	if s.optional("ZW", n == 4) {
		s.expect(a[2:], "ZW", a)
	}
	if s.optional("Swizzle", n <= 4) {
		picks := tabulate(n, func(int) any { return random.IntN(n) })
		s.expect(tabulate(n, func(i int) T { return a[picks[i].(int)] }), "Swizzle", a, picks...)
	}
	if s.optional("Lookup", s.elem == intrinsic.Uint8) {
		bytes := append(lanetest.Random[T](*s.seed, 16), make([]T, 240)...)
		at := tabulate(n, func(int) T { return T(random.IntN(24) | random.IntN(8)/7<<7) })
		s.expect(tabulate(n, func(i int) T { return bytes[int(at[i])] }), "Lookup", at, bytes[:16])
	}
}

func (s subject[T]) checkWidening() {
	a, b := s.random(), s.random()
	check := func(name string, maxSize, group int, factors []T, args ...any) {
		if !s.optional(name, !s.elem.IsFloat() && s.elem.Size() <= maxSize && s.n >= 2*group) {
			return
		}
		want := make([]uint64, s.n/group)
		for i := range a {
			want[i/group] += uint64(int64(a[i]) * int64(factors[i]))
		}
		got := s.call(name, a, args...)[0]
		wide := elemOf(got.Type())
		require.Equal(s, s.elem.Size()*group, wide.Size(), name)
		require.Equal(s, s.elem.IsSigned(), wide.IsSigned(), name)
		require.Equal(s, bitsOf(build(got.Type(), want)), bitsOf(got), name)
	}
	check("AddPairsWide", 4, 2, slices.Repeat([]T{1}, s.n))
	check("DotProductPairs", 4, 2, b, b)
	check("DotProductQuads", 1, 4, b, b)
}

// checkBitCasts covers the methods that keep every bit, and reads lanes as little-endian.
func (s subject[T]) checkBitCasts() {
	a := s.random()
	if s.elem.IsFloat() {
		a = s.ordinary()
	}
	for m := range s.typ.Methods() {
		same := "ConvertTo" + goNames[s.family]
		if m.Name != "ToBits" && m.Name != same && !strings.HasPrefix(m.Name, "BitsTo") && !strings.HasPrefix(m.Name, "ReshapeTo") {
			continue
		}
		got := s.call(m.Name, a)[0]
		require.Equal(s, s.typ.Size(), got.Type().Size(), m.Name)
		from, to := s.elem.Size(), elemOf(got.Type()).Size()
		want := make([]uint64, s.n*from/to)
		for i := range s.n * from {
			want[i/to] |= lanetest.Bits(a[i/from]) >> (i % from * 8) & 0xff << (i % to * 8)
		}
		require.Equal(s, bitsOf(build(got.Type(), want)), bitsOf(got), m.Name)
	}
}

// inOrder combines terms in the documented order of a reduction.
func inOrder[T scalar.Number](terms []T, size int, identity T, op func(x, y T) T) T {
	k := 256 / size
	large, small, rest := slices.Repeat([]T{identity}, k), slices.Repeat([]T{identity}, 8), identity
	for i, x := range terms {
		switch {
		case i < len(terms)/k*k:
			large[i%k] = op(large[i%k], x)
		case i < len(terms)/8*8:
			small[i%8] = op(small[i%8], x)
		default:
			rest = op(rest, x)
		}
	}
	for half := k / 2; half > 0; half /= 2 {
		if half == 4 {
			large = tabulate(8, func(i int) T { return op(large[i], small[i]) })
		}
		large = tabulate(half, func(i int) T { return op(large[i], large[i+half]) })
	}
	return op(large[0], rest)
}

func (s subject[T]) sum(terms []T) T {
	var zero T
	return inOrder(terms, s.elem.Size(), -zero, func(x, y T) T { return x + y })
}

func (s subject[T]) checkReductions() {
	for _, lanes := range []func() []T{s.ordinary, s.random} {
		a, b := lanes(), lanes()
		s.expect([]T{s.sum(a)}, "Sum", a)
		s.expect([]T{inOrder(a, s.elem.Size(), 1, func(x, y T) T { return x * y })}, "Product", a)
		s.expect([]T{s.sum(tabulate(s.n, func(i int) T { return a[i] * b[i] }))}, "Dot", a, b)
		s.expect([]T{slices.Min(a)}, "ReduceMin", a)
		s.expect([]T{slices.Max(a)}, "ReduceMax", a)

		totals := slices.Clone(a)
		for i := 1; i < s.n; i++ {
			totals[i] = totals[i-1] + a[i]
		}
		s.expect(totals, "PrefixSum", a)

		if s.optional("Cross", s.n == 3 || s.n == 4) {
			cross := []T{T(a[1]*b[2]) - T(a[2]*b[1]), T(a[2]*b[0]) - T(a[0]*b[2]), T(a[0]*b[1]) - T(a[1]*b[0]), 0}
			s.expect(cross[:s.n], "Cross", a, b)
		}
	}
}

func (s subject[T]) checkGeometry() {
	if !s.optional("Norm", s.elem.IsFloat()) {
		return
	}
	exponents, epsilon := []int{0, 100, -100, 115, -120, 60, -60, -48, -70}, 0x1p-21
	if s.elem == intrinsic.Float64 {
		exponents, epsilon = []int{0, 1010, -1015, 508, -520, -453}, 0x1p-50
	}
	for _, exp := range exponents {
		plain := s.ordinary()
		a := tabulate(s.n, func(i int) T { return T(math.Ldexp(float64(plain[i]), exp)) })
		norm := 0.0
		for _, x := range plain {
			norm = math.Hypot(norm, float64(x))
		}
		require.InEpsilon(s, math.Ldexp(norm, exp), s.call("Norm", a)[0].Float(), 2*epsilon, "Norm at 2^%d", exp)
		opposite := tabulate(s.n, func(i int) T { return -a[i] })
		require.InEpsilon(s, math.Ldexp(norm, exp+1), s.call("Distance", a, opposite)[0].Float(), 2*epsilon, "Distance at 2^%d", exp)
		for i, lane := range fields(s.call("Normalize", a)[0]) {
			require.InDelta(s, float64(plain[i])/norm, lane.Float(), epsilon, "Normalize at 2^%d", exp)
		}
	}

	a := make([]T, s.n)
	s.expect(a[:1], "Norm", a)
	s.expect(a, "Normalize", a)
	a[1] = lanetest.FromBits[T](1) // the least denormal
	s.expect(a[1:2], "Norm", a)
	for _, special := range []float64{math.Inf(1), math.NaN()} {
		a[1] = T(special)
		s.expect(a[1:2], "Norm", a)
		s.expect(a[1:2], "ReduceMax", a)
	}
}
