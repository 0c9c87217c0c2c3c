package vec_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
	"github.com/lanes/lanes/scalar"
	"github.com/lanes/lanes/vec"
	"github.com/lanes/lanes/vec/internal/uneven"
)

// The tests reach methods by reflection, since there are thousands of them.

// A subject is one vector type under test.
type subject[T scalar.Number] struct {
	*testing.T
	typ    reflect.Type
	n      int // lanes
	elem   intrinsic.Elem
	family string // OpenCL's name for T
	called map[string]bool
	seed   *uint64
}

// TestEveryMethod runs all checks on each type, and fails if they leave a method out.
func TestEveryMethod(t *testing.T) {
	tables := slices.Concat(lanetest.OpenCL(t, "integer"), lanetest.OpenCL(t, "float"), lanetest.OpenCL(t, "math"), lanetest.OpenCL(t, "convert"))
	lanetest.EachBackend(t, func(t *testing.T) {
		s := &suite{t, tables, map[string]bool{}}
		run(s, lanetest.IntegerLanes[int8](), vec.Char2{}, vec.Char3{}, vec.Char4{}, vec.Char8{}, vec.Char16{}, vec.Char32{}, vec.Char64{})
		run(s, lanetest.IntegerLanes[uint8](), vec.UChar2{}, vec.UChar3{}, vec.UChar4{}, vec.UChar8{}, vec.UChar16{}, vec.UChar32{}, vec.UChar64{}, uneven.UChar12{})
		run(s, lanetest.IntegerLanes[int16](), vec.Short2{}, vec.Short3{}, vec.Short4{}, vec.Short8{}, vec.Short16{}, vec.Short32{}, uneven.Short5{})
		run(s, lanetest.IntegerLanes[uint16](), vec.UShort2{}, vec.UShort3{}, vec.UShort4{}, vec.UShort8{}, vec.UShort16{}, vec.UShort32{}, uneven.UShort5{})
		run(s, lanetest.IntegerLanes[int32](), vec.Int2{}, vec.Int3{}, vec.Int4{}, vec.Int8{}, vec.Int16{})
		run(s, lanetest.IntegerLanes[uint32](), vec.UInt2{}, vec.UInt3{}, vec.UInt4{}, vec.UInt8{}, vec.UInt16{}, uneven.UInt6{})
		run(s, lanetest.IntegerLanes[int64](), vec.Long2{}, vec.Long3{}, vec.Long4{}, vec.Long8{}, vec.Long16{})
		run(s, lanetest.IntegerLanes[uint64](), vec.ULong2{}, vec.ULong3{}, vec.ULong4{}, vec.ULong8{}, vec.ULong16{}, uneven.ULong32{})
		run(s, lanetest.FloatLanes[float32](), vec.Float2{}, vec.Float3{}, vec.Float4{}, vec.Float8{}, vec.Float16{}, uneven.Float6{})
		run(s, lanetest.FloatLanes[float64](), vec.Double2{}, vec.Double3{}, vec.Double4{}, vec.Double8{}, vec.Double16{}, uneven.Double40{})

		// These rows have methods of other names, which the conversion checks cover.
		renamed := []string{"Convert", "Saturate", "BitsTo", "Reshape", "Float32ToFloat16", "Float16ToFloat32"}
		elsewhere := []string{"Gather", "LoadMasked", "Count"} // TestFunctions and TestMasks
		for _, op := range intrinsic.All() {
			if op.Packages.Has(intrinsic.InVec) && !op.Withdrawn && !slices.Contains(slices.Concat(renamed, elsewhere), op.Name) {
				require.True(t, s.called[op.Name], "no test calls %s", op.Name)
			}
		}
	})
}

type suite struct {
	t      *testing.T
	tables []*lanetest.Table
	called map[string]bool
}

func run[T scalar.Number](all *suite, funcs lanetest.Lanes[T], zeros ...any) {
	if testing.Short() {
		zeros = []any{zeros[2], zeros[4]}
	}
	for _, zero := range zeros {
		typ := reflect.TypeOf(zero)
		all.t.Run(typ.Name(), func(t *testing.T) {
			s := subject[T]{
				T: t, typ: typ, n: lanesIn(typ), elem: elemOf(typ), called: map[string]bool{}, seed: new(uint64),
				family: strings.ToLower(strings.TrimRight(typ.Name(), "0123456789")),
			}
			s.checkOpenCL(all.tables)
			s.checkLayout()
			for range rounds() {
				s.checkLaneWise(funcs)
				s.checkMovement()
				s.checkSparse()
				s.checkMixed()
				s.checkWidening()
				s.checkBitCasts()
				s.checkReductions()
			}
			s.checkGeometry()
			s.checkAccess()
			s.checkEncodings()
			for m := range reflect.PointerTo(typ).Methods() {
				require.True(t, s.called[m.Name], "no test calls %v.%s", typ, m.Name)
				all.called[m.Name] = true
			}
		})
	}
}

func rounds() int {
	if testing.Short() {
		return 1
	}
	return 4
}

func lanesIn(typ reflect.Type) int {
	return reflect.Zero(typ).Interface().(interface{ Len() int }).Len()
}

func elemOf(typ reflect.Type) intrinsic.Elem {
	for typ.Kind() == reflect.Struct {
		typ = typ.Field(0).Type
	}
	elems := intrinsic.Numbers.Elems()
	return elems[slices.IndexFunc(elems, func(e intrinsic.Elem) bool { return e.String() == typ.Name() })]
}

// fields returns the lanes of a vector in the order of its fields.
func fields(v reflect.Value) []reflect.Value {
	paths, ok := fieldPaths[v.Type()]
	if !ok {
		paths = pathsIn(v.Type(), nil)
		fieldPaths[v.Type()] = paths
	}
	return tabulate(len(paths), func(i int) reflect.Value {
		if paths[i] == nil {
			return v
		}
		return v.FieldByIndex(paths[i])
	})
}

var fieldPaths = map[reflect.Type][][]int{}

func pathsIn(typ reflect.Type, prefix []int) (paths [][]int) {
	if typ.Kind() != reflect.Struct {
		return [][]int{prefix}
	}
	for f := range typ.Fields() {
		paths = append(paths, pathsIn(f.Type, slices.Concat(prefix, f.Index))...)
	}
	return paths
}

// build returns the vector of type typ whose lanes have the given bits.
func build(typ reflect.Type, bits []uint64) reflect.Value {
	v := reflect.New(typ).Elem()
	for i, f := range fields(v) {
		switch {
		case f.CanInt():
			f.SetInt(int64(bits[i]))
		case f.CanUint():
			f.SetUint(bits[i])
		case f.Kind() == reflect.Float32:
			f.SetFloat(float64(math.Float32frombits(uint32(bits[i]))))
		default:
			f.SetFloat(math.Float64frombits(bits[i]))
		}
	}
	return v
}

// bitsOf returns the bits of each lane, with one pattern for all NaNs. A mask gives ones and zeros.
func bitsOf(v reflect.Value) []uint64 {
	if isMask(v.Type()) {
		return tabulate(lanesIn(v.Type()), func(i int) uint64 { return v.Field(0).Uint() >> i & 1 })
	}
	lanes := fields(v)
	return tabulate(len(lanes), func(i int) uint64 {
		switch f := lanes[i]; {
		case f.CanInt():
			return uint64(f.Int()) & (1<<(8*f.Type().Size()) - 1)
		case f.CanUint():
			return f.Uint()
		case math.IsNaN(f.Float()):
			return math.MaxUint64
		case f.Kind() == reflect.Float32:
			return lanetest.Bits(float32(f.Float()))
		default:
			return lanetest.Bits(f.Float())
		}
	})
}

func isMask(typ reflect.Type) bool { return strings.HasPrefix(typ.Name(), "Mask") }

func toBits[T scalar.Number](lanes []T) []uint64 {
	bits := make([]uint64, len(lanes))
	for i, x := range lanes {
		bits[i] = lanetest.Bits(x)
	}
	return bits
}

func (s subject[T]) has(name string) bool {
	_, ok := s.typ.MethodByName(name)
	return ok
}

// call calls a method. A []T argument stands for a vector unless the method wants a slice, a []uint64 for
// the bits of any vector, and a uint64 for those of a mask.
func (s subject[T]) call(name string, a []T, args ...any) []reflect.Value {
	s.called[name] = true
	method := build(s.typ, toBits(a)).MethodByName(name)
	if !method.IsValid() {
		s.Fatalf("%v has no method %s", s.typ, name)
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		want := s.typ
		if !method.Type().IsVariadic() {
			want = method.Type().In(i)
		}
		in[i] = reflect.ValueOf(arg)
		if want.Kind() == reflect.Struct {
			switch arg := arg.(type) {
			case []T:
				in[i] = build(want, toBits(arg))
			case []uint64:
				in[i] = build(want, arg)
			case uint64:
				in[i] = build(want, []uint64{arg})
			}
		}
	}
	return method.Call(in)
}

// expect checks the lanes of a method's result, or a scalar result as one lane.
func (s subject[T]) expect(want []T, name string, a []T, args ...any) {
	s.Helper()
	got := lanetest.Column[T](bitsOf(s.call(name, a, args...)[0]))
	lanetest.RequireSame(s, want, got, "%s of %v and %v", name, a, args)
}

// random returns fresh awkward lanes, and ordinary fresh ones of everyday size.
func (s subject[T]) random() []T   { *s.seed++; return lanetest.Random[T](*s.seed, s.n) }
func (s subject[T]) ordinary() []T { *s.seed++; return lanetest.Ordinary[T](*s.seed, s.n) }

// tabulate returns f(0) to f(n-1).
func tabulate[T any](n int, f func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = f(i)
	}
	return values
}
