// Package other is one that the kernels import.
package other

// Loss is a constant of another package.
const Loss = 0.5

// Frame has fields that no other package can name.
type Frame struct{ left, right float32 }

// NewFrame returns a frame.
func NewFrame(left, right float32) Frame { return Frame{left: left, right: right} }

// Left returns the left channel.
func (f *Frame) Left() float32 { return f.left }

var codes = [4]int32{5, 1, 6, 2}

// Code looks up a table that no other package can name.
func Code(x int32) int32 { return codes[x&3] }
