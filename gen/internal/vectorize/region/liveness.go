package region

import "github.com/lanes/lanes/gen/internal/ir"

// Vector code never takes an early exit: it gives up, and the scalar loop runs that
// iteration. So it has no need of the values that only the code after such an exit uses,
// such as an old element that is kept to undo a store.

// LiveAfterLatch is the values of a loop that are used once its latch has ended it.
func LiveAfterLatch(l *ir.Loop) map[*ir.Value]bool {
	live, seen := map[*ir.Value]bool{}, map[*ir.Block]bool{}
	var use func(values ...*ir.Value)
	use = func(values ...*ir.Value) {
		for _, v := range values {
			switch {
			case !l.Contains(v.Block):
			case v.Op == ir.AddPtr: // A pointer is rebuilt from its parts where it is used.
				use(v.Args...)
			case len(v.Args) > 0:
				live[v] = true
			}
		}
	}
	var leave func(from *ir.Block)
	leave = func(from *ir.Block) {
		for _, b := range from.Succs {
			if l.Contains(b) {
				continue
			}
			for _, phi := range b.Phis() {
				use(phi.Incoming(from))
			}
			if !seen[b] {
				seen[b] = true
				for _, v := range b.Body() {
					use(v.Args...)
				}
				use(b.Controls...)
				leave(b)
			}
		}
	}
	leave(l.Latch())
	return live
}

// IsSync reports whether v is a Store that only the scalar loop has to make.
func (r *Region) IsSync(v *ir.Value) bool {
	return v.Op == ir.Store && v.Sync == ir.InScalarCode && r.Nest.Of(v.Block) == r.Loop && !r.Holds(v.Args[0].Block)
}

// DropExitValues takes the values that only early exits and such stores use out of the region.
func (r *Region) DropExitValues(liveOut map[*ir.Value]bool) {
	needed := map[*ir.Value]bool{}
	var need func(values ...*ir.Value)
	need = func(values ...*ir.Value) {
		for _, v := range values {
			if r.Holds(v.Block) && !needed[v] {
				needed[v] = true
				need(v.Args...)
			}
		}
	}
	need(r.Loop.Header.Phis()...)
	for _, b := range r.Blocks {
		need(b.Controls...)
		for _, v := range b.Values {
			if r.IsSync(v) {
				needed[v] = true
			} else if liveOut[v] || v.HasEffect() && v.Op != ir.Anchor {
				need(v)
			}
		}
	}
	for v := range r.Loop.Values {
		r.Dropped[v] = !needed[v]
	}
}
