package x86

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/machine"
	"github.com/lanes/lanes/gen/internal/terse"
)

func (s *selector) shuffle(v *ir.Value) *expr {
	if x := v.Args[0]; v.Type.Lanes > x.Type.Lanes && repeats(v.Index, x.Type.Lanes) {
		if from := s.loadedFrom(x, x.Type.Size()); from != nil {
			return op(s.broadcast(x.Type.Size()), v.Type.Size(), memory(from))
		}
	}
	// These do their work in the load unit, so reading twice is cheaper than a shuffle.
	if x := v.Args[0]; x.Op == ir.Load && x.Type == v.Type && x.Kind().Size() == 4 && x.Type.Size() >= xmm {
		for parity, name := range []string{"VMOVSLDUP", "VMOVSHDUP"} {
			if duplicates(v.Index, parity) && s.Reread(x) {
				return op(name, v.Type.Size(), memory(s.addressOf(x.Args[0])))
			}
		}
	}
	args := append(s.vals(v), nil)
	return s.arrangeLanes(v.Args[0].Type, v.Type.Lanes, func(i int) int { return v.Index[i] }, args[0], args[1])
}

// duplicates reports whether a Shuffle's indices put the even or the odd lane of each pair in both.
func duplicates(index []int, parity int) bool {
	for i, from := range index {
		if from != i&^1+parity {
			return false
		}
	}
	return true
}

// repeats reports whether a Shuffle's indices go through the first n lanes again and again.
func repeats(index []int, n int) bool {
	for i, from := range index {
		if from >= 0 && from != i%n {
			return false
		}
	}
	return slices.Max(index[n:]) >= 0
}

// moveBytes has byte from(i) of each lane of v's operand as byte i of that lane.
func (s *selector) moveBytes(v *ir.Value, from func(i int) int) *expr {
	size, lane := v.Type.Size(), v.Kind().Size()
	return s.arrangeLanes(ir.Uint8.Vector(size), size, func(i int) int { return i - i%lane + from(i%lane) }, s.val(v.Args[0]), nil)
}

// blockOf is 16 bytes of x, which has the given size.
func (s *selector) blockOf(x *expr, size, block int, float bool) *expr {
	t := terse.If(float, ir.Float64, ir.Int64).Vector(max(size, xmm) / 8)
	return s.arrangeLanes(t, 2, func(i int) int { return 2*block + i }, x, nil)
}

// splat has the scalar x in each lane of t.
func (s *selector) splat(x *ir.Value, t ir.Type) *expr {
	lane := t.Kind.Size()
	if x.Op == ir.Extract && !s.Hoisted(x) {
		return s.arrangeLanes(x.Args[0].Type, t.Lanes, func(int) int { return x.Int }, s.val(x.Args[0]), nil)
	}
	e := s.val(x)
	switch from := s.loadedFrom(x, lane); {
	case from != nil:
		e = memory(from)
	case e.class == machine.General && (!s.avx512() || t.Lanes == 1):
		e = intoVector(e, lane)
		fallthrough
	default:
		if t.Lanes == 1 {
			return e
		}
	}
	return op(terse.If(t.Kind == ir.Float32, "VBROADCASTSS", "VPBROADCAST"+laneSuffix(lane)), t.Size(), e.low(lane))
}

func (s *selector) extract(v *ir.Value) *expr {
	x := v.Args[0]
	if from := s.loadedFrom(x, v.Type.Size()); from != nil {
		from.offset += v.Int * v.Type.Size()
		return load(v.Type, from)
	}
	if v.Kind().IsFloat() {
		return s.arrangeLanes(x.Type, 1, func(int) int { return v.Int }, s.val(x), nil)
	}
	return s.extractInteger(v)
}

// extractInteger moves the lane that v extracts to a general register.
func (s *selector) extractInteger(v *ir.Value) *expr {
	x, lane := v.Args[0], v.Type.Size()
	block, at := s.blockOf(s.val(x), x.Type.Size(), v.Int*lane/xmm, v.Kind().IsFloat()), v.Int%(xmm/lane)
	if at == 0 && lane >= 4 {
		return outOfVector(block, lane)
	}
	return op("VPEXTR"+laneSuffix(lane), lane, block).with(at)
}

// insert lowers a run of Inserts, one block of 16 bytes at a time.
func (s *selector) insert(v *ir.Value) *expr {
	t, lane := v.Type, v.Kind().Size()
	base, scalars := v, map[int]*ir.Value{}
	for ; base == v || s.absorbs(base, ir.Insert); base = base.Args[0] {
		if scalars[base.Int] == nil {
			scalars[base.Int] = base.Args[1]
		}
	}
	original := s.val(base)
	if len(scalars) == 1 && t.Size() > xmm && (lane >= 4 || s.avx512()) {
		return s.arrangeLanes(t, t.Lanes, func(i int) int { return terse.If(i == v.Int, t.Lanes+i, i) }, original, s.splat(v.Args[1], t))
	}
	part := t.Kind.Vector(min(t.Lanes, xmm/lane))
	var result *expr
	for first := 0; first < t.Lanes; first += part.Lanes {
		var block *expr
		for i := range part.Lanes {
			if block == nil && scalars[first+i] == nil {
				block = s.blockOf(original, t.Size(), first/part.Lanes, t.Kind.IsFloat())
			}
		}
		for i := range part.Lanes {
			if x := scalars[first+i]; x != nil {
				block = s.insertLane(part, block, i, x)
			}
		}
		if first > 0 {
			block = s.arrangeLanes(t, first+part.Lanes, func(i int) int { return terse.If(i < first, i, t.Lanes+i-first) }, result, block)
		}
		result = block
	}
	return result
}

// insertLane puts x in a lane of block, which has type t. Without a block, it starts one.
func (s *selector) insertLane(t ir.Type, block *expr, at int, x *ir.Value) *expr {
	lane := t.Kind.Size()
	if block == nil {
		return s.splat(x, t.Kind.Vector(1))
	}
	e := s.val(x)
	if from := s.loadedFrom(x, lane); from != nil {
		e = memory(from)
	} else if t.Kind.IsFloat() {
		return s.arrangeLanes(t, t.Lanes, func(i int) int { return terse.If(i == at, t.Lanes, i) }, block, e)
	}
	return op("VPINSR"+laneSuffix(lane), xmm, block, e.low(lane)).with(at)
}

func (s *selector) lookup(v *ir.Value) *expr {
	size, indices := v.Type.Size(), s.val(v.Args[1])
	if !v.InRange && v.Int == 0 && significantBits(v.Args[1]) > 4 {
		// VPSHUFB gives 0 where the top bit is set.
		indices = op("VPADDUSB", size, indices, repeated(size, 1, 0x70))
	}
	return op("VPSHUFB", size, s.val(v.Args[0]), indices)
}

func (s *selector) permute(v *ir.Value) *expr {
	t, lane := v.Args[0].Type, v.Kind().Size()
	table, indices := s.val(v.Args[0]), s.val(v.Args[1])
	size := max(t.Size(), v.Type.Size(), xmm)
	switch {
	case size == xmm && lane == 4:
		return op("VPERMILPS", size, table, indices)
	case size == xmm && lane == 8:
		return op("VPERMILPD", size, table, op("VPADDQ", size, indices, indices))
	case size == xmm && lane == 1:
		return op("VPSHUFB", size, table, indices)
	}
	return op("VPERM"+suffix(v.Type), size, indices, table)
}
