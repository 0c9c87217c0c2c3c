package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A Reduction is a variable from outside a loop whose value can be put together from those of its stretches.
type Reduction struct {
	*types.Var
	// Op is an arithmetic operator, or else a comparison for an extreme, or ASSIGN for a flag.
	Op      token.Token
	Builtin bool     // the extreme is taken by min or max, and not by an if statement
	Flag    ast.Expr // the constant that a flag is set to
	// Followers are set whenever the if statement finds a new extreme.
	Followers []*types.Var
	Place     *types.Var // the one that is set to the loop's index, if any
	// Contest is the condition of "if x[i] > x[at] { at = i }", whose variable is only a place.
	Contest ast.Expr
}

// findReductions refuses the loop unless each variable from outside that it changes belongs to a reduction.
func (d *draft) findReductions(statement ast.Stmt) {
	var explained []ast.Node // the mentions within these need no more thought
	byVar := map[*types.Var]*Reduction{}
	// A function literal from outside the loop would change the variable itself, and not a piece's copy.
	ast.Inspect(BodyOf(LoopOf(statement)), func(node ast.Node) bool {
		if d.alwaysLeaves(Statements(node), statement) {
			explained = append(explained, node) // A piece that gets here is thrown away.
			return false
		}
		r, names := d.reduction(node)
		if r == nil || d.declares(r.Var) {
			return true
		}
		old := byVar[r.Var]
		if old == nil && !slices.ContainsFunc(r.Followers, func(v *types.Var) bool { return byVar[v] != nil }) {
			d.Span.Reductions = append(d.Span.Reductions, r)
			for _, v := range append(r.Followers, r.Var) {
				byVar[v] = r
			}
		} else if old == nil || !d.isSameReduction(old, r) {
			return true
		}
		explained = append(explained, names...)
		return true
	})
	for _, v := range slices.Concat(d.Values, referenced(d.References)) {
		inside := slices.DeleteFunc(slices.Clone(d.mentions[v]), func(m mention) bool { return !anyHolds(d.code, m.pos) })
		unexplained := slices.DeleteFunc(slices.Clone(inside), func(m mention) bool { return anyHolds(explained, m.pos) })
		writes := func(m mention) bool { return m.writes }
		switch isValue := slices.Contains(d.Values, v); {
		case byVar[v] != nil && !isValue:
			d.refuse("a pointer or a function literal can see %s while the loop changes it", v.Name())
		case byVar[v] != nil && len(unexplained) > 0, isValue && slices.ContainsFunc(unexplained, func(m mention) bool { return m.writes || m.addresses }):
			d.refuse("%s passes from one iteration to the next, and is not just a sum, a product, an extreme or a flag", v.Name())
		case !isValue && slices.ContainsFunc(inside, writes) && (d.Exits != nil || d.Span.Breaks):
			d.refuse("it both changes %s and leaves early", v.Name())
		}
	}
}

func referenced(references []Reference) (vars []*types.Var) {
	for _, r := range references {
		vars = append(vars, r.Var)
	}
	return vars
}

// alwaysLeaves reports whether some simple statements end by leaving the loop.
func (d *draft) alwaysLeaves(list []ast.Stmt, loop ast.Stmt) bool {
	if len(list) == 0 || slices.ContainsFunc(list[:len(list)-1], func(s ast.Stmt) bool { return !isAssignment(s) }) {
		return false
	}
	last := list[len(list)-1]
	return slices.ContainsFunc(d.Exits, func(e Exit) bool { return e.Stmt == last }) || slices.Contains(d.breaksOf(loop), last)
}

func isAssignment(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.AssignStmt, *ast.IncDecStmt:
		return true
	}
	return false
}

func (d *draft) isSameReduction(a, b *Reduction) bool {
	return a.Var == b.Var && a.Op == b.Op && a.Builtin == b.Builtin && slices.Equal(a.Followers, b.Followers) && a.Place == b.Place && a.Contest == b.Contest &&
		(a.Flag == nil || d.Types[a.Flag].Value.ExactString() == d.Types[b.Flag].Value.ExactString())
}

// combiners gives the operator that joins the results of two stretches.
var combiners = map[token.Token]token.Token{
	token.ADD: token.ADD, token.SUB: token.ADD, token.MUL: token.MUL, token.OR: token.OR, token.AND: token.AND, token.XOR: token.XOR,
	token.ADD_ASSIGN: token.ADD, token.SUB_ASSIGN: token.ADD, token.MUL_ASSIGN: token.MUL,
	token.OR_ASSIGN: token.OR, token.AND_ASSIGN: token.AND, token.XOR_ASSIGN: token.XOR,
}

// reduction recognises a step of one. It also returns the mentions that are part of the pattern.
func (d *draft) reduction(node ast.Node) (*Reduction, []ast.Node) {
	switch s := node.(type) {
	case *ast.IncDecStmt:
		if v := d.variable(s.X); v != nil {
			return &Reduction{Var: v, Op: token.ADD}, []ast.Node{s.X}
		}
	case *ast.IfStmt:
		return d.extreme(s)
	case *ast.AssignStmt:
		v := d.variable(s.Lhs[0])
		if v == nil || len(s.Lhs) != 1 || !isPlain(v.Type()) {
			break
		}
		if op, ok := combiners[s.Tok]; ok {
			return &Reduction{Var: v, Op: op}, []ast.Node{s.Lhs[0]}
		}
		if s.Tok != token.ASSIGN {
			break
		}
		if basic, ok := v.Type().Underlying().(*types.Basic); ok && d.Types[s.Rhs[0]].Value != nil && basic.Info()&(types.IsBoolean|types.IsInteger) != 0 {
			return &Reduction{Var: v, Op: token.ASSIGN, Flag: s.Rhs[0]}, []ast.Node{s.Lhs[0]}
		}
		switch x := ast.Unparen(s.Rhs[0]).(type) {
		case *ast.BinaryExpr:
			if op, ok := combiners[x.Op]; ok && d.variable(x.X) == v {
				return &Reduction{Var: v, Op: op}, []ast.Node{s.Lhs[0], x.X}
			}
		case *ast.CallExpr:
			own := slices.IndexFunc(x.Args, func(arg ast.Expr) bool { return d.variable(arg) == v })
			for name, op := range map[string]token.Token{"min": token.LSS, "max": token.GTR} {
				if own >= 0 && d.isBuiltin(x, name) {
					return &Reduction{Var: v, Op: op, Builtin: true}, []ast.Node{s.Lhs[0], x.Args[own]}
				}
			}
		}
	}
	return nil, nil
}

// extreme recognises "if x > best { best, at = x, i }". A stretch may take the branch
// where the source would not, so the statements in it must call nothing.
func (d *draft) extreme(s *ast.IfStmt) (*Reduction, []ast.Node) {
	cond, _ := ast.Unparen(s.Cond).(*ast.BinaryExpr)
	if cond == nil || mirrored[cond.Op] == token.ILLEGAL || s.Else != nil || d.calls(s.Body) {
		return nil, nil
	}
	r, names := &Reduction{}, []ast.Node(nil)
	for _, statement := range s.Body.List {
		assignment, ok := statement.(*ast.AssignStmt)
		if !ok || assignment.Tok != token.ASSIGN || len(assignment.Lhs) != len(assignment.Rhs) {
			return nil, nil
		}
		for i, target := range assignment.Lhs {
			v, value := d.variable(target), types.ExprString(ast.Unparen(assignment.Rhs[i]))
			switch names = append(names, target); {
			case v == nil || d.declares(v) || !isPlain(v.Type()) || v == r.Var:
				return nil, nil
			case r.Var == nil && d.variable(cond.Y) == v && value == types.ExprString(ast.Unparen(cond.X)):
				r.Var, r.Op, names = v, cond.Op, append(names, cond.Y)
			case r.Var == nil && d.variable(cond.X) == v && value == types.ExprString(ast.Unparen(cond.Y)):
				r.Var, r.Op, names = v, mirrored[cond.Op], append(names, cond.X)
			default:
				if r.Followers = append(r.Followers, v); d.isIndex(assignment.Rhs[i]) {
					r.Place = v
				}
			}
		}
	}
	isStrict := cond.Op == token.LSS || cond.Op == token.GTR
	if r.Var == nil && isStrict && len(names) == 1 && r.Place != nil && d.isContest(cond, r.Place) {
		return &Reduction{Var: r.Place, Op: cond.Op, Contest: cond}, append(names, cond)
	}
	// Where ties count, only the place shows whether a stretch has found anything.
	if r.Var == nil || slices.Contains(r.Followers, r.Var) || !isStrict && r.Place == nil {
		return nil, nil
	}
	return r, names
}

var mirrored = map[token.Token]token.Token{token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ}

func (d *draft) isIndex(x ast.Expr) bool {
	v := d.variable(x)
	return v != nil && d.Defs[d.Span.Index] == v && !slices.ContainsFunc(d.mentions[v], func(m mention) bool {
		return (m.writes || m.addresses) && anyHolds(d.code, m.pos)
	})
}

// isContest reports whether cond compares two elements of a slice that never changes: that at the loop's index, and that at a place.
func (d *draft) isContest(cond *ast.BinaryExpr, place *types.Var) bool {
	x, _ := ast.Unparen(cond.X).(*ast.IndexExpr)
	y, _ := ast.Unparen(cond.Y).(*ast.IndexExpr)
	if x == nil || y == nil {
		return false
	}
	slice := d.variable(x.X)
	return slice != nil && slice == d.variable(y.X) && !d.declares(slice) && is[*types.Slice](slice.Type()) &&
		(d.isIndex(x.Index) && d.variable(y.Index) == place || d.isIndex(y.Index) && d.variable(x.Index) == place)
}

// calls reports whether a node holds a call of a function that could have an effect.
func (d *draft) calls(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok && !d.Types[call.Fun].IsType() && !d.isBuiltin(call, "len") {
			return true
		}
	}
	return false
}
