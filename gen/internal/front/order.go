package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/synth"
)

// The specification orders the calls in a statement, but not the reads of variables
// around them. go/ssa reads from left to right. The Go compiler first makes the calls,
// and then reads, so in r.s ^ r.next() it sees what next has stored. A kernel must agree with it.

// An orderer rewrites the statements in which the two differ, so that their calls go to temporaries first.
type orderer struct {
	synth.Maker
	pkg     *source.Package
	writers map[*types.Func]bool
	undo    []func()
}

// orderLikeGo rewrites all the syntax of pkg, until restore is called.
func orderLikeGo(pkg *source.Package) (restore func()) {
	o := &orderer{Maker: synth.Maker{Info: pkg.Info}, pkg: pkg, writers: map[*types.Func]bool{}}
	var statements []*ast.Stmt
	var expressions []*ast.Expr
	seen := map[ast.Node]bool{} // Regions share nodes with their kernel.
	var visit func(ast.Node)
	visit = func(node ast.Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		statements = append(statements, statementSlots(node)...)
		ast.Inspect(node, func(child ast.Node) bool {
			if child != nil && child != node {
				visit(child)
			}
			return child == node
		})
		// Inner conditions come first, since rewriting what lies around them takes them as they are.
		expressions = append(expressions, conditionSlots(node)...)
	}
	for checked, files := range pkg.Syntax {
		for _, file := range files {
			if !source.IsLanes(checked) {
				visit(file)
			}
		}
	}
	for _, slot := range expressions {
		rewrite(o, slot, o.expression)
	}
	for _, slot := range statements {
		rewrite(o, slot, o.statement)
	}
	return func() {
		for _, undo := range slices.Backward(o.undo) {
			undo()
		}
	}
}

func rewrite[N interface {
	comparable
	ast.Node
}](o *orderer, slot *N, change func(N) N) {
	var none N
	if old := *slot; old != none {
		*slot, o.undo = change(old), append(o.undo, func() { *slot = old })
	}
}

func slotsOf[T any](list []T) (slots []*T) {
	for i := range list {
		slots = append(slots, &list[i])
	}
	return slots
}

// statementSlots returns the places in a node where go/ssa takes a block for a simple statement.
func statementSlots(node ast.Node) []*ast.Stmt {
	switch node := node.(type) {
	case *ast.LabeledStmt:
		return []*ast.Stmt{&node.Stmt}
	case *ast.IfStmt:
		return []*ast.Stmt{&node.Init}
	case *ast.SwitchStmt:
		return []*ast.Stmt{&node.Init}
	case *ast.ForStmt:
		return []*ast.Stmt{&node.Post}
	}
	return slotsOf(region.Statements(node))
}

// conditionSlots returns the expressions of a node that are evaluated by themselves, with no statement of their own.
func conditionSlots(node ast.Node) []*ast.Expr {
	switch node := node.(type) {
	case *ast.IfStmt:
		return []*ast.Expr{&node.Cond}
	case *ast.SwitchStmt:
		return []*ast.Expr{&node.Tag}
	case *ast.CaseClause:
		return slotsOf(node.List)
	case *ast.RangeStmt:
		return []*ast.Expr{&node.X}
	case *ast.ForStmt:
		return append(operands(node.Init), &node.Cond)
	case *ast.BinaryExpr:
		if isLogical(node) {
			return []*ast.Expr{&node.X, &node.Y}
		}
	}
	return nil
}

func isLogical(x ast.Expr) bool {
	binary, ok := x.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

// operands returns those of an expression or a simple statement, from left to right.
func operands(node ast.Node) (slots []*ast.Expr) {
	switch n := node.(type) {
	case *ast.AssignStmt:
		slots = append(slotsOf(n.Lhs), slotsOf(n.Rhs)...)
	case *ast.ReturnStmt:
		slots = slotsOf(n.Results)
	case *ast.ExprStmt:
		slots = []*ast.Expr{&n.X}
	case *ast.IncDecStmt:
		slots = []*ast.Expr{&n.X}
	case *ast.DeclStmt:
		if specs := n.Decl.(*ast.GenDecl).Specs; len(specs) == 1 {
			slots = operands(specs[0])
		}
	case *ast.ValueSpec:
		slots = slotsOf(n.Values)
	case *ast.ParenExpr:
		slots = []*ast.Expr{&n.X}
	case *ast.SelectorExpr:
		slots = []*ast.Expr{&n.X}
	case *ast.StarExpr:
		slots = []*ast.Expr{&n.X}
	case *ast.UnaryExpr:
		slots = []*ast.Expr{&n.X}
	case *ast.BinaryExpr:
		slots = []*ast.Expr{&n.X, &n.Y}
	case *ast.IndexExpr:
		slots = []*ast.Expr{&n.X, &n.Index}
	case *ast.SliceExpr:
		slots = []*ast.Expr{&n.X, &n.Low, &n.High, &n.Max}
	case *ast.CallExpr:
		slots = append([]*ast.Expr{&n.Fun}, slotsOf(n.Args)...)
	case *ast.CompositeLit:
		slots = slotsOf(n.Elts)
	case *ast.KeyValueExpr:
		slots = []*ast.Expr{&n.Value}
	}
	return slices.DeleteFunc(slots, func(slot *ast.Expr) bool { return *slot == nil })
}

// isEarly reports whether the Go compiler evaluates x in its turn, before the reads around it.
func (o *orderer) isEarly(x ast.Expr) bool {
	switch x := x.(type) {
	case *ast.CallExpr:
		return !o.Types[x.Fun].IsType()
	case *ast.SliceExpr:
		return true
	}
	return isLogical(x)
}

// A level is what the operands of one call or statement have done so far.
type level struct{ reads, writes, differs bool }

// scan adds to l what evaluating x does.
func (o *orderer) scan(x ast.Expr, l *level) {
	if tv := o.Types[x]; tv.Value != nil || tv.IsType() {
		return
	}
	if !o.isEarly(x) {
		for _, slot := range operands(x) {
			o.scan(*slot, l)
		}
		id, _ := x.(*ast.Ident)
		_, isVariable := o.Uses[id].(*types.Var)
		l.reads = l.reads || isVariable || o.Types[x].Addressable()
		return
	}
	var own level
	for _, slot := range operands(x) {
		if isLogical(x) {
			own.reads = false // Each side has been put in order by itself.
		}
		o.scan(*slot, &own)
	}
	call, isCall := x.(*ast.CallExpr)
	writes := own.writes || isCall && o.mayWrite(call)
	l.writes, l.differs = l.writes || writes, l.differs || own.differs || l.reads && writes
}

// hoist puts in slot a copy of its expression whose early parts are temporaries, and appends their declarations.
func (o *orderer) hoist(slot *ast.Expr, always bool, before []ast.Stmt) []ast.Stmt {
	x := *slot
	if tv := o.Types[x]; tv.Value != nil || tv.IsType() {
		return before
	}
	if operands(x) != nil {
		x = o.Clone(x).(ast.Expr)
		*slot = x
	}
	for i, operand := range operands(x) {
		_, isSlicing := x.(*ast.SliceExpr)
		_, isName := (*operand).(*ast.Ident)
		if !isLogical(x) {
			before = o.hoist(operand, isSlicing && i > 0 && !isName, before)
		}
	}
	if _, isTuple := o.TypeOf(x).(*types.Tuple); isTuple || !always && !o.isEarly(x) {
		return before
	}
	temporary := synth.Var("tmp", types.Default(o.TypeOf(x)))
	*slot = o.Use(temporary)
	return append(before, o.Define(x, temporary))
}

func (o *orderer) statement(s ast.Stmt) ast.Stmt {
	assignment, isAssignment := s.(*ast.AssignStmt)
	var l level
	for i, slot := range operands(s) {
		// Assigning to a name reads nothing.
		if _, isName := (*slot).(*ast.Ident); !isName || !isAssignment || i >= len(assignment.Lhs) {
			o.scan(*slot, &l)
		}
	}
	if !l.differs {
		return s
	}
	s = o.Clone(s).(ast.Stmt)
	assignment, _ = s.(*ast.AssignStmt)
	var before []ast.Stmt
	for _, slot := range operands(s) {
		before = o.hoist(slot, false, before)
	}
	if isAssignment && len(assignment.Lhs) > len(assignment.Rhs) {
		if call, ok := assignment.Rhs[0].(*ast.CallExpr); ok {
			var temporaries []*types.Var
			var values []ast.Expr
			for result := range o.TypeOf(call).(*types.Tuple).Variables() {
				temporaries = append(temporaries, synth.Var("tmp", result.Type()))
				values = append(values, o.Use(temporaries[len(values)]))
			}
			before = append(before, o.Define(call, temporaries...))
			assignment.Rhs = values
		}
	}
	if _, isCall := s.(*ast.ExprStmt); isCall && !isCallStatement(s) {
		return synth.Block(before...)
	}
	return synth.Block(append(before, s)...)
}

func isCallStatement(s ast.Stmt) bool {
	_, ok := ast.Unparen(s.(*ast.ExprStmt).X).(*ast.CallExpr)
	return ok
}

// expression returns a call of a literal that evaluates x in the compiler's order.
func (o *orderer) expression(x ast.Expr) ast.Expr {
	var l level
	_, isTuple := o.TypeOf(x).(*types.Tuple)
	if o.scan(x, &l); !l.differs || isTuple {
		return x
	}
	slot := &x
	before := o.hoist(slot, false, nil)
	return o.Call(o.Returning(*slot, before...))
}

// mayWrite reports whether a call may change anything that its caller can read.
func (o *orderer) mayWrite(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(o.Info, call).(type) {
	case *types.Builtin:
		return slices.Contains([]string{"append", "copy", "clear"}, callee.Name())
	case *types.Func:
		return o.isWriter(callee.Origin())
	}
	return !o.Types[call.Fun].IsType()
}

func (o *orderer) isWriter(fn *types.Func) bool {
	if _, vector := vectorFunction(fn); vector != nil {
		return strings.HasPrefix(fn.Name(), "Store") || strings.HasPrefix(fn.Name(), "Set") || fn.Name() == "Scatter"
	}
	if pkg := fn.Pkg(); pkg != nil && (pkg.Path() == gofile.Scalar || pkg.Path() == "math" || pkg.Path() == "math/bits") {
		return false
	}
	if writes, known := o.writers[fn]; known {
		return writes
	}
	o.writers[fn] = true
	decl := o.pkg.Body(fn)
	if decl == nil {
		return true
	}
	isShared := func(x ast.Expr) bool {
		id, isName := x.(*ast.Ident)
		return x != nil && (!isName || o.Uses[id] != nil && !region.IsLocal(o.Uses[id]))
	}
	for node := range ast.Preorder(decl.Body) {
		var writes bool
		switch node := node.(type) {
		case *ast.AssignStmt:
			writes = slices.ContainsFunc(node.Lhs, isShared)
		case *ast.IncDecStmt:
			writes = isShared(node.X)
		case *ast.RangeStmt:
			writes = isShared(node.Key) || isShared(node.Value) || is[*types.Signature](o.TypeOf(node.X))
		case *ast.CallExpr:
			writes = o.mayWrite(node)
		}
		if writes {
			return true
		}
	}
	o.writers[fn] = false
	return false
}
