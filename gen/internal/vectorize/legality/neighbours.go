package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// indexRow is indices that differ only by constants, and are checked against one length.
type indexRow struct {
	direction facts.Direction
	length    *ir.Value
}

// rowOf takes apart the check of an index that steps, and that a limit can stand for.
func (p *Analysis) rowOf(v *ir.Value) (row indexRow, offset int64, ok bool) {
	if v.Op != ir.Check || v.Fault.Kind != ir.BadIndex || p.Shapes[v.Args[1]].Step == 0 || !p.IsLimit(v.Args[0]) {
		return row, 0, false
	}
	index := facts.FormOf(v.Args[1])
	return indexRow{index.Direction(), v.Args[2]}, index.Const, true
}

// checkedRows is the offsets that every iteration checks, in order.
func (p *Analysis) checkedRows() map[indexRow][]int64 {
	rows := map[indexRow][]int64{}
	for v := range p.Values {
		if row, offset, ok := p.rowOf(v); ok && p.Unconditional(v.Block) {
			rows[row] = append(rows[row], offset)
		}
	}
	for row, offsets := range rows {
		slices.Sort(offsets)
		rows[row] = slices.Compact(offsets)
	}
	return rows
}

// neighbours reports whether every iteration checks, against the same length,
// an index that trails that of check, and one that leads it.
func (p *Analysis) neighbours(check *ir.Value) (trailed, led bool) {
	row, offset, ok := p.rowOf(check)
	if !ok {
		return false, false
	}
	near := func(other int64) bool { return uint64(max(other, offset)-min(other, offset)) < region.GreatestStep }
	offsets := p.rows[row]
	i, found := slices.BinarySearch(offsets, offset)
	lower := i > 0 && near(offsets[i-1])
	if found {
		i++
	}
	higher := i < len(offsets) && near(offsets[i])
	if p.Shapes[check.Args[1]].Step < 0 {
		return higher, lower
	}
	return lower, higher
}
