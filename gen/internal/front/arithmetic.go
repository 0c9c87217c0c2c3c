package front

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// The comparisons that IR writes the other way round.
const (
	greater      ir.Op = "Greater"
	greaterEqual ir.Op = "GreaterEqual"
)

var operators = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.AND_NOT: ir.AndNot,
	token.SHL: ir.ShiftLeft, token.SHR: ir.ShiftRight,
	token.EQL: ir.Equal, token.NEQ: ir.NotEqual,
	token.LSS: ir.Less, token.LEQ: ir.LessEqual, token.GTR: greater, token.GEQ: greaterEqual,
}

// apply appends the lane-wise operation that a row of the intrinsic table names.
func (t *translator) apply(op ir.Op, result ir.Type, args ...*ir.Value) *ir.Value {
	switch op {
	case greater:
		return t.Op(ir.Less, args[1], args[0])
	case greaterEqual:
		return t.Op(ir.LessEqual, args[1], args[0])
	}
	if op.Is(ir.Compares) {
		return t.Op(op, args...)
	}
	return t.Typed(op, result, args...)
}

// binary applies an operator to x, of type typ, and y.
func (t *translator) binary(operator token.Token, x, y value, typ types.Type) value {
	op := operators[operator]
	irType, _ := typeOf(typ)
	if address, ok := x.(rawAddress); ok {
		return t.moveAddress(operator, address, y)
	}
	switch {
	case complexPart(typ) != nil && op != ir.Equal && op != ir.NotEqual:
		return t.complexArithmetic(operator, x, y, typ)
	case isString(typ) && op == ir.Add:
		t.refuse(noAllocation)
	case op == ir.Equal && !isNumber(irType):
		return t.equal(x, y, typ)
	case op == ir.NotEqual && !isNumber(irType):
		return t.Op(ir.Not, t.equal(x, y, typ))
	case isString(typ):
		t.refuse("it orders strings")
	case op == ir.ShiftLeft || op == ir.ShiftRight:
		return t.shift(op, t.single(x), t.single(y))
	}
	return t.apply(op, irType, t.single(x), t.single(y))
}

const noStringComparison = "it compares strings, and neither is a short constant"

func (t *translator) equal(x, y value, typ types.Type) *ir.Value {
	if _, single := typeOf(typ); !single && partsOf(typ) >= 0 {
		if isLarge(typ) {
			t.refuse("it compares arrays of more than %d values", maxSplit)
		}
		all := t.Bool(true)
		for i := range partsOf(typ) {
			if !isBlank(typ, i) {
				all = t.Op(ir.And, all, t.equal(t.part(x, typ, i), t.part(y, typ, i), partOf(typ, i)))
			}
		}
		return all
	}
	if isLocal(x) && isNil(y) || isNil(x) && isLocal(y) {
		return t.Bool(false)
	}
	if isNilInterface(x) && isNilInterface(y) {
		return t.Bool(true)
	}
	a, b := t.single(x), t.single(y)
	var equal *ir.Value
	switch {
	case isString(typ) && (a.Op == ir.Const || b.Op == ir.Const): // one is empty
		return t.Op(ir.Equal, t.length(a), t.length(b))
	case isString(typ) && isShortText(b):
		return t.holdsText(a, b, ir.Equal, false)
	case isString(typ) && isShortText(a):
		return t.holdsText(b, a, ir.Equal, false)
	case isString(typ):
		t.refuse(noStringComparison)
	case a.Kind() == ir.Bool:
		equal = t.Op(ir.Not, t.Op(ir.Xor, a, b))
	default:
		equal = t.Op(ir.Equal, a, b)
	}
	if equal.Type.IsVector() {
		return t.Op(ir.All, equal)
	}
	return equal
}

func isLocal(pointer value) bool {
	_, ok := pointer.(*variable)
	return ok
}

func isNilInterface(x value) bool {
	v, _ := x.(unusable)
	return v.isNil
}

func isNil(pointer value) bool {
	v, ok := pointer.(*ir.Value)
	return ok && v.Op == ir.Const
}

// shift gives the count the type of x, as IR wants, without changing the result.
func (t *translator) shift(op ir.Op, x, count *ir.Value) *ir.Value {
	const widest = 64
	if n, ok := constIndex(count, widest); ok {
		return t.OpInt(op, x, int64(n))
	}
	limit, bounded := upperBound(count)
	if !bounded && count.Kind().IsSigned() {
		t.Check(&ir.Fault{Kind: ir.NegativeShift}, t.Op(ir.LessEqual, t.Int(count.Type, 0), count))
	}
	from, to := count.Kind().Unsigned(), x.Kind().Unsigned()
	count = t.Convert(from, count)
	if from != to && from.Bits() > leastBits(to) && (!bounded || limit > widest) {
		count = t.OpInt(ir.Min, count, widest)
	}
	return t.Emit(op, x.Type, ir.Aux{InRange: bounded && limit < int64(leastBits(to))}, x, t.Convert(x.Kind(), count))
}

// leastBits is the width of an unsigned kind on the smallest machine.
func leastBits(k ir.Kind) int {
	if k == ir.Uint {
		return 32
	}
	return k.Bits()
}

// upperBound returns the constant that x has been masked with, if that is not negative.
func upperBound(x *ir.Value) (int64, bool) {
	if x.Op == ir.And {
		for _, arg := range x.Args {
			if n, ok := arg.ConstInt(); ok && 0 <= n && n < 1<<31 {
				return n, true
			}
		}
	}
	return 0, false
}

func (t *translator) convert(v *ssa.Convert) value {
	if part := complexPart(v.Type()); part != nil {
		return t.eachPart(t.get(v.X), func(_ int, x *ir.Value) *ir.Value { return t.Convert(t.irType(part).Kind, x) })
	}
	if isUnsafePointer(v.X.Type()) || isUnsafePointer(v.Type()) {
		return t.convertPointer(t.get(v.X), v.X.Type(), v.Type())
	}
	x, to := t.operand(v.X), t.irType(v.Type())
	switch {
	case x.Type != refType && to != refType:
		return t.Convert(to.Kind, x)
	case isString(v.X.Type()) && types.Identical(ir.ElemOf(v.Type()), ir.ElemOf(stringType)) && isOnlyRead(v):
		return x // as in range []byte(s)
	case isString(v.Type()) && x.Type == refType && types.Identical(ir.ElemOf(v.X.Type()), ir.ElemOf(stringType)) && isComparedAtOnce(v):
		return x // as in string(b) == "GET"
	}
	panic(refusal("it converts to or from a string, which allocates"))
}

// isOnlyRead reports whether a slice is only measured and read by index.
func isOnlyRead(slice ssa.Value) bool {
	return !slices.ContainsFunc(users(slice), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.Call:
			builtin, ok := user.Call.Value.(*ssa.Builtin)
			return !ok || builtin.Name() != "len"
		case *ssa.IndexAddr:
			return slices.ContainsFunc(users(user), func(user ssa.Instruction) bool {
				_, isLoad := user.(*ssa.UnOp)
				return !isLoad
			})
		}
		return true
	})
}

// retype converts x between two types that have one underlying type. If only
// one of them is a vector, the other is a plain struct.
func (t *translator) retype(x value, from, to types.Type) value {
	source, wasSingle := typeOf(from)
	target, isSingle := typeOf(to)
	switch {
	case is[*types.Interface](to) && !is[*types.Interface](from): // in an instance of a generic function
		return &boxed{from, x}
	case target == refType:
		return t.recast(t.single(x), refTypeOf(to))
	case source == target:
		return x
	case wasSingle && !isSingle:
		return gather(to, func(i int, _ types.Type) value { return t.part(x, from, i) })
	}
	vector := t.Const(target, 0)
	for i := range partsOf(to) {
		vector = t.putLanes(vector, t.fieldLanes(to, i), t.single(t.part(x, from, i)))
	}
	return vector
}
