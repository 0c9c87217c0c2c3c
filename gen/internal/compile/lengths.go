package compile

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Most kernels take their time from one length. This file finds that length, and the value of it below which
// the source is faster than a call of assembly, so that generated Go can test for it.

// A Length is the argument that decides how long a function runs.
type Length struct {
	Expr  string         // as the Params spell it
	Least map[string]int // by target, the value from which a call pays
}

// greatestLeast bounds that value, so that a poor estimate costs little.
const greatestLeast = 256

// packedOverhead is the cycles of the tests before a loop that the vectoriser has not planned.
const packedOverhead = 16

// A workload is the loops of a function, whose counts all follow from one parameter.
type workload struct {
	param *ir.Value
	loop  *ir.Loop  // the first; any others run what it leaves, or about as long
	trips *ir.Value // of that loop
	nest  *ir.Nest
	dom   *ir.Dominators
}

// workloadOf returns that of flat code, or nil if it has none. It spoils f.
func workloadOf(f *ir.Func) *workload {
	w := &workload{nest: f.SimplifyLoops(), dom: f.Dominators()}
	for _, l := range slices.Backward(w.nest.All) {
		if l.Parent != nil {
			continue
		}
		r := region.New(l, l.Blocks, w.nest, w.dom)
		r.ShapeCounters()
		if r.FindShapes(); !r.Counted() || !w.followsFromParam(l.Latch().Controls[0], map[*ir.Value]bool{}) {
			return nil
		}
		if w.loop == nil && r.IsArithmetic(l.Latch().Controls[0]) {
			tally := r.TallyAhead(ir.At(l.Preheader()))
			trips, _ := tally.Trips()
			w.loop, w.trips = l, tally.B.Op(ir.Select, tally.Valid, trips, tally.B.Int(trips.Type, 0))
		} else if _, isConstant := facts.ConstantTrips(l, math.MaxInt16); w.loop == nil || isConstant {
			return nil
		}
	}
	if w.param == nil || w.param.Kind().Size() < 4 || !w.param.Kind().IsInteger() {
		return nil
	}
	return w
}

// followsFromParam reports whether v needs nothing but constants and one parameter, which it notes.
func (w *workload) followsFromParam(v *ir.Value, seen map[*ir.Value]bool) bool {
	switch {
	case seen[v]:
		return true
	case v.Op == ir.Param && w.param == nil:
		w.param = v
	case v.Op == ir.Param:
		return v.Int == w.param.Int
	}
	seen[v] = true
	return !v.Op.Is(ir.Reads) && !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !w.followsFromParam(arg, seen) })
}

// tripsAt is the iterations of the first loop for a value of the parameter, or -1 if that cannot be told.
func (w *workload) tripsAt(length int) int64 {
	b, built := ir.At(new(ir.Func).NewBlock()), map[*ir.Value]*ir.Value{}
	var at func(v *ir.Value) *ir.Value
	at = func(v *ir.Value) *ir.Value {
		switch {
		case built[v] != nil:
		case v.Op == ir.Param:
			built[v] = b.Int(v.Type, int64(length))
		case v.Op == ir.Phi:
			built[v] = b.Typed(ir.Param, v.Type)
		default:
			built[v] = region.Replay(b, v, at)
		}
		return built[v]
	}
	if trips, isConst := at(w.trips).ConstInt(); isConst {
		return trips
	}
	return -1
}

// least is the value of the parameter from which a call pays on a target, where the loops have these outcomes. It is 0 if unknown.
func (w *workload) least(traits target.Traits, outcomes []vectorize.Outcome) int {
	for _, o := range outcomes {
		isLong := func(length int) bool { return w.tripsAt(length) >= int64(o.LeastTrips) }
		if o.LeastTrips > 0 && isLong(math.MaxInt16) && !slices.ContainsFunc(outcomes, func(other vectorize.Outcome) bool { return other.Demanded }) {
			return sort.Search(greatestLeast, isLong)
		}
	}
	if traits.MaskRegisters {
		return 0 // One masked pass runs a short loop, about as fast as Go does.
	}
	overhead := math.Inf(1)
	for _, o := range outcomes {
		if o.Demanded {
			return 0
		} else if o.Overhead > 0 {
			overhead = min(overhead, o.Overhead)
		}
	}
	if math.IsInf(overhead, 1) {
		overhead = packedOverhead
	}
	var cycles float64
	for _, l := range w.nest.All {
		iteration, known := plan.SourceCycles(l, w.nest, w.dom, traits)
		if !known {
			return 0
		} else if l == w.loop {
			cycles = iteration
		}
	}
	pays := func(length int) bool { return float64(w.tripsAt(length))*cycles >= plan.CallCycles(traits)+overhead }
	if w.tripsAt(1) < 0 || pays(1) || !pays(math.MaxInt16) {
		return 0 // It does not grow with the parameter.
	}
	return sort.Search(greatestLeast, pays)
}

// orderTest is a Go condition without which every sum has too few terms for the fixed order to differ from the source's, or else "".
func (w *workload) orderTest(f *ir.Func) string {
	isLength := slices.ContainsFunc(f.Params, func(p ir.Parameter) bool { return p.Len != 0 && p.Len == w.param.Int })
	if !isLength || len(w.nest.All) > 1 {
		return ""
	}
	for length := range ir.ShortBlock {
		if trips := w.tripsAt(length); trips < 0 || trips >= ir.ShortBlock || trips == 0 && length > 0 {
			return ""
		}
	}
	return fmt.Sprintf("%s >= %d", f.Params[w.param.Int].Expr, ir.ShortBlock)
}
