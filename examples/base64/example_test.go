package base64_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/base64"
)

func ExampleEncode() {
	text := make([]byte, 8)
	base64.Encode(text, []byte("lanes"))
	fmt.Println(string(text))
	// Output: bGFuZXM=
}
