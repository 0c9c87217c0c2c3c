package legality

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// Lookup is a Load at a varying index that reads entry Index*Stride + First of a table.
type Lookup struct {
	*Table
	Index         *ir.Value
	Stride, First int64
}

// Table is the few bytes that some Loads can reach. No store of vector code meets them, so they are read once, before
// the passes. They start at an offset into a root, or else with a span. A slice may end before they do.
type Table struct {
	Root          *ir.Value
	Span          *Span
	Kind          ir.Kind
	Offset, Bytes int64
}

func (p *Analysis) findTables() {
	p.Tables = map[*ir.Value]*Lookup{}
	for v := range p.Values {
		a := p.Accesses[v]
		if a == nil || v.Op != ir.Load || !a.Stream.Varying || a.Stream.Stores || a.Record != nil || p.Near[v].Part != nil || p.Func.Trusted ||
			v.Unbounded || v.Type.IsVector() || v.Kind() == ir.Ptr || !p.ReadsData(v.Args[0]) {
			continue
		}
		l := p.lookupInRoot(a)
		if l == nil {
			l = p.lookupInSpan(a)
		}
		if l == nil {
			continue
		}
		for _, other := range p.Tables {
			if l.equals(other.Table) {
				l.Table = other.Table
			}
		}
		p.Tables[v] = l
	}
}

func (t *Table) equals(u *Table) bool {
	if t.Span != nil && u.Span != nil {
		return t.Kind == u.Kind && t.Span.sameEntries(u.Span)
	}
	return *t == *u
}

func (p *Analysis) lookupInRoot(a *Access) *Lookup {
	if len(a.Terms) != 1 || p.Holds(a.Root.Block) || !HasExtent(a.Root) {
		return nil
	}
	index, scale := opt.Exact(p.Ranges, a.Terms[0].Value), a.Terms[0].Scale
	if scale <= 0 || scale > ByteTable || scale%a.Size != 0 || a.Const%a.Size != 0 {
		return nil
	}
	lo, hi := int64(0), int64(anyNumber)
	if r := p.Ranges.Of(index); r.Fits(ir.Int32) {
		lo, hi = max(a.Const+r.Lo*scale, 0), a.Const+r.Hi*scale+a.Size
	}
	if size, fixed := facts.FixedSize(a.Root); fixed {
		hi = min(hi, size-size%a.Size)
	}
	if hi <= lo || hi-lo > ByteTable {
		return nil
	}
	return &Lookup{&Table{Root: a.Root, Kind: a.Value.Kind(), Offset: lo, Bytes: hi - lo}, index, scale / a.Size, (a.Const - lo) / a.Size}
}

// lookupInSpan takes only a Load that every iteration makes, as the limits then vouch for the slice that its span lies in.
func (p *Analysis) lookupInSpan(a *Access) *Lookup {
	s := a.Span
	if s == nil || s.Scale != a.Size || s.Most > ByteTable/s.Scale || s.Length == nil || !p.Unconditional(a.Value.Block) {
		return nil
	}
	return &Lookup{&Table{Span: s, Kind: a.Value.Kind(), Bytes: s.Most * s.Scale}, s.Index, 1, 0}
}
