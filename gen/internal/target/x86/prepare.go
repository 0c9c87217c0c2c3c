package x86

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target/x86/shuffle"
	"github.com/lanes/lanes/gen/internal/terse"
)

// Operations that exist only between prepare and selection.
const (
	firstLanes  ir.Op = "FirstLanes"  // (n): the mask of the first n of 64 lanes
	shiftCount  ir.Op = "ShiftCount"  // (scalar): a vector with that count in its low 64 bits
	zeroOrNaN   ir.Op = "ZeroOrNaN"   // (floats): a zero with the sign of each, or the NaN that it is
	shuffleStep ir.Op = "ShuffleStep" // (vectors...): the step numbered Int
)

// A preparer makes values of the operands that instructions need in a special
// form, so that they are shared and stay out of loops.
type preparer struct {
	Target
	made   map[use[string]]*ir.Value
	counts map[use[*ir.Value]]bool // of the LoadParts and StoreParts, which in those blocks are at most 64
	steps  []*shuffle.Step
}

// A use is something within one block.
type use[T comparable] struct {
	of    T
	block *ir.Block
}

// prepare returns a changed copy of f, and the steps that its shuffleSteps stand for.
func (t Target) prepare(f *ir.Func) (*ir.Func, []*shuffle.Step) {
	f = f.Clone()
	p := &preparer{Target: t, made: map[use[string]]*ir.Value{}, counts: map[use[*ir.Value]]bool{}}
	for v := range f.Values {
		if v.Op == ir.LoadPart || v.Op == ir.StorePart {
			p.counts[use[*ir.Value]{bare(v.Args[len(v.Args)-1]), v.Block}] = true
		}
	}
	f.Rewrite(p.change)
	return f, p.steps
}

// change gives v other operands, or returns what takes its place.
func (p *preparer) change(b *ir.Builder, v *ir.Value) *ir.Value {
	switch last := len(v.Args) - 1; v.Op {
	case ir.LoadPart, ir.StorePart:
		lanes := terse.If(v.Op == ir.LoadPart, v, v.Args[1]).Type.Lanes
		v.Args[last] = p.firstLanes(b, v.Args[last], max(v.Int-lanes, 0), lanes)
	case ir.FromBits:
		if n, skipped := lowBitsCount(v.Args[0]); p.counts[use[*ir.Value]{n, b.Block}] && skipped%v.Type.Lanes == 0 {
			return p.firstLanes(b, n, skipped, v.Type.Lanes)
		}
	case ir.Lookup:
		if table, lanes := v.Args[0], v.Type.Lanes; lanes > xmm {
			index := indices(lanes, func(i int) int { return i % xmm })
			v.Args[0] = p.in(table.Block, ir.Shuffle, table.Kind().Vector(lanes), index, table)
		}
	case ir.ShiftLeft, ir.ShiftRight:
		if count := v.Args[1]; count.Op == ir.Splat && v.Kind().Size() == 2 {
			v.Args[1] = p.in(count.Block, shiftCount, ir.Uint64.Vector(2), nil, count.Args[0])
		}
	case ir.Min, ir.Max:
		for x, uniform := range orders(v) {
			if v.Kind().IsFloat() && uniform.Op == ir.Splat && uniform.Block != b.Block && x.Op != ir.Const {
				v.Args = []*ir.Value{x, uniform, p.in(uniform.Block, zeroOrNaN, v.Type, nil, uniform)}
				break
			}
		}
	case ir.Convert:
		if p.avx512() {
			return extendInShuffle(b, v)
		}
	case ir.Shuffle:
		if !v.Type.IsMask() {
			return p.splitShuffle(b, v)
		}
	}
	return nil
}

// once is what build made in block for that key, now or before.
func (p *preparer) once(block *ir.Block, key string, build func() *ir.Value) *ir.Value {
	here := use[string]{key, block}
	if p.made[here] == nil {
		p.made[here] = build()
	}
	return p.made[here]
}

// in is an operation on from, which is added to the end of block unless that has it already.
func (p *preparer) in(block *ir.Block, op ir.Op, t ir.Type, index []int, from *ir.Value) *ir.Value {
	return p.once(block, fmt.Sprint(op, t, index, from.ID), func() *ir.Value { return ir.At(block).Emit(op, t, ir.Aux{Index: index}, from) })
}

func ids(values []*ir.Value) []int {
	return indices(len(values), func(i int) int { return values[i].ID })
}

// firstLanes is some lanes of the mask that has the first n of 64 set. In its register, the rest follow.
func (p *preparer) firstLanes(b *ir.Builder, n *ir.Value, first, lanes int) *ir.Value {
	t := ir.Bool.Vector(lanes)
	if count, ok := n.ConstInt(); ok {
		return b.ConstOf(t, func(i int) uint64 { return lowBits(int(count)) >> (first + i) })
	}
	all := p.in(b.Block, firstLanes, ir.Bool.Vector(64), nil, bare(n))
	return p.in(b.Block, ir.Shuffle, t, indices(lanes, func(i int) int { return first + i }), all)
}

func indices(n int, from func(i int) int) []int {
	index := make([]int, n)
	for i := range index {
		index[i] = from(i)
	}
	return index
}

// lowBitsCount is n, if the Uint64 v is ^(-1 << n) >> skipped.
func lowBitsCount(v *ir.Value) (n *ir.Value, skipped int) {
	if x, by, ok := withConstant(v, ir.ShiftRight); ok && by < 64 {
		v, skipped = x, int(by)
	}
	if v.Op == ir.Not && v.Args[0].Op == ir.ShiftLeft && v.Args[0].Args[0].IsInt(-1) {
		return bare(v.Args[0].Args[1]), skipped
	}
	return nil, 0
}

// extendInShuffle is one Shuffle for the zero extension v of shuffled lanes, or nil if v is anything else.
func extendInShuffle(b *ir.Builder, v *ir.Value) *ir.Value {
	x := v.Args[0]
	factor := v.Type.Size() / x.Type.Size()
	if x.Op != ir.Shuffle || !x.Kind().IsUnsigned() || !v.Kind().IsInteger() || factor < 2 {
		return nil
	}
	index, moved := indices(v.Type.Lanes, func(i int) int { return i }), false
	for ; x.Op == ir.Shuffle && len(x.Args) == 1 && x.Block == b.Block; x = x.Args[0].Resolve() {
		for i, from := range index {
			if from >= 0 {
				index[i] = x.Index[from]
			}
			moved = moved || index[i] != i
		}
	}
	if !moved {
		return nil
	}
	from := func(i int) int { return terse.If(i%factor == 0, index[i/factor], x.Type.Lanes) }
	return b.Bitcast(v.Kind(), b.Shuffle(len(index)*factor, from, x, b.Int(x.Type, 0)))
}
