package x86

import "github.com/lanes/lanes/gen/internal/ir"

// Operations that exist only between prepare and selection.
const (
	firstLanes ir.Op = "FirstLanes" // (n): the mask of the first n of 64 lanes
	shiftCount ir.Op = "ShiftCount" // (scalar): a vector with that count in its low 64 bits
	zeroOrNaN  ir.Op = "ZeroOrNaN"  // (floats): a zero with the sign of each, or the NaN that it is
)

// prepare is a copy of f in which the operands that instructions need in a
// special form are values, so that they are shared and stay out of loops.
func (t Target) prepare(f *ir.Func) *ir.Func {
	f = f.Clone()
	made := shared{}
	counts := partCounts(f)
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch last := len(v.Args) - 1; v.Op {
		case ir.LoadPart, ir.StorePart:
			lanes := either(v.Op == ir.LoadPart, v, v.Args[1]).Type.Lanes
			v.Args[last] = made.firstLanes(b, v.Args[last], max(v.Int-lanes, 0), lanes)
		case ir.FromBits:
			if n, skipped := lowBitsCount(v.Args[0]); counts[use{n, b.Block}] && skipped%v.Type.Lanes == 0 {
				return made.firstLanes(b, n, skipped, v.Type.Lanes)
			}
		case ir.Lookup:
			if table, lanes := v.Args[0], v.Type.Lanes; lanes > xmm {
				index := indices(lanes, func(i int) int { return i % xmm })
				v.Args[0] = made.in(table.Block, ir.Shuffle, table.Kind().Vector(lanes), ir.Aux{Index: index}, table)
			}
		case ir.ShiftLeft, ir.ShiftRight:
			if count := v.Args[1]; count.Op == ir.Splat && v.Kind().Size() == 2 {
				v.Args[1] = made.in(count.Block, shiftCount, ir.Uint64.Vector(2), ir.Aux{}, count.Args[0])
			}
		case ir.Min, ir.Max:
			for x, uniform := range orders(v) {
				if v.Kind().IsFloat() && uniform.Op == ir.Splat && uniform.Block != b.Block && x.Op != ir.Const {
					v.Args = []*ir.Value{x, uniform, made.in(uniform.Block, zeroOrNaN, v.Type, ir.Aux{}, uniform)}
					break
				}
			}
		case ir.Convert:
			if t.avx512() {
				return extendInShuffle(b, v)
			}
		}
		return nil
	})
	return f
}

// shared holds the values that prepare has made.
type shared map[sharedKey]*ir.Value

type sharedKey struct {
	op    ir.Op
	lanes int
	first int // of a Shuffle
	from  *ir.Value
	block *ir.Block
}

// in is an operation on from, which is added to the end of block unless that has it already.
func (made shared) in(block *ir.Block, op ir.Op, t ir.Type, aux ir.Aux, from *ir.Value) *ir.Value {
	key := sharedKey{op, t.Lanes, 0, from, block}
	if op == ir.Shuffle {
		key.first = aux.Index[0]
	}
	if made[key] == nil {
		made[key] = ir.At(block).Emit(op, t, aux, from)
	}
	return made[key]
}

// firstLanes is some lanes of the mask that has the first n of 64 set. In its register, the rest follow.
func (made shared) firstLanes(b *ir.Builder, n *ir.Value, first, lanes int) *ir.Value {
	t := ir.Bool.Vector(lanes)
	if count, ok := n.ConstInt(); ok {
		return b.ConstOf(t, func(i int) uint64 { return lowBits(int(count)) >> (first + i) })
	}
	all := made.in(b.Block, firstLanes, ir.Bool.Vector(64), ir.Aux{}, bare(n))
	return made.in(b.Block, ir.Shuffle, t, ir.Aux{Index: indices(lanes, func(i int) int { return first + i })}, all)
}

func indices(n int, from func(i int) int) []int {
	index := make([]int, n)
	for i := range index {
		index[i] = from(i)
	}
	return index
}

type use struct {
	value *ir.Value
	block *ir.Block
}

// partCounts has the counts of the LoadParts and StoreParts, which in those blocks are at most 64.
func partCounts(f *ir.Func) map[use]bool {
	counts := map[use]bool{}
	for v := range f.Values {
		if v.Op == ir.LoadPart || v.Op == ir.StorePart {
			counts[use{bare(v.Args[len(v.Args)-1]), v.Block}] = true
		}
	}
	return counts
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
	from := func(i int) int { return either(i%factor == 0, index[i/factor], x.Type.Lanes) }
	return b.Bitcast(v.Kind(), b.Shuffle(len(index)*factor, from, x, b.Int(x.Type, 0)))
}
