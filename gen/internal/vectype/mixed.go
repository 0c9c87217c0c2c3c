package vectype

import (
	"fmt"
	"strings"

	"github.com/lanes/lanes/intrinsic"
)

// mixed returns the methods on lanes, or pairs of them, whose operands or results differ in type.
func (r *ref) mixed() (methods []method) {
	add := func(name, params, result, body string) {
		if row(name).Types.Has(r.Elem) {
			m := method{Result: result, Body: fmt.Sprintf("for i := range %d {\n%s\n}\nreturn", r.Lanes, body)}
			methods = append(methods, m.named(name, describe(name), params))
		}
	}
	result := fmt.Sprintf("(r %v)", r)
	add("GaloisFieldAffineTransform", "matrix uint64, b uint8", result,
		"r.slice()[i] = scalar.GaloisFieldAffineTransform(a.slice()[i], matrix, b)")
	if exps := r.vector(intrinsic.Int32, r.Lanes); exps != nil {
		add("Ldexp", "exp "+exps.String(), result, "r.slice()[i] = scalar.Ldexp(a.slice()[i], int("+exps.Slice("exp")+"[i]))")
		add("Frexp", "", fmt.Sprintf("(frac %v, exp %v)", r, exps),
			"f, e := scalar.Frexp(a.slice()[i])\nfrac.slice()[i], "+exps.Slice("exp")+"[i] = f, int32(e)")
	}
	for odd, name := range []string{"CarrylessMultiplyEven", "CarrylessMultiplyOdd"} {
		if r.Lanes%2 != 0 || !row(name).Types.Has(r.Elem) {
			continue
		}
		var body strings.Builder
		for i := 0; i < r.Lanes; i += 2 {
			fmt.Fprintf(&body, "%s, %s = scalar.CarrylessMultiply(%s, %s)\n", r.lane("r", i+1), r.lane("r", i), r.lane("a", i+odd), r.lane("b", i+odd))
		}
		methods = append(methods, method{Result: result, Body: body.String() + "return r"}.named(name, describe(name), "b "+r.String()))
	}
	return methods
}
