package interp

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/scalar"
)

// Derived is a derived operation that the interpreter knows.
type Derived struct {
	Op       ir.Op
	Operands int
	Result   ir.Kind
}

// DerivedOn lists the derived operations that the interpreter knows whose operands are all of kind k.
func DerivedOn(k ir.Kind) (known []Derived) {
	for _, op := range slices.Sorted(maps.Keys(sources[k])) {
		signature := reflect.TypeOf(sources[k][op])
		if signature.In(0) != signature.In(min(1, signature.NumIn()-1)) {
			continue
		}
		result := ir.Bool
		for result.String() != signature.Out(0).Name() {
			result++
		}
		known = append(known, Derived{op, signature.NumIn(), result})
	}
	return known
}

// functions holds functions of package scalar, whose signatures vary.
type functions map[ir.Op]any

// sources holds the derived operations that a target might have an instruction for.
var sources = map[ir.Kind]functions{
	ir.Int8: integers[int8](), ir.Int16: integers[int16](), ir.Int32: integers[int32](), ir.Int64: integers[int64](),
	ir.Uint32: integers[uint32](), ir.Uint64: integers[uint64](), ir.Float64: floats[float64](),
	ir.Uint8:   integers[uint8]().with(functions{ir.GaloisAffine: scalar.GaloisFieldAffineTransform}),
	ir.Uint16:  integers[uint16]().with(functions{"Float16ToFloat32": scalar.Float16ToFloat32, "BFloat16ToFloat32": scalar.BFloat16ToFloat32}),
	ir.Float32: floats[float32]().with(functions{"Float32ToFloat16": scalar.Float32ToFloat16, "Float32ToBFloat16": scalar.Float32ToBFloat16}),
}

func (f functions) with(more functions) functions {
	maps.Copy(f, more)
	return f
}

func integers[T scalar.Integer]() functions {
	return functions{
		"Clamp": scalar.Clamp[T], "BitSelect": scalar.BitSelect[T], "RotateRight": scalar.RotateRight[T], "AbsDiff": scalar.AbsDiff[T],
		"AddSaturated": scalar.AddSaturated[T], "SubSaturated": scalar.SubSaturated[T], "Average": scalar.Average[T],
		"AverageFloor": scalar.AverageFloor[T], "MulHighAdd": scalar.MulHighAdd[T], "MulAddSaturated": scalar.MulAddSaturated[T],
	}
}

func floats[T scalar.Float]() functions {
	return functions{
		"Clamp": scalar.Clamp[T], "Round": scalar.Round[T], "Fract": scalar.Fract[T], "Copysign": scalar.Copysign[T],
		"MinNumber": scalar.MinNumber[T], "MaxNumber": scalar.MaxNumber[T], "Dim": scalar.Dim[T], "Sign": scalar.Sign[T],
		"IsNaN": scalar.IsNaN[T], "IsInf": scalar.IsInf[T], "IsFinite": scalar.IsFinite[T], "IsNormal": scalar.IsNormal[T],
		"Signbit": scalar.Signbit[T],
	}
}

// onBits calls a function of package scalar.
func onBits(function reflect.Value, operands []uint64) uint64 {
	args := make([]reflect.Value, len(operands))
	for i, bits := range operands {
		switch t := function.Type().In(i); t.Kind() {
		case reflect.Float32:
			args[i] = reflect.ValueOf(math.Float32frombits(uint32(bits)))
		case reflect.Float64:
			args[i] = reflect.ValueOf(math.Float64frombits(bits))
		default:
			args[i] = reflect.ValueOf(bits).Convert(t)
		}
	}
	result := function.Call(args)[0]
	switch x := result.Interface().(type) {
	case bool:
		return truth(x)
	case float32:
		return uint64(math.Float32bits(x))
	case float64:
		return math.Float64bits(x)
	}
	return result.Convert(reflect.TypeFor[uint64]()).Uint()
}
