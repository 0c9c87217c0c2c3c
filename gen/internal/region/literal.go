package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"unicode/utf8"

	"github.com/lanes/lanes/gen/internal/synth"
	"github.com/lanes/lanes/gen/internal/terse"
)

// body returns the region that is the whole kernel. It needs no literal.
func (f *finder) body() (*Region, string) {
	d, signature := f.newDraft(Body, f.kernel.Decl.Body), f.kernel.Func.Signature()
	if receiver := signature.Recv(); receiver != nil {
		d.Values = append(d.Values, receiver)
	}
	d.Values = slices.AppendSeq(d.Values, signature.Params().Variables())
	for v := range signature.Results().Variables() {
		if d.output(Result, v.Type(), nil); !isPlain(v.Type()) {
			return nil, "it returns more than numbers"
		}
	}
	d.findTypeParams(terse.Map(d.Values, (*types.Var).Type)...)
	return d.Region, ""
}

func (f *finder) loop(statement ast.Stmt) (*Region, string) {
	d := f.newDraft(Loop, statement)
	d.Ends = d.ends(statement)
	d.output(Code, intType, nil)
	stuck := d.findExits(BodyOf(LoopOf(statement)))
	for node := range ast.Preorder(statement) {
		if s, ok := node.(ast.Stmt); ok && stuck[s] != "" {
			return nil, stuck[s]
		}
	}
	if d.Exits == nil {
		d.Outputs = nil
	}
	d.takeVariables()
	return d.finish(d.redirect(statement))
}

func (f *finder) call(call *ast.CallExpr) (*Region, string) {
	d := f.newDraft(Call, call)
	var results []*types.Var
	tuple, several := d.TypeOf(call).(*types.Tuple)
	if !several {
		tuple = types.NewTuple(synth.Var("", d.TypeOf(call)))
	}
	for v := range tuple.Variables() {
		if results = append(results, d.output(Result, v.Type(), nil).result); !d.canHandOut(v.Type()) {
			return nil, "it returns more than numbers"
		}
	}
	d.takeVariables()
	if results == nil {
		return d.finish(&ast.ExprStmt{X: call})
	}
	return d.finish(d.Assign(call, results...))
}

func (f *finder) run(list []ast.Stmt) (*Region, string) {
	d := f.newDraft(Run, terse.Map(list, func(s ast.Stmt) ast.Node { return s })...)
	for _, s := range list {
		if assignment, ok := s.(*ast.AssignStmt); ok && assignment.Tok == token.DEFINE {
			for _, name := range assignment.Lhs {
				v, _ := d.Defs[name.(*ast.Ident)].(*types.Var)
				if !slices.ContainsFunc(d.mentions[v], func(m mention) bool { return !anyHolds(d.Nodes, m.pos) }) {
					continue
				}
				escapes := func(m mention) bool { return (m.addresses || m.captures) && anyHolds(d.Nodes, m.pos) }
				if d.output(Declared, v.Type(), v); !d.canHandOut(v.Type()) || slices.ContainsFunc(d.mentions[v], escapes) {
					return nil, "later code uses " + v.Name() + ", which holds more than numbers"
				}
			}
		}
	}
	d.takeVariables()
	return d.finish(list...)
}

// iterations returns the region that resumes a loop, or nil if there is none.
func (f *finder) iterations(statement ast.Stmt) *Region {
	d, loop := f.newDraft(Iterations, statement), LoopOf(statement)
	body := BodyOf(loop)
	d.Ends, d.site, d.code, d.extent = d.ends(statement), body.Lbrace, []ast.Node{body}, []ast.Node{body}
	d.Special = synth.Var("special", synth.Signature([]*types.Var{synth.Var("reason", types.Typ[types.String])}, nil))
	d.output(Code, intType, nil)
	turns := synth.Var("turns", intType)
	d.output(Turns, intType, turns)

	var (
		goesOn      ast.Expr
		start, post []ast.Stmt
	)
	switch loop := loop.(type) {
	case *ast.ForStmt:
		// Go's turns are a loop of their own, in which each iteration would not get new variables.
		if init, ok := loop.Init.(*ast.AssignStmt); ok && d.keepsVariables(init.Lhs...) {
			return nil
		}
		if goesOn = loop.Cond; goesOn != nil {
			d.code = append(d.code, goesOn)
		}
		if loop.Post != nil {
			d.code, post = append(d.code, loop.Post), []ast.Stmt{loop.Post}
		}
	case *ast.RangeStmt:
		if goesOn, start = d.counted(loop); goesOn == nil {
			return nil
		}
		post = []ast.Stmt{&ast.IncDecStmt{X: d.Use(d.Range.Index), Tok: token.INC}}
	}
	d.findExits(body)
	d.takeVariables()
	d.Deadline = synth.Var("deadline", intType)
	d.Values = append(d.Values, d.Deadline)

	var state []ast.Expr
	var slots []*types.Var
	for _, o := range d.Outputs {
		if value := d.valueOf(o); value != nil {
			state, slots = append(state, value), append(slots, o.result)
		}
	}
	d.Begin = synth.Var("begin", synth.Signature(slots, nil))
	head := []ast.Stmt{&ast.ExprStmt{X: d.Call(d.Use(d.Begin), state...)}}
	if goesOn != nil {
		head = append(head, &ast.IfStmt{Cond: goesOn, Body: synth.Block(), Else: &ast.BranchStmt{Tok: token.BREAK}})
	}
	head = append(head, &ast.IfStmt{Cond: d.Binary(d.Use(d.Deadline), token.LSS, d.Use(turns)), Body: synth.Block(d.leave(Retreat, nil))})
	var resumed ast.Stmt = &ast.ForStmt{
		For: loop.Pos(), Post: synth.Block(append(post, &ast.IncDecStmt{X: d.Use(turns), Tok: token.INC})...),
		Body: &ast.BlockStmt{Lbrace: body.Lbrace, List: slices.Concat(head, start, []ast.Stmt{d.redirect(body)}), Rbrace: body.Rbrace},
	}
	if labeled, ok := statement.(*ast.LabeledStmt); ok {
		resumed = &ast.LabeledStmt{Label: labeled.Label, Stmt: resumed}
	}
	r, _ := d.finish(d.Define(d.Int(intType, 0), turns), resumed)
	return r
}

// counted spells out a range loop. It returns the test that lets an iteration
// run, or nil if the loop cannot be resumed, and the statements that start one.
func (d *draft) counted(loop *ast.RangeStmt) (goesOn ast.Expr, start []ast.Stmt) {
	over, index := types.Default(d.TypeOf(loop.X)), types.Type(intType)
	var element types.Type
	switch core := Core(over).(type) {
	case *types.Slice:
		element = core.Elem()
	case *types.Array:
		element = core.Elem()
	case *types.Pointer:
		element = Core(core.Elem()).(*types.Array).Elem()
	case *types.Basic:
		if element = types.Typ[types.Byte]; !IsString(over) {
			element, index = nil, over
		}
	default:
		return nil, nil
	}
	// Go does not evaluate an array of which it needs only the length, and before 1.22 all iterations share the variables.
	sharesVariables := version.Compare(d.pkg.GoVersion(loop.Pos()), "go1.22") < 0 && d.keepsVariables(loop.Key, loop.Value)
	if IsBlank(loop.Value) && is[*types.Array](over) && !isName(loop.X) || sharesVariables || !d.canSpell(index) {
		return nil, nil
	}
	d.Range = &Range{synth.Var("over", over), synth.Var("index", index)}
	if d.Values = append(d.Values, d.Range.Index); is[*types.Array](over) {
		d.References = append(d.References, Reference{d.Range.Over, true})
	} else {
		d.Values = append(d.Values, d.Range.Over)
	}
	d.output(Carried, index, d.Range.Index)

	i := func() ast.Expr { return d.Use(d.Range.Index) }
	item := func() ast.Expr {
		x := d.Typed(&ast.IndexExpr{X: d.Use(d.Range.Over), Lbrack: loop.For, Index: i()}, element)
		if is[*types.Array](over) { // go/ssa cannot tell that this one is addressable, and would copy all of it.
			return d.Typed(&ast.StarExpr{X: d.Typed(&ast.UnaryExpr{Op: token.AND, X: x}, types.NewPointer(element))}, element)
		}
		return x
	}
	if IsString(over) { // Go decodes what is not ASCII.
		isWide := d.Binary(item(), token.GEQ, d.Int(element, utf8.RuneSelf))
		start = append(start, &ast.IfStmt{Cond: isWide, Body: synth.Block(d.special(loop.X.Pos(), NotASCII))})
	}
	assignment := &ast.AssignStmt{Tok: loop.Tok}
	for _, pair := range []struct {
		target ast.Expr
		value  func() ast.Expr
	}{{loop.Key, i}, {loop.Value, item}} {
		if !IsBlank(pair.target) {
			// go/ssa converts the byte of a string to the type of the variable.
			assignment.Lhs, assignment.Rhs = append(assignment.Lhs, pair.target), append(assignment.Rhs, pair.value())
			d.code, d.extent = append(d.code, pair.target), append(d.extent, pair.target)
		}
	}
	if assignment.Lhs != nil {
		start = append(start, assignment)
	}
	if element == nil {
		return d.Binary(i(), token.LSS, d.Use(d.Range.Over)), start
	}
	return d.Binary(i(), token.LSS, d.Measure("len", d.Range.Over)), start
}

// IsBlank reports whether a range loop lacks its key or value x, or ignores it.
func IsBlank(x ast.Expr) bool {
	id, ok := x.(*ast.Ident)
	return x == nil || ok && id.Name == "_"
}

func isName(x ast.Expr) bool {
	_, ok := ast.Unparen(x).(*ast.Ident)
	return ok
}

// keepsVariables reports whether anything may hold on to the variables that a loop declares.
func (d *draft) keepsVariables(names ...ast.Expr) bool {
	return slices.ContainsFunc(names, func(x ast.Expr) bool {
		id, _ := x.(*ast.Ident)
		v, _ := d.Defs[id].(*types.Var)
		return slices.ContainsFunc(d.mentions[v], func(m mention) bool { return m.addresses || m.captures })
	})
}

// special is the statement that hands the iteration back.
func (d *draft) special(pos token.Pos, reason string) ast.Stmt {
	call := d.Call(d.Use(d.Special), d.Text(reason))
	call.(*ast.CallExpr).Lparen = pos
	return &ast.ExprStmt{X: call}
}

// room measures a slice or string so that the start of any part of it follows.
func (d *draft) room(v *types.Var) ast.Expr {
	return d.Measure(terse.If(IsString(v.Type()), "len", "cap"), v)
}

// valueOf returns what an output is set to wherever the region ends, or nil if that depends on the place.
func (d *draft) valueOf(o *Output) ast.Expr {
	switch o.Role {
	case Turns, Carried, Declared:
		return d.Use(o.Var)
	case Low:
		return d.Binary(d.Use(d.firstRoom(o.Var)), token.SUB, d.room(o.Var))
	case High:
		return d.Binary(d.valueOf(&Output{Role: Low, Var: o.Var}), token.ADD, d.Measure("len", o.Var))
	}
	return nil
}

// firstRoom is the variable that holds the room of v on entry.
func (d *draft) firstRoom(v *types.Var) *types.Var {
	if d.rooms[v] == nil {
		d.rooms[v] = synth.Var("room", intType)
	}
	return d.rooms[v]
}

// leave is the statement that sets the outputs and returns.
func (d *draft) leave(code int, locals []*Output) ast.Stmt {
	block := synth.Block()
	for _, o := range d.Outputs {
		value := d.valueOf(o)
		if o.Role == Code {
			value = d.Int(intType, code)
		} else if slices.Contains(locals, o) {
			value = d.Use(o.Var)
		}
		if value != nil {
			block.List = append(block.List, d.Assign(value, o.result))
		}
	}
	block.List = append(block.List, &ast.ReturnStmt{})
	return block
}

// finish wraps the statements in the region's literals.
func (d *draft) finish(statements ...ast.Stmt) (*Region, string) {
	if d.obstacle != "" {
		return nil, d.obstacle
	}
	var body []ast.Stmt
	for _, c := range d.Prologue {
		body = append(body, d.Define(c.Value, c.Var))
	}
	for _, o := range d.Outputs {
		if o.Role == Low {
			body = append(body, d.Define(d.room(o.Var), d.firstRoom(o.Var)))
		}
	}
	params := slices.Clone(d.Values)
	if d.Kind == Iterations {
		params = append(params, d.Begin, d.Special)
	}
	results := terse.Map(d.Outputs, func(o *Output) *types.Var { return o.result })
	literal := d.Literal(params, results, slices.Concat(body, statements, []ast.Stmt{d.leave(0, nil)})...)
	literal.Type.Func = d.Pos()
	d.Holder = d.Literal(terse.Map(d.References, func(r Reference) *types.Var { return r.Var }), nil, synth.Discard(literal))
	d.findTypeParams()
	return d.Region, ""
}
