package array_test

import (
	"encoding/json"
	"fmt"

	"github.com/lanes/lanes/array"
)

func Example() {
	src := array.Of(-2.8, 2.8, -1)
	var v array.Vector[float64]
	fmt.Println(v.FloorOf(src).AddScalar(1))
	fmt.Println(v.Mul(&v).Sum())
	// Output:
	// [-2 3 0]
	// 13
}

func Example_complex() {
	z := array.OfComplex128(-4, 3+4i)
	fmt.Println(z.Sqrt())

	v := array.Of(10.0, 100)
	fmt.Println(v.Mul(z), v.IsComplex())
	// Output:
	// [(0+2i) (2+1i)]
	// [(0+20i) (200+100i)] true
}

func ExampleVector_Range() {
	v := array.Of[float32](1, 4, 9, 16, 25)
	v.Range(1, 4).Sub(v.Range(0, 4)) // The source is read first.
	fmt.Println(v, v.Range(0, 3).Sum())

	defer func() { fmt.Println(recover()) }()
	v.Range(3, 4).Neg()
	// Output:
	// [1 3 5 7 9] 9
	// array.Range: a range of length 4 at index 3 does not fit a vector of length 5
}

func ExampleWrap() {
	samples := []float32{-3, 0.5, 2}
	array.Wrap(samples).ClampScalar(-1, 1)
	fmt.Println(samples)
	// Output: [-1 0.5 1]
}

func ExampleVector_RealOf() {
	spectrum := array.OfComplex64(3+4i, -2i)
	fmt.Println(spectrum.Abs())
	fmt.Println(spectrum.Real().ReduceMax())
	// Output:
	// [(5+0i) (2+0i)]
	// 5
}

func ExampleVector_MarshalJSON() {
	text, err := json.Marshal([]*array.Vector[float32]{array.Of[float32](1, 2), array.OfComplex64(1+3i, 2+4i)})
	fmt.Println(string(text), err)
	// Output: [[1,2],{"real":[1,2],"imag":[3,4]}] <nil>
}
