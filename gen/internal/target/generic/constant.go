package generic

import (
	endian "encoding/binary"
	"fmt"
	"go/types"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/gen/internal/ir"
)

// constant is the scalar of kind k with the given bits.
func (fn *function) constant(k ir.Kind, bits uint64) expr {
	var text string
	switch n := k.Extend(bits); {
	case k == ir.Bool:
		text = strconv.FormatBool(bits != 0)
	case k.IsFloat():
		x := k.Float(bits)
		if math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && bits != 0 {
			return fn.bitcast(k, k.Unsigned(), primary("%#x", bits))
		}
		text = strconv.FormatFloat(x, 'g', -1, k.Bits())
	case k == ir.Int && n != int64(int32(n)), k == ir.Uint && bits > math.MaxUint32:
		// The source's constant must depend on the size of int, or it would not build for 32 bits.
		limit, ok := map[uint64]string{math.MaxInt64: "MaxInt", 1 << 63: "MinInt", math.MaxUint64: "MaxUint"}[bits]
		if !ok || k == ir.Uint && limit == "MinInt" {
			return call(k.String(), fn.opaque(fn.constant(k.Resize(8), bits)))
		}
		text = fn.pkg.Qualify("math", limit)
	case k.IsSigned():
		text = strconv.FormatInt(n, 10)
	case bits > math.MaxUint8:
		text = fmt.Sprintf("%#x", bits)
	default:
		text = strconv.FormatUint(bits, 10)
	}
	e := primary("%s", text)
	if k != ir.Int && k != ir.Bool {
		e = call(k.String(), e)
	}
	e.untyped = text
	return e
}

func (fn *function) zeroRef(t types.Type) expr {
	if isString(t) {
		return fn.opaque(expr{text: `""`, untyped: `""`})
	}
	return expr{text: "(" + fn.pkg.Type(t) + ")(nil)", prec: primary("").prec, untyped: "nil"}
}

// zero spells the zero value of t.
func (fn *function) zero(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Array, *types.Struct:
		return fn.pkg.Type(t) + "{}"
	case *types.Basic:
		if u.Info()&types.IsString != 0 {
			return `""`
		}
		return fn.constant(kindOf(u), 0).untyped
	}
	return "nil"
}

func kindOf(t *types.Basic) ir.Kind {
	size := int(ir.Sizes.Sizeof(t))
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return ir.Bool
	case t.Kind() == types.Float32:
		return ir.Float32
	case t.Kind() == types.Float64:
		return ir.Float64
	case t.Kind() == types.Int:
		return ir.Int
	case t.Kind() == types.Uint, t.Kind() == types.Uintptr:
		return ir.Uint
	default:
		return ir.IntegerKind(size, info&types.IsUnsigned == 0)
	}
}

// table is the variable that holds a table, which it declares on first use. The
// variable has the table's layout, so that unexported fields can be set.
func (fn *function) table(symbol *ir.Symbol) place {
	name := fn.share("var", fn.name+"Table", fn.literal(symbol.Go, symbol.Data, true))
	return place{expr: primary("%s", name), typ: symbol.Go, layout: true}
}

// literal spells the value of type t at the start of data. An array's elements need not be typed.
func (fn *function) literal(t types.Type, data []byte, typed bool) string {
	const perLine = 8
	var parts []string
	switch u := t.Underlying().(type) {
	case *types.Basic:
		var word [8]byte
		copy(word[:ir.Sizes.Sizeof(u)], data)
		return fn.constant(kindOf(u), endian.LittleEndian.Uint64(word[:])).bare().text
	case *types.Array:
		for i := range u.Len() {
			parts = append(parts, fn.literal(u.Elem(), data[i*ir.Sizes.Sizeof(u.Elem()):], false))
		}
	case *types.Struct:
		for i, offset := range ir.Sizes.Offsetsof(slices.Collect(u.Fields())) {
			parts = append(parts, fn.literal(u.Field(i).Type(), data[offset:], true))
		}
	}
	text := strings.Join(parts, ", ")
	if len(parts) > perLine {
		text = "\n"
		for line := range slices.Chunk(parts, perLine) {
			text += strings.Join(line, ", ") + ",\n"
		}
	}
	if typed {
		return fn.pkg.Layout(t) + "{" + text + "}"
	}
	return "{" + text + "}"
}
