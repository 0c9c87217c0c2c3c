package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Bounds on the nests that are looked at.
const (
	mostLevels = 4
	mostValues = 160
)

// nest is loops, each directly within the one before, whose counts are known before
// the first starts. If its premises hold, it follows one path, which has one store.
type nest struct {
	levels []level
	store  *access
	loads  []*access
	// carried is the Phis of the innermost loop that are no counters. The store then follows that loop.
	carried []*ir.Value

	// The premises.
	truths   []*ir.Value // conditions from before the nest
	naturals []affine    // sums that must be neither negative nor huge in any iteration

	forms map[*ir.Value]*affine   // nil for a value that has none
	joins map[*ir.Value]*ir.Value // what each Phi outside the headers is on the path
}

// level is one loop of a nest.
type level struct {
	*ir.Loop
	count polynomial
}

// access is a Load or the Store.
type access struct {
	*ir.Value
	root   *ir.Value
	offset affine
	size   int64
	level  int
}

// recognise describes the nest that starts at outer, or returns nil if it is of another kind.
func recognise(outer *ir.Loop, dom *ir.Dominators) *nest {
	n := &nest{forms: map[*ir.Value]*affine{}, joins: map[*ir.Value]*ir.Value{}}
	for l := outer; ; l = l.Children[0] {
		if h := l.Header; len(l.Children) > 1 || len(n.levels) == mostLevels || h.Vectorize || h.Unlikely || h.Spare {
			return nil
		}
		if n.levels = append(n.levels, level{Loop: l}); len(l.Children) == 0 {
			break
		}
	}
	if len(n.levels) < 2 || len(slices.Collect(outer.Values)) > mostValues || n.follow(0, dom) == nil || n.store == nil || n.hasResults() {
		return nil
	}
	if n.store.level != n.innermost()-min(len(n.carried), 1) {
		return nil
	}
	return n
}

func (n *nest) innermost() int { return len(n.levels) - 1 }

func (n *nest) holds(v *ir.Value) bool { return n.levels[0].Contains(v.Block) }

// hasResults reports whether later code uses a value of the nest.
func (n *nest) hasResults() bool {
	for _, b := range n.levels[0].Header.Func.Blocks {
		usesNest := func(v *ir.Value) bool { return slices.ContainsFunc(v.Args, n.holds) }
		if !n.levels[0].Contains(b) && (slices.ContainsFunc(b.Controls, n.holds) || slices.ContainsFunc(b.Values, usesNest)) {
			return true
		}
	}
	return false
}

// follow takes in the path through one loop, on which each inner loop runs. It returns the block after it, or nil.
func (n *nest) follow(depth int, dom *ir.Dominators) *ir.Block {
	l := n.levels[depth]
	if !n.takeCounters(depth) {
		return nil
	}
	for b := l.Header; ; {
		if slices.ContainsFunc(b.Body(), func(v *ir.Value) bool { return !n.take(v, depth) }) {
			return nil
		}
		if b == l.Latch() {
			if !n.takeCount(depth) {
				return nil
			}
			return b.Succs[1]
		}
		from, next := b, b.Succs[0]
		if b.Exit == ir.Branch {
			// The only branch that is understood skips an inner loop.
			if depth == n.innermost() || !dom.Dominates(next, l.Children[0].Header) || !n.require(b.Controls[0]) {
				return nil
			}
		}
		if depth < n.innermost() && next == l.Children[0].Header {
			from, next = l.Children[0].Latch(), n.follow(depth+1, dom)
		}
		if next == nil || next == l.Header || !l.Contains(next) {
			return nil
		}
		for _, phi := range next.Phis() {
			n.joins[phi] = phi.Incoming(from)
		}
		b = next
	}
}

func (n *nest) takeCounters(depth int) bool {
	for _, phi := range n.levels[depth].Header.Phis() {
		if next := phi.Args[1]; isWord(phi) && next.Op == ir.Add && next.Args[0] == phi && !n.holds(next.Args[1]) && n.form(phi.Args[0]) != nil {
			counter := *n.form(phi.Args[0])
			counter.strides[depth] = n.form(next.Args[1]).base
			n.forms[phi] = &counter
			continue
		}
		if depth != n.innermost() || phi.Kind() == ir.Ptr || phi.Type.IsVector() {
			return false
		}
		n.carried = append(n.carried, phi)
	}
	return true
}

// takeCount reads the count of a loop from its test, whose margin must fall by one in each turn.
func (n *nest) takeCount(depth int) bool {
	l := &n.levels[depth]
	latch := l.Latch()
	if latch.Exit != ir.Branch || latch.Succs[0] != l.Header {
		return false
	}
	margin, ok := n.margin(latch.Controls[0])
	if !ok || !margin.strides[depth].is(-1) {
		return false
	}
	if bound := latch.Controls[0].Args[1]; bound.Kind().IsUnsigned() {
		// If it fell below zero, the loop would go on.
		n.naturals = append(n.naturals, *n.form(bound))
	}
	margin.strides[depth] = nil
	l.count = margin.shifted(2).base
	return margin.isInvariant()
}

// margin is a sum that is negative just where a comparison fails. That rests on a new premise, that nothing wraps.
func (n *nest) margin(test *ir.Value) (margin affine, ok bool) {
	if test.Op != ir.Less && test.Op != ir.LessEqual {
		return margin, false
	}
	low, high := n.form(test.Args[0]), n.form(test.Args[1])
	if low == nil || high == nil {
		return margin, false
	}
	if test.Args[0].Kind().IsSigned() {
		n.naturals = append(n.naturals, low.shifted(huge/2))
	} else {
		n.naturals = append(n.naturals, *low)
	}
	if margin = high.plus(*low, -1); test.Op == ir.Less {
		margin = margin.shifted(-1)
	}
	return margin, true
}

// require makes it a premise that a condition holds in every iteration, if that can be tested beforehand.
func (n *nest) require(cond *ir.Value) bool {
	if !n.holds(cond) {
		n.truths = append(n.truths, cond)
		return true
	}
	margin, ok := n.margin(cond)
	n.naturals = append(n.naturals, margin)
	return ok
}

func (n *nest) take(v *ir.Value, depth int) bool {
	switch {
	case v.HasVectors() || v.Unbounded:
		return false
	case v.Op == ir.Check:
		return n.require(v.Args[0])
	case v.Op != ir.Load && v.Op != ir.Store:
		return v.Op.Is(ir.LaneWise) || v.Op == ir.Const || v.Op == ir.Bitcast || v.Op == ir.AddPtr
	}
	at, offset := facts.AccessOf(v), n.form(v.Args[0])
	if offset == nil || n.holds(at.Root) || n.store != nil {
		return false
	}
	if a := (&access{v, at.Root, *offset, at.Size, depth}); v.Op == ir.Store {
		n.store = a
	} else {
		n.loads = append(n.loads, a)
	}
	return true
}

func isWord(v *ir.Value) bool { return v.Kind().IsInteger() && v.Type == v.Kind().Resize(8).Scalar() }

// form is a 64-bit integer, or the offset of a Ptr from its root, in terms of the turns. It is nil for other values.
func (n *nest) form(v *ir.Value) *affine {
	a, seen := n.forms[v]
	if !seen {
		if a = n.derive(v); a != nil && a.isLarge() {
			a = nil
		}
		n.forms[v] = a
	}
	return a
}

func (n *nest) derive(v *ir.Value) *affine {
	number, isConst := v.ConstInt()
	switch {
	case v.Op == ir.AddPtr:
	case v.Kind() == ir.Ptr:
		return &affine{}
	case !isWord(v):
		return nil
	case isConst:
		return &affine{base: constant(number)}
	case !n.holds(v):
		return &affine{base: polynomial{{1, []*ir.Value{v}}}}
	}
	if factor, scaled := facts.Factor(v); scaled && n.form(v.Args[0]) != nil {
		return new(n.form(v.Args[0]).times(constant(factor)))
	}
	if !slices.Contains([]ir.Op{ir.Add, ir.AddPtr, ir.Sub, ir.Mul}, v.Op) {
		return nil
	}
	switch x, y := n.form(v.Args[0]), n.form(v.Args[1]); {
	case x == nil || y == nil:
	case v.Op == ir.Sub:
		return new(x.plus(*y, -1))
	case v.Op != ir.Mul:
		return new(x.plus(*y, 1))
	case x.isInvariant():
		return new(y.times(x.base))
	case y.isInvariant():
		return new(x.times(y.base))
	}
	return nil
}
