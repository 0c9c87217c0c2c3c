package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A change rewrites one loop, and returns the headers of the loops that take over its work.
type change func() []*ir.Block

// A rewrite finds its change to a loop, or else is nil. Finding it leaves the loop alone.
type rewrite struct {
	name string
	find func(r *region.Region) change
	then pass.Pass // brings the result into shape
	// takesNests says that the loop may have others within it.
	takesNests bool
}

var rewrites = []rewrite{
	{name: "fields", find: packFields, then: opt.Specialised, takesNests: true},
	{name: "cells", find: promoteCells, then: opt.Promoted},
	{name: "bitmap", find: collectBits, then: opt.Specialised},
	{name: "outputs", find: joinOutputs, then: opt.Specialised},
	{name: "ranges", find: splitRange, then: opt.Specialised},
	{name: "periods", find: unrollPeriod, then: opt.Specialised},
	{name: "distribute", find: distribute, then: opt.Specialised},
	{name: "stored", find: carryStored, then: opt.Specialised},
	{name: "saturation", find: deferSaturation, then: opt.Specialised},
	{name: "terms", find: gatherTerms, then: pass.Group("asgathered")}, // Simplifying would undo it.
}

// mostValues bounds the size of a loop that is rewritten, as most rewrites copy it.
const mostValues = 200

// Applies reports whether some rewrite would change l.
func Applies(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators) bool {
	return slices.ContainsFunc(rewrites, func(w rewrite) bool { return w.changeTo(l, nest, dom) != nil })
}

// Loop makes each rewrite that applies to the loop with a header. It returns the headers of the loops that then do its work.
func Loop(header *ir.Block) []*ir.Block {
	f, headers := header.Func, []*ir.Block{header}
	for _, w := range rewrites {
		var heirs []*ir.Block
		for _, h := range headers {
			nest := f.SimplifyLoops()
			l := nest.Of(h)
			if l == nil || l.Header != h {
				continue // It was short, and has been unrolled.
			}
			apply := w.changeTo(l, nest, f.Dominators())
			if apply == nil {
				heirs = append(heirs, h)
				continue
			}
			heirs = append(heirs, apply()...)
			f.Clean()
			pass.Must(f, w.then)
		}
		headers = heirs
	}
	return headers
}

func (w rewrite) changeTo(l *ir.Loop, nest *ir.Nest, dom *ir.Dominators) change {
	values := slices.Collect(l.Values)
	if pass.Environment.Skips(w.name) || len(l.Children) > 0 && !w.takesNests || len(l.Reordered()) > 0 || len(values) > mostValues ||
		slices.ContainsFunc(values, (*ir.Value).HasVectors) || !l.Sealable() {
		return nil
	}
	return w.find(region.New(l, l.Blocks, nest, dom))
}

// countedUp is the i and n of a loop that repeats while i+1 < n, or else nil.
func countedUp(l *ir.Loop) (counter, end *ir.Value) {
	latch := l.Latch()
	if latch.Exit != ir.Branch || latch.Succs[0] != l.Header || l.Contains(latch.Succs[1]) {
		return nil, nil
	}
	test := latch.Controls[0]
	if test.Op != ir.Less || l.Contains(test.Args[1].Block) {
		return nil, nil
	}
	for _, phi := range l.Header.Phis() {
		if step, _ := facts.Step(phi); step == 1 && phi.Type == ir.Int64.Scalar() && phi.Args[1] == test.Args[0] {
			return phi, test.Args[1]
		}
	}
	return nil, nil
}

// ahead builds in the preheader of l.
func ahead(l *ir.Loop) *ir.Builder { return &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos} }

// setAside gives a sealed loop a copy that stays as it is, and runs unless the preheader finds that cond holds.
func setAside(l *ir.Loop, cond *ir.Value) {
	opt.Version(l, ahead(l).Op(ir.Not, cond)).Blocks[l.Header].Unlikely = true
}

// CopyInFront makes a copy of l run in its place. From the block that it returns too, l takes over at the start of the copy's current iteration.
func CopyInFront(l *ir.Loop) (c ir.Copy, takeOver *ir.Block) {
	header, before, f := l.Header, l.Preheader(), l.Header.Func
	f.Seal(l.Blocks)
	c, takeOver = f.CopyRegion(l.Blocks), f.NewBlock()
	for _, phi := range header.Phis() {
		c.Of(phi).Args = append(c.Of(phi).Args, phi.Args[0])
		phi.Args[0] = c.Of(phi)
	}
	header.Preds[0], takeOver.Succs = takeOver, []*ir.Block{header}
	before.Succs = nil
	before.Link(c.Blocks[header])
	return c, takeOver
}

// runOnce makes a copy of l, whose Phis have been replaced, a single iteration at the builder's place.
func runOnce(b *ir.Builder, l *ir.Loop, c ir.Copy) {
	header, latch := c.Blocks[l.Header], c.Blocks[l.Latch()]
	for _, succ := range slices.Clone(latch.Succs) {
		latch.Unlink(succ)
	}
	header.Vectorize = false
	b.Jump(header)
	b.Block = latch
}

// insertAfter builds values just after v, or after the Phis of its block if it is one of them.
func insertAfter(v *ir.Value, build func(b *ir.Builder)) {
	block := v.Block
	at := max(slices.Index(block.Values, v)+1, len(block.Phis()))
	rest := block.Values[at:]
	block.Values = block.Values[:at:at]
	build(&ir.Builder{Block: block, Pos: v.Pos})
	block.Values = append(block.Values, rest...)
}
