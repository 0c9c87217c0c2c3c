// Package other has what a kernel's own package cannot name.
package other

var squares = [8]uint16{0, 1, 4, 9, 16, 25, 36, 49}

// Gain is exported, so anything may change it.
var Gain float32 = 3

func Square(i int) uint16 { return squares[i&7] }

type pair struct{ lo, hi int32 }

type Range struct{ ends pair }

func (r Range) Width() int32 { return r.ends.hi - r.ends.lo }

func Twice[T ~int32 | ~float32](x T) T { return x + x }
