package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A bitmap is a loop in which each iteration may change one bit of an array, the one after that of the iteration before,
// as in "if p { d[i/8] |= 1 << (i%8) }". This file proves that of a loop, and masks.go builds the new loops.
type bitmap struct {
	*region.Region
	bitPlace
	length       *ir.Value // of the array
	word         ir.Kind
	highestFirst bool // bit 0 of the array is the highest of its word

	own      []*ir.Value // the Loads and Stores of the word, and the Checks of its index
	periodic []*ir.Value // the Loads and Checks that follow from the bit's place in its word
	others   map[*ir.Value]otherBits
}

// A bitPlace is a position in an array, counted from some words after its base. Only the position changes in the loop.
type bitPlace struct{ base, skipped, position *ir.Value }

// otherBits says what a word holds beside the iteration's bit. Its own bit 0 is for where the array has a 0, and bit 1 for where it has a 1.
type otherBits uint64

const allClear, unchanged, allSet otherBits = 0b00, 0b10, 0b11

// collectBits has vector code find what happens to 64 bits of a bitmap, which are then changed together.
func collectBits(r *region.Region) change {
	r.ShapeCounters()
	r.FindShapes()
	if _, isShort := facts.ConstantTrips(r.Loop, fewestBits); isShort || !isCountedOnly(r) {
		return nil
	}
	for store := range r.Values {
		if store.Op != ir.Store || !store.Args[1].Kind().IsInteger() {
			continue
		}
		for _, highestFirst := range []bool{false, true} {
			m := &bitmap{Region: r, word: store.Args[1].Kind(), highestFirst: highestFirst, others: map[*ir.Value]otherBits{}}
			if m.bitPlace = m.wordAt(store.Args[0]); m.position != nil && m.prove() {
				return m.rebuild
			}
		}
	}
	return nil
}

func (m *bitmap) wordBits() int64 { return int64(m.word.Bits()) }

// wordAt takes apart the address of the word that holds a bit. Any other has no position.
func (m *bitmap) wordAt(address *ir.Value) bitPlace {
	if address.Op != ir.AddPtr || m.Holds(address.Args[0].Block) {
		return bitPlace{}
	}
	index := address.Args[1]
	if size := int64(m.word.Size()); size > 1 {
		if factor, _ := facts.Factor(index); factor != size {
			return bitPlace{}
		}
		index = index.Args[0]
	}
	return m.wordIn(address.Args[0], index)
}

// wordIn is wordAt for an index.
func (m *bitmap) wordIn(base, index *ir.Value) bitPlace {
	place := bitPlace{base: base}
	if index.Op == ir.Add && index.Type == ir.Int64.Scalar() {
		if i := slices.IndexFunc(index.Args, func(arg *ir.Value) bool { return !m.Holds(arg.Block) }); i >= 0 {
			place.skipped, index = index.Args[i], index.Args[1-i]
		}
	}
	index = uncast(index)
	shift, _ := facts.Log2(uint64(m.wordBits()))
	if index.Op == ir.ShiftRight && index.Args[1].IsInt(shift) || index.Op == ir.Div && index.Args[1].IsInt(m.wordBits()) {
		position := uncast(index.Args[0])
		place.position = terse.If(position.Kind().Size() >= 4 && m.Shapes[position] == region.Shape{Step: 1} && m.IsArithmetic(position), position, nil)
	}
	return place
}

func (m *bitmap) isOwnWord(place bitPlace) bool {
	return place.base == m.base && place.skipped == m.skipped && m.isPosition(place.position)
}

// uncast looks through the conversions that keep any number from 0 to greatestPosition.
func uncast(v *ir.Value) *ir.Value {
	isWide := func(v *ir.Value) bool { return v.Kind().IsInteger() && v.Kind().Size() >= 4 }
	for (v.Op == ir.Convert || v.Op == ir.Bitcast) && isWide(v) && isWide(v.Args[0]) {
		v = v.Args[0]
	}
	return v
}

func (m *bitmap) isPosition(v *ir.Value) bool {
	if v == nil || v.Type != m.position.Type {
		return false
	}
	own, other := facts.FormOf(m.position), facts.FormOf(v)
	return own.Parallel(other) && own.Const == other.Const
}

// prove reports whether the loop does no more to the array than change the iteration's bit, and its counters place all else.
func (m *bitmap) prove() bool {
	for v := range m.Values {
		switch {
		case m.isOwn(v):
			m.own = append(m.own, v)
		case m.isPeriodic(v):
			m.periodic = append(m.periodic, v)
		case (v.HasEffect() || v.MayTrap() || v.Op == ir.Anchor) && !m.isRegularAccess(v):
			return false
		}
	}
	usage, escaping := m.Usage(), m.Loop.Header.Func.Escaping(m.Blocks)
	for _, v := range m.own {
		if v.Op == ir.Store && !m.leavesOthers(v.Args[1], unchanged) {
			return false
		}
	}
	for _, load := range m.own {
		if load.Op != ir.Load {
			continue
		}
		for v := range usage.Dependents(load) {
			if _, isWord := m.others[v]; !isWord && !slices.Contains(m.own, v) || len(usage.Controls[v]) > 0 || slices.Contains(escaping, v) {
				return false
			}
		}
	}
	return m.length != nil
}

func (m *bitmap) isRegularAccess(v *ir.Value) bool {
	return (v.Op == ir.Check || v.Op == ir.Load || v.Op == ir.Store) && !v.Unbounded && (isCounted(m.Region, v.Args[0]) || v.Op == ir.Load && v.ReadOnly)
}

// isOwn reports whether v accesses the iteration's word, or checks its index.
func (m *bitmap) isOwn(v *ir.Value) bool {
	switch {
	case v.Op == ir.Load, v.Op == ir.Store:
		return m.isOwnWord(m.wordAt(v.Args[0])) && !v.Unbounded && terse.If(v.Op == ir.Load, v, v.Args[len(v.Args)-1]).Type == m.word.Scalar()
	case v.Op != ir.Check || v.Fault.Kind != ir.BadIndex || len(v.Args) < 3 || !m.isOwnWord(m.wordIn(m.base, v.Args[1])):
		return false
	case m.length == nil && !m.Holds(v.Args[2].Block):
		m.length = v.Args[2]
	}
	return m.length == v.Args[2]
}

// isPeriodic reports whether v is a Check that passes at every place in a word, or a Load that finds a constant there.
func (m *bitmap) isPeriodic(v *ir.Value) bool {
	return v.Op == ir.Check && m.always(v.Args[0], func(passes, _ uint64) bool { return passes == 1 }) ||
		v.Op == ir.Load && m.always(v, func(_, _ uint64) bool { return true })
}

func (m *bitmap) leavesOthers(v *ir.Value, want otherBits) bool {
	got, known := m.otherBitsOf(v)
	return known && got == want
}

// otherBitsOf finds and notes them for a word, if only operations on single bits lead to it.
func (m *bitmap) otherBitsOf(v *ir.Value) (others otherBits, known bool) {
	if others, known = m.others[v]; known || !v.Kind().IsInteger() || v.Kind().Size() < m.word.Size() {
		return others, known
	}
	if others, _, known = m.pattern(v); !known && m.Holds(v.Block) {
		others, known = m.deriveOthers(v)
	}
	if known {
		m.others[v] = others
	}
	return others, known
}

func (m *bitmap) deriveOthers(v *ir.Value) (others otherBits, known bool) {
	switch v.Op {
	case ir.Load:
		return unchanged, slices.Contains(m.own, v)
	case ir.ShiftLeft:
		flag := m.Ranges.Of(v.Args[0])
		return allClear, flag.Lo >= 0 && flag.Hi <= 1 && m.always(v.Args[1], func(count, place uint64) bool { return count == place }) && !m.readsWord(v.Args[0])
	case ir.Convert, ir.Bitcast:
		return m.otherBitsOf(v.Args[0])
	case ir.Select, ir.Phi:
		arms := v.Args[terse.If(v.Op == ir.Select, 1, 0):]
		if v.Block == m.Loop.Header && v.Op == ir.Phi {
			return 0, false
		}
		others, known = m.otherBitsOf(arms[0])
		return others, known && !slices.ContainsFunc(arms, func(arm *ir.Value) bool { return !m.leavesOthers(arm, others) })
	case ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Not:
		var operands []uint64
		for _, arg := range v.Args {
			if others, known = m.otherBitsOf(arg); !known {
				return 0, false
			}
			operands = append(operands, uint64(others))
		}
		bits, _ := ir.Eval(v.Op, ir.Uint8, ir.Uint8, operands...)
		return otherBits(bits) & allSet, true
	}
	return 0, false
}

func (m *bitmap) readsWord(v *ir.Value) bool {
	return slices.ContainsFunc(m.own, func(load *ir.Value) bool { return load.Op == ir.Load && m.Usage().Dependents(load)[v] })
}

// pattern describes a word that follows from the position alone, such as 1<<(i%8), or its complement.
func (m *bitmap) pattern(v *ir.Value) (others otherBits, bit, known bool) {
	for _, others := range []otherBits{allClear, allSet} {
		for _, bit := range []bool{false, true} {
			rest, differs := terse.If(others == allSet, ^uint64(0), 0), terse.If[uint64](bit != (others == allSet), 1, 0)
			if m.always(v, func(x uint64, place uint64) bool { return m.word.Wrap(x) == m.word.Wrap(rest^differs<<place) }) {
				return others, bit, true
			}
		}
	}
	return 0, false, false
}

// always reports whether v follows from the place of the iteration's bit in its word, and something holds of it at every place.
func (m *bitmap) always(v *ir.Value, holds func(x, place uint64) bool) bool {
	for remainder := range m.wordBits() {
		x := residue{m.isPosition, uint64(remainder), uint64(m.wordBits())}.of(v, residueDepth)
		if x.certainty != exact || !holds(x.bits, uint64(terse.If(m.highestFirst, m.wordBits()-1-remainder, remainder))) {
			return false
		}
	}
	return true
}
