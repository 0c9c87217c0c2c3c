package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// mostPhases allows for a loop that prepares a row, one that adds the terms, and one that finishes the row.
const mostPhases = 3

// phases is a loop over the rows of an array that holds several loops, which all go along the same row. It
// is distributed over them, so that the one that adds terms can be tiled. The tests of all come before the first runs.
type phases []*schedule

// asPhases describes such a loop, or returns nil.
func asPhases(outer *ir.Loop, dom *ir.Dominators, traits target.Traits) (p phases) {
	if len(outer.Children) < 2 || len(outer.Children) > mostPhases {
		return nil
	}
	for _, inner := range outer.Children {
		n := recogniseWithin(outer, inner, dom)
		if n == nil || n.mark != nil || outer.Header.Func.Escaping(inner.Blocks) != nil {
			return nil
		}
		s := &schedule{filling: asFilling(n), height: 1}
		if s.filling == nil || s.rows != 0 || s.mirror != nil || !s.tiles(traits) && !s.sweeps() || p != nil && !s.fillsAlike(p[0].filling) {
			return nil
		}
		p = append(p, s)
	}
	if !slices.ContainsFunc(p, (*schedule).isTiled) {
		return nil
	}
	return p
}

func (s *schedule) isTiled() bool { return s.method == Tiled }

// sweeps reports whether a phase only goes along each row, which the vectoriser can do as it stands.
func (s *schedule) sweeps() bool {
	s.method = Interchanged
	return len(s.levels) == 2 && s.terms == none && s.above == 0 && s.below == 0 && !s.gathersAlong(s.columns)
}

// fillsAlike reports whether two nests store to the same elements of each row. Each then keeps its inputs from the other's stores too.
func (f *filling) fillsAlike(other *filling) bool {
	own, theirs, store := f.levels[f.columns], other.levels[other.columns], *f.store
	if f.columns != other.columns {
		store = *store.reflected(f.columns, other.columns, 0)
	}
	return store.coincides(other.store) && store.size == other.store.size &&
		own.count.equals(theirs.count) && own.divisor.equals(theirs.divisor) && own.slope == theirs.slope
}

func (p phases) change() Change { return p[slices.IndexFunc(p, (*schedule).isTiled)].change() }

func (p phases) beats(plain decisions) bool { return p[0].keepsLanes(plain) }

func (p phases) write(scratch *ir.Symbol) (last, columns *ir.Block) {
	first := newGuard(p[0].nest)
	var writers []*writer
	for _, s := range p {
		w := &writer{schedule: s, guard: first.sibling(s.nest), memory: scratch}
		if writers = append(writers, w); s.isTiled() {
			w.requireSize()
		}
		w.establishAll()
		w.requireApart()
	}
	for _, w := range writers {
		w.outerLoops(0, turns{})
	}
	first.leave()
	return writers[len(writers)-1].last, nil
}
