package region

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/synth"
	"github.com/lanes/lanes/gen/internal/vectype"
)

// A finder holds what is known about one kernel.
type finder struct {
	synth.Maker
	pkg      *source.Package
	kernel   *source.Kernel
	looping  map[*types.Func]bool // see [finder.holdsLoop]
	mentions map[*types.Var][]mention
	values   map[*types.Var]ast.Expr // that variables are declared with
	inferred map[*types.Var]bool     // declared with := or range, from an expression that calls or selects
	jumpedTo map[types.Object]bool   // the labels of gotos
	around   []ast.Node              // the functions and loops around the node being visited
}

// Find returns the candidates of each kernel of pkg. It adds to pkg.Info.
func Find(pkg *source.Package) []*Kernel {
	var kernels []*Kernel
	looping := map[*types.Func]bool{}
	for _, k := range pkg.Kernels {
		f := &finder{Maker: synth.Maker{Info: pkg.Info}, pkg: pkg, kernel: k, looping: looping, around: []ast.Node{k.Decl}}
		f.survey()
		body := &Candidate{Node: k.Decl.Body, Inner: f.within(k.Decl.Body)}
		body.Whole, body.Obstacle = f.body()
		kernels = append(kernels, &Kernel{k, body, instancesOf(k)})
	}
	return kernels
}

// within returns the outermost candidates below a node.
func (f *finder) within(root ast.Node) (found []*Candidate) {
	inRun := map[ast.Node]bool{}
	ast.Inspect(root, func(node ast.Node) bool {
		if inRun[node] {
			return false
		}
		for _, run := range f.runs(Statements(node)) {
			c := &Candidate{Node: run[0]}
			for _, s := range run {
				inRun[s], c.Inner = true, append(c.Inner, f.within(s)...)
			}
			c.Whole, c.Obstacle = f.run(run)
			found = append(found, c)
		}
		if node == root {
			return true
		}
		candidates, descend := f.at(node)
		found = append(found, candidates...)
		return descend
	})
	slices.SortFunc(found, func(a, b *Candidate) int { return int(a.Node.Pos() - b.Node.Pos()) })
	return found
}

// at returns the candidates of a node, or else says to look into it.
func (f *finder) at(node ast.Node) (found []*Candidate, descend bool) {
	nested := func(scope ast.Node) []*Candidate {
		f.around = append(f.around, scope)
		defer func() { f.around = f.around[:len(f.around)-1] }()
		return f.within(scope)
	}
	if loop := LoopOf(node); loop != nil {
		c := &Candidate{Node: loop, Inner: nested(loop)}
		if labeled, ok := node.(*ast.LabeledStmt); ok && f.jumpedTo[f.Defs[labeled.Label]] {
			c.Obstacle = "a goto leads to its label"
		} else {
			c.Whole, c.Obstacle = f.loop(node.(ast.Stmt))
			c.Iterations = f.iterations(node.(ast.Stmt))
			if f.kernel.Parallel {
				c.Chunk, c.NoChunk = f.chunk(node.(ast.Stmt))
			}
		}
		return []*Candidate{c}, false
	}
	switch node := node.(type) {
	case *ast.FuncLit:
		return nested(node), false
	case *ast.GoStmt:
		return f.within(node.Call), false
	case *ast.DeferStmt:
		return f.within(node.Call), false
	case *ast.CallExpr:
		if f.callsLoop(node) {
			c := &Candidate{Node: node, Inner: f.within(node)}
			c.Whole, c.Obstacle = f.call(node)
			return []*Candidate{c}, false
		}
	}
	return nil, true
}

// LoopOf returns the loop that a node is, perhaps under a label, or else nil.
func LoopOf(node ast.Node) ast.Stmt {
	if labeled, ok := node.(*ast.LabeledStmt); ok {
		node = labeled.Stmt
	}
	switch node := node.(type) {
	case *ast.ForStmt:
		return node
	case *ast.RangeStmt:
		return node
	}
	return nil
}

// HasLoop reports whether a function holds a for statement itself.
func HasLoop(fn *ast.FuncDecl) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(fn)), func(node ast.Node) bool { return LoopOf(node) != nil })
}

// BodyOf returns the body of a loop.
func BodyOf(loop ast.Stmt) *ast.BlockStmt {
	if s, ok := loop.(*ast.ForStmt); ok {
		return s.Body
	}
	return loop.(*ast.RangeStmt).Body
}

// Statements returns those of a block or a clause, and nil for any other node.
func Statements(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	}
	return nil
}

// callsLoop reports whether inlining a call might bring in a loop, or a run of vector operations.
func (f *finder) callsLoop(call *ast.CallExpr) bool {
	switch callee := typeutil.Callee(f.Info, call).(type) {
	case *types.Func:
		return f.holdsLoop(callee.Origin())
	case *types.Var:
		literal, ok := f.values[callee].(*ast.FuncLit)
		return ok && f.mayGain(literal)
	}
	return false
}

func (f *finder) holdsLoop(fn *types.Func) bool {
	decl := f.pkg.Body(fn)
	if decl == nil || source.IsLanes(fn.Pkg()) || f.pkg.KernelOf(fn) != nil {
		return false
	}
	if _, known := f.looping[fn]; !known {
		f.looping[fn] = false // in case it is recursive
		f.looping[fn] = f.mayGain(decl.Body)
	}
	return f.looping[fn]
}

func (f *finder) mayGain(body ast.Node) bool {
	for node := range ast.Preorder(body) {
		if call, ok := node.(*ast.CallExpr); LoopOf(node) != nil || ok && f.callsHelperLoop(call) {
			return true
		}
	}
	return f.vectorOperations(body) >= shortestRun
}

func (f *finder) callsHelperLoop(call *ast.CallExpr) bool {
	callee := typeutil.StaticCallee(f.Info, call)
	return callee != nil && f.holdsLoop(callee.Origin())
}

// shortestRun is the fewest vector operations that repay a call of assembly.
const shortestRun = 4

// runs returns the stretches of simple statements in a list that all work on vector types.
func (f *finder) runs(list []ast.Stmt) (runs [][]ast.Stmt) {
	start, operations := 0, 0
	for i := range len(list) + 1 {
		n := 0
		if i < len(list) && f.isSimple(list[i]) {
			n = f.vectorOperations(list[i])
		}
		if operations += n; n > 0 {
			continue
		}
		if operations >= shortestRun {
			runs = append(runs, list[start:i])
		}
		start, operations = i+1, 0
	}
	return runs
}

// isSimple reports whether a statement means the same in a block of its own, but for what it declares.
func (f *finder) isSimple(s ast.Stmt) bool {
	assignment, ok := s.(*ast.AssignStmt)
	if !ok {
		_, ok = s.(*ast.ExprStmt)
		return ok && !f.isPanic(s)
	}
	return assignment.Tok != token.DEFINE || !slices.ContainsFunc(assignment.Lhs, func(x ast.Expr) bool { return f.Uses[x.(*ast.Ident)] != nil })
}

func (f *finder) vectorOperations(root ast.Node) (n int) {
	isVector := func(t types.Type) bool {
		_, ok := vectype.Of(t)
		return ok
	}
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok {
			if callee := typeutil.StaticCallee(f.Info, call); callee != nil {
				if receiver := callee.Signature().Recv(); isVector(f.TypeOf(call)) || receiver != nil && isVector(receiver.Type()) {
					n++
				}
			}
		}
	}
	return n
}
