package legalize

import (
	"math/bits"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

var (
	pointer = ir.Ptr.Scalar()
	word    = ir.Int64.Scalar()
)

func (l *lowering) lowerMemory(v *ir.Value) wide {
	address := l.scalar(v.Args[0])
	switch v.Op {
	case ir.Load:
		return l.fromData(v, l.load(address, dataType(v), v.Type.Len()))
	case ir.LoadPart:
		return l.fromData(v, l.loadPart(address, dataType(v), l.scalar(v.Args[1])))
	case ir.LoadMasked:
		return l.fromData(v, l.loadMasked(address, dataType(v), v.Args[1]))
	case ir.Gather:
		k, indices := dataType(v).Kind, l.data(v.Args[1])
		if gathered, ok := l.gatherAtOnce(address, k, indices, v.Int); ok {
			return l.fromData(v, gathered)
		}
		return l.fromData(v, l.gatherInTurn(address, k, l.data(unextended(v.Args[1])), v.Int))
	case ir.Zero:
		l.zero(address, v.Args[0].Root().Symbol.Size)
		return wide{}
	}
	switch w := l.data(v.Args[1]); v.Op {
	case ir.Store:
		l.store(address, w, 0, max(w.lanes, 1))
	case ir.StoreStream:
		l.stream(address, w)
	case ir.StorePart:
		l.storePart(address, w, l.scalar(v.Args[2]))
	case ir.StoreMasked:
		l.storeMasked(address, w, v.Args[2])
	case ir.StoreCompress:
		l.storeCompress(address, w, l.mask(v.Args[2], w.kind().Size()))
	}
	return wide{}
}

// at is an address plus a constant.
func (l *lowering) at(address *ir.Value, offset int) *ir.Value {
	if address.Op == ir.AddPtr && offset != 0 {
		if before, ok := address.Args[1].ConstInt(); ok {
			address, offset = address.Args[0], offset+int(before)
		}
	}
	return l.b.OpInt(ir.AddPtr, address, int64(offset))
}

// element is the address of lane i of an array of kind k.
func (l *lowering) element(address *ir.Value, k ir.Kind, i *ir.Value) *ir.Value {
	return l.b.Op(ir.AddPtr, address, l.shl(i, terse.Log2(k.Size())))
}

// write emits an operation that has no result.
func (l *lowering) write(op ir.Op, args ...*ir.Value) { l.emit(op, ir.Type{}, ir.Aux{}, args...) }

// scratch is the address of at least size bytes in the frame. All uses with one name share them.
func (l *lowering) scratch(name string, size int) *ir.Value {
	if l.scratches[name] == nil {
		l.scratches[name] = ir.At(l.b.Block.Func.Entry()).Local(name, 0)
	}
	local := l.scratches[name]
	local.Symbol.Size = max(local.Symbol.Size, size)
	return local
}

// spill stores all the registers of w in the frame, and returns their address.
func (l *lowering) spill(name string, w wide) *ir.Value {
	size := w.partType().Size()
	address := l.scratch(name, len(w.parts)*size)
	for p, part := range w.parts {
		l.write(ir.Store, l.at(address, p*size), part)
	}
	return address
}

// load reads the first n lanes of a t. The rest hold anything.
func (l *lowering) load(address *ir.Value, t ir.Type, n int) wide {
	part := l.partType(t)
	if !t.IsVector() {
		return single(l.b.Typed(ir.Load, t, address))
	}
	return makeWide(t.Lanes, part, func(p int) *ir.Value {
		live := min(part.Lanes, n-p*part.Lanes)
		if live <= 0 {
			return l.b.Int(part, 0)
		}
		return l.resize(l.loadLanes(l.at(address, p*part.Size()), t.Kind, live), part.Lanes)
	})
}

// masksPieces reports whether one masked access is better than the plain ones
// that n lanes need. Plain ones forward to and from their neighbours.
func (l *lowering) masksPieces(n int) bool { return l.MaskRegisters && bits.OnesCount(uint(n)) > 2 }

// pieceKind is the kind of a scalar that moves size bytes of lanes of kind k.
func pieceKind(k ir.Kind, size int) ir.Kind {
	switch {
	case size == k.Size():
		return k
	case k.IsFloat():
		return ir.Float64
	}
	return ir.IntegerKind(size, false)
}

// loadLanes reads n lanes into the shortest register that holds them.
func (l *lowering) loadLanes(address *ir.Value, k ir.Kind, n int) *ir.Value {
	t, head := k.Vector(ceilPow2(n)), k.Vector(floorPow2(n))
	if l.masksPieces(n) && l.can(ir.LoadPart, t, ir.Aux{}, pointer, word) {
		return l.emit(ir.LoadPart, t, ir.Aux{}, address, l.b.Int64(int64(n)))
	}
	v := l.b.Typed(ir.Load, head, address)
	if head == t {
		return v
	}
	if t.Size() > shortBytes {
		return l.join(v, l.resize(l.loadLanes(l.at(address, head.Size()), k, n-head.Lanes), head.Lanes))
	}
	v = l.resize(v, t.Lanes)
	for done, size := head.Size(), n*k.Size(); done < size; {
		piece := pieceKind(k, floorPow2(size-done))
		v = l.b.Insert(l.as(piece, v), done/piece.Size(), l.b.Typed(ir.Load, piece.Scalar(), l.at(address, done)))
		done += piece.Size()
	}
	return l.as(k, v)
}

// store writes lanes first to end-1 of w, where a Store of all of it would.
func (l *lowering) store(address *ir.Value, w wide, first, end int) {
	if w.lanes == 0 {
		l.write(ir.Store, address, w.parts[0])
		return
	}
	k, per := w.kind(), w.per()
	for first < end {
		part, i, to := w.parts[first/per], first%per, l.at(address, first*k.Size())
		n := floorPow2(min(end-first, (i|per)&-(i|per)))
		switch size := n * k.Size(); {
		case i == 0 && end-first < per && l.masksPieces(end-first) && l.canStorePart(part.Type):
			n = end - first
			l.write(ir.StorePart, to, part, l.b.Int64(int64(n)))
		case i == 0 || size >= shortBytes:
			l.write(ir.Store, to, l.slice(part, i, n))
		default:
			l.write(ir.Store, to, l.lane(l.as(pieceKind(k, size), part), i/n))
		}
		first += n
	}
}

func (l *lowering) stream(address *ir.Value, w wide) {
	t, streamed := w.partType(), 0
	if t.Size() == l.VectorBytes && l.can(ir.StoreStream, ir.Type{}, ir.Aux{}, pointer, t) {
		for p, part := range w.parts[:w.lanes/t.Lanes] {
			l.write(ir.StoreStream, l.at(address, p*t.Size()), part)
			streamed += t.Lanes
		}
	}
	l.store(address, w, streamed, max(w.lanes, 1))
}

func (l *lowering) zero(address *ir.Value, size int) {
	zeros := func(address *ir.Value, size int) {
		if size > 0 {
			l.store(address, l.broadcast(l.b.Int(ir.Uint8.Scalar(), 0), size), 0, size)
		}
	}
	step, looped := 4*l.VectorBytes, 0
	if size > 4*step {
		looped = size - size%step
		offset := l.b.NewVar(l.b.Int64(0))
		l.b.Repeat(func() *ir.Value {
			zeros(l.b.Op(ir.AddPtr, address, l.b.Get(offset)), step)
			next := l.opInt(ir.Add, l.b.Get(offset), int64(step))
			l.b.Set(offset, next)
			return l.opInt(ir.Less, next, int64(looped))
		}).Brief = true
	}
	zeros(l.at(address, looped), size-looped)
}

// unextended is the narrower integers that v is a conversion of, with the same values, or else v.
func unextended(v *ir.Value) *ir.Value {
	if v.Op == ir.Convert && v.Args[0].Kind().IsInteger() && v.Args[0].Kind().Size() < v.Kind().Size() {
		return v.Args[0]
	}
	return v
}

// gatherAtOnce reads lanes of kind k from address + scale*indices, if the target can.
func (l *lowering) gatherAtOnce(address *ir.Value, k ir.Kind, indices wide, scale int) (wide, bool) {
	t, aux := l.partType(k.Vector(indices.lanes)), ir.Aux{Int: scale}
	step := k.Vector(min(t.Lanes, indices.per()))
	// The library and rare paths keep the instruction, as their code must be short.
	avoided := l.SlowGather && !l.b.Block.Func.Trusted && !l.b.Block.Unlikely
	if avoided || !l.can(ir.Gather, step, aux, pointer, step.With(indices.kind())) {
		return wide{}, false
	}
	indices = l.regroup(indices, step.Lanes)
	return l.regroup(makeWide(indices.lanes, step, func(p int) *ir.Value {
		safe := l.shuffle(step.Lanes, func(i int) int { return min(i, indices.live(p)-1) }, indices.parts[p])
		return l.emit(ir.Gather, step, aux, address, safe)
	}), t.Lanes), true
}

// gatherInTurn does the same with a load for each lane, and indices of any integer kind.
func (l *lowering) gatherInTurn(address *ir.Value, k ir.Kind, indices wide, scale int) wide {
	l.wentLaneByLane = true
	t, index := l.partType(k.Vector(indices.lanes)), l.laneReader("indices", indices)
	return makeWide(indices.lanes, t, func(p int) *ir.Value {
		return l.build(t, func(i int) *ir.Value {
			if i += p * t.Lanes; i >= indices.lanes {
				return nil
			}
			return l.b.Typed(ir.Load, k.Scalar(), l.b.Op(ir.AddPtr, address, l.times(l.to(ir.Int64, index(i)), scale)))
		})
	})
}

func (l *lowering) times(x *ir.Value, n int) *ir.Value {
	if n > 0 && n == ceilPow2(n) {
		return l.shl(x, terse.Log2(n))
	}
	return l.opInt(ir.Mul, x, int64(n))
}

// laneReader gives the lanes of w as scalars. Those of long registers go
// through memory, as a load costs less than an extraction there.
func (l *lowering) laneReader(name string, w wide) func(i int) *ir.Value {
	if first := w.parts[0]; first.Type.Size() <= shortBytes || first.Op == ir.Const || l.isFresh(first) {
		return func(i int) *ir.Value { return l.lane(w.parts[i/w.per()], i%w.per()) }
	}
	address := l.spill(name, w)
	return func(i int) *ir.Value { return l.b.Typed(ir.Load, w.kind().Scalar(), l.at(address, i*w.kind().Size())) }
}
