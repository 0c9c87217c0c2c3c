// Package functions holds a case for every slice function and element type,
// with a plain loop and each peer that has the operation.
package functions

import (
	"slices"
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

// Beside returns the case of a slice function, such as AddScalar on float32,
// for another way to do its work. It keeps the plain loop and the function itself.
func Beside(op, elem string, entrants []trial.Entrant) trial.Case {
	all := Cases()
	c := all[slices.IndexFunc(all, func(c trial.Case) bool { return c.Op == op && c.Type == elem })].Only(trial.Ours, trial.Plain)
	c.Entrants[0].Role = trial.Slice
	c.Entrants = slices.Concat(entrants, c.Entrants)
	return c
}

// Sink takes the result of an allocation, so that the Go compiler cannot drop it.
var Sink any

// ints widens indices for a peer that takes only []int.
func ints(indices []int32) []int {
	wide := make([]int, len(indices))
	for i, index := range indices {
		wide[i] = int(index)
	}
	return wide
}
