package parallel

import (
	"cmp"
	"math"
	"slices"
	"unsafe"
)

// Rows are the elements of a slice that a loop reads slices from, such as the rows of a matrix.
type Rows struct {
	Base        unsafe.Pointer
	Count, Size int64
	Index       Bound // of those that the loop uses
}

func field[T any](r Rows, row, offset int64) T { return *(*T)(unsafe.Add(r.Base, row*r.Size+offset)) }

// exist reports whether the rows can be read.
func (p *Probe) exist(r Rows) bool {
	p.mayPanic = p.mayPanic || r.Index.Least() < 0 || r.Index.Greatest() >= r.Count
	return !p.mayPanic
}

// Lengths bounds the integer that lies at an offset in each row.
func (p *Probe) Lengths(r Rows, offset int64) Bound {
	if !p.exist(r) {
		return Unknown()
	}
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for row, last := r.Index.Least(), r.Index.Greatest(); row <= last; row++ {
		n := field[int64](r, row, offset)
		least, greatest = min(least, n), max(greatest, n)
	}
	return Between(least, greatest)
}

// A Reach is what a loop touches through the slice that lies at Offset in each row. That is
// the bytes Within its start or, if Element is not 0, its elements of that size.
type Reach struct {
	Offset, Element int64
	Within          Bound
	Writes          bool
}

// A stretch is the bytes from first up to end.
type stretch struct {
	first, end    int64
	turn          int64 // that touches them, or anyTurn
	writes, inRow bool
}

const anyTurn = -1

// Follow notes an access through the rows.
func (p *Probe) Follow(r Rows, reach Reach) {
	if p.mayPanic = p.mayPanic || reach.Element == 0 && !reach.Within.isKnown(); !p.exist(r) {
		return
	}
	add := func(row, turn int64) {
		start := int64(field[uintptr](r, row, reach.Offset))
		s := stretch{start + reach.Within.Least(), start + reach.Within.Greatest() + 1, turn, reach.Writes, true}
		if reach.Element != 0 {
			s.first, s.end = start, start+reach.Element*field[int64](r, row, reach.Offset+8)
		}
		if s.first < s.end {
			p.stretches = append(p.stretches, s)
		}
	}
	if index := r.Index; index.low == index.high && index.low.slope != 0 {
		for turn := range index.last + 1 {
			add(index.low.at(turn), turn)
		}
		return
	}
	for row, last := r.Index.Least(), r.Index.Greatest(); row <= last; row++ {
		add(row, anyTurn)
	}
}

// rowsMeet reports whether a row lies in a run of overlapping stretches that is written, and belongs to no one iteration.
func (p *Probe) rowsMeet() bool {
	if p.stretches == nil {
		return false
	}
	all := p.stretches
	for _, a := range p.accesses {
		all = append(all, stretch{a.first, a.end, anyTurn, a.writes, false})
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Compare(a.first, b.first) })
	run := stretch{end: math.MinInt64}
	for _, s := range all {
		if s.first >= run.end {
			run = s
		}
		if run.turn != s.turn {
			run.turn = anyTurn
		}
		run.end, run.writes, run.inRow = max(run.end, s.end), run.writes || s.writes, run.inRow || s.inRow
		if run.writes && run.inRow && run.turn == anyTurn {
			return true
		}
	}
	return false
}

// Glance returns the int at an offset in the middle one of some elements, or 0 if there are none. It serves to estimate work.
func Glance(base unsafe.Pointer, count, size, offset int) int {
	if base == nil || count == 0 {
		return 0
	}
	return *(*int)(unsafe.Add(base, count/2*size+offset))
}
