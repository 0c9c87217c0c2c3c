package front_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/front/testdata/accepted"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/vec"
)

// load reads a folder of testdata, with src as one more file if there is any.
func load(t *testing.T, folder, src string) (*source.Package, *front.Program) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	overlay := map[string][]byte{}
	if src != "" {
		overlay["more.go"] = []byte(src)
	}
	pkg, err := source.Load("testdata/"+folder, overlay)
	require.NoError(t, err)
	return pkg, front.New(pkg)
}

func TestKernelsDoWhatTheirSourceDoes(t *testing.T) {
	pkg, program := load(t, "accepted", "")
	require.Len(t, pkg.Kernels, len(accepted.Sources))
	for _, k := range pkg.Kernels {
		t.Run(k.Name, func(t *testing.T) { compare(t, program, k, reflect.ValueOf(accepted.Sources[k.Name]), 96) })
	}
}

// The types have every method between them, and so every derived operation.
func TestEveryMethodDoesWhatItDoesInGo(t *testing.T) {
	src := fmt.Sprintf("package empty\nimport %q\n", gofile.Vec)
	references := map[string]reflect.Value{}
	for _, vector := range []any{
		vec.Char3{}, vec.UChar16{}, vec.Short8{}, vec.UInt4{}, vec.Long2{}, vec.ULong3{},
		vec.Float4{}, vec.Double3{}, vec.Half8{}, vec.Mask3{}, vec.Mask64{},
	} {
		typ := reflect.TypeOf(vector)
		for method := range typ.Methods() {
			if !slices.Contains([]string{"String", "Format", "Scatter", "StoreAligned"}, method.Name) {
				name := typ.Name() + method.Name
				references[name] = method.Func
				src += methodKernel(name, method)
			}
		}
	}
	pkg, program := load(t, "empty", src)
	for _, k := range pkg.Kernels {
		t.Run(k.Name, func(t *testing.T) { compare(t, program, k, references[k.Name], 16) })
	}
}

func methodKernel(name string, method reflect.Method) string {
	var params, args, results []string
	for i, typ := range slices.Collect(method.Type.Ins()) {
		args = append(args, fmt.Sprint("a", i))
		params = append(params, args[i]+" "+typ.String())
	}
	for typ := range method.Type.Outs() {
		results = append(results, typ.String())
	}
	if method.Type.IsVariadic() {
		args[len(args)-1] += "..."
	}
	body := fmt.Sprintf("a0.%s(%s)", method.Name, strings.Join(args[1:], ", "))
	if results != nil {
		body = "return " + body
	}
	return fmt.Sprintf("//lanes:kernel %s\nfunc source%[1]s(%s) (%s) { %s }\n", name, strings.Join(params, ", "), strings.Join(results, ", "), body)
}
