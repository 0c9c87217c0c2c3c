package trial

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/lanes/lanes/internal/lanetest"
)

// A leaf is a number or bool within a value.
type leaf struct {
	kind         reflect.Kind
	offset, size int
}

// A layout is the leaves of a type, which has no padding. If they are all of one kind, it is just the first.
type layout []leaf

func layoutOf(t reflect.Type) layout {
	var all layout
	var visit func(t reflect.Type, offset int)
	visit = func(t reflect.Type, offset int) {
		switch t.Kind() {
		case reflect.Struct:
			for f := range t.Fields() {
				visit(f.Type, offset+int(f.Offset))
			}
		case reflect.Array:
			for i := range t.Len() {
				visit(t.Elem(), offset+i*int(t.Elem().Size()))
			}
		default:
			all = append(all, leaf{t.Kind(), offset, int(t.Size())})
		}
	}
	if visit(t, 0); slices.ContainsFunc(all, func(l leaf) bool { return l.kind != all[0].kind }) {
		return all
	}
	return all[:1]
}

func (l layout) size() int { return l[len(l)-1].offset + l[len(l)-1].size }

// mayShare reports whether values of two layouts can be in the same memory
// without one seeing the bits of a NaN, or a bool that is neither 0 nor 1.
func (l layout) mayShare(other layout) bool {
	integers := func(l layout) bool { return len(l) == 1 && reflect.Int <= l[0].kind && l[0].kind <= reflect.Uint64 }
	return slices.Equal(l, other) || integers(l) && integers(other)
}

// sameNaNs gives every NaN in memory the same bits.
func (l layout) sameNaNs(memory []byte) {
	for ; len(memory) >= l.size(); memory = memory[l.size():] {
		for _, f := range l {
			switch at := memory[f.offset:]; {
			case f.kind == reflect.Float32 && math.IsNaN(float64(math.Float32frombits(binary.LittleEndian.Uint32(at)))),
				f.kind == reflect.Float64 && math.IsNaN(math.Float64frombits(binary.LittleEndian.Uint64(at))):
				copy(at, slices.Repeat([]byte{0xff}, f.size))
			}
		}
	}
}

// A style is a way to choose values.
type style int

const (
	awkward  style = iota // edge values and random bits
	ordinary              // within 100 of zero
	positive              // from 1 to 15, so good indices and divisors
	sparse                // large, with a few that are small or zero
	styles
)

const poolSize = 1 << 10

type poolKey struct {
	kind reflect.Kind
	style
}

var pools = map[poolKey][]byte{}

// pool holds the bytes of poolSize values.
func pool(kind reflect.Kind, s style) []byte {
	key := poolKey{kind, s}
	if pools[key] == nil {
		pools[key] = makers[kind](s)
	}
	return pools[key]
}

var makers = map[reflect.Kind]func(style) []byte{
	reflect.Int8: numbers[int8], reflect.Int16: numbers[int16], reflect.Int32: numbers[int32], reflect.Int64: numbers[int64],
	reflect.Uint8: numbers[uint8], reflect.Uint16: numbers[uint16], reflect.Uint32: numbers[uint32], reflect.Uint64: numbers[uint64],
	reflect.Int: numbers[int64], reflect.Uint: numbers[uint64], reflect.Uintptr: numbers[uint64],
	reflect.Float32: numbers[float32], reflect.Float64: numbers[float64],
	reflect.Bool: func(s style) []byte {
		bools := numbers[uint8](s)
		for i, b := range bools {
			if bools[i] = b & 1; s == sparse {
				bools[i] = min(b/16, 1)
			}
		}
		return bools
	},
}

func numbers[T lanetest.Number](s style) []byte {
	r, values := rand.New(rand.NewPCG(1, uint64(s))), lanetest.Ordinary[T](1, poolSize)
	if s == awkward {
		values = lanetest.Random[T](1, poolSize)
	}
	for i := range values {
		switch {
		case s == positive:
			values[i] = T(1 + r.IntN(15))
		case s == sparse && r.IntN(40) == 0:
			values[i] = T(r.IntN(10))
		case s == sparse:
			values[i] = T(100 + r.IntN(4))
		}
	}
	memory, _ := binary.Append(nil, binary.LittleEndian, values) // They are of a fixed size.
	return memory
}

// fill puts values in memory, from a random place in their pools.
func (l layout) fill(memory []byte, s style, r *rand.Rand) {
	for _, f := range l {
		from, next := pool(f.kind, s), r.IntN(poolSize)*f.size
		for at := f.offset; at < len(memory); {
			if len(l) == 1 {
				at, next = at+copy(memory[at:], from[next:]), 0
			} else {
				copy(memory[at:], from[next:next+f.size])
				at, next = at+l.size(), (next+f.size)%len(from)
			}
		}
	}
}
