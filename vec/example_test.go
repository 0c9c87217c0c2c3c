package vec_test

import (
	"fmt"

	"github.com/lanes/lanes/vec"
)

func Example() {
	a, b := vec.NewFloat4(1, 2, 3, 4), vec.BroadcastFloat4(10)
	fmt.Println(a.Mul(b).AddScalar(1))
	fmt.Println(a.ScalarSub(10), a.Dot(b))
	// Output:
	// Float4{ 11, 21, 31, 41 }
	// Float4{ 9, 8, 7, 6 } 100
}

func ExampleInt4_IfElse() {
	a := vec.NewInt4(3, -1, 4, -5)
	positive := a.GreaterScalar(0)
	fmt.Println(a.IfElse(positive, vec.Int4{}), a.Compress(positive), positive.Count())
	// Output: Int4{ 3, 0, 4, 0 } Int4{ 3, 4, 0, 0 } 2
}

func ExampleViewFloat3() {
	coordinates := []float32{3, 4, 0, 0, 0, 1e30}
	points := vec.ViewFloat3(coordinates)
	for i, p := range points {
		points[i] = p.Normalize()
	}
	fmt.Println(coordinates)
	// Output: [0.6 0.8 0 0 0 1]
}

func ExampleUChar4_Lookup() {
	digits := vec.LoadUChar16([]byte("0123456789abcdef"))
	fmt.Printf("%s\n", vec.NewUChar4(12, 10, 15, 14).Lookup(digits).Array())
	// Output: cafe
}
