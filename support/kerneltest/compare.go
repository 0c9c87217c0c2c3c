package kerneltest

import (
	"fmt"
	"math"
	"reflect"
)

// A difference is one place where two outcomes differ.
type difference struct{ path, got, want string }

// A comparison looks for differences.
type comparison struct {
	showsNaNs bool // an integer may hold the bits of a NaN
}

func (c comparison) outcomes(o, want outcome) *difference {
	if o.panicked != want.panicked {
		return &difference{"the outcome", o.panicked, want.panicked}
	}
	for _, group := range []struct {
		name      string
		got, want []reflect.Value
	}{{"result", o.results, want.results}, {"memory", o.memory, want.memory}, {"variable", o.globals, want.globals}} {
		for i, got := range group.got {
			if d := c.values(got, group.want[i], maxDepth); d != nil {
				d.path = fmt.Sprintf("%s %d (%v)%s", group.name, i, got.Type(), d.path)
				return d
			}
		}
	}
	return nil
}

// values compares bits, except that any NaN is as good as another.
func (c comparison) values(got, want reflect.Value, depth int) *difference {
	same := true
	switch kind := got.Kind(); {
	case sameBytes(got, want):
	case got.CanFloat():
		same = sameFloat(got.Float(), want.Float())
	case got.CanComplex():
		same = sameFloat(real(got.Complex()), real(want.Complex())) && sameFloat(imag(got.Complex()), imag(want.Complex()))
	case got.CanInt() || got.CanUint():
		same = got.Equal(want) || c.showsNaNs && looksLikeNaN(got) && looksLikeNaN(want)
	case kind == reflect.Bool || kind == reflect.String:
		same = got.Equal(want)
	case kind == reflect.Interface || kind == reflect.Map:
		// Printing sorts a map, and gives an error's text.
		same = fmt.Sprint(got) == fmt.Sprint(want)
	case (kind == reflect.Pointer || kind == reflect.Slice) && got.IsNil() != want.IsNil():
		same = false
	case kind == reflect.Pointer && depth > 0 && !got.IsNil():
		return c.values(got.Elem(), want.Elem(), depth-1)
	case kind == reflect.Slice && got.Len() != want.Len():
		return &difference{"'s length", fmt.Sprint(got.Len()), fmt.Sprint(want.Len())}
	case kind == reflect.Slice && depth > 0:
		return c.parts(got, want, depth-1)
	case kind == reflect.Array || kind == reflect.Struct:
		return c.parts(got, want, depth)
	}
	if same {
		return nil
	}
	return &difference{"", fmt.Sprint(got), fmt.Sprint(want)}
}

func sameFloat(x, y float64) bool {
	return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
}

// looksLikeNaN reports whether an integer has the bits of a NaN of its size.
func looksLikeNaN(v reflect.Value) bool {
	infinity, isFloatSize := map[int]uint64{16: 0x7c00, 32: 0x7f800000, 64: 0x7ff << 52}[v.Type().Bits()]
	magnitude := v.Convert(reflect.TypeFor[uint64]()).Uint() & (1<<(v.Type().Bits()-1) - 1)
	return isFloatSize && magnitude > infinity
}

func (c comparison) parts(got, want reflect.Value, depth int) *difference {
	wanted := parts(want)
	for i, part := range parts(got) {
		d := c.values(part, wanted[i], depth)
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
