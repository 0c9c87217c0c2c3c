package front

import (
	"github.com/lanes/lanes/gen/internal/ir"
)

// fixedMoves gives, for each method that moves lanes to fixed places, the lane
// of its concatenated operands that goes to lane i, when each has n lanes.
var fixedMoves = map[string]func(i, n int) int{
	"XY":           func(i, _ int) int { return i },
	"XYZ":          func(i, _ int) int { return i },
	"ZW":           func(i, _ int) int { return i + 2 },
	"Reverse":      func(i, n int) int { return n - 1 - i },
	"Even":         func(i, _ int) int { return 2 * i },
	"Odd":          func(i, _ int) int { return 2*i + 1 },
	"InterleaveLo": func(i, n int) int { return i/2 + i%2*n },
	"InterleaveHi": func(i, n int) int { return (n+i)/2 + (n+i)%2*n },
}

// movement translates the methods that move lanes. Those with indices become a
// Permute, which tidy turns into a Shuffle if the indices are constant.
func (c *call) movement(pattern string) value {
	n := c.typ().Lanes
	if from, ok := fixedMoves[pattern]; ok {
		return c.Shuffle(c.result().Lanes, func(i int) int { return from(i, n) }, c.args()...)
	}
	indices := c.typ().With(c.typ().Kind.Unsigned())
	switch pattern {
	case "Shuffle":
		return c.permuteModulo(c.arg(0), c.arg(1))
	case "Shuffle2":
		return c.permuteModulo(c.Concat(c.arg(0), c.arg(1)), c.arg(2))
	case "Swizzle":
		var lanes []*ir.Value
		for _, i := range c.args()[1:] {
			lanes = append(lanes, c.checkLane(i))
		}
		return c.Op(ir.Permute, c.arg(0), c.assemble(lanes))
	case "Lane":
		return c.Extract(c.Op(ir.Permute, c.arg(0), c.Splat(c.checkLane(c.arg(1)), n)), 0)
	case "WithLane":
		if i, ok := constIndex(c.arg(1), n); ok {
			return c.Insert(c.arg(0), i, c.arg(2))
		}
		chosen := c.Op(ir.Equal, c.Iota(indices), c.Splat(c.checkLane(c.arg(1)), n))
		return c.Op(ir.Select, chosen, c.Splat(c.arg(2), n), c.arg(0))
	case "Slide":
		by := c.checkBelow("n = %d, but it must be from 0 to %d", c.arg(2), ir.LessEqual)
		return c.Op(ir.Permute, c.Concat(c.arg(0), c.arg(1)), c.Op(ir.Add, c.Iota(indices), c.Splat(by, n)))
	case "Compress", "Expand":
		return c.Op(ir.Op(pattern), c.args()...)
	case "Lookup":
		return c.Op(ir.Lookup, c.arg(1), c.arg(0))
	case "PrefixSum":
		return c.prefixSum(c.arg(0))
	}
	return nil
}

func (c *call) checkLane(i *ir.Value) *ir.Value {
	return c.checkBelow("lane %d is out of range for %d lanes", i, ir.Less)
}

// checkBelow compares i, as unsigned, with the lane count, and returns it as an index for a Permute.
func (c *call) checkBelow(format string, i *ir.Value, compare ir.Op) *ir.Value {
	n := c.typ().Lanes
	c.Check(c.misuse(format), c.OpInt(compare, c.Convert(ir.Uint, i), int64(n)), i, c.integer(n))
	return c.Convert(c.typ().Kind.Unsigned(), i)
}

func (t *translator) permuteModulo(table, indices *ir.Value) *ir.Value {
	n := int64(table.Type.Lanes)
	if n&(n-1) == 0 {
		return t.Op(ir.Permute, table, t.OpInt(ir.And, indices, n-1))
	}
	return t.Op(ir.Permute, table, t.OpInt(ir.Rem, indices, n))
}

func (t *translator) prefixSum(a *ir.Value) *ir.Value {
	n := a.Type.Lanes
	if a.Kind().IsFloat() { // they must be added in turn
		sums := []*ir.Value{t.Extract(a, 0)}
		for i := 1; i < n; i++ {
			sums = append(sums, t.Op(ir.Add, sums[i-1], t.Extract(a, i)))
		}
		return t.assemble(sums)
	}
	for step := 1; step < n; step *= 2 {
		a = t.Op(ir.Add, a, t.Shuffle(n, func(i int) int { return n + i - step }, t.Const(a.Type, 0), a))
	}
	return a
}

var reductions = map[string]ir.Op{"Sum": ir.Add, "Product": ir.Mul, "ReduceMin": ir.Min, "ReduceMax": ir.Max}

// reduction translates the methods that combine lanes or vectors.
func (c *call) reduction(pattern string) value {
	if op, ok := reductions[pattern]; ok {
		return c.Reduce(op, c.arg(0))
	}
	switch pattern {
	case "MinOf", "MaxOf":
		return c.foldAll(ir.Op(pattern[:3]))
	case "Dot":
		return c.dot(c.arg(0), c.arg(1))
	case "Cross":
		return c.cross(c.arg(0), c.arg(1))
	case "Norm":
		return c.norm(c.arg(0))
	case "Distance":
		return c.norm(c.Op(ir.Sub, c.args()...))
	case "Normalize":
		return c.normalize(c.arg(0))
	}
	return nil
}

func (t *translator) dot(a, b *ir.Value) *ir.Value { return t.Reduce(ir.Add, t.Op(ir.Mul, a, b)) }

func (t *translator) cross(a, b *ir.Value) *ir.Value {
	turn := func(v *ir.Value, by int) *ir.Value {
		return t.Shuffle(v.Type.Lanes, func(i int) int { return (i + by) % 3 }, v)
	}
	result := t.Op(ir.Sub, t.Op(ir.Mul, turn(a, 1), turn(b, 2)), t.Op(ir.Mul, turn(a, 2), turn(b, 1)))
	if a.Type.Lanes == 4 {
		return t.Insert(result, 3, t.Const(a.Kind().Scalar(), 0))
	}
	return result
}

func (t *translator) norm(a *ir.Value) *ir.Value {
	return t.scaled(a, func(_, norm, scale *ir.Value) *ir.Value {
		if scale == nil {
			return norm
		}
		return t.Op(ir.Div, norm, scale)
	})
}

func (t *translator) normalize(a *ir.Value) *ir.Value {
	return t.scaled(a, func(w, norm, scale *ir.Value) *ir.Value {
		norms := t.Splat(norm, a.Type.Lanes)
		unit := t.Op(ir.Div, w, norms)
		if scale == nil {
			return unit
		}
		return t.Op(ir.Select, t.OpInt(ir.Equal, norms, 0), a, unit)
	})
}

// scaled returns what finish makes of a and its norm. In the rare case that the
// squares would overflow or underflow, it passes a times a scale, and the scale.
func (t *translator) scaled(a *ir.Value, finish func(w, norm, scale *ir.Value) *ir.Value) *ir.Value {
	normScale, err := t.instantiate(instance{t.pkg.Scalar, "NormScale", a.Kind().String()})
	if err != nil {
		t.refuse("%v", err)
	}
	squares := t.dot(a, a)
	scale := t.single(t.inline(normScale, []value{squares}, nil, false)[0])
	result := t.NewVar(finish(a, t.Op(ir.Sqrt, squares), nil))
	t.If(t.OpInt(ir.NotEqual, scale, 1), func() {
		t.Block.Unlikely = true
		w := t.Op(ir.Mul, a, t.Splat(scale, a.Type.Lanes))
		t.Set(result, finish(w, t.Op(ir.Sqrt, t.dot(w, w)), scale))
	})
	return t.Get(result)
}
