package front

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A complex number is an aggregate of two floats, and in memory an array of them.

// complexPart returns the type of the two parts of a complex type, and nil for any other type.
func complexPart(typ types.Type) types.Type {
	if basic, ok := types.Default(typ).Underlying().(*types.Basic); ok {
		switch basic.Kind() {
		case types.Complex64:
			return types.Typ[types.Float32]
		case types.Complex128:
			return types.Typ[types.Float64]
		}
	}
	return nil
}

func (t *translator) complexConstant(c constant.Value, typ types.Type) value {
	c = constant.ToComplex(c)
	return aggregate{t.constant(constant.Real(c), complexPart(typ)), t.constant(constant.Imag(c), complexPart(typ))}
}

// eachPart returns the complex number whose parts are what f makes of those of z.
func (t *translator) eachPart(z value, f func(i int, part *ir.Value) *ir.Value) value {
	parts := z.(aggregate)
	return aggregate{f(0, t.single(parts[0])), f(1, t.single(parts[1]))}
}

// complexArithmetic applies +, -, * or /. The last two are the functions that the copy of the source calls too.
func (t *translator) complexArithmetic(operator token.Token, z, w value, typ types.Type) value {
	name, isFunction := map[token.Token]string{token.MUL: "Product", token.QUO: "Quotient"}[operator]
	if !isFunction {
		return t.eachPart(z, func(i int, part *ir.Value) *ir.Value {
			return t.Op(operators[operator], part, t.single(w.(aggregate)[i]))
		})
	}
	fn, err := t.instantiate(instance{t.pkg.Support, name, typ.Underlying().String()})
	if err != nil {
		t.refuse("%v", err)
	}
	return t.inline(fn, []value{z, w}, nil, false)[0]
}
