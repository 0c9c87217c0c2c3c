package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// Method is a way to run a nest.
type Method uint8

// The methods. All but the first are vector code as they are built.
const (
	// Interchanged puts the loop over columns where the vectoriser can give it the lanes.
	Interchanged Method = iota
	// Tiled keeps some rows of a strip of columns in registers, and lets them share what they load.
	Tiled
	// InStrips adds the terms to one strip of columns at a time, and transposes what it loads along them.
	InStrips
	// Transposed fills some rows of a strip at a time, from blocks that it transposes.
	Transposed
	// Folded takes the sums of a strip in blocks of terms, and folds their lanes together.
	Folded
	// Scanned gives each lane a row, along which a recurrence runs.
	Scanned
	// Totalled keeps the lanes of a total over all the rows, and folds them once.
	Totalled
	// Grouped fills a vector from several short runs of the inner loop, and gathers once what long runs share.
	Grouped
	// Columnar gives each lane a column, and runs all that the outer loop does to it in the source's order.
	Columnar
)

const (
	// leastConstantColumns keeps from the vectoriser the loops over columns that would be unrolled.
	leastConstantColumns = 17
	// mostTileRows leaves a general register for the address of each row.
	mostTileRows = 6
	// mostTileCost is the instructions for a term above which its loads hardly matter.
	mostTileCost = 16
	// mostLaneCost keeps out what vector code does no better than scalar code, such as dividing 64-bit integers.
	mostLaneCost = 39
	// blockBytes is the length of the rows of a block that is transposed. Every target shuffles that many bytes cheaply.
	blockBytes = 16
)

// schedule is a new order for the loops of a nest that fills an array.
type schedule struct {
	*filling
	method        Method
	width, height int // of a strip or a tile
	// shared is the values that are the same for all rows. A tile finds them side by side, in a panel.
	shared []*ir.Value
}

// arrange finds a better order for a nest, or returns nil.
func arrange(n *nest, traits target.Traits) *schedule {
	f := asFilling(n)
	if f == nil {
		return nil
	}
	methods := []func(*schedule, target.Traits) bool{(*schedule).tiles, (*schedule).stripes, (*schedule).transposes, (*schedule).interchanges}
	for _, applies := range append(terse.If(n.mark == nil, methods, nil), (*schedule).folds) {
		if s := (&schedule{filling: f, height: 1}); applies(s, traits) {
			return s
		}
	}
	return nil
}

// isInOrder reports whether the source has the right loops innermost.
func (f *filling) isInOrder() bool {
	if f.terms == none {
		return f.columns == f.innermost()
	}
	return f.terms == f.innermost() && f.columns == f.terms-1
}

// gathers reports whether an access moves with a level, but leaps from one lane to the next.
func (f *filling) gathers(a *access, level int) bool {
	return !f.isHeader(a.Value) && a.levels().has(level) && a.leaps(f.lanes)
}

func (f *filling) gathersAlong(level int) bool {
	return slices.ContainsFunc(f.accesses, func(a *access) bool { return f.gathers(a, level) })
}

// crosses reports whether an access finds the lanes apart, and the turns of another level side by side.
func (f *filling) crosses(a *access, level int) bool { return f.gathers(a, level) && a.steps(level, 1) }

// gathersByBlocks reports whether all that is gathered along a level can be loaded in blocks.
func (f *filling) gathersByBlocks(level int) bool {
	return !slices.ContainsFunc(f.accesses, func(a *access) bool { return f.gathers(a, level) && !f.crosses(a, level) })
}

func (f *filling) hasColumns(least int) bool {
	count, isConst := f.levels[f.columns].constantCount()
	return !isConst || count >= int64(least) || f.hasTriangle()
}

func (s *schedule) interchanges(target.Traits) bool {
	s.method = Interchanged
	return !s.hasTriangle() && !s.gathersAlong(s.columns) && s.hasColumns(leastConstantColumns) && (s.terms != none || !s.isInOrder())
}

// suitsLanes reports whether the columns are independent of other rows, and all their work is worth doing in vectors.
func (f *filling) suitsLanes() bool {
	return f.above == 0 && f.below == 0 && f.hasColumns(leastColumns) && f.isLight()
}

func (n *nest) isLight() bool {
	return !slices.ContainsFunc(slices.Collect(n.levels[0].Values), func(v *ir.Value) bool {
		return !v.IsDerived() && !n.isFixed(v) && facts.Cost(v) > mostLaneCost
	})
}

// addsInTurn reports whether the loop over terms leaves nothing but its registers, and had better not have the lanes itself.
func (f *filling) addsInTurn() bool {
	isFloat := func(r register) bool { return r.value.Kind().IsFloat() }
	return f.addsTerms() && (!f.gathersAlong(f.terms) || slices.ContainsFunc(f.registers, isFloat))
}

// addsTerms reports whether the loop over terms leaves nothing but its registers.
func (f *filling) addsTerms() bool {
	ok := f.registers != nil
	f.walk(func(v *ir.Value) bool {
		if slices.ContainsFunc(f.registers, func(r register) bool { return f.resolve(r.next) == v }) {
			return false
		}
		ok = ok && (v.Op != ir.Phi && v.Op != ir.Load || !f.levelsOf(v).has(f.terms))
		return true
	}, f.store.Args[1])
	return ok && !f.hasBoolRegister()
}

func (s *schedule) tiles(traits target.Traits) bool {
	if s.method = Tiled; s.rows == none || !s.suitsLanes() || !s.addsInTurn() {
		return false
	}
	cost, size, held, gathers := 0, 1, 0, false
	s.walk(func(v *ir.Value) bool {
		moves := s.levelsOf(v)
		if !moves.has(s.columns) {
			return false
		}
		switch size = max(size, v.Type.Size()); {
		case !moves.has(s.terms):
			held++
			return false
		case !moves.has(s.rows) && v.Kind() != ir.Bool:
			s.shared = append(s.shared, v)
			return false
		case v.Op == ir.Load:
			gathers = gathers || s.accessOf(v).leaps(s.columns)
		}
		cost += facts.Cost(v)
		return true
	}, terse.Map(s.registers, func(r register) *ir.Value { return r.next })...)

	// Two vectors of each row hide the latency of a sum. Short ones need more to make up for each broadcast.
	const temporaries = 2
	vectors := terse.If(traits.VectorBytes <= blockBytes, 4, 2)
	s.width = min(vectors*traits.VectorBytes/size, 64)
	s.height = min((traits.VectorRegisters-temporaries-vectors*(len(s.shared)+held))/(vectors*len(s.registers)), mostTileRows)
	return s.shared != nil && !gathers && cost <= mostTileCost && s.height >= 2
}

func (s *schedule) stripes(target.Traits) bool {
	s.method, s.width = InStrips, leastColumns
	needed := s.gathersAlong(s.terms) || s.hasGrowingTerms()
	return needed && s.levels[s.columns].slope == 0 && s.suitsLanes() && s.addsInTurn() && s.gathersByBlocks(s.terms)
}

func (s *schedule) transposes(target.Traits) bool {
	if s.terms != none || s.hasTriangle() || !s.gathersAlong(s.rows) || !s.suitsLanes() {
		return false
	}
	if slices.ContainsFunc(s.accesses, func(a *access) bool { return s.gathers(a, s.rows) && a.steps(s.rows, -1) }) {
		s.reverse(s.rows)
	}
	s.method, s.width = Transposed, max(leastColumns, blockBytes/int(s.store.size))
	return s.gathersByBlocks(s.rows)
}

func (s *schedule) folds(traits target.Traits) bool {
	if s.method = Folded; len(s.registers) != 1 || s.hasTriangle() || !s.suitsLanes() || !s.addsTerms() {
		return false
	}
	sum, cost := s.registers[0].value, 0
	for v := range s.levels[s.terms].Values {
		cost += terse.If(v.Kind().IsFloat() || v.IsDerived(), facts.Cost(v), 0)
	}
	// The table of partial sums takes half the registers.
	s.width = traits.VectorRegisters / 2 * traits.VectorBytes / ir.ShortBlock / sum.Type.Size()
	if !s.gathersAlong(s.terms) {
		s.width = min(s.width, 2*leastColumns)
		return s.mark != nil && s.mark == sum.Args[0] && cost <= mostTileCost
	}
	s.width = min(s.width, leastColumns)
	mayReorder := sum.Op == ir.Phi && (s.mark == sum.Args[0] || s.mark == nil && s.termOf(sum) != nil && sum.Type.Size() >= 4)
	return mayReorder && cost <= mostTileCost && !slices.ContainsFunc(s.accesses, func(a *access) bool { return a.leaps(s.terms) })
}

func (s *schedule) beats(plain decisions) bool {
	switch columns := plain[s.levels[s.columns].Loop]; {
	case s.method == Scanned && columns.Verdict == plan.InLanes:
		return columns.Best().Chain != nil // Otherwise the vectoriser has a recipe for the recurrence.
	case s.method != Interchanged:
		return s.keepsLanes(plain)
	case s.isInOrder():
		// All that it gains is to lose the checks, which matters if they keep the lanes out or are made for each row.
		return s.keepsLanes(plain) && (columns.Verdict != plan.InLanes || s.hasRowPointers())
	}
	return true
}

func (s *schedule) change() Change { return s.describe(s.method, s.lanes, s.width, s.height) }

// readsRows reports whether each term comes from another row of some input.
func (f *filling) readsRows() bool {
	return slices.ContainsFunc(f.accesses, func(a *access) bool {
		return a.levels().has(f.columns) && a.leaps(f.terms) && !a.steps(f.terms, -1)
	})
}

// hasRowPointers reports whether iterations differ in a root.
func (n *nest) hasRowPointers() bool {
	return slices.ContainsFunc(n.accesses, func(a *access) bool { return a.row != nil })
}
