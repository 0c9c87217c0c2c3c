package reshape

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// This file builds the loops that stand for a packer. For each strip, the first puts the fields in the frame.
// The second joins neighbours into pieces of up to 64 bits, and stores each piece at the byte where it starts.
// The last moves the words to their place. If a field is too wide, the loop as it was takes over at that strip.

const (
	// piecesPerTurn pieces of even length fill whole bytes, so each lane keeps its shift from one turn to the next.
	// Pieces of a single field take twice as many.
	piecesPerTurn = 4
	// padding is the most fields that a turn takes.
	padding = 8 * piecesPerTurn
	// fewestFields pay for the tests and the three loops. The loop as it was runs one more.
	fewestFields = 63
)

// A packing builds the new loops of a packer.
type packing struct {
	*packer
	b             *ir.Builder
	fields, words *ir.Value // in the frame
	bits          *ir.Value // the width, as an Int64
	rest          *ir.Block // leads to the loop as it was
	headers       []*ir.Block
}

// rebuild puts the new loops in front of the packer, and returns the headers of those that are yet to be vectorised.
func (p *packer) rebuild() []*ir.Block {
	l, b := p.Loop, ahead(p.Loop)
	frame := ir.At(l.Header.Func.Entry())
	stripBytes := (stripLength + padding) * terse.If(p.widest > usualWidth, 8, 4)
	g := &packing{packer: p, b: b, fields: frame.Local("fields", stripBytes), words: frame.Local("words", stripBytes), bits: b.Convert(ir.Int64, p.width)}
	first, count := g.extent()
	done, held := b.NewVar(b.Int64(0)), b.NewVar(b.Const(p.word.Unsigned().Scalar(), 0))
	if p.accumulator != nil {
		b.Set(held, b.Convert(held.Type.Kind, p.accumulator.Args[0]))
	}
	position := func(b *ir.Builder) *ir.Value { return b.Op(ir.Add, first, b.Op(ir.Mul, b.Get(done), g.bits)) }

	phis := l.Header.Phis()
	l.Header.Func.Seal(l.Blocks)
	state := terse.Map(phis, func(phi *ir.Value) *ir.Var { return b.NewVar(phi.Args[0]) })
	g.rest = b.NewBlock()
	b.Block.Succs, l.Header.Preds[0], g.rest.Succs = nil, g.rest, []*ir.Block{l.Header}
	b.LeaveIf(b.OpInt(ir.Less, count, fewestFields), g.rest)
	b.Repeat(func() *ir.Value {
		n := b.OpInt(ir.Min, b.Op(ir.Sub, count, b.Get(done)), stripLength)
		g.strip(b.Get(done), n, position(b), held)
		b.Set(done, b.Op(ir.Add, b.Get(done), n))
		index, offset := p.split(b, position(b))
		for i, phi := range phis {
			x := map[*ir.Value]*ir.Value{p.index: index, p.offset: offset, p.accumulator: b.Get(held)}[phi]
			if x == nil {
				x = g.iteration(b.Get(done)).At(phi)
			}
			b.Set(state[i], b.Convert(phi.Kind(), x))
		}
		return b.Op(ir.Less, b.Get(done), count)
	})
	b.Jump(g.rest)
	for i, phi := range phis {
		phi.Args[0] = ir.At(g.rest).Get(state[i])
	}
	for _, block := range l.Blocks {
		block.Scheduled = p.Nest.Of(block).Header == block
	}
	for _, header := range g.headers {
		header.LeastTrips = terse.If(l.Parent == nil, fewestFields+1, 0)
	}
	return g.headers
}

// split is the word that a natural position lies in, and its offset there.
func (p *packer) split(b *ir.Builder, position *ir.Value) (index, offset *ir.Value) {
	shift, _ := facts.Log2(uint64(p.wordBits()))
	return b.OpInt(ir.ShiftRight, position, shift), b.OpInt(ir.And, position, p.wordBits()-1)
}

// iteration builds the values that stand alone, as they are so many iterations after the first.
func (g *packing) iteration(t *ir.Value) region.Evaluator {
	return region.Evaluator{Region: g.Region, B: g.b, Counter: func(phi *ir.Value) *ir.Value {
		return g.b.Op(ir.Add, phi.Args[0], g.b.Op(ir.Mul, g.b.Convert(phi.Kind(), t), g.stepOf(phi)))
	}}
}

// extent builds the position of the first field, and the number of fields for which the traces hold and no check fails.
func (g *packing) extent() (first, count *ir.Value) {
	b, size := g.b, int64(g.word.Size())
	below := func(x *ir.Value, n int64) *ir.Value { return b.OpInt(ir.Less, b.Convert(ir.Uint64, x), n) }
	ok := below(b.OpInt(ir.Sub, g.bits, 1), g.widest)
	if g.position != nil {
		first = b.Convert(ir.Int64, g.iteration(b.Int64(0)).At(g.position))
	} else {
		index, offset := b.Convert(ir.Int64, g.index.Args[0]), b.Convert(ir.Int64, g.offset.Args[0])
		first = b.Op(ir.Add, facts.Times(b, index, g.wordBits()), offset)
		ok = b.Op(ir.And, ok, b.Op(ir.And, below(index, greatestPosition), below(offset, g.wordBits())))
		if g.accumulator != nil {
			ok = b.Op(ir.And, ok, below(b.Op(ir.ShiftRight, b.Convert(ir.Uint64, g.accumulator.Args[0]), b.Convert(ir.Uint64, offset)), 1))
		}
	}
	ok = b.Op(ir.And, ok, below(first, greatestPosition))
	length := b.OpInt(ir.Min, b.Convert(ir.Int64, g.length), greatestPosition/g.wordBits())
	room := b.OpInt(ir.Max, b.Op(ir.Sub, facts.Times(b, b.OpInt(ir.Sub, length, g.slack), g.wordBits()), first), 0)
	fitting := b.Op(ir.Div, b.Convert(ir.Uint32, room), b.OpInt(ir.Max, b.Convert(ir.Uint32, g.bits), 1))

	for v := range g.Loop.Values {
		g.Dropped[v] = (v.Op == ir.Check || v.Op.Is(ir.Reads|ir.Writes)) && !g.isCountedAccess(v)
	}
	start := b.Op(ir.Address, g.base)
	count = safeIterations(g.Region, b, &extent{facts.Access{Form: facts.Form{Root: g.base.Root()}}, true, start, b.Op(ir.Add, start, facts.Times(b, length, size))})
	return first, b.Op(ir.Select, ok, b.Op(ir.Min, count, b.Convert(ir.Int64, fitting)), b.Int64(0))
}

// each builds a loop for the vectoriser, over the numbers below n, which is at least 1.
func (g *packing) each(n *ir.Value, body func(i *ir.Value)) {
	b := g.b
	i := b.NewVar(b.Int64(0))
	header := b.Repeat(func() *ir.Value {
		body(b.Get(i))
		b.Set(i, b.OpInt(ir.Add, b.Get(i), 1))
		return b.Op(ir.Less, b.Get(i), n)
	})
	header.Brief, g.headers = true, append(g.headers, header)
}

// element is the address of element i of an array of some kind.
func (g *packing) element(array *ir.Value, k ir.Kind, i *ir.Value) *ir.Value {
	return g.b.Op(ir.AddPtr, array, facts.Times(g.b, i, int64(k.Size())))
}

// strip packs the fields of n iterations at a position. It leaves in held the word that is not yet full, if the loop has an accumulator.
func (g *packing) strip(done, n, position *ir.Value, held *ir.Var) {
	b := g.b
	index, offset := g.split(b, position)
	target := g.element(g.base, g.word, index)
	join := func(lane ir.Kind) func() {
		return func() { g.join(lane, n, offset, b.Convert(ir.Uint64, b.Get(held))) }
	}
	usual := func() {
		g.gather(ir.Uint32, done, n)
		b.IfElse(b.OpInt(ir.LessEqual, g.bits, 8), join(ir.Uint8), func() {
			b.IfElse(b.OpInt(ir.LessEqual, g.bits, 16), join(ir.Uint16), join(ir.Uint32))
		})
	}
	if g.widest <= usualWidth {
		usual()
	} else {
		b.IfElse(b.OpInt(ir.LessEqual, g.bits, usualWidth), usual, func() {
			g.gather(ir.Uint64, done, n)
			join(ir.Uint64)()
		})
	}

	end := b.Op(ir.Add, offset, b.Op(ir.Mul, n, g.bits))
	count, _ := g.split(b, b.OpInt(ir.Add, end, terse.If(g.accumulator == nil, g.wordBits()-1, 0)))
	if g.accumulator != nil {
		b.Set(held, g.load(g.words, count))
	} else if zero := b.Int64(0); g.clears {
		b.If(b.OpInt(ir.NotEqual, offset, 0), func() { b.Op(ir.Store, g.words, b.Op(ir.Or, g.load(g.words, zero), g.load(target, zero))) })
	}
	if g.keeps && g.clears {
		g.refuseStrayBits(target, offset, count)
	}
	b.If(b.Op(ir.Less, b.Int64(0), count), func() {
		g.each(count, func(i *ir.Value) {
			x := g.load(g.words, i)
			if g.accumulator == nil && !g.clears {
				x = b.Op(ir.Or, x, g.load(target, i))
			}
			b.Op(ir.Store, g.element(target, g.word, i), x)
		})
	})
}

// load builds word i of an array, as an unsigned integer.
func (g *packing) load(array, i *ir.Value) *ir.Value {
	return g.b.Typed(ir.Load, g.word.Unsigned().Scalar(), g.element(array, g.word, i))
}

// refuseStrayBits gives up if a word at the target has a bit that the packed one lacks. Otherwise it does not matter which are cleared.
func (g *packing) refuseStrayBits(target, offset, count *ir.Value) {
	b := g.b
	if !g.keepsSpilled {
		// The last word may still hold later fields of an earlier run, but a field that spills into it clears those.
		last := b.OpInt(ir.Sub, count, 1)
		boundary := b.Convert(ir.Uint32, b.Op(ir.Sub, facts.Times(b, last, g.wordBits()), offset))
		spills := b.OpInt(ir.NotEqual, b.Op(ir.Rem, boundary, b.OpInt(ir.Max, b.Convert(ir.Uint32, g.bits), 1)), 0)
		count = b.Op(ir.Select, spills, b.OpInt(ir.Max, last, 1), count)
	}
	stray := b.NewVar(b.Const(g.word.Unsigned().Scalar(), 0))
	g.each(count, func(i *ir.Value) {
		b.Set(stray, b.Op(ir.Or, b.Get(stray), b.Op(ir.AndNot, g.load(target, i), g.load(g.words, i))))
	})
	b.LeaveIf(b.OpInt(ir.NotEqual, b.Get(stray), 0), g.rest)
}

// gather puts the fields of n iterations in cells of the frame, with zeros after them. It gives up if one is too wide.
func (g *packing) gather(cell ir.Kind, done, n *ir.Value) {
	b, kind := g.b, g.field.Kind().Unsigned()
	all := b.NewVar(b.Const(kind.Scalar(), 0))
	g.each(n, func(i *ir.Value) {
		x := b.Convert(kind, g.iteration(b.Op(ir.Add, done, i)).At(g.field))
		b.Set(all, b.Op(ir.Or, b.Get(all), x))
		b.Op(ir.Store, g.element(g.fields, cell, i), b.Convert(cell, x))
	})
	allowed := b.OpInt(ir.Min, g.bits, int64(bits.Len64(g.field.Kind().Max())))
	b.LeaveIf(b.OpInt(ir.NotEqual, b.Op(ir.ShiftRight, b.Convert(ir.Uint64, b.Get(all)), b.Convert(ir.Uint64, allowed)), 0), g.rest)
	b.Op(ir.Store, g.element(g.fields, cell, n), b.Const(cell.Vector(padding), 0))
}

// join packs n fields that fit in lanes of some kind into the words in the frame, after the offset bits that are held.
func (g *packing) join(lane ir.Kind, n, offset, held *ir.Value) {
	b, perPiece := g.b, 8/lane.Size()
	width, offset := b.Convert(ir.Uint64, g.bits), b.Convert(ir.Uint64, offset)
	length := facts.Times(b, width, int64(perPiece))
	cell, t := ir.Uint32, ir.Uint64.Vector(piecesPerTurn)
	if perPiece == 1 {
		cell, t = lane, lane.Vector(2*piecesPerTurn)
	}
	// A piece starts with the last bits of the one before, which share its first byte.
	shifts, places := b.Const(t, 0), make([]*ir.Value, t.Lanes)
	for i := range places {
		start := b.Op(ir.Add, offset, facts.Times(b, length, int64(i)))
		shifts, places[i] = b.Insert(shifts, i, b.OpInt(ir.And, start, 7)), b.Convert(ir.Int64, b.OpInt(ir.ShiftRight, start, 3))
	}
	drops := b.Op(ir.Sub, b.Splat(length, t.Lanes), shifts)
	firstDrop := b.Op(ir.Sub, length, b.OpInt(ir.And, offset, 7))
	last := b.NewVar(b.Splat(b.Op(ir.ShiftLeft, b.Op(ir.ShiftRight, held, b.OpInt(ir.And, offset, -8)), firstDrop), t.Lanes))
	b.Op(ir.Store, g.words, held)

	taken, filled := b.NewVar(b.Int64(0)), b.NewVar(b.Int64(0))
	place := func(i int) *ir.Value { return b.Op(ir.AddPtr, b.Op(ir.AddPtr, g.words, b.Get(filled)), places[i]) }
	header := b.Repeat(func() *ir.Value {
		x := b.Typed(ir.Load, cell.Vector(perPiece*t.Lanes), g.element(g.fields, cell, b.Get(taken)))
		x = joinNeighbours(b, b.Emit(ir.Convert, x.Type.With(lane), ir.Aux{InRange: true}, x), width)
		before := b.Slice(b.Concat(b.Get(last), x), t.Lanes-1, 2*t.Lanes-1)
		pieces := b.Op(ir.Or, b.Emit(ir.ShiftLeft, t, ir.Aux{InRange: true}, x, shifts), b.Op(ir.ShiftRight, before, drops))
		for i := range places {
			b.Op(ir.Store, place(i), b.Extract(pieces, i))
		}
		b.Set(last, x)
		b.Set(filled, b.Op(ir.Add, b.Get(filled), b.Convert(ir.Int64, b.OpInt(ir.Div, length, int64(8/t.Lanes)))))
		b.Set(taken, b.OpInt(ir.Add, b.Get(taken), int64(perPiece*t.Lanes)))
		return b.Op(ir.Less, b.Get(taken), n)
	})
	header.Brief, header.Scheduled = true, true
	b.Op(ir.Store, place(0), b.Op(ir.ShiftRight, b.Extract(b.Get(last), t.Lanes-1), firstDrop))
}

// joinNeighbours joins the fields in the lanes of x in pairs, again and again, until the lanes have 64 bits.
func joinNeighbours(b *ir.Builder, x, width *ir.Value) *ir.Value {
	for half := int64(x.Kind().Bits()); half < 64; half *= 2 {
		x = b.Bitcast(ir.IntegerKind(2*x.Kind().Size(), false), x)
		upper := b.Emit(ir.ShiftLeft, x.Type, ir.Aux{InRange: true}, b.OpInt(ir.ShiftRight, x, half), b.Splat(b.Convert(x.Kind(), width), x.Type.Lanes))
		x, width = b.Op(ir.Or, b.OpInt(ir.And, x, 1<<half-1), upper), b.Op(ir.Add, width, width)
	}
	return x
}
