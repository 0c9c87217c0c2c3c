// Package shapes has types that the package with the kernels cannot name.
package shapes

type length int32

type size struct{ w, h length }

// Box hides its fields.
type Box struct {
	id   uint8
	size size
}

// Margin is a variable of another package.
var Margin int32 = 2

var bonus = [2]size{{1, 2}, {3, 4}}

// Area reads unexported fields and an unexported table.
func (b *Box) Area() int32 { return int32(b.size.w*b.size.h + bonus[b.id&1].h) }

// Grow writes an unexported field.
func (b *Box) Grow(by int32) { b.size.w += length(by) }
