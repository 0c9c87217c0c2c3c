// Package pin finds the places in Go source whose result the language leaves to the
// machine, or that the word approx changes. The Go that stands in for assembly must pin them down.
package pin

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
)

// A Kind says what is open about an expression or a statement.
type Kind uint8

// The kinds.
const (
	None       Kind = iota
	Product         // of floats, which Go may fuse into a sum; it turns a division by a constant into one
	Complex         // a product or quotient of complex numbers, which holds such
	Truncation      // of a float to an integer, which may be out of range
	Math            // the name of a function for which approx has a stand-in
)

// Walk calls found for each such place below root.
func Walk(info *types.Info, root ast.Node, approx bool, found func(ast.Node, Kind)) {
	rounded := map[ast.Node]bool{}
	ast.Inspect(root, func(node ast.Node) bool {
		kind := None
		if x, ok := node.(ast.Expr); ok && info.Types[x].Value != nil {
			return false
		}
		switch node := node.(type) {
		case *ast.BinaryExpr:
			kind = arithmetic(info, node.Op, node.X, node.Y)
		case *ast.AssignStmt:
			if node.Tok == token.MUL_ASSIGN || node.Tok == token.QUO_ASSIGN {
				kind = arithmetic(info, node.Tok-token.MUL_ASSIGN+token.MUL, node.Lhs[0], node.Rhs[0])
			}
		case *ast.CallExpr:
			if info.Types[node.Fun].IsType() {
				to, from := info.TypeOf(node), info.TypeOf(node.Args[0])
				if rounded[ast.Unparen(node.Args[0])] = !types.IsInterface(to.Underlying()) || isParam(to); mayBe(from, types.IsFloat) && mayBe(to, types.IsInteger) {
					kind = Truncation
				}
			}
		case *ast.Ident:
			if _, ok := front.StandIn(info.Uses[node]); ok && approx {
				kind = Math
			}
		}
		if kind != None && (kind != Product || !rounded[node]) {
			found(node, kind)
		}
		return true
	})
}

// Any reports whether there is such a place below root.
func Any(info *types.Info, root ast.Node, approx bool) (found bool) {
	Walk(info, root, approx, func(ast.Node, Kind) { found = true })
	return found
}

func arithmetic(info *types.Info, op token.Token, x, y ast.Expr) Kind {
	if op != token.MUL && op != token.QUO {
		return None
	}
	switch t := info.TypeOf(x); {
	case t.Underlying() == types.Typ[types.Complex64] && op == token.MUL:
		return None // Go takes it in float64, where the products are exact.
	case !isParam(t) && mayBe(t, types.IsComplex):
		return Complex
	case mayBe(t, types.IsFloat) && (op == token.MUL || info.Types[y].Value != nil):
		return Product
	}
	return None
}

func isParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// mayBe reports whether t has a property, or is a type parameter that allows a number type which has it.
func mayBe(t types.Type, property types.BasicInfo) bool {
	if basic, ok := region.Core(t).(*types.Basic); ok {
		return basic.Info()&property != 0
	}
	if !isParam(t) {
		return false
	}
	for _, name := range source.NumberTypes {
		if basic := types.Universe.Lookup(name).Type(); mayBe(basic, property) && types.Satisfies(basic, t.Underlying().(*types.Interface)) {
			return true
		}
	}
	return false
}
