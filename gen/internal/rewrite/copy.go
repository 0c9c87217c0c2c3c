package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/choose"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/pin"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A copier writes the text of one function again, with its comments, for a generated file.
type copier struct {
	*file
	decl     *ast.FuncDecl
	scope    *gofile.Scope
	approx   bool
	pins     map[ast.Node]pin.Kind
	renamed  map[string]string // the locals that would hide what generated code needs
	twinned  func(*types.Func) bool
	brackets int // around the node that is being copied

	kernel  *choose.Kernel // if the function is one, and not a helper
	parts   map[ast.Node]*choose.Part
	spreads map[ast.Node]*choose.Spread
	leaving []region.Exit          // those of the loop of which a piece is being written
	single  map[*ast.CallExpr]bool // see [front.InSingle]
}

// newCopier starts on a function, in which generated code will use the given package-level names.
func (f *file) newCopier(decl *ast.FuncDecl, approx bool, needed []string) *copier {
	c := &copier{
		file: f, decl: decl, scope: f.names.NewScope(), approx: approx, pins: map[ast.Node]pin.Kind{}, renamed: map[string]string{},
		twinned: func(fn *types.Func) bool { return f.needsTwin(fn, approx) }, single: map[*ast.CallExpr]bool{},
	}
	pin.Walk(f.pkg.Info, decl.Body, approx, func(node ast.Node, kind pin.Kind) { c.pins[node] = kind })
	locals := f.localNames(decl)
	c.scope.Reserve(locals...)
	for _, name := range locals {
		if slices.Contains(Reserved, name) || slices.Contains(needed, name) {
			c.renamed[name] = c.scope.Declare(name)
		}
	}
	return c
}

// name spells a variable or a constant, local or not.
func (c *copier) name(obj types.Object) string {
	if obj.Pkg() != nil && !region.IsLocal(obj) && obj.Parent() != nil {
		return c.names.Object(obj)
	}
	if renamed, ok := c.renamed[obj.Name()]; ok {
		return renamed
	}
	return obj.Name()
}

// text returns the code of a node.
func (c *copier) text(node ast.Node) string {
	for _, exit := range c.leaving {
		if exit.Stmt == node {
			return c.abandon(exit)
		}
	}
	if shared := c.spreads[node]; shared != nil {
		return c.share(shared)
	}
	if part := c.parts[node]; part != nil && part.Kind != region.Run {
		return c.replace(part)
	}
	return c.source(node)
}

// source is text, except that it leaves a region as the user wrote it.
func (c *copier) source(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		return c.identifier(node)
	case *ast.SelectorExpr:
		if qualifier, ok := node.X.(*ast.Ident); ok && is[*types.PkgName](c.pkg.Info.Uses[qualifier]) {
			return c.identifier(node.Sel)
		}
	case *ast.BinaryExpr:
		if c.pins[node] != pin.None {
			return c.arithmetic(c.pins[node], c.pkg.Info.TypeOf(node), c.text(node.X), node.Op, c.text(node.Y))
		}
	case *ast.AssignStmt:
		if c.pins[node] != pin.None {
			return c.assignment(node)
		}
	case *ast.CallExpr:
		return c.call(node)
	case *ast.ParenExpr:
		c.brackets++
		defer func() { c.brackets-- }()
	case *ast.CompositeLit:
		// gofmt drops the brackets around a condition, even where a literal of a generic type needs them.
		if c.brackets > 0 && (is[*ast.IndexExpr](node.Type) || is[*ast.IndexListExpr](node.Type)) {
			return "(" + c.withChildren(node) + ")"
		}
	}
	return c.withChildren(node)
}

func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}

// withChildren copies what lies between the children of a node, and rewrites those.
func (c *copier) withChildren(node ast.Node) string {
	var out strings.Builder
	done, inList := node.Pos(), region.Statements(node)
	ast.Inspect(node, func(child ast.Node) bool {
		if child == node || child == nil || is[*ast.CommentGroup](child) || child.Pos() < done || child.Pos() == child.End() {
			return child == node
		}
		gap := c.between(done, child.Pos())
		out.WriteString(gap)
		if len(inList) > 0 && child.Pos() >= inList[0].Pos() {
			out.WriteString(terse.If(strings.Contains(gap, "\n"), "", "\n"))
			if !is[*ast.CaseClause](child) && !is[*ast.CommClause](child) {
				out.WriteString(c.mark(child.Pos()))
			}
		}
		if part := c.parts[child]; part != nil && part.Kind == region.Run {
			out.WriteString(c.replace(part))
			done = part.Nodes[len(part.Nodes)-1].End()
		} else {
			out.WriteString(c.text(child))
			done = child.End()
		}
		return false
	})
	rest := c.between(done, node.End())
	if len(inList) > 0 && is[*ast.BlockStmt](node) && !strings.Contains(rest, "\n") {
		rest = "\n" + rest
	}
	return out.String() + rest
}

func (c *copier) between(from, to token.Pos) string {
	return strings.ReplaceAll(c.pkg.Text(from, max(from, to)), "\r", "")
}

func (c *copier) identifier(id *ast.Ident) string {
	obj := c.pkg.Info.Uses[id]
	fn, isFunction := obj.(*types.Func)
	switch {
	case c.isLocalName(id) && c.renamed[id.Name] != "":
		return c.renamed[id.Name]
	case c.pins[id] == pin.Math:
		return c.standIn(obj) + "[float64]"
	case isFunction && c.kernel != nil && fn.Origin() == c.kernel.Func:
		return c.kernel.Name // A recursive call gains too.
	case isFunction && c.twinned(fn.Origin()):
		return c.twin(twin{Func: fn.Origin(), approx: c.approx})
	case obj != nil && obj.Pkg() != nil && obj.Pkg().Scope().Lookup(obj.Name()) == obj:
		return c.names.Object(obj)
	}
	return id.Name
}

func (c *copier) standIn(obj types.Object) string {
	name, _ := front.StandIn(obj)
	return c.names.Qualify(gofile.Scalar, name)
}

func (c *copier) call(call *ast.CallExpr) string {
	info := c.pkg.Info
	if inner := front.InSingle(info, call); inner != nil && c.approx {
		c.single[inner] = true
	}
	switch {
	case c.single[call]:
		name := ast.Unparen(call.Fun)
		if qualified, ok := name.(*ast.SelectorExpr); ok {
			name = qualified.Sel
		}
		args := terse.Map(call.Args, func(arg ast.Expr) string { return "float32(" + c.text(arg) + ")" })
		return c.standIn(info.Uses[name.(*ast.Ident)]) + "(" + list(args) + ")"
	case c.pins[call] == pin.Truncation && isNumber(info.TypeOf(call)) && isNumber(info.TypeOf(call.Args[0])):
		return fmt.Sprintf("%s[%s](%s)", c.support("Convert"), c.text(call.Fun), c.text(call.Args[0]))
	}
	return c.withChildren(call)
}

func isNumber(t types.Type) bool {
	param, ok := types.Unalias(t).(*types.TypeParam)
	return !ok || region.IsNumber(param)
}

// arithmetic spells a product or a quotient so that no part of it is fused.
func (c *copier) arithmetic(kind pin.Kind, t types.Type, x string, op token.Token, y string) string {
	if kind == pin.Complex {
		return fmt.Sprintf("%s(%s, %s)", c.support(terse.If(op == token.MUL, "Product", "Quotient")), x, y)
	}
	// Any other name might be hidden here.
	round := c.support("Round")
	if t = types.Unalias(t); is[*types.Basic](t) || is[*types.TypeParam](t) {
		round = t.String()
	}
	return fmt.Sprintf("%s(%s %s %s)", round, x, op, y)
}

func (c *copier) assignment(s *ast.AssignStmt) string {
	target, value, kind := s.Lhs[0], s.Rhs[0], c.pins[s]
	op := terse.If(s.Tok == token.MUL_ASSIGN, token.MUL, token.QUO)
	hasEffects := false
	for node := range ast.Preorder(target) {
		call, isCall := node.(*ast.CallExpr)
		receive, isUnary := node.(*ast.UnaryExpr)
		hasEffects = hasEffects || isCall && !c.pkg.Info.Types[call.Fun].IsType() || isUnary && receive.Op == token.ARROW
	}
	t := c.pkg.Info.TypeOf(target)
	switch {
	case !hasEffects:
		operand := terse.If(is[*ast.BinaryExpr](value) && c.pins[value] == pin.None, "(%s)", "%s")
		return c.text(target) + " = " + c.arithmetic(kind, t, c.text(target), op, fmt.Sprintf(operand, c.text(value)))
	case c.pkg.Info.Types[target].Addressable() && isNumber(t):
		name := terse.If(op == token.MUL, "Scale", "Shrink") + terse.If(kind == pin.Complex, "Complex", "")
		return fmt.Sprintf("%s(&%s, %s)", c.support(name), c.text(target), c.text(value))
	}
	return c.withChildren(s) // It is an element of a map, so the runtime's call rounds it.
}
