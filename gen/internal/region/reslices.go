package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// appenderDepth bounds the helpers that lie between a statement and the append that it stands for.
const appenderDepth = 3

// reslices reports whether x is a part of v whose start follows from its capacity, or for a string from its length.
// What is appended to counts, as assembly never lets it grow. So does the result of a helper such as utf8.AppendRune.
func (f *finder) reslices(x ast.Expr, v *types.Var, depth int) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.SliceExpr:
		return f.isVariable(x.X, v) && !x.Slice3 && (x.High == nil || is[*types.Slice](v.Type()))
	case *ast.CallExpr:
		return len(x.Args) > 0 && f.isPartOf(x.Args[0], v, depth) && (f.isBuiltin(x, "append") || depth > 0 && f.callsAppender(x, depth-1))
	}
	return false
}

func (f *finder) isVariable(x ast.Expr, v *types.Var) bool {
	id, ok := ast.Unparen(x).(*ast.Ident)
	return ok && f.Uses[id] == v
}

func (f *finder) isPartOf(x ast.Expr, v *types.Var, depth int) bool {
	return f.isVariable(x, v) || f.reslices(x, v, depth)
}

// callsAppender reports whether a call is sure to return its first argument, but for what it appends or slices off.
func (f *finder) callsAppender(call *ast.CallExpr, depth int) bool {
	callee := typeutil.StaticCallee(f.Info, call)
	if callee == nil || f.pkg.Body(callee.Origin()) == nil {
		return false
	}
	signature := callee.Origin().Signature()
	if signature.Results().Len() != 1 || signature.Params().Len() == 0 || !is[*types.Slice](signature.Params().At(0).Type()) ||
		!types.Identical(f.TypeOf(call.Fun), callee.Signature()) || signature.Params().Len() == 1 && signature.Variadic() {
		return false
	}
	first := signature.Params().At(0)
	isFirst := func(x ast.Expr) bool { return f.isVariable(x, first) }
	return !slices.ContainsFunc(slices.Collect(ast.Preorder(f.pkg.Body(callee.Origin()))), func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ReturnStmt:
			return len(node.Results) != 1 || !f.isPartOf(node.Results[0], first, depth)
		case *ast.AssignStmt:
			return slices.ContainsFunc(node.Lhs, isFirst) && (len(node.Lhs) > 1 || !f.reslices(node.Rhs[0], first, depth))
		case *ast.RangeStmt:
			return isFirst(node.Key) || isFirst(node.Value)
		case *ast.UnaryExpr:
			return node.Op == token.AND && isFirst(node.X)
		case *ast.SelectorExpr: // A method may take its address.
			return isFirst(node.X)
		case *ast.FuncLit, *ast.DeferStmt:
			return true
		}
		return false
	})
}
