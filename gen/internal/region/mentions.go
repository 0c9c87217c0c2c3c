package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
)

// A mention is one use of a local variable.
type mention struct {
	pos       token.Pos
	writes    bool
	addresses bool // it makes a pointer into the variable
	captures  bool // it is in a function literal that does not declare the variable
	calls     bool // it is the function of a call that is neither deferred nor a new goroutine
	reslices  bool // it is the left side of v = v[i:j] or of v = append(v, ...)
}

// IsLocal reports whether a function declares an object.
func IsLocal(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope() && obj.Parent().Parent() != obj.Pkg().Scope()
}

func (f *finder) local(id *ast.Ident) *types.Var {
	if v, ok := f.Uses[id].(*types.Var); ok && IsLocal(v) {
		return v
	}
	return nil
}

// survey records how the kernel uses its variables and labels.
func (f *finder) survey() {
	f.mentions, f.values, f.jumpedTo = map[*types.Var][]mention{}, map[*types.Var]ast.Expr{}, map[types.Object]bool{}
	f.inferred = map[*types.Var]bool{}
	file := &ast.File{Name: ast.NewIdent("_"), Decls: []ast.Decl{f.kernel.Decl}}
	for c := range inspector.New([]*ast.File{file}).Root().Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		if jump, ok := c.Parent().Node().(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
			f.jumpedTo[f.Uses[id]] = true
		}
		if v, ok := f.Defs[id].(*types.Var); ok {
			f.values[v], f.inferred[v] = ast.Unparen(valueFor(c)), f.infersType(c.Parent().Node())
		}
		if v := f.local(id); v != nil {
			f.mentions[v] = append(f.mentions[v], f.classify(c, v))
		}
	}
}

// infersType reports whether a declaration gives its variables the types of a function, a field or a variable from outside the kernel.
func (f *finder) infersType(declaration ast.Node) (found bool) {
	var values []ast.Expr
	switch d := declaration.(type) {
	case *ast.AssignStmt:
		values = d.Rhs
	case *ast.RangeStmt:
		values = []ast.Expr{d.X}
	case *ast.ValueSpec:
		if d.Type == nil {
			values = d.Values
		}
	}
	for _, value := range values {
		ast.Inspect(value, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.CallExpr: // These have a type of their own.
				return !f.Types[node.Fun].IsType() && !f.isBuiltin(node, "len") && !f.isBuiltin(node, "cap") && !f.isBuiltin(node, "make")
			case *ast.FuncLit, *ast.CompositeLit:
				return false
			case *ast.Ident:
				obj := f.Uses[node]
				v, _ := obj.(*types.Var)
				found = found || f.inferred[v] || obj != nil && !IsLocal(obj) && !f.pkg.IsFixed(obj)
			}
			return true
		})
	}
	return found
}

// valueFor returns the expression that a declaration or an assignment gives to the name at c, if it has one of its own.
func valueFor(c inspector.Cursor) ast.Expr {
	role, i := c.ParentEdge()
	switch parent := c.Parent().Node().(type) {
	case *ast.AssignStmt:
		if role == edge.AssignStmt_Lhs && len(parent.Lhs) == len(parent.Rhs) {
			return parent.Rhs[i]
		}
	case *ast.ValueSpec:
		if role == edge.ValueSpec_Names && len(parent.Names) == len(parent.Values) {
			return parent.Values[i]
		}
	}
	return nil
}

func (f *finder) classify(c inspector.Cursor, v *types.Var) mention {
	m := mention{pos: c.Node().Pos(), reslices: f.reslices(valueFor(c), v, appenderDepth)}
	for literal := range c.Enclosing((*ast.FuncLit)(nil)) {
		m.captures = !holds(literal.Node(), v.Pos())
		break
	}
	if c.ParentEdgeKind() == edge.CallExpr_Fun {
		role := c.Parent().ParentEdgeKind()
		m.calls = role != edge.GoStmt_Call && role != edge.DeferStmt_Call
	}
	for f.isPartOfOperand(c) {
		c = c.Parent()
	}
	switch parent := c.Parent().Node(); c.ParentEdgeKind() {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		m.writes = true
	case edge.UnaryExpr_X:
		m.addresses = parent.(*ast.UnaryExpr).Op == token.AND
	case edge.SliceExpr_X:
		m.addresses = is[*types.Array](f.TypeOf(c.Node().(ast.Expr)))
	case edge.SelectorExpr_X:
		method, ok := f.Selections[parent.(*ast.SelectorExpr)].Obj().(*types.Func)
		m.addresses = ok && is[*types.Pointer](method.Signature().Recv().Type()) && !is[*types.Pointer](f.TypeOf(c.Node().(ast.Expr)))
	}
	return m
}

// isPartOfOperand reports whether the expression around c stands for memory within that of c.
func (f *finder) isPartOfOperand(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.ParenExpr_X:
		return true
	case edge.IndexExpr_X:
		return is[*types.Array](f.TypeOf(c.Node().(ast.Expr)))
	case edge.SelectorExpr_X:
		selection := f.Selections[c.Parent().Node().(*ast.SelectorExpr)]
		return selection.Kind() == types.FieldVal && !selection.Indirect()
	}
	return false
}

func (f *finder) isBuiltin(call *ast.CallExpr, name string) bool {
	return typeutil.Callee(f.Info, call) == types.Universe.Lookup(name)
}

func holds(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// constant returns the constant or the function literal that v always holds, or nil.
func (f *finder) constant(v *types.Var) ast.Expr {
	x := f.values[v]
	_, isLiteral := x.(*ast.FuncLit)
	isConstant := x != nil && f.Types[x].Value != nil && is[*types.Basic](v.Type())
	if !isLiteral && !isConstant || slices.ContainsFunc(f.mentions[v], func(m mention) bool { return m.writes || m.addresses }) {
		return nil
	}
	return x
}

// mayRecover reports whether a function may go on to return its named results after a panic.
func (f *finder) mayRecover(function ast.Node) bool {
	for node := range ast.Preorder(function) {
		deferred, ok := node.(*ast.DeferStmt)
		if !ok {
			continue
		}
		var body ast.Node
		switch callee := typeutil.StaticCallee(f.Info, deferred.Call); {
		case callee == nil:
			if body, ok = deferred.Call.Fun.(*ast.FuncLit); !ok {
				return true
			}
		case f.pkg.Body(callee) != nil:
			body = f.pkg.Body(callee)
		case callee.Pkg().Path() == "sync":
			continue
		default:
			return true
		}
		for node := range ast.Preorder(body) {
			if call, ok := node.(*ast.CallExpr); ok && f.isBuiltin(call, "recover") {
				return true
			}
		}
	}
	return false
}
