// Package refused holds kernels that the front end refuses. Each comment that
// starts with "want" has part of the reason for its line.
package refused

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"

	"github.com/lanes/lanes/gen/internal/front/testdata/refused/other"
	"github.com/lanes/lanes/vec"
)

//lanes:kernel Allocates
func allocates(x []int, s string, b []byte) {
	x[0] = len(make([]int, len(x))) // want cannot allocate: pass in a slice
	x[1] = len(append(x, 1))        // want write dst[n] = x; n++
	x[2] = len(s + s)               // want cannot allocate
	x[3] = len(string(b))           // want this conversion allocates
	[]byte(s)[0] = 1                // want this conversion allocates
}

//lanes:kernel Parameters
func parameters(
	m map[int]int, // want cannot use a map
	c chan int, // want cannot use channels
	f func(), // want only functions that are known
	e error, // want cannot use an interface
	z complex64, // want complex numbers
	p unsafe.Pointer, // want cannot use unsafe.Pointer
) []int { // want cannot return []int
	f()
	return nil
}

//lanes:kernel Failing
func failing() error { // want return a bool or a code
	return nil
}

//lanes:kernel Statements
func statements(x []int, s string) {
	defer clear(x)        // want cannot defer
	go clear(x)           // want goroutines
	for _, r := range s { // want for i := range len(s)
		x[0] += int(r)
	}
	if s == "a" { // want cannot compare strings
		panic(len(s)) // want only with a constant string
	}
	println() // want cannot call println
}

//lanes:kernel Calls
func calls(x []float64, n []int, m vec.Mask4) {
	x[0] = math.Exp(x[0])                        // want use scalar.Exp
	x[1] = math.Gamma(x[1])                      // want cannot call math.Gamma
	fmt.Println(x[2])                            // want cannot call fmt.Println
	n[0] = other.Count()                         // want cannot inline other.Count: generated code cannot reach the variable other.calls
	n[1] = other.Cached(n[1])                    // want cannot inline other.Cached: a kernel cannot use a map
	n[2] = len(m.String())                       // want cannot call vec.Mask4.String
	n[3] = int(m.Set)                            // want use its Bits method
	n[4] = int(bits.Rem64(1, 2, uint64(len(x)))) // want cannot call bits.Rem64
	n[5] = factorial(n[5])
	n[6] = width()
}

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // want factorial is recursive
}

func width() int { return bits.UintSize } // want UintSize differs from machine to machine

//lanes:kernel Chosen
func chosen(x []float64, up bool) {
	f := math.Floor // want only functions that are known
	if up {
		f = math.Ceil
	}
	x[0] = f(x[0])
}

//lanes:kernel Pointers
func pointers(rows [][]int, a, b []int, i int) {
	rows[0] = a            // want cannot store a slice
	both := [2][]int{a, b} // want a local [2][]int holds more than numbers
	clear(both[i:][0])
	var huge [1 << 20]int // want more than 256 KiB
	huge[i] = 1
}

//lanes:kernel Outlives
func outlives(x []int) {
	last := x
	for i := range x {
		var next [4]int // want still pointed to in the next turn
		next[i&3] = last[0]
		last = next[:]
	}
}

//lanes:kernel KeepsCounter
func keepsCounter(x []int) int {
	p := &x[0]
	for i := 0; i < len(x); i++ { // want the address of the loop variable i
		x[i], p = *p, &i
	}
	return *p
}

//lanes:kernel Irreducible
func irreducible(n int) int { // want a goto jumps into the middle of a loop
	if n > 9 {
		goto second
	}
first:
	n /= 2
second:
	if n--; n > 0 {
		goto first
	}
	return n
}

//lanes:kernel Huge
func huge(x int) int { // want huge has more than 50000 operations
	tenfold := func(f func(int) int) func(int) int {
		return func(x int) int { return f(f(f(f(f(f(f(f(f(f(x)))))))))) }
	}
	return tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(func(x int) int { return x*x + 1 })))))))))(x)
}
