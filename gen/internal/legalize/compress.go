package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// maxTableLanes bounds the lanes that one table of shuffles compresses: it has a row for each mask.
const maxTableLanes = 8

// chunk is some lanes of a vector, compressed.
type chunk struct {
	lanes, count *ir.Value
	from         *ir.Value // the indices that moved its pieces, negative after the last; nil if the target compressed it
}

// chunkShape is the type of the chunks that tables compress a t in, and of the pieces that they move.
func (l *lowering) chunkShape(t ir.Type) (lanes, pieces ir.Type) {
	words := groupOf(ir.Uint32, t)
	if t.Kind.Size() >= 4 && t.Size() > shortBytes && words.Lanes <= maxTableLanes && l.has(ir.Permute, words, 2) {
		return t, words
	}
	t.Lanes = min(t.Lanes, maxTableLanes, shortBytes/t.Kind.Size())
	return t, groupOf(ir.Uint8, t)
}

func (l *lowering) canCompress(w, m wide) bool {
	return l.can(ir.Compress, w.partType(), ir.Aux{}, w.partType(), m.partType())
}

// compressChunks compresses w in runs as long as the target allows, and yields
// them in order. Unless zeroed, the lanes that were not kept hold anything.
func (l *lowering) compressChunks(w, m wide, zeroed bool, yield func(chunk)) {
	if l.canCompress(w, m) {
		for p, live := range l.pad(m, false).parts {
			yield(chunk{lanes: l.emit(ir.Compress, w.partType(), ir.Aux{}, w.parts[p], live), count: l.count(single(live))})
		}
		return
	}
	t, pieces := l.chunkShape(w.partType())
	// Masks that are slow to turn into bits are turned all at once.
	var sets []*ir.Value
	if t != w.partType() || l.VectorBytes == shortBytes {
		sets = l.maskWords(m)
	}
	for c, lanes := range l.regroup(w, t.Lanes).parts {
		var set *ir.Value
		if at := c * t.Lanes; sets != nil {
			set = l.signed(l.opInt(ir.And, l.shr(sets[at/64], at%64), 1<<t.Lanes-1))
		} else {
			set = l.signed(l.maskWords(wide{m.live(c), m.parts[c : c+1]})[0])
		}
		from := l.indicesAt(l.b.Op(ir.AddPtr, l.compressTable(t.Lanes, pieces.Lanes), l.times(set, pieces.Lanes)), pieces)
		lanes = l.movePieces(lanes, from, false)
		if zeroed && pieces.Kind != ir.Uint8 {
			lanes = l.unlessDead(from, lanes, l.like(lanes, 0))
		}
		yield(chunk{lanes, l.op(ir.OnesCount, set), from})
	}
}

// compressTable has a row for each mask: the indices of the pieces of its lanes, and then -1.
func (l *lowering) compressTable(lanes, pieces int) *ir.Value {
	shape := [2]int{lanes, pieces}
	if l.compressTables[shape] == nil {
		var rows []byte
		for row := range 1 << lanes {
			for piece := range pieces {
				if row>>(piece*lanes/pieces)&1 != 0 {
					rows = append(rows, byte(piece))
				}
			}
			for len(rows) < (row+1)*pieces {
				rows = append(rows, 0xff)
			}
		}
		l.compressTables[shape] = ir.At(l.b.Block.Func.Entry()).Table("compress", rows)
	}
	return l.compressTables[shape]
}

// indicesAt loads a signed index for each of the pieces from as many bytes.
func (l *lowering) indicesAt(address *ir.Value, pieces ir.Type) *ir.Value {
	return l.to(pieces.Kind.Signed(), l.b.Typed(ir.Load, pieces.With(ir.Int8), address))
}

// movePieces permutes the words or bytes of v. A negative index gives anything for a word, and zero for a byte.
func (l *lowering) movePieces(v, from *ir.Value, inRange bool) *ir.Value {
	from = l.unsigned(from)
	pieces := l.as(from.Kind(), v)
	if from.Kind() == ir.Uint8 {
		return l.as(v.Kind(), l.emit(ir.Lookup, from.Type, ir.Aux{InRange: inRange}, l.resize(pieces, shortBytes), from))
	}
	return l.as(v.Kind(), l.op(ir.Permute, pieces, from))
}

// unlessDead is the pieces of v, and those of other where from is negative.
func (l *lowering) unlessDead(from, v, other *ir.Value) *ir.Value {
	return l.as(v.Kind(), l.sel(l.opInt(ir.Less, from, 0), l.as(from.Kind(), other), v))
}

// compressToFrame lays the kept lanes side by side in the frame, and returns their address and number.
func (l *lowering) compressToFrame(w, m wide, zeroed bool) (address, count *ir.Value) {
	t := w.partType()
	address, count = l.scratch("compressed", len(w.parts)*t.Size()), l.b.Int64(0)
	if zeroed {
		l.zero(address, len(w.parts)*t.Size())
	}
	l.compressChunks(w, m, zeroed, func(c chunk) {
		l.write(ir.Store, l.element(address, t.Kind, count), c.lanes)
		count = l.op(ir.Add, count, c.count)
	})
	return address, count
}

// reloadAll reads the registers of a vector like w, padding and all.
func (l *lowering) reloadAll(address *ir.Value, w wide) wide {
	all := len(w.parts) * w.per()
	return wide{w.lanes, l.load(address, w.kind().Vector(all), all).parts}
}

func (l *lowering) compress(w, m wide) wide {
	var chunks []chunk
	if len(w.parts) == 1 {
		if l.compressChunks(w, m, true, func(c chunk) { chunks = append(chunks, c) }); len(chunks) == 1 {
			return wide{w.lanes, []*ir.Value{l.resize(chunks[0].lanes, w.per())}}
		}
	}
	address, _ := l.compressToFrame(w, m, true)
	return l.reloadAll(address, w)
}

func (l *lowering) storeCompress(address *ir.Value, w, m wide) {
	t, count := w.partType(), l.b.Int64(0)
	switch chunkType, pieces := l.chunkShape(t); {
	case l.can(ir.StoreCompress, ir.Type{}, ir.Aux{}, pointer, t, m.partType()):
		for p, live := range l.pad(m, false).parts {
			l.write(ir.StoreCompress, l.element(address, t.Kind, count), w.parts[p], live)
			count = l.op(ir.Add, count, l.count(single(live)))
		}
	case l.canStorePart(t):
		l.compressChunks(w, m, false, func(c chunk) {
			l.write(ir.StorePart, l.element(address, t.Kind, count), c.lanes, c.count)
			count = l.op(ir.Add, count, c.count)
		})
	case l.b.Block.Func.Overshoots && !l.canCompress(w, m):
		l.compressChunks(w, m, false, func(c chunk) {
			l.write(ir.Store, l.element(address, t.Kind, count), l.resize(c.lanes, chunkType.Lanes))
			count = l.op(ir.Add, count, c.count)
		})
	case len(w.parts) > 1 && chunkType == t && !l.canCompress(w, m):
		l.storeOverlapping(address, w, m, pieces)
	default:
		source, count := l.compressToFrame(w, m, false)
		l.copyPart(address, source, l.reloadAll(source, w), count)
	}
}

// storeOverlapping is a StoreCompress that reads nothing back from the frame but
// one register, as a load that spans two recent stores has to wait for both. Each
// chunk is stored whole, over the waste of the one before, but never past the
// end. A register that slides over the kept lanes then puts the last ones right.
func (l *lowering) storeOverlapping(address *ir.Value, w, m wide, pieces ir.Type) {
	t, total := w.partType(), l.count(m)
	cycle := make([]byte, 2*pieces.Lanes)
	for i := range cycle {
		cycle[i] = byte(i % pieces.Lanes)
	}
	rotations := l.b.Table("rotations", cycle)

	held := l.opInt(ir.Min, total, int64(t.Lanes)) // by the window, in the end
	last := l.op(ir.Sub, total, held)
	full := l.covers(total, t, 0)
	dest := l.steerStores(address, t.Size()).to(full, l.b.Int64(0))
	var window, count *ir.Value
	left := len(w.parts)
	l.compressChunks(w, m, false, func(c chunk) {
		at, by := dest, c.count
		if window == nil {
			window, count = c.lanes, c.count
		} else {
			at = l.element(dest, t.Kind, l.op(ir.Min, count, last))
			window, count = l.unlessDead(c.from, c.lanes, window), l.op(ir.Add, count, c.count)
		}
		if left--; left > 0 {
			l.write(ir.Store, at, c.lanes)
		} else {
			// The last chunk lies within the window. One that is not full has its lanes at the top, and turns further.
			by = l.opInt(ir.And, l.op(ir.Sub, by, held), int64(t.Lanes-1))
		}
		window = l.movePieces(window, l.indicesAt(l.b.Op(ir.AddPtr, rotations, l.times(by, pieces.Lanes/t.Lanes)), pieces), true)
	})
	l.b.IfElse(full,
		func() { l.write(ir.Store, l.element(address, t.Kind, last), window) },
		func() { l.storePart(address, single(window), total) })
}
