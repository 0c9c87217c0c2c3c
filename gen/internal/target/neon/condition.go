package neon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// code is a condition on the flags. Its lowest bit negates it.
type code int

const (
	equal code = iota
	notEqual
	higherOrSame
	lower
	minus
	plus
	higher
	lowerOrSame
	greaterEqual
	less
	greater
	lessEqual
)

func (c code) String() string { return "EQNEHSLOMIPLHILSGELTGTLE"[2*c : 2*c+2] }

// is gives the code that holds when the truth of c equals when.
func (c code) is(when bool) code {
	if when {
		return c
	}
	return c ^ 1
}

// codes holds, for each comparison, the code for floats, and for signed and
// unsigned integers, each also with the operands swapped.
var codes = map[ir.Op]struct{ float, signed, signedSwapped, unsigned, unsignedSwapped code }{
	ir.Equal:     {equal, equal, equal, equal, equal},
	ir.NotEqual:  {notEqual, notEqual, notEqual, notEqual, notEqual},
	ir.Less:      {minus, less, greater, lower, higher},
	ir.LessEqual: {lowerOrSame, lessEqual, greaterEqual, lowerOrSame, higherOrSame},
}

// condition is an instruction that sets the flags, and a code for them.
type condition struct {
	test string // on args, as %0 and %1
	args []reg
	code code
	// zeroTest is the suffix of CBZ, with a space, if that can take the test's place.
	zeroTest string
}

// condition tests a scalar Bool. To compare again is cheaper than to keep the answer.
func (n *isa) condition(v *ir.Value) condition {
	switch {
	case v.Op == ir.Not:
		c := n.condition(v.Args[0])
		c.code = c.code.is(false)
		return c
	case v.Op.Is(ir.Compares) && !n.Hoisted(v), n.absorb(v, ir.Any), n.absorb(v, ir.All):
		return n.compare(v)
	}
	return againstZero(n.Reg(v), "W", notEqual)
}

func againstZero(r reg, width string, c code) condition {
	return condition{"CMP" + width + " $0, %0", []reg{r}, c, width + " "}
}

// compare sets the flags for a comparison, an Any or an All.
func (n *isa) compare(v *ir.Value) condition {
	if v.Op == ir.Any || v.Op == ir.All {
		return n.testMask(v.Args[0], v.Op == ir.Any)
	}
	return n.compareAs(v.Op, v.Args[0], v.Args[1])
}

func (n *isa) compareAs(op ir.Op, a, b *ir.Value) condition {
	k, row := a.Kind(), codes[op]
	if k.IsFloat() {
		if bits, ok := b.ConstBits(); ok && k.Float(bits) == 0 {
			return condition{test: "FCMP" + precision(k) + " $(0.0), %0", args: []reg{n.Reg(a)}, code: row.float}
		}
		return condition{test: "FCMP" + precision(k) + " %1, %0", args: []reg{n.Reg(a), n.Reg(b)}, code: row.float}
	}
	c, swapped := row.unsigned, row.unsignedSwapped
	if k.IsSigned() {
		c, swapped = row.signed, row.signedSwapped
	}
	if a.Op == ir.Const {
		a, b, c = b, a, swapped
	}
	x, w := n.extend(a, k.IsSigned(), 4), width(k)
	switch number, ok := b.ConstInt(); {
	case ok && number == 0 && c <= notEqual:
		return againstZero(x, w, c)
	case ok && fitsAdd(number):
		return condition{test: fmt.Sprintf("CMP%s $%d, %%0", w, number), args: []reg{x}, code: c}
	case ok && fitsAdd(-number):
		return condition{test: fmt.Sprintf("CMN%s $%d, %%0", w, -number), args: []reg{x}, code: c}
	}
	return condition{test: "CMP" + w + " %1, %0", args: []reg{x, n.extend(b, k.IsSigned(), 4)}, code: c}
}

// testMask asks whether some lane is set, or else whether every one is.
func (n *isa) testMask(mask *ir.Value, some bool) condition {
	if n.isInverse(mask) {
		c := n.testLanes(n.inverse(mask), mask.Type.Size(), !some)
		c.code = c.code.is(false)
		return c
	}
	return n.testLanes(n.Reg(mask), mask.Type.Size(), some)
}

// isInverse reports whether the opposite of a mask takes fewer instructions than the mask.
func (n *isa) isInverse(mask *ir.Value) bool {
	if n.absorb(mask, ir.And) || n.absorb(mask, ir.Or) {
		return n.isInverse(mask.Args[0]) && n.isInverse(mask.Args[1])
	}
	return mask.Op == ir.Not || n.absorb(mask, ir.NotEqual) && !n.testsBits(mask)
}

// inverse is the opposite of a mask for which isInverse holds.
func (n *isa) inverse(mask *ir.Value) reg {
	switch mask.Op {
	case ir.Not:
		return n.Reg(mask.Args[0])
	case ir.NotEqual:
		return n.equal(mask)
	}
	return n.op(terse.If(mask.Op == ir.And, orr, and)|full, n.inverse(mask.Args[0]), n.inverse(mask.Args[1]))
}

func (n *isa) testLanes(r reg, size int, some bool) condition {
	if size == vectorBytes {
		r, size = n.op(terse.If(some, umaxp, uminp)|full, r, r), 8
	}
	bits := n.toGeneral(r, ir.IntegerKind(size, true), 0)
	if some {
		return againstZero(bits, "", notEqual)
	}
	return condition{test: "CMN $1, %0", args: []reg{bits}, code: equal}
}

// conditional is like asm, after a test. In the template, %c is the code.
func (n *isa) conditional(t ir.Type, c condition, template string, args ...reg) reg {
	result := n.NewFor(t)
	template = strings.ReplaceAll(template, "%c", c.code.String())
	n.Emit(func(at []place) string {
		return expand(c.test, at[1+len(args):]) + "\n" + expand(template, at[:1+len(args)])
	}, slices.Concat([]operand{machine.Def(result)}, uses(args), uses(c.args))...)
	return result
}

// choose is a if c holds, and else b.
func (n *isa) choose(c condition, a, b *ir.Value) reg {
	if a.Kind().IsFloat() {
		return n.conditional(a.Type, c, "FCSEL"+precision(a.Kind())+" %c, %1, %2, %0", n.Reg(a), n.Reg(b))
	}
	if a.IsInt(0) {
		a, b, c.code = b, a, c.code.is(false)
	}
	switch {
	case b.IsInt(0) && a.IsInt(1):
		return n.conditional(a.Type, c, "CSET %c, %0")
	case b.IsInt(0):
		return n.conditional(a.Type, c, "CSEL %c, %1, ZR, %0", n.Reg(a))
	case a.Op == ir.Add && a.Args[0] == b && a.Args[1].IsInt(1):
		return n.conditional(a.Type, c, "CINC %c, %1, %0", n.Reg(b))
	}
	return n.conditional(a.Type, c, "CSEL %c, %1, %2, %0", n.Reg(a), n.Reg(b))
}

func (n *isa) Branch(v *ir.Value) {
	c := n.condition(v)
	n.EmitBranch(func(at []place, when bool, label string) string {
		if c.zeroTest != "" {
			return terse.If(c.code.is(when) == equal, "CBZ", "CBNZ") + c.zeroTest + name(at[0]) + ", " + label
		}
		return expand(c.test, at) + "\nB" + c.code.is(when).String() + " " + label
	}, uses(c.args)...)
}
