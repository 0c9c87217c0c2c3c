package legality

import (
	"maps"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// In "u[i] = v[i-1]; v[i] = w[i]" an iteration reads what the one before has stored, but nothing
// that is stored depends on that. A pass can then work out the stored lanes first, and move them up to the load.

// A Forward says that a Load takes what a Store has written so many iterations earlier.
type Forward struct {
	Store    *ir.Value
	Distance int
}

// longestForward is the greatest distance that is forwarded. From there on, a pass is shorter than the distance instead.
const longestForward = 15

// forwards reports whether all that a stream loads of an earlier iteration's store can be forwarded, and notes that.
func (p *Analysis) forwards(stores, loads *Stream) bool {
	store := stores.First()
	isDense := len(stores.Members) == 1 && stores.Static() && stores.Step == store.Size && !store.Value.Args[1].Type.IsVector()
	if loads.Stores || !isDense || !p.Unconditional(store.Value.Block) || !p.isIndependent(store.Value.Args[1], forwardDepth) {
		return false
	}
	found := map[*ir.Value]Forward{}
	for _, load := range loads.Members {
		behind := store.Const - load.Const
		switch {
		case behind <= 0:
		case behind%store.Size != 0 || behind > longestForward*store.Size || load.Value.Type != store.Value.Args[1].Type:
			return false
		default:
			found[load.Value] = Forward{store.Value, int(behind / store.Size)}
		}
	}
	maps.Copy(p.Forwards, found)
	return true
}

// forwardDepth bounds the operations that are built out of turn.
const forwardDepth = 8

// isIndependent reports whether v is plain arithmetic on counters, and on elements that no store of the loop is known to have written.
func (p *Analysis) isIndependent(v *ir.Value, depth int) bool {
	switch {
	case !p.Holds(v.Block) || p.Shapes[v].Static():
		return true
	case depth == 0 || !p.Unconditional(v.Block) || !p.Shapes[v].Varying || p.RecurrenceOf(v) != nil:
		return false
	case v.Op == ir.Load:
		a := p.Accesses[v]
		isStored := slices.ContainsFunc(p.Cells, func(c *Cell) bool { return c.Root == a.Root })
		return a.Window != nil && a.Stream.Static() && (!isStored || p.CanLoadEarly(v))
	}
	isDependent := func(arg *ir.Value) bool { return !p.isIndependent(arg, depth-1) }
	return (v.Op.Is(ir.LaneWise) || v.Op == ir.Bitcast) && !v.MayTrap() && !slices.ContainsFunc(v.Args, isDependent)
}

// checkForwards makes sure that no event could make it unsafe to build a stored value early.
func (p *Analysis) checkForwards() error {
	for v := range p.Values {
		if forward, ok := p.Forwards[v]; ok && (p.HasEvents || !p.Unconditional(v.Block) || len(p.Loop.Children) > 0) {
			return ObstacleAt(forward.Store, "an iteration reads or overwrites what an earlier one has stored")
		}
	}
	return nil
}
