package scalar_test

import (
	"fmt"

	"github.com/lanes/lanes/scalar"
)

func ExampleAddSaturated() {
	fmt.Println(scalar.AddSaturated[uint8](200, 100))
	// Output: 255
}

func ExampleConvert() {
	fmt.Println(scalar.Convert[int32](3e9), scalar.Convert[int32](-1.9), scalar.Convert[uint8](int32(300)))
	// Output: 2147483647 -1 44
}

func ExampleMulAdd() {
	a, c := float32(4097), float32(-16785408)
	fmt.Println(float32(a*a)+c, scalar.MulAdd(a, a, c))
	// Output: 0 1
}
