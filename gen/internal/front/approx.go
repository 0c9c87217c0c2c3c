package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/intrinsic"
)

// StandIn returns the name of the function of package scalar that the word approx puts in the place of obj, if any.
func StandIn(obj types.Object) (name string, ok bool) {
	fn, isFunction := obj.(*types.Func)
	if !isFunction || fn.Pkg() == nil || fn.Pkg().Path() != "math" {
		return "", false
	}
	name = strings.Replace(fn.Name(), "Sincos", "SinCos", 1)
	signature := fn.Signature()
	for _, v := range slices.Concat(slices.Collect(signature.Params().Variables()), slices.Collect(signature.Results().Variables())) {
		if v.Type() != types.Typ[types.Float64] {
			return "", false
		}
	}
	return name, rows[name].Group == intrinsic.Math
}

// InSingle returns the call within float32(math.F(float64(x))) if that is what the
// conversion is, and otherwise nil. The word approx has it computed in float32.
func InSingle(info *types.Info, conversion *ast.CallExpr) *ast.CallExpr {
	isSingle := func(x ast.Expr) bool { return info.TypeOf(x).Underlying() == types.Typ[types.Float32] }
	if !info.Types[conversion.Fun].IsType() || !isSingle(conversion) {
		return nil
	}
	call, ok := ast.Unparen(conversion.Args[0]).(*ast.CallExpr)
	if !ok {
		return nil
	}
	var isWidened func(x ast.Expr) bool
	isWidened = func(x ast.Expr) bool {
		if c := info.Types[x].Value; c != nil {
			_, exact := constant.Float32Val(c)
			return exact
		}
		switch x := ast.Unparen(x).(type) {
		case *ast.UnaryExpr:
			return x.Op == token.SUB && isWidened(x.X)
		case *ast.CallExpr:
			return info.Types[x.Fun].IsType() && isSingle(x.Args[0])
		}
		return false
	}
	if _, ok := StandIn(typeutil.Callee(info, call)); !ok || slices.ContainsFunc(call.Args, func(x ast.Expr) bool { return !isWidened(x) }) {
		return nil
	}
	return call
}

// approximate translates a function of package math as the one of package scalar with the given name.
func (c *call) approximate(name string) value {
	kind, args := ir.Float64, c.args()
	if c.frame.inSingle[c.site] {
		kind = ir.Float32
	}
	for i := range args {
		args[i] = c.Convert(kind, args[i])
		if kind == ir.Float32 && narrows(c.arg(i)) {
			args[i] = narrow(c.Builder, c.arg(i))
		}
	}
	if rows[name].Result == intrinsic.Pair {
		return aggregate{c.Op("Sin", args...), c.Op("Cos", args...)}
	}
	return c.Convert(ir.Float64, c.Op(ir.Op(name), args...))
}
