package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/synth"
)

// isPanic reports whether a statement is a call of panic.
func (f *finder) isPanic(s ast.Stmt) bool {
	if s, ok := s.(*ast.ExprStmt); ok {
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && f.isBuiltin(call, "panic")
	}
	return false
}

// leaves reports whether Go must run a statement because it leaves the region. Assembly can raise a constant string by itself.
func (d *draft) leaves(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt:
		return true
	case *ast.BranchStmt:
		return s.Label != nil && !anyHolds(d.Nodes, d.Uses[s.Label].Pos())
	case *ast.ExprStmt:
		if d.isPanic(s) {
			value := d.Types[ast.Unparen(s.X).(*ast.CallExpr).Args[0]]
			return value.Value == nil || types.Default(value.Type) != types.Typ[types.String]
		}
	}
	return false
}

// findExits records the statements that leave the body of a loop. It returns those whose variables
// cannot all be handed out, with the reason.
func (d *draft) findExits(body *ast.BlockStmt) (stuck map[ast.Stmt]string) {
	stuck = map[ast.Stmt]string{}
	ast.Inspect(body, func(node ast.Node) bool {
		s, isStatement := node.(ast.Stmt)
		if !isStatement || !d.leaves(s) {
			return isStatement // An expression holds statements only within function literals.
		}
		var needed []*types.Var
		for node := range ast.Preorder(s) {
			id, _ := node.(*ast.Ident)
			obj := d.Uses[id]
			if _, isLabel := obj.(*types.Label); isLabel || !IsLocal(obj) || !d.declares(obj) || holds(s, obj.Pos()) {
				continue
			}
			v, ok := obj.(*types.Var)
			if !ok || !d.canHandOut(v.Type()) || slices.ContainsFunc(d.mentions[v], func(m mention) bool { return m.captures && m.writes }) {
				stuck[s] = "the statement that leaves it uses " + obj.Name() + ", which holds more than numbers"
				return false
			}
			if !slices.Contains(needed, v) {
				needed = append(needed, v)
			}
		}
		exit := Exit{Stmt: s}
		for _, v := range needed {
			i := slices.IndexFunc(d.Outputs, func(o *Output) bool { return o.Var == v })
			if i < 0 {
				i = len(d.Outputs)
				d.output(Local, v.Type(), v)
			}
			exit.Locals = append(exit.Locals, d.Outputs[i])
		}
		d.Exits = append(d.Exits, exit)
		return false
	})
	return stuck
}

// ends reports whether a loop can be left other than by an exit. That is Go's rule for a terminating statement.
func (d *draft) ends(statement ast.Stmt) bool {
	loop, ok := LoopOf(statement).(*ast.ForStmt)
	return !ok || loop.Cond != nil || d.breaksOf(statement) != nil
}

// breaksOf returns the break statements that end a loop.
func (d *draft) breaksOf(statement ast.Stmt) (found []ast.Stmt) {
	ast.PreorderStack(BodyOf(LoopOf(statement)), nil, func(node ast.Node, stack []ast.Node) bool {
		jump, ok := node.(*ast.BranchStmt)
		if ok && jump.Tok == token.BREAK &&
			(jump.Label == nil && !slices.ContainsFunc(stack, isBreakable) || jump.Label != nil && d.Uses[jump.Label].Pos() == statement.Pos()) {
			found = append(found, jump)
		}
		return true
	})
	return found
}

func isBreakable(node ast.Node) bool {
	switch node.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// redirect returns a copy of s in which each exit returns from the region's literal. Expressions are shared.
func (d *draft) redirect(s ast.Stmt) ast.Stmt {
	all := func(list []ast.Stmt) []ast.Stmt {
		copies := make([]ast.Stmt, len(list))
		for i, s := range list {
			copies[i] = d.redirect(s)
		}
		return copies
	}
	block := func(b *ast.BlockStmt) *ast.BlockStmt { return d.redirect(b).(*ast.BlockStmt) }
	switch s := s.(type) {
	case nil:
		return nil
	case *ast.BlockStmt:
		return changed(s, func(c *ast.BlockStmt) { c.List = all(s.List) })
	case *ast.LabeledStmt:
		return changed(s, func(c *ast.LabeledStmt) { c.Stmt = d.redirect(s.Stmt) })
	case *ast.IfStmt:
		return changed(s, func(c *ast.IfStmt) { c.Body, c.Else = block(s.Body), d.redirect(s.Else) })
	case *ast.ForStmt:
		return changed(s, func(c *ast.ForStmt) { c.Body = block(s.Body) })
	case *ast.RangeStmt:
		return changed(s, func(c *ast.RangeStmt) { c.Body = block(s.Body) })
	case *ast.SwitchStmt:
		return changed(s, func(c *ast.SwitchStmt) { c.Body = block(s.Body) })
	case *ast.TypeSwitchStmt:
		return changed(s, func(c *ast.TypeSwitchStmt) { c.Body = block(s.Body) })
	case *ast.SelectStmt:
		return changed(s, func(c *ast.SelectStmt) { c.Body = block(s.Body) })
	case *ast.CommClause:
		return changed(s, func(c *ast.CommClause) { c.Body = all(s.Body) })
	case *ast.CaseClause:
		return changed(s, func(c *ast.CaseClause) {
			if c.Body = all(s.Body); d.Implicits[s] != nil {
				d.Implicits[c] = d.Implicits[s]
			}
		})
	}
	if !d.leaves(s) {
		return s
	}
	if i := slices.IndexFunc(d.Exits, func(e Exit) bool { return e.Stmt == s }); i >= 0 {
		return d.leave(i+1, d.Exits[i].Locals)
	}
	return synth.Block(d.special(s.Pos(), LeavesWithMore), &ast.ReturnStmt{})
}

// changed returns a copy of a node, with a change made to it.
func changed[Node any](node *Node, change func(*Node)) *Node {
	twin := *node
	change(&twin)
	return &twin
}
