package accuracy

import (
	"fmt"
	"math"
	"math/big"
	"unsafe"

	"github.com/lanes/lanes/internal/exact"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
)

// Bound returns the error that the intrinsic table allows f.
func (f Function[T]) Bound() float64 {
	record, _ := intrinsic.Lookup(f.Name)
	return float64(record.MaxULP)
}

// Error returns the distance in ULP from got to the exact f(x, y). It is +Inf
// if the sign is wrong, or if a special case is not met exactly.
func (f Function[T]) Error(got, x, y T) float64 {
	if !f.Binary {
		y = 1
	}
	special := f.special(float64(x), float64(y))
	if math.IsNaN(special) || x == 0 || y == 0 || !scalar.IsFinite(x) || !scalar.IsFinite(y) {
		return mismatch(got, T(special))
	}
	want := f.exact(exact.New(float64(x)), exact.New(float64(y)))
	if want.IsInf() || want.Sign() == 0 {
		return mismatch(got, T(exact.Float64(want)))
	}
	if scalar.IsNaN(got) || scalar.Signbit(got) != want.Signbit() {
		return math.Inf(1)
	}
	return formatOf[T]().distance(exact.New(math.Abs(float64(got))), exact.Abs(want))
}

// mismatch returns 0 if the bits are the same or both are NaN, and otherwise +Inf.
func mismatch[T scalar.Float](got, want T) float64 {
	if got == want && scalar.Signbit(got) == scalar.Signbit(want) || scalar.IsNaN(got) && scalar.IsNaN(want) {
		return 0
	}
	return math.Inf(1)
}

// A format describes a float type: its floats are multiples of 2^tiniest below 2^limit.
type format struct{ bits, tiniest, limit int }

func formatOf[T scalar.Float]() format {
	if unsafe.Sizeof(T(0)) == 4 {
		return format{24, -149, 128}
	}
	return format{53, -1074, 1024}
}

// distance returns |got - want| in ULP of want, for magnitudes. Anything that
// overflows counts as 2^limit, one step past the largest float.
func (f format) distance(got, want *big.Float) float64 {
	limit := exact.Scale(exact.New(1), f.limit)
	if got.IsInf() {
		got = limit
	}
	if want.Cmp(limit) > 0 {
		want = limit
	}
	ulp := max(min(want.MantExp(nil), f.limit)-f.bits, f.tiniest)
	return math.Abs(exact.Float64(exact.Scale(exact.Sub(got, want), -ulp)))
}

// Worst is the largest error seen, and the arguments that gave it.
type Worst[T scalar.Float] struct {
	ULP  float64
	X, Y T
}

// Add notes the error of got as a value of f(x, y).
func (w *Worst[T]) Add(f Function[T], got, x, y T) {
	if e := f.Error(got, x, y); e > w.ULP {
		*w = Worst[T]{e, x, y}
	}
}

// Arguments returns the arguments of f that gave the error, as text.
func (w Worst[T]) Arguments(f Function[T]) string {
	if f.Binary {
		return fmt.Sprintf("%v, %v", w.X, w.Y)
	}
	return fmt.Sprint(w.X)
}
