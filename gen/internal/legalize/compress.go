package legalize

import "github.com/lanes/lanes/gen/internal/ir"

// maxTableLanes bounds the lanes that one table of shuffles compresses: it has a row for each mask.
const maxTableLanes = 8

// chunk is some lanes of a vector, compressed, and how many of them were kept.
type chunk struct{ lanes, count *ir.Value }

// compressChunks compresses w in runs as long as the target allows, and yields
// them in order. Unless zeroed, the lanes that were not kept hold anything.
func (l *lowering) compressChunks(w, m wide, zeroed bool, yield func(chunk)) {
	t := w.partType()
	if l.can(ir.Compress, t, ir.Aux{}, t, m.partType()) {
		for p, live := range l.pad(m, false).parts {
			yield(chunk{l.emit(ir.Compress, t, ir.Aux{}, w.parts[p], live), l.count(single(live))})
		}
		return
	}
	words := groupOf(ir.Uint32, t)
	byWords := t.Kind.Size() >= 4 && t.Size() > shortBytes && words.Lanes <= maxTableLanes && l.has(ir.Permute, words, 2)
	per := t.Lanes
	if !byWords {
		per = min(per, maxTableLanes, shortBytes/t.Kind.Size())
	}
	// Masks that are slow to turn into bits are turned all at once.
	var sets []*ir.Value
	if per < t.Lanes || l.VectorBytes == shortBytes {
		sets = l.maskWords(m)
	}
	for c, lanes := range l.regroup(w, per).parts {
		var set *ir.Value
		if sets == nil {
			set = l.maskWords(wide{m.live(c), m.parts[c : c+1]})[0]
		} else {
			set = l.opInt(ir.And, l.shr(sets[c*per/64], c*per%64), 1<<per-1)
		}
		set = l.signed(set)
		if byWords {
			lanes = l.compressWords(lanes, set, zeroed)
		} else {
			bytes := l.as(ir.Uint8, lanes)
			lanes = l.emit(ir.Lookup, bytes.Type, ir.Aux{}, l.resize(bytes, shortBytes), l.keptPieces(set, per, bytes.Type.Lanes))
		}
		yield(chunk{l.as(t.Kind, lanes), l.op(ir.OnesCount, set)})
	}
}

func (l *lowering) compressWords(v, set *ir.Value, zeroed bool) *ir.Value {
	words := l.as(ir.Uint32, v)
	from := l.to(ir.Int32, l.signed(l.keptPieces(set, v.Type.Lanes, words.Type.Lanes)))
	words = l.op(ir.Permute, words, from)
	if zeroed {
		return l.sel(l.opInt(ir.Less, from, 0), l.like(words, 0), words)
	}
	return words
}

// keptPieces loads the indices, as bytes, of the pieces of the lanes that are in set, followed by 0xff.
func (l *lowering) keptPieces(set *ir.Value, lanes, pieces int) *ir.Value {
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
	return l.b.Typed(ir.Load, ir.Uint8.Vector(pieces), l.b.Op(ir.AddPtr, l.compressTables[shape], l.times(set, pieces)))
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
	switch {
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
	default:
		source, count := l.compressToFrame(w, m, false)
		l.copyPart(address, source, l.reloadAll(source, w), count)
	}
}
