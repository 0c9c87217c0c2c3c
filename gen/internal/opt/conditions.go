package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// order says that a < b, or a <= b, as 64-bit integers.
type order struct {
	a, b           operand
	strict, signed bool
}

// operand is a value, or a constant, without regard to its sign.
type operand struct {
	v *ir.Value
	n int64
}

func operandOf(v *ir.Value) operand {
	if n, ok := v.ConstInt(); ok {
		return operand{n: n}
	}
	if _, retypes := facts.Factor(v); retypes && v.Op == ir.Bitcast {
		v = v.Args[0]
	}
	return operand{v: v}
}

// orderOf is what follows from cond having the given truth.
func orderOf(cond *ir.Value, truth bool) (order, bool) {
	if cond.Op != ir.Less && cond.Op != ir.LessEqual || cond.Type.IsVector() {
		return order{}, false
	}
	k := cond.Args[0].Kind()
	o := order{operandOf(cond.Args[0]), operandOf(cond.Args[1]), cond.Op == ir.Less, k.IsSigned()}
	if !truth {
		o.a, o.b, o.strict = o.b, o.a, !o.strict
	}
	return o, k.IsInteger() && k.Size() == 8
}

// prover knows the orders that hold in each block, from the branches and checks that lead there.
type prover struct {
	dom   *ir.Dominators
	known map[order][]*ir.Block
}

// applyConditions drops the checks and branches that earlier ones decide.
func applyConditions(f *ir.Func) (changed bool) {
	nest := f.SimplifyLoops()
	p := prover{f.Dominators(), map[order][]*ir.Block{}}
	for _, b := range f.Blocks {
		if len(b.Preds) == 1 {
			if o, ok := edgeOrder(b.Preds[0], b); ok {
				p.learn(b, o)
			}
		}
		if l := nest.Of(b); l != nil && l.Header == b {
			p.learnCounters(l)
		}
		for _, v := range b.Values {
			if v.Op == ir.Select || v.Op == ir.Max {
				changed = p.decide(v) || changed
			}
			if v.Op != ir.Check {
				continue
			}
			if o, ok := orderOf(v.Args[0], true); ok && p.holds(b, o) {
				v.Remove()
				changed = true
			} else if ok {
				p.learn(b, o)
			}
		}
		for _, truth := range []bool{true, false} {
			if b.Exit != ir.Branch {
				break
			}
			if o, ok := orderOf(b.Controls[0], truth); ok && p.holds(b, o) {
				b.Controls[0] = ir.At(b).Bool(truth)
				changed = true
			}
		}
	}
	f.Clean()
	return changed
}

// decide replaces a Select or a Max by its first choice, if that is known to be taken.
func (p *prover) decide(v *ir.Value) bool {
	cond, choice := v.Args[0], v.Args[1]
	if v.Op == ir.Max {
		cond, choice = &ir.Value{Op: ir.LessEqual, Type: v.Type.With(ir.Bool), Args: []*ir.Value{v.Args[1], v.Args[0]}}, v.Args[0]
	}
	o, ok := orderOf(cond.Resolve(), true)
	if ok = ok && p.holds(v.Block, o); ok {
		v.Replace(choice)
	}
	return ok
}

func edgeOrder(from, to *ir.Block) (order, bool) {
	if from.Exit != ir.Branch {
		return order{}, false
	}
	return orderOf(from.Controls[0], from.Succs[0] == to)
}

func (p *prover) learn(b *ir.Block, o order) { p.known[o] = append(p.known[o], b) }

// learnCounters finds the counters that go up by one, and stay between their start and a bound.
func (p *prover) learnCounters(l *ir.Loop) {
	again, ok := edgeOrder(l.Latch(), l.Header)
	if !ok || !again.strict || !again.signed || again.b.v != nil && l.Contains(again.b.v.Block) {
		return
	}
	for _, phi := range l.Header.Phis() {
		start := operandOf(phi.Args[0])
		if step, _ := facts.Step(phi); step != 1 || again.a.v != phi.Args[1] || !p.holds(l.Preheader(), order{start, again.b, true, true}) {
			continue
		}
		p.learn(l.Header, order{operand{v: phi}, again.b, true, true})
		if p.isNatural(l.Preheader(), start) {
			p.learn(l.Header, order{operand{}, operand{v: phi}, false, true})
		}
	}
}

func (p *prover) stated(b *ir.Block, o order) bool {
	strict := o
	strict.strict = true
	dominates := func(where *ir.Block) bool { return p.dom.Dominates(where, b) }
	return slices.ContainsFunc(p.known[o], dominates) || slices.ContainsFunc(p.known[strict], dominates)
}

func (p *prover) isNatural(b *ir.Block, x operand) bool {
	return x.v == nil && x.n >= 0 || p.stated(b, order{operand{}, x, false, true})
}

func (p *prover) holds(b *ir.Block, o order) bool {
	signed := o
	signed.signed = true
	return p.stated(b, o) || p.stated(b, signed) && p.isNatural(b, o.a)
}
