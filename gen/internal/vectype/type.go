package vectype

import (
	"fmt"
	"go/types"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// The limits on a type's lane count.
const (
	MinLanes = 2
	MaxLanes = 64
)

// marker is the unexported method that only generated types declare.
const marker = "generatedByLanes"

// A Kind tells vectors, masks and halves apart.
type Kind uint8

// The kinds.
const (
	Vector Kind = iota
	Mask
	Half
)

// A Type is a vector, mask or half type.
type Type struct {
	Kind  Kind
	Elem  intrinsic.Elem // Uint16 for a half, and Uint8 for a mask
	Lanes int
}

// A family is the types whose names differ only in the lane count.
type family struct {
	name string
	kind Kind
	elem intrinsic.Elem
}

var families = []family{
	{"Char", Vector, intrinsic.Int8}, {"UChar", Vector, intrinsic.Uint8},
	{"Short", Vector, intrinsic.Int16}, {"UShort", Vector, intrinsic.Uint16},
	{"Int", Vector, intrinsic.Int32}, {"UInt", Vector, intrinsic.Uint32},
	{"Long", Vector, intrinsic.Int64}, {"ULong", Vector, intrinsic.Uint64},
	{"Float", Vector, intrinsic.Float32}, {"Double", Vector, intrinsic.Float64},
	{"Half", Half, intrinsic.Uint16}, {"Mask", Mask, intrinsic.Uint8},
}

// Parse returns the type with the given name, in which case does not matter.
func Parse(name string) (Type, error) {
	prefix := strings.TrimRight(name, "0123456789")
	i := slices.IndexFunc(families, func(f family) bool { return strings.EqualFold(f.name, prefix) })
	digits := name[len(prefix):]
	lanes, err := strconv.Atoi(digits)
	if i < 0 || err != nil || digits[0] == '0' || lanes < MinLanes || lanes > MaxLanes {
		var allowed []string
		for _, f := range families {
			allowed = append(allowed, f.name)
		}
		return Type{}, fmt.Errorf("bad vector type %q: want one of %s, followed by a lane count from %d to %d, as in Float6",
			name, strings.Join(allowed, ", "), MinLanes, MaxLanes)
	}
	return Type{families[i].kind, families[i].elem, lanes}, nil
}

// Of reports which generated type t is, if any. A user's type of the same name
// is not one, nor is a type that embeds one or is defined from one.
func Of(t types.Type) (Type, bool) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok {
		return Type{}, false
	}
	for m := range named.Methods() {
		if m.Name() == marker {
			parsed, err := Parse(named.Obj().Name())
			return parsed, err == nil
		}
	}
	return Type{}, false
}

// String returns the name of t, such as "Float6".
func (t Type) String() string {
	i := slices.IndexFunc(families, func(f family) bool { return f.kind == t.Kind && f.elem == t.Elem })
	return families[i].name + strconv.Itoa(t.Lanes)
}

// Split returns the types of the fields Lo and Hi of a vector or half of more
// than four lanes. Lo has the largest power of two below the lane count, unless
// that would leave Hi one lane; then Lo has the larger half.
func (t Type) Split() (lo, hi Type) {
	n := 1 << (bits.Len(uint(t.Lanes-1)) - 1)
	if t.Lanes-n == 1 {
		n = (t.Lanes + 1) / 2
	}
	return t.withLanes(n), t.withLanes(t.Lanes - n)
}

// Selector returns the fields that lead to lane i of a vector or half, such as "Hi.Y".
func (t Type) Selector(i int) string {
	if t.Lanes <= 4 {
		return "XYZW"[i : i+1]
	}
	lo, hi := t.Split()
	if i < lo.Lanes {
		return "Lo." + lo.Selector(i)
	}
	return "Hi." + hi.Selector(i-lo.Lanes)
}

func (t Type) withLanes(n int) Type { return Type{t.Kind, t.Elem, n} }
func (t Type) mask() Type           { return Type{Mask, intrinsic.Uint8, t.Lanes} }
func (t Type) half() Type           { return Type{Half, intrinsic.Uint16, t.Lanes} }
func (t Type) twin() Type           { return Type{Vector, t.Elem.Unsigned(), t.Lanes} }
func (t Type) size() int            { return t.Lanes * t.Elem.Size() }
