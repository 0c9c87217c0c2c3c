package x86

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The predicates of VCMPPS. VPCMP has the first ones too.
const (
	equal           = 0
	less            = 1
	lessEqual       = 2
	negated         = 4 // flips any predicate
	ordered         = 7
	greaterEqual    = 13
	greater         = 14
	integerVariants = 7 // the bits that VPCMP reads, which make the last two "not less" and "not less or equal"
)

// predicates has each comparison's predicate, and the one for its operands swapped.
var predicates = map[ir.Op][2]int{
	ir.Equal: {equal, equal}, ir.NotEqual: {equal ^ negated, equal ^ negated},
	ir.Less: {less, greater}, ir.LessEqual: {lessEqual, greaterEqual},
}

// floatClasses has the classes that VFPCLASS looks for, and whether the answer is the opposite.
var floatClasses = map[ir.Op]struct {
	classes  int
	opposite bool
}{
	"IsInf":    {0x18, false},
	"IsFinite": {0x99, true}, // NaNs and infinities
	"IsNormal": {0xbf, true}, // those, zeros and denormals
}

// compare lowers a comparison of vectors or of floats to a mask.
func (s *selector) compare(v *ir.Value) *expr {
	a, b := v.Args[0], v.Args[1]
	t, size, predicate := a.Type, a.Type.Size(), predicates[v.Op][0]
	if t.Kind.IsInteger() && !s.avx512() {
		return op(terse.If(v.Op == ir.Equal, "VPCMPEQ", "VPCMPGT")+suffix(t), size, s.val(b), s.val(a))
	}
	if x := zeroTested(v); x != nil {
		x, y := s.factors(x)
		return op(terse.If(v.Op == ir.Equal, "VPTESTNM", "VPTESTM")+suffix(t), size, x, y)
	}
	if s.memoryRank(a) > s.memoryRank(b) {
		a, b, predicate = b, a, predicates[v.Op][1]
	}
	if t.Kind.IsFloat() {
		return s.compareFloats(t, predicate, s.val(a), s.val(b))
	}
	return op(terse.If(t.Kind.IsSigned(), "VPCMP", "VPCMPU")+suffix(t), size, s.val(a), s.val(b)).with(predicate & integerVariants)
}

func (s *selector) compareFloats(t ir.Type, predicate int, a, b *expr) *expr {
	return op("VCMP"+suffix(t), t.Size(), a, b).with(predicate).to(terse.If(s.avx512(), machine.Mask, machine.Vector))
}

// memoryRank says how much is gained if v is the operand that may be in memory.
func (s *selector) memoryRank(v *ir.Value) int {
	return terse.If(s.absorbs(s.peel(v), ir.Load), 2, terse.If(v.Op == ir.Const, 1, 0))
}

// compares reports whether e is a pending comparison into a mask register.
func (e *expr) compares() bool {
	return e.pending() && e.class == machine.Mask && strings.HasPrefix(e.op, "V")
}

// invert makes e give the opposite mask, if that costs nothing.
func (e *expr) invert() bool {
	switch {
	case !e.compares() || strings.HasPrefix(e.op, "VFPCLASS"):
		return false
	case e.hasImm:
		e.imm ^= negated
	default:
		e.op = strings.NewReplacer("TESTM", "TESTNM", "TESTNM", "TESTM").Replace(e.op)
	}
	return true
}

// lowerMask lowers an operation whose result is in a mask register.
func (s *selector) lowerMask(v *ir.Value) *expr {
	w := maskSuffix(v.Type.Lanes)
	if v.Op.Is(ir.Compares) {
		return s.compare(v)
	}
	if class, ok := floatClasses[v.Op]; ok {
		x := v.Args[0]
		e := op("VFPCLASS"+suffix(x.Type), x.Type.Size(), s.val(x)).with(class.classes)
		if class.opposite {
			return op("KNOT"+w, 8, e)
		}
		return e
	}
	if x := v.Inverse(); x != nil {
		if s.absorbs(x, ir.Xor) {
			return op("KXNOR"+w, 8, s.vals(x)...)
		}
		e := s.inline(x)
		if e.invert() {
			return e
		}
		return op("KNOT"+w, 8, e)
	}
	switch v.Op {
	case ir.And, ir.AndNot:
		return s.intersect(v)
	case ir.Or, ir.Xor:
		return op("K"+scalarStems[v.Op]+w, 8, s.vals(v)...)
	case ir.Splat:
		return spreadBool(s.val(v.Args[0]))
	case ir.FromBits:
		return op("KMOV"+w, 8, s.val(v.Args[0]))
	case firstLanes:
		return op("KMOVQ", 8, alu("BZHI", 8, word(machine.General, lowBits(64)), s.val(v.Args[0])))
	case ir.Shuffle:
		return s.shuffleMasks(v)
	}
	return s.unsupported(v)
}

// spreadBool is a mask register with a scalar Bool in every lane. A Bool always fills its register.
func spreadBool(x *expr) *expr { return op("KMOVQ", 8, alu("NEG", 8, x)) }

// intersect lowers And and AndNot, as a masked comparison if it can.
func (s *selector) intersect(v *ir.Value) *expr {
	w := maskSuffix(v.Type.Lanes)
	a, b := s.inline(v.Args[0]), s.inline(v.Args[1])
	switch {
	case v.Op == ir.AndNot && !b.invert():
		return op("KANDN"+w, 8, b, a)
	case b.compares():
		return b.under(a, nil)
	case a.compares():
		return a.under(b, nil)
	}
	return op("KAND"+w, 8, a, b)
}

// shuffleMasks joins two masks, or takes a run of lanes from one.
func (s *selector) shuffleMasks(v *ir.Value) *expr {
	from := v.Args[0].Type.Lanes
	if v.Type.Lanes <= from || len(v.Args) == 1 {
		i := max(slices.IndexFunc(v.Index, func(x int) bool { return x >= 0 }), 0)
		start := max(v.Index[i]-i, 0)
		source := s.val(v.Args[start/from])
		if start%from == 0 {
			return source
		}
		return op("KSHIFTR"+maskSuffix(from), 8, source).with(start % from)
	}
	low, high := s.val(v.Args[0]), s.val(v.Args[1])
	if from >= 8 {
		return op("KUNPCK"+maskSuffix(from)+maskSuffix(2*from), 8, high, low)
	}
	return op("KORB", 8, op("KANDB", 8, low, word(machine.Mask, lowBits(from))), op("KSHIFTLB", 8, high).with(from))
}

// exactMask is a mask for vectors of type t that is clear in the rest of their register.
func (s *selector) exactMask(mask *ir.Value, t ir.Type) *expr {
	switch {
	case t.Size() >= xmm:
		return s.val(mask)
	case s.avx512():
		return op("KANDB", 8, s.val(mask), word(machine.Mask, lowBits(t.Lanes)))
	}
	return op("VPAND", xmm, s.val(mask), liveBytes(t))
}

// signs is a vector whose lanes have the signs of those of a mask, on AVX2. If
// the lanes have two bytes, then so has each byte.
func (s *selector) signs(mask *ir.Value) *expr {
	if k := mask.Kind(); k.Size() != 2 {
		if x, bits, ok := withConstant(mask, ir.Less); ok && bits == 0 && x.Kind().IsSigned() {
			return s.val(x)
		}
		if x, n, ok := withConstant(mask, ir.ShiftRight); ok && k.IsSigned() && n >= uint64(k.Bits()-1) {
			return s.val(x)
		}
	}
	return s.val(mask)
}

// moveSigns has a bit for each lane of x, or for each byte if the lanes are narrow.
func moveSigns(x *expr, size, lane int) *expr {
	return op(terse.If(lane >= 4, "VMOVMSK"+packedSuffix(lane), "VPMOVMSKB"), size, x)
}

func (s *selector) maskBits(mask *ir.Value) *expr {
	lanes, size, lane := mask.Type.Lanes, mask.Type.Size(), mask.Kind().Size()
	if x := mask.Inverse(); x != nil && lanes < 32 {
		return alu("XOR", 4, s.maskBits(x)).with(int(lowBits(lanes)))
	}
	var e *expr
	exact := size >= xmm
	switch {
	case s.avx512():
		e, exact = op("KMOV"+maskSuffix(lanes), 8, s.val(mask)).to(machine.General), lanes >= 8
	case lane == 2:
		low, high := s.val(mask), zeros(xmm)
		if size == ymm {
			high = s.blockOf(low, size, 1, false)
		}
		e = moveSigns(op("VPACKSSWB", xmm, low, high), xmm, 1)
	default:
		e = moveSigns(s.signs(mask), size, lane)
	}
	if exact {
		return e
	}
	return keep(e, 8, lowBits(lanes))
}
