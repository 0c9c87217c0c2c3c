package hex_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/hex"
)

func ExampleEncode() {
	text := make([]byte, 6)
	hex.Encode(text, []byte{0xc0, 0xff, 0xee})
	fmt.Println(string(text))
	// Output: c0ffee
}
