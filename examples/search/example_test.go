package search_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/search"
)

func ExampleNeedsEscape() {
	fmt.Println(search.NeedsEscape([]byte(`nothing to escape, until a "quote"`)))
	fmt.Println(search.NeedsEscape([]byte("plain")))
	// Output:
	// 27
	// -1
}
