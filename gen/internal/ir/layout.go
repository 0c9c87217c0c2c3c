package ir

import (
	"go/types"
	"slices"
)

// Sizes lays out Go's types as the targets of flat code do.
var Sizes = types.SizesFor("gc", "amd64")

// Sizeof is the size of a Go type in bytes.
func Sizeof(t types.Type) int { return int(Sizes.Sizeof(t)) }

// Offset is where field or element i lies in a struct or array.
func Offset(t types.Type, i int) int {
	if s, ok := t.Underlying().(*types.Struct); ok {
		return int(Sizes.Offsetsof(slices.Collect(s.Fields()))[i])
	}
	return i * Sizeof(t.Underlying().(*types.Array).Elem())
}

// ElemOf is the type of the elements of a slice, string, array or pointer to an array.
func ElemOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return ElemOf(t.Elem())
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return types.Typ[types.Byte]
}

// MayBeNil reports whether the pointer Ref v is not known to point to something.
func (v *Value) MayBeNil() bool {
	switch v.Op {
	case Local, Table, Element, Field:
		return false
	case Param:
		return v.Block.Func.Params[v.Int].Expr[0] != '&'
	case Recast:
		// A slice that is long enough for an array is not nil.
		_, fromPointer := v.Args[0].Go.Underlying().(*types.Pointer)
		return fromPointer && v.Args[0].MayBeNil()
	}
	return true
}
