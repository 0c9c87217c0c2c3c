package vectorize_test

import (
	"bytes"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
)

const page = 4096

// makeUnbounded turns the first parameter of f, a slice, into an unsafe pointer.
func makeUnbounded(f *ir.Func) {
	length := f.Params[0].Len
	for v := range f.Values {
		switch {
		case v.Op == ir.Check && len(v.Args) == 3 && v.Args[2].Op == ir.Param && v.Args[2].Int == length:
			v.Remove()
		case v.Op.Is(ir.Reads|ir.Writes) && v.Args[0].Root().Int == 0:
			v.Checked, v.Unbounded = false, true
		}
	}
	f.Params[0].Len, f.Params[0].Cap = 0, 0
	f.Clean()
}

// endingAPage is a copy of data whose last byte lies gap bytes before the end of a page, and the rest of that page.
func endingAPage(data []byte, gap int) []byte {
	memory := make([]byte, len(data)+gap+page)
	end := len(memory) - int((uintptr(unsafe.Pointer(&memory[0]))+uintptr(len(memory)))%page)
	memory = memory[end-gap-len(data) : end]
	copy(memory, data)
	return memory
}

func TestVectorCodeTouchesOnlyThePagesThatTheSourceDoes(t *testing.T) {
	eachKernel(t, "testdata/unbounded", func(t *testing.T, f *ir.Func) {
		makeUnbounded(f)
		run := func(t *rapid.T, f *ir.Func, raw, x []byte, n int) interp.Result {
			args := make([]interp.Arg, len(f.Params))
			for i, p := range f.Params {
				args[i] = map[string]interp.Arg{"raw_ptr": {Memory: raw}, "x_ptr": {Memory: x}, "x_len": {Bits: uint64(len(x))}, "n_arg": {Bits: uint64(n)}}[p.Name]
			}
			return interpret(t, f, args)
		}
		for _, traits := range targets {
			vector, outcomes := vectorized(t, f, traits)
			if traits.MaskRegisters {
				require.Equal(t, commentAt(t, f, outcomes[0].Pos) == "vector", outcomes[0].Vectorized, outcomes[0].Text)
			}
			pass.Must(vector, opt.AfterVectors)
			rapid.Check(t, func(t *rapid.T) {
				// Both x and raw start with n bytes that are not zero.
				n := rapid.OneOf(rapid.IntRange(0, 3), rapid.IntRange(0, 700)).Draw(t, "n")
				x, raw := make([]byte, n+300), make([]byte, 2*page)
				for i := range n {
					x[i], raw[i] = byte(i%15+16*(i%11)+1), byte(i%251+1)
				}
				want := run(t, f, bytes.Clone(raw), x, n)
				raw = endingAPage(raw[:want.Reach[0]], rapid.OneOf(rapid.Just(0), rapid.IntRange(0, 300)).Draw(t, "gap"))
				wantRaw := slices.Clone(raw)
				run(t, f, wantRaw, x, n)
				got := run(t, vector, raw, x, n)
				require.Equal(t, want.Values, got.Values)
				require.Equal(t, want.Fault, got.Fault)
				require.Equal(t, wantRaw, raw)
			})
		}
	})
}
