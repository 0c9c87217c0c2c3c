package kerneltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"unsafe"
)

// arguments is what a function is called with.
type arguments struct {
	values []reflect.Value
	memory []reflect.Value // all that they point to, with margins
}

// longestPrinted is the most characters of an argument that a failure shows.
const longestPrinted = 8 << 10

func (a arguments) String() string {
	var lines []string
	for i, v := range a.values {
		size := ""
		if v.Kind() == reflect.Slice || v.Kind() == reflect.String {
			size = fmt.Sprint(" of length ", v.Len())
		}
		text := fmt.Sprint(reflect.Indirect(v))
		if v.Kind() == reflect.String {
			text = fmt.Sprintf("%q", v)
		}
		if len(text) > longestPrinted {
			text = text[:longestPrinted] + "..."
		}
		lines = append(lines, fmt.Sprintf("argument %d, %v%s: %s", i, v.Type(), size, text))
	}
	return strings.Join(lines, "\n")
}

// margin is the number of elements around each slice that a kernel must leave alone.
func margin(elem reflect.Type) int { return min(16, 1+512/max(int(elem.Size()), 1)) }

type maker struct {
	trial
	arguments
	random *rand.Rand
	shared map[reflect.Type]reflect.Value // the memory of overlapping slices, by element type
}

func (tr trial) arguments(f reflect.Type) arguments {
	m := &maker{trial: tr, random: rand.New(rand.NewPCG(tr.seed, 1)), shared: map[reflect.Type]reflect.Value{}}
	var sequences []int
	for i := range f.NumIn() {
		if kind := f.In(i).Kind(); kind == reflect.Slice || kind == reflect.String {
			sequences = append(sequences, i)
		}
	}
	for i := range f.NumIn() {
		n := tr.length
		switch {
		case sequences == nil:
		case tr.lengths == firstShort && i != sequences[0], tr.lengths == lastShort && i != sequences[len(sequences)-1]:
			n = 4*n + 16
		case tr.lengths == ragged:
			n = max(n+m.random.IntN(7)-3, 0)
		}
		v := reflect.New(f.In(i))
		m.filler(f.In(i), n, 0)(v.UnsafePointer())
		m.values = append(m.values, v.Elem())
	}
	return m.arguments
}

// A filler gives a value to the variable at p. Reflection is paid for when it is made, not for each element.
type filler func(p unsafe.Pointer)

// filler is for variables of type t. A slice or string gets n elements. depth
// counts the slices and pointers that lead to the variable.
func (m *maker) filler(t reflect.Type, n, depth int) filler {
	switch kind := t.Kind(); {
	case kind == reflect.Bool:
		return func(p unsafe.Pointer) { *(*bool)(p) = m.random.IntN(2) == 0 }
	case kind >= reflect.Int && kind <= reflect.Uintptr:
		bits := t.Bits()
		return func(p unsafe.Pointer) { storeInteger(p, bits, m.integer(kind, bits, depth)) }
	case kind == reflect.Float32:
		return func(p unsafe.Pointer) { *(*float32)(p) = float32(m.float(kind)) }
	case kind == reflect.Float64:
		return func(p unsafe.Pointer) { *(*float64)(p) = m.float(kind) }
	case kind == reflect.Complex64:
		return m.filler(reflect.TypeFor[[2]float32](), n, depth)
	case kind == reflect.Complex128:
		return m.filler(reflect.TypeFor[[2]float64](), n, depth)
	case kind == reflect.Struct && hidesInvariants(t):
	case kind == reflect.Array:
		return repeat(m.filler(t.Elem(), n, max(depth, 1)), t.Len(), t.Elem().Size())
	case kind == reflect.Struct:
		return m.structFiller(t, n, max(depth, 1))
	case kind == reflect.String:
		fill := m.filler(reflect.TypeFor[[]byte](), n, min(depth, 1))
		return func(p unsafe.Pointer) {
			var text []byte
			fill(unsafe.Pointer(&text))
			*(*string)(p) = string(text)
		}
	case depth >= maxDepth:
	case kind == reflect.Slice:
		return func(p unsafe.Pointer) {
			spare := margin(t.Elem())
			start := 1 + m.random.IntN(spare)
			block := m.allocate(t.Elem(), n+2*spare+2, depth)
			reflect.NewAt(t, p).Elem().Set(block.Slice3(start, start+n, start+n+m.random.IntN(3)))
		}
	case kind == reflect.Map:
		return func(p unsafe.Pointer) { reflect.NewAt(t, p).Elem().Set(m.newMap(t, depth)) }
	case kind == reflect.Pointer:
		return func(p unsafe.Pointer) {
			reflect.NewAt(t, p).Elem().Set(m.allocate(t.Elem(), 3, depth).Index(1).Addr())
		}
	}
	return func(unsafe.Pointer) {}
}

// newMap returns a map with a few entries.
func (m *maker) newMap(t reflect.Type, depth int) reflect.Value {
	entries := reflect.MakeMap(t)
	for range min(m.length, 4) {
		key, value := reflect.New(t.Key()), reflect.New(t.Elem())
		m.filler(t.Key(), 1, depth+1)(key.UnsafePointer())
		m.filler(t.Elem(), 1, depth+1)(value.UnsafePointer())
		// Maps are compared by their text, in which an address would differ.
		if isPlain(t.Elem()) && (isPlain(t.Key()) || t.Key().Kind() == reflect.String) && key.Elem().Equal(key.Elem()) {
			entries.SetMapIndex(key.Elem(), value.Elem())
		}
	}
	if isPlain(t.Elem()) {
		m.memory = append(m.memory, entries)
	}
	return entries
}

func (m *maker) structFiller(t reflect.Type, n, depth int) filler {
	var fillers []filler
	for field := range t.Fields() {
		fill, offset := m.filler(field.Type, n, depth), field.Offset
		fillers = append(fillers, func(p unsafe.Pointer) { fill(unsafe.Add(p, offset)) })
	}
	if strings.HasPrefix(t.Name(), "Mask") {
		fillers = append(fillers, func(p unsafe.Pointer) { clearStrayBits(reflect.NewAt(t, p).Elem()) })
	}
	return func(p unsafe.Pointer) {
		for _, fill := range fillers {
			fill(p)
		}
	}
}

// repeat is the filler of n variables in a row.
func repeat(fill filler, n int, size uintptr) filler {
	return func(p unsafe.Pointer) {
		for i := range uintptr(n) {
			fill(unsafe.Add(p, i*size))
		}
	}
}

func storeInteger(p unsafe.Pointer, bits int, x uint64) {
	switch bits {
	case 8:
		*(*uint8)(p) = uint8(x)
	case 16:
		*(*uint16)(p) = uint16(x)
	case 32:
		*(*uint32)(p) = uint32(x)
	default:
		*(*uint64)(p) = x
	}
}

// clearStrayBits clears those of a mask that are past its last lane, as its methods all do.
func clearStrayBits(v reflect.Value) {
	if mask, ok := v.Interface().(interface{ Bits() uint64 }); ok && v.FieldByName("Set").CanUint() {
		v.FieldByName("Set").SetUint(mask.Bits())
	}
}

// longestRow keeps a slice of slices small.
const longestRow = 40

// allocate returns a filled slice of at least n elements.
func (m *maker) allocate(elem reflect.Type, n, depth int) reflect.Value {
	if block, ok := m.shared[elem]; ok && block.Len() >= n {
		return block
	}
	block := reflect.MakeSlice(reflect.SliceOf(elem), n, n)
	inner := m.length
	if n > 3 {
		inner = min(inner, longestRow)
	}
	repeat(m.filler(elem, inner, depth+1), n, elem.Size())(block.UnsafePointer())
	if m.overlap {
		m.shared[elem] = block
	}
	m.memory = append(m.memory, block)
	return block
}

// integer is small for a parameter, and for any int, since it may well count iterations.
func (m *maker) integer(kind reflect.Kind, bits, depth int) uint64 {
	switch {
	case depth == 0 && m.side > 0:
		return uint64(m.side)
	case m.numbers == indices:
		return 1 + m.random.Uint64N(uint64(min(max(m.length-1, 1), 100)))
	case (depth == 0 || kind == reflect.Int) && m.numbers == ordinary:
		return 1 + m.random.Uint64N(20)
	case depth == 0 && kind >= reflect.Uint:
		return m.random.Uint64N(20)
	case depth == 0 || kind == reflect.Int:
		return m.random.Uint64N(24) - 4
	case m.numbers == extreme && m.random.IntN(2) == 0:
		sign := uint64(1) << (bits - 1)
		return pick(m.random, 0, 1, 2, sign, sign-1, sign+1, math.MaxUint64)
	}
	return m.random.Uint64()
}

func (m *maker) float(kind reflect.Kind) float64 {
	switch {
	case m.numbers == indices:
		return 0.5 + m.random.Float64()
	case m.numbers == ordinary || m.random.IntN(4) > 0:
		return 20*m.random.Float64() - 10
	}
	huge, tiny := math.MaxFloat64, math.SmallestNonzeroFloat64
	if kind == reflect.Float32 {
		huge, tiny = math.MaxFloat32, math.SmallestNonzeroFloat32
	}
	options := []float64{0, 0.5, 1, 3e9, tiny, 1e20, huge, math.Inf(1), math.NaN()}
	if m.finite { // The others soon lead to a NaN.
		options = options[:5]
	}
	return math.Copysign(pick(m.random, options...), m.random.NormFloat64())
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }
