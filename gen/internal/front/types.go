package front

import (
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectype"
)

var (
	refType    = ir.Ref.Scalar()
	intType    = ir.Int.Scalar()
	stringType = types.Typ[types.String]
)

var kinds = map[types.BasicKind]ir.Kind{
	types.Bool: ir.Bool, types.String: ir.Ref, types.UnsafePointer: ir.Ref,
	types.Int: ir.Int, types.Int8: ir.Int8, types.Int16: ir.Int16, types.Int32: ir.Int32, types.Int64: ir.Int64,
	types.Uint: ir.Uint, types.Uint8: ir.Uint8, types.Uint16: ir.Uint16, types.Uint32: ir.Uint32, types.Uint64: ir.Uint64,
	types.Uintptr: ir.Uint, types.Float32: ir.Float32, types.Float64: ir.Float64,
}

// typeOf returns the IR type of a Go type that is one IR value.
func typeOf(typ types.Type) (ir.Type, bool) {
	switch under := types.Default(typ).Underlying().(type) {
	case *types.Basic:
		kind, ok := kinds[under.Kind()]
		return kind.Scalar(), ok
	case *types.Slice, *types.Pointer:
		return refType, true
	case *types.Struct:
		switch v, ok := vectype.Of(typ); {
		case !ok:
		case v.Kind == vectype.Mask:
			return ir.Bool.Vector(v.Lanes), true
		default:
			first, _ := typeOf(under.Field(0).Type())
			return first.Kind.Vector(v.Lanes), true
		}
	}
	return ir.Type{}, false
}

// irType is typeOf, but refuses any other type.
func (t *translator) irType(typ types.Type) ir.Type {
	irType, ok := typeOf(typ)
	if !ok {
		t.refuse("%s", t.explain(typ))
	}
	return irType
}

// partsOf returns the number of fields or elements of a struct or array, 2 for a complex number, or else -1.
func partsOf(typ types.Type) int {
	if complexPart(typ) != nil {
		return 2
	}
	switch under := typ.Underlying().(type) {
	case *types.Struct:
		return under.NumFields()
	case *types.Array:
		return int(under.Len())
	}
	return -1
}

// partOf returns the type of field or element i.
func partOf(typ types.Type, i int) types.Type {
	if part := complexPart(typ); part != nil {
		return part
	}
	if s, ok := typ.Underlying().(*types.Struct); ok {
		return s.Field(i).Type()
	}
	return ir.ElemOf(typ)
}

func isBlank(typ types.Type, i int) bool {
	s, ok := typ.Underlying().(*types.Struct)
	return ok && s.Field(i).Name() == "_"
}

// pointee returns what a pointer points to, and any other type as it is.
func pointee(typ types.Type) types.Type {
	if p, ok := typ.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return typ
}

func is[T types.Type](typ types.Type) bool {
	_, ok := typ.Underlying().(T)
	return ok
}

func isString(typ types.Type) bool { return types.Default(typ).Underlying() == stringType }

// isPlain reports whether a type is made of numbers and bools only.
func isPlain(typ types.Type) bool {
	switch under := typ.Underlying().(type) {
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(under.Fields()), func(f *types.Var) bool { return !isPlain(f.Type()) })
	case *types.Array:
		return isPlain(under.Elem())
	}
	irType, ok := typeOf(typ)
	return ok && irType != refType || complexPart(typ) != nil
}

// maxSplit is the most IR values that an array is split into.
const maxSplit = 64

// isLarge reports whether a type is an array that always stays in memory.
func isLarge(typ types.Type) bool { return is[*types.Array](typ) && countValues(typ) > maxSplit }

func countValues(typ types.Type) (n int) {
	if _, single := typeOf(typ); single || partsOf(typ) < 0 {
		return 1
	}
	if is[*types.Array](typ) {
		return min(partsOf(typ), maxSplit+1) * min(countValues(ir.ElemOf(typ)), maxSplit+1)
	}
	for i := range partsOf(typ) {
		n += countValues(partOf(typ, i))
	}
	return max(n, 1)
}

// recast returns a Ref as one of a type that has the same memory, and needs no check.
func (t *translator) recast(ref *ir.Value, typ types.Type) *ir.Value {
	if types.Identical(ref.Go.Underlying(), typ.Underlying()) {
		return ref
	}
	return t.Emit(ir.Recast, refType, ir.Aux{Go: typ, InRange: true}, ref)
}
