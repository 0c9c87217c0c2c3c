package x86

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A condition is an instruction that sets the flags, and the code that then holds if it is true.
type condition struct {
	flags *expr
	code  string
}

// opposites has each code beside its opposite.
var opposites = strings.Fields(codes)

func (c condition) not() condition {
	return condition{c.flags, opposites[slices.Index(opposites, c.code)^1]}
}

func (c condition) is(truth bool) condition { return terse.If(truth, c, c.not()) }

// set is the condition as 0 or 1.
func (c condition) set() *expr {
	e := op("SET"+c.code, 1)
	e.flags = c.flags
	return e
}

// pick is one of two integers.
func (c condition) pick(size int, yes, no *expr) *expr {
	size = max(size, 4)
	e := op("CMOV"+scalarSuffix(size)+c.code, size, no, yes)
	e.flags = c.flags
	return e
}

// Branch implements [machine.ISA].
func (s *selector) Branch(cond *ir.Value) {
	s.current = cond
	c := s.condition(cond)
	in := &instruction{selector: s}
	in.line(c.flags, nil)
	s.EmitBranch(func(at []machine.Place, when bool, label string) string {
		return in.text(at) + "\nJ" + c.is(when).code + " " + label
	}, in.operands...)
}

// condition tests the scalar Bool v, which is an operand of what is being lowered.
func (s *selector) condition(v *ir.Value) condition {
	// Comparing again is cheaper than keeping the answer.
	if v.Op == ir.Not || v.Op.Is(ir.Compares) && !s.Hoisted(v) || (v.Op == ir.Any || v.Op == ir.All) && s.Fold(v) {
		return s.test(v)
	}
	a, b := s.factors(v)
	return condition{op("TESTB", 1, a, b), "NE"}
}

// test computes a comparison, Not, Any or All into the flags.
func (s *selector) test(v *ir.Value) condition {
	switch {
	case v.Op == ir.Not:
		return s.condition(v.Args[0]).not()
	case v.Op == ir.Any || v.Op == ir.All:
		return s.testLanes(v.Args[0], v.Op == ir.All)
	case v.Args[0].Kind().IsFloat():
		return s.testFloats(v)
	}
	return s.testIntegers(v)
}

// integerCodes has the codes for signed and unsigned operands, and then for the same swapped.
var integerCodes = map[ir.Op][4]string{
	ir.Equal: {"EQ", "EQ", "EQ", "EQ"}, ir.NotEqual: {"NE", "NE", "NE", "NE"},
	ir.Less: {"LT", "CS", "GT", "HI"}, ir.LessEqual: {"LE", "LS", "GE", "CC"},
}

func (s *selector) testIntegers(v *ir.Value) condition {
	a, b := v.Args[0], v.Args[1]
	size, variant := a.Type.Size(), terse.If(a.Kind().IsSigned(), 0, 1)
	if a.Op == ir.Const {
		a, b, variant = b, a, variant+2
	}
	code, w := integerCodes[v.Op][variant], scalarSuffix(size)
	switch n, small := smallConstant(b); {
	case !small:
		return condition{op("CMP"+w, size, s.val(a), s.val(b)), code}
	case n != 0 || s.absorbs(a, ir.Load):
		return condition{op("CMP"+w, size, s.val(a)).with(n), code}
	case s.absorbs(a, ir.And):
		for x, mask := range orders(a) {
			if n, ok := smallConstant(mask); ok {
				return condition{op("TEST"+w, size, s.val(x)).with(n), code}
			}
		}
		return condition{op("TEST"+w, size, s.vals(a)...), code}
	}
	x := s.val(a)
	return condition{op("TEST"+w, size, x, x), code}
}

func (s *selector) testFloats(v *ir.Value) condition {
	a, b := v.Args[0], v.Args[1]
	// A NaN sets the carry, zero and parity flags, so a < b is asked as b > a.
	compare := func() *expr { return op("VUCOMI"+suffix(a.Type), xmm, s.val(b), s.val(a)) }
	switch {
	case v.Op == ir.Less:
		return condition{compare(), "HI"}
	case v.Op == ir.LessEqual:
		return condition{compare(), "CC"}
	case a == b:
		return condition{compare(), "PC"}.is(v.Op == ir.Equal)
	}
	holds := s.compare(v)
	if s.avx512() {
		return condition{op("KORTESTB", 8, holds, holds), "NE"}
	}
	return condition{op("TESTL", 4, op("VMOVMSKPS", xmm, holds)).with(terse.If(a.Type.Size() == 8, 2, 1)), "NE"}
}

// testLanes is whether all lanes of a mask are set, or else whether any is.
func (s *selector) testLanes(mask *ir.Value, all bool) condition {
	if s.avx512() {
		return s.testMask(mask, all)
	}
	size, lane := mask.Type.Size(), mask.Kind().Size()
	if x := s.comparedWithZero(mask); all && size >= xmm && x != nil && mask.Op == ir.Equal {
		a, b := s.factors(x)
		return condition{op("VPTEST", size, a, b), "EQ"}
	}
	signs, n := s.signs(mask), size
	if lane >= 4 {
		if n /= lane; !all && size >= xmm {
			return condition{op("VTEST"+packedSuffix(lane), size, signs, signs), "NE"}
		}
	}
	set, want := moveSigns(signs, size, lane), int(int32(lowBits(n)))
	switch {
	case !all && size >= xmm:
		return condition{op("TESTL", 4, set, set), "NE"}
	case !all:
		return condition{op("TESTL", 4, set).with(want), "NE"}
	case size < xmm:
		set = keep(set, 4, lowBits(n))
	}
	return condition{op("CMPL", 4, set).with(want), "EQ"}
}

func (s *selector) testMask(mask *ir.Value, all bool) condition {
	lanes := mask.Type.Lanes
	a := s.val(mask)
	mnemonic, b := "KORTEST", a
	switch {
	case lanes < 8:
		mnemonic, b = "KTEST", word(machine.Mask, lowBits(lanes))
	case !all && s.absorbs(mask, ir.And) && !s.Fold(mask.Args[0]) && !s.Fold(mask.Args[1]):
		mnemonic, a, b = "KTEST", s.val(mask.Args[0]), s.val(mask.Args[1])
	case s.absorbs(mask, ir.Or):
		a, b = s.val(mask.Args[0]), s.val(mask.Args[1])
	}
	return condition{op(mnemonic+maskSuffix(lanes), 8, a, b), terse.If(all, "CS", "NE")}
}

// comparedWithZero is x, if v may be absorbed and asks whether the integers x equal 0 or not.
func (s *selector) comparedWithZero(v *ir.Value) *ir.Value {
	if !s.Fold(v) {
		return nil
	}
	return zeroTested(v)
}

func zeroTested(v *ir.Value) *ir.Value {
	for _, op := range []ir.Op{ir.Equal, ir.NotEqual} {
		if x, bits, ok := withConstant(v, op); ok && bits == 0 && x.Kind().IsInteger() {
			return x
		}
	}
	return nil
}

// factors is two operands whose And is v.
func (s *selector) factors(v *ir.Value) (a, b *expr) {
	if v = s.peel(v); s.absorbs(v, ir.And) {
		return s.val(v.Args[0]), s.val(v.Args[1])
	}
	a = s.val(v)
	return a, a
}
