package conform

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// mixtures adds random expressions, which find the faults in how a target folds one operation into another.
func (l *list) mixtures() {
	const each = 12
	for _, t := range typesOf(numbers, true) {
		for i := range terse.If(t.IsVector(), each, 6*each) {
			l.add(func(m *maker) {
				x := mixer{maker: m, lanes: t.Lanes, made: map[ir.Kind][]*ir.Value{}}
				for range 3 {
					m.result(x.value(t.Kind, 3))
				}
			}, "mixture", t, i)
		}
	}
}

// A mixer makes random expressions that share some of their parts.
type mixer struct {
	*maker
	lanes int
	made  map[ir.Kind][]*ir.Value
	last  ir.Kind // of the number most recently asked for
}

func (x *mixer) value(k ir.Kind, depth int) *ir.Value {
	if len(x.made[k]) > 0 && x.random.IntN(depth*depth+2) == 0 {
		return pick(x.maker, x.made[k]...)
	}
	var v *ir.Value
	switch {
	case k == ir.Bool:
		v = x.truth(depth)
	case depth == 0:
		v = x.leaf(k.Vector(x.lanes))
	default:
		x.last = k
		v = x.operation(k, depth-1)
	}
	x.made[k] = append(x.made[k], v)
	return v
}

func (x *mixer) leaf(t ir.Type) *ir.Value {
	if x.random.IntN(4) == 0 {
		return x.Int(t, pick[int64](x.maker, 0, 0, -1, 1, 3, int64(t.Kind.Bits()-1), 32, 0xff, 1<<32-1))
	}
	return x.numbers(t, pick(x.maker, loaded, loaded, loaded, constant, splat))
}

// sub is as deep as it may be, or else a leaf.
func (x *mixer) sub(k ir.Kind, depth int) *ir.Value {
	return x.value(k, pick(x.maker, 0, depth, depth))
}

func (x *mixer) operation(k ir.Kind, depth int) *ir.Value {
	a := x.value(k, depth)
	switch other := pick(x.maker, numbers...); x.random.IntN(14) {
	case 0, 1:
		return x.Op(ir.Select, x.value(ir.Bool, depth), x.sub(k, depth), a)
	case 2:
		return x.Op(ir.Select, x.value(ir.Bool, depth), a, x.sub(k, 0))
	case 10:
		return x.update(a, x.sub(k, 0), x.value(ir.Bool, depth))
	case 3:
		b := x.sub(k, depth)
		return x.Op(ir.Select, x.Op(ir.Less, a, b), pick(x.maker, a, b), pick(x.maker, a, b))
	case 4:
		return x.Convert(k, x.value(other, depth))
	case 11:
		if x.lanes > 0 {
			return x.Convert(k, x.Shuffle(x.lanes, func(int) int { return x.random.IntN(x.lanes) }, x.value(other, depth)))
		}
	case 5:
		return x.Op(terse.If(k.IsFloat(), ir.Neg, ir.Not), a)
	case 6:
		return x.Op(pick(x.maker, ir.Neg, ir.Abs, terse.If(k.IsFloat(), ir.Floor, ir.OnesCount)), a)
	case 7, 8:
		if k.IsFloat() {
			return x.Op(ir.MulAdd, x.sub(k, depth), a, x.sub(k, depth))
		}
		return x.Op(pick(x.maker, ir.And, ir.And, ir.Or, ir.Xor, ir.AndNot), a, x.sub(k, depth))
	case 9:
		if k.IsInteger() {
			return x.Op(pick(x.maker, ir.ShiftLeft, ir.ShiftRight, ir.RotateLeft), a, x.sub(k, depth))
		}
	}
	return x.Op(pick(x.maker, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.Min, ir.Max), x.sub(k, depth), a)
}

// update adds b to a, or subtracts it, in some lanes. It chooses either the term or the result.
func (x *mixer) update(a, b, cond *ir.Value) *ir.Value {
	op, first := pick(x.maker, ir.Add, ir.Sub), x.random.IntN(2)
	choose := func(arms ...*ir.Value) *ir.Value { return x.Op(ir.Select, cond, arms[first], arms[1-first]) }
	if x.random.IntN(2) == 0 {
		return choose(a, x.Op(op, a, b))
	}
	return x.Op(op, a, choose(b, pick(x.maker, x.Int(a.Type, 0), x.Identity(ir.Add, a.Type))))
}

func (x *mixer) truth(depth int) *ir.Value {
	switch choice := x.random.IntN(6); {
	case depth > 0 && choice == 0:
		return x.Op(ir.Not, x.value(ir.Bool, depth-1))
	case depth > 0 && choice <= 2:
		return x.Op(pick(x.maker, ir.And, ir.Or, ir.Xor, ir.AndNot), x.value(ir.Bool, depth-1), x.value(ir.Bool, depth-1))
	}
	k := pick(x.maker, x.last, x.last, x.last, pick(x.maker, numbers...))
	a := x.value(k, max(depth-1, 0))
	return x.Op(pick(x.maker, ir.Equal, ir.NotEqual, ir.Less, ir.LessEqual), a, pick(x.maker, x.Int(a.Type, 0), x.value(k, 0), x.value(k, 0)))
}
