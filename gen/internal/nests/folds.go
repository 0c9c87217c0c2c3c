package nests

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A sum of a few dozen terms spends most of its time on folding its lanes. This file takes the sums of a strip
// of columns together, in the fixed order. Their partial sums for the short blocks form a table, with a line for each
// column and each of a block's terms. Vectors run along whichever side of it the loads are adjacent on.

// The terms below which that pays. Beyond, the vectoriser's own loops are as good, and for integers often better.
const mostFoldedFloats, mostFoldedIntegers = 1 << 10, 1 << 7

// folder builds the sums of one strip.
type folder struct {
	*writer
	strip
	op ir.Op
}

// writeFolded builds one row of the array.
func (w *writer) writeFolded(at turns) {
	b, count := w.b, w.count(w.terms)
	w.strips(at, w.all(w.columns), w.width, func(s strip) {
		f := folder{w, s, w.registers[0].next.Op}
		blocks := span{b.Int64(0), b.OpInt(ir.And, count, -ir.ShortBlock)}
		if w.mark != nil {
			f.op, blocks.from = ir.Op(w.mark.Name), b.OpInt(ir.And, count, int64(-w.mark.Int))
		}
		table := f.identities()
		b.If(b.Op(ir.Less, blocks.from, blocks.to), func() {
			f.accumulate(blocks, ir.ShortBlock, table, func(i int, turn *ir.Value) *element { return f.line(b.Int64(int64(i)), turn, ir.ShortBlock) })
		})
		if w.mark != nil {
			b.If(w.atLeast(blocks.from, 1), func() {
				for i, sum := range f.longBlocks(blocks.from, len(table)) {
					b.Set(table[i], b.Op(f.op, sum, b.Get(table[i])))
				}
			})
		}
		total := f.fold(terse.Map(table, b.Get))
		inTurn := w.element(s.at, s.width).start()
		w.sweep(s, w.terms, span{blocks.to, count}, true, func(e *element) { e.step(inTurn) })
		w.writeFresh(w.element(s.at, s.width).end([]*ir.Value{b.Op(f.op, total, b.Get(inTurn[0]))}), s.fresh)
	})
}

// isAlongTerms reports whether the lanes are terms of one column, and not one term of all columns.
func (f folder) isAlongTerms() bool { return f.gathersAlong(f.terms) }

func (f folder) identity(lanes int) *ir.Var {
	return f.b.NewVar(f.b.Identity(f.op, f.registers[0].value.Kind().Vector(lanes)))
}

// identities is a table with no terms in it.
func (f folder) identities() []*ir.Var {
	lines, lanes := ir.ShortBlock, f.width
	if f.isAlongTerms() {
		lines, lanes = lanes, lines
	}
	table := make([]*ir.Var, lines)
	for i := range table {
		table[i] = f.identity(lanes)
	}
	return table
}

// line is the element for a line of the table, in the block that starts at a turn. If its lanes are terms, it has so many.
func (f folder) line(i, turn *ir.Value, terms int) *element {
	b := f.b
	if !f.isAlongTerms() {
		return f.element(f.at.with(f.terms, b.Op(ir.Add, turn, i)), f.width)
	}
	e := f.element(f.at.with(f.columns, b.Op(ir.Add, f.at[f.columns], i)).with(f.terms, turn), terms)
	e.along = f.terms
	return e
}

// accumulate adds some whole blocks to partial sums. The first block comes before the loop, as its additions fold away.
func (f folder) accumulate(terms span, block int, sums []*ir.Var, elementOf func(sum int, turn *ir.Value) *element) {
	add := func(turn *ir.Value) {
		for i := range sums {
			elementOf(i, turn).step(sums[i : i+1])
		}
	}
	for _, sum := range sums {
		f.b.Set(sum, f.b.Identity(f.op, sum.Type))
	}
	add(terms.from)
	f.loopIfAny(f.terms, span{f.b.OpInt(ir.Add, terms.from, int64(block)), terms.to}, block, add).Brief = true
}

// longBlocks is the table that comes of the long blocks. Each line takes many registers, so they run in turn.
func (f folder) longBlocks(end *ir.Value, lines int) (table []*ir.Value) {
	b, long := f.b, f.mark.Int
	lanes := terse.If(f.isAlongTerms(), ir.ShortBlock, f.width)
	t := f.registers[0].value.Kind().Vector(lanes)
	memory := buffer{b, b.Local("lines", lines*t.Size()), b.Int64(0), []ir.Type{t}}
	f.loop(f.terms, span{b.Int64(0), b.Int64(int64(lines))}, 1, func(line *ir.Value) {
		sums := []*ir.Var{f.identity(terse.If(f.isAlongTerms(), long, lanes))}
		for !f.isAlongTerms() && len(sums) < long/ir.ShortBlock {
			sums = append(sums, f.identity(lanes))
		}
		f.accumulate(span{b.Int64(0), end}, long, sums, func(i int, turn *ir.Value) *element {
			return f.line(line, b.OpInt(ir.Add, turn, int64(i*ir.ShortBlock)), long)
		})
		memory.store(line, []*ir.Value{b.Halve(f.op, b.Concat(terse.Map(sums, b.Get)...), lanes)})
	}).Brief = true
	for i := range lines {
		table = append(table, memory.load(b.Int64(int64(i)))...)
	}
	return table
}

// fold combines the partial sums of each column in halves, and leaves its total in its lane.
func (f folder) fold(table []*ir.Value) *ir.Value {
	b, width := f.b, f.width
	if !f.isAlongTerms() {
		return b.Halve(f.op, b.Concat(table...), width)
	}
	// Each round halves the sums of two vectors, and packs what is left into one. After the first, lanes stay within their blocks.
	side := blockBytes / table[0].Kind().Size()
	for run := ir.ShortBlock; run > 1; run /= 2 {
		var halved []*ir.Value
		lanes, half := table[0].Type.Lanes, len(table)/2
		if half == 0 {
			table = []*ir.Value{b.Op(f.op, f.halves(table[0], table[0], run, lanes, lanes/2)...)}
			continue
		}
		for i := range half {
			if run > side {
				halved = append(halved, b.Op(f.op, f.halves(table[i], table[i+half], run, run, lanes)...))
			} else {
				halved = append(halved, b.Op(f.op, f.halves(table[2*i], table[2*i+1], run, min(side, lanes), lanes)...))
			}
		}
		table = halved
	}
	return table[0]
}

// halves is so many lanes of the first halves of the runs in x and y, and then of the second. Each block has those from x first.
func (f folder) halves(x, y *ir.Value, run, block, lanes int) []*ir.Value {
	return terse.Map([]int{0, run / 2}, func(offset int) *ir.Value {
		return f.b.Shuffle(lanes, func(i int) int {
			place := i % (block / 2)
			return i%block/(block/2)*x.Type.Lanes + i/block*block + place/(run/2)*run + offset + place%(run/2)
		}, x, y)
	})
}
