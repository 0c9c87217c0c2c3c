// Package refused holds code that the front end leaves to Go. Each comment that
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
	x[0] = len(make([]int, len(x))) // want it allocates
	x[1] = len(append(x, 1))        // want it appends
	x[2] = len(s + s)               // want it allocates
	x[3] = len(string(b))           // want to or from a string
	[]byte(s)[0] = 1                // want to or from a string
}

//lanes:kernel Parameters
func parameters(m map[int]int, c chan int, f func(), e error, n uintptr) []int { // want it returns []int
	m[0] = 1      // want it uses a map
	c <- 1        // want it uses a channel
	f()           // want chosen at run time
	_ = e.Error() // want it uses an interface
	p := unsafe.Pointer(&n)
	n = uintptr(p) & 7 // want an address as a number
	return nil
}

//lanes:kernel Failing
func failing() error { // want it returns error
	return nil
}

//lanes:kernel Statements
func statements(x []int, s string) {
	defer clear(x)        // want defers a call
	go clear(x)           // want starts a goroutine
	for _, r := range s { // want the runes of a string
		x[0] += int(r)
	}
	if s == s[1:] { // want compares strings
		panic(len(s)) // want other than a constant string
	}
	println() // want it calls println
}

//lanes:kernel Calls
func calls(x []float64, n []int, m vec.Mask4) {
	x[0] = math.Exp(x[0])                        // want add the word approx
	x[1] = math.Gamma(x[1])                      // want it calls math.Gamma
	fmt.Println(x[2])                            // want it calls fmt.Println
	n[0] = other.Count()                         // want other.Count cannot be inlined: it uses the variable other.calls
	n[1] = other.Cached(n[1])                    // want other.Cached cannot be inlined: it uses a map
	n[2] = len(m.String())                       // want it calls vec.Mask4.String
	n[3] = int(m.Set)                            // want use its Bits method
	n[4] = int(bits.Rem64(1, 2, uint64(len(x)))) // want it calls bits.Rem64
	n[5] = factorial(n[5])
}

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // want factorial, which is recursive
}

//lanes:kernel Chosen
func chosen(x []float64, up bool) {
	f := math.Floor // want chosen at run time
	if up {
		f = math.Ceil
	}
	x[0] = f(x[0])
}

//lanes:kernel Pointers
func pointers(rows [][]int, a, b []int, i int) {
	rows[0] = a            // want it stores a slice
	both := [2][]int{a, b} // want a local [2][]int, which holds more than numbers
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
func huge(x int) int { // want Huge has more than 50000 operations
	tenfold := func(f func(int) int) func(int) int {
		return func(x int) int { return f(f(f(f(f(f(f(f(f(f(x)))))))))) }
	}
	return tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(tenfold(func(x int) int { return x*x + 1 })))))))))(x)
}
