// Package opt improves flat code without changing a bit of what it computes.
// This file lists its passes, for each place in the pipeline.
package opt

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
)

var (
	settling      = pass.Always("settle", settle)
	hoisting      = pass.Always("hoist", hoist)
	sharing       = pass.New("share", shareValues)
	addressing    = pass.Always("addresses", arrangeAddresses)
	tidying       = pass.Group("tidy", settling, hoisting)
	narrowing     = pass.New("narrow", narrow, tidying)
	straightening = pass.New("recurrences", straightenRecurrences, tidying)
	selecting     = pass.New("selected", carrySelected, settling).Repeated()
	extending     = pass.Always("extensions", extendAfterLoops)
	unrolling     = pass.New("unroll", func(f *ir.Func) bool { return unroll(f, unrolledTrips) }, settling).Repeated()
	flattening    = pass.New("ifconvert", func(f *ir.Func) bool { return flattenBranches(f) || mergeArms(f) }, settling).Repeated()
)

// Definition readies the body of a derived operation. It finds no idioms, which could lead back to that operation.
var Definition = pass.Group("simplify",
	pass.Always("rotate", Rotate), // first, as shared values would each need a Phi
	settling,
	unrolling,
	pass.New("locals", promoteLocals, settling),
	flattening,
).Needed()

// BeforeVectors brings loops into the few shapes that the vectoriser knows. It
// drops a check only if it can never fail or repeats an earlier one, since
// checks are how the vectoriser learns where it may load.
var BeforeVectors = pass.Group("canonical",
	Definition,
	pass.New("tables", tabulateLocals, settling),
	pass.New("guards", assumeGuards, settling),
	pass.New("counters", divideCounters, settling),
	pass.New("forward", forwardLanes, settling).Repeated(),
	pass.New("words", joinBytes, settling),
	hoisting,
	pass.New("signs", findSignTricks, settling),
	pass.New("channels", joinChannels, tidying),
	pass.New("directions", versionDirections, tidying),
	pass.New("strides", versionStrides, tidying),
	pass.New("peel", peelFirst, settling, flattening, hoisting).Repeated(),
	pass.New("unswitch", unswitch, tidying),
	pass.New("edges", compareOnEdges, settling),
	pass.New("infinities", splitInfiniteFolds, settling).Repeated(),
	straightening,
	selecting,
	pass.New("truncations", saturateTruncations, settling),
	narrowing,
	pass.New("assume", assumeSmall, narrowing, tidying),
	pass.Always("parts", expectWholeParts),
	sharing,
	extending,
).Needed()

// Specialised brings loops back into shape once a constant has taken the place of a count.
var Specialised = pass.Group("specialised", settling, unrolling, flattening, hoisting, narrowing, sharing).Needed()

// Promoted does for variables that have taken the place of memory what [BeforeVectors] has done for the others.
var Promoted = pass.Group("promoted", settling, flattening, hoisting, straightening, selecting, narrowing, sharing, extending).Needed()

// Rearranged brings a nest into shape that has been built anew. Hoisting brings together values that can be shared.
var Rearranged = pass.Group("rearranged", tidying, sharing).Needed()

// Unrolled makes the most of the constants that unrolling has brought out.
var Unrolled = pass.Group("unrolled", settling, pass.New("locals", promoteLocals, settling), flattening, hoisting, sharing).Needed()

// AfterVectors drops the checks that are left over, and trades operations for cheaper ones.
var AfterVectors = pass.Group("cleanup",
	pass.New("rebase", rebase, settling),
	pass.New("unrollvectors", func(f *ir.Func) bool { return unroll(f, vectorTrips) }, settling),
	pass.New("shuffles", sinkShuffles, settling),
	pass.New("conditions", applyConditions, settling),
	pass.New("narrowvectors", narrow, settling),
	pass.New("funnels", splitFunnels, settling),
)

// BeforeLegal overlaps iterations, and prepares addresses and promises for instruction selection.
func BeforeLegal(traits target.Traits) pass.Pass {
	return pass.Group("prepare",
		pass.Always("divisions", reduceDivisions),
		pass.Always("divider", func(f *ir.Func) {
			if traits.SlowDivider {
				relieveDivider(f)
			}
		}),
		pass.New("products", func(f *ir.Func) bool { return traits.ShortProducts && shortenProducts(f) }),
		tidying,
		pass.Always("pipeline", func(f *ir.Func) { pipeline(f, traits.VectorBytes) }),
		addressing,
		pass.Always("overflows", func(f *ir.Func) {
			if traits.OverflowsDown {
				branchOnOverflow(f)
			}
		}),
		pass.Always("inrange", markInRange),
		pass.Always("assumptions", dropAssumptions).Needed(),
	).Needed()
}

// Polish shares and hoists what legalising added. Legal code stays legal.
var Polish = pass.Group("polish", addressing, sharing, hoisting, sharing, pass.Always("sink", sink))

// AfterLegal runs [Polish].
func AfterLegal(f *ir.Func) { pass.Must(f, Polish) }

// Tidy simplifies freshly built code, and hoists what it can.
func Tidy(f *ir.Func) { pass.Must(f, tidying) }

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
