package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Bounds on the nests that are looked at.
const (
	mostLevels = 4
	mostValues = 240
)

// none stands for a level that a nest does not have.
const none = -1

// nest is loops, each directly within the one before, whose counts are known before
// the first starts. If its premises hold, it follows one path.
type nest struct {
	dom      *ir.Dominators
	levels   []level
	accesses []*access // in the order of the path
	premises []premise // likewise
	// early is the values that no iteration changes, and the lengths of rows, which must all be equal. The guard works them out.
	early []*ir.Value
	mark  *ir.Value // the Reorder of a sum in the fixed order, if there is one

	forms   map[*ir.Value]*affine   // nil for a value that has none
	aliases map[*ir.Value]*ir.Value // what a Phi outside the headers, or a repeated Load, is on the path
}

// level is one loop of a nest.
type level struct {
	*ir.Loop
	count   polynomial
	divisor polynomial  // if there is one, the count is yet to be divided by it
	carried []*ir.Value // the Phis that are no counters

	// In a triangle, the range of the loop depends on the turn r of the outer level with the number apex.
	// Its turns are then those below count+r if the slope is 1, and those from r to count if it is -1.
	slope int64
	apex  int
}

func (l level) constantCount() (int64, bool) {
	count, isConst := l.count.number()
	return count, isConst && l.divisor == nil
}

// premise is a condition that no iteration changes, or else a sum that must be neither negative nor huge in any iteration.
type premise struct {
	truth   *ir.Value
	natural affine
}

// access is a Load or a Store.
type access struct {
	*ir.Value
	root     *ir.Value
	row      *access // the Load of the root from a slice of slices, if iterations differ in that
	offset   affine
	size     int64
	level    int
	premises int // how many come before it
}

// levels is the loops that an access moves with.
func (a *access) levels() levelSet {
	if a.row != nil {
		return a.offset.levels() | a.row.levels()
	}
	return a.offset.levels()
}

// steps reports whether each turn of a level takes an access so many elements further.
func (a *access) steps(level int, elements int64) bool {
	return level != none && a.offset.strides[level].is(elements*a.size) && (a.row == nil || !a.row.levels().has(level))
}

// leaps reports whether an access moves with a level, and not to the next element.
func (a *access) leaps(level int) bool { return a.levels().has(level) && !a.steps(level, 1) }

// sharesRoot reports whether a and b have one root in each iteration.
func (a *access) sharesRoot(b *access) bool {
	if a.row != nil && b.row != nil {
		return a.row.coincides(b.row)
	}
	return a.root == b.root
}

func (a *access) coincides(b *access) bool { return a.sharesRoot(b) && a.offset.equals(b.offset) }

// recognise describes the nest that starts at outer, or returns nil if it is of another kind.
func recognise(outer *ir.Loop, dom *ir.Dominators) *nest {
	if len(outer.Children) != 1 {
		return nil
	}
	return recogniseWithin(outer, outer.Children[0], dom)
}

// recogniseWithin describes the nest of a loop and one of those within it. It passes over any others.
func recogniseWithin(outer, inner *ir.Loop, dom *ir.Dominators) *nest {
	n := &nest{dom: dom, levels: []level{{Loop: outer}, {Loop: inner}}, forms: map[*ir.Value]*affine{}, aliases: map[*ir.Value]*ir.Value{}}
	for l := inner; len(l.Children) > 0; l = l.Children[0] {
		if len(l.Children) > 1 || len(n.levels) == mostLevels {
			return nil
		}
		n.levels = append(n.levels, level{Loop: l.Children[0]})
	}
	isSpokenFor := func(l level) bool { return l.Header.Vectorize || l.Header.Unlikely || l.Header.Spare }
	if slices.ContainsFunc(n.levels, isSpokenFor) || len(slices.Collect(outer.Values)) > mostValues || n.follow(0, nil) == nil {
		return nil
	}
	for i, l := range n.levels {
		if l.slope < 0 {
			n.substitute(i, turnOf(i, 1).plus(turnOf(l.apex, 1), -1))
		}
	}
	// The guard visits the rows of a slice of slices in one loop.
	if slices.ContainsFunc(n.accesses, func(a *access) bool { return n.isHeader(a.Value) && a.levels() != 0 && a.levels().single() == none }) {
		return nil
	}
	return n
}

func (n *nest) innermost() int { return len(n.levels) - 1 }

func (n *nest) holds(v *ir.Value) bool { return n.levels[0].Contains(v.Block) }

// isFixed reports whether all iterations find v the same.
func (n *nest) isFixed(v *ir.Value) bool { return !n.holds(v) || slices.Contains(n.early, v) }

func (n *nest) hasFixedOperands(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !n.isFixed(arg) })
}

// isHeader reports whether a Load reads a part of a slice or a pointer, or a number that no iteration changes.
func (n *nest) isHeader(load *ir.Value) bool { return load.Kind() == ir.Ptr || n.isFixed(load) }

func (n *nest) accessOf(v *ir.Value) *access {
	if i := slices.IndexFunc(n.accesses, func(a *access) bool { return a.Value == v }); i >= 0 {
		return n.accesses[i]
	}
	return nil
}

func (n *nest) resolve(v *ir.Value) *ir.Value {
	for n.aliases[v] != nil {
		v = n.aliases[v]
	}
	return v
}

// results is the values of the nest that later code uses.
func (n *nest) results() []*ir.Value {
	return n.levels[0].Header.Func.Escaping(n.levels[0].Blocks)
}

// substitute counts the turns of a level in another way.
func (n *nest) substitute(level int, turn affine) {
	for _, form := range n.forms {
		if form != nil {
			*form = form.substitute(level, turn)
		}
	}
	for _, a := range n.accesses {
		a.offset = a.offset.substitute(level, turn)
	}
	for i, p := range n.premises {
		n.premises[i].natural = p.natural.substitute(level, turn)
	}
}

// follow takes in the path through one loop, on which each inner loop runs. The branch
// of the block entry skips the loop, if there is one. It returns the block after the loop, or nil.
func (n *nest) follow(depth int, entry *ir.Block) *ir.Block {
	l := n.levels[depth]
	if !n.takeCounters(depth) {
		return nil
	}
	var skip *ir.Block
	for b, inner := l.Header, l.Children; n.takeBlock(b, depth); {
		if b == l.Latch() {
			return terse.If(n.takeCount(depth, entry), exitOf(l.Loop), nil)
		}
		from, next := b, b.Succs[0]
		// The only branch that is understood skips an inner loop.
		switch {
		case b.Exit != ir.Branch:
		case len(inner) == 0 || !n.dom.Dominates(next, inner[0].Header):
			return nil
		case n.mayStartTriangle(b, inner[0]):
			skip = b
		case !n.require(b.Controls[0]):
			return nil
		case !n.isFixed(b.Controls[0]):
			n.early = append(n.early, b.Controls[0]) // It is true in every iteration.
		}
		if len(inner) > 0 && next == inner[0].Header {
			from, next = inner[0].Latch(), n.passThrough(inner, depth+1, skip)
			if next == l.Latch() && len(inner) > 1 {
				b, inner = next, nil
				continue
			}
			inner, skip = inner[1:], nil
		}
		if next == nil || next == l.Header || !l.Contains(next) {
			return nil
		}
		for _, phi := range next.Phis() {
			n.aliases[phi] = phi.Incoming(from)
		}
		b = next
	}
	return nil
}

// passThrough follows the first of some loops if it is the nest's own, and returns where the path goes on, or nil.
// What comes after the nest's own loop may rest on checks in the later ones, so the path then leaps to the latch.
func (n *nest) passThrough(loops []*ir.Loop, depth int, entry *ir.Block) *ir.Block {
	if loops[0] != n.levels[depth].Loop {
		return exitOf(loops[0])
	}
	next := n.follow(depth, entry)
	if next == nil || len(loops) == 1 {
		return next
	}
	latch := loops[0].Parent.Latch()
	return terse.If(slices.ContainsFunc(latch.Values, func(v *ir.Value) bool { return v.Op == ir.Load && !n.isLoadedBefore(v) }), nil, latch)
}

// exitOf is the block after a loop whose latch ends it.
func exitOf(l *ir.Loop) *ir.Block { return l.Latch().Succs[len(l.Latch().Succs)-1] }

func (n *nest) takeBlock(b *ir.Block, depth int) bool {
	return !slices.ContainsFunc(b.Body(), func(v *ir.Value) bool { return !n.take(v, depth) })
}

func (n *nest) takeCounters(depth int) bool {
	l := &n.levels[depth]
	for _, phi := range l.Header.Phis() {
		if next := phi.Args[1]; isWord(phi) && next.Op == ir.Add && next.Args[0] == phi && n.isFixed(next.Args[1]) && n.form(phi.Args[0]) != nil {
			counter := *n.form(phi.Args[0])
			counter.strides[depth] = n.form(next.Args[1]).base
			n.forms[phi] = &counter
			continue
		}
		if phi.Kind() == ir.Ptr || phi.Type.IsVector() {
			return false
		}
		l.carried = append(l.carried, phi)
	}
	return true
}

// takeCount reads the count of a loop from its test, whose margin must fall by the same in each turn.
func (n *nest) takeCount(depth int, entry *ir.Block) bool {
	l := &n.levels[depth]
	latch := l.Latch()
	if latch.Exit != ir.Branch || latch.Succs[0] != l.Header {
		return false
	}
	margin, ok := n.margin(latch.Controls[0])
	step := polynomial{}.plus(margin.strides[depth], -1)
	if n, isConst := step.number(); !ok || isConst && n <= 0 {
		return false
	}
	if bound := latch.Controls[0].Args[1]; bound.Kind().IsUnsigned() {
		// If it fell below zero, the loop would go on.
		n.requireNatural(*n.form(bound))
	}
	margin.strides[depth] = nil
	count := margin.plus(affine{base: step}, 2)
	if l.count = count.base; !step.is(1) {
		l.divisor = step
	}
	// The guard needs the count before it can vouch for anything that the loop loads.
	for _, t := range slices.Concat(l.count, l.divisor) {
		if slices.ContainsFunc(t.factors, func(v *ir.Value) bool { return l.Contains(v.Block) && !n.isLoadedBefore(v) }) {
			return false
		}
	}
	if count.isInvariant() {
		return entry == nil
	}
	return l.divisor == nil && n.takeTriangle(l, count, entry)
}

// mayStartTriangle reports whether a branch skips just an inner loop, on a test of counters.
func (n *nest) mayStartTriangle(b *ir.Block, inner *ir.Loop) bool {
	test := b.Controls[0]
	if b.Succs[0] != inner.Preheader() || b.Succs[1] != exitOf(inner) || !isOrdering(test) || !test.Args[0].Kind().IsSigned() {
		return false
	}
	low, high := n.form(test.Args[0]), n.form(test.Args[1])
	return low != nil && high != nil && !high.plus(*low, -1).isInvariant()
}

// takeTriangle describes a loop whose count changes by one with each turn of an outer loop. The premises
// will be tested for the rectangle around the triangle, and new code may load from all of that.
func (n *nest) takeTriangle(l *level, count affine, entry *ir.Block) bool {
	if l.apex = count.levels().single(); l.apex == none || n.levels[l.apex].slope != 0 {
		return false
	}
	l.slope, _ = count.strides[l.apex].number()
	if !count.strides[l.apex].is(1) && !count.strides[l.apex].is(-1) {
		return false
	}
	if entry == nil {
		n.requireNatural(count.shifted(-1))
	} else if margin, _ := n.margin(entry.Controls[0]); !margin.equals(count.shifted(-1)) {
		return false
	}
	return !slices.ContainsFunc(n.accesses, func(a *access) bool {
		return a.Block == l.Preheader() && a.Op == ir.Store || (a.Block == l.Preheader() || l.Contains(a.Block)) && a.Op == ir.Load && !a.Checked
	})
}

func isOrdering(test *ir.Value) bool { return test.Op == ir.Less || test.Op == ir.LessEqual }

// margin is a sum that is negative just where a comparison fails. That rests on a new premise, that nothing wraps.
func (n *nest) margin(test *ir.Value) (margin affine, ok bool) {
	if !isOrdering(test) {
		return margin, false
	}
	low, high := n.form(test.Args[0]), n.form(test.Args[1])
	if low == nil || high == nil {
		return margin, false
	}
	if test.Args[0].Kind().IsSigned() {
		n.requireNatural(low.shifted(huge / 2))
	} else {
		n.requireNatural(*low)
	}
	if margin = high.plus(*low, -1); test.Op == ir.Less {
		margin = margin.shifted(-1)
	}
	return margin, true
}

func (n *nest) requireNatural(sum affine) {
	if !slices.ContainsFunc(n.premises, func(p premise) bool { return p.truth == nil && p.natural.equals(sum) }) {
		n.premises = append(n.premises, premise{natural: sum})
	}
}

// require makes it a premise that a condition holds in every iteration, if that can be tested beforehand.
func (n *nest) require(cond *ir.Value) bool {
	if n.isFixed(cond) {
		n.premises = append(n.premises, premise{truth: cond})
		return true
	}
	margin, ok := n.margin(cond)
	n.requireNatural(margin)
	return ok
}

func (n *nest) take(v *ir.Value, depth int) bool {
	switch {
	case v.HasVectors() || v.Unbounded || v.GoesStale():
		return false
	case v.Op == ir.Check:
		return n.require(v.Args[0])
	case v.Op == ir.Reorder:
		isFirst := n.mark == nil
		n.mark, n.aliases[v] = v, v.Args[0]
		return isFirst && n.isFixed(v.Args[1])
	case v.Op == ir.Load || v.Op == ir.Store:
		return n.takeAccess(v, depth)
	case !v.Op.Is(ir.LaneWise) && !slices.Contains([]ir.Op{ir.Const, ir.Bitcast, ir.AddPtr, ir.Anchor, ir.Address}, v.Op):
		return false
	case !v.MayTrap() && n.hasFixedOperands(v):
		// A row that is loaded twice must have one root.
		isTwin := func(w *ir.Value) bool {
			return v.Op == ir.Anchor && w.Op == ir.Anchor && n.resolve(w.Args[0]) == n.resolve(v.Args[0])
		}
		if i := slices.IndexFunc(n.early, isTwin); i >= 0 {
			n.aliases[v] = n.early[i]
		}
		n.early = append(n.early, v)
		return true
	case isWord(v) && n.form(v) != nil && n.form(v).isInvariant(): // as is the length of m[i*n : (i+1)*n]
		n.early = append(n.early, v)
	}
	return v.Op != ir.Address
}

func (n *nest) takeAccess(v *ir.Value, depth int) bool {
	at, offset := facts.AccessOf(v), n.form(v.Args[0])
	if offset == nil || offset.levels()>>(depth+1) != 0 {
		return false
	}
	a := &access{Value: v, root: n.resolve(at.Root), offset: *offset, size: at.Size, level: depth, premises: len(n.premises)}
	if !n.isFixed(a.root) {
		if a.root.Op != ir.Anchor {
			return false
		}
		if a.row = n.accessOf(a.root.Args[0]); a.row == nil || a.row.row != nil {
			return false
		}
	}
	isLength := isWord(v) && v.ReadOnly && a.row == nil && a.root.Op != ir.Table
	if isLength || a.levels() == 0 && (isWord(v) || v.Kind() == ir.Ptr) {
		n.early = append(n.early, v)
		// A field such as a matrix's width is loaded again after each store, though the guard will show that it stays the same.
		if i := slices.IndexFunc(n.accesses, func(b *access) bool { return b.Type == v.Type && b.coincides(a) }); i >= 0 {
			n.aliases[v] = n.accesses[i].Value
			return true
		}
	}
	if n.isLoadedBefore(v) {
		a.premises = 0
	}
	n.accesses = append(n.accesses, a)
	return true
}

// isLoadedBefore reports whether code on every way into the nest has read what a load does, which is then safe without premises.
func (n *nest) isLoadedBefore(load *ir.Value) bool {
	for b := n.levels[0].Preheader(); b != nil && load.Op == ir.Load && !n.holds(load.Args[0]); b = n.dom.Parent(b) {
		if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Op == ir.Load && v.Type == load.Type && v.Args[0] == load.Args[0] }) {
			return true
		}
	}
	return false
}

func isWord(v *ir.Value) bool { return v.Kind().IsInteger() && v.Type == v.Kind().Resize(8).Scalar() }

// form is a 64-bit integer, or the offset of a Ptr from its root, in terms of the turns. It is nil for other values.
func (n *nest) form(v *ir.Value) *affine {
	a, seen := n.forms[v]
	if !seen {
		if a = n.derive(v); a == nil && isWord(v) && n.isFixed(v) {
			a = &affine{base: polynomial{{1, []*ir.Value{n.resolve(v)}}}}
		}
		if a != nil && a.isLarge() {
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
	}
	if factor, scaled := facts.Factor(v); scaled && n.form(v.Args[0]) != nil {
		return new(n.form(v.Args[0]).times(constant(factor)))
	}
	// Of what is worked out before the nest, only scales and constants are taken apart. That lets equal sums look alike.
	if !slices.Contains([]ir.Op{ir.Add, ir.AddPtr, ir.Sub, ir.Mul}, v.Op) || !n.holds(v) && v.Op != ir.AddPtr && v.Args[1].Op != ir.Const {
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
