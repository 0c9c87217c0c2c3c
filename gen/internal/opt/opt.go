// Package opt improves flat code without changing a bit of what it computes.
// Each exported function is a list of passes, for one place in the pipeline.
package opt

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// BeforeVectors brings loops into the few shapes that the vectoriser knows. It
// drops a check only if it can never fail or repeats an earlier one, since
// checks are how the vectoriser learns where it may load.
func BeforeVectors(f *ir.Func) {
	Definition(f)
	if divided := divideCounters(f); joinBytes(f) || divided {
		settle(f)
	}
	hoist(f)
	if peelFirst(f) {
		settle(f)
		flattenAll(f)
		hoist(f)
	}
	if unswitch(f) {
		Tidy(f)
	}
	if compareOnEdges(f) {
		settle(f)
	}
	if straightenRecurrences(f) {
		Tidy(f)
	}
	for carryElements(f) {
		settle(f)
	}
	if narrow(f) {
		Tidy(f)
	}
	if assumeSmall(f) {
		Tidy(f)
	}
	expectWholeParts(f)
	shareValues(f)
	extendAfterLoops(f)
}

// Definition readies the body of a derived operation. It finds no idioms, which could lead back to that operation.
func Definition(f *ir.Func) {
	Rotate(f) // first, as shared values would each need a Phi
	settle(f)
	for unroll(f, unrolledTrips) {
		settle(f)
	}
	if promoteLocals(f) {
		settle(f)
	}
	flattenAll(f)
}

func flattenAll(f *ir.Func) {
	for flattenBranches(f) || mergeArms(f) {
		settle(f)
	}
}

// Tidy simplifies freshly built code, and hoists what it can.
func Tidy(f *ir.Func) {
	settle(f)
	hoist(f)
}

// AfterVectors drops the checks that are left over, and trades operations for cheaper ones.
func AfterVectors(f *ir.Func) {
	if unroll(f, vectorTrips) {
		settle(f)
	}
	if sinkShuffles(f) {
		settle(f)
	}
	if applyConditions(f) {
		settle(f)
	}
	if narrow(f) {
		settle(f)
	}
}

// BeforeLegal overlaps iterations, and prepares addresses and promises for instruction selection.
func BeforeLegal(f *ir.Func, traits target.Traits) {
	reduceDivisions(f)
	if traits.SlowDivider {
		relieveDivider(f)
	}
	Tidy(f)
	pipeline(f, traits.VectorBytes)
	arrangeAddresses(f)
	markInRange(f)
}

// AfterLegal shares and hoists what legalising added. Legal code stays legal.
func AfterLegal(f *ir.Func) {
	arrangeAddresses(f)
	shareValues(f)
	hoist(f)
	shareValues(f)
	sink(f)
}

// settleRounds bounds the rounds of settle, so that time stays linear.
const settleRounds = 6

// settle simplifies and shares values until little is left to gain.
func settle(f *ir.Func) {
	for range settleRounds {
		simpler := simplify(f)
		if !shareValues(f) && !simpler {
			return
		}
	}
}
