package vectype

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/intrinsic"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]Type{
		"float6": {Vector, intrinsic.Float32, 6}, "ULONG64": {Vector, intrinsic.Uint64, 64},
		"Int8": {Vector, intrinsic.Int32, 8}, "Half2": {Half, intrinsic.Uint16, 2}, "mask7": {Mask, intrinsic.Uint8, 7},
	} {
		got, err := Parse(name)
		require.NoError(t, err)
		assert.Equal(t, want, got)
		assert.True(t, strings.EqualFold(name, got.String()))
	}
	for _, name := range []string{"", "6", "Float", "Float0", "Float1", "Float65", "Float06", "Float-4", "Real4", "Float4,", "Float99999999999999999999"} {
		_, err := Parse(name)
		assert.ErrorContains(t, err, "from 2 to 64", name)
	}
}

func TestSplitLeavesNoLoneLane(t *testing.T) {
	want := map[int][2]int{5: {3, 2}, 6: {4, 2}, 8: {4, 4}, 24: {16, 8}, 33: {17, 16}}
	for n := 5; n <= MaxLanes; n++ {
		lo, hi := Type{Lanes: n}.Split()
		assert.Equal(t, n, lo.Lanes+hi.Lanes)
		assert.GreaterOrEqual(t, min(lo.Lanes, hi.Lanes), MinLanes)
		if parts, ok := want[n]; ok {
			assert.Equal(t, parts, [2]int{lo.Lanes, hi.Lanes})
		}
	}
}

func TestOfRefusesLookAlikes(t *testing.T) {
	const src = `package p
		type Float2 struct{ X, Y float32 }
		func (*Float2) ` + marker + `() {}
		type Alias = Float2
		type Float3 struct{ X, Y, Z float32 }
		type Float4 struct{ Float2 }
		type Float8 Float2`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, 0)
	require.NoError(t, err)
	p, err := new(types.Config).Check("p", fset, []*ast.File{file}, nil)
	require.NoError(t, err)
	for name, want := range map[string]bool{"Float2": true, "Alias": true, "Float3": false, "Float4": false, "Float8": false} {
		_, got := Of(p.Scope().Lookup(name).Type())
		assert.Equal(t, want, got, name)
	}
}

func TestGenerateAddsOnlyWhatVecLacks(t *testing.T) {
	for names, want := range map[string]string{
		"float6 Float6": "float6 half6 mask6 uint6",
		"ULong32":       "ulong32",
		"Char9":         "char5 char9 mask5 mask9 uchar5 uchar9",
		"Int4":          "int4",
	} {
		files, err := Generate("p", "example.com/p", strings.Fields(names))
		require.NoError(t, err)
		got := strings.Join(slices.Sorted(maps.Keys(files)), " ")
		assert.Equal(t, want, strings.NewReplacer("lanes_", "", ".go", "").Replace(got))
	}
}

func TestGenerateReportsEveryBadName(t *testing.T) {
	files, err := Generate("p", "example.com/p", []string{"Flaot4", "Int4", "Int65"})
	assert.Nil(t, files)
	assert.ErrorContains(t, err, `"Flaot4"`)
	assert.ErrorContains(t, err, `"Int65"`)
}

func TestImportsAvoidDeclaredNames(t *testing.T) {
	files, err := Generate("p", "example.com/p", []string{"ULong32"}, "vec", "vec2")
	require.NoError(t, err)
	src := string(files["lanes_ulong32.go"])
	assert.Contains(t, src, `vec3 "`+gofile.Vec+`"`)
	assert.Contains(t, src, "Lo vec3.ULong16")
	assert.NotContains(t, src, " vec.")
}

func TestVecHasEveryBuiltInType(t *testing.T) {
	require.Len(t, BuiltIn(), 68)
	for _, name := range BuiltIn() {
		typ, err := Parse(name)
		require.NoError(t, err)
		assert.FileExists(t, filepath.Join("../../../vec", typ.fileName()))
	}
}
