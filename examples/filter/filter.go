// Package filter selects the rows of a column, as a database does. Its kernel
// becomes a compress.
package filter

//go:generate go tool gen

// between lists the rows whose value is from lo to hi, and returns their number.
//
//lanes:kernel Between
func between(rows, column []int32, lo, hi int32) int {
	n := 0
	for i, v := range column {
		if lo <= v && v <= hi {
			rows[n] = int32(i)
			n++
		}
	}
	return n
}
