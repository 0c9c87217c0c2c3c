package lanes_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
)

// A subject is one instance of a function, with a plain definition of the same signature.
type subject struct {
	name           string
	types          []reflect.Type // that tell it from other instances; the first is the one that the table lists
	fn, definition reflect.Value
	outputs        int // how many of the first parameters it writes

	lengths       func(n int) []int // of its parameters, if they are not all n
	anyLength     []int             // the parameters whose length is free
	special       map[int]flavour   // the parameters that cannot take just any value
	combines      bool              // a result depends on many elements
	moves         bool              // in place, it needs a copy
	needsElements bool              // it panics on empty input
}

func (s *subject) String() string {
	name := s.name + "/" + s.types[0].String()
	for _, t := range s.types[1:] {
		name += "," + t.String()
	}
	return name
}

func (s *subject) elem() intrinsic.Elem {
	elems := intrinsic.Numbers.Elems()
	return elems[slices.IndexFunc(elems, func(e intrinsic.Elem) bool { return e.String() == s.types[0].String() })]
}

func (s *subject) sliceParams() (params []int) {
	for i := range s.fn.Type().NumIn() {
		if s.fn.Type().In(i).Kind() == reflect.Slice {
			params = append(params, i)
		}
	}
	return params
}

// pairs yields each output with each input that can share its memory.
func (s *subject) pairs(yield func(out, in int) bool) {
	for out := range s.outputs {
		for _, in := range s.sliceParams()[s.outputs:] {
			if !yield(out, in) {
				return
			}
		}
	}
}

// A flavour is a kind of test data.
type flavour int

const (
	wild     flavour = iota // edge values and arbitrary bits
	ordinary                // finite, so that no one term hides the others
	nearOne                 // likewise for products
	nonzero                 // wild, for divisors
	indices                 // below tableLength
)

const tableLength = 100

func (s *subject) flavours() []flavour {
	if s.combines {
		return []flavour{ordinary, nearOne, wild}
	}
	return []flavour{wild}
}

// values returns n values of a flavour.
func values[T lanetest.Number](f flavour, n int) reflect.Value {
	all := lanetest.Random[T](uint64(f), n)
	if f == ordinary || f == nearOne {
		all = lanetest.Ordinary[T](uint64(f), n)
	}
	for i, x := range all {
		switch {
		case f == nonzero && x == 0:
			all[i] = 7
		case f == indices:
			all[i] = T(lanetest.Bits(x) % tableLength)
		case f == nearOne && T(1)/2 != 0:
			all[i] = 1 + T(x/125/100)
		case f == nearOne:
			all[i] = 2*x + 1
		}
	}
	return reflect.ValueOf(all)
}

func flags(f flavour, n int) reflect.Value {
	set := make([]bool, n)
	for i, x := range lanetest.Ordinary[int8](uint64(f), n) {
		set[i] = int(x) < i%400-200 // runs of each value, and mixtures between
	}
	return reflect.ValueOf(set)
}

var makers = map[reflect.Kind]func(flavour, int) reflect.Value{
	reflect.Int8: values[int8], reflect.Uint8: values[uint8], reflect.Int16: values[int16], reflect.Uint16: values[uint16],
	reflect.Int32: values[int32], reflect.Uint32: values[uint32], reflect.Int64: values[int64], reflect.Uint64: values[uint64],
	reflect.Float32: values[float32], reflect.Float64: values[float64], reflect.Bool: flags,
}

// A bench holds guarded memory for each argument, and the data to fill it with.
type bench struct {
	backends []backend.Backend
	longest  int
	starts   [4][]byte // follow a guard page
	ends     [4][]byte // precede one
	data     map[[2]int]reflect.Value
}

// margin is the number of bytes on each side of an argument that are watched.
const margin = 128

func newBench(t *testing.T, longest int) *bench {
	b := &bench{backends: choice.Tested(backend.Supported()), longest: max(2*longest, 11*min(longest, 1000), tableLength), data: map[[2]int]reflect.Value{}}
	room := make([]byte, 8*b.longest+4*margin)
	for i := range b.starts {
		guard := lanetest.NewGuard[uint8](t, len(room))
		b.starts[i], b.ends[i] = guard.AtStart(room), guard.AtEnd(room)
	}
	return b
}

// take returns n values, which differ with the seed.
func (b *bench) take(kind reflect.Kind, f flavour, n, seed int) reflect.Value {
	const spread = 997
	key := [2]int{int(kind), int(f)}
	if !b.data[key].IsValid() {
		b.data[key] = makers[kind](f, spread+b.longest)
	}
	return b.data[key].Slice(seed%spread, seed%spread+n)
}

// A placement is where an argument lies in its memory.
type placement string

const (
	atStart placement = "after a guard page"
	atEnd   placement = "before a guard page"
	inside  placement = "unaligned"
)

// arguments holds those of one call.
type arguments struct {
	values  []reflect.Value
	windows [][]byte // the memory in and around each slice
	note    *[]any
}

func (a arguments) String() string { return fmt.Sprint(*a.note) }

func (b *bench) arguments(s *subject, n int, f flavour, where placement) arguments {
	count := s.fn.Type().NumIn()
	a := arguments{make([]reflect.Value, count), make([][]byte, count), &[]any{"length", n, where}}
	for i := range count {
		typ, length, f := s.fn.Type().In(i), n, f
		if special, ok := s.special[i]; ok {
			f = special
		}
		if s.lengths != nil {
			length = s.lengths(n)[i]
		}
		seed := 31*n + 331*i
		if typ.Kind() != reflect.Slice {
			a.values[i] = b.take(typ.Kind(), f, 1, seed).Index(0)
			continue
		}
		data := memoryOf(b.take(typ.Elem().Kind(), f, length, seed))
		offset := map[placement]int{atEnd: margin, inside: margin + 8*((n+i)%8)}[where]
		if a.windows[i] = b.starts[i][:offset+len(data)+margin]; where == atEnd {
			a.windows[i] = b.ends[i][len(b.ends[i])-offset-len(data):]
		}
		copy(a.windows[i], canary)
		copy(a.windows[i][offset:], data)
		copy(a.windows[i][offset+len(data):], canary)
		a.values[i] = sliceIn(typ, a.windows[i][offset:], length)
	}
	return a
}

var canary = bytes.Repeat([]byte{0xa5}, 2*margin)

// sliceIn returns the first n elements of memory, with the rest as capacity.
func sliceIn(typ reflect.Type, memory []byte, n int) reflect.Value {
	return reflect.SliceAt(typ.Elem(), unsafe.Pointer(unsafe.SliceData(memory)), len(memory)/int(typ.Elem().Size())).Slice(0, n)
}

// overlay moves an input into the memory of an output, or the other way round if
// it is the longer, so that they start shift elements of the wider type apart.
func (a arguments) overlay(out, in, shift int) {
	*a.note = append(*a.note, "argument", in, "over", out, "shifted by", shift)
	data, host, guest := bytes.Clone(memoryOf(a.values[in])), out, in
	if len(data) > len(memoryOf(a.values[out])) {
		host, guest = in, out
	}
	size := int(max(a.values[out].Type().Elem().Size(), a.values[in].Type().Elem().Size()))
	a.values[guest] = sliceIn(a.values[guest].Type(), a.windows[host][a.offset(host, host)+shift*size:], a.values[guest].Len())
	copy(memoryOf(a.values[in]), data)
}

// offset returns where argument i starts, counted from the start of a window.
func (a arguments) offset(i, window int) int {
	return int(a.values[i].Pointer() - uintptr(unsafe.Pointer(unsafe.SliceData(a.windows[window]))))
}

func (a arguments) snapshot() (memory [][]byte) {
	for _, w := range a.windows {
		memory = append(memory, bytes.Clone(w))
	}
	return memory
}

func (a arguments) matches(snapshot [][]byte) bool {
	return slices.EqualFunc(a.windows, snapshot, bytes.Equal)
}

// restore undoes the writes to argument i.
func (a arguments) restore(i int, snapshot [][]byte) {
	for w := range a.windows {
		if offset := a.offset(i, w); offset >= 0 && offset < len(a.windows[w]) {
			copy(memoryOf(a.values[i]), snapshot[w][offset:])
		}
	}
}

// copies returns the arguments, each in memory of its own.
func (a arguments) copies() []reflect.Value {
	copies := slices.Clone(a.values)
	for i, v := range copies {
		if v.Kind() == reflect.Slice {
			copies[i] = reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			copy(memoryOf(copies[i]), memoryOf(v))
		}
	}
	return copies
}

// at describes element i of each argument.
func (a arguments) at(i int) (text string) {
	for _, v := range a.values {
		if v.Kind() == reflect.Slice && i < v.Len() {
			v = v.Index(i)
		}
		text += fmt.Sprintf(" %.20s", fmt.Sprint(v))
	}
	return text
}

func memoryOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), slice.Len()*int(slice.Type().Elem().Size()))
}

// bitsOf returns the bits of a value, or of each element of a slice. All NaNs have the same.
func bitsOf(v reflect.Value) []uint64 {
	if v.Kind() != reflect.Slice {
		return []uint64{elementBits(v)}
	}
	bits := make([]uint64, v.Len())
	for i := range bits {
		bits[i] = elementBits(v.Index(i))
	}
	return bits
}

func elementBits(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.Kind() == reflect.Bool && v.Bool():
		return 1
	case v.Kind() == reflect.Bool:
		return 0
	case v.Kind() == reflect.Float32:
		return floatBits(float32(v.Float()), 0x7fc00000)
	}
	return floatBits(v.Float(), 0x7ff8<<48)
}

func floatBits[T float32 | float64](x T, nan uint64) uint64 {
	if math.IsNaN(float64(x)) {
		return nan
	}
	return lanetest.Bits(x)
}

// fromBits undoes bitsOf.
func fromBits(typ reflect.Type, bits []uint64) reflect.Value {
	slice := reflect.MakeSlice(typ, len(bits), len(bits))
	for i, b := range bits {
		switch v := slice.Index(i); {
		case v.CanInt():
			v.SetInt(int64(b))
		case v.CanUint():
			v.SetUint(b)
		case v.Kind() == reflect.Bool:
			v.SetBool(b != 0)
		case v.Kind() == reflect.Float32:
			v.SetFloat(float64(lanetest.FromBits[float32](b)))
		default:
			v.SetFloat(lanetest.FromBits[float64](b))
		}
	}
	return slice
}

// panicOf returns the error that f must panic with.
func panicOf(t *testing.T, f func()) (err runtime.Error) {
	t.Helper()
	defer func() {
		cause := recover()
		require.Implements(t, (*runtime.Error)(nil), cause)
		err = cause.(runtime.Error)
	}()
	f()
	return nil
}
