package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A handover is a Load of just what a Store has written an iteration earlier.
type handover struct{ store, load *ir.Value }

// carryStored keeps in a variable what an iteration stores and the next one loads, as in "q[k] += x" or
// "t[i] = t[i-1] + x", where the loop stores to other slices too. A test before it shows that those lie elsewhere.
func carryStored(r *region.Region) change {
	writes := slices.DeleteFunc(slices.Collect(r.Values), func(v *ir.Value) bool { return !v.Op.Is(ir.Writes) })
	isOpaque := func(v *ir.Value) bool { return v.Op != ir.Store || v.Unbounded || r.Holds(v.Args[0].Root().Block) }
	if len(writes) < 2 || slices.ContainsFunc(writes, isOpaque) {
		return nil
	}
	var handovers []handover
	var doubts [][2]*ir.Value // the roots that may overlap
	for _, store := range writes {
		loads := loadsOfLast(r, store)
		if len(loads) == 0 {
			continue
		}
		if pairs, canTell := rivalsOf(store, writes); canTell {
			doubts = append(doubts, pairs...)
			for _, load := range loads {
				handovers = append(handovers, handover{store, load})
			}
		}
	}
	if handovers == nil {
		return nil
	}
	return func() []*ir.Block {
		l, b := r.Loop, ahead(r.Loop)
		endsBefore := func(x, y *ir.Value) *ir.Value {
			return b.Op(ir.LessEqual, b.Op(ir.Add, b.Op(ir.Address, x), legality.RootSize(b, x)), b.Op(ir.Address, y))
		}
		apart := b.Bool(true)
		for _, roots := range doubts {
			apart = b.Op(ir.And, apart, b.Op(ir.Or, endsBefore(roots[0], roots[1]), endsBefore(roots[1], roots[0])))
		}
		l.Header.Func.Seal(l.Blocks)
		setAside(l, apart)
		first := peelFirst(l)
		elements := map[*ir.Value]*ir.Value{}
		for _, h := range handovers {
			if stored := h.store.Args[1]; elements[h.store] == nil {
				elements[h.store] = l.Header.NewPhi(stored.Type, stored, first.Of(stored))
				elements[h.store].Name = legality.StoredElement
			}
			h.load.Replace(elements[h.store])
		}
		return []*ir.Block{l.Header}
	}
}

// loadsOfLast is the Loads that read what a Store has written in the iteration before, unless another store has come between.
func loadsOfLast(r *region.Region, store *ir.Value) (loads []*ir.Value) {
	at, step := facts.AccessOf(store), int64(0)
	for _, t := range at.Terms {
		if !r.Holds(t.Value.Block) {
			continue
		}
		if t.Value.Op != ir.Phi || t.Value.Block != r.Loop.Header {
			return nil
		}
		n, counts := facts.Step(t.Value)
		if !counts {
			return nil
		}
		step += n * t.Scale
	}
	// Under reorder a float total must take the fixed order, and the sums that do so are marked already.
	isUnmarked := step == 0 && store.Args[1].Kind().IsFloat() && store.Block.Func.Reorder
	if isUnmarked || !r.Dom.Dominates(store.Block, r.Loop.Latch()) || store.Args[1].Kind() == ir.Ptr {
		return nil
	}
	for v := range r.Values {
		if v.Op != ir.Load || v.Type != store.Args[1].Type || region.Abs(step) < at.Size && !r.Before(v, store) {
			continue
		}
		if from := facts.FormOf(v.Args[0]); from.Parallel(at.Form) && from.Const == at.Const-step {
			loads = append(loads, v)
		}
	}
	return loads
}

// rivalsOf pairs the root of a Store with those of the other writes that may reach it. It reports whether a test can tell each pair apart.
func rivalsOf(store *ir.Value, writes []*ir.Value) (pairs [][2]*ir.Value, canTell bool) {
	own := store.Args[0].Root()
	for _, w := range writes {
		switch root := w.Args[0].Root(); {
		case w == store, root != own && facts.DistinctRoots(own, root):
		case root == own || !legality.HasExtent(own) || !legality.HasExtent(root):
			return nil, false
		default:
			pairs = append(pairs, [2]*ir.Value{own, root})
		}
	}
	return pairs, true
}

// peelFirst runs the first iteration of a sealed loop by itself. The Preds of the header are then the latch and its copy.
func peelFirst(l *ir.Loop) ir.Copy {
	header, before, latch := l.Header, l.Preheader(), l.Latch()
	c := header.Func.CopyRegion(l.Blocks)
	c.Blocks[latch].Redirect(c.Blocks[header], header)
	for _, phi := range header.Phis() {
		c.Of(phi).Args = append(c.Of(phi).Args, phi.Args[0])
		phi.Args = append(phi.Args, c.Of(phi.Args[1]))
	}
	before.Redirect(header, c.Blocks[header])
	return c
}
