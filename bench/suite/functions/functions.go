// Package functions holds a case for every slice function and element type,
// with a plain loop and each peer that has the operation.
package functions

import (
	"fmt"
	"sync"

	"github.com/lanes/lanes/bench/internal/trial"
)

// Cases returns the cases in the order of the intrinsic table.
var Cases = sync.OnceValue(func() []trial.Case {
	all := cases()
	for i, c := range all {
		all[i] = c.With(peers[c.Op+" "+c.Type]...)
	}
	return all
})

// Find returns the case for a function, such as AddScalar on float32.
func Find(op, elem string) trial.Case {
	for _, c := range Cases() {
		if c.Op == op && c.Type == elem {
			return c
		}
	}
	panic("no slice function " + op + " on " + elem)
}

func nameOf[T any]() string { return fmt.Sprintf("%T", *new(T)) }

// sink keeps allocations alive.
var sink any

// ints widens indices for a peer that takes only []int.
func ints(indices []int32) []int {
	wide := make([]int, len(indices))
	for i, index := range indices {
		wide[i] = int(index)
	}
	return wide
}
