package plan

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A short loop is faster in Go than a call of assembly is. This file estimates from what work the call pays. It takes
// the branches of the source to be predicted, since the kernel should not lose on data that suits the source best.

const (
	predictedBranch = 0.5
	// failedTries is the cycles that it takes to find that a guess does not suit the data, and to return to Go.
	failedTries = 100
)

// predicting is the model for data on which no branch is mispredicted.
func (m *model) predicting() *model {
	predicted := newModel(m.traits, m.nest, m.dom, m.short)
	predicted.branch = predictedBranch
	return predicted
}

// CallCycles is what a call of assembly costs on a target.
func CallCycles(traits target.Traits) float64 { return machines[traits.Name].call }

// Overhead is the cycles of a short run of vector code. Without a masked tail, that has about two passes.
func (p *Plan) Overhead() float64 {
	return p.Estimate.setup + p.Estimate.vector*float64(terse.If(p.MasksTail(), 1, 2)*p.Lanes)
}

// SourceCycles estimates an iteration of l in Go. It reports false if that depends on the count of an inner loop.
func SourceCycles(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators, traits target.Traits) (cycles float64, known bool) {
	isOpen := func(inner *ir.Loop) bool {
		_, isConstant := facts.ConstantTrips(inner, outermostTrips)
		return inner != l && l.Contains(inner.Header) && !isConstant
	}
	return newModel(traits, nest, dom, nil).predicting().scalarIteration(l), !slices.ContainsFunc(nest.All, isOpen)
}

// WorthFrom is the iterations from which Go should call a loop that can be resumed. Where a variable is
// guessed to keep its value, failing must cost little beside the whole loop, as short runs mostly do fail.
func (p *Plan) WorthFrom() int {
	cycles := 2*CallCycles(p.Traits) + p.Overhead() // Such a call has more arguments and results than most.
	if p.guessesInvariant() {
		cycles = 4 * failedTries
	}
	return min(int(math.Ceil(cycles/p.Estimate.predicted)), 4*longestBreakEven)
}
