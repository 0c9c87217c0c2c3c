package utf8_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/utf8"
)

func ExampleValid() {
	fmt.Println(utf8.Valid([]byte("größe")), utf8.Valid([]byte("gr\xf6\xdfe")))
	// Output: true false
}
