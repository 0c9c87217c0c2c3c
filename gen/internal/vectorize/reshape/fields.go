package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A packer is a loop that appends a field to a stream of bits in each iteration, lowest bit first. This file
// guesses which values play which part. The file trace.go proves a guess, and pieces.go builds the new loops.
type packer struct {
	*region.Region
	field, width *ir.Value
	// The field's place is a position in bits, or else the index of a word and an offset within that.
	position, index, offset *ir.Value
	accumulator             *ir.Value // if not nil, it holds the word that is not yet full
	base                    *ir.Value // the address of word 0
	word                    ir.Kind
	common                  []*ir.Value // the values that every iteration computes
	findings
}

const (
	// usualWidth lets two fields share a lane of 64 bits. Only those of a 64-bit kind may be wider.
	usualWidth = 32
	// leastWidths is the number of widths that a loop must be right for, unless its width is a constant.
	leastWidths = 4
)

// packFields has vector code pack the fields of a stream of bits, whose width may be known only at run time.
func packFields(r *region.Region) change {
	r.ShapeCounters()
	r.FindShapes()
	values := slices.Collect(r.Values)
	at := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Op == ir.Store })
	if _, isShort := facts.ConstantTrips(r.Loop, fewestFields); at < 0 || isShort || !isCountedOnly(r) {
		return nil
	}
	store := values[at]
	p := packer{Region: r, base: store.Args[0], word: store.Args[1].Kind()}
	p.common = slices.DeleteFunc(values, func(v *ir.Value) bool { return !r.Unconditional(v.Block) })
	for p.base.Op == ir.AddPtr && r.Holds(p.base.Block) {
		p.base = p.base.Args[0]
	}
	if r.Holds(p.base.Block) || !p.word.IsInteger() {
		return nil
	}
	for _, guess := range p.places() {
		for _, v := range slices.Backward(p.common) {
			if guess.field = v; v.Kind().IsInteger() && r.Shapes[v].Varying && p.standsAlone(v, fieldDepth) && guess.prove() {
				return guess.rebuild
			}
		}
	}
	return nil
}

// places is the guesses at how a loop keeps its place in the stream.
func (p packer) places() (guesses []packer) {
	state := slices.DeleteFunc(slices.Clone(p.Loop.Header.Phis()), func(phi *ir.Value) bool { return p.stepOf(phi) != nil })
	if len(state) > 3 || slices.ContainsFunc(state, func(phi *ir.Value) bool { return !phi.Kind().IsInteger() }) {
		return nil
	}
	for _, v := range p.common {
		guess := p
		if width := p.growth(v); len(state) == 0 && width != nil {
			guess.position, guess.width = v, p.unconverted(width)
			guesses = append(guesses, guess)
		}
		offset, width := p.besideFixed(v)
		if v.Op != ir.Add || !slices.Contains(state, offset) {
			continue
		}
		guess.offset, guess.width = offset, p.unconverted(width)
		for _, guess.index = range state {
			guess.accumulator = nil
			for _, phi := range state {
				if phi != offset && phi != guess.index {
					guess.accumulator = phi
				}
			}
			if guess.index != offset && guess.index.Kind().Size() >= 4 {
				guesses = append(guesses, guess)
			}
		}
	}
	return guesses
}

// besideFixed is the operands of v, if it has one from within the loop and one from outside.
func (p packer) besideFixed(v *ir.Value) (moving, fixed *ir.Value) {
	if v.Op == ir.Phi || len(v.Args) != 2 || p.Holds(v.Args[0].Block) == p.Holds(v.Args[1].Block) {
		return nil, nil
	}
	if p.Holds(v.Args[0].Block) {
		return v.Args[0], v.Args[1]
	}
	return v.Args[1], v.Args[0]
}

// stepOf is what every iteration adds to an integer Phi of the header, or else nil.
func (p packer) stepOf(v *ir.Value) *ir.Value {
	if v.Op != ir.Phi || v.Block != p.Loop.Header || !v.Kind().IsInteger() || v.Args[1].Op != ir.Add {
		return nil
	}
	if moving, step := p.besideFixed(v.Args[1]); moving == v {
		return step
	}
	return nil
}

// growth is what an integer of 32 bits or more grows by in each iteration, or else nil.
func (p packer) growth(v *ir.Value) *ir.Value {
	if !v.Kind().IsInteger() || v.Kind().Size() < 4 {
		return nil
	}
	switch moving, fixed := p.besideFixed(v); {
	case (v.Op == ir.Convert || v.Op == ir.Bitcast) && v.Kind().Size() <= v.Args[0].Kind().Size():
		return p.growth(v.Args[0])
	case moving != nil && v.Op == ir.Add:
		return p.growth(moving)
	case moving != nil && v.Op == ir.Mul:
		if step := p.growth(moving); step != nil && step.IsInt(1) {
			return fixed
		}
	}
	return p.stepOf(v)
}

// unconverted is the integer that v is a conversion of. The two are equal wherever that one is a width.
func (p packer) unconverted(v *ir.Value) *ir.Value {
	for (v.Op == ir.Convert || v.Op == ir.Bitcast) && v.Args[0].Kind().IsInteger() {
		v = v.Args[0]
	}
	return v
}

// fieldDepth bounds the operations that lead to a field.
const fieldDepth = 10

// standsAlone reports whether v can be worked out for any iteration in which the counters pass their checks.
func (p packer) standsAlone(v *ir.Value, depth int) bool {
	switch {
	case !p.Holds(v.Block):
		return true
	case !p.Unconditional(v.Block) || depth == 0:
		return false
	case v.Op == ir.Phi:
		return p.stepOf(v) != nil
	case v.Op == ir.Load:
		return p.isCountedAccess(v)
	}
	return (v.Op.Is(ir.LaneWise) || v.Op == ir.Bitcast) && !v.MayTrap() && v.Op != ir.Assume &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.standsAlone(arg, depth-1) })
}

// isCountedAccess reports whether the counters alone place a Load, or decide a Check.
func (p packer) isCountedAccess(v *ir.Value) bool {
	return (v.Op == ir.Load || v.Op == ir.Check) && p.Unconditional(v.Block) && !v.Unbounded && isCounted(p.Region, v.Args[0])
}

// wordBits is the size of a word of the stream.
func (p packer) wordBits() int64 { return int64(p.word.Bits()) }

// fieldMask is the bits that a field of some width may have set, and still be packed by vector code.
func (p packer) fieldMask(width int64) uint64 { return lowBits(width) & p.field.Kind().Max() }

// lowBits has the lowest n bits set, and none if n is negative.
func lowBits(n int64) uint64 { return 1<<max(n, 0) - 1 }
