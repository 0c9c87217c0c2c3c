package trial

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanes/lanes/scalar"
)

// Operands hands out the buffers of a row by name, so that all of its entrants
// work on the same memory. The buffers last until the next row starts.
type Operands struct {
	Setting
	*store
}

type store struct {
	buffers []*Buffer
	used    int      // bytes of the arena
	finish  []func() // see [Operands.BeforeCheck]
}

// A Buffer is one operand.
type Buffer struct {
	Bytes         []byte
	Read, Written bool

	name    string
	reset   func()
	compare func(want []byte) error
}

// A Domain is the interval that an input is drawn from. The zero value is
// ordinary input: -8 to 8 for floats, and any integer but the least.
type Domain struct{ Lo, Hi float64 }

// Factor is a domain by which a float can be multiplied thousands of times and stay normal.
func Factor[T scalar.Number]() Domain {
	if isFloat[T]() {
		return Domain{0.998, 1.002}
	}
	return Domain{}
}

// Divisor is [Factor] without zero.
func Divisor[T scalar.Number]() Domain { return cmp.Or(Factor[T](), Domain{2, 100}) }

// Input returns n values from the domain.
func Input[T scalar.Number](x *Operands, name string, n int, d Domain) []T {
	values := pool[T](name, d)
	return Filled(x, name, n, func(s []T) {
		for len(s) > 0 {
			s = s[copy(s, values):]
		}
	})
}

// Filled returns an input that fill writes. It must write the same each time.
func Filled[T scalar.Number](x *Operands, name string, n int, fill func([]T)) []T {
	b := buffer(x, name, n, fill)
	b.Read = true
	return View[T](b.Bytes)[:n]
}

// Scalar returns one value from the domain, which the Go compiler cannot know.
func Scalar[T scalar.Number](name string, d Domain) T { return pool[T](name, d)[0] }

// Output returns a buffer that the entrants must agree on. It is the input of
// that name if there is one, and in place "dst" is the input "a".
func Output[T scalar.Number](x *Operands, name string, n int) []T {
	if x.Layout == InPlace && name == "dst" {
		name = "a"
	}
	b := buffer(x, name, n, func(s []T) { clear(s) })
	b.Written = true
	return View[T](b.Bytes)[:n]
}

// Updated returns an input that is also an output.
func Updated[T scalar.Number](x *Operands, name string, n int, d Domain) []T {
	Input[T](x, name, n, d)
	return Output[T](x, name, n)
}

// View returns the memory of s as a slice of another type.
func View[D, S any](s []S) []D {
	first := (*D)(unsafe.Pointer(unsafe.SliceData(s)))
	return unsafe.Slice(first, uintptr(len(s))*unsafe.Sizeof(s[0])/unsafe.Sizeof(*first))
}

// NameOf returns the name of an element type.
func NameOf[T scalar.Number]() string { return reflect.TypeFor[T]().Name() }

// Buffers returns the operands that have been handed out.
func (x *Operands) Buffers() []*Buffer { return x.buffers }

// Shorter returns the first n elements of the same operands.
func (x *Operands) Shorter(n int) *Operands {
	short := *x
	short.N = n
	return &short
}

// BeforeCheck lets the entrant being bound move its results to the outputs, untimed.
func (x *Operands) BeforeCheck(f func()) { x.finish = append(x.finish, f) }

// restore gives back their first values to the inputs that are written.
func (x *Operands) restore() {
	for _, b := range x.buffers {
		if b.Read && b.Written {
			b.reset()
		}
	}
}

func buffer[T scalar.Number](x *Operands, name string, n int, fill func([]T)) *Buffer {
	if i := slices.IndexFunc(x.buffers, func(b *Buffer) bool { return b.name == name }); i >= 0 {
		return x.buffers[i]
	}
	size, offset := int(unsafe.Sizeof(T(0))), 0
	if x.Layout == Unaligned {
		offset = (2*len(x.buffers) + 1) * size % line
	}
	b := &Buffer{Bytes: x.allocate(offset + n*size)[offset:], name: name}
	values := View[T](b.Bytes)
	b.reset = func() { fill(values) }
	b.compare = func(want []byte) error { return compare(name, values, View[T](want)) }
	b.reset()
	x.buffers = append(x.buffers, b)
	return b
}

const line, page = 64, 4096

// arena is reused from row to row, so that no row meets a page for the first time.
var arena []byte

// allocate places buffers as Go's allocator does: small ones side by side, and
// large ones at the start of a page.
func (s *store) allocate(size int) []byte {
	alignment := line
	if size > page/4 {
		alignment = page
	}
	start := (s.used + alignment - 1) &^ (alignment - 1)
	if s.used = start + size; s.used > len(arena) {
		arena = make([]byte, max(2*s.used, 1<<20)) // this large, it starts a page
	}
	return arena[start:s.used:s.used]
}

type poolKey struct {
	elem   reflect.Type
	name   string
	domain Domain
}

var pools = map[poolKey][]byte{}

// pool returns values that are the same in every run, and too many for a branch predictor to learn.
func pool[T scalar.Number](name string, d Domain) []T {
	key := poolKey{reflect.TypeFor[T](), name, d}
	if pools[key] == nil {
		random := Seeded(name)
		values := make([]T, 1<<16)
		for i := range values {
			values[i] = draw[T](random, d)
		}
		pools[key] = View[byte](values)
	}
	return View[T](pools[key])
}

// Seeded returns random numbers that depend only on the name.
func Seeded(name string) *rand.Rand {
	seed := fnv.New64()
	_, _ = seed.Write([]byte(name)) // a hash never fails
	return rand.New(rand.NewPCG(seed.Sum64(), 0))
}

func isFloat[T scalar.Number]() bool { return T(1)/2 != 0 }

func draw[T scalar.Number](random *rand.Rand, d Domain) T {
	switch {
	case d == Domain{} && isFloat[T]():
		d = Domain{-8, 8}
	case d == Domain{}:
		v := T(random.Uint64())
		if v < 0 && -v < 0 {
			v++
		}
		return v
	}
	return T(d.Lo + random.Float64()*(d.Hi-d.Lo))
}

// tolerance admits another order of addition or a rough approximation, but not another operation.
const tolerance = 2e-4

func compare[T scalar.Number](name string, got, want []T) error {
	typical := 0.0
	for _, w := range want {
		typical += math.Abs(float64(w)) / float64(len(want))
	}
	for i, w := range want {
		near := math.Abs(float64(got[i])-float64(w)) <= tolerance*(math.Abs(float64(w))+typical)
		if got[i] != w && (!isFloat[T]() || !near) {
			return fmt.Errorf("%s[%d] is %v, not %v", name, i, got[i], w)
		}
	}
	return nil
}
