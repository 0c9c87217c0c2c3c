package matmul_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/matmul"
)

func ExampleAddProduct() {
	c := make([]float32, 4)
	matmul.AddProduct(c, []float32{1, 2, 3, 4}, []float32{5, 6, 7, 8}, 2, 2, 2)
	fmt.Println(c)
	// Output: [19 22 43 50]
}
