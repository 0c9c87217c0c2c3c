// Package matmul multiplies float32 matrices, in tiles that stay in registers.
package matmul

import "github.com/lanes/lanes/vec"

//go:generate go tool gen

// A tile of the product has this shape, and the panel of b that it needs fits the first cache.
const (
	tileRows    = 6
	tileColumns = 16
	panelRows   = 256
)

// addTile adds the product of some rows of a and a panel to as many rows of c.
func addTile(c, a []float32, panel []vec.Float16, rows, columns, cStride, aStride int) {
	var sums [tileRows]vec.Float16
	for k, row := range panel {
		for r := range tileRows {
			x := a[min(r, rows-1)*aStride+k] // a short tile repeats its last row
			sums[r] = row.MulAdd(vec.BroadcastFloat16(x), sums[r])
		}
	}
	for r := range tileRows {
		switch {
		case r >= rows:
		case columns == tileColumns:
			vec.LoadFloat16(c[r*cStride:]).Add(sums[r]).Store(c[r*cStride:])
		default:
			part := c[r*cStride:][:columns]
			old, _ := vec.LoadFloat16Part(part)
			old.Add(sums[r]).StorePart(part)
		}
	}
}

// addProduct adds a times b to c. They lie row by row, and are m by k, k by n and m by n.
//
//lanes:kernel AddProduct
func addProduct(c, a, b []float32, m, n, k int) {
	var storage [panelRows]vec.Float16
	for top := 0; top < k; top += panelRows {
		panel := storage[:min(panelRows, k-top)]
		for left := 0; left < n; left += tileColumns {
			columns := min(tileColumns, n-left)
			for i := range panel {
				if row := b[(top+i)*n+left:]; columns == tileColumns {
					panel[i] = vec.LoadFloat16(row)
				} else {
					panel[i], _ = vec.LoadFloat16Part(row[:columns])
				}
			}
			for row := 0; row < m; row += tileRows {
				addTile(c[row*n+left:], a[row*k+top:], panel, min(tileRows, m-row), columns, n, k)
			}
		}
	}
}
