package reshape

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// This file builds the loops that stand for a bitmap. For each group of iterations, a loop for the vectoriser does all their other
// work, and finds the bits that they raise and those that they drop. Scalar code then stores just the words that those lie in.

const (
	groupBits = 64
	// fewestBits pay for the tests. The loop as it was runs one more.
	fewestBits = 31
)

// A masking builds the new loops of a bitmap.
type masking struct {
	*bitmap
	b       *ir.Builder
	first   *ir.Value // the position in the first iteration, as an Int64
	state   []*ir.Var // of the Phis of the header, between groups
	headers []*ir.Block
}

// flips is what some iterations do to their bits: they raise a 0 where one mask is set, and drop a 1 where the other is.
type flips struct{ raised, dropped *ir.Value }

func (f flips) apply(op func(mask *ir.Value) *ir.Value) flips {
	return flips{op(f.raised), op(f.dropped)}
}

// rebuild puts the new loops in front of the bitmap's, and returns the headers of those that are to be vectorised.
func (m *bitmap) rebuild() []*ir.Block {
	l, b, phis := m.Loop, ahead(m.Loop), m.Loop.Header.Phis()
	g := &masking{bitmap: m, b: b, first: b.Convert(ir.Int64, m.TallyAhead(b).At(m.position))}
	count := g.extent()
	l.Header.Func.Seal(l.Blocks)
	for _, phi := range phis {
		variable := b.NewVar(phi.Args[0])
		variable.Name, g.state = phi.Name, append(g.state, variable)
	}
	rest, done := ir.At(b.NewBlock()), b.NewVar(b.Int64(0))
	b.Block.Succs, l.Header.Preds[0], rest.Block.Succs = nil, rest.Block, []*ir.Block{l.Header}
	b.LeaveIf(b.OpInt(ir.Less, count, fewestBits), rest.Block)
	whole := b.OpInt(ir.And, count, -groupBits)
	b.If(b.Op(ir.Less, b.Int64(0), whole), func() {
		b.Repeat(func() *ir.Value {
			g.group(b.Get(done), b.Int64(groupBits))
			b.Set(done, b.OpInt(ir.Add, b.Get(done), groupBits))
			return b.Op(ir.Less, b.Get(done), whole)
		}).Scheduled = true
	})
	left := b.OpInt(ir.And, count, groupBits-1)
	b.If(b.Op(ir.Less, b.Int64(0), left), func() { g.group(whole, left) })
	b.Jump(rest.Block)
	for i, phi := range phis {
		phi.Args[0] = rest.Get(g.state[i])
	}
	l.Header.Scheduled = true
	for _, header := range g.headers {
		header.LeastTrips = terse.If(l.Parent == nil, fewestBits+1, 0)
	}
	return g.headers
}

// extent builds the number of iterations in which no check fails, and the array is apart from all else.
func (g *masking) extent() *ir.Value {
	b, length := g.b, g.b.Convert(ir.Int64, g.length)
	for _, v := range slices.Concat(g.own, g.periodic) {
		g.Dropped[v] = true
	}
	start, skipped := b.Op(ir.Address, g.base), g.skippedWords()
	array := &extent{facts.Access{Form: facts.Form{Root: g.base.Root()}}, true, start, b.Op(ir.Add, start, facts.Times(b, length, int64(g.word.Size())))}
	bits := facts.Times(b, b.OpInt(ir.Min, b.Op(ir.Sub, length, skipped), greatestPosition/g.wordBits()), g.wordBits())
	count := b.Op(ir.Min, safeIterations(g.Region, b, array), b.Op(ir.Sub, bits, g.first))
	startsWithin := b.Op(ir.And, b.OpInt(ir.Less, b.Convert(ir.Uint64, g.first), greatestPosition),
		b.Op(ir.LessEqual, b.Convert(ir.Uint64, skipped), b.Convert(ir.Uint64, length)))
	return b.Op(ir.Select, startsWithin, count, b.Int64(0))
}

func (g *masking) skippedWords() *ir.Value { return cmp.Or(g.skipped, g.b.Int64(0)) }

// group builds up to 64 iterations, after so many that are done.
func (g *masking) group(done, n *ir.Value) {
	b, l, phis := g.b, g.Loop, g.Loop.Header.Phis()
	none := b.Const(ir.Uint64.Scalar(), 0)
	j, masks := b.NewVar(b.Int64(0)), [2]*ir.Var{b.NewVar(none), b.NewVar(none)}
	masks[0].Name, masks[1].Name = "the raised bits", "the dropped bits"
	header := b.Repeat(func() *ir.Value {
		c, bit := l.Header.Func.CopyRegion(l.Blocks), [2]*ir.Var{b.NewVar(b.Bool(false)), b.NewVar(b.Bool(true))}
		for i, phi := range phis {
			c.Of(phi).Replace(b.Get(g.state[i]))
		}
		g.followBit(c, bit)
		runOnce(b, l, c)
		for i, phi := range phis {
			b.Set(g.state[i], c.Of(phi.Args[1]))
		}
		own := b.Op(ir.ShiftLeft, b.Const(none.Type, 1), facts.Range{Hi: groupBits - 1}.Assume(b, b.Convert(ir.Uint64, b.Get(j))))
		for i, changes := range []*ir.Value{b.Get(bit[0]), b.Op(ir.Not, b.Get(bit[1]))} {
			b.Set(masks[i], b.Op(ir.Or, b.Get(masks[i]), b.Op(ir.Select, changes, own, none)))
		}
		b.Set(j, b.OpInt(ir.Add, b.Get(j), 1))
		return b.Op(ir.Less, b.Get(j), n)
	})
	header.Brief, g.headers = true, append(g.headers, header)
	g.write(done, flips{b.Get(masks[0]), b.Get(masks[1])})
}

// followBit makes a copy of the body work on two Bools in the place of its word: the iteration's bit if that was 0, and if it was 1.
func (g *masking) followBit(c ir.Copy, bit [2]*ir.Var) {
	for was, current := range bit {
		twins := map[*ir.Value]*ir.Value{}
		twinOf := func(word *ir.Value) *ir.Value {
			if _, isSet, known := g.pattern(word); known {
				return g.b.Bool(isSet)
			}
			return twins[word]
		}
		for v := range g.Loop.Values {
			_, isWord := g.others[v]
			switch _, _, isPattern := g.pattern(v); {
			case v.Op == ir.Store && slices.Contains(g.own, v):
				insertAfter(c.Of(v), func(b *ir.Builder) { b.Set(bit[was], twinOf(v.Args[1])) })
			case !isWord || isPattern:
			case v.Op == ir.Phi:
				twins[v] = c.Blocks[v.Block].NewPhi(ir.Bool.Scalar(), terse.Map(v.Args, twinOf)...)
			default:
				insertAfter(c.Of(v), func(b *ir.Builder) { twins[v] = bitOf(b, c.Of(v), v, twinOf, current) })
			}
		}
	}
	for v := range g.Loop.Values {
		if v.Op == ir.Check || v.Op == ir.Set || v.Op == ir.Store && slices.Contains(g.own, v) {
			c.Of(v).Remove()
		}
	}
}

// bitOf builds the iteration's bit of a word, beside the copy of that.
func bitOf(b *ir.Builder, copied, word *ir.Value, twinOf func(*ir.Value) *ir.Value, current *ir.Var) *ir.Value {
	switch word.Op {
	case ir.Load:
		return b.Get(current)
	case ir.ShiftLeft:
		return b.OpInt(ir.NotEqual, copied.Args[0], 0)
	case ir.Convert, ir.Bitcast:
		return twinOf(word.Args[0])
	case ir.Select:
		return b.Op(ir.Select, copied.Args[0], twinOf(word.Args[1]), twinOf(word.Args[2]))
	}
	return b.Op(word.Op, terse.Map(word.Args, twinOf)...)
}

// write changes the bits of a group. A word that no iteration changes is left alone, as the source may never have touched it.
func (g *masking) write(done *ir.Value, f flips) {
	b := g.b
	shift, _ := facts.Log2(uint64(g.wordBits()))
	offset := b.Convert(ir.Uint64, b.OpInt(ir.And, g.first, g.wordBits()-1))
	firstWord := b.Op(ir.Add, g.skippedWords(), b.OpInt(ir.ShiftRight, g.first, shift))
	start := b.Op(ir.AddPtr, b.Op(ir.AddPtr, g.base, facts.Times(b, firstWord, int64(g.word.Size()))), b.OpInt(ir.ShiftRight, done, 3))
	g.writeWords(start, f.apply(func(mask *ir.Value) *ir.Value { return g.inOrder(b.Op(ir.ShiftLeft, mask, offset)) }))
	spilled := f.apply(func(mask *ir.Value) *ir.Value {
		return b.Op(ir.ShiftRight, b.OpInt(ir.ShiftRight, mask, 1), b.OpInt(ir.Xor, offset, groupBits-1))
	})
	b.If(g.changesAny(spilled), func() { g.writeWord(b.OpInt(ir.AddPtr, start, groupBits/8), g.word, spilled.apply(g.inOrder)) })
}

func (g *masking) changesAny(f flips) *ir.Value {
	return g.b.OpInt(ir.NotEqual, g.b.Op(ir.Or, f.raised, f.dropped), 0)
}

// writeWords changes the words in 64 bits of the array.
func (g *masking) writeWords(start *ir.Value, f flips) {
	b, whole := g.b, func() { g.writeWord(start, ir.Uint64, f) }
	if g.wordBits() == groupBits {
		b.If(g.changesAny(f), whole)
		return
	}
	oneByOne := func() {
		left := b.NewVar(b.Op(ir.Or, f.raised, f.dropped))
		header := b.Repeat(func() *ir.Value {
			at := b.OpInt(ir.And, b.Op(ir.TrailingZeros, b.Get(left)), groupBits-g.wordBits())
			address := b.Op(ir.AddPtr, start, b.Convert(ir.Int64, b.OpInt(ir.ShiftRight, at, 3)))
			g.writeWord(address, g.word, f.apply(func(mask *ir.Value) *ir.Value { return b.Op(ir.ShiftRight, mask, at) }))
			b.Set(left, b.Op(ir.AndNot, b.Get(left), b.Op(ir.ShiftLeft, b.Const(at.Type, lowBits(g.wordBits())), at)))
			return b.OpInt(ir.NotEqual, b.Get(left), 0)
		})
		header.Brief, header.Scheduled = true, true
	}
	// Taking 1 from each word borrows its highest bit only if some word is 0.
	lowest, changed := math.MaxUint64/lowBits(g.wordBits()), b.Op(ir.Or, f.raised, f.dropped)
	borrowed := b.Op(ir.AndNot, b.Op(ir.Sub, changed, b.Const(changed.Type, lowest)), changed)
	changesAll := b.OpInt(ir.Equal, b.Op(ir.And, borrowed, b.Const(changed.Type, lowest<<(g.wordBits()-1))), 0)
	b.IfElse(changesAll, whole, func() { b.If(g.changesAny(f), oneByOne) })
}

func (g *masking) writeWord(address *ir.Value, k ir.Kind, f flips) {
	b := g.b
	old := b.Typed(ir.Load, k.Scalar(), address)
	b.Op(ir.Store, address, b.Op(ir.Or, b.Op(ir.AndNot, old, b.Convert(k, f.dropped)), b.Op(ir.AndNot, b.Convert(k, f.raised), old)))
}

// inOrder reverses the bits within each word of a mask, if the array starts with the highest.
func (g *masking) inOrder(mask *ir.Value) *ir.Value {
	b := g.b
	for half := int64(1); g.highestFirst && half < g.wordBits(); half *= 2 {
		lower := b.Const(mask.Type, math.MaxUint64/(1<<half+1))
		mask = b.Op(ir.Or, b.OpInt(ir.ShiftLeft, b.Op(ir.And, mask, lower), half), b.Op(ir.And, b.OpInt(ir.ShiftRight, mask, half), lower))
	}
	return mask
}
