package conform

import (
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/lanes/lanes/gen/internal/ir"
)

// maker builds a case, and notes how to make its inputs.
type maker struct {
	*ir.Builder
	random  *rand.Rand
	out, in *ir.Value

	inputs          []func(in []byte) []byte // each appends one operand
	inSize, outSize int
	outKind         ir.Kind
	lanes           int // of the longest operand
	mood            int // of the trial being made
}

// A trial's mood sets what its numbers and masks are like, so that paths that
// depend on all the lanes are taken too.
const (
	allSet = iota + 2 // the first two are ordinary
	noneSet
	fewSet
	small
	moods
)

// The forms that an operand takes.
const (
	loaded    = "load"
	constant  = "const" // the same in all lanes
	constants = "consts"
	splat     = "splat"
	invariant = "invariant" // a splat from an earlier block
)

func (m *maker) param(name string) *ir.Value {
	f := m.Block.Func
	f.Params = append(f.Params, ir.Parameter{Name: name, Type: ir.Ptr.Scalar()})
	return m.Emit(ir.Param, ir.Ptr.Scalar(), ir.Aux{Int: len(f.Params) - 1})
}

func appendLane(data []byte, k ir.Kind, bits uint64) []byte {
	return binary.LittleEndian.AppendUint64(data, bits)[:len(data)+k.Size()]
}

func decode(lane []byte) uint64 {
	var word [8]byte
	copy(word[:], lane)
	return binary.LittleEndian.Uint64(word[:])
}

// reserve is the address of a new input.
func (m *maker) reserve(t ir.Type, lane func() uint64) *ir.Value {
	m.inputs = append(m.inputs, func(in []byte) []byte {
		for range t.Len() {
			in = appendLane(in, t.Kind, lane())
		}
		return in
	})
	address := m.OpInt(ir.AddPtr, m.in, int64(m.inSize))
	m.inSize, m.lanes = m.inSize+t.Size(), max(m.lanes, t.Lanes)
	return address
}

// operand is a t of the given form, with lanes drawn from lane.
func (m *maker) operand(t ir.Type, form string, lane func() uint64) *ir.Value {
	switch form {
	case constant:
		return m.Const(t, lane())
	case constants:
		return m.ConstOf(t, func(int) uint64 { return lane() })
	case splat, invariant:
		v := m.Splat(m.operand(t.Kind.Scalar(), loaded, lane), t.Lanes)
		if form == invariant {
			m.If(m.OpInt(ir.Equal, m.Op(ir.Address, m.out), 0), func() { m.Op(ir.Store, m.out, m.Int64(0)) })
		}
		return v
	}
	return m.Typed(ir.Load, t, m.reserve(t, lane))
}

func (m *maker) numbers(t ir.Type, form string) *ir.Value {
	return m.operand(t, form, func() uint64 { return m.number(t.Kind) })
}

// below draws numbers under n.
func (m *maker) below(n int) func() uint64 {
	return func() uint64 { return m.random.Uint64N(uint64(n)) }
}

// output is the address of room for a t.
func (m *maker) output(t ir.Type) *ir.Value {
	address := m.OpInt(ir.AddPtr, m.out, int64(m.outSize))
	m.outSize, m.outKind = m.outSize+t.Size(), t.Kind
	return address
}

func (m *maker) result(v *ir.Value) { m.Op(ir.Store, m.output(v.Type), v) }

func (m *maker) bit() uint64 {
	odds := map[int]int{allSet: 0, noneSet: 64, fewSet: 61}
	if against, ok := odds[m.mood]; ok {
		return uint64(against-1-m.random.IntN(64)) >> 63
	}
	return m.random.Uint64N(2)
}

// mask is made by a comparison of lanes of kind k, or is of the given form if k is Bool.
func (m *maker) mask(k ir.Kind, lanes int, form string) *ir.Value {
	if k == ir.Bool {
		return m.operand(k.Vector(lanes), form, m.bit)
	}
	one, _ := m.Int(k.Scalar(), 1).ConstBits()
	x := m.operand(k.Vector(lanes), loaded, func() uint64 { return one * m.bit() })
	if m.random.IntN(2) == 0 {
		return m.Op(ir.Less, m.Int(x.Type, 0), x)
	}
	return m.OpInt(ir.NotEqual, x, 0)
}

func quietNaN(k ir.Kind) uint64 {
	if k == ir.Float32 {
		return 0x7fc << 20
	}
	return 0x7ff8 << 48
}

func pick[T any](m *maker, choices ...T) T { return choices[m.random.IntN(len(choices))] }

// number draws the bits of a lane, most often near an edge.
func (m *maker) number(k ir.Kind) uint64 {
	switch {
	case k == ir.Bool:
		return m.bit()
	case !k.IsFloat():
		return k.Wrap(m.integer(k.Bits()))
	}
	var bits uint64
	switch m.random.IntN(4) {
	case 0:
		bits = k.FloatBits(pick(m, 0, 0, 0.5, 1, 1.5, 2.5, math.Inf(1), math.NaN(), math.MaxFloat32, math.MaxFloat64, 0x1p-149, 0x1p-1074))
	case 1:
		bits = k.Wrap(m.random.Uint64())
	default:
		whole := float64(m.integer(pick(m, 8, 16, 32, 64)))
		bits = k.FloatBits(whole+pick(m, 0, 0, 0.5, m.random.Float64())) + pick(m, 0, 0, 1, ^uint64(0))
	}
	if math.IsNaN(k.Float(bits)) {
		bits |= quietNaN(k)
	}
	return k.Wrap(bits ^ m.random.Uint64N(2)<<(k.Bits()-1))
}

func (m *maker) integer(width int) uint64 {
	if m.mood == small {
		width = pick(m, 7, width*13/16)
	}
	all := ^uint64(0) >> (64 - width)
	power := uint64(1) << pick(m, width-1, m.random.IntN(width), m.random.IntN(width))
	x := pick(m,
		m.random.Uint64N(3),
		m.random.Uint64N(uint64(width+2)), // a shift count
		power+m.random.Uint64N(3)-1,
		power+power>>pick(m, 24, 53)+m.random.Uint64N(3)-1, // about halfway between floats
		m.random.Uint64()&(power-1),
		m.random.Uint64(),
	)
	if m.mood != small && m.random.IntN(3) == 0 {
		x = -x
	}
	return x & all
}
