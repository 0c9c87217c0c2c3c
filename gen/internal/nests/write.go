package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// writer builds a nest anew, in the order of its schedule and without its checks.
type writer struct {
	*schedule
	b           *ir.Builder
	counts      turns
	jammedRows  int
	passColumns int64       // the most that a pass of vector code takes from jammed rows
	headers     []*ir.Block // of the new loops over columns
}

// write puts the new nest beside the old, which runs if a test fails. It returns the headers of the loops for the lanes.
func (s *schedule) write(jammedRows, passColumns int) []*ir.Block {
	old := s.levels[0]
	entry := old.Preheader().SplitEdge(old.Header)
	fallback := entry.SplitEdge(old.Header)
	entry.Unlink(fallback)
	b := &ir.Builder{Block: entry, Pos: old.Header.Pos}
	w := &writer{schedule: s, b: b, jammedRows: jammedRows, passColumns: int64(passColumns)}
	for i, l := range s.levels {
		w.counts[i] = l.count.build(b)
	}
	for _, test := range []func() *ir.Value{w.pays, w.suits, w.isSafe} {
		passed := b.NewBlock()
		b.Branch(test(), passed, fallback)
		b.Block = passed
	}
	w.outerLoops(0, turns{})
	after := old.Latch().Succs[1]
	for _, phi := range after.Phis() {
		phi.Args = append(phi.Args, phi.Incoming(old.Latch()))
	}
	b.Jump(after)
	return w.headers
}

// loop builds a loop in the name of a level, which runs at least once, and returns its header.
func (w *writer) loop(level int, from, to, step *ir.Value, body func(turn *ir.Value)) *ir.Block {
	b := w.b
	turn := b.NewVar(from)
	b.Pos = w.levels[level].Header.Pos
	return b.Repeat(func() *ir.Value {
		now := b.Get(turn)
		body(now)
		b.Set(turn, b.Op(ir.Add, now, step))
		return b.Op(ir.Less, b.Get(turn), to)
	})
}

// span is some turns of the loop over terms.
type span struct{ from, to *ir.Value }

// outerLoops builds the loops from a level on that have no part in the schedule, and then the rest.
func (w *writer) outerLoops(level int, at turns) {
	b := w.b
	switch {
	case level == w.columns || level == w.rows || level == w.terms:
		w.outerLoops(level+1, at)
	case level < len(w.levels):
		w.loop(level, b.Int64(0), w.counts[level], b.Int64(1), func(turn *ir.Value) {
			at[level] = turn
			w.outerLoops(level+1, at)
		})
	case w.terms == none:
		w.rowLoops(at, span{})
	case len(w.carried) > 0:
		w.rowLoops(at, span{b.Int64(0), w.counts[w.terms]})
	default:
		tile := w.tile()
		w.loop(w.terms, b.Int64(0), w.counts[w.terms], tile, func(first *ir.Value) {
			w.rowLoops(at, span{first, b.Op(ir.Min, b.Op(ir.Add, first, tile), w.counts[w.terms])})
		})
	}
}

// How many terms are added to an element before it goes back to memory. Each may come from a row of its own.
// Few such rows can be prefetched at once, but jammed rows share them, and those of a tile stay in a cache.
const streamedTile, cachedTile = 8, 64

func (w *writer) tile() *ir.Value {
	b := w.b
	switch {
	case !w.readsRows():
		return b.Int64(cachedTile)
	case !w.jams:
		return b.Int64(streamedTile)
	}
	return b.Op(ir.Select, w.atLeast(w.counts[w.rows], int64(w.jammedRows)), b.Int64(cachedTile), b.Int64(streamedTile))
}

func (w *writer) rowLoops(at turns, terms span) {
	b := w.b
	if w.rows == none {
		w.columnLoop([]turns{at}, terms)
		return
	}
	blocks := func(from, to *ir.Value, height int) {
		b.If(b.Op(ir.Less, from, to), func() {
			w.loop(w.rows, from, to, b.Int64(int64(height)), func(first *ir.Value) {
				rows := slices.Repeat([]turns{at}, height)
				for i := range rows {
					rows[i][w.rows] = b.OpInt(ir.Add, first, int64(i))
				}
				w.columnLoop(rows, terms)
			})
		})
	}
	jammed := b.Int64(0)
	if w.jams {
		jammed = w.rowsToJam()
		blocks(b.Int64(0), jammed, w.jammedRows)
	}
	blocks(jammed, w.counts[w.rows], 1)
}

func (w *writer) columnLoop(rows []turns, terms span) {
	b := w.b
	w.headers = append(w.headers, w.loop(w.columns, b.Int64(0), w.counts[w.columns], b.Int64(1), func(column *ir.Value) {
		elements := terse.Map(rows, func(at turns) *element {
			at[w.columns] = column
			return &element{w, at, map[*ir.Value]*ir.Value{}}
		})
		if w.terms != none {
			w.termLoop(elements, terms)
		}
		results := terse.Map(elements, func(e *element) *ir.Value { return e.value(w.store.Args[1]) })
		b.Pos = w.store.Pos
		for i, e := range elements {
			b.Op(ir.Store, e.address(w.store), results[i])
		}
	}))
}

// termLoop builds the innermost loop, after which each element knows the values of its last turn.
func (w *writer) termLoop(elements []*element, terms span) {
	// register holds a Phi of the source, or what a Load would find that the turn before has stored.
	type register struct {
		*element
		variable    *ir.Var
		value, next *ir.Value
	}
	b := w.b
	var registers []register
	for _, e := range elements {
		for _, phi := range w.carried {
			registers = append(registers, register{e, b.NewVar(e.value(phi.Args[0])), phi, phi.Args[1]})
		}
		for _, a := range w.loads {
			if len(w.carried) == 0 && a.root == w.store.root {
				registers = append(registers, register{e, b.NewVar(e.value(a.Value)), a.Value, w.store.Args[1]})
			}
		}
	}
	w.loop(w.terms, terms.from, terms.to, b.Int64(1), func(turn *ir.Value) {
		for _, e := range elements {
			e.at[w.terms] = turn
		}
		for _, r := range registers {
			r.copies[r.value] = b.Get(r.variable)
		}
		for _, r := range registers {
			b.Set(r.variable, r.element.value(r.next))
		}
	}).Brief = len(w.carried) == 0
}

// element builds the values that go into one element of the store's array, as they are asked for.
type element struct {
	*writer
	at     turns
	copies map[*ir.Value]*ir.Value
}

func (e *element) value(v *ir.Value) *ir.Value {
	if !e.holds(v) {
		return v
	}
	if e.copies[v] == nil {
		e.copies[v] = e.copy(v)
	}
	return e.copies[v]
}

func (e *element) copy(v *ir.Value) *ir.Value {
	b := e.b
	switch {
	case e.joins[v] != nil:
		return e.value(e.joins[v])
	case v.Op == ir.Phi:
		return b.Convert(v.Kind(), e.form(v).build(b, e.at))
	case v.Op == ir.Load:
		a := e.loads[slices.IndexFunc(e.loads, func(a *access) bool { return a.Value == v })]
		b.Pos = v.Pos
		return b.Emit(ir.Load, v.Type, ir.Aux{ReadOnly: v.ReadOnly || e.isGuarded(a)}, e.address(a))
	}
	args := terse.Map(v.Args, e.value)
	b.Pos = v.Pos
	return b.Emit(v.Op, v.Type, v.Aux, args...)
}

func (e *element) address(a *access) *ir.Value {
	return e.b.Op(ir.AddPtr, a.root, a.offset.build(e.b, e.at))
}

// isGuarded reports whether a load may count as read-only, so that vector code does not test it again. The guard
// shows that only for this nest. No pass moves a load out past the guard, unless its memory is always readable.
func (w *writer) isGuarded(a *access) bool {
	firstByte := facts.Access{Form: facts.Form{Root: a.root}, Size: 1}
	return a.root != w.store.root && w.mayOverlap(a) && !firstByte.AlwaysReadable()
}
