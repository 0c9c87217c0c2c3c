package legalize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The accesses here touch some lanes and not others. Where the target cannot
// mask them, they are plain accesses that are steered to a harmless place when
// they should not happen, which takes no branch that depends on the data.

// steering chooses between an object and a decoy. A Ptr has one root, so the
// decoy is reached by an offset, which holds until the next Poll.
type steering struct {
	l               *lowering
	address, detour *ir.Value
}

func (l *lowering) steer(address, decoy *ir.Value) steering {
	return steering{l, address, l.op(ir.Sub, l.b.Op(ir.Address, decoy), l.b.Op(ir.Address, address))}
}

// steerStores has a decoy that takes size bytes.
func (l *lowering) steerStores(address *ir.Value, size int) steering {
	return l.steer(address, l.scratch("discarded", size))
}

// to is the object's address plus offset if live holds, and else the decoy's.
func (s steering) to(live, offset *ir.Value) *ir.Value {
	return s.l.b.Op(ir.AddPtr, s.address, s.l.sel(live, offset, s.detour))
}

// piece is one of the runs of lanes that together make up the first n.
type piece struct {
	lanes        int
	live, offset *ir.Value
}

// pieces has one entry for each bit of n that stands for less than a t, the smallest first.
func (l *lowering) pieces(t ir.Type, n *ir.Value) (pieces []piece) {
	size := l.shl(n, terse.Log2(t.Kind.Size()))
	for lanes := 1; lanes < t.Lanes; lanes *= 2 {
		live := l.opInt(ir.NotEqual, l.opInt(ir.And, n, int64(lanes)), 0)
		pieces = append(pieces, piece{lanes, live, l.opInt(ir.And, size, int64(-2*lanes*t.Kind.Size()))})
	}
	return pieces
}

// covers reports whether the first n lanes hold all of part p, of type t.
func (l *lowering) covers(n *ir.Value, t ir.Type, p int) *ir.Value {
	return l.op(ir.LessEqual, l.like(n, int64((p+1)*t.Lanes)), n)
}

// share is the count and the Aux with which part p, of type t, moves what it has of the first n out of all the lanes.
func (l *lowering) share(n *ir.Value, lanes int, t ir.Type, p int) (*ir.Value, ir.Aux) {
	if t.Lanes < lanes && lanes <= 64 {
		return n, ir.Aux{Int: (p + 1) * t.Lanes}
	}
	if (p+1)*t.Lanes < lanes {
		n = l.opInt(ir.Min, n, int64((p+1)*t.Lanes))
	}
	if p > 0 {
		n = l.opInt(ir.Max, l.opInt(ir.Sub, n, int64(p*t.Lanes)), 0)
	}
	return n, ir.Aux{}
}

func (l *lowering) loadPart(address *ir.Value, whole ir.Type, n *ir.Value) wide {
	t := l.partType(whole)
	if l.can(ir.LoadPart, t, ir.Aux{}, pointer, word) {
		return makeWide(whole.Lanes, t, func(p int) *ir.Value {
			count, aux := l.share(n, whole.Lanes, t, p)
			return l.emit(ir.LoadPart, t, aux, l.at(address, p*t.Size()), count)
		})
	}
	bits := t.With(t.Kind.Signed())
	if count, ok := n.ConstInt(); ok {
		keep := l.constant(whole.Lanes, bits, func(i int) uint64 { return uint64((int64(i) - count) >> 63) })
		return l.reinterpret(l.zip(ir.And, l.load(address, whole.With(bits.Kind), int(count)), keep), t.Kind)
	}

	// Each piece fills a register, and is kept in the lanes that neither lie past it nor belong to a larger one.
	source := l.steer(address, l.b.Table("zeros", make([]byte, t.Size())))
	odd := l.b.Splat(l.to(bits.Kind, l.opInt(ir.And, n, int64(t.Lanes-1))), t.Lanes)
	partial := l.b.Int(bits, 0)
	for _, piece := range l.pieces(t, n) {
		ends := l.b.ConstOf(bits, func(i int) uint64 { return uint64(i | (piece.lanes - 1)) })
		partial = l.sel(l.op(ir.Less, ends, odd), l.loadRepeated(source.to(piece.live, piece.offset), bits, piece.lanes), partial)
	}
	return makeWide(whole.Lanes, t, func(p int) *ir.Value {
		v := partial
		if whole.Lanes > t.Lanes {
			here := l.opInt(ir.Equal, l.shr(n, terse.Log2(t.Lanes)), int64(p))
			v = l.op(ir.And, v, l.b.Splat(l.ones(here, bits.Kind), t.Lanes))
		}
		if (p+1)*t.Lanes <= whole.Lanes {
			v = l.op(ir.Or, v, l.b.Typed(ir.Load, bits, source.to(l.covers(n, t, p), l.b.Int64(int64(p*t.Size())))))
		}
		return l.as(t.Kind, v)
	})
}

// loadRepeated fills a t with copies of the n lanes at address.
func (l *lowering) loadRepeated(address *ir.Value, t ir.Type, n int) *ir.Value {
	if size := n * t.Kind.Size(); size < shortBytes {
		return l.as(t.Kind, l.b.Splat(l.b.Typed(ir.Load, pieceKind(t.Kind, size).Scalar(), address), t.Size()/size))
	}
	return l.shuffle(t.Lanes, func(i int) int { return i % n }, l.b.Typed(ir.Load, t.Kind.Vector(n), address))
}

func (l *lowering) canStorePart(t ir.Type) bool {
	return l.can(ir.StorePart, ir.Type{}, ir.Aux{}, pointer, t, word)
}

func (l *lowering) storePart(address *ir.Value, w wide, n *ir.Value) {
	t := w.partType()
	switch count, isConst := n.ConstInt(); {
	case isConst:
		l.store(address, w, 0, min(int(count), w.lanes))
	case l.canStorePart(t):
		for p, part := range w.parts {
			count, aux := l.share(n, w.lanes, t, p)
			l.emit(ir.StorePart, ir.Type{}, aux, l.at(address, p*t.Size()), part, count)
		}
	default:
		l.copyPart(address, l.spill("part", w), w, n)
	}
}

// copyPart stores the first n lanes of w, which also lies at source.
func (l *lowering) copyPart(address, source *ir.Value, w wide, n *ir.Value) {
	t := w.partType()
	dest := l.steerStores(address, t.Size())
	for p, part := range w.parts[:w.lanes/t.Lanes] {
		l.write(ir.Store, dest.to(l.covers(n, t, p), l.b.Int64(int64(p*t.Size()))), part)
	}
	l.scratch(source.Symbol.Name, (len(w.parts)+1)*t.Size()) // a dead piece is read from past the end
	for _, piece := range l.pieces(t, n) {
		moved := t.Kind.Vector(piece.lanes)
		if moved.Size() < shortBytes {
			moved = ir.IntegerKind(moved.Size(), false).Scalar()
		}
		l.write(ir.Store, dest.to(piece.live, piece.offset), l.b.Typed(ir.Load, moved, l.b.Op(ir.AddPtr, source, piece.offset)))
	}
}

// maxSteeredLanes is the most lanes for which a steered store of each beats a loop over the live ones.
const maxSteeredLanes = 16

// loadMasked reads the lanes that an old mask has set.
func (l *lowering) loadMasked(address *ir.Value, whole ir.Type, old *ir.Value) wide {
	t, m := l.partType(whole), l.pad(l.mask(old, whole.Kind.Size()), false)
	return makeWide(whole.Lanes, t, func(p int) *ir.Value {
		return l.emit(ir.LoadMasked, t, ir.Aux{}, l.at(address, p*t.Size()), m.parts[p])
	})
}

// storeMasked stores the lanes of w that an old mask has set.
func (l *lowering) storeMasked(address *ir.Value, w wide, old *ir.Value) {
	t := w.partType()
	m := l.mask(old, t.Kind.Size())
	switch {
	case (old.Op != ir.Const || l.MaskRegisters) && l.can(ir.StoreMasked, ir.Type{}, ir.Aux{}, pointer, t, m.partType()):
		for p, live := range l.pad(m, false).parts {
			l.write(ir.StoreMasked, l.at(address, p*t.Size()), w.parts[p], live)
		}
	case old.Op == ir.Const:
		for first, end := 0, 0; first < w.lanes; first = end + 1 {
			for end = first; end < w.lanes && old.Lane(end) != 0; {
				end++
			}
			l.store(address, w, first, end)
		}
	default:
		// These two branches go one way both when masks are uniform and when they are random.
		l.wentLaneByLane = true
		l.b.If(l.summarize(ir.Any, m), func() {
			l.b.IfElse(l.summarize(ir.All, m), func() { l.store(address, w, 0, w.lanes) }, func() { l.storeEach(address, w, m) })
		})
	}
}

func (l *lowering) storeEach(address *ir.Value, w, m wide) {
	k, words := w.kind(), l.maskWords(m)
	if w.lanes <= maxSteeredLanes {
		lane, dest := l.laneReader("masked", w), l.steerStores(address, w.lanes*k.Size())
		for i := range w.lanes {
			live := l.opInt(ir.NotEqual, l.opInt(ir.And, words[0], 1<<i), 0)
			l.write(ir.Store, l.at(dest.to(live, l.b.Int64(0)), i*k.Size()), lane(i))
		}
		return
	}
	source := l.spill("masked", w)
	for i, set := range words {
		left := l.b.NewVar(l.signed(set))
		l.b.If(l.opInt(ir.NotEqual, set, 0), func() {
			l.b.Repeat(func() *ir.Value {
				set := l.b.Get(left)
				at := func(address *ir.Value) *ir.Value {
					return l.at(l.element(address, k, l.op(ir.TrailingZeros, set)), 64*i*k.Size())
				}
				l.write(ir.Store, at(address), l.b.Typed(ir.Load, k.Unsigned().Scalar(), at(source)))
				rest := l.op(ir.And, set, l.opInt(ir.Add, set, -1))
				l.b.Set(left, rest)
				return l.opInt(ir.NotEqual, rest, 0)
			}).Brief = true
		})
	}
}
