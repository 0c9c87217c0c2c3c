package legalize

import (
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// wide is a scalar, or a vector split into registers of one type. The lanes
// past the end of the vector are padding, and hold anything.
type wide struct {
	lanes int // 0 for a scalar
	parts []*ir.Value
}

// single is a scalar, or a vector that is exactly one register.
func single(v *ir.Value) wide { return wide{v.Type.Lanes, []*ir.Value{v}} }

// makeWide builds the parts, of type t, that the lanes need.
func makeWide(lanes int, t ir.Type, part func(p int) *ir.Value) wide {
	w := wide{lanes, make([]*ir.Value, max(1, (lanes+t.Len()-1)/t.Len()))}
	for p := range w.parts {
		w.parts[p] = part(p)
	}
	return w
}

func (w wide) partType() ir.Type { return w.parts[0].Type }

func (w wide) kind() ir.Kind { return w.parts[0].Kind() }

// per is the number of lanes in each part.
func (w wide) per() int { return w.parts[0].Type.Lanes }

// live is the number of lanes of a part that are not padding.
func (w wide) live(p int) int { return min(w.per(), w.lanes-p*w.per()) }

// each applies a change that keeps the lane count to every part.
func (w wide) each(change func(part *ir.Value) *ir.Value) wide {
	return makeWide(w.lanes, w.partType(), func(p int) *ir.Value { return change(w.parts[p]) })
}

func ceilPow2(n int) int { return 1 << bits.Len(uint(n-1)) }

func floorPow2(n int) int { return 1 << terse.Log2(n) }

// partType is the type of the registers that hold a t.
func (l *lowering) partType(t ir.Type) ir.Type {
	if t.IsVector() {
		t.Lanes = min(ceilPow2(t.Lanes), l.VectorBytes/t.Kind.Size())
	}
	return t
}

// constant has the bits lane(i) in lane i. Its padding repeats the last lane, so a uniform one stays so.
func (l *lowering) constant(lanes int, t ir.Type, lane func(i int) uint64) wide {
	return makeWide(lanes, t, func(p int) *ir.Value {
		return l.b.ConstOf(t, func(i int) uint64 { return lane(min(p*t.Lanes+i, max(lanes-1, 0))) })
	})
}

func (l *lowering) broadcast(x *ir.Value, lanes int) wide {
	return repeat(lanes, l.b.Splat(x, l.partType(x.Kind().Vector(lanes)).Lanes))
}

func repeat(lanes int, part *ir.Value) wide {
	return makeWide(lanes, part.Type, func(int) *ir.Value { return part })
}

// regroup holds the same lanes in parts of another length.
func (l *lowering) regroup(w wide, per int) wide {
	for w.per() < per {
		narrow := w.parts
		w = makeWide(w.lanes, w.kind().Vector(2*w.per()), func(p int) *ir.Value {
			if 2*p+1 == len(narrow) && w.kind() != ir.Bool {
				return l.resize(narrow[2*p], 2*w.per())
			}
			return l.join(narrow[2*p], narrow[min(2*p+1, len(narrow)-1)])
		})
	}
	if w.per() == per {
		return w
	}
	return makeWide(w.lanes, w.kind().Vector(per), func(p int) *ir.Value {
		return l.slice(w.parts[p*per/w.per()], p*per%w.per(), per)
	})
}

// laneWise applies op, giving parts of type t. Where lane sizes differ, it
// works on as many lanes at a time as the widest allow.
func (l *lowering) laneWise(op ir.Op, t ir.Type, aux ir.Aux, args ...wide) wide {
	step := t
	for _, arg := range args {
		step.Lanes = min(step.Lanes, arg.per())
	}
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = l.regroup(arg, step.Lanes)
	}
	return l.regroup(makeWide(args[0].lanes, step, func(p int) *ir.Value {
		operands := make([]*ir.Value, len(args))
		for i, arg := range args {
			operands[i] = arg.parts[p]
		}
		return l.emit(op, step, aux, operands...)
	}), t.Lanes)
}

// zip applies an operation whose operands and result have one type.
func (l *lowering) zip(op ir.Op, a, b wide) wide {
	return l.laneWise(op, a.partType(), ir.Aux{}, a, b)
}

// fold combines values by an associative op, as a balanced tree.
func (l *lowering) fold(op ir.Op, values []*ir.Value) *ir.Value {
	if len(values) == 1 {
		return values[0]
	}
	half := len(values) / 2
	return l.op(op, l.fold(op, values[:half]), l.fold(op, values[half:]))
}

// extract is one lane of an old vector or mask.
func (l *lowering) extract(old *ir.Value, i int) *ir.Value {
	if !old.Type.IsMask() {
		w := l.split[old.ID]
		return l.lane(w.parts[i/w.per()], i%w.per())
	}
	m := l.anyMask(old)
	set := l.op(ir.MaskBits, m.parts[i/m.per()])
	return l.opInt(ir.NotEqual, l.opInt(ir.And, set, 1<<(i%m.per())), 0)
}

func (l *lowering) insert(w wide, i int, x *ir.Value) wide {
	if x.Kind() == ir.Bool {
		x = l.sel(x, l.b.Int(ir.Int8.Scalar(), 1), l.b.Int(ir.Int8.Scalar(), 0))
	}
	w.parts = slices.Clone(w.parts)
	w.parts[i/w.per()] = l.b.Insert(w.parts[i/w.per()], i%w.per(), x)
	return w
}
