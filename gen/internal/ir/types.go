package ir

import (
	"fmt"
	"math"
)

// Kind is the type of one lane.
type Kind uint8

// The kinds. A Bool vector is a mask.
const (
	Void Kind = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Float32
	Float64
	Ptr  // flat code only: an address
	Int  // portable code only
	Uint // portable code only
	Ref  // portable code only: a slice, string or pointer of type [Value.Go]
)

var kinds = [...]struct {
	name string
	size int
}{
	Void: {"void", 0}, Bool: {"bool", 1},
	Int8: {"int8", 1}, Int16: {"int16", 2}, Int32: {"int32", 4}, Int64: {"int64", 8},
	Uint8: {"uint8", 1}, Uint16: {"uint16", 2}, Uint32: {"uint32", 4}, Uint64: {"uint64", 8},
	Float32: {"float32", 4}, Float64: {"float64", 8},
	Ptr: {"ptr", 8}, Int: {"int", 8}, Uint: {"uint", 8}, Ref: {"ref", 8},
}

// String is the name of the kind, which is Go's where Go has one.
func (k Kind) String() string { return kinds[k].name }

// Size is the size of a lane in bytes, on a 64-bit target.
func (k Kind) Size() int { return kinds[k].size }

// Bits is the size of a lane in bits.
func (k Kind) Bits() int { return 8 * k.Size() }

// IsSigned reports whether k is a signed integer.
func (k Kind) IsSigned() bool { return Int8 <= k && k <= Int64 || k == Int }

// IsUnsigned reports whether k is an unsigned integer.
func (k Kind) IsUnsigned() bool { return Uint8 <= k && k <= Uint64 || k == Uint }

// IsInteger reports whether k is a signed or unsigned integer.
func (k Kind) IsInteger() bool { return k.IsSigned() || k.IsUnsigned() }

// IsFloat reports whether k is Float32 or Float64.
func (k Kind) IsFloat() bool { return k == Float32 || k == Float64 }

// IntegerKind is the integer kind of the given size in bytes.
func IntegerKind(size int, signed bool) Kind {
	k := Uint8
	if signed {
		k = Int8
	}
	for k.Size() < size {
		k++
	}
	return k
}

// Signed is the signed integer kind of k's size.
func (k Kind) Signed() Kind {
	if k == Int || k == Uint {
		return Int
	}
	return IntegerKind(k.Size(), true)
}

// Unsigned is the unsigned integer kind of k's size.
func (k Kind) Unsigned() Kind {
	if k == Int || k == Uint {
		return Uint
	}
	return IntegerKind(k.Size(), false)
}

// Resize is the integer kind with k's signedness and the given size in bytes.
func (k Kind) Resize(size int) Kind { return IntegerKind(size, k.IsSigned()) }

// Wrap keeps the bits of x that a lane holds. Constants are stored this way.
func (k Kind) Wrap(x uint64) uint64 {
	if k == Bool {
		return x & 1
	}
	return x & (math.MaxUint64 >> (64 - k.Bits()))
}

// Extend reads the bits of an integer lane as a number. A Uint64 may come out negative.
func (k Kind) Extend(bits uint64) int64 {
	if !k.IsSigned() {
		return int64(bits)
	}
	shift := 64 - k.Bits()
	return int64(bits<<shift) >> shift
}

// Min is the least value of an integer kind.
func (k Kind) Min() int64 {
	if k.IsSigned() {
		return -1 << (k.Bits() - 1)
	}
	return 0
}

// Max is the greatest value of an integer kind.
func (k Kind) Max() uint64 { return k.Wrap(^uint64(k.Min())) }

// Float reads the bits of a float lane as a number.
func (k Kind) Float(bits uint64) float64 {
	if k == Float32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FloatBits rounds x to a float lane, and returns its bits.
func (k Kind) FloatBits(x float64) uint64 {
	if k == Float32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// Scalar is the type of one value of kind k.
func (k Kind) Scalar() Type { return Type{Kind: k} }

// Vector is the type of the given number of lanes of kind k.
func (k Kind) Vector(lanes int) Type { return Type{k, lanes} }

// Type is a scalar or a vector. A vector of one lane is not a scalar: it lives
// in a vector register.
type Type struct {
	Kind  Kind
	Lanes int // 0 for a scalar
}

// IsVector reports whether t is a vector or a mask.
func (t Type) IsVector() bool { return t.Lanes > 0 }

// IsMask reports whether t is a vector of Bools.
func (t Type) IsMask() bool { return t.IsVector() && t.Kind == Bool }

// Len is the number of lanes, which is 1 for a scalar.
func (t Type) Len() int { return max(t.Lanes, 1) }

// Size is the size in bytes.
func (t Type) Size() int { return t.Len() * t.Kind.Size() }

// With is t with lanes of kind k.
func (t Type) With(k Kind) Type { return Type{k, t.Lanes} }

func (t Type) String() string {
	if t.IsVector() {
		return fmt.Sprintf("%sx%d", t.Kind, t.Lanes)
	}
	return t.Kind.String()
}
