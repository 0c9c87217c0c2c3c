package front

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// IR holds an unsafe.Pointer as a pointer to a byte.
var bytePointer = types.NewPointer(types.Typ[types.Byte])

type (
	// A rawAddress is a uintptr that was made from a pointer. It serves only to be moved and turned back.
	rawAddress struct{ pointer *ir.Value }
	// A punned is the address of a number in a register, as a pointer of another type.
	punned struct{ *variable }
)

func isUnsafePointer(typ types.Type) bool { return typ.Underlying() == types.Typ[types.UnsafePointer] }

// refTypeOf is the Go type that IR gives to a slice, string or pointer.
func refTypeOf(typ types.Type) types.Type {
	if isUnsafePointer(typ) {
		return bytePointer
	}
	return types.Default(typ)
}

// convertPointer converts to or from unsafe.Pointer.
func (t *translator) convertPointer(x value, from, to types.Type) value {
	switch p := x.(type) {
	case rawAddress:
		return p.pointer
	case punned:
		if is[*types.Pointer](to) {
			return p
		}
	case *variable:
		if p.ir != nil && isNumber(p.ir.Type) {
			return punned{p}
		}
	}
	switch pointer := t.single(x); {
	case pointer.Type != refType:
		panic(refusal("it turns a number into a pointer"))
	case isUnsafePointer(from) && !is[*types.Pointer](to) && !isUnsafePointer(to):
		return rawAddress{pointer}
	default:
		return t.unsafeView(refTypeOf(to), pointer)
	}
}

func isNumber(t ir.Type) bool { return !t.IsVector() && (t.Kind.IsInteger() || t.Kind.IsFloat()) }

// loadPunned reads the bits of a variable as another number.
func (t *translator) loadPunned(p punned, typ types.Type) value {
	from := p.ir.Type.Kind
	if to, _ := typeOf(typ); isNumber(to) && to.Size() == from.Size() && to.Kind.Signed() != ir.Int && from.Signed() != ir.Int {
		return t.Bitcast(to.Kind, t.single(t.read(p.variable, nil)))
	}
	return t.load(t.unpun(p, typ), typ)
}

// unpun moves the variable to memory, and returns its address as a pointer to typ.
func (t *translator) unpun(p punned, typ types.Type) *ir.Value {
	return t.unsafeView(types.NewPointer(typ), t.single(p))
}

func (t *translator) unsafeView(typ types.Type, args ...*ir.Value) *ir.Value {
	return t.Emit(ir.Recast, refType, ir.Aux{Go: typ, InRange: true, Unbounded: true}, args...)
}

func (t *translator) unsafeAdd(pointer, bytes *ir.Value) *ir.Value {
	return t.Emit(ir.Element, refType, ir.Aux{Go: bytePointer, InRange: true, Unbounded: true}, pointer, t.Convert(ir.Int, bytes))
}

// moveAddress adds a number to an address, or subtracts one.
func (t *translator) moveAddress(operator token.Token, address rawAddress, by value) value {
	switch operator {
	case token.ADD:
		return rawAddress{t.unsafeAdd(address.pointer, t.single(by))}
	case token.SUB:
		return rawAddress{t.unsafeAdd(address.pointer, t.Op(ir.Neg, t.single(by)))}
	}
	panic(refusal(noAddresses))
}

// largestObject is more bytes than any machine can address.
const largestObject = 1 << 62

// unsafeBuiltin translates a function of package unsafe. It returns nil for any other name.
func (t *translator) unsafeBuiltin(name string, c *ssa.Call) value {
	args := c.Call.Args
	switch name {
	case "Sizeof":
		return t.sizeOf(args[0].Type())
	case "Add":
		return t.unsafeAdd(t.operand(args[0]), t.operand(args[1]))
	case "SliceData", "StringData":
		return t.unsafeView(c.Type(), t.operand(args[0]))
	case "Slice", "String":
		pointer, n := t.operand(args[0]), t.Convert(ir.Int64, t.operand(args[1]))
		exists := t.Op(ir.NotEqual, pointer, t.single(t.zero(pointer.Go)))
		longest := t.Int(ir.Uint64.Scalar(), largestObject/int64(max(ir.Sizeof(ir.ElemOf(c.Type())), 1)))
		// A nil pointer allows only a length of 0.
		limit := t.Op(ir.Select, exists, longest, t.Int(longest.Type, 0))
		fault := &ir.Fault{Kind: map[string]ir.FaultKind{"Slice": ir.BadSliceView, "String": ir.BadStringView}[name]}
		t.Check(fault, t.Op(ir.LessEqual, t.Convert(ir.Uint64, n), limit), n, t.Convert(ir.Int64, limit))
		return t.unsafeView(c.Type(), pointer, t.Convert(ir.Int, n))
	}
	return nil
}
