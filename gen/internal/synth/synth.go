// Package synth makes up syntax, with the type information that go/ssa needs to build it.
// That syntax may share nodes and variables with the user's, and is never printed.
package synth

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
)

// A Maker records the types of what it makes.
type Maker struct{ *types.Info }

// Var returns a new local variable.
func Var(name string, t types.Type) *types.Var {
	v := types.NewVar(token.NoPos, nil, name, t)
	v.SetKind(types.LocalVar)
	return v
}

// Use returns an identifier that refers to obj.
func (m Maker) Use(obj types.Object) *ast.Ident {
	id := ast.NewIdent(obj.Name())
	m.Uses[id], m.Types[id] = obj, types.TypeAndValue{Type: obj.Type()}
	return id
}

func (m Maker) def(v *types.Var) *ast.Ident {
	id := ast.NewIdent(v.Name())
	m.Defs[id] = v
	return id
}

// Typed records that expr has the type t.
func (m Maker) Typed(expr ast.Expr, t types.Type) ast.Expr {
	m.Types[expr] = types.TypeAndValue{Type: t}
	return expr
}

// Int returns the constant n of type t.
func (m Maker) Int(t types.Type, n int) ast.Expr {
	literal := &ast.BasicLit{Kind: token.INT}
	m.Types[literal] = types.TypeAndValue{Type: t, Value: constant.MakeInt64(int64(n))}
	return literal
}

// Text returns a constant string.
func (m Maker) Text(s string) ast.Expr {
	literal := &ast.BasicLit{Kind: token.STRING}
	m.Types[literal] = types.TypeAndValue{Type: types.Typ[types.String], Value: constant.MakeString(s)}
	return literal
}

// Binary returns x op y.
func (m Maker) Binary(x ast.Expr, op token.Token, y ast.Expr) ast.Expr {
	t := m.TypeOf(x)
	if op.Precedence() == token.EQL.Precedence() {
		t = types.Typ[types.Bool]
	}
	return m.Typed(&ast.BinaryExpr{X: x, Op: op, Y: y}, t)
}

// Call returns a call of a function with at most one result.
func (m Maker) Call(fn ast.Expr, args ...ast.Expr) ast.Expr {
	var t types.Type = m.TypeOf(fn).(*types.Signature).Results()
	if results := t.(*types.Tuple); results.Len() == 1 {
		t = results.At(0).Type()
	}
	return m.Typed(&ast.CallExpr{Fun: fn, Args: args}, t)
}

// Measure returns the call of the built-in len or cap on v.
func (m Maker) Measure(name string, v *types.Var) ast.Expr {
	builtin := m.Use(types.Universe.Lookup(name))
	m.Typed(builtin, Signature([]*types.Var{v}, []*types.Var{Var("", types.Typ[types.Int])}))
	return m.Call(builtin, m.Use(v))
}

// Define returns the statement that declares the variables, with the values of x.
func (m Maker) Define(x ast.Expr, vars ...*types.Var) ast.Stmt {
	s := &ast.AssignStmt{Tok: token.DEFINE, Rhs: []ast.Expr{x}}
	for _, v := range vars {
		s.Lhs = append(s.Lhs, m.def(v))
	}
	return s
}

// Assign returns the statement that gives the variables the values of x.
func (m Maker) Assign(x ast.Expr, vars ...*types.Var) ast.Stmt {
	s := &ast.AssignStmt{Tok: token.ASSIGN, Rhs: []ast.Expr{x}}
	for _, v := range vars {
		s.Lhs = append(s.Lhs, m.Use(v))
	}
	return s
}

// Discard returns the statement _ = x.
func Discard(x ast.Expr) ast.Stmt {
	return &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent("_")}, Tok: token.ASSIGN, Rhs: []ast.Expr{x}}
}

// Block returns the statements as one.
func Block(list ...ast.Stmt) *ast.BlockStmt { return &ast.BlockStmt{List: list} }

// Signature returns the type of a function.
func Signature(params, results []*types.Var) *types.Signature {
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), types.NewTuple(results...), false)
}

// Literal returns a function literal. Within it, the variables are its own parameters
// and results, even if the user's code declares them too.
func (m Maker) Literal(params, results []*types.Var, body ...ast.Stmt) *ast.FuncLit {
	fields := func(vars []*types.Var) *ast.FieldList {
		list := &ast.FieldList{}
		for _, v := range vars {
			list.List = append(list.List, &ast.Field{Names: []*ast.Ident{m.def(v)}, Type: ast.NewIdent("_")})
		}
		return list
	}
	literal := &ast.FuncLit{Type: &ast.FuncType{Params: fields(params), Results: fields(results)}, Body: Block(body...)}
	m.Typed(literal.Type, Signature(params, results))
	m.Typed(literal, m.TypeOf(literal.Type))
	return literal
}

// Returning returns a function literal that runs the statements, and then gives the value of x.
func (m Maker) Returning(x ast.Expr, before ...ast.Stmt) *ast.FuncLit {
	result := Var("result", types.Default(m.TypeOf(x)))
	return m.Literal(nil, []*types.Var{result}, append(before, &ast.ReturnStmt{Results: []ast.Expr{x}})...)
}

// Clone returns a copy of an expression or a simple statement, whose operands can be replaced.
func (m Maker) Clone(node ast.Node) ast.Node {
	twin := reflect.New(reflect.TypeOf(node).Elem())
	twin.Elem().Set(reflect.ValueOf(node).Elem())
	for _, field := range twin.Elem().Fields() {
		if field.Kind() == reflect.Slice {
			field.Set(reflect.AppendSlice(reflect.Zero(field.Type()), field))
		}
	}
	switch twin := twin.Interface().(type) {
	case *ast.DeclStmt:
		twin.Decl = m.Clone(twin.Decl).(ast.Decl)
	case *ast.GenDecl:
		twin.Specs[0] = m.Clone(twin.Specs[0]).(ast.Spec)
	case *ast.SelectorExpr:
		if selection := m.Selections[node.(*ast.SelectorExpr)]; selection != nil {
			m.Selections[twin] = selection
		}
	}
	if x, ok := node.(ast.Expr); ok {
		m.Types[twin.Interface().(ast.Expr)] = m.Types[x]
	}
	return twin.Interface().(ast.Node)
}
