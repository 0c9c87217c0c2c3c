package scalar_test

import (
	"math/big"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/scalar"
)

// exact does arithmetic on T without limits.
type exact[T scalar.Integer] struct{}

func (exact[T]) width() uint { return uint(8 * unsafe.Sizeof(T(0))) }

func (exact[T]) of(a T) *big.Int {
	if a < 0 {
		return big.NewInt(int64(a))
	}
	return new(big.Int).SetUint64(uint64(a))
}

func (exact[T]) wrap(x *big.Int) T {
	return T(new(big.Int).And(x, new(big.Int).SetUint64(1<<64-1)).Uint64())
}

func (e exact[T]) clamp(x *big.Int) T {
	lo, hi := T(0), ^T(0)
	if hi < 0 {
		lo = T(1) << (e.width() - 1)
		hi = lo - 1
	}
	switch {
	case x.Cmp(e.of(lo)) < 0:
		return lo
	case x.Cmp(e.of(hi)) > 0:
		return hi
	}
	return e.wrap(x)
}

// moveBits returns the T whose bit i is bit from(i) of a.
func (e exact[T]) moveBits(a T, from func(i uint) uint) (r T) {
	for i := range e.width() {
		r |= a >> (from(i) % e.width()) & 1 << i
	}
	return r
}

// integerDefinitions spells each function the slow and obvious way.
func integerDefinitions[T scalar.Integer]() map[string]func(a, b, c T) T {
	var e exact[T]
	w := e.width()
	z := func() *big.Int { return new(big.Int) }
	sum := func(a, b T) *big.Int { return z().Add(e.of(a), e.of(b)) }
	diff := func(a, b T) *big.Int { return z().Sub(e.of(a), e.of(b)) }
	product := func(a, b T) *big.Int { return z().Mul(e.of(a), e.of(b)) }
	count := func(b T) uint { return uint(min(lanetest.Bits(b), 200)) }
	zerosFrom := func(a T, bit func(i uint) uint) (n T) {
		for uint(n) < w && a>>bit(uint(n))&1 == 0 {
			n++
		}
		return n
	}
	return map[string]func(a, b, c T) T{
		"Abs":             func(a, _, _ T) T { return e.wrap(z().Abs(e.of(a))) },
		"Clamp":           func(a, lo, hi T) T { return min(hi, max(lo, a)) },
		"BitSelect":       func(a, b, c T) T { return a ^ (a^b)&c },
		"ShiftLeft":       func(a, b, _ T) T { return e.wrap(z().Lsh(e.of(a), count(b))) },
		"ShiftRight":      func(a, b, _ T) T { return e.wrap(z().Rsh(e.of(a), count(b))) },
		"RotateLeft":      func(a, b, _ T) T { return e.moveBits(a, func(i uint) uint { return i - uint(b) }) },
		"RotateRight":     func(a, b, _ T) T { return e.moveBits(a, func(i uint) uint { return i + uint(b) }) },
		"ReverseBytes":    func(a, _, _ T) T { return e.moveBits(a, func(i uint) uint { return w - 8 - i/8*8 + i%8 }) },
		"AbsDiff":         func(a, b, _ T) T { return e.wrap(z().Abs(diff(a, b))) },
		"AddSaturated":    func(a, b, _ T) T { return e.clamp(sum(a, b)) },
		"SubSaturated":    func(a, b, _ T) T { return e.clamp(diff(a, b)) },
		"Average":         func(a, b, _ T) T { return e.wrap(z().Rsh(z().Add(sum(a, b), big.NewInt(1)), 1)) },
		"AverageFloor":    func(a, b, _ T) T { return e.wrap(z().Rsh(sum(a, b), 1)) },
		"MulHigh":         func(a, b, _ T) T { return e.wrap(z().Rsh(product(a, b), w)) },
		"MulHighAdd":      func(a, b, c T) T { return e.wrap(z().Rsh(product(a, b), w)) + c },
		"MulAddSaturated": func(a, b, c T) T { return e.clamp(z().Add(product(a, b), e.of(c))) },
		"LeadingZeros":    func(a, _, _ T) T { return zerosFrom(a, func(i uint) uint { return w - 1 - i }) },
		"TrailingZeros":   func(a, _, _ T) T { return zerosFrom(a, func(i uint) uint { return i }) },
		"OnesCount": func(a, _, _ T) (n T) {
			for i := range w {
				n += a >> i & 1
			}
			return n
		},
	}
}

// everyPair returns all pairs of values of an 8-bit type, and edges and random pairs of any other.
func everyPair[T scalar.Number]() (a, b []T) {
	if unsafe.Sizeof(T(0)) == 1 && !testing.Short() {
		for i := range 1 << 16 {
			a, b = append(a, T(i)), append(b, T(i>>8))
		}
		return a, b
	}
	n := 3000
	if testing.Short() {
		n = 200
	} else {
		a, b = lanetest.EdgePairs[T]()
	}
	return append(a, lanetest.Random[T](1, n)...), append(b, lanetest.Random[T](2, n)...)
}

func checkIntegers[T scalar.Integer](t *testing.T) {
	t.Helper()
	checkFuncs(t, lanetest.IntegerLanes[T](), integerDefinitions[T]())
}

func TestIntegerFunctions(t *testing.T) {
	t.Run("char", checkIntegers[int8])
	t.Run("uchar", checkIntegers[uint8])
	t.Run("short", checkIntegers[int16])
	t.Run("ushort", checkIntegers[uint16])
	t.Run("int", checkIntegers[int32])
	t.Run("uint", checkIntegers[uint32])
	t.Run("long", checkIntegers[int64])
	t.Run("ulong", checkIntegers[uint64])
}

func checkByteTriples[T int8 | uint8](t *testing.T, lo, hi int) {
	for i := range 1 << 24 {
		a, b, c := T(i), T(i>>8), T(i>>16)
		product := int(a) * int(b)
		got := [4]T{scalar.MulAddSaturated(a, b, c), scalar.MulHighAdd(a, b, c), scalar.BitSelect(a, b, c), scalar.Clamp(a, b, c)}
		want := [4]T{T(min(max(product+int(c), lo), hi)), T(product>>8) + c, a ^ (a^b)&c, min(c, max(b, a))}
		if got != want {
			require.Equal(t, want, got, "arguments %d, %d, %d", a, b, c)
		}
	}
}

func TestEveryByteTriple(t *testing.T) {
	if testing.Short() {
		t.Skip("2^25 cases")
	}
	checkByteTriples[int8](t, -128, 127)
	checkByteTriples[uint8](t, 0, 255)
}

func TestMinOfAndMaxOfTakeAnyNumberOfArguments(t *testing.T) {
	require.Equal(t, int8(4), scalar.MinOf[int8](4))
	require.Equal(t, int8(-7), scalar.MinOf[int8](4, 9, -7, 0))
	require.Equal(t, uint64(1<<63), scalar.MaxOf[uint64](4, 1<<63, 7))
	require.True(t, scalar.IsNaN(scalar.MaxOf(1, notANumber, 2)))
	require.True(t, scalar.Signbit(scalar.MinOf(0, minusZero, 0)))
}
