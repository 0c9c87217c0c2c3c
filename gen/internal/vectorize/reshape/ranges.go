package reshape

import (
	"math"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// splitRange makes two loops of one with a test such as "if i >= w": one for the iterations before
// the answer changes, and one for the rest. Neither then asks.
func splitRange(r *region.Region) change {
	l := r.Loop
	counter, end := countedUp(l)
	// A counter that wraps would change the answer twice.
	if counter == nil || r.Ranges.Of(counter.Args[0]).Hi == math.MaxInt64 {
		return nil
	}
	for test := range l.Values {
		if test.Op != ir.Less && test.Op != ir.LessEqual {
			continue
		}
		holdsFirst := test.Args[0] == counter
		bound := test.Args[terse.If(holdsFirst, 1, 0)]
		if !holdsFirst && test.Args[1] != counter || l.Contains(bound.Block) {
			continue
		}
		return func() []*ir.Block {
			b, header, latch := ahead(l), l.Header, l.Latch()
			header.Func.Seal(l.Blocks)
			if reachesBound := holdsFirst == (test.Op == ir.LessEqual); reachesBound {
				bound = b.OpInt(ir.Add, b.OpInt(ir.Min, bound, math.MaxInt64-1), 1)
			}
			firstEnd, first, later := b.Op(ir.Min, bound, end), b.Bool(holdsFirst), b.Bool(!holdsFirst)
			c := opt.Version(l, b.Op(ir.Less, counter.Args[0], bound))
			c.Of(test).Replace(first)
			test.Replace(later)

			again, next := c.Blocks[latch], c.Of(counter.Args[1])
			again.Controls[0] = ir.At(again).Op(ir.Less, next, firstEnd)
			between := again.SplitEdge(latch.Succs[1])
			between.Exit, between.Controls = ir.Branch, []*ir.Value{ir.At(between).Op(ir.LessEqual, end, next)}
			between.Link(header)
			for _, phi := range header.Phis() {
				phi.Args = append(phi.Args, c.Of(phi.Args[1]))
			}
			return []*ir.Block{c.Blocks[header], header}
		}
	}
	return nil
}
