package region

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/synth"
)

// A Span describes a loop of which any stretch of iterations can run by itself.
type Span struct {
	From, To *types.Var // where the stretch starts and ends
	Over     *types.Var // the slice that the loop ranges over, if it takes the elements
	Step     int

	Index *ast.Ident // if the loop names it

	// Start and End are those of a loop with three clauses.
	Start, End  ast.Expr
	Beyond      int // how far past End its indices stop; that is 1 for i <= End, and -7 for i+8 <= End
	EndInMemory bool

	Breaks     bool // a break may leave it, after which From is before To
	Reductions []*Reduction
}

const notCounted = "it does not count an int upwards by a constant, as range and for i := a; i < b; i++ do"

// chunk returns the region that runs a stretch of a loop.
func (f *finder) chunk(statement ast.Stmt) (*Region, string) {
	d, loop := f.newDraft(Chunk, statement), LoopOf(statement)
	body := BodyOf(loop)
	span := &Span{From: synth.Var("from", intType), To: synth.Var("to", intType), Step: 1, Breaks: d.breaksOf(statement) != nil}
	d.Span, d.Values, d.code, d.extent = span, []*types.Var{span.From, span.To}, []ast.Node{body}, []ast.Node{body}
	declare := func(name, value ast.Expr) []ast.Stmt {
		if IsBlank(name) {
			return nil
		}
		d.extent = append(d.extent, name)
		return []ast.Stmt{&ast.AssignStmt{Lhs: []ast.Expr{name}, Tok: token.DEFINE, Rhs: []ast.Expr{value}}}
	}
	var start []ast.Stmt
	switch loop := loop.(type) {
	case *ast.ForStmt:
		if !d.readClauses(loop) {
			return nil, notCounted
		}
		if !d.isSteady(span.End, loop) {
			return nil, "its end may change as it runs; put that in a variable first"
		}
		start = declare(span.Index, d.Use(span.From))
	case *ast.RangeStmt:
		over := types.Default(d.TypeOf(loop.X))
		isArray := is[*types.Array](over) && IsBlank(loop.Value) || is[*types.Pointer](over)
		if loop.Tok == token.ASSIGN || !is[*types.Slice](over) && !isArray && types.Unalias(over) != intType {
			return nil, notCounted
		}
		span.Index, _ = loop.Key.(*ast.Ident)
		if start = declare(loop.Key, d.Use(span.From)); !IsBlank(loop.Value) {
			span.Over = synth.Var("over", over)
			d.Values = append(d.Values, span.Over)
			item := d.Typed(&ast.IndexExpr{X: d.Use(span.Over), Lbrack: loop.For, Index: d.Use(span.From)}, d.TypeOf(loop.Value))
			start = append(start, declare(loop.Value, item)...)
		}
	}

	d.output(Code, intType, nil)
	for _, reason := range d.findExits(body) {
		d.obstacle = max(d.obstacle, reason)
	}
	if d.obstacle != "" {
		return nil, d.obstacle
	}
	if d.Exits == nil {
		d.Outputs = nil
	}
	if span.Breaks {
		d.output(Carried, intType, span.From)
	}
	d.takeVariables()
	d.findReductions(statement)

	var stretch ast.Stmt = &ast.ForStmt{
		For: loop.Pos(), Cond: d.Binary(d.Use(span.From), token.LSS, d.Use(span.To)),
		Post: d.Assign(d.Binary(d.Use(span.From), token.ADD, d.Int(intType, span.Step)), span.From),
		Body: &ast.BlockStmt{Lbrace: body.Lbrace, List: append(start, d.redirect(body)), Rbrace: body.Rbrace},
	}
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		stretch = &ast.LabeledStmt{Label: labeled.Label, Stmt: stretch}
	}
	return d.finish(stretch)
}

// readClauses fills in the span, and reports whether the loop has the usual form.
func (d *draft) readClauses(loop *ast.ForStmt) bool {
	init, _ := loop.Init.(*ast.AssignStmt)
	cond, _ := ast.Unparen(loop.Cond).(*ast.BinaryExpr)
	if init == nil || init.Tok != token.DEFINE || len(init.Lhs) != 1 || cond == nil || cond.Op != token.LSS && cond.Op != token.LEQ {
		return false
	}
	span := d.Span
	span.Index, span.Start, span.End = init.Lhs[0].(*ast.Ident), init.Rhs[0], cond.Y
	if cond.Op == token.LEQ {
		span.Beyond = 1
	}
	compared := cond.X
	if sum, ok := ast.Unparen(compared).(*ast.BinaryExpr); ok && sum.Op == token.ADD && d.small(sum.Y) >= 0 && d.small(span.Start) >= 0 {
		compared, span.Beyond = sum.X, span.Beyond-d.small(sum.Y)
	}
	index, _ := d.Defs[span.Index].(*types.Var)
	switch post := loop.Post.(type) {
	case *ast.IncDecStmt:
		if post.Tok != token.INC || d.variable(post.X) != index {
			return false
		}
	case *ast.AssignStmt:
		if span.Step = d.small(post.Rhs[0]); post.Tok != token.ADD_ASSIGN || d.variable(post.Lhs[0]) != index {
			return false
		}
	default:
		return false
	}
	return index != nil && types.Unalias(index.Type()) == intType && d.variable(compared) == index && span.Step > 0 &&
		!slices.ContainsFunc(d.mentions[index], func(m mention) bool { return m.addresses || m.writes && !holds(loop.Post, m.pos) })
}

// small returns the value of a constant that is far from overflowing, or -1.
func (f *finder) small(x ast.Expr) int {
	if value := f.Types[x].Value; value != nil {
		if n, exact := constant.Int64Val(constant.ToInt(value)); exact && 0 <= n && n < 1<<24 {
			return int(n)
		}
	}
	return -1
}

// variable returns the local variable that x is, or nil.
func (f *finder) variable(x ast.Expr) *types.Var {
	id, _ := ast.Unparen(x).(*ast.Ident)
	return f.local(id)
}

// isSteady reports whether x has no effect, and nothing but a store through a pointer can change it while the loop runs.
func (d *draft) isSteady(x ast.Expr, loop *ast.ForStmt) bool {
	if d.Types[x].Value != nil {
		return true
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		v := d.local(x)
		d.Span.EndInMemory = d.Span.EndInMemory || v == nil || d.isPointedTo(v)
		return !slices.ContainsFunc(d.mentions[v], func(m mention) bool {
			return (m.writes || m.addresses) && (holds(loop, m.pos) || m.captures)
		})
	case *ast.SelectorExpr:
		selection := d.Selections[x]
		d.Span.EndInMemory = d.Span.EndInMemory || selection == nil || selection.Indirect()
		return selection == nil || d.isSteady(x.X, loop)
	case *ast.BinaryExpr:
		return d.isSteady(x.X, loop) && d.isSteady(x.Y, loop)
	case *ast.CallExpr:
		isPure := d.isBuiltin(x, "min") || d.isBuiltin(x, "max") || d.Types[x.Fun].IsType() && types.Unalias(d.TypeOf(x)) == intType ||
			d.isBuiltin(x, "len") && !is[*types.Map](d.TypeOf(x.Args[0])) && !is[*types.Chan](d.TypeOf(x.Args[0]))
		return isPure && !slices.ContainsFunc(x.Args, func(arg ast.Expr) bool {
			return !d.isSteady(arg, loop) || d.Types[x.Fun].IsType() && d.Span.EndInMemory
		})
	}
	return false
}
