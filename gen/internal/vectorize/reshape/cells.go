package reshape

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// A method keeps its state in fields, as in "if v < s.min { s.min = v }". Here each such place becomes a variable, which the
// recipes know. Memory is brought up to date wherever scalar code could show it: before a check or a load, and after the loop.

// A cell is one place that a loop stores a number to.
type cell struct {
	facts.Access
	address  *ir.Value
	typ      ir.Type
	accesses []*ir.Value
	variable *ir.Var
}

// mostCells bounds the variables, and the tests that they are apart.
const mostCells = 12

// promoteCells keeps the cells of a loop in variables, after a test that they exist and that no other store reaches them.
func promoteCells(r *region.Region) change {
	var cells []*cell
	var rivals []*ir.Value
	for v := range r.Values {
		switch {
		case !v.Op.Is(ir.Writes):
		case v.Op != ir.Store || v.Unbounded || v.Sync != ir.Always:
			return nil
		case r.Holds(v.Args[0].Block):
			rivals = append(rivals, v)
		case !slices.ContainsFunc(cells, func(c *cell) bool { return c.isAt(v) }):
			cells = append(cells, &cell{Access: facts.AccessOf(v), address: v.Args[0], typ: v.Args[1].Type})
		}
	}
	isUnfit := func(c *cell) bool { return c.typ.Kind == ir.Ptr || !legality.HasExtent(c.Root) }
	if len(cells) == 0 || len(cells) > mostCells || slices.ContainsFunc(cells, isUnfit) {
		return nil
	}
	for _, c := range cells {
		for v := range r.Values {
			if (v.Op == ir.Load || v.Op == ir.Store) && c.isAt(v) {
				c.accesses = append(c.accesses, v)
			}
		}
	}
	reaches := make([]reach, len(rivals))
	for i, store := range rivals {
		if reaches[i] = reachOf(r, store); reaches[i] == nil {
			return nil
		}
	}
	return func() []*ir.Block {
		keepInVariables(r.Loop, cells, reaches)
		return []*ir.Block{r.Loop.Header}
	}
}

func (c *cell) isAt(access *ir.Value) bool {
	at, moved := facts.AccessOf(access), access
	if access.Op == ir.Store {
		moved = access.Args[1]
	}
	return at.Parallel(c.Form) && at.Const == c.Const && moved.Type == c.typ && !access.Unbounded
}

// keepInVariables rewrites l, and leaves a copy for when the test fails.
func keepInVariables(l *ir.Loop, cells []*cell, rivals []reach) {
	l.Header.Func.Seal(l.Blocks)
	b := &ir.Builder{Block: l.Preheader(), Pos: l.Header.Pos}
	before := b.Block.SplitEdge(l.Header)
	b.Block.Unlink(before)
	fit, reached := b.Bool(true), terse.Map(rivals, func(rival reach) span { return rival(b) })
	for i, c := range cells {
		own := c.span(b)
		fit = b.Op(ir.And, fit, own.liesIn(b, rootSpan(b, c.Root)))
		for _, other := range cells[:i] {
			if c.MayOverlap(other.Access) {
				fit = b.Op(ir.And, fit, own.misses(b, other.span(b)))
			}
		}
		for _, other := range reached {
			fit = b.Op(ir.And, fit, own.misses(b, other))
		}
	}
	b.Jump(before)
	setAside(l, fit)

	entry := &ir.Builder{Block: before.SplitEdge(l.Header), Pos: l.Header.Pos}
	for _, c := range cells {
		c.variable = entry.NewVar(entry.Typed(ir.Load, c.typ, c.address))
		c.variable.Name = legality.StoredElement
		c.promote(l)
	}
	for _, e := range l.Exits() {
		after := &ir.Builder{Block: e.From.SplitEdge(e.To), Pos: l.Header.Pos}
		for _, c := range cells {
			c.sync(after, ir.AfterLoop)
		}
	}
}

func (c *cell) span(b *ir.Builder) span {
	start := b.Op(ir.Address, c.address)
	return span{start, b.OpInt(ir.Add, start, c.Size)}
}

func (c *cell) sync(b *ir.Builder, when ir.Sync) {
	b.Emit(ir.Store, ir.Type{}, ir.Aux{Sync: when}, c.address, b.Get(c.variable))
}

// promote makes the loop use the variable, and store it as each iteration starts and before anything that could tell.
func (c *cell) promote(l *ir.Loop) {
	endsStale := map[*ir.Block]bool{}
	for _, block := range l.Blocks {
		b, body := &ir.Builder{Block: block, Pos: l.Header.Pos}, block.Body()
		block.Values = slices.Clip(block.Phis())
		isStale := slices.ContainsFunc(block.Preds, func(pred *ir.Block) bool { return endsStale[pred] })
		if block == l.Header {
			c.sync(b, ir.InScalarCode)
		}
		for _, v := range body {
			switch isOwn := slices.Contains(c.accesses, v); {
			case isOwn && v.Op == ir.Load:
				v.Replace(b.Get(c.variable))
			case isOwn:
				b.Set(c.variable, v.Args[1])
				isStale = true
			default:
				if isStale && (v.Op == ir.Check || v.Op.Is(ir.Reads) && !v.ReadOnly && c.MayOverlap(facts.AccessOf(v))) {
					c.sync(b, ir.InScalarCode)
					isStale = false
				}
				block.Values = append(block.Values, v)
			}
		}
		endsStale[block] = isStale
	}
}

// SpellOutSyncs makes each store of a cell's variable leave memory alone if that holds the value, as the source may never write there.
func SpellOutSyncs(f *ir.Func) {
	syncs := slices.DeleteFunc(slices.Collect(f.Values), func(v *ir.Value) bool { return v.Op != ir.Store || v.Sync == ir.Always })
	for _, store := range syncs {
		block, address, x := store.Block, store.Args[0], store.Args[1]
		rest := block.SplitAt(slices.Index(block.Values, store))
		block.Unlink(rest)
		b := &ir.Builder{Block: block, Pos: store.Pos}
		bits := func(x *ir.Value) *ir.Value { return b.Bitcast(ir.IntegerKind(x.Kind().Size(), false), x) }
		b.If(b.Op(ir.NotEqual, bits(x), bits(b.Typed(ir.Load, x.Type, address))), func() { b.Op(ir.Store, address, x) })
		b.Jump(rest)
		store.Remove()
	}
	if len(syncs) > 0 {
		f.Clean()
	}
}
