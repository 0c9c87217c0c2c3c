package kerneltest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
)

// A trial is a recipe for arguments. It gives equal ones, in new memory, each time.
type trial struct {
	seed    uint64
	length  int
	lengths lengths
	// side, if not 0, is the value of every integer parameter: a width, a height or a count.
	side    int
	numbers numbers
	overlap bool // slices of one type share memory
}

// lengths says how the lengths of a call's slices relate.
type lengths uint8

const (
	equal      lengths = iota
	firstShort         // the others have 4 times the length of the first, and some more
	lastShort          // likewise for the last
	ragged             // each is a little more or less
)

// numbers says what slices, arrays and structs hold.
type numbers uint8

const (
	indices  numbers = iota // positive, and below the length: fit to index and to divide by
	ordinary                // integers of any size, and finite floats
	extreme                 // zeros, limits, infinities and NaN too
)

func (tr trial) String() string {
	text := fmt.Sprintf("%s numbers and a length of %d", [...]string{"small", "ordinary", "extreme"}[tr.numbers], tr.length)
	if tr.overlap {
		text += ", in overlapping slices"
	}
	return text
}

// trials lists the arguments of a test. Those on which a kernel is least likely to end come last.
func trials(short bool) (list []trial) {
	sizes := []int{0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 48, 63, 64, 65, 100, 127, 129, 256, 259, 600}
	if short {
		sizes = []int{0, 5, 64, 139}
	}
	for kind := range extreme + 1 {
		for i, n := range sizes {
			side := int(math.Sqrt(float64(n)))
			list = append(list,
				trial{length: n, numbers: kind},
				trial{length: n, numbers: kind, overlap: true, side: side},
				trial{length: n, numbers: kind, lengths: firstShort + lengths(i+int(kind))%ragged, side: i % 2 * side})
		}
	}
	for i := range list {
		list[i].seed = uint64(i)
	}
	return list
}

func benchmarkTrials() (list []trial) {
	for _, side := range []int{64, 8, 1} {
		for _, relation := range []lengths{equal, firstShort, lastShort} {
			list = append(list, trial{length: 4096, side: side, lengths: relation})
		}
	}
	return list
}

// arguments is what a function is called with.
type arguments struct {
	values []reflect.Value
	memory []reflect.Value // all that they point to, with margins
}

func (a arguments) String() string {
	var words []string
	for _, v := range a.values {
		switch v.Kind() {
		case reflect.Slice, reflect.String:
			words = append(words, fmt.Sprintf("%v of length %d", v.Type(), v.Len()))
		default:
			words = append(words, fmt.Sprintf("%.60s", fmt.Sprint(v)))
		}
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// margin is the number of elements around each slice that a kernel must leave alone.
const margin = 16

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
			n = 4*n + margin
		case tr.lengths == ragged:
			n = max(n+m.random.IntN(7)-3, 0)
		}
		v := reflect.New(f.In(i)).Elem()
		m.fill(v, n, 0)
		m.values = append(m.values, v)
	}
	return m.arguments
}

// fill gives v a value. A slice or string gets n elements. depth counts the slices and pointers that lead to v.
func (m *maker) fill(v reflect.Value, n, depth int) {
	switch kind := v.Kind(); {
	case v.CanInt():
		v.SetInt(int64(m.integer(v.Type(), depth)))
	case v.CanUint():
		v.SetUint(m.integer(v.Type(), depth))
	case v.CanFloat():
		v.SetFloat(m.float(v.Type()))
	case kind == reflect.Bool:
		v.SetBool(m.random.IntN(2) == 0)
	case kind == reflect.Array || kind == reflect.Struct:
		for _, part := range parts(v) {
			m.fill(part, n, max(depth, 1))
		}
		clearStrayBits(v)
	case kind == reflect.String:
		text := reflect.ValueOf(new([]byte)).Elem()
		m.fill(text, n, min(depth, 1))
		v.SetString(string(text.Bytes()))
	case depth >= maxDepth:
	case kind == reflect.Slice:
		start := 1 + m.random.IntN(margin)
		v.Set(m.allocate(v.Type().Elem(), n+2*margin+2, depth).Slice3(start, start+n, start+n+m.random.IntN(3)))
	case kind == reflect.Pointer:
		v.Set(m.allocate(v.Type().Elem(), 3, depth).Index(1).Addr())
	}
}

// clearStrayBits clears those of a mask that are past its last lane, as its methods all do.
func clearStrayBits(v reflect.Value) {
	if strings.HasPrefix(v.Type().Name(), "Mask") && v.Kind() == reflect.Struct {
		if mask, ok := v.Interface().(interface{ Bits() uint64 }); ok && v.FieldByName("Set").CanUint() {
			v.FieldByName("Set").SetUint(mask.Bits())
		}
	}
}

// allocate returns a filled slice of at least n elements.
func (m *maker) allocate(elem reflect.Type, n, depth int) reflect.Value {
	if block, ok := m.shared[elem]; ok && block.Len() >= n {
		return block
	}
	block := reflect.MakeSlice(reflect.SliceOf(elem), n, n)
	inner := m.length
	if n > 3 {
		inner = min(inner, 40) // so that a slice of slices stays small
	}
	for i := range n {
		m.fill(block.Index(i), inner, depth+1)
	}
	if m.overlap {
		m.shared[elem] = block
	}
	m.memory = append(m.memory, block)
	return block
}

// integer is small for a parameter, and for any int, since it may well count iterations.
func (m *maker) integer(t reflect.Type, depth int) uint64 {
	switch {
	case depth == 0 && m.side > 0:
		return uint64(m.side)
	case m.numbers == indices:
		return 1 + m.random.Uint64N(uint64(min(max(m.length-1, 1), 100)))
	case (depth == 0 || t.Kind() == reflect.Int) && m.numbers == ordinary:
		return 1 + m.random.Uint64N(20)
	case depth == 0 && t.Kind() >= reflect.Uint:
		return m.random.Uint64N(20)
	case depth == 0 || t.Kind() == reflect.Int:
		return m.random.Uint64N(24) - 4
	case m.numbers == extreme && m.random.IntN(2) == 0:
		sign := uint64(1) << (t.Bits() - 1)
		return pick(m.random, 0, 1, 2, sign, sign-1, sign+1, math.MaxUint64)
	}
	return m.random.Uint64()
}

func (m *maker) float(t reflect.Type) float64 {
	switch {
	case m.numbers == indices:
		return 0.5 + m.random.Float64()
	case m.numbers == ordinary || m.random.IntN(4) > 0:
		return 20*m.random.Float64() - 10
	}
	huge, tiny := math.MaxFloat64, math.SmallestNonzeroFloat64
	if t.Kind() == reflect.Float32 {
		huge, tiny = math.MaxFloat32, math.SmallestNonzeroFloat32
	}
	return math.Copysign(pick(m.random, 0, 0.5, 1, 3e9, 1e20, huge, tiny, math.Inf(1), math.NaN()), m.random.NormFloat64())
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }
