package conform

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// programs adds cases that chain random operations, as much goes wrong only where two meet.
func (l *list) programs() {
	for number := range 1500 {
		l.add(func(m *maker) {
			p := program{maker: m, lanes: pick(m, 0, 1, 3, 4, 8, 8, 12, 16, 16, 32, 64), made: map[ir.Kind][]*ir.Value{}}
			p.kinds = []ir.Kind{ir.Bool, pick(m, numbers...), pick(m, numbers...)}
			for range 20 {
				k := pick(m, p.kinds...)
				p.made[k] = append(p.made[k], p.step(k))
			}
			for _, k := range p.kinds {
				for range 3 {
					p.store(p.value(k))
				}
			}
			m.outKind = ir.Uint8
		}, "Program", number)
	}
}

// program builds one such case. Its values have one lane count and a few kinds.
type program struct {
	*maker
	lanes int
	kinds []ir.Kind
	made  map[ir.Kind][]*ir.Value
}

// value is most often a recent value of kind k.
func (p program) value(k ir.Kind) *ir.Value {
	if made := p.made[k]; len(made) > 0 && p.random.IntN(5) > 0 {
		return pick(p.maker, made[max(0, len(made)-4):]...)
	}
	if k != ir.Bool && p.random.IntN(4) == 0 {
		return p.Int(k.Vector(p.lanes), pick[int64](p.maker, 0, 1, -1, 8, 255))
	}
	return p.numbers(k.Vector(p.lanes), pick(p.maker, loaded, loaded, loaded, constant, constants, splat))
}

// store stores v, with zero for a NaN, whose bits vary.
func (p program) store(v *ir.Value) {
	if v.Kind().IsFloat() {
		v = p.Op(ir.Select, p.Op(ir.Equal, v, v), v, p.Int(v.Type, 0))
	}
	p.result(v)
}

func (p program) step(k ir.Kind) *ir.Value {
	a, other := p.value(k), pick(p.maker, p.kinds[1:]...)
	switch choice := p.random.IntN(12); {
	case choice == 0:
		return p.Op(ir.Select, p.value(ir.Bool), a, p.value(k))
	case choice == 1:
		return p.branch(a, p.value(k))
	case choice == 2:
		return p.overwritten(a, p.value(k))
	case choice == 3 && p.lanes > 0:
		return p.moved(a, p.value(k))
	case choice < 8 && k == ir.Bool:
		return p.Op(pick(p.maker, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual), p.value(other), p.value(other))
	case choice < 6 && k.IsInteger() && other.IsInteger():
		return p.Typed(pick(p.maker, ir.Convert, ir.Saturate), a.Type, p.value(other))
	case choice < 6:
		return p.Convert(k, p.value(other))
	}
	unary, binary := []ir.Op{ir.Not}, []ir.Op{ir.And, ir.Or, ir.Xor, ir.AndNot}
	switch arithmetic := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max}; {
	case k.IsFloat():
		unary, binary = []ir.Op{ir.Neg, ir.Abs, ir.Floor}, append(arithmetic, ir.Div)
	case k.IsInteger():
		unary = append(unary, ir.Neg, ir.Abs, ir.OnesCount, ir.LeadingZeros, ir.ReverseBytes)
		binary = slices.Concat(binary, arithmetic, []ir.Op{ir.ShiftLeft, ir.ShiftRight, ir.RotateLeft, ir.MulHigh})
	}
	if p.random.IntN(4) == 0 {
		return p.Op(pick(p.maker, unary...), a)
	}
	return p.Op(pick(p.maker, binary...), a, p.value(k))
}

// branch is a or b, through a Phi.
func (p program) branch(a, b *ir.Value) *ir.Value {
	chosen, cond := p.NewVar(a), p.value(ir.Bool)
	if p.lanes > 0 {
		cond = p.Op(pick(p.maker, ir.Any, ir.All), cond)
	}
	p.If(cond, func() { p.Set(chosen, b) })
	return p.Get(chosen)
}

// overwritten is a, loaded from memory that b then replaces.
func (p program) overwritten(a, b *ir.Value) *ir.Value {
	local := p.Local("array", a.Type.Size())
	p.Op(ir.Store, local, a)
	loaded := p.Typed(ir.Load, a.Type, local)
	p.Op(ir.Store, local, b)
	return loaded
}

func (p program) moved(a, b *ir.Value) *ir.Value {
	n, by := p.lanes, p.random.IntN(p.lanes)
	return p.Shuffle(n, pick(p.maker,
		func(i int) int { return i + by },
		func(i int) int { return 2*i + by%2 },
		func(i int) int { return i/2 + i%2*n },
		func(i int) int { return n - 1 - i },
		func(int) int { return p.random.IntN(2 * n) },
	), a, b)
}
