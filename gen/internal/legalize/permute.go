package legalize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// permute has table[indices[i]] in lane i.
func (l *lowering) permute(table, indices wide) wide {
	k := table.kind()
	t := l.partType(k.Vector(max(table.lanes, indices.lanes)))
	// Where the target cannot permute these lanes it may move their pieces, and it can always look up bytes.
	op, piece, per := ir.Permute, k, t.Lanes
	for !l.can(op, groupOf(piece, t), ir.Aux{}, groupOf(piece, t), groupOf(piece.Unsigned(), t)) {
		if piece.Size() == 1 {
			op, piece, per = ir.Lookup, ir.Uint8, shortBytes/k.Size()
			break
		}
		piece = ir.IntegerKind(piece.Size()/2, false)
	}
	reach := min(table.lanes, 1<<min(k.Bits(), 30)) // no index goes further
	registers := (reach + per - 1) / per
	if registers > max(2, indices.per()) {
		return l.permuteInMemory(table, indices)
	}
	tables := l.regroup(table, per).parts[:registers]
	return indices.each(func(at *ir.Value) *ir.Value {
		return l.resize(l.permuteRegisters(op, piece, tables, l.resize(at, t.Lanes)), indices.per())
	})
}

// groupOf is the bytes of a t as lanes of kind k.
func groupOf(k ir.Kind, t ir.Type) ir.Type { return k.Vector(t.Size() / k.Size()) }

// pieceIndices turns indices of lanes into those of their pieces of kind k.
func (l *lowering) pieceIndices(k ir.Kind, indices *ir.Value) *ir.Value {
	ratio := indices.Kind().Size() / k.Size()
	if ratio == 1 {
		return indices
	}
	first := l.as(k.Unsigned(), l.shl(indices, terse.Log2(ratio)))
	first = l.shuffle(first.Type.Lanes, func(i int) int { return i - i%ratio }, first)
	return l.op(ir.Add, first, l.b.ConstOf(first.Type, func(i int) uint64 { return uint64(i % ratio) }))
}

// permuteRegisters applies a Permute or Lookup to each register of a table, and
// chooses among them by the high bits of the indices.
func (l *lowering) permuteRegisters(op ir.Op, piece ir.Kind, tables []*ir.Value, indices *ir.Value) *ir.Value {
	k, per, within := tables[0].Kind(), tables[0].Type.Lanes, indices
	bytes := groupOf(ir.Uint8, indices.Type)
	if op == ir.Lookup && len(tables) > 1 && len(tables) <= 2*signedTables && l.can(op, bytes, bySign, ir.Uint8.Vector(shortBytes), bytes) {
		return l.as(k, l.lookUpBytes(tables, l.pieceIndices(piece, indices)))
	}
	if len(tables) > 1 {
		within = l.opInt(ir.And, indices, int64(per-1))
	}
	within = l.pieceIndices(piece, within)
	var choose func(tables []*ir.Value) *ir.Value
	choose = func(tables []*ir.Value) *ir.Value {
		if len(tables) == 1 {
			return l.as(k, l.emit(op, within.Type.With(piece), ir.Aux{InRange: op == ir.Lookup}, l.as(piece, tables[0]), within))
		}
		half := ceilPow2(len(tables)) / 2
		low := l.opInt(ir.Equal, l.opInt(ir.And, indices, int64(half*per)), 0)
		return l.sel(low, choose(tables[:half]), choose(tables[half:]))
	}
	return choose(tables)
}

// bySign marks the Lookup that gives 0 only for a negative index.
var bySign = ir.Aux{Int: 1}

// signedTables is the number of short registers that the indices below 128 reach.
const signedTables = 128 / shortBytes

// lookUpBytes reads a table of up to 256 bytes with no comparison. Each register holds its difference from the one
// before, and counts for the indices from its own on, so the differences up to the right one add up to the entry.
func (l *lowering) lookUpBytes(tables []*ir.Value, indices *ir.Value) *ir.Value {
	chain := func(tables []*ir.Value, at *ir.Value) *ir.Value {
		terms := make([]*ir.Value, len(tables))
		for i, table := range tables {
			if table = l.as(ir.Uint8, table); i > 0 {
				table, at = l.op(ir.Xor, table, tables[i-1]), l.opInt(ir.Sub, at, shortBytes)
			}
			if terms[i] = l.emit(ir.Lookup, at.Type, bySign, table, at); i > 0 {
				terms[i] = l.op(ir.Xor, terms[i-1], terms[i])
			}
		}
		return terms[len(terms)-1]
	}
	if len(tables) <= signedTables {
		return chain(tables, indices)
	}
	low := l.opInt(ir.And, indices, 127)
	return l.sel(l.opInt(ir.Less, l.signed(indices), 0), chain(tables[signedTables:], low), chain(tables[:signedTables], low))
}

func (l *lowering) permuteInMemory(table, indices wide) wide {
	k := table.kind()
	// Indices out of range must not fault, so they wrap within a table that is padded to a power of two.
	size := ceilPow2(table.lanes) * k.Size()
	var data []byte
	for _, part := range table.parts {
		if part.Op == ir.Const {
			data = append(data, part.Bytes()...)
		}
	}
	var address *ir.Value
	if len(data) == len(table.parts)*table.partType().Size() {
		address = l.b.Table("lanes", append(data, make([]byte, size-len(data))...))
	} else {
		l.scratch("table", size)
		address = l.spill("table", table)
	}
	indices = indices.each(func(at *ir.Value) *ir.Value { return l.opInt(ir.And, at, int64(ceilPow2(table.lanes)-1)) })
	if gathered, ok := l.gatherAtOnce(address, k, l.convert(indices, ir.IntegerKind(max(4, k.Size()), true), true), k.Size()); ok {
		return gathered
	}
	return l.gatherInTurn(address, k, indices, k.Size())
}
