package ir_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/internal/lanetest"
)

var openCLKinds = map[string]ir.Kind{
	"char": ir.Int8, "short": ir.Int16, "int": ir.Int32, "long": ir.Int64,
	"uchar": ir.Uint8, "ushort": ir.Uint16, "uint": ir.Uint32, "ulong": ir.Uint64,
	"float": ir.Float32, "double": ir.Float64,
}

var openCLOps = map[string]ir.Op{
	"a + b": ir.Add, "a - b": ir.Sub, "a * b": ir.Mul, "a / b": ir.Div, "a % b": ir.Rem, "-a": ir.Neg, "abs": ir.Abs, "fabs": ir.Abs,
	"min": ir.Min, "max": ir.Max, "a & b": ir.And, "a | b": ir.Or, "a ^ b": ir.Xor, "~a": ir.Not,
	"a << b": ir.ShiftLeft, "a >> b": ir.ShiftRight, "rotate": ir.RotateLeft, "mul_hi": ir.MulHigh,
	"clz": ir.LeadingZeros, "ctz": ir.TrailingZeros, "popcount": ir.OnesCount,
	"sqrt": ir.Sqrt, "fma": ir.MulAdd, "floor": ir.Floor, "ceil": ir.Ceil, "trunc": ir.Trunc, "rint": ir.RoundToEven,
	"a == b": ir.Equal, "a != b": ir.NotEqual, "a < b": ir.Less, "a <= b": ir.LessEqual, "convert": ir.Convert, "convert_sat": ir.Saturate,
}

func TestEvalAgreesWithOpenCL(t *testing.T) {
	tested := map[string]bool{}
	for _, file := range []string{"integer", "float", "convert"} {
		for _, table := range lanetest.OpenCL(t, file) {
			op, known := openCLOps[table.Op]
			if !known {
				continue
			}
			tested[table.Op] = true
			from, to := openCLKinds[table.Type], openCLKinds[table.ResultType]
			if op.Is(ir.Compares) {
				to = ir.Bool
			}
			for row, want := range table.Result {
				var args []uint64
				for _, column := range table.Args {
					args = append(args, column[row])
				}
				got, ok := ir.Eval(op, to, from, args...)
				bothNaN := to.IsFloat() && math.IsNaN(to.Float(got)) && math.IsNaN(to.Float(want))
				if !ok || got != to.Wrap(want) && !bothNaN {
					require.Failf(t, "wrong lane", "%v of %x: got %x, want %x", table, args, got, want)
				}
			}
		}
	}
	assert.Len(t, tested, len(openCLOps))
}

// triangle builds the sum of the numbers below n, with variables and a dead value.
func triangle() *ir.Func {
	f := &ir.Func{Name: "triangle", Params: []ir.Parameter{{Name: "n", Type: ir.Int64.Scalar()}}, Results: []ir.Type{ir.Int64.Scalar()}}
	b := ir.At(f.NewBlock())
	n, zero, one := b.Typed(ir.Param, ir.Int64.Scalar()), b.Int64(0), b.Int64(1)
	i, sum := b.NewVar(zero), b.NewVar(zero)
	b.Repeat(func() *ir.Value {
		b.Set(sum, b.Op(ir.Add, b.Get(sum), b.Get(i)))
		b.Op(ir.Mul, n, n)
		b.Set(i, b.Op(ir.Add, b.Get(i), one))
		return b.Op(ir.Less, b.Get(i), n)
	})
	b.Return(b.Get(sum))
	f.Clean()
	return f
}

func TestCleanBuildsSSA(t *testing.T) {
	f := triangle().Clone()
	require.NoError(t, f.Verify())
	assert.Equal(t, `func triangle
b0: from []
	v0 int64 = Param n
	v1 int64 = Const 0
	v2 int64 = Const 1
	jump [b1]
b1: from [b0 b1]
	v3 int64 = Phi v1 v6
	v4 int64 = Phi v1 v5
	v5 int64 = Add v4 v3
	v6 int64 = Add v3 v2
	v7 bool = Less v6 v0
	branch v7 [b1 b2]
b2: from [b1]
	return [v5]
`, f.String())

	loops := f.Loops().All
	require.Len(t, loops, 1)
	assert.Equal(t, []ir.Edge{{From: f.Blocks[1], To: f.Blocks[2]}}, loops[0].Exits())
}

func TestVerifyFindsFaults(t *testing.T) {
	for want, spoil := range map[string]func(loop *ir.Block){
		"does not reach it": func(loop *ir.Block) { loop.Values[2].Args[0] = loop.Values[3] },
		"ill-typed":         func(loop *ir.Block) { loop.Values[2].Type = ir.Int32.Scalar() },
		"incomplete Phi":    func(loop *ir.Block) { loop.Values[0].Args = loop.Values[0].Args[:1] },
		"malformed exit":    func(loop *ir.Block) { loop.Controls[0] = loop.Values[0] },
	} {
		f := triangle()
		spoil(f.Blocks[1])
		assert.ErrorContains(t, f.Verify(), want)
	}
}

func TestIntIsNotFoldedPast32Bits(t *testing.T) {
	b := ir.At((&ir.Func{Portable: true}).NewBlock())
	large := b.Int(ir.Int.Scalar(), 1<<20)
	assert.True(t, b.OpInt(ir.Mul, large, 4).IsInt(1<<22))
	assert.Equal(t, ir.Mul, b.Op(ir.Mul, large, large).Op)
}
