package vectype

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// conversions returns the methods that give r's lanes or bits another type.
func (r *ref) conversions() []method {
	methods := []method{r.bitCast("ToBits", r.Twin())}
	saturate, reshape := row("Saturate"), row("Reshape")
	for _, e := range intrinsic.Numbers.Elems() {
		title := strings.ToUpper(e.String()[:1]) + e.String()[1:]
		if to := r.vector(e, r.Lanes); to != nil {
			methods = append(methods, r.convert("ConvertTo"+title, to))
			if saturate.Types.Has(r.Elem) && saturate.Types.Has(e) {
				methods = append(methods, r.saturate(to).named("SaturateTo"+title, fmt.Sprintf("converts each lane to %v, clamped to its range.", e)))
			}
			if e != r.Elem && e.Unsigned() == r.Elem {
				methods = append(methods, r.bitCast("BitsTo"+title, to))
			}
		}
		if reshape.Types.Has(r.Elem) && reshape.Types.Has(e) && e != r.Elem && r.size()%e.Size() == 0 {
			if to := r.vector(e, r.size()/e.Size()); to != nil {
				methods = append(methods, r.reshape("ReshapeTo"+title+"s", to))
			}
		}
	}
	if narrow := row("Float32ToFloat16"); narrow.Types.Has(r.Elem) {
		methods = append(methods, r.conversion(narrow, "scalar."+narrow.Name, r.pkg.find(r.half())).
			named("ConvertToHalf", "rounds each lane to the nearest binary16 value, with ties to even."))
	}
	return methods
}

// fromHalf returns the conversion of a half type.
func (r *ref) fromHalf() method {
	widen := row("Float16ToFloat32")
	return r.conversion(widen, "scalar."+widen.Name, r.vector(intrinsic.Float32, r.Lanes)).
		named("ConvertToFloat32", "returns the value of each lane, which is exact.")
}

func (r *ref) convert(name string, to *ref) method {
	m, how := r.plainConversion(to), "wrapping as Go does"
	switch {
	case to.Type == r.Type:
		return m.named(name, "returns a.")
	case to.Elem.IsFloat():
		how = "rounding to nearest"
	case r.Elem.IsFloat():
		m, how = r.truncation(to), "truncating and saturating; NaN gives 0"
	}
	return m.named(name, fmt.Sprintf("converts each lane to %v, %s.", to.Elem, how))
}

// plainConversion returns the result and body of a method that applies Go's conversion to each lane.
func (r *ref) plainConversion(to *ref) method {
	if to.Type == r.Type {
		return returning(r, "a")
	}
	return r.conversion(row("Convert"), to.Elem.String(), to)
}

// truncation leaves only the vectors with a lane out of range to scalar.Convert, which does not inline.
func (r *ref) truncation(to *ref) method {
	op := row("Convert")
	op.Cost += row("Saturate").Cost
	m := r.conversion(op, fmt.Sprintf("scalar.Convert[%v]", to.Elem), to)
	if r.callsSlices(op) {
		return m
	}
	below, above := "-1", fmt.Sprint("0x1p", 8*to.Elem.Size())
	if to.Elem.IsSigned() {
		above = fmt.Sprint("0x1p", 8*to.Elem.Size()-1)
		below = "-" + above
	}
	inRange := r.Each(below + " < a.%[2]s && a.%[2]s < " + above)
	m.Body = fmt.Sprintf("if %s {\n%s\n}\n%s", strings.Join(inRange, " &&\n"), r.plainConversion(to).Body, m.Body)
	return m
}

func (r *ref) saturate(to *ref) method {
	from, into := r.Elem, to.Elem
	if from == into || from.Size() < into.Size() && (into.IsSigned() || !from.IsSigned()) { // every value fits
		return r.plainConversion(to)
	}
	return r.conversion(row("Saturate"), fmt.Sprintf("scalar.Saturate[%v]", into), to)
}

// conversion returns the result and body of a method that calls function on each lane.
func (r *ref) conversion(op intrinsic.Record, function string, to *ref) method {
	return r.implement(mapping{
		op: op, function: op.Name, operands: []operand{{name: "a"}}, result: to,
		expr: func(args ...string) string { return function + "(" + args[0] + ")" },
	})
}

// bitCast returns a method that reads r's bits as a type of the same shape.
func (r *ref) bitCast(name string, to *ref) method {
	expr := fmt.Sprintf("*(*%v)(unsafe.Pointer(&a))", to)
	if r.Small() { // taking its address would force it out of its registers
		function := to.Elem.String()
		switch width := 8 * r.Elem.Size(); {
		case r.Elem.IsFloat():
			function = fmt.Sprintf("math.Float%dbits", width)
		case to.Elem.IsFloat():
			function = fmt.Sprintf("math.Float%dfrombits", width)
		}
		expr = to.Literal(r.Each(function + "(a.%[2]s)"))
	}
	return returning(to, expr).named(name, fmt.Sprintf("reads the bits of each lane as %v.", to.Elem))
}

func (r *ref) reshape(name string, to *ref) method {
	// The pointer is to the type with the smaller lanes, so it is aligned.
	cast := fmt.Sprintf("*(*%v)(unsafe.Pointer(&r)) = a", r)
	if to.Lanes > r.Lanes {
		cast = fmt.Sprintf("r = *(*%v)(unsafe.Pointer(&a))", to)
	}
	return method{
		Result: fmt.Sprintf("(r %v)", to),
		Body: fmt.Sprintf("if laneops.BigEndian {\nlaneops.Reshape(%s, %s)\nreturn r\n}\n%s\nreturn r",
			to.Slice("r"), r.Slice("a"), cast),
	}.named(name, fmt.Sprintf("returns the bytes of a as %v lanes, in little-endian order.", to.Elem))
}
