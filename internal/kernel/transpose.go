package kernel

import "unsafe"

// CopyTransposed stores in dst the transpose of src, which is apart from it.
//
//library:registers
func CopyTransposed[K Key](dst, src []K, rows, columns int64, registerBytes int) {
	if len(dst) == 0 {
		return
	}
	if registerBytes > 0 {
		fits := func(r arranger[K]) bool { return min(rows, columns) >= int64(r.Lanes()) }
		// A tile of more than eight rows would gain little, and waste more at the edges.
		bytes := max(min(registerBytes, 8*int(unsafe.Sizeof(dst[0]))), 16)
		if wide := inRegisters[K](bytes); bytes > 16 && fits(wide) {
			wide.Transpose(dst, src, int(rows), int(columns))
			return
		}
		if narrow := inRegisters[K](16); fits(narrow) {
			narrow.Transpose(dst, src, int(rows), int(columns))
			return
		}
	}
	for row := range rows {
		to := row
		for _, x := range src[row*columns:][:columns] {
			dst[to], to = x, to+rows
		}
	}
}

// band is the number of rows that are transposed together, whose cache lines then serve several columns.
const band = 64

// eachTile calls f with the corner of each square tile. The last ones overlap their neighbours.
func eachTile(rows, columns, side int, f func(row, column int)) {
	// A loop of its own over the bands would keep many more addresses alive.
	for top, column := 0, 0; top < rows; {
		for row, end := top, min(top+band, rows); row < end; row += side {
			f(min(row, rows-side), min(column, columns-side))
		}
		if column += side; column >= columns {
			top, column = top+band, 0
		}
	}
}

func (r register[K, V, U, M]) Transpose(dst, src []K, rows, columns int) {
	eachTile(rows, columns, r.Lanes(), func(row, column int) {
		var tile [mostRows]V
		from, to := row*columns+column, column*rows+row
		unrolled(r.Lanes(), func(i int) { tile[i], from = r.load(src[from:]), from+columns })
		r.transposeTile(&tile)
		unrolled(r.Lanes(), func(i int) {
			tile[i].Store(dst[to:])
			to += rows
		})
	})
}

func (r register[K, V, U, M]) transposeTile(tile *[mostRows]V) {
	if unsafe.Sizeof(tile[0]) == 16 {
		r.byColumns(tile, r.Lanes())
		return
	}
	// Interleaving a longer register crosses its blocks at each step, and swapping ever smaller squares does not.
	halving(r.Lanes(), func(side int) {
		unrolled(r.Lanes(), func(i int) {
			if i&side == 0 {
				tile[i], tile[i+side] = r.swapLanes(tile[i], tile[i+side], side)
			}
		})
	})
}
