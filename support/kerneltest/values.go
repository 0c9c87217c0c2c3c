package kerneltest

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// maxDepth bounds the pointers and slices that are followed, as types can be recursive.
const maxDepth = 3

// parts is the fields of a struct, or the elements of an array or slice. Those
// that are unexported can be set too.
func parts(v reflect.Value) (list []reflect.Value) {
	if v.Kind() != reflect.Struct {
		for i := range v.Len() {
			list = append(list, v.Index(i))
		}
		return list
	}
	if !v.CanAddr() {
		v = addressable(v)
	}
	for _, field := range v.Fields() {
		list = append(list, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
	}
	return list
}

// addressable returns a shallow copy of v.
func addressable(v reflect.Value) reflect.Value {
	twin := reflect.New(v.Type()).Elem()
	twin.Set(v)
	return twin
}

// hidesInvariants reports whether t is a struct of the standard library with unexported
// fields, such as a lock. Random values in those could crash the test, so they stay zero.
func hidesInvariants(t reflect.Type) bool {
	root, _, _ := strings.Cut(t.PkgPath(), "/")
	if !slices.Contains(standardRoots, root) {
		return false
	}
	return slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return !field.IsExported() })
}

var standardRoots = strings.Fields(`archive bufio bytes compress container context crypto database encoding go hash
	index io log math net os reflect regexp runtime strings sync testing text time unique weak`)

// isPlain reports whether t is made of numbers and bools alone.
func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type) {
				return false
			}
		}
		return true
	}
	return t.Kind() <= reflect.Complex128
}

// sameBytes reports whether a and b, which have one type, are known to be identical in memory.
func sameBytes(a, b reflect.Value) bool {
	view := func(p unsafe.Pointer, n int, t reflect.Type) string {
		return unsafe.String((*byte)(p), n*int(t.Size()))
	}
	if t := a.Type(); t.Kind() == reflect.Slice {
		return a.IsNil() == b.IsNil() && a.Len() == b.Len() && view(a.UnsafePointer(), a.Len(), t.Elem()) == view(b.UnsafePointer(), b.Len(), t.Elem())
	}
	return a.CanAddr() && b.CanAddr() &&
		view(a.Addr().UnsafePointer(), 1, a.Type()) == view(b.Addr().UnsafePointer(), 1, b.Type())
}
