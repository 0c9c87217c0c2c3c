package x86

import "github.com/lanes/lanes/gen/internal/ir"

// Operations that exist only between prepare and selection.
const (
	firstLanes ir.Op = "FirstLanes" // (n): the mask of the first n of 64 lanes
	shiftCount ir.Op = "ShiftCount" // (scalar): a vector with that count in its low 64 bits
)

// prepare is a copy of f in which the operands that instructions need in a
// special form are values, so that they are shared and stay out of loops.
func (t Target) prepare(f *ir.Func) *ir.Func {
	f = f.Clone()
	made := shared{}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch last := len(v.Args) - 1; v.Op {
		case ir.LoadPart, ir.StorePart:
			all := ir.Bool.Vector(64)
			if n, ok := v.Args[last].ConstInt(); ok {
				v.Args[last] = b.ConstOf(all, func(i int) uint64 { return lowBits(int(n)) >> i })
			} else {
				v.Args[last] = made.in(b.Block, firstLanes, all, ir.Aux{}, v.Args[last])
			}
		case ir.Lookup:
			if table, lanes := v.Args[0], v.Type.Lanes; lanes > xmm {
				index := make([]int, lanes)
				for i := range index {
					index[i] = i % xmm
				}
				v.Args[0] = made.in(table.Block, ir.Shuffle, table.Kind().Vector(lanes), ir.Aux{Index: index}, table)
			}
		case ir.ShiftLeft, ir.ShiftRight:
			if count := v.Args[1]; count.Op == ir.Splat && v.Kind().Size() == 2 {
				v.Args[1] = made.in(count.Block, shiftCount, ir.Uint64.Vector(2), ir.Aux{}, count.Args[0])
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
	from  *ir.Value
	block *ir.Block
}

// in is an operation on from, which is added to the end of block unless that has it already.
func (made shared) in(block *ir.Block, op ir.Op, t ir.Type, aux ir.Aux, from *ir.Value) *ir.Value {
	key := sharedKey{op, t.Lanes, from, block}
	if made[key] == nil {
		made[key] = ir.At(block).Emit(op, t, aux, from)
	}
	return made[key]
}

// extendInShuffle is one Shuffle for the zero extension v of shuffled lanes, or nil if v is anything else.
func extendInShuffle(b *ir.Builder, v *ir.Value) *ir.Value {
	x := v.Args[0]
	factor := v.Type.Size() / x.Type.Size()
	if x.Op != ir.Shuffle || !x.Kind().IsUnsigned() || !v.Kind().IsInteger() || factor < 2 {
		return nil
	}
	index, moved := make([]int, v.Type.Lanes), false
	for i := range index {
		index[i] = i
	}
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
