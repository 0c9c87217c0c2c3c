package region

import (
	"go/types"
	"slices"
)

// Core is the underlying type of t. For a type parameter whose constraint has one term, it is that term's.
func Core(t types.Type) types.Type {
	param, ok := types.Unalias(t).(*types.TypeParam)
	if !ok {
		return t.Underlying()
	}
	for t = param.Constraint(); ; {
		switch under := t.Underlying().(type) {
		case *types.Interface:
			if under.NumEmbeddeds() != 1 {
				return under
			}
			t = under.EmbeddedType(0)
		case *types.Union:
			if under.Len() != 1 {
				return param.Underlying()
			}
			t = under.Term(0).Type()
		default:
			return under
		}
	}
}

func is[T types.Type](t types.Type) bool {
	_, ok := Core(t).(T)
	return ok
}

// IsString reports whether t is a string type.
func IsString(t types.Type) bool {
	basic, ok := Core(t).(*types.Basic)
	return ok && basic.Info()&types.IsString != 0
}

// isPlain reports whether t holds only numbers and bools, in each instance that gets vector code.
func isPlain(t types.Type) bool {
	switch under := Core(t).(type) {
	case *types.Basic:
		return under.Info()&(types.IsNumeric|types.IsBoolean) != 0
	case *types.Array:
		return isPlain(under.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(under.Fields()), func(f *types.Var) bool { return !isPlain(f.Type()) })
	}
	_, isParam := types.Unalias(t).(*types.TypeParam)
	return isParam && is[*types.Interface](t)
}

// longestArray is the length of the longest array in t, with nested ones multiplied out, or 0.
func longestArray(t types.Type) (n int64) {
	switch under := Core(t).(type) {
	case *types.Array:
		return min(under.Len(), 1<<20) * min(max(longestArray(under.Elem()), 1), 1<<20)
	case *types.Struct:
		for field := range under.Fields() {
			n = max(n, longestArray(field.Type()))
		}
	}
	return n
}

// Components yields t and the types that its spelling is made of.
func Components(t types.Type) func(yield func(types.Type) bool) {
	return func(yield func(types.Type) bool) {
		for work := []types.Type{t}; len(work) > 0 && yield(work[0]); work = work[1:] {
			switch t := work[0].(type) {
			case interface{ TypeArgs() *types.TypeList }:
				work = slices.AppendSeq(work, t.TypeArgs().Types())
			case *types.Map:
				work = append(work, t.Key(), t.Elem())
			case interface{ Elem() types.Type }:
				work = append(work, t.Elem())
			case *types.Struct:
				for field := range t.Fields() {
					work = append(work, field.Type())
				}
			case *types.Tuple:
				for v := range t.Variables() {
					work = append(work, v.Type())
				}
			case *types.Signature:
				work = append(work, t.Params(), t.Results())
			}
		}
	}
}
