package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// The two levels of a grouping.
const groups, members = 0, 1

const (
	mostStreams = 12
	// The lanes of a vector, and the most that are put together from several groups.
	leastGroupLanes, mostGroupLanes, mostJoinedLanes = 4, 16, 8
	// sharingGroups is how many groups use a vector of what they share, before the next is worked out.
	sharingGroups = 16
)

// grouping is a loop over groups around one over their members, all of which are independent, as in a stage of
// a Fourier transform. The size of a group is then a power of two, from 1 up. Small groups share a vector. Large
// ones take turns, so that what is the same in all groups, such as a twiddle factor, is gathered only once.
type grouping struct {
	*nest
	streams   []*stream
	width     int
	hasBlocks bool // the target's lanes are slow to move between blocks
	shares    bool // the groups have something in common that is slow to get
}

// asGrouping describes such a nest, or returns nil.
func asGrouping(n *nest, traits target.Traits) *grouping {
	if len(n.levels) != 2 || n.levels[groups].carried != nil || n.hasTriangle() || n.hasRowPointers() || n.mark != nil || !n.isLight() || n.results() != nil {
		return nil
	}
	g := &grouping{nest: n, streams: n.streams(), hasBlocks: traits.BlockBytes > 0, shares: n.levels[members].carried != nil}
	written, size := 0, 1
	for _, s := range g.streams {
		if !s.isWritten() {
			g.shares = g.shares || s.levels() == only(members) && !s.isDense(members)
			continue
		}
		if written++; !g.allowsStores(s) {
			return nil
		}
		size = max(size, int(s.size))
	}
	for v := range n.levels[members].Values {
		size = max(size, terse.If(v.Kind().IsFloat(), v.Type.Size(), 0))
	}
	g.width = min(max(traits.VectorBytes/size, leastGroupLanes), mostGroupLanes)
	_, isConst := n.levels[members].constantCount()
	if written == 0 || len(g.streams) > mostStreams || isConst || !g.carriesAlike() || !g.shares && (written == 1 || !g.countChanges()) {
		return nil
	}
	return g
}

// allowsStores reports whether each iteration writes a whole record of its own. A load of a field that it has stored gets an alias.
func (g *grouping) allowsStores(s *stream) bool {
	for _, field := range s.fields {
		var content *ir.Value
		for _, a := range field {
			if a.Op == ir.Store {
				content = a.Args[1]
			} else if content != nil {
				g.aliases[a.Value] = content
			}
		}
	}
	meets := func(other *stream) bool { _, isNear := s.distanceTo(other.access); return isNear && other != s }
	return s.isDense(members) && s.levels().has(groups) && !slices.Contains(s.stored(), nil) && !slices.ContainsFunc(g.streams, meets)
}

// carriesAlike reports whether what the members hand on is the same in all groups, and comes from no memory.
func (g *grouping) carriesAlike() bool {
	ok := true
	for _, phi := range g.levels[members].carried {
		g.walk(func(v *ir.Value) bool {
			ok = ok && v.Op != ir.Load && v.Kind() != ir.Bool && (v.Op != ir.Phi || slices.Contains(g.levels[members].carried, v))
			return true
		}, phi.Args...)
	}
	return ok
}

// countChanges reports whether a loop around the nest gives each run of it another size of group.
func (g *grouping) countChanges() bool {
	outer := g.levels[groups].Parent
	return outer != nil && slices.ContainsFunc(g.levels[members].count, func(t term) bool {
		return slices.ContainsFunc(t.factors, func(v *ir.Value) bool { return outer.Contains(v.Block) && v.Op != ir.Load })
	})
}

// beats leaves it to the planner whether arithmetic on integers suits the lanes.
func (g *grouping) beats(plain decisions) bool {
	storesIntegers := slices.ContainsFunc(g.streams, func(s *stream) bool { return s.isWritten() && !s.kind().IsFloat() })
	return g.keepsLanes(plain) && (!storesIntegers || plain[g.levels[members].Loop].Verdict == plan.InLanes)
}

func (g *grouping) change() Change { return g.describe(Grouped, members, g.width, 1) }

// groupWriter builds the new form of a grouping.
type groupWriter struct {
	*grouping
	*guard
}

func (g *grouping) write(*ir.Symbol) (last, columns *ir.Block) {
	w := groupWriter{g, newGuard(g.nest)}
	b, size, count := w.b, w.count(members), w.count(groups)
	isMultiple := func(x *ir.Value, n int) *ir.Value { return b.OpInt(ir.Equal, b.OpInt(ir.And, x, int64(n-1)), 0) }
	joined := min(g.width, mostJoinedLanes)
	isSmall := b.Op(ir.And, b.OpInt(ir.Less, size, int64(g.width)), b.OpInt(ir.Equal, b.Op(ir.And, size, b.OpInt(ir.Sub, size, 1)), 0))
	isSmall = b.Op(ir.And, isSmall, isMultiple(b.Op(ir.Mul, size, count), joined))
	w.require(b.Op(ir.Or, isSmall, b.Op(ir.And, b.Bool(g.shares), isMultiple(size, g.width))))
	w.establishAll()
	w.requireIndependent()

	done := b.NewBlock()
	for n := 1; n < g.width; n *= 2 {
		this, other := b.NewBlock(), b.NewBlock()
		b.Branch(b.OpInt(ir.Equal, size, int64(n)), this, other)
		b.Block = this
		w.sweepGroups(span{b.Int64(0), count}, batch{turns{}.with(members, b.Int64(0)), joined / n, n}, w.startCarried())
		b.Jump(done)
		b.Block = other
	}
	if g.shares {
		w.writeLarge()
	}
	b.Enter(done)
	w.leave()
	return w.last, nil
}

// requireIndependent builds the tests that no iteration touches a record that another writes.
func (w groupWriter) requireIndependent() {
	b := w.b
	reach := func(a *access, bytes int64) extent {
		return w.placed(extent{w.extreme(a.offset, ir.Min), w.extreme(a.offset.shifted(bytes), ir.Max)}, w.known(a.root))
	}
	for i, s := range w.streams {
		if !s.isWritten() {
			continue
		}
		written, stride := reach(s.access, s.bytes()), w.magnitude(w.number(s.offset.strides[groups]))
		length := b.OpInt(ir.Mul, w.count(members), s.bytes())
		w.require(b.Op(ir.LessEqual, length, stride))
		for j, other := range w.streams {
			if other.isWritten() && j <= i || facts.DistinctRoots(s.root, other.root) {
				continue
			}
			e := reach(other.access, other.bytes())
			if other.bytes() != s.bytes() || !other.offset.plus(s.offset, -1).isInvariant() {
				w.requireDisjoint(written, e)
				continue
			}
			// The two may also take turns within each group.
			gap := w.magnitude(b.Op(ir.Sub, e.start, written.start))
			w.require(b.Op(ir.LessEqual, length, gap))
			w.requireEither(b.Op(ir.LessEqual, b.Op(ir.Add, gap, length), stride), func() { w.requireDisjoint(written, e) })
		}
		for _, a := range w.guard.accesses {
			if w.guard.isHeader(a.Value) && !a.ReadOnly {
				w.requireDisjoint(written, reach(a, a.size))
			}
		}
	}
	w.settle()
}

// batch is the iterations of one vector: so many members of so many groups.
type batch struct {
	at              turns
	groups, members int
}

func (t batch) lanes() int { return t.groups * t.members }

func (w groupWriter) writeLarge() {
	b := w.b
	finish(w.repeat(span{b.Int64(0), w.count(groups)}, sharingGroups, func(first *ir.Value) {
		some, carried := span{first, b.Op(ir.Min, b.OpInt(ir.Add, first, sharingGroups), w.count(groups))}, w.startCarried()
		finish(w.repeat(span{b.Int64(0), w.count(members)}, w.width, func(member *ir.Value) {
			w.sweepGroups(some, batch{turns{}.with(members, member), 1, w.width}, carried).Brief = true
		}), false)
	}), false)
}

func (w groupWriter) scalarIteration() *iteration {
	return &iteration{guard: w.guard, values: map[*ir.Value]*ir.Value{}}
}

func (w groupWriter) startCarried() []*ir.Var {
	return terse.Map(w.guard.levels[members].carried, func(phi *ir.Value) *ir.Var { return w.b.NewVar(w.scalarIteration().value(phi.Args[0])) })
}

// sweepGroups builds a loop over some groups, for the members of a batch. Before it, scalar code takes the carried variables through those members.
func (w groupWriter) sweepGroups(some span, t batch, carried []*ir.Var) *ir.Block {
	b, phis := w.b, w.guard.levels[members].carried
	vectors := make([]*ir.Value, len(phis))
	for member := range t.members {
		it := w.scalarIteration()
		for i, phi := range phis {
			if it.values[phi] = b.Get(carried[i]); member == 0 {
				vectors[i] = b.Splat(it.values[phi], t.members)
			} else {
				vectors[i] = b.Insert(vectors[i], member, it.values[phi])
			}
		}
		for i, phi := range phis {
			b.Set(carried[i], it.value(phi.Args[1]))
		}
	}
	header := w.repeat(some, t.groups, func(group *ir.Value) {
		t.at[groups] = group
		it := &iteration{guard: w.guard, at: t.at, lanes: t.lanes(), values: map[*ir.Value]*ir.Value{}}
		for i, phi := range phis {
			it.values[phi] = b.Concat(slices.Repeat(vectors[i:i+1], t.groups)...)
		}
		w.run(it, t)
	})
	finish(header, false)
	return header
}

// run builds a batch, with all its loads before its stores.
func (w groupWriter) run(it *iteration, t batch) {
	b, streams := w.b, w.streams
	for _, l := range w.guard.levels {
		for _, phi := range l.Header.Phis() {
			if form := w.guard.form(phi); form != nil {
				steps := func(level int, turn func(lane int) int) *ir.Value {
					turns := b.ConstOf(ir.Int64.Vector(t.lanes()), func(lane int) uint64 { return uint64(turn(lane)) })
					return b.Op(ir.Mul, turns, it.spread(w.number(form.strides[level])))
				}
				within := b.Op(ir.Add, steps(groups, func(lane int) int { return lane / t.members }), steps(members, func(lane int) int { return lane % t.members }))
				it.values[phi] = b.Convert(phi.Kind(), b.Op(ir.Add, it.spread(w.sumAt(*form, t.at)), within))
			}
		}
	}
	for _, s := range streams {
		w.load(it, t, s)
	}
	records := terse.Map(streams, func(s *stream) *ir.Value {
		if !s.isWritten() {
			return nil
		}
		n := len(s.fields)
		return b.Shuffle(n*t.lanes(), func(i int) int { return i%n*t.lanes() + i/n }, terse.Map(s.stored(), it.vector)...)
	})
	for i, s := range streams {
		if records[i] != nil {
			w.store(t, s, records[i])
		}
	}
}

// piece is how many records of a stream move at once. Fields are sorted within blocks, where lanes are slow to move between them.
func (w groupWriter) piece(t batch, s *stream) int {
	switch {
	case !s.isDense(members):
		return 1
	case w.hasBlocks && len(s.fields) > 1 && blockBytes%s.bytes() == 0:
		return min(t.members, blockBytes/int(s.bytes()))
	}
	return t.members
}

func (w groupWriter) store(t batch, s *stream, records *ir.Value) {
	b, piece := w.b, w.piece(t, s)
	b.Pos = s.Pos
	part := func(lane, n int) *ir.Value { return b.Slice(records, lane*len(s.fields), (lane+n)*len(s.fields)) }
	for lane := 0; lane < t.lanes(); lane += piece {
		x := part(lane, piece)
		// A short piece moves as one number, so that the fields of its whole block are interleaved together.
		if bytes := x.Type.Size(); wordBytes%bytes == 0 {
			block := min(blockBytes/bytes*piece, t.lanes())
			x = b.Extract(b.Bitcast(ir.IntegerKind(bytes, false), part(lane-lane%block, block)), lane%block/piece)
		}
		b.Op(ir.Store, w.address(s, t, lane), x)
	}
}

func (w groupWriter) address(s *stream, t batch, lane int) *ir.Value {
	b, at := w.b, t.at
	at[groups], at[members] = b.OpInt(ir.Add, at[groups], int64(lane/t.members)), b.OpInt(ir.Add, at[members], int64(lane%t.members))
	return b.Op(ir.AddPtr, w.known(s.root), w.sumAt(s.offset, at))
}

// load gives an iteration the fields of a stream.
func (w groupWriter) load(it *iteration, t batch, s *stream) {
	b, n := w.b, len(s.fields)
	b.Pos = s.Pos
	aux := ir.Aux{ReadOnly: !s.isWritten() && s.mayBeVouchedFor()}
	isUniform := (t.members == 1 || !s.levels().has(members)) && (t.groups == 1 || !s.levels().has(groups))
	run := w.piece(t, s)
	var parts []*ir.Value
	for lane := 0; lane < t.lanes(); lane += run {
		parts = append(parts, b.Emit(ir.Load, s.kind().Vector(run*n), aux, w.address(s, t, lane)))
	}
	records := b.Concat(parts...)
	for i, field := range s.fields {
		x := b.Shuffle(t.lanes(), func(lane int) int { return lane*n + i }, records)
		if isUniform {
			x = b.Emit(ir.Load, s.kind().Scalar(), aux, b.OpInt(ir.AddPtr, w.address(s, t, 0), int64(i)*s.size))
		}
		for _, a := range field {
			it.values[a.Value] = x
		}
	}
}
