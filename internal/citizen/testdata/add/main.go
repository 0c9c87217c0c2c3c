// Add calls one function of Lanes.
package main

import (
	"fmt"
	"os"

	"github.com/lanes/lanes"
)

func main() {
	x := make([]float32, len(os.Args))
	lanes.Add(x, x, x)
	fmt.Println(x)
}
