package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A filter of interleaved samples may take one channel after another, each with a recurrence of its own:
//
//	for c := range channels { y := 0; for j := c; j < len(x); j += channels { y = f(y, x[j]); x[j] = y } }
//
// This file gives such a nest one loop over the frames for each usual number of channels, with a vector of them.

// usualChannels is the numbers that get such a loop.
var usualChannels = []int64{2, 3, 4, 6, 8}

// mostFrames keeps the size of the samples far from overflow.
const mostFrames = 1 << 40

// A channelNest is such a nest. Its index is a counter as above, or else frame*channels + c.
type channelNest struct {
	outer, inner   *ir.Loop
	channels, end  *ir.Value   // the bounds of the two loops
	countsFrames   bool        // the inner counter is the frame, and not the index
	index          []*ir.Value // the terms of the index
	conditions     []*ir.Value // the invariants under which the inner loop runs
	data           map[*ir.Value]bool
	checks, memory []*ir.Value
}

func joinChannels(f *ir.Func) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		n := &channelNest{outer: l, data: map[*ir.Value]bool{}}
		if len(l.Children) == 1 && !f.Trusted && n.findCounters() && n.findEntry() && n.findData() {
			n.build()
			changed = true
		}
	}
	f.Clean()
	return changed
}

// counterOf is the Phi that ends a loop at its latch, with its step and its bound, which the nest does not change.
func (n *channelNest) counterOf(l *ir.Loop) (counter, step, end *ir.Value) {
	latch := l.Latch()
	if len(l.Exits()) != 1 || latch.Exit != ir.Branch || latch.Succs[0] != l.Header || latch.Controls[0].Op != ir.Less {
		return nil, nil, nil
	}
	next, end := latch.Controls[0].Args[0], latch.Controls[0].Args[1]
	for _, phi := range l.Header.Phis() {
		if side := slices.Index(next.Args, phi); phi.Args[1] == next && next.Op == ir.Add && side >= 0 && phi.Type == ir.Int64.Scalar() && n.isFixed(end) {
			return phi, next.Args[1-side], end
		}
	}
	return nil, nil, nil
}

func (n *channelNest) isFixed(v *ir.Value) bool { return !n.outer.Contains(v.Block) }

func (n *channelNest) findCounters() bool {
	n.inner = n.outer.Children[0]
	channel, one, channels := n.counterOf(n.outer)
	counter, step, end := n.counterOf(n.inner)
	if channel == nil || counter == nil || !channel.Args[0].IsInt(0) || !one.IsInt(1) || len(n.outer.Header.Phis()) > 1 ||
		len(n.inner.Blocks) > 1 || len(n.inner.Reordered()) > 0 || size(n.outer.Blocks...) > unswitchValues || n.outer.Header.Vectorize || n.inner.Header.Vectorize {
		return false
	}
	n.channels, n.end, n.index = channels, end, []*ir.Value{counter}
	if counter.Args[0] == channel && step.Same(channels) {
		return true
	}
	for v := range n.inner.Values {
		if v.Op == ir.Mul && slices.Contains(v.Args, counter) && slices.Contains(v.Args, channels) && channels.Op != ir.Const {
			n.index, n.countsFrames = []*ir.Value{v, channel}, true
		}
	}
	return n.countsFrames && counter.Args[0].IsInt(0) && step.IsInt(1)
}

// findEntry reports whether the outer loop does nothing but run the inner one, for every channel if there is a whole frame.
func (n *channelNest) findEntry() bool {
	channel := n.outer.Header.Phis()[0]
	for _, b := range n.outer.Blocks {
		if b == n.inner.Header {
			continue
		}
		if slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.HasEffect() || v.MayTrap() }) {
			return false
		}
		if b.Exit != ir.Branch || b == n.outer.Latch() {
			continue
		}
		cond := b.Controls[0]
		if b != n.outer.Header || b.Succs[0] != n.inner.Preheader() {
			return false
		}
		if n.isFixed(cond) {
			n.conditions = append(n.conditions, cond)
		} else if n.countsFrames || cond.Op != ir.Less || cond.Args[0] != channel || cond.Args[1] != n.end {
			return false
		}
	}
	return len(n.outer.Header.Func.Escaping(n.outer.Blocks)) == 0
}

// atFirst is the form of v in the first iteration, if it grows by scale with the index and otherwise stays the same.
func (n *channelNest) atFirst(v *ir.Value, scale int64) (facts.Form, bool) {
	form := facts.FormOf(v)
	all := len(form.Terms)
	form.Terms = slices.DeleteFunc(form.Terms, func(t facts.Term) bool { return t.Scale == scale && slices.Contains(n.index, t.Value) })
	moves := func(t facts.Term) bool { return !n.isFixed(t.Value) }
	return form, all-len(form.Terms) == len(n.index) && !slices.ContainsFunc(form.Terms, moves) && (form.Root == nil || n.isFixed(form.Root))
}

// findData reports whether all that the inner loop stores is cheap arithmetic on its own samples, with a recurrence in it.
func (n *channelNest) findData() bool {
	for v := range n.inner.Values {
		switch {
		case v.Op == ir.Check:
			if !n.isIndexCheck(v) {
				return false
			}
			n.checks = append(n.checks, v)
		case v.Op == ir.Load || v.Op == ir.Store:
			at := facts.AccessOf(v)
			meets := func(w *ir.Value) bool {
				other := facts.AccessOf(w)
				return other.Root == at.Root && (v.Op == ir.Store || w.Op == ir.Store) && (!other.Parallel(at.Form) || other.Const != at.Const)
			}
			if _, ok := n.atFirst(v.Args[0], at.Size); !ok || v.Unbounded || slices.ContainsFunc(n.memory, meets) || v.Op == ir.Store && !n.addData(v.Args[1]) {
				return false
			}
			n.memory = append(n.memory, v)
		case v.HasEffect() || v.MayTrap():
			return false
		}
	}
	return slices.ContainsFunc(n.inner.Header.Phis(), func(phi *ir.Value) bool {
		_, counts := facts.Step(phi)
		return n.data[phi] && !counts && newRecurrence(n.inner, phi).depends[phi.Args[1]]
	})
}

func (n *channelNest) isIndexCheck(check *ir.Value) bool {
	cond := check.Args[0]
	if cond.Op != ir.Less || cond.Args[0].Type != ir.Uint64.Scalar() || !n.isFixed(cond.Args[1]) {
		return false
	}
	_, ok := n.atFirst(cond.Args[0], 1)
	return ok
}

// addData notes what v is made of, and reports whether vectors can do all of that about as fast.
func (n *channelNest) addData(v *ir.Value) bool {
	if v.Type.IsVector() || v.Kind() == ir.Ptr {
		return false
	}
	if n.isFixed(v) || n.data[v] {
		return true
	}
	n.data[v] = true
	isLong := func(x *ir.Value) bool { return x.Kind().IsInteger() && x.Type.Size() == 8 }
	switch {
	case v.Block != n.inner.Header:
		return false
	case v.Op == ir.Load:
		return v.Kind() != ir.Bool
	case v.Op == ir.Phi:
		return !slices.Contains(n.index, v) && n.addData(v.Args[0]) && n.addData(v.Args[1])
	case v.Op == ir.Convert && v.Kind().IsFloat() != v.Args[0].Kind().IsFloat() && (isLong(v) || isLong(v.Args[0])):
		return false
	}
	return (v.Op.Is(ir.LaneWise) || v.Op == ir.Bitcast) && !v.IsDerived() && !v.MayTrap() && all(v.Args, n.addData)
}

// build puts the loops over frames in front of the nest, which runs where none of them suits.
func (n *channelNest) build() {
	header, before, latch := n.outer.Header, n.outer.Preheader(), n.outer.Latch()
	b, exit := &ir.Builder{Block: before, Pos: n.inner.Header.Pos}, latch.Succs[1]
	other := b.NewBlock()
	before.Succs, header.Preds[0], other.Succs = nil, other, []*ir.Block{header}
	require := func(ok *ir.Value) { b.LeaveIf(b.Op(ir.Not, ok), other) }
	require(b.OpInt(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Sub, n.end, 1)), mostFrames))
	samples := n.end
	if n.countsFrames {
		samples = b.Op(ir.Mul, n.end, n.channels)
	}
	for _, ok := range slices.Concat(n.conditions, n.passesChecks(b, samples), n.isApart(b, samples)) {
		require(ok)
	}
	for _, count := range usualChannels {
		suits := b.Op(ir.And, b.OpInt(ir.Equal, n.channels, count), b.Bool(count >= n.fewestChannels()))
		if suits.IsInt(0) {
			continue
		}
		next := b.NewBlock()
		b.LeaveIf(b.Op(ir.Not, suits), next)
		require(b.OpInt(ir.Equal, b.OpInt(ir.Rem, b.Convert(ir.Uint64, samples), count), 0))
		n.loop(b, int(count), samples)
		b.Jump(exit)
		for _, phi := range exit.Phis() {
			phi.Args = append(phi.Args, phi.Incoming(latch))
		}
		b.Block = next
	}
	b.Jump(other)
	header.Unlikely = true
}

// fewestChannels is the number from which vectors gain. They take longer than scalar code to multiply integers, and the more so for long ones.
func (n *channelNest) fewestChannels() (fewest int64) {
	ranges := facts.Ranges{}
	for v := range n.data {
		if v.Kind().IsInteger() && (v.Op == ir.Mul || v.Op == ir.Div || v.Op == ir.Rem) {
			fewest = max(fewest, terse.If[int64](v.Type.Size() == 8 && !ranges.Of(v).Fits(ir.Int32), 6, 3))
		}
	}
	return fewest
}

func offsetOf(b *ir.Builder, form facts.Form) *ir.Value {
	return b.OpInt(ir.Add, facts.Offset(b, form.Terms), form.Const)
}

// passesChecks is the conditions under which no index of so many samples is out of range.
func (n *channelNest) passesChecks(b *ir.Builder, samples *ir.Value) (conditions []*ir.Value) {
	for _, check := range n.checks {
		form, _ := n.atFirst(check.Args[0].Args[0], 1)
		first, length := b.Convert(ir.Uint64, offsetOf(b, form)), check.Args[0].Args[1]
		conditions = append(conditions, b.Op(ir.Less, first, length), b.Op(ir.LessEqual, b.Convert(ir.Uint64, samples), b.Op(ir.Sub, length, first)))
	}
	return conditions
}

// start is the address at which a Load or Store begins.
func (n *channelNest) start(b *ir.Builder, v *ir.Value) *ir.Value {
	form, _ := n.atFirst(v.Args[0], facts.AccessOf(v).Size)
	return b.Op(ir.AddPtr, form.Root, offsetOf(b, form))
}

// isApart is the conditions under which no iteration meets what another stores.
func (n *channelNest) isApart(b *ir.Builder, samples *ir.Value) (conditions []*ir.Value) {
	for i, v := range n.memory {
		for _, w := range n.memory[:i] {
			x, y := facts.AccessOf(v), facts.AccessOf(w)
			if x.Root == y.Root || v.Op == ir.Load && w.Op == ir.Load {
				continue
			}
			from, to := b.Op(ir.Address, n.start(b, v)), b.Op(ir.Address, n.start(b, w))
			endsBy := func(start *ir.Value, size int64, limit *ir.Value) *ir.Value {
				return b.Op(ir.LessEqual, b.Op(ir.Add, start, facts.Times(b, samples, size)), limit)
			}
			inPlace := b.Op(ir.And, b.Bool(x.Size == y.Size), b.Op(ir.Equal, from, to))
			conditions = append(conditions, b.Op(ir.Or, inPlace, b.Op(ir.Or, endsBy(from, x.Size, to), endsBy(to, y.Size, from))))
		}
	}
	return conditions
}

// loop builds the loop over frames of so many channels. A carried integer gets the lanes that its range needs.
func (n *channelNest) loop(b *ir.Builder, lanes int, samples *ir.Value) {
	vectors, carried, ranges := map[*ir.Value]*ir.Value{}, map[*ir.Value]*ir.Var{}, facts.Ranges{}
	vector := func(v *ir.Value) *ir.Value {
		if n.isFixed(v) {
			return b.Splat(v, lanes)
		}
		return vectors[v]
	}
	phis := slices.DeleteFunc(slices.Clone(n.inner.Header.Phis()), func(phi *ir.Value) bool { return !n.data[phi] })
	for _, phi := range phis {
		k := phi.Kind()
		if r := ranges.Of(phi); k.IsInteger() && r.Fits(ir.Int32) && k.Size() > 2 {
			k = terse.If(r.Fits(ir.Int16), ir.Int16, ir.Int32)
		}
		carried[phi] = b.NewVar(b.Convert(k, vector(phi.Args[0])))
		carried[phi].Name = phi.Name
	}
	index := b.NewVar(b.Int64(0))
	b.Pos = n.inner.Header.Pos
	b.Repeat(func() *ir.Value {
		address := func(v *ir.Value) *ir.Value {
			return b.Op(ir.AddPtr, n.start(b, v), facts.Times(b, b.Get(index), facts.AccessOf(v).Size))
		}
		for v := range n.inner.Values {
			switch b.Pos = v.Pos; {
			case v.Op == ir.Store:
				b.Op(ir.Store, address(v), vector(v.Args[1]))
			case !n.data[v]:
			case v.Op == ir.Phi:
				vectors[v] = b.Convert(v.Kind(), b.Get(carried[v]))
			case v.Op == ir.Load:
				vectors[v] = b.Typed(ir.Load, v.Kind().Vector(lanes), address(v))
			default:
				vectors[v] = b.Emit(v.Op, v.Kind().Vector(lanes), v.Aux, terse.Map(v.Args, vector)...)
			}
		}
		for _, phi := range phis {
			b.Set(carried[phi], b.Convert(carried[phi].Type.Kind, vector(phi.Args[1])))
		}
		b.Set(index, b.OpInt(ir.Add, b.Get(index), int64(lanes)))
		return b.Op(ir.Less, b.Get(index), samples)
	})
}
