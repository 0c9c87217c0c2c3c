package slp

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
)

// An iteration is a body in a form that leaves the order free: it loads, then computes, and then stores each place once.
// Its path tests that accesses lie apart wherever that differs from the source.
type iteration struct {
	*fastpath.Path
	place    map[*ir.Value]int
	accesses map[*ir.Value]fastpath.Access
	repeats  map[*ir.Value]*ir.Value // what a Load gives, if that was loaded or stored before
	loads    []*ir.Value             // the others
	stores   []*ir.Value             // the last to each place, if the iteration makes it
	deferred []*ir.Value             // the stores to a fixed place, which wait until the loop has ended
	hoisted  map[*ir.Value]bool      // the loads from a fixed place, which run before the loop

	// variables is what the loop carries, apart from counters. Each is a Phi, or a Load of what the iteration before has stored.
	variables []*ir.Value
	next      map[*ir.Value]*ir.Value // of these, and of the counters
}

// newIteration is nil if the accesses cannot be told apart.
func newIteration(p *fastpath.Path) *iteration {
	it := &iteration{
		Path: p, place: map[*ir.Value]int{}, accesses: map[*ir.Value]fastpath.Access{},
		repeats: map[*ir.Value]*ir.Value{}, hoisted: map[*ir.Value]bool{}, next: map[*ir.Value]*ir.Value{},
	}
	for i, v := range p.Body.Values {
		it.place[v] = i
		if (v.Op == ir.Load || v.Op == ir.Store) && !p.IsFixed(v) && !it.addAccess(v) {
			return nil
		}
	}
	for _, phi := range p.Body.Phis() {
		it.next[phi] = it.operand(phi, 1)
		if _, counts := p.StepOf(phi); !counts {
			it.variables = append(it.variables, phi)
		}
	}
	// A check that stays may panic in any iteration, and memory must be up to date by then.
	if p.Loop != nil && p.Undecided == nil && !it.keepInRegisters() {
		return nil
	}
	return it
}

// operand is an operand of v, seen through the loads that repeat a value.
func (it *iteration) operand(v *ir.Value, i int) *ir.Value { return it.resolve(v.Args[i]) }

func (it *iteration) resolve(v *ir.Value) *ir.Value { return cmp.Or(it.repeats[v], v) }

// moved is the type that a Load or a Store moves.
func moved(v *ir.Value) ir.Type {
	if v.Op == ir.Store {
		return v.Args[1].Type
	}
	return v.Type
}

// distance is the bytes from one access to another. It reports whether that is a constant, and they move one type.
func (it *iteration) distance(from, to *ir.Value) (int64, bool) {
	a, b := it.accesses[from], it.accesses[to]
	return b.Const - a.Const, moved(from) == moved(to) && a.Parallel(b.Form)
}

// at is the access among some that lies so many bytes after v, or else nil.
func (it *iteration) at(some []*ir.Value, v *ir.Value, bytes int64) *ir.Value {
	for _, w := range some {
		if d, isKnown := it.distance(v, w); isKnown && d == bytes {
			return w
		}
	}
	return nil
}

// separate requires that v lies apart from each of the others that is not of the very same place.
func (it *iteration) separate(v *ir.Value, others []*ir.Value) bool {
	return !slices.ContainsFunc(others, func(w *ir.Value) bool {
		d, isKnown := it.distance(v, w)
		return (!isKnown || d != 0) && !it.Separate(it.accesses[v], it.accesses[w])
	})
}

func (it *iteration) addAccess(v *ir.Value) bool {
	it.accesses[v] = it.AccessOf(v)
	stored, loaded := it.at(it.stores, v, 0), it.at(it.loads, v, 0)
	switch {
	case v.Op == ir.Store:
		it.stores = append(slices.DeleteFunc(it.stores, func(w *ir.Value) bool { return w == stored }), v)
	case stored != nil:
		it.repeats[v] = it.operand(stored, 1)
	case loaded != nil:
		it.repeats[v] = loaded
	default:
		it.loads = append(it.loads, v)
	}
	return it.separate(v, it.stores)
}

// keepInRegisters takes the accesses of fixed places out of the loop, and carries what one iteration stores and the next loads.
func (it *iteration) keepInRegisters() bool {
	staysInPlace := func(v *ir.Value) bool { return it.accesses[v].IsLinear && it.accesses[v].Step == 0 }
	for _, store := range it.stores {
		if !staysInPlace(store) {
			continue
		}
		if it.deferred = append(it.deferred, store); !it.separate(store, it.loads) {
			return false
		}
	}
	for _, load := range it.loads {
		if at := it.accesses[load]; !staysInPlace(load) {
			if store := it.at(it.stores, load, at.Step); store != nil && at.IsLinear {
				it.variables, it.next[load] = append(it.variables, load), it.operand(store, 1)
			}
			continue
		}
		if !it.separate(load, it.stores) {
			return false
		}
		if store := it.at(it.deferred, load, 0); store != nil {
			it.variables, it.next[load] = append(it.variables, load), it.operand(store, 1)
		} else {
			it.hoisted[load] = true
		}
	}
	it.stores = slices.DeleteFunc(it.stores, staysInPlace)
	return true
}

// isOutside reports whether v is known before the body, and is not for it to compute.
func (it *iteration) isOutside(v *ir.Value) bool {
	return v.Block != it.Body || it.hoisted[v] || it.IsFixed(v) && (it.Loop != nil || !v.Op.Is(ir.LaneWise))
}

// runs splits accesses into those that lie side by side, each in the order of its addresses.
func (it *iteration) runs(accesses []*ir.Value) (runs [][]*ir.Value) {
	for _, first := range accesses {
		size := it.accesses[first].Size
		if it.at(accesses, first, -size) != nil {
			continue
		}
		var run []*ir.Value
		for v := first; v != nil; v = it.at(accesses, v, size) {
			run = append(run, v)
		}
		runs = append(runs, run)
	}
	return runs
}
