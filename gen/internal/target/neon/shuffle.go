package neon

import (
	"slices"
	"sync"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

// pattern says where each byte of a result comes from: 0 to 15 in the first
// register, 16 to 31 in the second, or -1 for anywhere.
type pattern [vectorBytes]int

func newPattern(size int, from func(i int) int) (p pattern) {
	for i := range p {
		if p[i] = -1; i < size {
			p[i] = from(i)
		}
	}
	return p
}

// permutation is an instruction that moves bytes in a fixed way.
type permutation struct {
	op       opcode
	operands int
	gives    pattern
}

var permutations = sync.OnceValue(func() (all []permutation) {
	enter := func(op opcode, operands, size, width int, from func(lane, lanes int) int) {
		all = append(all, permutation{op.with(full, width == vectorBytes), operands, newPattern(width, func(i int) int {
			lanes := width / size
			lane := from(i/size, lanes)
			return lane/lanes*vectorBytes + lane%lanes*size + i%size
		})})
	}
	for _, width := range []int{vectorBytes, 8} {
		for size := width / 2; size >= 1; size /= 2 {
			for index := range width / size {
				enter(dupLane.lane(size, index), 1, size, width, func(int, int) int { return index })
			}
			for part, ops := range [][3]opcode{{zip1, uzp1, trn1}, {zip2, uzp2, trn2}} {
				enter(ops[0].size(size), 2, size, width, func(i, lanes int) int { return i%2*lanes + part*lanes/2 + i/2 })
				enter(ops[1].size(size), 2, size, width, func(i, _ int) int { return 2*i + part })
				enter(ops[2].size(size), 2, size, width, func(i, lanes int) int { return i%2*lanes + i&^1 + part })
			}
			for i, op := range []opcode{rev16, rev32, rev64} {
				if group := 2 << i; group > size {
					enter(op.size(size), 1, size, width, func(i, _ int) int { return i ^ (group/size - 1) })
				}
			}
		}
		for start := 1; start < width; start++ {
			enter(ext.field(11, start), 2, 1, width, func(i, _ int) int { return start + i })
		}
	}
	return all
})

// matches reports whether an instruction that gives g makes p, when its operands are the registers numbered x and y.
func (p *pattern) matches(g *pattern, x, y int) bool {
	for i, want := range p {
		if want >= 0 && (g[i] < 0 || want != terse.If(g[i] < vectorBytes, x, y)*vectorBytes+g[i]%vectorBytes) {
			return false
		}
	}
	return true
}

// shuffle makes the pattern p from a and b.
func (n *isa) shuffle(p pattern, a, b reg) reg {
	sources, identity := [2]reg{a, b}, newPattern(vectorBytes, func(i int) int { return i })
	for x, source := range sources {
		if p.matches(&identity, x, x) {
			return source
		}
	}
	// Asking for a register that is not read would keep it alive.
	choices := [][2]int{{0, 0}, {1, 1}, {0, 1}, {1, 0}}
	for _, c := range choices {
		for i := range permutations() {
			if way := &permutations()[i]; p.matches(&way.gives, c[0], c[1]) {
				return n.op(way.op, []reg{sources[c[0]], sources[c[1]]}[:way.operands]...)
			}
		}
	}
	for x, source := range sources {
		if op, from := p.insertion(x); op != 0 {
			return n.update(op, source, sources[from])
		}
	}
	indices := func(x int) reg {
		return n.byteConstant(func(i int) int { return terse.If(p[i]>>4 == x, p[i]%vectorBytes, -1) })
	}
	reads := func(x int) bool { return slices.ContainsFunc(p[:], func(from int) bool { return from>>4 == x }) }
	switch {
	case !reads(1):
		return n.op(tbl|full, a, indices(0))
	case !reads(0):
		return n.op(tbl|full, b, indices(1))
	case p.keeps(0) && p.keeps(1):
		return n.blend(n.byteConstant(func(i int) int { return terse.If(p[i] < vectorBytes, -1, 0) }), a, b)
	case p.keeps(0):
		return n.update(tbx|full, a, b, indices(1))
	case p.keeps(1):
		return n.update(tbx|full, b, a, indices(0))
	}
	return n.update(tbx|full, n.op(tbl|full, a, indices(0)), b, indices(1))
}

// keeps reports whether every byte from register x stays where it is.
func (p *pattern) keeps(x int) bool {
	for i, from := range p {
		if from>>4 == x && from%vectorBytes != i {
			return false
		}
	}
	return true
}

// insertion is the instruction that makes p by replacing one lane of register x,
// with the number of the register that the lane is from. It is 0 if there is none.
func (p *pattern) insertion(x int) (op opcode, source int) {
	for i, from := range p {
		if from < 0 || from == x*vectorBytes+i {
			continue
		}
		for size := 8; size >= 1; size /= 2 {
			start := from &^ (size - 1)
			g := newPattern(vectorBytes, func(j int) int { return terse.If(j/size == i/size, vectorBytes+start%vectorBytes+j%size, j) })
			if p.matches(&g, x, from/vectorBytes) {
				return insLane.lane(size, i/size).field(11, start%vectorBytes), from / vectorBytes
			}
		}
		break
	}
	return 0, 0
}

// moveLanes lowers the operations that make a vector out of scalars or other vectors' lanes.
func (n *isa) moveLanes(v *ir.Value) reg {
	a, b, size := v.Args[0], v.Args[len(v.Args)-1], v.Kind().Size()
	switch v.Op {
	case ir.Splat:
		return n.splat(v)
	case ir.Insert:
		if n.absorb(b, ir.Load) {
			return n.update(laneTransfer(size, v.Int)|loading, n.Reg(a), n.Reg(b.Args[0]))
		}
		if x, lane := laneOf(b); x != nil {
			return n.update(insLane.lane(size, v.Int).field(11, lane*size), n.Reg(a), n.Reg(x))
		}
		return n.update(insGeneral.lane(size, v.Int), n.Reg(a), n.Reg(b))
	case ir.Shuffle:
		if r := n.loadField(v); r != 0 {
			return r
		}
		return n.shuffle(newPattern(v.Type.Size(), func(i int) int {
			lane := v.Index[i/size]
			return terse.If(lane < 0, -1, lane/a.Type.Lanes*vectorBytes+lane%a.Type.Lanes*size+i%size)
		}), n.Reg(a), n.Reg(b))
	}
	indices := n.Reg(b)
	if size > 1 {
		// Each byte gets its lane's index, times the lane size, plus its place in the lane.
		indices = n.shuffle(newPattern(vectorBytes, func(i int) int { return i &^ (size - 1) }), indices, indices)
		indices = n.update(mla|full, n.byteConstant(func(i int) int { return i % size }), indices, n.splatConstant(1, uint64(size)))
	}
	return n.op(tbl|full, n.Reg(a), indices)
}

func (n *isa) splat(v *ir.Value) reg {
	a, size := v.Args[0], v.Kind().Size()
	if n.absorb(a, ir.Load) {
		return n.op(ld1r.field(10, terse.Log2(size))|full, n.Reg(a.Args[0]))
	}
	if x, lane := laneOf(a); x != nil {
		return n.op(dupLane.lane(size, lane)|full, n.Reg(x))
	}
	return n.op(dupGeneral.lane(size, 0)|full, n.Reg(a))
}

// laneOf is the value in a vector register, and the lane of it, that holds the scalar v. It is nil if none does.
func laneOf(v *ir.Value) (*ir.Value, int) {
	switch {
	case v.Op == ir.Extract:
		return v.Args[0], v.Int
	case v.Kind().IsFloat():
		return v, 0
	}
	return nil, 0
}

// broadcast is like laneOf, for a vector whose lanes are all the same.
func broadcast(v *ir.Value) (*ir.Value, int) {
	switch {
	case v.Op == ir.Splat:
		return laneOf(v.Args[0])
	case v.Op == ir.Shuffle && len(v.Args) == 1 && v.Index[0] >= 0 && slices.Min(v.Index) == slices.Max(v.Index):
		return v.Args[0], v.Index[0]
	}
	return nil, 0
}

func (n *isa) extract(v *ir.Value) reg {
	if w := widened(v.Args[0]); w.source != nil && v.Type.Size() == 8 {
		return n.toGeneral(n.Reg(w.source), w.kind, v.Int+terse.If(w.upper, 2, 0))
	}
	a := n.Reg(v.Args[0])
	switch {
	case !v.Kind().IsFloat():
		return n.toGeneral(a, v.Kind(), v.Int)
	case v.Int == 0:
		return a
	}
	return n.op(dupLane.lane(v.Kind().Size(), v.Int)|full, a)
}

// toGeneral is one lane of r in a general register, extended as k says.
func (n *isa) toGeneral(r reg, k ir.Kind, lane int) reg {
	op := terse.If(k.IsSigned() && k.Size() < 8, smov, umov.with(full, k.Size() == 8))
	return n.word(op.lane(k.Size(), lane), machine.Def(n.NewFor(int64Type)), machine.Use(r))
}
