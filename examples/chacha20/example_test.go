package chacha20_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/chacha20"
)

func ExampleXOR() {
	key, nonce, text := [32]byte{1}, [12]byte{2}, []byte("at dawn")
	chacha20.XOR(text, text, &key, &nonce, 0)
	fmt.Println(string(text) == "at dawn")
	chacha20.XOR(text, text, &key, &nonce, 0)
	fmt.Println(string(text))
	// Output:
	// false
	// at dawn
}
