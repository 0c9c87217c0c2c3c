package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A CPU can hold only so many instructions that wait for their operands. If a
// loop is one long chain of them, it fills up and its arithmetic units idle.
// So each iteration runs the first part of the next one's chain, and finds the
// first part of its own finished.

const (
	mostCarried = 8 // the registers that may go from one iteration to the next
	// carryCost is how far from the middle of a chain, in percent, a cut may move to carry one register less.
	carryCost = 10
)

// pipeline splits the long chains of the loops that may load ahead.
func pipeline(f *ir.Func, registerBytes int) {
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	for _, l := range nest.All {
		if c, ok := chainOf(l, dom); ok {
			c.overlap(c.bestCut(registerBytes))
		}
	}
	f.Clean()
}

// A chain is the work of one iteration.
type chain struct {
	loop    *ir.Loop
	values  []*ir.Value
	counter *ir.Value
	movable map[*ir.Value]bool // can be computed from the counter alone
	height  map[*ir.Value]int  // the cycles from the start of each value to the end of the iteration
	length  int
}

// chainOf measures a loop, and reports whether its chain is long and its counter alone says when it ends.
func chainOf(l *ir.Loop, dom *ir.Dominators) (c *chain, ok bool) {
	if !l.Header.LoadsAhead || len(l.Children) > 0 {
		return nil, false
	}
	phis, latch := l.Header.Phis(), l.Latch()
	i := slices.IndexFunc(phis, func(phi *ir.Value) bool { step, _ := facts.Step(phi); return step != 0 && !phi.Type.IsVector() })
	if exits := l.Exits(); i < 0 || len(exits) != 1 || exits[0].From != latch || latch.Succs[0] != l.Header {
		return nil, false
	}
	c = &chain{loop: l, values: slices.Collect(l.Values), counter: phis[i], movable: map[*ir.Value]bool{phis[i]: true}, height: map[*ir.Value]int{}}
	stored := false
	for _, v := range c.values {
		if v.Op == ir.Check {
			return nil, false
		}
		stored = stored || v.HasEffect()
		safe := v.Op != ir.Phi && !v.GoesStale() && !v.HasEffect() && !v.MayTrap() || v.Op == ir.Load && !stored
		varies := func(arg *ir.Value) bool { return l.Contains(arg.Block) && !c.movable[arg] }
		if safe && dom.Dominates(v.Block, latch) && !slices.ContainsFunc(v.Args, varies) {
			c.movable[v] = true
		}
	}
	for _, v := range slices.Backward(c.values) {
		if v.Block.Unlikely || v.Op == ir.Phi && v.Block == l.Header {
			continue
		}
		if v.Type.IsVector() {
			c.height[v] += facts.Latency(v)
		}
		c.length = max(c.length, c.height[v])
		for _, arg := range v.Args {
			c.height[arg] = max(c.height[arg], c.height[v])
		}
	}
	return c, c.length >= facts.LongChain && c.movable[c.counter.Args[1]] && c.movable[latch.Controls[0]]
}

// cut lists the values that start above a height, and that the rest of the loop needs.
// A rare branch computes what else it needs for itself.
func (c *chain) cut(height int) (carried []*ir.Value) {
	seen := map[*ir.Value]bool{}
	var need func(v *ir.Value)
	need = func(v *ir.Value) {
		if seen[v] || !c.loop.Contains(v.Block) || v.Block.Unlikely {
			return
		}
		seen[v] = true
		if c.movable[v] && c.height[v] > height && v.Type.IsVector() && v.Op != ir.Load && facts.Latency(v) > 0 {
			carried = append(carried, v)
			return
		}
		for _, arg := range v.Args {
			need(arg)
		}
	}
	for _, b := range c.loop.Blocks {
		for _, v := range b.Values {
			if !c.movable[v] {
				need(v)
			}
		}
		for _, control := range b.Controls {
			need(control)
		}
	}
	return carried
}

// bestCut is near the middle of the chain, and carries few registers. It is empty if none will do.
func (c *chain) bestCut(registerBytes int) (best []*ir.Value) {
	least := 0
	for percent := 25; percent <= 75; percent += 5 {
		carried, registers := c.cut(c.length*percent/100), 0
		for _, v := range carried {
			registers += max(1, v.Type.Lanes*max(v.Kind().Size(), 4)/registerBytes)
		}
		cost := carryCost*registers + max(percent-50, 50-percent)
		if 0 < registers && registers <= mostCarried && (best == nil || cost < least) {
			best, least = carried, cost
		}
	}
	return best
}

// overlap computes the carried values an iteration early. The last iteration computes its own again, for nothing.
func (c *chain) overlap(carried []*ir.Value) {
	header := c.loop.Header
	body := slices.Clone(header.Body())
	header.Values = header.Phis()
	b := &ir.Builder{Block: header, Pos: header.Pos}
	own := c.replay(b, c.counter, c.loop.Latch().Controls[0], c.counter.Args[1])
	next := c.replay(b, b.Op(ir.Select, own[0], own[1], c.counter), carried...)
	first := c.replay(ir.At(c.loop.Preheader()), c.counter.Args[0], carried...)
	header.Values = append(header.Values, body...)
	for i, v := range carried {
		v.Replace(header.NewPhi(v.Type, first[i], next[i]))
	}
}

// replay builds movable values for another value of the counter, in the order that they have in the loop.
func (c *chain) replay(b *ir.Builder, counter *ir.Value, values ...*ir.Value) []*ir.Value {
	needed := map[*ir.Value]bool{}
	for _, v := range slices.Backward(c.values) {
		if needed[v] = needed[v] || slices.Contains(values, v); needed[v] && v != c.counter {
			for _, arg := range v.Args {
				needed[arg] = true
			}
		}
	}
	copies := ir.Copy{Values: map[*ir.Value]*ir.Value{c.counter: counter}}
	copiesOf := func(values []*ir.Value) (all []*ir.Value) {
		for _, v := range values {
			all = append(all, copies.Of(v))
		}
		return all
	}
	for _, v := range c.values {
		if needed[v] && v != c.counter {
			b.Pos = v.Pos
			copies.Values[v] = b.Emit(v.Op, v.Type, v.Aux, copiesOf(v.Args)...)
		}
	}
	return copiesOf(values)
}
