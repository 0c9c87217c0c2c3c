package x86

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// hasGroups reports whether groups can lower v.
func (t Target) hasGroups(v *ir.Value) bool {
	switch from, to := v.Args[0].Kind(), v.Kind().Size(); to {
	case 4:
		return from == ir.Int16 || from.Size() == 1 && t.avx512()
	case 2:
		return v.Op == ir.AddGroups && from.Size() == 1
	default:
		return v.Op == ir.AddGroups && from == ir.Uint8 && to == 8
	}
}

// accumulate lowers an Add of sums of groups, or returns nil.
func (s *selector) accumulate(v *ir.Value) *expr {
	for total, part := range orders(v) {
		part = s.peel(part)
		if s.avx512() && part.Type.Lanes == v.Type.Lanes && (s.absorbs(part, ir.AddGroups) || s.absorbs(part, ir.MulAddGroups)) {
			return s.groups(part, s.val(total))
		}
	}
	return nil
}

// groups lowers AddGroups or MulAddGroups, plus total if that is not nil.
func (s *selector) groups(v *ir.Value, total *expr) *expr {
	from, size := v.Args[0].Kind(), v.Type.Size()
	a, b := s.val(v.Args[0]), repeated(size, from.Size(), 1)
	if v.Op == ir.MulAddGroups {
		b = s.val(v.Args[1])
	}
	var sum *expr
	switch {
	case from.Size() == 2 && total != nil:
		return op("VPDPWSSD", size, total, a, b)
	case from.Size() == 2:
		sum = op("VPMADDWD", size, a, b)
	case v.Kind().Size() == 8:
		sum = s.sumBytes(v.Args[0])
	case v.Kind().Size() == 4:
		return s.dotBytes(v, terse.If(total != nil, total, zeros(size)), a, b)
	case from.IsSigned():
		sum = op("VPMADDUBSW", size, b, a)
	default:
		sum = op("VPMADDUBSW", size, a, b)
	}
	if total != nil {
		return arithmetic("VPADD", v.Type, total, sum)
	}
	return sum
}

// sumBytes adds up each eight bytes of x.
func (s *selector) sumBytes(x *ir.Value) *expr {
	size := x.Type.Size()
	if s.absorbs(x, ir.Sub) {
		// The greater minus the lesser is the absolute difference.
		if hi, lo := x.Args[0], x.Args[1]; hi.Op == ir.Max && lo.Op == ir.Min {
			for a, b := range orders(hi) {
				if a == lo.Args[0] && b == lo.Args[1] {
					return op("VPSADBW", size, s.val(a), s.val(b))
				}
			}
		}
	}
	return op("VPSADBW", size, s.val(x), zeros(size))
}

// dotBytes is total plus the products of each four bytes of a and b. VPDPBUSD
// multiplies unsigned bytes by signed ones, so b is biased to be the other kind
// if it must be, and the products of a and the bias are taken off again.
func (s *selector) dotBytes(v *ir.Value, total, a, b *expr) *expr {
	t, size := v.Args[0].Type, v.Type.Size()
	dot := func(total, other *expr) *expr {
		return op("VPDPBUSD", size, total, terse.If(t.Kind.IsSigned(), other, a), terse.If(t.Kind.IsSigned(), a, other))
	}
	if v.Op == ir.AddGroups || significantBits(v.Args[1]) < 8 {
		return dot(total, b)
	}
	bias := splatBits(t, 0x80)
	return op("VPSUBD", size, dot(total, s.logic(ir.Xor, t, b, bias)), dot(zeros(size), bias))
}
