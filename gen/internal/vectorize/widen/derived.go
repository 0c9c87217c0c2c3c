package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Body is the definition of a derived operation, ready to be widened.
type Body struct{ region *region.Region }

// NewBody takes over a flat, trusted function of scalars. It fails if that cannot run lane by lane.
func NewBody(f *ir.Func) (*Body, error) {
	nest := f.SimplifyLoops()
	r := region.New(nil, f.Blocks, nest, f.Dominators())
	for v := range f.Values {
		if v.Op == ir.Param {
			r.Shapes[v] = region.Varying
		}
	}
	r.FindShapes()
	for v := range f.Values {
		if r.Shapes[v].Varying && v.Op != ir.Param && v.Op != ir.Load && !r.Widens(v) || v.HasEffect() {
			return nil, legality.ObstacleAt(v, "%s uses %s, which cannot run lane by lane", f.Name, v.Op)
		}
	}
	// Definitions compute the usual case, and then correct it in an if.
	for _, b := range f.Blocks {
		if b.Exit != ir.Branch || nest.Of(b) != nil {
			continue
		}
		for i, arm := range b.Succs {
			if rest := b.Succs[1-i]; r.Nodes[rest].Always && len(arm.Preds) == 1 && r.Heavy(arm) {
				markUnlikely(r, arm)
			}
		}
	}
	return &Body{r}, nil
}

func markUnlikely(r *region.Region, b *ir.Block) {
	b.Unlikely = true
	for _, child := range r.Nodes[b].Children {
		markUnlikely(r, child)
	}
}

// Expand builds what the derived value v stands for.
func (d *Body) Expand(b *ir.Builder, v *ir.Value) *ir.Value {
	if !v.Type.IsVector() {
		return b.Inline(d.region.Blocks[0].Func, v.Args...)
	}
	c := &call{v: v}
	c.widener = newWidener(d.region, b, v.Type.Lanes, c)
	c.run(nil)
	return b.Get(c.result)
}

// mathCost is the cost from which a derived operation has slow paths for zeros and arguments out of its range.
const mathCost = 30

// tame puts an ordinary number in the lanes of x, the widened arg of v, that are
// switched off, so that they do not send the others down a slow path.
func (w *widener) tame(x, arg, v *ir.Value) *ir.Value {
	mask := w.Masks[v.Block]
	if mask == nil || !mask.Type.IsVector() || !v.IsDerived() || facts.Cost(v) < mathCost || !arg.Kind().IsFloat() || w.ShapeAt(arg, v.Block).Uniform() {
		return x
	}
	return w.Pick(mask, x, w.B.Float(x.Type, 0.5))
}

// call is the hooks of a derived operation.
type call struct {
	*widener
	v      *ir.Value
	result *ir.Var
}

func (c *call) claims(v *ir.Value) bool {
	c.B.Pos = c.v.Pos // the user's line says more than the library's
	return v.Op == ir.Param || v.Op == ir.Load && c.Shapes[v].Varying
}

func (c *call) build(v *ir.Value) {
	if v.Op == ir.Param {
		c.Vectors[v] = c.v.Args[v.Int]
		return
	}
	c.Vectors[v] = c.gather(v)
}

func (c *call) supply(v *ir.Value, vector bool) *ir.Value {
	if vector {
		return nil
	}
	return c.replay(v, func(arg *ir.Value) *ir.Value { return c.supply(arg, false) })
}

func (c *call) leave(b *ir.Block) {
	mask := c.Masks[b]
	if c.result == nil {
		c.result, mask = c.variable(b.Controls[0].Type, true), nil
	}
	c.Assign(c.result, mask, c.Vector(b.Controls[0], b))
}

func (c *call) enterLoop() {}

func (c *call) takeTurn(*ir.Block) {}
