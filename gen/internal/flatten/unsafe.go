package flatten

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// findUnbounded finds the pointers that no length vouches for. A slice that is made of
// one is bounded again. Either may reach past the parameter that it came from.
func (s *flattener) findUnbounded() {
	s.unbounded = map[*ir.Value]bool{}
	for changed := true; changed; {
		changed = false
		for v := range s.f.Values {
			if v.Kind() != ir.Ref || s.unbounded[v] || words(v.Go) > 1 {
				continue
			}
			inherits := v.Op != ir.Load && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return s.unbounded[arg] })
			if v.Unbounded || inherits {
				s.unbounded[v], changed = true, true
			}
		}
	}
	for v := range s.f.Values {
		if v.Kind() != ir.Ref || !v.Unbounded {
			continue
		}
		for i, parts := range s.params {
			if origin := s.origins[v]; origin.Op == ir.Phi || origin.Op == ir.Param && origin.Int == i {
				p := &s.flat[parts[0]]
				p.Size, p.Len, p.Cap = 0, 0, 0
			}
		}
	}
}
