package x86

import "github.com/lanes/lanes/gen/internal/ir"

// Operations that exist only between prepare and selection.
const (
	firstLanes ir.Op = "FirstLanes" // (n): the mask of the first n of 64 lanes
	shiftCount ir.Op = "ShiftCount" // (unsigned scalar): a vector with that count in its low 64 bits
)

// prepare is a copy of f in which the operands that instructions need in a
// special form are values, so that they are shared and stay out of loops.
func prepare(f *ir.Func) *ir.Func {
	type key struct {
		op    ir.Op
		lanes int
		from  *ir.Value
		block *ir.Block
	}
	made := map[key]*ir.Value{}
	share := func(block *ir.Block, op ir.Op, t ir.Type, aux ir.Aux, from *ir.Value) *ir.Value {
		k := key{op, t.Lanes, from, block}
		if made[k] == nil {
			made[k] = ir.At(block).Emit(op, t, aux, from)
		}
		return made[k]
	}
	f = f.Clone()
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch last := len(v.Args) - 1; v.Op {
		case ir.LoadPart, ir.StorePart:
			all := ir.Bool.Vector(64)
			if n, ok := v.Args[last].ConstInt(); ok {
				v.Args[last] = b.ConstOf(all, func(i int) uint64 { return lowBits(int(n)) >> i })
			} else {
				v.Args[last] = share(b.Block, firstLanes, all, ir.Aux{}, v.Args[last])
			}
		case ir.Lookup:
			if table, lanes := v.Args[0], v.Type.Lanes; lanes > xmm {
				index := make([]int, lanes)
				for i := range index {
					index[i] = i % xmm
				}
				v.Args[0] = share(table.Block, ir.Shuffle, table.Kind().Vector(lanes), ir.Aux{Index: index}, table)
			}
		case ir.ShiftLeft, ir.ShiftRight:
			if count := v.Args[1]; count.Op == ir.Splat && v.Kind().Size() == 2 {
				v.Args[1] = share(count.Block, shiftCount, ir.Uint64.Vector(2), ir.Aux{}, count.Args[0])
			}
		}
		return nil
	})
	return f
}
