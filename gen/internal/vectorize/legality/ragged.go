package legality

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// An inner loop such as "for j := i; j < n; j++" ends a turn sooner in each lane. The lanes that have finished then
// step past the end of x[j]. Giving up on that would waste every pass in its last turns, so those gather instead.

// findRagged finds the loads and checks of such loops.
func (p *Analysis) findRagged() error {
	p.Ragged = map[*ir.Value]*Span{}
	for _, b := range p.Blocks {
		if l := p.Inner(b); l != nil && slices.ContainsFunc(l.Exits(), func(e ir.Edge) bool { return p.EndsInTurn(e.From) }) {
			p.admitRagged(l)
		}
	}
	return nil
}

// admitRagged takes all that steps in l, or nothing, since any load there may count on any check.
func (p *Analysis) admitRagged(l *ir.Loop) {
	steps := func(v *ir.Value, user *ir.Block) bool {
		s := p.ShapeAt(v, user)
		return !s.Varying && s.Step != 0 && s.Dynamic && !s.Packed
	}
	found := map[*ir.Value]*Span{}
	for v := range l.Values {
		switch a := p.Accesses[v]; {
		case a != nil && steps(v.Args[0], v.Block):
			span := p.spanOf(v)
			if a.Window == nil || a.Window.Hi-a.Window.Lo != a.Size || a.Cell != nil || span == nil || span.Length == nil ||
				span.Index.Kind().Size() != 8 || !steps(span.Index, v.Block) {
				return
			}
			found[v] = span
		case v.Op == ir.Check && v.Fault.Kind == ir.BadIndex && len(v.Args) == 3 && !p.Dropped[v]:
			// A load after l may count on the check of an index that l does not change.
			if index, length := v.Args[1], v.Args[2]; steps(index, v.Block) && l.Contains(index.Block) && p.isFixed(length) {
				found[v] = &Span{Index: index, Length: length}
			}
		}
	}
	maps.Copy(p.Ragged, found)
}
