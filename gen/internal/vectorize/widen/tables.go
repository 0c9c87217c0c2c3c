package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
)

// loadTables reads the tables that the passes look their values up in.
func (k *Skeleton) loadTables() {
	k.tables = map[*legality.Table]*ir.Value{}
	for v := range k.Values {
		if l := k.Tables[v]; k.LooksUp(v, k.Lanes) && k.tables[l.Table] == nil {
			k.tables[l.Table] = k.loadTable(l.Table)
		}
	}
}

// loadTable reads as much of a table as exists. The checks of a pass keep its lanes from the rest.
func (k *Skeleton) loadTable(table *legality.Table) *ir.Value {
	b, size := k.B, int64(table.Kind.Size())
	t := terse.If(table.Kind == ir.Bool, ir.Uint8, table.Kind).Vector(int(table.Bytes / size))
	entries := b.NewVar(b.Const(t, 0))
	part := func(address, count *ir.Value) {
		choose(b, b.Op(ir.LessEqual, b.Int64(int64(t.Lanes)), count),
			func() { b.Set(entries, b.Typed(ir.Load, t, address)) },
			func() { b.Set(entries, b.Typed(ir.LoadPart, t, address, b.OpInt(ir.Max, count, 0))) })
	}
	if s := table.Span; s != nil {
		part(k.spanStart(s), k.spanEntries(s))
		return b.Get(entries)
	}
	_, fixed := facts.FixedSize(table.Root)
	exists := b.Bool(true)
	if fixed && table.Root.Op == ir.Param {
		exists = b.OpInt(ir.NotEqual, b.Emit(ir.Address, ir.Int64.Scalar(), ir.Aux{Int: 1}, table.Root), 0)
	}
	choose(b, exists, func() {
		part(b.OpInt(ir.AddPtr, table.Root, table.Offset), b.OpInt(ir.Div, b.OpInt(ir.Sub, legality.RootSize(b, table.Root), table.Offset), size))
	}, func() {})
	return b.Get(entries)
}

// fromTable builds a Load from the table that the skeleton holds.
func (it *Pass) fromTable(v *ir.Value) *ir.Value {
	b, t := it.B, it.Skeleton.Tables[v]
	entries, size := it.Skeleton.tables[t.Table], t.Kind.Size()
	places := func(k ir.Kind) *ir.Value {
		return b.OpInt(ir.Add, facts.Times(b, b.Convert(k, it.Vector(t.Index, v.Block)), t.Stride), t.First)
	}
	if t.Kind == ir.Bool {
		return b.OpInt(ir.NotEqual, b.Op(ir.Permute, entries, places(ir.Uint8)), 0)
	}
	if legality.InRegisters(int64(size), t.Bytes) || it.Skeleton.Traits.MaskRegisters {
		return b.Op(ir.Permute, entries, places(t.Kind.Unsigned()))
	}
	// Each byte of the entries has a table of its own, so that a shuffle serves as many lanes as a register has bytes.
	planes, at := make([]*ir.Value, size), places(ir.Uint8)
	for j := range planes {
		planes[j] = b.Op(ir.Permute, b.Shuffle(entries.Type.Lanes, func(i int) int { return i*size + j }, b.Bitcast(ir.Uint8, entries)), at)
	}
	return b.Bitcast(t.Kind, b.Shuffle(size*it.Lanes, func(i int) int { return i%size*it.Lanes + i/size }, planes...))
}
