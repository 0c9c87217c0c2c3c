package nests

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// sideOf is the side of the squares in which an access is transposed, for so many lanes.
func sideOf(a *access, lanes int) int { return min(blockBytes/int(a.size), lanes) }

// loadTransposed loads a side of adjacent elements for each lane, and returns a vector of the first of each, of the second, and so on.
func (it *iteration) loadTransposed(a *access) []*ir.Value {
	side := sideOf(a, it.lanes)
	rows := make([]*ir.Value, side)
	for i := range rows {
		var parts []*ir.Value
		for lane := i; lane < it.lanes; lane += side {
			parts = append(parts, it.read(a, lane, side))
		}
		rows[i] = it.b.Concat(parts...)
	}
	return transposeSquares(it.b, rows)
}

// storeTransposed is the inverse of loadTransposed.
func (it *iteration) storeTransposed(a *access, vectors []*ir.Value) {
	side := len(vectors)
	it.b.Pos = a.Pos
	for i, row := range transposeSquares(it.b, vectors) {
		for first := 0; first < it.lanes; first += side {
			it.b.Op(ir.Store, it.address(a, first+i), it.b.Slice(row, first, first+side))
		}
	}
}

// transposeSquares transposes each of the squares that some vectors form, side by
// side. Interleaving the first half of the rows with the second, often enough, does that.
func transposeSquares(b *ir.Builder, rows []*ir.Value) []*ir.Value {
	side, lanes := len(rows), rows[0].Type.Lanes
	for range terse.Log2(side) {
		mixed := make([]*ir.Value, side)
		for i := range mixed {
			mixed[i] = b.Shuffle(lanes, func(lane int) int {
				return lane%2*lanes + lane/side*side + i%2*side/2 + lane%side/2
			}, rows[i/2], rows[i/2+side/2])
		}
		rows = mixed
	}
	return rows
}
