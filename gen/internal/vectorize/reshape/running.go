package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// OrderRunningTotal gives the fixed order to the running total of floats in a loop of portable
// code, whose shapes are known. It reports whether there is just one. See [legality.RunningTotal].
func OrderRunningTotal(r *region.Region) bool {
	u := r.Usage()
	var totals []*legality.Recurrence
	for _, phi := range r.Loop.Header.Phis() {
		c := legality.Trace(r, u, phi)
		if c.Linear && !c.Private && c.Op == ir.Add && c.Rounds() && !phi.Type.IsVector() && !isReadMidway(r, u, c) && addsElements(r, c) && !feedsItself(r, u, c) {
			totals = append(totals, c)
		}
	}
	if len(totals) != 1 { // Scalar code overlaps several.
		return false
	}
	l, b := r.Loop, ahead(r.Loop)
	tally := r.TallyAhead(b)
	n, _ := tally.Trips()
	isLong := b.Op(ir.And, tally.Valid, b.Op(ir.Less, b.Int(n.Type, shortTotal), n))
	inBlocks := b.Convert(ir.Int, b.OpInt(ir.And, b.OpInt(ir.Sub, n, 1), -ir.ShortBlock))
	zero := b.Int(inBlocks.Type, 0)

	// A copy that keeps the order of the source runs the last iterations, or all of a short loop.
	header, latch, phis, exit := l.Header, l.Latch(), slices.Clone(l.Header.Phis()), l.Exits()[0].To
	header.Func.Seal(l.Blocks)
	rest := opt.Version(l, b.Op(ir.Not, isLong))
	rest.Blocks[header].Unlikely = true
	counter := header.NewPhi(zero.Type, zero)
	counter.Name, counter.Args = "terms", append(counter.Args, ir.At(latch).OpInt(ir.Add, counter, 1))
	keepInLevels(l, totals[0], counter)
	latch.Redirect(exit, rest.Blocks[header])
	latch.Controls[0], latch.Succs = ir.At(latch).Op(ir.Less, counter.Args[1], inBlocks), []*ir.Block{header, rest.Blocks[header]}
	for _, phi := range phis {
		rest.Of(phi).Args = append(rest.Of(phi).Args, phi.Args[1])
	}
	return true
}

// shortTotal is the iterations up to which a running total keeps the order of the source.
const shortTotal = 64

// addsElements reports whether the terms of a total come from memory that the loop goes through. A phase, which has no such terms, gains without a new order.
func addsElements(r *region.Region, c *legality.Recurrence) bool {
	seen := map[*ir.Value]bool{}
	var reads func(v *ir.Value) bool
	reads = func(v *ir.Value) bool {
		if seen[v] || !r.Holds(v.Block) {
			return false
		}
		seen[v] = true
		return v.Op == ir.Load && !r.Shapes[v].Uniform() || slices.ContainsFunc(v.Args, reads)
	}
	return reads(c.Next())
}

// feedsItself reports whether what the loop makes of a total has a say in its terms.
func feedsItself(r *region.Region, u region.Usage, c *legality.Recurrence) bool {
	work, _ := c.Readers(u)
	for follows := map[*ir.Value]bool{}; len(work) > 0; work = work[1:] {
		v := work[0]
		if c.Members[v] {
			return true
		}
		if follows[v] {
			continue
		}
		follows[v], work = true, append(work, u.Users[v]...)
		for _, branch := range u.Controls[v] {
			for _, later := range r.Blocks[r.Nodes[branch].Place+1:] {
				work = append(work, later.Phis()...)
			}
		}
	}
	return false
}

// keepInLevels makes the Phi of a total its last level.
func keepInLevels(l *ir.Loop, c *legality.Recurrence, counter *ir.Value) {
	t, header := c.Phi.Type, l.Header
	none, before := ahead(l).Identity(ir.Add, t), c.Phi
	group, block := header.NewPhi(t, none, none), header.NewPhi(t, none, none)
	group.Name, block.Name = c.Name()+"Group", c.Name()+"Block"
	terms := detachTerms(c, none)

	var start, inGroup, total *ir.Value
	// The sum of the levels is put off until it is read, which leaves vector code time to find the terms.
	body := header.Body()
	wanted := slices.IndexFunc(body, func(v *ir.Value) bool { return v == terms || slices.Contains(v.Args, before) })
	insertAfter(header.Values[len(header.Phis())-1+terse.If(wanted < 0, len(body), wanted)], func(b *ir.Builder) { start = b.Op(ir.Add, before, b.Op(ir.Add, block, group)) })
	replaceUses(l.Blocks, before, start, start)
	insertAfter(terms, func(b *ir.Builder) {
		inGroup = b.Unfolded(ir.Add, t, ir.Aux{}, group, terms)
		inBlock := b.Op(ir.Add, block, inGroup)
		total = b.Op(ir.Add, before, inBlock)
		ends := func(length int) *ir.Value {
			return b.OpInt(ir.Equal, b.OpInt(ir.And, counter, int64(length-1)), int64(length-1))
		}
		endsGroup, endsBlock := ends(legality.GroupLength(t.Kind)), ends(2*legality.GroupLength(t.Kind))
		group.Args[1] = b.Op(ir.Select, endsGroup, none, inGroup)
		block.Args[1] = b.Op(ir.Select, endsBlock, none, b.Op(ir.Select, endsGroup, inBlock, block))
		before.Args[1] = b.Op(ir.Select, endsBlock, total, before)
	})
	replaceUses(l.Blocks, terms, total, inGroup)
}

// BranchRunningTotals lets the scalar loops of f hand on the levels of their running
// totals by branches. A group then need not wait for the one before, as it would with a Select.
func BranchRunningTotals(f *ir.Func) {
	totals := map[*ir.Value]*legality.RunningTotal{}
	for _, l := range f.SimplifyLoops().All {
		for _, t := range legality.RunningTotals(l) {
			totals[ir.At(l.Latch()).Unfolded(ir.Add, t.Term.Type, ir.Aux{}, t.Levels[0], t.Term)] = t
		}
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		t := totals[v]
		if t == nil {
			return nil
		}
		inGroup, none := b.Op(ir.Add, v.Args...), b.Identity(ir.Add, v.Type)
		next := [3]*ir.Var{b.NewVar(inGroup), b.NewVar(t.Levels[1]), b.NewVar(t.Levels[2])}
		ends := func(length int) *ir.Value {
			return b.OpInt(ir.Equal, b.OpInt(ir.And, b.OpInt(ir.Add, t.Counter, 1-t.Phase), int64(length-1)), 0)
		}
		b.If(ends(t.BlockLength()/2), func() {
			inBlock := b.Op(ir.Add, t.Levels[1], inGroup)
			b.Set(next[0], none)
			b.IfElse(ends(t.BlockLength()), func() {
				b.Set(next[1], none)
				b.Set(next[2], b.Op(ir.Add, t.Levels[2], inBlock))
			}, func() { b.Set(next[1], inBlock) })
		})
		for level, phi := range t.Levels {
			phi.Args[1] = b.Get(next[level])
		}
		return inGroup
	})
}

// UnrollRunningTotals makes a whole block of each turn of such loops, for code that the Go compiler builds. No choice is then left.
func UnrollRunningTotals(f *ir.Func) {
	changed := false
	for _, l := range f.SimplifyLoops().All {
		for _, t := range legality.RunningTotals(l) {
			if t.Counter.Args[0].IsInt(t.Phase) && len(l.Children) == 0 {
				unrollBlock(l, t)
				changed = true
				break
			}
		}
	}
	for f.Clean(); changed; {
		changed = f.Rewrite(func(_ *ir.Builder, v *ir.Value) *ir.Value {
			if side := slices.IndexFunc(v.Args, legality.IsEmptySum); v.Op == ir.Add && v.Kind().IsFloat() && side >= 0 {
				return v.Args[1-side]
			}
			if v.Op == ir.Select && v.Args[0].Op == ir.Const && !v.Type.IsVector() {
				return v.Args[2-v.Args[0].Bits[0]]
			}
			return nil
		})
	}
}

func unrollBlock(l *ir.Loop, t *legality.RunningTotal) {
	f, header, latch := l.Header.Func, l.Header, l.Latch()
	f.Seal(l.Blocks)
	turns := []ir.Copy{{Blocks: map[*ir.Block]*ir.Block{header: header, latch: latch}}}
	for range t.BlockLength() - 1 {
		turns = append(turns, f.CopyRegion(l.Blocks))
	}
	phis := slices.Clone(header.Phis())
	nexts := terse.Map(phis, func(phi *ir.Value) *ir.Value { return phi.Args[1] })
	// The loop itself goes last, as it is the pattern for the others.
	for place, c := range slices.Backward(turns) {
		for v := range l.Values {
			if v.Op == ir.Select {
				if holds, known := t.Periodic(v.Args[0], uint64(t.Phase)+uint64(place)); known {
					c.Of(v).Args[0] = ahead(l).Bool(holds == 1)
				}
			}
		}
	}
	for place, c := range turns {
		following := turns[(place+1)%len(turns)]
		c.Blocks[latch].Redirect(c.Blocks[header], following.Blocks[header])
		for i, phi := range phis {
			following.Of(phi).Args = append(following.Of(phi).Args, c.Of(nexts[i]))
		}
	}
}
