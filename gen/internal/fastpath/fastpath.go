// Package fastpath puts a second version in front of a block of flat code, which is either all of a loop or runs once.
//
// A gate tests that no bounds check of the block would fail, and that the accesses which the new
// version reorders lie apart. The new version then needs no checks. If the gate fails, the block
// runs as it was, so panics, partial writes and overlapping slices behave as in the source.
package fastpath

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A Path is a version in the making. Until [Path.Install], no block that the function can reach has changed.
type Path struct {
	Body *ir.Block
	Loop *ir.Loop // nil if the body runs once
	// Gate builds before the new version. After [Path.Enter], all that was required holds there.
	Gate *ir.Builder
	// Trips is how often the body runs, as an Int64.
	Trips *ir.Value
	// Undecided is the checks and other pinned operations that the gate cannot take over. All come before the first store.
	Undecided []*ir.Value
	// Results is the values of the body that are used after it.
	Results []*ir.Value

	start, refused *ir.Block
	early          map[*ir.Value]*ir.Value // the copies in the gate of the values that are fixed
	fixed          map[*ir.Value]bool      // the values of the body that are known before it
	conditions     []*ir.Value
	naturals       []Linear
	gaps           []gap
}

// ForLoop starts a version of a simple loop. It is nil unless that is one block, which runs a number of times that is known before it.
func ForLoop(l *ir.Loop) *Path {
	if len(l.Blocks) > 1 || l.Header.Exit != ir.Branch || !l.Sealable() {
		return nil
	}
	p := newPath(l.Header, l)
	if !p.countTrips() || !p.takeChecks() {
		return nil
	}
	return p
}

// ForBlock starts a version of a block outside the loops, or else is nil. It first moves the body into a block of its own.
func ForBlock(b *ir.Block) *Path {
	n := 0
	slices.SortStableFunc(b.Values, func(v, w *ir.Value) int { return rank(v) - rank(w) })
	for n < len(b.Values) && rank(b.Values[n]) < bodyRank {
		n++
	}
	body := b.SplitAt(n)
	body.SplitAt(len(body.Values))
	p := newPath(body, nil)
	p.Trips = p.Gate.Int64(1)
	return terse.If(p.takeChecks(), p, nil)
}

const bodyRank = 2

// rank sorts a block into its Phis, its constants and parameters, and its body.
func rank(v *ir.Value) int {
	switch {
	case v.Op == ir.Phi:
		return 0
	case len(v.Args) == 0 && !v.HasEffect():
		return 1
	}
	return bodyRank
}

func newPath(body *ir.Block, l *ir.Loop) *Path {
	f := body.Func
	p := &Path{
		Body: body, Loop: l, Results: f.Escaping([]*ir.Block{body}), start: f.NewBlock(), refused: f.NewBlock(),
		early: map[*ir.Value]*ir.Value{}, fixed: map[*ir.Value]bool{},
	}
	p.Gate = &ir.Builder{Block: p.start, Pos: body.Pos}
	return p
}

// takeChecks moves into the gate each check that it can decide, and the loads of slices that those need.
func (p *Path) takeChecks() bool {
	stored := false
	for _, v := range p.Body.Body() {
		isFixed := !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.IsFixed(arg) })
		isPinned := v.Op == ir.Anchor || v.MayTrap() && (v.ReadOnly || !v.Op.Is(ir.Reads))
		switch {
		case v.HasVectors() || v.Op == ir.Zero || v.GoesStale():
			return false
		case v.Op == ir.Store:
			stored = true
		case v.Op == ir.Check && p.decide(v.Args[0]):
		case isPinned && isFixed && p.Undecided == nil:
			p.settle()
			p.fixed[v] = true
			p.Early(v)
		case v.HasEffect():
			if stored {
				return false
			}
			p.Undecided = append(p.Undecided, v)
		case !v.MayTrap():
			p.fixed[v] = isFixed
		}
	}
	return !slices.ContainsFunc(p.Results, func(v *ir.Value) bool { return v.Kind() == ir.Ptr })
}

// IsFixed reports whether the gate can compute v.
func (p *Path) IsFixed(v *ir.Value) bool { return v.Block != p.Body || p.fixed[v] }

// Early builds a fixed value in the gate.
func (p *Path) Early(v *ir.Value) *ir.Value {
	if v.Block != p.Body {
		return v
	}
	if p.early[v] == nil {
		p.early[v] = Replay(p.Gate, v, p.Early)
	}
	return p.early[v]
}

// Replay builds v on other operands, for a version that has a gate in the place of checks.
func Replay(b *ir.Builder, v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	args, aux := terse.Map(v.Args, operand), v.Aux
	aux.Checked = false // Now it is a branch that makes a load safe.
	b.Pos = v.Pos
	return b.Emit(v.Op, v.Type, aux, args...)
}

// Enter ends the tests of the gate.
func (p *Path) Enter() {
	p.requireGaps()
	p.settle()
}

// GateSize is the number of operations in the gate.
func (p *Path) GateSize() (n int) {
	for b := p.Gate.Block; ; b = b.Preds[0] {
		for _, v := range b.Values {
			n += terse.If(v.Op == ir.Const || v.Op == ir.Bitcast, 0, 1)
		}
		if b == p.start {
			return n
		}
	}
}

// Install puts the version in front of the body. It leads from the gate to the block of end, and has results for [Path.Results].
// The function must then be cleaned.
func (p *Path) Install(end *ir.Builder, results []*ir.Value) {
	before, exit := p.Body.Preds[0], p.Body.Succs[0]
	if exit == p.Body {
		exit = p.Body.Succs[1]
	}
	slow, after := before.SplitEdge(p.Body), p.Body.SplitEdge(exit)
	variables := p.Body.Func.Seal([]*ir.Block{p.Body})
	for i, v := range p.Results {
		end.Set(variables[v], results[i])
	}
	end.Jump(after)
	before.Redirect(slow, p.start)
	p.refused.Link(slow)
	slow.Unlikely, p.Body.Unlikely = true, true
}
