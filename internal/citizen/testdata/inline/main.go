// Inline calls the functions that have the largest wrappers.
package main

import (
	"os"

	"github.com/lanes/lanes"
)

func main() {
	x, k := make([]float32, len(os.Args)), make([]int8, len(os.Args))
	lanes.Lerp(x, x, x, x)
	lanes.SinCos(x, make([]float32, len(x)), x)
	lanes.Clamp(k, k, k, k)
	lanes.MulHighAdd(k, k, k, k)
	lanes.ScalarDiv(x, lanes.ReduceMax(x), x)
}
