// Loop is ../add without Lanes.
package main

import (
	"fmt"
	"os"
)

func main() {
	x := make([]float32, len(os.Args))
	for i := range x {
		x[i] += x[i]
	}
	fmt.Println(x)
}
