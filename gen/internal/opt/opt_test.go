package opt_test

import (
	"encoding/binary"
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/internal/lanetest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var integers = []ir.Kind{ir.Int8, ir.Int16, ir.Int32, ir.Int64, ir.Uint8, ir.Uint16, ir.Uint32, ir.Uint64}

// elements is how many iterations the loops under test run. It is too many to unroll.
const elements = 64

// overElements is a loop that passes each 64-bit word of its one argument through body.
func overElements(body func(b *ir.Builder, word *ir.Value) *ir.Value) *ir.Func {
	f := &ir.Func{Name: "test", Params: []ir.Parameter{{Name: "p", Type: ir.Ptr.Scalar()}}}
	b := ir.At(f.NewBlock())
	p, offset := b.Typed(ir.Param, ir.Ptr.Scalar()), b.NewVar(b.Int64(0))
	b.Repeat(func() *ir.Value {
		word := b.Op(ir.AddPtr, p, b.Get(offset))
		b.Op(ir.Store, word, body(b, word))
		b.Set(offset, b.OpInt(ir.Add, b.Get(offset), 8))
		return b.OpInt(ir.Less, b.Get(offset), 8*elements)
	})
	b.Return()
	f.Clean()
	return f
}

func optimised(f *ir.Func) *ir.Func {
	f = f.Clone()
	pass.Must(f, opt.BeforeVectors)
	pass.Must(f, opt.AfterVectors)
	pass.Must(f, opt.BeforeLegal(target.Traits{VectorBytes: 16, SlowDivider: true}))
	return f
}

func run[T uint64 | float32 | float64](t require.TestingT, f *ir.Func, words []T) []T {
	require.NoError(t, f.Verify())
	memory, err := binary.Append(nil, binary.LittleEndian, words)
	require.NoError(t, err)
	_, err = interp.Run(f, interp.Arg{Memory: memory})
	require.NoError(t, err)
	result := make([]T, len(words))
	_, err = binary.Decode(memory, binary.LittleEndian, result)
	require.NoError(t, err)
	return result
}

func kindsOf(f *ir.Func, op ir.Op) (kinds []ir.Kind) {
	for v := range f.Values {
		if v.Op == op {
			kinds = append(kinds, v.Kind())
		}
	}
	return kinds
}

// words draws the input of a loop, with bytes that are often at the edges of their range.
var words = rapid.Map(rapid.Uint64(), func(seed uint64) []uint64 {
	input := make([]uint64, elements)
	for i, b := range lanetest.Random[uint8](seed, 8*elements) {
		input[i/8] = input[i/8]<<8 | uint64(b)
	}
	return input
})

func TestDivisionByConstantsMultiplies(t *testing.T) {
	for _, k := range integers {
		t.Run(k.String(), rapid.MakeCheck(func(t *rapid.T) {
			d := k.Wrap(rapid.OneOf(rapid.Uint64(), rapid.Uint64Range(1, 300), rapid.Uint64Min(1<<64-300)).Draw(t, "divisor"))
			if d == 0 {
				t.Skip()
			}
			op, input := rapid.SampledFrom([]ir.Op{ir.Div, ir.Rem}).Draw(t, "op"), words.Draw(t, "input")
			copy(input, []uint64{d - 1, d, -d, 1 - d, k.Max(), uint64(k.Min()), k.Max() - k.Max()%d - 1})
			f := overElements(func(b *ir.Builder, word *ir.Value) *ir.Value {
				return b.Op(op, b.Typed(ir.Load, k.Scalar(), word), b.Const(k.Scalar(), d))
			})
			assert.Empty(t, kindsOf(optimised(f), op))
			assert.Equal(t, run(t, f, input), run(t, optimised(f), input))
		}))
	}
}

// expression draws integer arithmetic of kind k on small fields of a word.
func expression(t *rapid.T, b *ir.Builder, word *ir.Value, k ir.Kind, depth int) *ir.Value {
	operand := func() *ir.Value { return expression(t, b, word, k, depth-1) }
	constant := rapid.SampledFrom([]int64{1, 2, 3, 7, 8, 15, 127, 128, 255, 256, 32767, 65535, -1, -128})
	switch form := rapid.IntRange(0, 7).Draw(t, "form"); {
	case depth == 0 || form == 0:
		field := rapid.SampledFrom([]ir.Kind{ir.Uint8, ir.Uint8, ir.Int8, ir.Uint16, ir.Int16, ir.Int32}).Draw(t, "field")
		return b.Convert(k, b.Typed(ir.Load, field.Scalar(), b.OpInt(ir.AddPtr, word, rapid.Int64Range(0, 1).Draw(t, "half")*4)))
	case form <= 2:
		return b.Op(rapid.SampledFrom([]ir.Op{ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max}).Draw(t, "op"), operand(), operand())
	case form <= 4:
		op := rapid.SampledFrom([]ir.Op{ir.Add, ir.Mul, ir.And, ir.Min, ir.Max, ir.ShiftLeft, ir.ShiftRight, ir.Div, ir.Rem}).Draw(t, "op")
		return b.Op(op, operand(), b.Const(k.Scalar(), max(1, k.Wrap(uint64(constant.Draw(t, "constant"))))))
	case form == 5:
		return b.Op(rapid.SampledFrom([]ir.Op{ir.Abs, ir.Neg, ir.Not}).Draw(t, "op"), operand())
	case form == 6:
		return b.Op(ir.Select, b.Op(ir.Less, operand(), operand()), operand(), operand())
	}
	return b.Convert(k, expression(t, b, word, rapid.SampledFrom(integers).Draw(t, "kind"), depth-1))
}

func TestNarrowingKeepsResults(t *testing.T) {
	for _, stored := range integers {
		t.Run(stored.String(), rapid.MakeCheck(func(t *rapid.T) {
			f := overElements(func(b *ir.Builder, word *ir.Value) *ir.Value {
				return b.Convert(stored, expression(t, b, word, rapid.SampledFrom(integers).Draw(t, "kind"), 4))
			})
			input := words.Draw(t, "input")
			assert.Equal(t, run(t, f, input), run(t, optimised(f), input), "%v", optimised(f))
		}))
	}
}

func TestBytesAreComputedInNarrowLanes(t *testing.T) {
	onBytes := func(body func(b *ir.Builder, x, y *ir.Value) *ir.Value) *ir.Func {
		return optimised(overElements(func(b *ir.Builder, word *ir.Value) *ir.Value {
			field := func(at int64) *ir.Value {
				return b.Convert(ir.Int64, b.Typed(ir.Load, ir.Uint8.Scalar(), b.OpInt(ir.AddPtr, word, at)))
			}
			return b.Convert(ir.Uint8, body(b, field(0), field(1)))
		}))
	}
	product := onBytes(func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.OpInt(ir.ShiftRight, b.Op(ir.Mul, x, y), 8) })
	assert.Equal(t, []ir.Kind{ir.Uint16}, kindsOf(product, ir.Mul))

	for idiom, body := range map[ir.Op]func(b *ir.Builder, x, y *ir.Value) *ir.Value{
		"AddSaturated": func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.OpInt(ir.Min, b.Op(ir.Add, x, y), 255) },
		"SubSaturated": func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.OpInt(ir.Max, b.Op(ir.Sub, x, y), 0) },
		"AbsDiff":      func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Op(ir.Abs, b.Op(ir.Sub, x, y)) },
		"Average": func(b *ir.Builder, x, y *ir.Value) *ir.Value {
			return b.OpInt(ir.Div, b.OpInt(ir.Add, b.Op(ir.Add, x, y), 1), 2)
		},
	} {
		assert.True(t, slices.Equal([]ir.Kind{ir.Uint8}, kindsOf(onBytes(body), idiom)), "%s in\n%v", idiom, onBytes(body))
	}
}
