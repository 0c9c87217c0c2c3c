package vectype

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// conversions returns the methods that give r's lanes or bits another type.
func (r *ref) conversions() []method {
	methods := []method{r.bitCast("ToBits", r.Twin())}
	for _, e := range intrinsic.Numbers.Elems() {
		title := strings.ToUpper(e.String()[:1]) + e.String()[1:]
		if to := r.vector(e, r.Lanes); to != nil {
			methods = append(methods, r.convert("ConvertTo"+title, to))
			if saturate := row("Saturate"); saturate.Types.Has(r.Elem) && saturate.Types.Has(e) {
				m := r.conversion("SaturateTo"+title, saturate, fmt.Sprintf("scalar.Saturate[%v]", e), to)
				m.Doc = fmt.Sprintf("%s converts each lane to %v, clamped to its range.", m.Name, e)
				methods = append(methods, m)
			}
			if e != r.Elem && e.Unsigned() == r.Elem {
				methods = append(methods, r.bitCast("BitsTo"+title, to))
			}
		}
		reshapes := row("Reshape").Types
		if reshapes.Has(r.Elem) && reshapes.Has(e) && e != r.Elem && r.size()%e.Size() == 0 {
			if to := r.vector(e, r.size()/e.Size()); to != nil {
				methods = append(methods, r.reshape("ReshapeTo"+title+"s", to))
			}
		}
	}
	if r.Elem == intrinsic.Float32 {
		m := r.conversion("ConvertToHalf", row("Float32ToFloat16"), "scalar.Float32ToFloat16", r.pkg.find(r.half()))
		m.Doc = "ConvertToHalf rounds each lane to the nearest binary16 value, with ties to even."
		methods = append(methods, m)
	}
	return methods
}

// fromHalf returns the conversion of a half type.
func (r *ref) fromHalf() method {
	m := r.conversion("ConvertToFloat32", row("Float16ToFloat32"), "scalar.Float16ToFloat32", r.vector(intrinsic.Float32, r.Lanes))
	m.Doc = "ConvertToFloat32 returns the value of each lane, which is exact."
	return m
}

func (r *ref) convert(name string, to *ref) method {
	op, function, how := row("Convert"), to.Elem.String(), "wrapping as Go does"
	switch {
	case to.Type == r.Type:
		return method{Doc: name + " returns a.", Name: name, Result: r.String(), Body: "return a"}
	case to.Elem.IsFloat():
		how = "rounding to nearest"
	case r.Elem.IsFloat():
		function, how = fmt.Sprintf("scalar.Convert[%v]", to.Elem), "truncating and saturating; NaN gives 0"
		op.Cost = row("Saturate").Cost * 2 // the range is tested first
	}
	m := r.conversion(name, op, function, to)
	m.Doc = fmt.Sprintf("%s converts each lane to %v, %s.", name, to.Elem, how)
	return m
}

// conversion returns a method, without its Doc, that calls function on each lane.
func (r *ref) conversion(name string, op intrinsic.Record, function string, to *ref) method {
	return method{Name: name, Result: to.String(), Body: r.body(mapping{
		op: op, function: op.Name, operands: []operand{{name: "a"}}, result: to,
		expr: func(args ...string) string { return function + "(" + args[0] + ")" },
	})}
}

// bitCast returns a method that reads r's bits as a type of the same shape.
func (r *ref) bitCast(name string, to *ref) method {
	m := method{Doc: fmt.Sprintf("%s returns the bits of each lane as a %v.", name, to.Elem), Name: name, Result: to.String()}
	if !r.Small() {
		m.Body = fmt.Sprintf("return *(*%v)(unsafe.Pointer(&a))", to)
		return m
	}
	// Taking the address would force a small vector out of its registers.
	function := to.Elem.String()
	switch width := 8 * r.Elem.Size(); {
	case r.Elem.IsFloat():
		function = fmt.Sprintf("math.Float%dbits", width)
	case to.Elem.IsFloat():
		function = fmt.Sprintf("math.Float%dfrombits", width)
	}
	m.Body = "return " + to.Literal(r.Each(function+"(a.%[2]s)"))
	return m
}

func (r *ref) reshape(name string, to *ref) method {
	return method{
		Doc:  fmt.Sprintf("%s returns the bytes of a as %v lanes, in little-endian order.", name, to.Elem),
		Name: name, Result: to.String(),
		Body: fmt.Sprintf("var r %v\nlaneops.Reshape(%s, %s)\nreturn r", to, to.Slice("r"), r.Slice("a")),
	}
}
