// Package baked tells generated code whether the types and modules that it was
// compiled from are still as they were. Where they are not, a kernel runs its source.
//
// It is apart from package support, since few kernels need reflection. Standalone
// kernels get copies of its functions, so those keep to the library of Go 1.20.
package baked

import (
	"reflect"
	"runtime/debug"
	"strings"
	"unsafe"
)

// A Fit says how well generated code suits the program that it is in. A greater one is better.
type Fit uint8

// The fits.
const (
	Changed Fit = iota // Only the source is right.
	Moved              // Sizes or offsets differ, as they may on another architecture. Generated Go is right, and assembly is not.
	Same
)

// Worst returns the least of the fits.
func Worst(fits ...Fit) Fit {
	worst := Same
	for _, fit := range fits {
		worst = min(worst, fit)
	}
	return worst
}

// A Fact describes a part of a type.
type Fact struct {
	// Path leads to the part. Its steps are the names of fields, or * for an element, with dots between them.
	Path   string
	Kind   string
	Offset uintptr // of a field
	Size   uintptr // or 0, if that does not matter
	Len    int     // the fields of a struct or the elements of an array, or 0 if their number does not matter
}

// Type compares T with what gen has found it to be. The pointer serves only to name T.
func Type[T any](pointer *T, facts []Fact) Fit {
	fit := Same
	for _, fact := range facts {
		fit = min(fit, fact.compare(reflect.TypeOf(pointer).Elem()))
	}
	return fit
}

func (f Fact) compare(t reflect.Type) Fit {
	var offset uintptr
	for _, step := range strings.Fields(strings.ReplaceAll(f.Path, ".", " ")) {
		switch kind := t.Kind(); {
		case step == "*" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Array):
			t, offset = t.Elem(), 0
		case kind == reflect.Struct:
			field, found := t.FieldByName(step)
			if !found || len(field.Index) > 1 {
				return Changed
			}
			t, offset = field.Type, field.Offset
		default:
			return Changed
		}
	}
	switch kind := t.Kind(); {
	case kind.String() != f.Kind,
		f.Len != 0 && kind == reflect.Struct && t.NumField() != f.Len,
		f.Len != 0 && kind == reflect.Array && t.Len() != f.Len:
		return Changed
	case offset != f.Offset || f.Size != 0 && t.Size() != f.Size:
		return Moved
	}
	return Same
}

// Module compares the version of a module in this program with the one whose code was inlined.
func Module(path, version string) Fit {
	info, _ := debug.ReadBuildInfo()
	if info == nil {
		return Same
	}
	for _, module := range info.Deps {
		if module.Path != path {
			continue
		}
		if module.Replace != nil {
			module = module.Replace
		}
		if module.Version != version {
			return Changed
		}
	}
	return Same
}

// Alike reports whether T has the kind of U, for a T that may be no number.
func Alike[T, U any]() bool {
	var (
		t T
		u U
	)
	// The first test folds away, so that the linker drops the routines of other sizes.
	return unsafe.Sizeof(t) == unsafe.Sizeof(u) && reflect.TypeOf((*T)(nil)).Elem().Kind() == reflect.TypeOf((*U)(nil)).Elem().Kind()
}
