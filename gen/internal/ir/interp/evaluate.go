package interp

import (
	"math"
	"reflect"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// each is the t with the bits lane(i) in lane i.
func each(t ir.Type, lane func(i int) uint64) lanes {
	result := make(lanes, t.Len())
	for i := range result {
		result[i] = t.Kind.Wrap(lane(i))
	}
	return result
}

func truth(x bool) uint64 {
	if x {
		return math.MaxUint64
	}
	return 0
}

// mask is operand i of v, which must be Bools, or integers that are each 0 or -1.
func (r *run) mask(v *ir.Value, i int) []bool {
	var set []bool
	for _, bits := range r.arg(v, i) {
		if bits != 0 && bits != v.Args[i].Kind().Wrap(math.MaxUint64) {
			fail(v, "has %#x in its mask", bits)
		}
		set = append(set, bits != 0)
	}
	return set
}

func kept(all lanes, mask []bool) (some lanes) {
	for i, bits := range all {
		if mask[i] {
			some = append(some, bits)
		}
	}
	return some
}

func (r *run) evaluate(v *ir.Value) lanes {
	switch {
	case v.Op.Is(ir.Reads):
		return r.read(v)
	case v.Op.Is(ir.Writes):
		r.write(v)
		return nil
	case v.Op == ir.Select && !v.Type.IsVector():
		return r.arg(v, 2-int(r.arg(v, 0)[0]))
	case v.Op.Is(ir.LaneWise):
		return r.laneWise(v)
	}
	switch v.Op {
	case ir.Param:
		if v.Kind() == ir.Ptr {
			return lanes{0, uint64(v.Int)}
		}
		return lanes{v.Kind().Wrap(r.args[v.Int].Bits)}
	case ir.Const:
		if v.Kind() == ir.Ptr {
			return r.pointerTo(v.Bits[0])
		}
		return each(v.Type, v.Lane)
	case ir.Local, ir.Table:
		return r.symbol(v)
	case ir.AddPtr:
		return lanes{r.arg(v, 0)[0] + r.arg(v, 1)[0], r.arg(v, 0)[1]}
	case ir.Address:
		return lanes{r.address(r.arg(v, 0))}
	case ir.Anchor, ir.Reorder:
		return r.arg(v, 0)
	case ir.Poll:
		r.moveStack()
		return nil
	case ir.Fence:
		return nil
	case ir.Any, ir.All, ir.Count, ir.First, ir.MaskBits:
		return lanes{v.Kind().Wrap(summarize(v.Op, r.mask(v, 0)))}
	}
	return each(v.Type, r.moved(v))
}

func summarize(op ir.Op, mask []bool) (total uint64) {
	switch op {
	case ir.Any:
		return truth(slices.Contains(mask, true))
	case ir.All:
		return truth(!slices.Contains(mask, false))
	case ir.First:
		return uint64(slices.Index(append(mask, true), true))
	}
	for i, set := range mask {
		if op == ir.Count {
			i = 0
		}
		total += truth(set) & (1 << i)
	}
	return total
}

// moved gives the lanes of an operation that moves lanes, or combines neighbours.
func (r *run) moved(v *ir.Value) func(i int) uint64 {
	a, b, k := r.arg(v, 0), r.arg(v, len(v.Args)-1), v.Args[0].Kind()
	from := func(table lanes, i uint64, otherwise func() uint64) uint64 {
		if i < uint64(len(table)) {
			return table[i]
		}
		return otherwise()
	}
	zero := func() uint64 { return 0 }
	switch v.Op {
	case ir.Bitcast:
		data, size := make([]byte, v.Type.Size()), v.Kind().Size()
		for i, bits := range a {
			encode(data[i*k.Size():], bits)
		}
		return func(i int) uint64 { return decode(data[i*size:]) }
	case ir.Splat:
		return func(int) uint64 { return a[0] }
	case ir.Extract:
		return func(int) uint64 { return a[v.Int] }
	case ir.Insert:
		a = slices.Clone(a)
		a[v.Int] = b[0]
		return func(i int) uint64 { return a[i] }
	case ir.Shuffle:
		var all lanes
		for i := range v.Args {
			all = append(all, r.arg(v, i)...)
		}
		return func(i int) uint64 { return from(all, uint64(v.Index[i]), r.junk) }
	case ir.Permute, ir.Lookup:
		if v.Op == ir.Permute || v.InRange {
			zero = r.junk
		}
		if v.Op == ir.Lookup && v.Int == 1 {
			return func(i int) uint64 { return from(a, b[i]&^0x70, zero) }
		}
		return func(i int) uint64 { return from(a, b[i], zero) }
	case ir.Compress:
		a = kept(a, r.mask(v, 1))
		return func(i int) uint64 { return from(a, uint64(i), zero) }
	case ir.Expand:
		mask := r.mask(v, 1)
		return func(i int) uint64 { return truth(mask[i]) & a[len(kept(a[:i], mask))] }
	case ir.CarrylessPairs:
		return func(i int) uint64 {
			return r.primitive(v, []ir.Op{ir.CarrylessLow, ir.CarrylessHigh}[i%2], k, a[i&^1+v.Int], b[i&^1+v.Int])
		}
	case ir.MatrixBytes:
		return func(i int) uint64 {
			var matrix uint64
			for j, row := range b[i&^7:][:8] {
				matrix |= row << (8 * j)
			}
			return ir.MatrixTimesByte(matrix, a[i])
		}
	case ir.FromBits:
		return func(i int) uint64 { return -(a[0] >> i & 1) }
	case ir.MulHalves:
		half := k.Resize(4)
		return func(i int) uint64 { return uint64(half.Extend(half.Wrap(a[i])) * half.Extend(half.Wrap(b[i]))) }
	case ir.AddGroups, ir.MulAddGroups:
		group := v.Kind().Size() / k.Size()
		return func(i int) (sum uint64) {
			for j := i * group; j < (i+1)*group; j++ {
				term := k.Extend(a[j])
				if v.Op == ir.MulAddGroups {
					term *= k.Extend(b[j])
				}
				sum += uint64(term)
			}
			return sum
		}
	case ir.Pack, ir.PackSaturated:
		run, op := len(a), map[ir.Op]ir.Op{ir.Pack: ir.Convert, ir.PackSaturated: ir.Saturate}[v.Op]
		if v.Int != 0 {
			run = min(run, v.Int/k.Size())
		}
		return func(i int) uint64 { return r.primitive(v, op, k, r.arg(v, i/run%2)[i/(2*run)*run+i%run]) }
	}
	fail(v, "is not flat code")
	return nil
}

func (r *run) laneWise(v *ir.Value) lanes {
	k, operands := v.Args[len(v.Args)-1].Kind(), make([]uint64, len(v.Args))
	var derived reflect.Value
	if v.IsDerived() {
		if derived = reflect.ValueOf(sources[v.Args[0].Kind()][v.Op]); !derived.IsValid() {
			fail(v, "is not known to the interpreter")
		}
	}
	return each(v.Type, func(i int) uint64 {
		for j := range operands {
			operands[j] = r.arg(v, j)[i]
		}
		if derived.IsValid() {
			return onBits(derived, operands)
		}
		return r.primitive(v, v.Op, k, operands...)
	})
}

// primitive is one lane of op, with the promises that v makes.
func (r *run) primitive(v *ir.Value, op ir.Op, k ir.Kind, operands ...uint64) uint64 {
	bits, ok := ir.Eval(op, v.Kind(), k, operands...)
	switch {
	case !ok && !v.Type.IsVector():
		fail(v, "divides by zero")
	case op == ir.Select:
		ok = operands[0] == 0 || operands[0] == v.Args[0].Kind().Wrap(math.MaxUint64)
	case v.InRange && (op == ir.ShiftLeft || op == ir.ShiftRight):
		ok = operands[1] < uint64(k.Bits())
	case v.InRange && op == ir.Convert && v.Kind().IsInteger():
		ok = fits(v.Kind(), k, operands[0])
	}
	if !ok {
		return r.junk()
	}
	return bits
}

// fits reports whether a lane of kind from, once truncated, is a number of the integer kind to.
func fits(to, from ir.Kind, bits uint64) bool {
	switch {
	case from.IsFloat():
		x := math.Trunc(from.Float(bits))
		return x >= float64(to.Min()) && x < float64(to.Max())+1
	case from.IsSigned() && from.Extend(bits) < 0:
		return from.Extend(bits) >= to.Min()
	}
	return bits <= to.Max()
}
