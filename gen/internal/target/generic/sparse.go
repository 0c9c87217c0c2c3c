package generic

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// spread undoes compress.
func (s *scalarizer) spread(a, mask lanes) lanes {
	array, next := s.array(a), s.Int(intType, 0)
	return makeLanes(len(a), func(i int) *ir.Value {
		lane := s.Typed(ir.Load, a[0].Type, s.element(array, next))
		next = s.Op(ir.Add, next, s.summarize(ir.Count, intType, mask[i:i+1]))
		return s.Op(ir.Select, mask[i], lane, s.Int(lane.Type, 0))
	})
}

func (s *scalarizer) storeMasked(slice *ir.Value, a, mask lanes) {
	for i, lane := range a {
		s.If(mask[i], func() { s.Op(ir.Store, s.at(slice, i), lane) })
	}
}

// scatter checks every index before it stores any lane.
func (s *scalarizer) scatter(v *ir.Value, a, indices lanes) {
	length := s.Typed(ir.Len, intType, v.Args[0])
	for _, i := range indices {
		s.Check(v.Fault, s.Op(ir.Less, s.Convert(ir.Uint64, i), s.Convert(ir.Uint64, length)), i, length)
	}
	for i, lane := range a {
		s.Op(ir.Store, s.element(v.Args[0], indices[i]), lane)
	}
}

func (s *scalarizer) carrylessPairs(odd int, a, b lanes) lanes {
	return makeLanes(len(a), func(i int) *ir.Value {
		return s.Op(terse.If(i%2 == 0, ir.CarrylessLow, ir.CarrylessHigh), a[i&^1+odd], b[i&^1+odd])
	})
}
