// Package scalar computes one lane of every operation that Go has no operator
// for. Its functions give the same bits on every machine, and the same bits as
// the vector methods and slice functions of the same name. Inside a kernel they
// become SIMD instructions.
package scalar

// Signed is the set of signed integer lanes.
type Signed interface {
	~int8 | ~int16 | ~int32 | ~int64
}

// Unsigned is the set of unsigned integer lanes.
type Unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Integer is the set of integer lanes.
type Integer interface{ Signed | Unsigned }

// Float is the set of floating-point lanes.
type Float interface{ ~float32 | ~float64 }

// Number is the set of all lanes.
type Number interface{ Integer | Float }
