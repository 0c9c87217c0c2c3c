package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// This file shows that each lane of a columnar nest has to itself all that it writes.

// sliceBytes is the size of an element of a slice of slices.
const sliceBytes = 3 * wordBytes

// An array is the accesses to one slice, or to the rows of one slice of slices.
type array struct {
	root    *ir.Value
	hasRows bool
	members []member
}

// A member is an access, with the nest that describes it.
type member struct {
	*access
	in *nest
}

// arraysOf groups the accesses of some nests that a store might affect.
func arraysOf(nests []*nest) (arrays []*array) {
	for _, n := range nests {
		for _, a := range n.accesses {
			if a.ReadOnly {
				continue
			}
			root := a.root
			if a.row != nil {
				root = a.row.root
			}
			i := slices.IndexFunc(arrays, func(other *array) bool { return other.root == root && other.hasRows == (a.row != nil) })
			if i < 0 {
				i, arrays = len(arrays), append(arrays, &array{root: root, hasRows: a.row != nil})
			}
			arrays[i].members = append(arrays[i].members, member{a, n})
		}
	}
	return arrays
}

func (a *array) isWritten() bool {
	return slices.ContainsFunc(a.members, func(m member) bool { return m.Op == ir.Store })
}

// pitch is the distance between the rows of a flat array, or nil if it has only one.
func (a *array) pitch() (polynomial, *nest) {
	for _, m := range a.members {
		if stride := m.offset.strides[down]; !stride.is(0) {
			return stride, m.in
		}
	}
	return nil, nil
}

// isColumnar reports whether all accesses of an iteration may lie in one column. Where a flat array has rows, a test must show that they do.
func (a *array) isColumnar() bool {
	first := a.members[0]
	pitch, _ := a.pitch()
	if bytes, isConst := pitch.number(); pitch != nil && (a.hasRows || isConst && max(bytes, -bytes) < leastColumns*first.size) {
		return false
	}
	if a.hasRows && (a.root.Op != ir.Param || !isSliceOfSlices(a.root.Block.Func.Params[a.root.Int].Source)) {
		return false
	}
	return !slices.ContainsFunc(a.members, func(m member) bool {
		stride := m.offset.strides[down]
		keepsPitch := stride.is(0) || stride.equals(pitch) || stride.plus(pitch, 1).is(0)
		return m.size != first.size || !m.steps(across, 1) || !keepsPitch || !m.offset.base.plus(first.offset.base, -1).mayBeMultipleOf(pitch)
	})
}

// mayBeMultipleOf reports false if p is sure, or all but sure, not to be a multiple of q.
func (p polynomial) mayBeMultipleOf(q polynomial) bool {
	constantOf := func(p polynomial) int64 {
		n, _ := slices.DeleteFunc(slices.Clone(p), func(t term) bool { return t.factors != nil }).number()
		return n
	}
	switch divisor := constantOf(q); {
	case q.is(0):
		return p.is(0)
	case divisor == 0:
		return constantOf(p) == 0
	default:
		return constantOf(p)%divisor == 0
	}
}

// requireOwnColumns builds the tests that the columns of each written array do not meet one another, or any other array.
func (c *columnar) requireOwnColumns(guards map[*nest]*guard, memory *ir.Symbol) {
	for i, a := range c.arrays {
		if !a.isWritten() {
			continue
		}
		var requireFree func(extent)
		if a.hasRows {
			requireFree = a.requireRowsApart(guards, memory)
		} else {
			requireFree = a.requireWholeRows(guards, c.width)
		}
		for j, other := range c.arrays {
			isTested := j == i || j < i && other.isWritten() || !a.hasRows && !other.hasRows && facts.DistinctRoots(a.root, other.root)
			for _, m := range other.members {
				if !isTested {
					guards[m.in].eachExtent(m.access, requireFree)
				}
			}
		}
	}
	for _, n := range c.sweeps {
		guards[n].settle()
	}
}

// hull is the least extent that holds what is built for each member.
func (a *array) hull(guards map[*nest]*guard, of func(*guard, *access) extent) (whole extent) {
	for i, m := range a.members {
		g := guards[m.in]
		e := of(g, m.access)
		if g.settle(); i == 0 {
			whole = e
		} else {
			whole = extent{g.b.Op(ir.Min, whole.start, e.start), g.b.Op(ir.Max, whole.end, e.end)}
		}
	}
	return whole
}

// requireWholeRows tests that the accesses to a flat array are whole rows apart, and that a row holds
// a strip. Its result tests that an extent lies outside the array.
func (a *array) requireWholeRows(guards map[*nest]*guard, width int) func(extent) {
	first := a.members[0]
	g := guards[first.in]
	b, whole := g.b, a.hull(guards, (*guard).extentOf)
	if pitch, in := a.pitch(); pitch != nil {
		bytes := g.magnitude(guards[in].number(pitch))
		g.require(b.Op(ir.LessEqual, b.OpInt(ir.Mul, b.OpInt(ir.Min, g.count(across), int64(width)), first.size), bytes))
		for _, m := range a.members {
			if gap := m.offset.base.plus(first.offset.base, -1); !gap.is(0) && !gap.equals(pitch) && !gap.plus(pitch, 1).is(0) {
				distance := g.magnitude(b.Op(ir.Sub, guards[m.in].number(m.offset.base), g.number(first.offset.base)))
				g.require(b.OpInt(ir.Equal, b.Op(ir.Rem, b.Convert(ir.Uint64, distance), b.Convert(ir.Uint64, bytes)), 0))
			}
		}
	}
	whole = g.placed(whole, g.known(first.root))
	return func(e extent) { g.requireDisjoint(whole, e) }
}

// requireRowsApart is requireWholeRows for a slice of slices. It takes all the rows from the first that is reached to the last.
func (a *array) requireRowsApart(guards map[*nest]*guard, memory *ir.Symbol) func(extent) {
	g := guards[a.members[0].in]
	b, headers := g.b, a.hull(guards, func(g *guard, m *access) extent { return g.extentOf(m.row) })
	rows := b.OpInt(ir.Add, b.OpInt(ir.Div, b.Op(ir.Sub, headers.end, headers.start), sliceBytes), 1)
	return g.sortRows(memory, span{b.Int64(0), rows}, a.hull(guards, (*guard).extentOf), func(turn *ir.Value) *ir.Value {
		header := b.Op(ir.AddPtr, a.root, b.Op(ir.Add, headers.start, b.OpInt(ir.Mul, turn, sliceBytes)))
		return b.Emit(ir.Load, ir.Ptr.Scalar(), ir.Aux{ReadOnly: true}, header)
	})
}
