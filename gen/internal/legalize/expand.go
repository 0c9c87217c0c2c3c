package legalize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// expandLanes lowers an Expand. Each chunk of the result takes its lanes from where the one before left off.
func (l *lowering) expandLanes(w, m wide) wide {
	t := w.partType()
	native := l.can(ir.Expand, t, ir.Aux{}, t, m.partType())
	var pieces ir.Type
	if !native {
		t, pieces = l.chunkShape(t)
	}
	var spilled *ir.Value
	if w.lanes > t.Lanes {
		spilled = l.spill("expanded", w)
	}
	sets, taken := l.maskWords(m), l.b.Int64(0)
	return l.regroup(makeWide(w.lanes, t, func(c int) *ir.Value {
		source := l.resize(w.parts[0], t.Lanes)
		if c > 0 {
			source = l.b.Typed(ir.Load, t, l.element(spilled, t.Kind, taken))
		}
		at := c * t.Lanes
		set := l.signed(l.opInt(ir.And, l.shr(sets[at/64], at%64), 1<<t.Lanes-1))
		taken = l.op(ir.Add, taken, l.op(ir.OnesCount, set))
		if native {
			return l.emit(ir.Expand, t, ir.Aux{}, source, m.parts[c])
		}
		from := l.moves("expand", t, pieces, set, func(set uint, lane int) int {
			if set>>lane&1 == 0 {
				return -1
			}
			return bits.OnesCount(set & (1<<lane - 1))
		})
		moved := l.movePieces(source, from, false)
		if pieces.Kind == ir.Uint8 {
			return moved
		}
		return l.unlessDead(from, moved, l.like(moved, 0))
	}), w.per())
}

// moves loads the indices that move the pieces of a t, from a table that has a row
// for each mask. Source gives the lane that goes to a lane, or -1 for none.
func (l *lowering) moves(name string, t, pieces ir.Type, set *ir.Value, source func(set uint, lane int) int) *ir.Value {
	key, per := moveTable{name, t.Lanes, pieces.Lanes}, pieces.Lanes/t.Lanes
	if l.moveTables[key] == nil {
		var rows []byte
		for row := range uint(1) << t.Lanes {
			for piece := range pieces.Lanes {
				rows = append(rows, byte(max(source(row, piece/per)*per+piece%per, -1)))
			}
		}
		l.moveTables[key] = ir.At(l.b.Block.Func.Entry()).Table(name, rows)
	}
	return l.indicesAt(l.b.Op(ir.AddPtr, l.moveTables[key], l.times(set, pieces.Lanes)), pieces)
}

type moveTable struct {
	name          string
	lanes, pieces int
}

// partition lowers the old x.Compress(m).Or(x.Compress(m.Not()).Reverse()), which
// sends some lanes to the front and the others to the back, as one shuffle from a table.
func (l *lowering) partition(v *ir.Value) (_ wide, ok bool) {
	front, reversed := v.Args[0], v.Args[1]
	if front.Op != ir.Compress || !isReversal(reversed) || v.Type.IsMask() {
		return wide{}, false
	}
	back := reversed.Args[0]
	if back.Op != ir.Compress || back.Args[0] != front.Args[0] || !areOpposite(front.Args[1], back.Args[1]) {
		return wide{}, false
	}
	t, pieces := l.chunkShape(l.partType(v.Type))
	if l.partType(v.Type) == v.Type && v.Type.Lanes <= maxTableLanes && l.has(ir.Permute, v.Type, 2) && v.Kind().Size() >= 4 {
		t, pieces = v.Type, v.Type.With(v.Kind().Unsigned())
	}
	if t != v.Type {
		return wide{}, false
	}
	set := l.signed(l.maskWords(l.mask(front.Args[1], t.Kind.Size()))[0])
	from := l.moves("partition", t, pieces, set, func(set uint, lane int) int {
		if lane >= bits.OnesCount(set) {
			set, lane = ^set, t.Lanes-1-lane
		}
		for range lane {
			set &= set - 1
		}
		return bits.TrailingZeros(set)
	})
	return single(l.movePieces(l.data(front.Args[0]).parts[0], from, true)), true
}

func isReversal(v *ir.Value) bool {
	if v.Op != ir.Shuffle || v.Args[0].Type != v.Type {
		return false
	}
	index := slices.Clone(v.Index)
	slices.Reverse(index)
	first, isRun := runStart(index)
	return isRun && first == 0
}

// areOpposite reports whether each lane is set in just one of two old masks.
func areOpposite(a, b *ir.Value) bool {
	if a.Inverse() == b || b.Inverse() == a {
		return true
	}
	if a.Op == ir.LessEqual {
		a, b = b, a
	}
	return a.Op == ir.Less && b.Op == ir.LessEqual && a.Args[0].Kind().IsInteger() && a.Args[0] == b.Args[1] && a.Args[1] == b.Args[0]
}
