package intrinsic

import "slices"

// An Elem is the type of a lane.
type Elem uint8

// The element types.
const (
	Int8 Elem = iota
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
)

var elems = [...]struct {
	name string
	size int
}{
	{"int8", 1}, {"uint8", 1}, {"int16", 2}, {"uint16", 2}, {"int32", 4}, {"uint32", 4},
	{"int64", 8}, {"uint64", 8}, {"float32", 4}, {"float64", 8},
}

// String returns Go's name for e.
func (e Elem) String() string { return elems[e].name }

// Size returns the size of e in bytes.
func (e Elem) Size() int { return elems[e].size }

// IsFloat reports whether e is float32 or float64.
func (e Elem) IsFloat() bool { return Floats.Has(e) }

// IsSigned reports whether e is a signed integer.
func (e Elem) IsSigned() bool { return Signed.Has(e) }

// Unsigned returns the unsigned integer of e's size.
func (e Elem) Unsigned() Elem {
	unsigned := Unsigned.Elems()
	return unsigned[slices.IndexFunc(unsigned, func(u Elem) bool { return u.Size() == e.Size() })]
}

// Types is a set of element types.
type Types uint16

// The sets that the table uses.
const (
	Signed   Types = 1<<Int8 | 1<<Int16 | 1<<Int32 | 1<<Int64
	Unsigned Types = 1<<Uint8 | 1<<Uint16 | 1<<Uint32 | 1<<Uint64
	Floats   Types = 1<<Float32 | 1<<Float64
	Bytes    Types = 1<<Int8 | 1<<Uint8

	SmallIntegers = Bytes | 1<<Int16 | 1<<Uint16
	Integers      = Signed | Unsigned
	Numbers       = Integers | Floats
)

// Has reports whether e is in t.
func (t Types) Has(e Elem) bool { return t>>e&1 != 0 }

// Elems returns the members of t, in the order of the constants.
func (t Types) Elems() []Elem {
	var members []Elem
	for e := range Elem(len(elems)) {
		if t.Has(e) {
			members = append(members, e)
		}
	}
	return members
}
