package generic_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target/generic"
)

const folder = "testdata/empty"

// translate returns the Go file for the kernels in src, and their portable code.
func translate(t *testing.T, src string) (string, []*ir.Func) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	pkg, err := source.Load(folder, map[string][]byte{"source.go": []byte(src)})
	require.NoError(t, err)
	names, program := gofile.NewPackage(pkg.Name, pkg.Path, pkg.Declared), front.New(pkg)
	writer := generic.NewWriter(names)
	var body string
	var funcs []*ir.Func
	for _, k := range pkg.Kernels {
		f, err := program.Kernel(k)
		require.NoError(t, err)
		body, funcs = body+"\n"+writer.Func(k.Name, f), append(funcs, f)
	}
	file, err := names.File("", body+writer.Tables())
	require.NoError(t, err, body)
	return string(file), funcs
}

func TestReadsLikeTheSource(t *testing.T) {
	got, _ := translate(t, `package empty

//lanes:kernel Filter
func filter(dst, src []int32, count int) (n int) {
	for i := range count {
		if x := src[i]; x > 0 {
			dst[n] = x
			n++
		} else if x == -1 {
			return -1
		}
	}
	return n
}

//lanes:kernel Halve
func halve(y, x []float32) {
	for i, v := range x {
		y[i] = v/2 + v*v
	}
}

//lanes:kernel Dot
func dot(a, b []int32) (sum int32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

//lanes:kernel Least
func least(x []float32, lo float32) float32 {
	for _, v := range x {
		lo = min(lo, v)
	}
	return lo
}

//lanes:kernel Truncate
func truncate(x float64) uint8 { return uint8(x) }

//lanes:kernel Square
func square(x float64) float64 { return x * x }
`)
	require.Contains(t, got, `
func Filter(dst []int32, src []int32, count int) int {
	n := 0
	for i := 0; i < count; i++ {
		x := src[i]
		if x > 0 {
			dst[n] = x
			n++
		} else if x == -1 {
			return -1
		}
	}
	return n
}

func Halve(y []float32, x []float32) {
	for i := 0; i < len(x); i++ {
		v := x[i]
		y[i] = float32(v/2) + float32(v*v)
	}
}

func Dot(a []int32, b []int32) int32 {
	sum := int32(0)
	i := 0
	for ; i < len(a)-3 && i < len(b)-3; i += 4 {
		sum2 := sum + a[i]*b[i]
		sum3 := sum2 + a[i+1]*b[i+1]
		sum4 := sum3 + a[i+2]*b[i+2]
		sum = sum4 + a[i+3]*b[i+3]
	}
	for ; i < len(a); i++ {
		x := a[i]
		sum += x * b[i]
	}
	return sum
}

func Least(x []float32, lo float32) float32 {
	lo2 := lo
	for i := 0; i < len(x); i++ {
		v := x[i]
		if !(lo2 < v) {
			lo2 = min(lo2, v)
		}
	}
	return lo2
}

func Truncate(x float64) uint8 {
	if x > -1 && x < 256 {
		return uint8(x)
	}
	return scalar.Convert[uint8](x)
}
`)
}

func TestRepeatsNoTermOfACondition(t *testing.T) {
	got, _ := translate(t, `package empty

import "`+gofile.Vec+`"

//lanes:kernel AnyLess
func anyLess(x, y, limit int32) bool { return vec.NewInt4(x, y, x, y).LessScalar(limit).Any() }
`)
	require.Contains(t, got, "return v || v2\n")
}
