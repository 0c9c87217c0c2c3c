package generic

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Go neither unrolls nor aligns loops, and one of a few instructions takes twice
// as long if the linker happens to lay it across two cache lines.
const (
	copies   = 4 // of the body of such a loop
	tinyBody = 9 // the most that its operations cost
)

// unrollTinyLoops puts a loop that runs several iterations at a time, in their order, before each tiny one.
func unrollTinyLoops(f *ir.Func) {
	for _, l := range f.SimplifyLoops().All {
		if isCounted(l) && isTiny(l) {
			unroll(l)
		}
	}
	f.Clean()
}

// isCounted reports whether l is "for ...; i < n; i++" around one block, and may run many times.
func isCounted(l *ir.Loop) bool {
	header := l.Header
	if len(l.Blocks) != 2 || l.Latch().Exit != ir.Jump || header.Succs[0] != l.Latch() || header.Controls[0].Op != ir.Less {
		return false
	}
	counter, limit := header.Controls[0].Args[0], header.Controls[0].Args[1]
	if counter.Op != ir.Phi || counter.Block != header || counter.Kind() != ir.Int {
		return false
	}
	step, _ := facts.Step(counter)
	if n, ok := limit.ConstInt(); ok {
		return step == 1 && n >= 4*copies && n == int64(int32(n))
	}
	return step == 1 && (!l.Contains(limit.Block) || limit.Op == ir.Len && !l.Contains(limit.Args[0].Block))
}

// isTiny reports whether l does so little that the time to repeat it shows.
func isTiny(l *ir.Loop) bool {
	cost := 0
	for v := range l.Values {
		switch {
		case v.Op == ir.Phi && (v.Kind().IsFloat() || v.Kind() == ir.Ref), v.Op == ir.Check:
			return false // A float that is carried is what each iteration waits for.
		case v.Op != ir.Element && v.Op != ir.Len:
			cost += facts.Cost(v)
		}
	}
	return cost <= tinyBody
}

func unroll(l *ir.Loop) {
	header, phis := l.Header, l.Header.Phis()
	counter := header.Controls[0].Args[0]
	top, body := ir.At(l.Preheader().SplitEdge(header)), ir.At(header.Func.NewBlock())
	state := map[*ir.Value]*ir.Value{}
	for _, phi := range phis {
		twin := top.Block.NewPhi(phi.Type, phi.Args[0])
		twin.Name, state[phi], phi.Args[0] = phi.Name, twin, twin
	}
	i := state[counter]
	first, knownFirst := i.Args[0].ConstInt()
	n, knownLimit := header.Controls[0].Args[1].ConstInt()
	room, runsAll := hasRoom(top, l, i), knownFirst && knownLimit && (n-first)%copies == 0
	if runsAll {
		room = top.OpInt(ir.Less, i, n)
	}
	top.Block.Exit, top.Block.Controls = ir.Branch, []*ir.Value{room}
	top.Block.Link(body.Block)
	slices.Reverse(top.Block.Succs)
	body.Jump(top.Block)

	for k := range int64(copies) {
		state = iterate(body, l, state, func() *ir.Value { return body.OpInt(ir.Add, i, k) })
	}
	state[counter] = body.OpInt(ir.Add, i, copies)
	for _, phi := range phis {
		phi.Args[0].Args = append(phi.Args[0].Args, state[phi])
	}
	if runsAll {
		header.Controls[0] = top.Bool(false)
	}
}

// hasRoom is true if iteration i and the copies after it will all run. It asks
// that of each slice that i indexes too, so that Go drops their checks.
func hasRoom(b *ir.Builder, l *ir.Loop, i *ir.Value) *ir.Value {
	counter, limit := l.Header.Controls[0].Args[0], l.Header.Controls[0].Args[1]
	below := func(n *ir.Value) *ir.Value { return b.Op(ir.Less, i, b.OpInt(ir.Sub, n, copies-1)) }
	room, indexed := b.Bool(true), []*ir.Value(nil)
	switch limit.Op {
	case ir.Len:
		indexed = append(indexed, limit.Args[0])
	case ir.Const:
		room = below(b.Const(limit.Type, limit.Bits...))
	default: // The difference must not wrap.
		room = b.Op(ir.And, b.Op(ir.Less, b.Int(intType, 0), limit), below(limit))
	}
	for v := range l.Values {
		if v.Op != ir.Element || v.Args[1] != counter || l.Contains(v.Args[0].Block) || limit.Op == ir.Const {
			continue
		}
		if _, isArray := v.Args[0].Go.Underlying().(*types.Pointer); !isArray && !slices.Contains(indexed, v.Args[0]) {
			indexed = append(indexed, v.Args[0])
		}
	}
	for _, s := range indexed {
		room = b.Op(ir.And, room, below(b.Typed(ir.Len, intType, s)))
	}
	return room
}

// iterate builds one iteration from the values of the Phis, and returns their
// next. The counter is built at each use, so that it is written as "i+1" there.
func iterate(b *ir.Builder, l *ir.Loop, state map[*ir.Value]*ir.Value, counter func() *ir.Value) (next map[*ir.Value]*ir.Value) {
	of := func(v *ir.Value) *ir.Value {
		if v == l.Header.Controls[0].Args[0] {
			return counter()
		}
		return cmp.Or(state[v], v)
	}
	for v := range l.Values {
		if v.Op != ir.Phi {
			aux := v.Aux
			if !slices.ContainsFunc(l.Header.Phis(), func(phi *ir.Value) bool { return phi.Args[1] == v }) {
				aux.Name = "" // so that each copy takes few lines
			}
			state[v] = b.Unfolded(v.Op, v.Type, aux, terse.Map(v.Args, of)...)
		}
	}
	next = map[*ir.Value]*ir.Value{}
	for _, phi := range l.Header.Phis() {
		next[phi] = of(phi.Args[1])
	}
	return next
}
