package backend_test

import (
	"fmt"

	"github.com/lanes/lanes/backend"
)

func ExampleActive() {
	fmt.Println("Lanes runs on", backend.Active())
}

func ExampleSupported() {
	fmt.Println("every machine has", backend.Supported()[0])
	// Output: every machine has generic
}
