package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
)

// none stands for a level that a nest does not have.
const none = -1

const (
	// rowReach is how many rows from its store a load of the same array may be.
	rowReach = 4
	// leastConstantColumns keeps out the loops over columns that would be unrolled.
	leastConstantColumns = 17
)

// jammedRows is how many rows share each load. It leaves registers for two vectors of each.
func jammedRows(traits target.Traits) int { return terse.If(traits.VectorRegisters < 32, 3, 4) }

// schedule is a new order for the loops of a nest. The store fills an array, so each level goes
// along its columns, or down its rows, or stays in one place. No element depends on another column, so
// the loop over columns may move anywhere. So may that over rows, if none depends on another row.
type schedule struct {
	*nest
	columns, rows int
	// terms is the level that runs innermost, while an element stays in a register.
	terms int
	// jams says that several rows run side by side.
	jams bool
	// inputs is the loads that must be apart from the store. The others read the store's own column.
	inputs []*access
}

// arrange finds a better order for a nest, or returns nil.
func arrange(n *nest) *schedule {
	if n == nil {
		return nil
	}
	s := &schedule{nest: n, columns: none, rows: none, terms: none}
	if !s.findRoles() || !s.sortLoads() {
		return nil
	}
	s.jams = s.rows != none && s.terms != none && len(s.carried) <= 1 && slices.ContainsFunc(s.inputs, func(a *access) bool {
		return a.offset.strides[s.rows].is(0) && !a.offset.strides[s.columns].is(0) && !a.offset.strides[s.terms].is(0)
	})
	if s.isInOrder() && !s.jams {
		return nil
	}
	return s
}

// isInOrder reports whether the source has the right loops innermost.
func (s *schedule) isInOrder() bool {
	if s.terms == none {
		return s.columns == s.innermost()
	}
	return s.terms == s.innermost() && s.columns == s.terms-1
}

// mayJam reports whether rows run side by side for some arguments, if a pass takes so many columns.
func (s *schedule) mayJam(passColumns int) bool {
	if !s.jams {
		return false
	}
	bytes, isConst := s.store.offset.strides[s.rows].number()
	return !isConst || max(bytes, -bytes) >= int64(passColumns)*s.store.size
}

func (s *schedule) findRoles() bool {
	for i := range s.levels {
		stride := s.store.offset.strides[i]
		bytes, isConst := stride.number()
		switch {
		case stride.is(0):
			s.terms = i
		case i > s.store.level:
			return false
		case stride.is(s.store.size) && s.columns == none:
			s.columns = i
		case s.rows != none, isConst && max(bytes, -bytes) < leastColumns*s.store.size:
			return false
		default:
			s.rows = i
		}
	}
	if s.columns == none {
		return false
	}
	count, isConst := s.levels[s.columns].count.number()
	return !isConst || count >= leastConstantColumns
}

// sortLoads finds the inputs, and reports whether each load allows the new order and suits vector code.
func (s *schedule) sortLoads() bool {
	for _, a := range s.loads {
		if stride := a.offset.strides[s.columns]; !stride.is(0) && !stride.is(a.size) {
			return false
		}
		if a.root != s.store.root {
			s.inputs = append(s.inputs, a)
			continue
		}
		gap := a.offset.plus(s.store.offset, -1)
		if a.level < s.store.level || a.Type != s.store.Args[1].Type || !gap.isInvariant() || !gap.base.is(0) && !s.isOtherRow(gap.base) {
			return false
		}
	}
	return true
}

// isOtherRow reports whether a gap is some whole rows, in a nest whose rows will stay in order.
func (s *schedule) isOtherRow(gap polynomial) bool {
	for rows := int64(-rowReach); s.rows != none && s.terms == none && rows <= rowReach; rows++ {
		if gap.equals(s.store.offset.strides[s.rows].times(constant(rows))) {
			return true
		}
	}
	return false
}

// mayOverlap reports whether only run time can tell an input from the store.
func (s *schedule) mayOverlap(input *access) bool {
	return !input.ReadOnly && !facts.DistinctRoots(input.root, s.store.root)
}

// readsRows reports whether each term comes from another row of some input.
func (s *schedule) readsRows() bool {
	return slices.ContainsFunc(s.inputs, func(a *access) bool {
		stride := a.offset.strides[s.terms]
		return !a.offset.strides[s.columns].is(0) && !stride.is(0) && !stride.is(a.size) && !stride.is(-a.size)
	})
}
