package lanes_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/internal/choice"
	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
)

// lengths returns those to test at. The long ones reach the code that aligns
// stores, yields to the runtime and works in blocks.
func lengths() []int {
	if testing.Short() {
		return []int{0, 1, 3, 7, 8, 16, 31, 71, 130, 257}
	}
	all := []int{1000, 4099, 33001}
	for n := range 258 {
		all = append(all, n)
	}
	return all
}

func eachSubject(t *testing.T, test func(*testing.T, *subject, *bench)) {
	b := newBench(t, slices.Max(lengths()))
	for _, s := range subjects() {
		t.Run(s.String(), func(t *testing.T) {
			debug.SetPanicOnFault(true) // A guard page then fails only this subject.
			require.NotPanics(t, func() { test(t, s, b) })
		})
	}
}

func TestEveryLengthAgainstGuardPages(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject, b *bench) {
		for _, n := range lengths() {
			for _, flavour := range s.flavours() {
				b.check(t, s, b.arguments(s, n, flavour, atStart))
				b.check(t, s, b.arguments(s, n, flavour, atEnd))
			}
		}
	})
}

func TestInPlaceAndOverlapping(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject, b *bench) {
		for out, in := range s.pairs {
			for _, n := range lengths() {
				shifts := []int{0}
				if n == 7 || n == 130 {
					shifts = []int{0, -5, -1, 1, 5}
				}
				for _, shift := range shifts {
					args := b.arguments(s, n, s.flavours()[0], inside)
					args.overlay(out, in, shift)
					b.check(t, s, args)
				}
			}
		}
	})
}

func TestWrongLengthsPanicBeforeWriting(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject, b *bench) {
		for i := range s.fn.Type().NumIn() {
			args := b.arguments(s, 32, wild, atStart)
			if len(s.sliceParams()) < 2 || args.values[i].Kind() != reflect.Slice || slices.Contains(s.anyLength, i) {
				continue
			}
			args.values[i] = args.values[i].Slice(0, 3)
			before := args.snapshot()
			err := panicOf(t, func() { s.fn.Call(args.values) })
			assert.Regexp(t, `^lanes\.`+s.name+`: .*len\(\S+\) = 3\b`, err.Error())
			assert.Equal(t, before, args.snapshot())
		}
	})
}

func TestNoAllocation(t *testing.T) {
	eachSubject(t, func(t *testing.T, s *subject, b *bench) {
		byReflect := 0 // It allocates the results, and a list of them.
		if n := s.fn.Type().NumOut(); n > 0 {
			byReflect = n + 1
			if s.fn.Type().NumIn() >= 3 {
				byReflect++ // Then also a frame, where the arguments outnumber the registers.
			}
		}
		args := b.arguments(s, 71, wild, inside)
		allocations := func() (n int) {
			// Under -race, the pool that reflect takes its frames from drops some at random.
			for range 4 {
				if n = int(testing.AllocsPerRun(4, func() { s.fn.Call(args.values) })); n <= byReflect {
					break
				}
			}
			return n
		}
		assert.LessOrEqual(t, allocations(), byReflect)
		if s.outputs > 0 && len(args.values) > s.outputs && !s.moves && args.values[0].Type() == args.values[s.outputs].Type() {
			args.overlay(0, s.outputs, 0)
			assert.LessOrEqual(t, allocations(), byReflect, "in place")
		}
	})
}

func TestEveryRowHasATest(t *testing.T) {
	tested := map[string]intrinsic.Types{"MakeAligned": intrinsic.Numbers} // by TestMakeAligned
	for _, s := range subjects() {
		tested[s.name] |= 1 << s.elem()
	}
	for _, op := range intrinsic.All() {
		for _, v := range op.Variants() {
			if op.Packages.Has(intrinsic.InLanes) && !op.Withdrawn {
				assert.Equal(t, op.Types.Elems(), tested[v.Name].Elems(), v.Name)
			}
		}
	}
}

// The digest must be the same on every back end and architecture.
// Released bits never change, so the functions that came later have a digest of their own.
func TestDigest(t *testing.T) {
	want := map[bool]string{false: "91c7a4bf546d96249a59e85593fcac7a", true: "02bc0be1e7d55c31799859890bce0250"}
	later := strings.Fields("Asinh Acosh Atanh Erfc SinPi CosPi Sort TopK DotRows Transpose")
	lanetest.EachBackend(t, func(t *testing.T) {
		b, digests := newBench(t, 203), map[bool]hash.Hash{false: sha256.New(), true: sha256.New()}
		for _, s := range subjects() {
			for _, flavour := range s.flavours() {
				args := b.arguments(s, 203, flavour, inside)
				for _, v := range append(s.fn.Call(args.values), args.values[:s.outputs]...) {
					require.NoError(t, binary.Write(digests[slices.Contains(later, s.name)], binary.LittleEndian, bitsOf(v)))
				}
			}
		}
		for isLater, digest := range digests {
			assert.Equal(t, want[isLater], fmt.Sprintf("%.16x", digest.Sum(nil)))
		}
	})
}

// check calls s on every back end, and compares its results and all the memory
// around its arguments with what the definition gives on separate copies.
func (b *bench) check(t *testing.T, s *subject, args arguments) {
	if s.needsElements && args.values[0].Len() == 0 {
		return
	}
	before := args.snapshot()
	copies := args.copies()
	want := s.definition.Call(copies)
	for _, be := range b.backends {
		got := s.callOn(be, args)
		for i := range want {
			compare(t, be, args, want[i], got[i])
		}
		for i, out := range args.values[:s.outputs] {
			compare(t, be, args, copies[i], out)
			args.restore(i, before)
		}
		if !args.matches(before) {
			t.Fatalf("%v, %v: wrote outside the destination", be, args)
		}
	}
}

func (s *subject) callOn(be backend.Backend, args arguments) []reflect.Value {
	defer choice.Override(be)()
	return s.fn.Call(args.values)
}

func compare(t *testing.T, be backend.Backend, args arguments, want, got reflect.Value) {
	if want.Kind() == reflect.Slice && bytes.Equal(memoryOf(want), memoryOf(got)) {
		return
	}
	wantBits, gotBits := bitsOf(want), bitsOf(got)
	for i := range wantBits {
		if wantBits[i] != gotBits[i] {
			t.Fatalf("%v, %v: element %d is %#x, want %#x; the arguments there: %s", be, args, i, gotBits[i], wantBits[i], args.at(i))
		}
	}
}

var openCLTypes = map[string]string{
	"char": "int8", "uchar": "uint8", "short": "int16", "ushort": "uint16", "int": "int32", "uint": "uint32",
	"long": "int64", "ulong": "uint64", "float": "float32", "double": "float64", "half": "uint16",
}

func TestOpenCL(t *testing.T) {
	byName := map[string]*subject{}
	for _, s := range subjects() {
		byName[s.String()] = s
	}
	for _, file := range []string{"integer", "float", "convert", "math"} {
		tables := lanetest.OpenCL(t, file)
		lanetest.EachBackend(t, func(t *testing.T) {
			for _, table := range tables {
				checkOpenCL(t, byName, table)
			}
		})
	}
}

// rowsFor returns the operations that, applied in turn, compute an OpenCL table.
func rowsFor(t *testing.T, table *lanetest.Table) []intrinsic.Record {
	row := func(name string) intrinsic.Record { op, _ := intrinsic.Lookup(name); return op }
	if rounding, ok := map[string]string{"convert_sat_rte": "RoundToEven", "convert_sat_rtn": "Floor", "convert_sat_rtp": "Ceil"}[table.Op]; ok {
		return []intrinsic.Record{row(rounding), row("Convert")}
	}
	if table.Op == "convert_sat" && !strings.HasPrefix(openCLTypes[table.Type], "float") {
		return []intrinsic.Record{row("Saturate")}
	}
	i := slices.IndexFunc(rows, func(op intrinsic.Record) bool { return slices.Contains(strings.Split(op.OpenCL, ", "), table.Op) })
	require.GreaterOrEqual(t, i, 0, "no row for %s", table.Op)
	return rows[i : i+1]
}

var rows = intrinsic.All()

func checkOpenCL(t *testing.T, byName map[string]*subject, table *lanetest.Table) {
	columns, ops := table.Args, rowsFor(t, table)
	var dst reflect.Value
	for _, op := range ops {
		name := op.Name + "/" + openCLTypes[table.Type]
		if op.Name == "Convert" || op.Name == "Saturate" {
			name += "," + openCLTypes[table.ResultType]
		}
		s := byName[name]
		require.NotNil(t, s, name)
		dst = fromBits(s.fn.Type().In(0), make([]uint64, len(table.Result)))
		args := []reflect.Value{dst}
		for i, column := range columns {
			args = append(args, fromBits(s.fn.Type().In(i+1), column))
		}
		s.fn.Call(args)
		columns = [][]uint64{bitsOf(dst)}
	}

	want := bitsOf(fromBits(dst.Type(), table.Result))
	for i, got := range columns[0] {
		eitherZero := (table.Op == "fmin" || table.Op == "fmax") && dst.Index(i).Float() == 0 && (got|want[i])<<(65-dst.Type().Elem().Bits()) == 0
		halfNaNs := table.ResultType == "half" && min(got&0x7fff, want[i]&0x7fff) > 0x7c00
		if max(got, want[i])-min(got, want[i]) > uint64(ops[0].MaxULP) && !eitherZero && !halfNaNs {
			t.Errorf("%v, row %d: got %#x, want %#x", table, i, got, want[i])
			return
		}
	}
}
