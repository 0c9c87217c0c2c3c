package front

import (
	"go/constant"
	"go/types"
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A value is what a Go expression comes to. It is an [*ir.Value], an
// [*ssa.Function], a pointer to a local that is kept in registers ([*variable],
// [*choice] or [lanesOf]), or one of the types below.
type value any

type (
	// An aggregate is the parts of a struct, array or tuple.
	aggregate []value
	// A snapshot is an array, held in memory that nothing changes.
	snapshot struct {
		address *ir.Value
		typ     types.Type
	}
	// A closure is a function with its free variables.
	closure struct {
		fn       *ssa.Function
		bindings []value
	}
	// A boxed is an interface whose dynamic type is known.
	boxed struct {
		typ     types.Type
		content value
	}
	// An unusable has a type that kernels lack. Only using it is an error.
	unusable struct {
		typ   types.Type
		isNil bool // it is known to be a nil interface
	}
	// A refused is the result of an instruction that was refused.
	refused struct{}
)

// single returns x as one IR value, or refuses.
func (t *translator) single(x value) *ir.Value {
	switch x := x.(type) {
	case *ir.Value:
		return x
	case *variable:
		return t.moveToMemory(x)
	case *choice:
		t.moveToMemory(x.array)
	case lanesOf:
		t.moveToMemory(x.vector)
	case punned:
		return t.unsafeView(bytePointer, t.moveToMemory(x.variable))
	case rawAddress:
		t.refuse(noAddresses)
	case *ssa.Function, *closure:
		t.refuse(noFunctions)
	case *boxed:
		t.refuse(noInterfaces)
	case unusable:
		t.refuse("%s", t.explain(x.typ))
	}
	panic(refusal(""))
}

// part returns field or element i of x.
func (t *translator) part(x value, typ types.Type, i int) value {
	switch x := x.(type) {
	case aggregate:
		return x[i]
	case snapshot:
		return t.view(t.address(x.address, typ, i), partOf(typ, i))
	}
	return t.takeLanes(t.single(x), t.fieldLanes(typ, i))
}

// gather returns the aggregate of what part gives for each part of typ.
func gather(typ types.Type, part func(i int, typ types.Type) value) aggregate {
	parts := make(aggregate, partsOf(typ))
	for i := range parts {
		parts[i] = part(i, partOf(typ, i))
	}
	return parts
}

// expand replaces the snapshots in x by their elements, so that x can pass through Phis.
func (t *translator) expand(x value) value {
	switch x := x.(type) {
	case snapshot:
		if isLarge(x.typ) {
			t.refuse("it chooses between arrays of more than %d values; use a pointer or a slice", maxSplit)
		}
		return t.load(x.address, x.typ)
	case aggregate:
		parts := make(aggregate, len(x))
		for i := range x {
			parts[i] = t.expand(x[i])
		}
		return parts
	}
	return x
}

func (t *translator) zero(typ types.Type) value {
	switch irType, ok := typeOf(typ); {
	case irType == refType:
		return t.Emit(ir.Const, refType, ir.Aux{Bits: []uint64{0}, Go: refTypeOf(typ)})
	case ok:
		return t.Const(irType, 0)
	case isLarge(typ):
		return snapshot{t.zeroed("zero", typ), typ}
	case partsOf(typ) >= 0:
		return gather(typ, func(_ int, typ types.Type) value { return t.zero(typ) })
	}
	return unusable{typ: typ}
}

func (t *translator) constant(c constant.Value, typ types.Type) value {
	irType, ok := typeOf(typ)
	switch {
	case c == nil && types.IsInterface(typ):
		return unusable{typ, true}
	case c != nil && complexPart(typ) != nil:
		return t.complexConstant(c, typ)
	case c == nil || !ok:
		return t.zero(typ)
	case isUnsafePointer(typ):
		panic(refusal("it turns a number into a pointer"))
	case irType == refType:
		return t.text(constant.StringVal(c))
	}
	return t.number(irType, constantBits(c, irType.Kind))
}

// number is a constant. The ends of the range of int and uint are built from
// operations, so that math.MaxInt means the same as in Go on a 32-bit machine.
func (t *translator) number(typ ir.Type, bits uint64) *ir.Value {
	ones := func() *ir.Value { return t.Op(ir.Not, t.Const(ir.Uint.Scalar(), 0)) }
	switch kind := typ.Kind; {
	case kind == ir.Uint && bits == math.MaxUint64:
		return ones()
	case kind.Signed() == ir.Int && bits == math.MaxInt64:
		return t.Convert(kind, t.OpInt(ir.ShiftRight, ones(), 1))
	case kind == ir.Int && bits == 1<<63:
		return t.Op(ir.Not, t.number(typ, math.MaxInt64))
	}
	return t.Const(typ, bits)
}

func constantBits(c constant.Value, kind ir.Kind) uint64 {
	switch {
	case kind == ir.Bool && constant.BoolVal(c):
		return 1
	case kind == ir.Bool:
		return 0
	case kind == ir.Float32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		return uint64(math.Float32bits(x))
	case kind == ir.Float64:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return math.Float64bits(x)
	}
	if x, exact := constant.Int64Val(constant.ToInt(c)); exact {
		return uint64(x)
	}
	x, _ := constant.Uint64Val(constant.ToInt(c))
	return x
}

// text is a constant string.
func (t *translator) text(s string) value {
	if s == "" {
		return t.zero(stringType)
	}
	if t.strings[s] == nil {
		symbol := &ir.Symbol{Name: "text", Size: len(s), Data: []byte(s), Go: stringType}
		t.strings[s] = t.entry.Emit(ir.Table, refType, ir.Aux{Symbol: symbol, Go: stringType})
	}
	return t.strings[s]
}

func (t *translator) integer(n int) *ir.Value { return t.Int(intType, int64(n)) }

// constIndex returns the value of x if it is a constant from 0 to n-1.
func constIndex(x *ir.Value, n int) (int, bool) {
	i, ok := x.ConstInt()
	return int(i), ok && 0 <= i && i < int64(n)
}
