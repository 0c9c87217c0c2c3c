package recipe

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
	"github.com/lanes/lanes/gen/internal/vectorize/widen"
)

// A chain is the true recurrences of a loop, such as "y = y*k + f(x[i])". Scalar code works them out
// for one lane after another, in the source's order. What they take and what reads them is vector code.
type chain struct {
	base
	*links
}

// links is what the recurrences of a chain share.
type links struct {
	variables []*legality.Recurrence
	steps     []*ir.Value        // from their Phis to their next values, in order
	holds     map[*ir.Value]bool // the Phis and the steps
	follows   map[*ir.Value]bool // all that depends on the Phis
	read      map[*ir.Value]bool // what vector code reads of the chain
	turn      *ir.Value          // the step at which a pass builds them all
}

// longestChain bounds the steps, as each is built once for every lane.
const longestChain = 24

// matchChain takes c together with all the recurrences that still have no recipe.
func matchChain(a *legality.Analysis, c *legality.Recurrence) bool {
	if !a.MayGuess() || len(a.Loop.Children) > 0 || slices.ContainsFunc(slices.Collect(a.Values), (*ir.Value).HasVectors) {
		return false
	}
	s := traceLinks(a)
	if len(s.steps) > longestChain || !s.isArithmetic(a) {
		return false
	}
	totals := s.keptTotals(a)
	if !s.findTurn(a, totals) {
		return false
	}
	a.Chain, a.Totals = c.Obstacle(), append(a.Totals, totals...)
	for _, d := range s.variables {
		d.Members = map[*ir.Value]bool{d.Phi: true}
		use(d, chain{base{d}, s}, legality.Properties{Kind: "chain", Description: "scalar code for " + d.Name(), OutOfTurn: true, Chained: true})
	}
	for _, v := range s.steps {
		c.Members[v] = true
	}
	return true
}

func traceLinks(a *legality.Analysis) *links {
	s := &links{holds: map[*ir.Value]bool{}, follows: map[*ir.Value]bool{}, read: map[*ir.Value]bool{}}
	feeds := map[*ir.Value]bool{}
	for _, c := range a.Recurrences {
		if c.Recipe == nil {
			s.variables, s.holds[c.Phi], feeds[c.Next()] = append(s.variables, c), true, true
			for v := range a.Uses.Dependents(c.Phi) {
				s.follows[v] = true
			}
		}
	}
	for _, v := range slices.Backward(slices.Collect(a.Values)) {
		if feeds[v] && s.follows[v] && !s.holds[v] {
			s.steps, s.holds[v] = append(s.steps, v), true
			for _, arg := range v.Args {
				feeds[arg] = true
			}
		}
	}
	slices.Reverse(s.steps)
	return s
}

// isArithmetic reports whether every iteration runs all the steps, and none of them can fail.
func (s *links) isArithmetic(a *legality.Analysis) bool {
	isOpen := func(c *legality.Recurrence) bool { return !s.holds[c.Next()] || c.Phi.Kind() == ir.Ptr }
	return !slices.ContainsFunc(s.variables, isOpen) && !slices.ContainsFunc(s.steps, func(v *ir.Value) bool {
		return !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast || v.MayTrap() || v.IsDerived() || v.Kind() == ir.Ptr || !a.Unconditional(v.Block)
	})
}

// keptTotals is the stores that keep a copy of the only variable in one place.
func (s *links) keptTotals(a *legality.Analysis) []*ir.Value {
	return slices.DeleteFunc(slices.Clone(a.Uses.Users[s.variables[0].Next()]), func(v *ir.Value) bool {
		return len(s.variables) > 1 || v.Op != ir.Store || !a.Unconditional(v.Block) || a.Holds(v.Args[0].Block)
	})
}

// findTurn finds the last step before anything reads the chain, and reports whether all that the chain takes is known by then.
func (s *links) findTurn(a *legality.Analysis, totals []*ir.Value) bool {
	isRead := false
	for v := range a.Values {
		switch {
		case s.holds[v] && len(a.Uses.Controls[v]) > 0:
			return false
		case v.Op == ir.Phi && v.Block == a.Loop.Header, slices.Contains(totals, v):
		case s.holds[v]:
			s.turn = terse.If(isRead, s.turn, v)
		default:
			for _, arg := range v.Args {
				s.read[arg], isRead = s.holds[arg], isRead || s.holds[arg]
			}
		}
	}
	var isLate func(v *ir.Value, depth int) bool
	isLate = func(v *ir.Value, depth int) bool {
		switch {
		case !a.Holds(v.Block) || s.holds[v]:
			return false
		case a.Before(v, s.turn):
			return a.RecurrenceOf(v) != nil // Its recipe may not be ready before the first step that reads it.
		}
		return depth == 0 || !isPlain(a, v) || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isLate(arg, depth-1) })
	}
	return s.turn != nil && !slices.ContainsFunc(s.steps, func(v *ir.Value) bool {
		return a.Before(s.turn, v) && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isLate(arg, earlyDepth) })
	})
}

// earlyDepth bounds the operations that are built out of turn for a chain.
const earlyDepth = 4

// Check keeps the chain from recipes that would need it early, and from guesses, which only vector code tests.
func (r chain) Check(a *legality.Analysis) error {
	isUntested := func(v *ir.Value) bool { return a.Guesses[v] && (r.holds[v] || a.Before(r.turn, v) && !r.follows[v]) }
	suits := func(c *legality.Recurrence) bool {
		return c.Chained || c.Reduces || !c.Unchanged && !c.LaneByLane && !r.follows[c.Next()]
	}
	if !a.All(suits) || slices.ContainsFunc(slices.Collect(a.Values), isUntested) {
		return r.Obstacle()
	}
	return nil
}

// Instructions counts the step for each lane, and the moves of lanes out of vectors and back.
func (r chain) Instructions(p *plan.Plan, v *ir.Value) int {
	// Lanes of masks and of integers lie far from the registers of scalar code.
	move := func(x *ir.Value) int { return terse.If(x.Kind().IsFloat(), 1, terse.If(x.Kind() == ir.Bool, 4, 2)) }
	n := terse.If(r.read[v], move(v), 0)
	if v.Op != ir.Phi {
		n += facts.Cost(v)
		for _, arg := range v.Args {
			if !r.holds[arg] && !p.Shapes[arg].Uniform() {
				n += move(arg)
			}
		}
	}
	return n * p.Traits.VectorBytes / max(v.Type.Size(), p.LaneSize())
}

func (r chain) Latency(p *plan.Plan) float64 { return plan.ChainLatency(p.Values, r.Phi, r.Next()) }

// groupBytes is the widest vector in which every target reaches a lane at once.
const groupBytes = 16

func (r chain) Build(it *widen.Pass, v *ir.Value) {
	if v != r.turn {
		return
	}
	b, inputs, lanes := it.B, map[*ir.Value]*ir.Value{}, map[*ir.Value][]*ir.Value{}
	operand := func(x *ir.Value, lane int) *ir.Value {
		switch {
		case r.holds[x]:
			return lanes[x][lane]
		case !it.Holds(x.Block):
			return x
		case inputs[x] == nil:
			inputs[x] = ahead(it, x)
		}
		group := min(it.Lanes, groupBytes/x.Type.Size())
		return b.Extract(b.Slice(inputs[x], lane/group*group, (lane/group+1)*group), lane%group)
	}
	for _, c := range r.variables {
		lanes[c.Phi] = []*ir.Value{b.Get(it.Skeleton.State[c])}
	}
	for lane := range it.Lanes {
		for _, step := range r.steps {
			args := terse.Map(step.Args, func(arg *ir.Value) *ir.Value { return operand(arg, lane) })
			lanes[step] = append(lanes[step], b.Emit(step.Op, step.Type, step.Aux, args...))
		}
		for _, c := range r.variables {
			lanes[c.Phi] = append(lanes[c.Phi], lanes[c.Next()][lane])
		}
	}
	// A reader may look through a step to its operands, so each gets a vector. Most are dropped again.
	for _, c := range r.variables {
		b.Set(it.Draft(it.Skeleton.State[c]), lanes[c.Phi][it.Lanes])
		it.Vectors[c.Phi] = vectorOf(b, lanes[c.Phi][:it.Lanes])
	}
	for _, step := range r.steps {
		it.Vectors[step] = vectorOf(b, lanes[step])
	}
}

// vectorOf is the vector that has the scalars as its lanes.
func vectorOf(b *ir.Builder, scalars []*ir.Value) *ir.Value {
	var parts []*ir.Value
	for group := range slices.Chunk(scalars, groupBytes/scalars[0].Type.Size()) {
		part := b.Splat(group[0], len(group))
		for lane, x := range group[1:] {
			part = b.Insert(part, lane+1, x)
		}
		parts = append(parts, part)
	}
	return b.Concat(parts...)
}
