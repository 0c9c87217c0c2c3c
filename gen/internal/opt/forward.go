package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// A loop that works through a pointer may write one field of a vector, and then read or write
// all of it. The CPU stalls on such a load, and the vectoriser cannot order the two
// accesses. This file passes the lane through registers instead.

// forwardedValues bounds how far back an access looks for a store.
const forwardedValues = 100

// forwardLanes takes each overlap between a vector and one of its lanes out of memory, within a block.
func forwardLanes(f *ir.Func) (changed bool) {
	for _, b := range f.Blocks {
		if !slices.ContainsFunc(b.Values, (*ir.Value).HasVectors) {
			continue
		}
		for _, v := range slices.Clone(b.Values) {
			if v.Op == ir.Load || v.Op == ir.Store {
				store := latestOverlap(v)
				changed = store != nil && forwardLane(store, v) || changed
			}
		}
	}
	f.Clean()
	return changed
}

// moved is the type that a Load or a Store moves.
func moved(v *ir.Value) ir.Type {
	if v.Op == ir.Store {
		return v.Args[1].Resolve().Type
	}
	return v.Type
}

// latestOverlap is the last Store before v in its block that may meet it, if nothing
// between them could tell that one of the two has moved to the other's place.
func latestOverlap(v *ir.Value) *ir.Value {
	at, earlier := facts.AccessOf(v), v.Block.Values[:slices.Index(v.Block.Values, v)]
	var passed []facts.Access
	for _, w := range slices.Backward(earlier[max(len(earlier)-forwardedValues, 0):]) {
		switch {
		case w.Op == ir.Store && facts.AccessOf(w).MayOverlap(at):
			if v.Op == ir.Store && slices.ContainsFunc(passed, facts.AccessOf(w).MayOverlap) {
				return nil
			}
			return w
		case w.Op == ir.Load || w.Op == ir.Store:
			passed = append(passed, facts.AccessOf(w))
		case w.HasEffect() || w.Op.Is(ir.Reads):
			return nil
		}
	}
	return nil
}

// forwardLane handles a Store and a later access, if one is of a vector and the other of a lane of it.
func forwardLane(store, later *ir.Value) bool {
	whole, part := store, later
	if moved(later).IsVector() {
		whole, part = later, store
	}
	t, at, partAt := moved(whole), facts.AccessOf(whole), facts.AccessOf(part)
	offset := partAt.Const - at.Const
	if !t.IsVector() || moved(part) != t.Kind.Scalar() || !at.Parallel(partAt.Form) || offset%partAt.Size != 0 {
		return false
	}
	lane, stored := int(offset/partAt.Size), store.Args[1].Resolve()
	switch {
	case later.Op == ir.Load && whole == store:
		later.Replace(before(later, func(b *ir.Builder) *ir.Value { return b.Extract(stored, lane) }))
	case later.Op == ir.Load:
		later.Replace(before(store, func(b *ir.Builder) *ir.Value {
			return b.Insert(b.Emit(ir.Load, t, ir.Aux{Unbounded: later.Unbounded}, b.OpInt(ir.AddPtr, store.Args[0], -offset)), lane, stored)
		}))
	case whole == store:
		later.Args = []*ir.Value{store.Args[0], before(later, func(b *ir.Builder) *ir.Value { return b.Insert(stored, lane, later.Args[1]) })}
		later.Aux = mergedAux([]*ir.Value{store, later})
		store.Remove()
	default:
		store.Remove()
	}
	return true
}
