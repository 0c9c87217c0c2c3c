package main

import (
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/intrinsic"
)

// A function is a generated function of the root package.
type function struct {
	Name, Doc  string
	Op         string // the row of the table, if it is public
	TypeParams []typeParam
	Params     []variable
	Results    []variable
	Outputs    int // how many of the first Params it writes

	// Divisor is the parameter that may hold no integer zero. If there is one,
	// a kernel stops there and returns the index, and otherwise returns -1.
	Divisor string

	// Short, if not empty, is Go that does the function's work for the slices that are not worth a call.
	Short string
	// NonEmpty says that it panics on an empty slice.
	NonEmpty bool
	// Screened says that the root has a faster way, which may give up.
	Screened bool

	overshoots  bool // as in [ir.Func]
	byRegisters bool // its source differs with the size of a register

	// body is the source of the kernel for the given types.
	body func(elems []intrinsic.Elem) string
	// A twin has the kernels, where this function has none. Arguments then
	// gives the slice to pass for each of the twin's that has another name.
	twin      *function
	arguments map[string]string

	kernels []*kernel
}

// A variable is a parameter or result, whose Type may mention type parameters.
type variable struct{ Name, Type string }

// IsSlice reports whether v is a slice.
func (v variable) IsSlice() bool { return strings.HasPrefix(v.Type, "[]") }

type typeParam struct {
	Name string
	family
}

// A family is the element types that a type parameter takes.
type family struct {
	Constraint string // in the root package
	types      intrinsic.Types
	shared     intrinsic.Types // those that the kernel for the unsigned type of their size serves
}

// families is keyed by the constraints of internal/kernel.
var families = map[string]family{
	"Number":   {"Number", intrinsic.Numbers, 0},
	"Wrapping": {"Number", intrinsic.Numbers, intrinsic.Signed},
	"Opaque":   {"Number", intrinsic.Numbers, intrinsic.Numbers},
	"Integer":  {"Integer", intrinsic.Integers, 0},
	"Float":    {"Float", intrinsic.Floats, 0},
	"Small":    {"~int8 | ~uint8 | ~int16 | ~uint16", intrinsic.SmallIntegers, 0},
	"Index":    {"Integer", 1<<intrinsic.Uint8 | 1<<intrinsic.Uint16 | 1<<intrinsic.Int32 | 1<<intrinsic.Uint32 | 1<<intrinsic.Int64, 0},
	"Key":      {"key", intrinsic.Signed, 0},
	"WideKey":  {"wideKey", intrinsic.Signed &^ (1 << intrinsic.Int8), 0},
	"~uint16":  {"~uint16", 1 << intrinsic.Uint16, 0},
	"~float32": {"~float32", 1 << intrinsic.Float32, 0},
}

// Slices returns the parameters that are slices.
func (f *function) Slices() []variable {
	return slices.DeleteFunc(slices.Clone(f.Params), func(v variable) bool { return !v.IsSlice() })
}

// Written returns the slices that f writes.
func (f *function) Written() []variable { return f.Slices()[:f.Outputs] }

// Read returns the slices that f does not write.
func (f *function) Read() []variable { return f.Slices()[f.Outputs:] }

// ResultList spells the results, without brackets.
func (f *function) ResultList() string { return list(f.Results) }

// Signature spells all that follows the name in f's declaration.
func (f *function) Signature() string {
	var typeParams []variable
	for _, p := range f.TypeParams {
		typeParams = append(typeParams, variable{p.Name, p.Constraint})
	}
	signature := "(" + list(f.Params) + ") (" + list(f.Results) + ")"
	if typeParams == nil {
		return signature
	}
	return "[" + list(typeParams) + "]" + signature
}

// list spells variables, with a run of one type as in "a, b []T".
func list(vars []variable) string {
	words := make([]string, len(vars))
	for i, v := range vars {
		if words[i] = v.Name + " " + v.Type; v.Name != "" && i+1 < len(vars) && vars[i+1].Type == v.Type {
			words[i] = v.Name
		}
	}
	return strings.Join(words, ", ")
}

func names(vars []variable) []string {
	return terse.Map(vars, func(v variable) string { return v.Name })
}
