package flatten_test

import (
	"go/types"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/ir"
)

// The tests of package front run flat code beside its source. These cover what they cannot see.

// sample is func(g []int32, é string, è *int32, AX int) int32 { return g[AX] / *è << AX }.
func sample() *ir.Func {
	element, ref := types.Typ[types.Int32], ir.Ref.Scalar()
	f := &ir.Func{Portable: true, Results: []ir.Type{ir.Int32.Scalar()}, Params: []ir.Parameter{
		{Name: "g", Type: ref, Go: types.NewSlice(element), Expr: "g"},
		{Name: "é", Type: ref, Go: types.Typ[types.String], Expr: "é"},
		{Name: "è", Type: ref, Go: types.NewPointer(element), Expr: "è"},
		{Name: "AX", Type: ir.Int.Scalar(), Expr: "AX"},
	}}
	b := ir.At(f.NewBlock())
	param := func(i int) *ir.Value { return b.Emit(ir.Param, f.Params[i].Type, ir.Aux{Int: i, Go: f.Params[i].Go}) }
	load := func(address *ir.Value) *ir.Value { return b.Typed(ir.Load, f.Results[0], address) }
	i := param(3)
	quotient := b.Op(ir.Div, load(b.Emit(ir.Element, ref, ir.Aux{Go: f.Params[2].Go}, param(0), i)), load(param(2)))
	b.Check(&ir.Fault{Kind: ir.NegativeShift}, b.Op(ir.LessEqual, b.Int(i.Type, 0), i))
	b.Return(b.Op(ir.ShiftLeft, quotient, b.Convert(ir.Int32, i)))
	f.Clean()
	return f
}

func TestParameters(t *testing.T) {
	f := sample()
	flatten.Func(f)
	ptr, integer := ir.Ptr.Scalar(), ir.Int64.Scalar()
	assert.Equal(t, []ir.Parameter{
		{Name: "g_ptr", Type: ptr, Expr: "unsafe.Pointer(unsafe.SliceData(g))", Size: 4, Len: 1, Cap: 2},
		{Name: "g_len", Type: integer, Expr: "len(g)"},
		{Name: "g_cap", Type: integer, Expr: "cap(g)"},
		{Name: "u_ptr", Type: ptr, Expr: "unsafe.Pointer(unsafe.StringData(é))", Size: 1, Len: 4, Cap: 4},
		{Name: "u_len", Type: integer, Expr: "len(é)"},
		{Name: "u_ptr2", Type: ptr, Expr: "unsafe.Pointer(è)", Size: 4},
		{Name: "AX_arg", Type: integer, Expr: "AX"},
	}, f.Params)
}

func TestChecks(t *testing.T) {
	for trusted, want := range map[bool][]ir.FaultKind{
		false: {ir.BadIndex, ir.NilPointer, ir.ZeroDivisor, ir.NegativeShift},
		true:  nil,
	} {
		f := sample()
		f.Trusted = trusted
		flatten.Func(f)
		require.NoError(t, f.Verify())
		var got []ir.FaultKind
		for v := range f.Values {
			if v.Op == ir.Check {
				got = append(got, v.Fault.Kind)
			}
		}
		assert.Equal(t, want, got, "trusted: %v", trusted)
	}
}

func TestFlatCodeIsLeftAlone(t *testing.T) {
	f := sample()
	flatten.Func(f)
	once := f.String()
	flatten.Func(f)
	assert.Equal(t, once, f.String())
}
