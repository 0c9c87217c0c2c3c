package front_test

import (
	"fmt"
	"go/types"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/front/testdata/accepted"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/support"
)

// An outcome is all that a call can be seen to do.
type outcome struct{ panicked, results, arguments string }

// compare runs the flat code of k beside the same function as Go builds it.
func compare(t *testing.T, program *front.Program, k *source.Kernel, reference reflect.Value, runs uint64) {
	f, err := program.Kernel(k)
	require.NoError(t, err)
	require.NoError(t, f.Verify())
	flatten.Func(f)
	require.NoError(t, f.Verify())
	expandDerived(t, program, f)

	returned := false
	for seed := range runs {
		want := callGo(reference, newInput(reference.Type(), seed))
		got := callFlat(t, f, k.Func.Signature(), reference.Type(), newInput(reference.Type(), seed))
		require.Equal(t, want, got, "seed %d", seed)
		returned = returned || want.panicked == ""
	}
	require.True(t, returned, "every run panicked")
}

// expandDerived puts the body of each derived operation in its place, lane by lane.
func expandDerived(t *testing.T, program *front.Program, f *ir.Func) {
	for f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.IsDerived() {
			return nil
		}
		body, err := program.Body(v)
		require.NoError(t, err)
		body = body.Clone()
		flatten.Func(body)
		if !v.Type.IsVector() {
			return b.Inline(body, v.Args...)
		}
		result := b.Const(v.Type, 0)
		for lane := range v.Type.Lanes {
			var args []*ir.Value
			for _, arg := range v.Args {
				args = append(args, b.Extract(arg, lane))
			}
			result = b.Insert(result, lane, b.Inline(body, args...))
		}
		return result
	}) {
		require.NoError(t, f.Verify())
	}
}

// An input is random arguments, and the memory that they point to.
type input struct {
	*rand.Rand
	args   []reflect.Value
	heap   [][]byte
	length int // of most slices
}

func newInput(function reflect.Type, seed uint64) *input {
	in := &input{Rand: rand.New(rand.NewPCG(seed, 0))}
	in.length = []int{0, 1, 3, 4, 6, 12, 18, 24}[seed%8]
	for typ := range function.Ins() {
		arg := reflect.New(typ).Elem()
		in.fill(arg)
		in.args = append(in.args, arg)
	}
	return in
}

func (in *input) fill(v reflect.Value) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // which may be set even if unexported
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(in.IntN(2) == 0)
	case reflect.Int:
		v.SetInt([]int64{-1, 0, 0, 1, 1, 2, 2, 3, 4, 8, 70}[in.IntN(11)])
	case reflect.Float32, reflect.Float64:
		edges := lanetest.Edges[float64]()
		v.SetFloat([]float64{edges[in.IntN(len(edges))], in.NormFloat64() * 5}[min(in.IntN(6), 1)])
	case reflect.String:
		v.SetString(strings.Repeat("aé\x00z", 20)[:in.length])
	case reflect.Slice:
		n := in.length * []int{1, 1, 1, 4}[in.IntN(4)]
		v.Set(reflect.MakeSlice(v.Type(), n, n+in.IntN(3)))
		for i := range n {
			in.fill(v.Index(i))
		}
		in.heap = append(in.heap, memory(v))
	case reflect.Pointer:
		if in.IntN(8) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			in.fill(v.Elem())
		}
	case reflect.Array:
		for i := range v.Len() {
			in.fill(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			in.fill(v.Field(i))
		}
	default:
		bits := []uint64{in.Uint64(), in.Uint64(), 1 + in.Uint64N(6)}[in.IntN(3)]
		copy(memory(v.Addr()), unsafe.Slice((*byte)(unsafe.Pointer(&bits)), 8))
	}
}

// memory is the bytes that a slice, string or pointer reaches.
func memory(v reflect.Value) []byte {
	var size int
	switch {
	case v.Kind() == reflect.String:
		size = v.Len()
	case v.Kind() == reflect.Slice:
		size = v.Cap() * int(v.Type().Elem().Size())
	case !v.IsNil():
		size = int(v.Type().Elem().Size())
	}
	return unsafe.Slice((*byte)(v.UnsafePointer()), size)
}

func show(values []reflect.Value) (text string) {
	for _, v := range values {
		text += fmt.Sprintf("%#v\n", v)
	}
	return text
}

func callGo(function reflect.Value, in *input) (o outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			o.panicked = fmt.Sprint(cause)
		}
		o.arguments = show(in.args)
	}()
	if function.Type().IsVariadic() {
		return outcome{results: show(function.CallSlice(in.args))}
	}
	return outcome{results: show(function.Call(in.args))}
}

func callFlat(t *testing.T, f *ir.Func, signature *types.Signature, function reflect.Type, in *input) outcome {
	values := map[*types.Var]reflect.Value{}
	for i, arg := range in.args {
		values[signature.Params().At(i)] = arg
	}
	var results, scalars []reflect.Value
	for i := range function.NumOut() {
		results = append(results, reflect.New(function.Out(i)).Elem())
		values[signature.Results().At(i)] = results[i]
		if kind := results[i].Kind(); kind != reflect.Struct && kind != reflect.Array {
			scalars = append(scalars, results[i])
		}
	}
	args := make([]interp.Arg, len(f.Params))
	for i, p := range f.Params {
		switch v := values[p.Source]; {
		case p.Source == nil:
		case !v.IsValid():
			args[i].Memory = memory(reflect.ValueOf(accepted.Globals[p.Source.Name()]))
		case p.Private:
			args[i].Memory = memory(v.Addr())
		case p.Type.Kind == ir.Ptr:
			args[i].Memory = memory(v)
		case strings.HasPrefix(p.Expr, "len("):
			args[i].Bits = uint64(v.Len())
		case strings.HasPrefix(p.Expr, "cap("):
			args[i].Bits = uint64(v.Cap())
		default:
			copy(memory(reflect.ValueOf(&args[i].Bits)), memory(v.Addr()))
		}
	}
	result, err := interp.Machine{Heap: in.heap}.Run(f, args...)
	require.NoError(t, err)
	if result.Fault != nil {
		return outcome{panicked: message(result), arguments: show(in.args)}
	}
	for i, v := range scalars {
		copy(memory(v.Addr()), memory(reflect.ValueOf(&result.Values[i])))
	}
	return outcome{results: show(results), arguments: show(in.args)}
}

func message(r interp.Result) string {
	switch {
	case r.Fault.Kind == ir.Explicit:
		return r.Fault.Message
	case r.Fault.Unsigned:
		return errorOf(r.Fault, uint64(r.X), r.Y).Error()
	}
	return errorOf(r.Fault, r.X, r.Y).Error()
}

func errorOf[B int64 | uint64](fault *ir.Fault, x B, y int64) error {
	return map[ir.FaultKind]func() error{
		ir.BadIndex:      func() error { return support.IndexError(x, y) },
		ir.BadHighLen:    func() error { return support.HighLenError(x, y) },
		ir.BadHighCap:    func() error { return support.HighCapError(x, y) },
		ir.BadLow:        func() error { return support.LowError(x, y) },
		ir.BadMaxLen:     func() error { return support.MaxLenError(x, y) },
		ir.BadMaxCap:     func() error { return support.MaxCapError(x, y) },
		ir.BadHighOfMax:  func() error { return support.HighOfMaxError(x, y) },
		ir.BadLowOfMax:   func() error { return support.LowOfMaxError(x, y) },
		ir.ShortSlice:    func() error { return support.ConversionError(x, y) },
		ir.BadArgument:   func() error { return support.ArgumentError(fault.Message, x, y) },
		ir.ZeroDivisor:   func() error { return support.DivisionError() },
		ir.NegativeShift: func() error { return support.ShiftError() },
		ir.NilPointer:    func() error { return support.NilError() },
	}[fault.Kind]()
}
