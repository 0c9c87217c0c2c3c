package kerneltest

import (
	"fmt"
	"math"
	"reflect"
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
		twin := reflect.New(v.Type()).Elem()
		twin.Set(v)
		v = twin
	}
	for _, field := range v.Fields() {
		list = append(list, reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
	}
	return list
}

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
		return view(a.UnsafePointer(), a.Len(), t.Elem()) == view(b.UnsafePointer(), b.Len(), t.Elem())
	}
	return a.CanAddr() && b.CanAddr() &&
		view(a.Addr().UnsafePointer(), 1, a.Type()) == view(b.Addr().UnsafePointer(), 1, b.Type())
}

// assign makes dst a deep copy of src. It keeps the memory that dst points to, where there is any.
func assign(dst, src reflect.Value, depth int) {
	switch kind := src.Kind(); {
	case isPlain(src.Type()):
		dst.Set(src)
	case kind == reflect.Pointer && depth > 0 && !src.IsNil():
		if dst.IsNil() {
			dst.Set(reflect.New(src.Type().Elem()))
		}
		assign(dst.Elem(), src.Elem(), depth-1)
	case kind == reflect.Slice && depth > 0 && !src.IsNil():
		if dst.IsNil() {
			dst.Set(reflect.MakeSlice(src.Type(), src.Len(), src.Len()))
		}
		if isPlain(src.Type().Elem()) {
			reflect.Copy(dst, src)
			return
		}
		depth--
		fallthrough
	case kind == reflect.Array || kind == reflect.Struct:
		to := parts(dst)
		for i, part := range parts(src) {
			assign(to[i], part, depth)
		}
	default:
		dst.Set(src)
	}
}

// A difference is one place where two outcomes differ.
type difference struct{ path, got, want string }

func (o outcome) differs(want outcome) *difference {
	if o.panicked != want.panicked {
		return &difference{"the outcome", o.panicked, want.panicked}
	}
	for _, group := range []struct {
		name      string
		got, want []reflect.Value
	}{{"result", o.results, want.results}, {"memory", o.memory, want.memory}, {"variable", o.globals, want.globals}} {
		for i, got := range group.got {
			if d := differ(got, group.want[i], maxDepth); d != nil {
				d.path = fmt.Sprintf("%s %d (%v)%s", group.name, i, got.Type(), d.path)
				return d
			}
		}
	}
	return nil
}

// differ compares bits, except that any NaN is as good as another.
func differ(got, want reflect.Value, depth int) *difference {
	same := true
	switch kind := got.Kind(); {
	case sameBytes(got, want):
	case got.CanFloat():
		x, y := got.Float(), want.Float()
		same = math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	case got.CanInt() || got.CanUint() || kind == reflect.Bool:
		same = got.Equal(want)
	case kind == reflect.Pointer && depth > 0 && !got.IsNil() && !want.IsNil():
		return differ(got.Elem(), want.Elem(), depth-1)
	case kind == reflect.Slice && depth > 0:
		depth--
		fallthrough
	case kind == reflect.Array || kind == reflect.Struct:
		return differInParts(got, want, depth)
	}
	if same {
		return nil
	}
	return &difference{"", fmt.Sprint(got), fmt.Sprint(want)}
}

func differInParts(got, want reflect.Value, depth int) *difference {
	wanted := parts(want)
	for i, part := range parts(got) {
		d := differ(part, wanted[i], depth)
		if d == nil {
			continue
		}
		if got.Kind() == reflect.Struct {
			d.path = "." + got.Type().Field(i).Name + d.path
		} else {
			d.path = fmt.Sprintf("[%d]%s", i, d.path)
		}
		return d
	}
	return nil
}
