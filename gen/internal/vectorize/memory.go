package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// access is a load or store of the loop.
type access struct {
	facts.Access
	v      *ir.Value
	stream *stream
	window *window // nil if the lanes go one by one
	record *record // that it is gathered as a part of
	cell   *cell   // that it writes, or that it reads after a store may have
}

// stream is the loads, or the stores, whose addresses differ only by constants.
type stream struct {
	shape
	members []*access // by address
	lo, hi  int64     // the constants that they span
	stores  bool
}

// cell is what the stores to one address write. It goes to memory when the iteration ends.
type cell struct {
	*access // the first
	t       ir.Type
	blocks  []*ir.Block
	always  bool
	repeats bool // an inner loop stores to it
}

// window is bytes of a stream that move as one wide vector, once for every step.
type window struct {
	stream *stream
	lo, hi int64
	cells  []*cell
	padded bool // reads whole steps, gaps included, so the loop stops short of its root's end
}

func (s *stream) first() *access { return s.members[0] }

const samePlace = "every iteration stores to the same place; keep the running value in a local variable"

// greatestWindow is the longest step for which shuffles beat moving lanes one by one.
const greatestWindow = 64

// mostStores bounds the stores of a loop, since each is compared with every other access.
const mostStores = 1024

func (p *plan) findStreams() error {
	type identity struct {
		facts.Direction
		shape
		stores bool
		block  *ir.Block
	}
	streams, storeCount := map[identity]*stream{}, 0
	for v := range p.values {
		if !v.Op.Is(ir.Reads | ir.Writes) {
			continue
		}
		a := &access{Access: facts.AccessOf(v), v: v}
		s, stores := p.shapeAt(v.Args[0], v.Block), v.Op.Is(ir.Writes)
		switch {
		case !p.shapeAt(a.Root, v.Block).uniform():
			return obstacleAt(v, "each iteration goes through a different slice or pointer; keep the values in one slice")
		case stores && p.nest.Of(v.Block) != p.loop && (!s.static() || abs(s.step) > greatestWindow):
			return obstacleAt(v, "an inner loop stores to more than one place")
		case stores && s.uniform() && !slices.Contains(p.totals, v):
			return obstacleAt(v, samePlace)
		case v.Op != ir.Load && v.Op != ir.Store && (stores || p.shapes[v].varying):
			return obstacleAt(v, notLaneWise)
		}
		if stores && s.dynamic || v.Op == ir.Gather {
			s = varying
		}
		id := identity{a.Direction(), s, stores, terse.If(s.dynamic, v.Block, nil)}
		if streams[id] == nil {
			streams[id] = &stream{shape: s, lo: a.Const, hi: a.Const, stores: stores}
			p.streams = append(p.streams, streams[id])
		}
		a.stream = streams[id]
		a.stream.members = append(a.stream.members, a)
		a.stream.lo, a.stream.hi = min(a.stream.lo, a.Const), max(a.stream.hi, a.Const+a.Size)
		p.accesses[v] = a
		if stores && s.uniform() {
			a.cell = &cell{access: a, t: v.Args[1].Type}
		} else if stores {
			if storeCount++; storeCount > mostStores {
				return obstacleAt(v, "it has more than %d stores; split it into several loops", mostStores)
			}
			p.addToCell(a)
		}
	}
	for _, c := range p.cells {
		c.always = p.covers(c.blocks)
	}
	for _, s := range p.streams {
		slices.SortStableFunc(s.members, func(a, b *access) int { return cmp.Compare(a.Const, b.Const) })
		if err := p.cutWindows(s); err != nil {
			return err
		}
	}
	return nil
}

func (p *plan) addToCell(a *access) {
	t := a.v.Args[1].Type
	i := slices.IndexFunc(p.cells, func(c *cell) bool { return c.stream == a.stream && c.Const == a.Const && c.t == t })
	if i < 0 {
		i, p.cells = len(p.cells), append(p.cells, &cell{access: a, t: t})
	}
	a.cell = p.cells[i]
	a.cell.blocks = append(a.cell.blocks, a.v.Block)
	a.cell.repeats = a.cell.repeats || p.nest.Of(a.v.Block) != p.loop
}

// covers reports whether every way through the loop's body meets one of the blocks.
func (r *region) covers(blocks []*ir.Block) bool {
	if len(blocks) == 1 {
		return r.dom.Dominates(blocks[0], r.loop.Latch())
	}
	avoiding := map[*ir.Block]bool{r.blocks[0]: true}
	for _, b := range r.blocks {
		if !avoiding[b] || slices.Contains(blocks, b) {
			continue
		}
		if b == r.loop.Latch() {
			return false
		}
		for _, succ := range b.Succs {
			avoiding[succ] = true
		}
	}
	return true
}

func (p *plan) cutWindows(s *stream) error {
	step := abs(s.step)
	if s.varying || step == 0 || step > greatestWindow && !s.packed {
		return nil
	}
	var w *window
	for _, a := range s.members {
		if w == nil || a.Const+a.Size > w.lo+step {
			w = &window{stream: s, lo: a.Const, hi: a.Const}
			p.windows = append(p.windows, w)
		}
		a.window, w.hi = w, max(w.hi, a.Const+a.Size)
		if s.stores && !slices.Contains(w.cells, a.cell) {
			w.cells = append(w.cells, a.cell)
		}
	}
	if s.packed && (s.step < 0 || s.hi-s.lo > step) {
		return obstacleAt(s.first().v, "a filter must write its elements one after another")
	}
	for _, w := range p.windows {
		// Fields and channels count from the start of a step, so that is where padding is most likely in range.
		start := w.lo - (w.lo%step+step)%step
		// A load that reaches back to what the pass before has stored must wait for that.
		waits := start < w.lo && slices.ContainsFunc(p.cells, func(c *cell) bool { return c.Parallel(s.first().Form) && c.Const+c.Size-step > start })
		if w.stream == s && !s.stores && !waits && s.static() && s.step > 0 && w.hi-w.lo < step && w.hi-start <= step && s.hasExtent() {
			w.lo, w.hi, w.padded = start, start+step, true
		}
	}
	return nil
}

// solid reports whether the cells of a window leave no gap.
func (w *window) solid() bool {
	var bytes int64
	for _, c := range w.cells {
		bytes += c.Size
	}
	return bytes == abs(w.stream.step)
}

// whole reports whether every iteration writes all of a window.
func (w *window) whole() bool {
	return w.solid() && !slices.ContainsFunc(w.cells, func(c *cell) bool { return !c.always })
}

func hasExtent(root *ir.Value) bool {
	_, fixed := facts.FixedSize(root)
	return fixed || root.Op == ir.Param && root.Block.Func.Params[root.Int].Len > 0
}

// readsWord reports whether a small field of a large struct is best shuffled out with the 32 bits that it lies in.
func (a *access) readsWord() bool {
	w, step := a.window, abs(a.stream.step)
	return w != nil && a.Size < 4 && !a.v.Type.IsVector() && step > 8 && step%4 == 0 && (w.hi-w.lo)%4 == 0 && (a.Const-w.lo)%a.Size == 0
}

// load builds a strided Load.
func (it *iteration) load(a *access) *ir.Value {
	b, offset := it.b, a.Const-a.window.lo
	if !a.readsWord() {
		return it.loadField(a, a.v.Type, offset)
	}
	word := it.loadField(a, ir.Uint32.Scalar(), offset&^3)
	if a.v.Kind() == ir.Bool {
		return b.OpInt(ir.NotEqual, b.OpInt(ir.And, word, 0xff<<(offset%4*8)), 0)
	}
	return b.Convert(a.v.Kind(), b.OpInt(ir.ShiftRight, word, offset%4*8))
}

// loadField reads a value of type field from each step of a's window. In a partial pass, only the first count lanes are read.
func (it *iteration) loadField(a *access, field ir.Type, offset int64) *ir.Value {
	w, b, step := a.window, it.b, abs(a.stream.step)
	unit := commonUnit(field.Kind, step, offset, w.hi-w.lo)
	size := int64(unit.Size())
	t := unit.Vector(int((int64(it.lanes-1)*step + w.hi - w.lo) / size))
	address := it.windowAddress(a, w)
	var wide *ir.Value
	switch {
	case it.bits != nil:
		wide = b.Typed(ir.LoadMasked, t, address, it.live())
	case it.count == nil:
		wide = b.Emit(ir.Load, t, ir.Aux{Unbounded: a.v.Unbounded}, address)
	default:
		wide = b.Typed(ir.LoadPart, t, address, b.OpInt(ir.Add, facts.Times(b, it.count, step/size), (w.hi-w.lo-step)/size))
	}
	units := field.Size() / int(size)
	return it.fromMemory(b.Bitcast(field.Kind, b.Shuffle(units*it.lanes, func(i int) int {
		return int((int64(it.position(w, i/units))*step+offset)/size) + i%units
	}, wide)))
}

// commonUnit is k, or the widest lanes that divide the lengths if those of k do not.
func commonUnit(k ir.Kind, lengths ...int64) ir.Kind {
	for slices.ContainsFunc(lengths, func(n int64) bool { return n%int64(k.Size()) != 0 }) {
		k = ir.IntegerKind(k.Size()/2, false)
	}
	return k
}

// position is the place of a lane in memory, and the other way round.
func (it *iteration) position(w *window, lane int) int {
	if w.stream.step < 0 {
		return it.lanes - 1 - lane
	}
	return lane
}

func (it *iteration) windowAddress(a *access, w *window) *ir.Value {
	return it.b.OpInt(ir.AddPtr, it.scalar(a.v.Args[0], a.v.Block), w.lo-a.Const+int64(it.position(w, 0))*w.stream.step)
}

// store writes the cells of a window.
func (it *iteration) store(w *window) {
	b, step := it.b, abs(w.stream.step)
	if it.k.storesInTurn(w) {
		it.storeInTurn(w)
		return
	}
	unit := w.cells[0].t.Kind
	for _, c := range w.cells {
		unit = commonUnit(unit, step, c.Const-w.lo, int64(c.t.Kind.Size()))
	}
	size := unit.Size()
	perStep := int(step) / size
	// owner finds the cell that unit i of the window is in, and the unit's place in it.
	owner := func(i int) (index, lane, within int) {
		at := w.lo + int64(i%perStep*size)
		index = slices.IndexFunc(w.cells, func(c *cell) bool { return c.Const <= at && at < c.Const+c.Size })
		if index >= 0 {
			within = int(at-w.cells[index].Const) / size
		}
		return index, it.position(w, i/perStep), within
	}
	var values, masks []*ir.Value
	var starts []int
	total := 0
	for _, c := range w.cells {
		x := b.Bitcast(unit, it.toMemory(b.Get(it.pending[c].value)))
		values, starts, total = append(values, x), append(starts, total), total+x.Type.Lanes
		masks = append(masks, it.spread(it.written(c), ir.Bool.Vector(it.lanes)))
	}
	wide := b.Shuffle(perStep*it.lanes, func(i int) int {
		index, lane, within := owner(i)
		if index < 0 {
			return -1
		}
		return starts[index] + lane*int(w.cells[index].Size)/size + within
	}, values...)
	b.Pos = w.cells[0].v.Pos
	address := it.windowAddress(w.cells[0].access, w)
	switch {
	case w.whole() && it.bits != nil:
		b.Op(ir.StoreMasked, address, wide, it.live())
	case w.whole() && it.count != nil:
		b.Op(ir.StorePart, address, wide, facts.Times(b, it.count, int64(perStep)))
	case w.whole() && it.streaming:
		b.Op(ir.StoreStream, address, wide)
	case w.whole():
		b.Op(ir.Store, address, wide)
	case w.stream.packed:
		it.unlessIdlePage(w, address, masks[:1], func() { b.Op(ir.StoreCompress, address, wide, it.toMemory(it.spread(masks[0], wide.Type))) })
	default:
		mask := b.Shuffle(wide.Type.Lanes, func(i int) int {
			index, lane, _ := owner(i)
			return (index+1)*it.lanes + lane
		}, slices.Insert(masks, 0, b.Const(masks[0].Type, 0))...)
		if it.k.blends(w) {
			it.blend(address, wide, mask)
		} else {
			it.unlessIdlePage(w, address, masks, func() { b.Op(ir.StoreMasked, address, wide, mask) })
		}
	}
}
