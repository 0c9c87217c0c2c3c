// Package other has functions that cannot be inlined.
package other

var calls int

func Count() int {
	calls++
	return calls
}

func Cached(i int) int { return lookUp(i) }

func lookUp(i int) int { return map[int]int{}[i] }
