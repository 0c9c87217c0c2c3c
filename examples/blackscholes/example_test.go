package blackscholes_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/blackscholes"
)

// The textbook case: a year's options at the money, at 5% interest and 20% volatility.
func ExamplePrice() {
	calls, puts := make([]float32, 1), make([]float32, 1)
	blackscholes.Price(calls, puts, []float32{100}, []float32{100}, []float32{1}, 0.05, 0.2)
	fmt.Printf("call %.3f, put %.3f\n", calls[0], puts[0])
	// Output: call 10.451, put 5.574
}
