package filter_test

import (
	"fmt"

	"github.com/lanes/lanes/examples/filter"
)

func ExampleBetween() {
	ages := []int32{12, 34, 71, 18, 65, 40, 9, 66, 20}
	rows := make([]int32, len(ages))
	n := filter.Between(rows, ages, 18, 65)
	fmt.Println(rows[:n])
	// Output: [1 3 4 5 8]
}
