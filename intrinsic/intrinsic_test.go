package intrinsic_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/internal/lanetest"
	"github.com/lanes/lanes/intrinsic"
)

func lookup(t *testing.T, name string) intrinsic.Record {
	t.Helper()
	r, ok := intrinsic.Lookup(name)
	require.True(t, ok, name)
	return r
}

func TestRowsAreComplete(t *testing.T) {
	for i, r := range intrinsic.All() {
		assert.Equal(t, i+1, r.ID, r.Name)
		assert.Equal(t, r, lookup(t, r.Name), "names are unique")
		assert.NotContains(t, []string{r.Doc, string(r.Shape), string(r.Result), string(r.ResultLength)}, "", r.Name)
		assert.NotEmpty(t, r.Types.Elems(), r.Name)
		assert.NotZero(t, r.Packages, r.Name)
		assert.Len(t, r.Args, r.ParamCount, r.Name)
		assert.Equal(t, r.Variadic, r.RequiredCount < r.ParamCount, r.Name)
		assert.Equal(t, r.Name == "MinOf" || r.Name == "MaxOf", r.Variadic, r.Name)
		assert.Equal(t, r.Group == intrinsic.Math, r.MaxULP > 0, r.Name)
	}
}

func TestBroadcastForms(t *testing.T) {
	scalarOnLeft := strings.Fields("Add Sub Mul Div Rem And Or Xor AndNot ShiftLeft ShiftRight " +
		"RotateLeft RotateRight SubSaturated Copysign Dim Step Atan2 Pow")
	for _, r := range intrinsic.All() {
		want := []string{r.Name}
		if r.LaneWise() && r.ParamCount == 2 || r.Name == "Clamp" {
			want = append(want, r.Name+"Scalar")
		}
		if slices.Contains(scalarOnLeft, r.Name) {
			want = append(want, "Scalar"+r.Name)
		}
		var got []string
		for _, v := range r.Variants() {
			got = append(got, v.Name)
		}
		assert.Equal(t, want, got)
	}
}

func TestEveryOpenCLOperationHasARow(t *testing.T) {
	var known []string
	for _, r := range intrinsic.All() {
		known = append(known, strings.Split(r.OpenCL, ", ")...)
	}
	for _, file := range []string{"integer", "float", "math"} {
		for _, table := range lanetest.OpenCL(t, file) {
			require.Contains(t, known, table.Op)
		}
	}
}

func TestCallersCannotChangeTheTable(t *testing.T) {
	lookup(t, "Add").Args[0].Name = "changed"
	intrinsic.All()[0].Args[0].Name = "changed"
	intrinsic.All()[0].Name = "changed"
	assert.Equal(t, "a", lookup(t, "Add").Args[0].Name)
}

func TestLookupOfAnUnknownName(t *testing.T) {
	_, ok := intrinsic.Lookup("floor")
	assert.False(t, ok)
}

func TestExpr(t *testing.T) {
	assert.Equal(t, "x % y", lookup(t, "Rem").Expr(intrinsic.Int8, "x", "y"))
	assert.Equal(t, "scalar.Rem(x, y)", lookup(t, "Rem").Expr(intrinsic.Float64, "x", "y"))
	assert.Equal(t, "float32(x * y)", lookup(t, "Mul").Expr(intrinsic.Float32, "x", "y"))
	assert.Equal(t, "min(x, y)", lookup(t, "Min").Expr(intrinsic.Float32, "x", "y"))
	assert.Equal(t, "^x", lookup(t, "Not").Expr(intrinsic.Uint16, "x"))
}

func ExampleLookup() {
	floor, _ := intrinsic.Lookup("Floor")
	fmt.Println(floor.Name, "returns", floor.Doc)
	fmt.Println(floor.Types.Has(intrinsic.Int32), floor.Shape, floor.ParamCount)
	// Output:
	// Floor returns a rounded down to an integer
	// false either 1
}
