package choose

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/terse"
)

// The counts that an estimate takes for granted. Time is in units of one node of syntax.
const (
	turns      = 256 // of a loop, on a long input
	shortest   = 64  // of a loop with a constant count that is worth marking for
	anyCall    = 200 // the time of a call outside the loops
	helperLoop = 30  // the time of one turn in a function that is given a slice or a string
)

// weight estimates the time that a node takes, where the given loops are so many times as fast.
func weight(info *types.Info, root ast.Node, gains map[token.Pos]float64) (total float64) {
	ast.PreorderStack(root, nil, func(node ast.Node, stack []ast.Node) bool {
		share, inLoop := 1.0, false
		for _, outer := range stack {
			if region.LoopOf(outer) == outer {
				share, inLoop = share*turnsOf(info, outer)/max(gains[outer.Pos()], 1), true
			} else if returns(outer) {
				share = 1 // It runs once, however many loops it leaves.
			}
		}
		if call, ok := node.(*ast.CallExpr); ok && !inLoop && info.Types[call.Fun].IsValue() {
			share = terse.If(walksSequence(info, call), turns*helperLoop, float64(anyCall))
		}
		total += share
		return true
	})
	return total
}

func returns(node ast.Node) bool {
	list := region.Statements(node)
	if len(list) == 0 {
		return false
	}
	_, ok := list[len(list)-1].(*ast.ReturnStmt)
	return ok
}

// turnsOf is the constant that bounds a loop, if that is smaller than the usual count.
func turnsOf(info *types.Info, loop ast.Node) float64 {
	var bound ast.Expr
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		t := region.Core(info.TypeOf(loop.X))
		if pointer, ok := t.(*types.Pointer); ok {
			t = region.Core(pointer.Elem())
		}
		if array, ok := t.(*types.Array); ok {
			return float64(min(max(array.Len(), 1), turns))
		}
		bound = loop.X
	case *ast.ForStmt:
		if test, ok := loop.Cond.(*ast.BinaryExpr); ok && test.Op == token.LSS {
			bound = test.Y
		}
	}
	if c := info.Types[bound].Value; c != nil && c.Kind() == constant.Int {
		n, _ := constant.Float64Val(c)
		return min(max(n, 1), turns)
	}
	return turns
}

// walksSequence reports whether a call hands a slice or a string to a function, which may well go through it.
func walksSequence(info *types.Info, call *ast.CallExpr) bool {
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		_, isSlice := region.Core(info.TypeOf(arg)).(*types.Slice)
		return info.Types[arg].Value == nil && (isSlice || region.IsString(info.TypeOf(arg)))
	})
}

// Gain estimates how many times as fast as its source the kernel is on a long input. It
// gives no credit for what depends on luck, such as a call that may be rare.
func (k *Kernel) Gain(info *types.Info) float64 {
	gains := map[token.Pos]float64{}
	for _, part := range k.Parts {
		if v := part.Versions[len(part.Versions)-1]; !v.Code.MayHandBackOften && !leavesOutLoop(part, v) {
			for _, loop := range v.Loops {
				gains[loop.Pos] = max(gains[loop.Pos], loop.Gain)
			}
		}
	}
	ast.PreorderStack(k.Decl.Body, nil, func(node ast.Node, stack []ast.Node) bool {
		isInner := slices.ContainsFunc(stack, func(outer ast.Node) bool { return region.LoopOf(outer) != nil })
		if region.LoopOf(node) == node && (turnsOf(info, node) < shortest || isInner && !isCounted(node) || !mayBeLong(info, node, stack)) {
			delete(gains, node.Pos())
		}
		return true
	})
	return weight(info, k.Decl.Body, nil) / weight(info, k.Decl.Body, gains)
}

// mayBeLong reports whether a loop can be reached in this build, and is bounded by more than the bits of a number.
func mayBeLong(info *types.Info, loop ast.Node, stack []ast.Node) bool {
	for i, outer := range stack[1:] {
		if branch, ok := stack[i].(*ast.IfStmt); ok && outer == branch.Body && info.Types[branch.Cond].Value == constant.MakeBool(false) {
			return false
		}
	}
	// A loop that shifts by its counter ends within a word's width, or has no more to do.
	counters := map[types.Object]bool{}
	for node := range ast.Preorder(loop) {
		if step, ok := node.(*ast.IncDecStmt); ok {
			id, _ := step.X.(*ast.Ident)
			counters[info.Uses[id]] = id != nil
		}
	}
	for node := range ast.Preorder(loop) {
		if shift, ok := node.(*ast.BinaryExpr); ok && (shift.Op == token.SHL || shift.Op == token.SHR) && isMultipleOf(info, shift.Y, counters) {
			return false
		}
	}
	return true
}

func isMultipleOf(info *types.Info, x ast.Expr, counters map[types.Object]bool) bool {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return counters[info.Uses[x]]
	case *ast.BinaryExpr:
		return x.Op == token.MUL && (isMultipleOf(info, x.X, counters) || isMultipleOf(info, x.Y, counters))
	case *ast.CallExpr:
		return info.Types[x.Fun].IsType() && isMultipleOf(info, x.Args[0], counters)
	}
	return false
}

// leavesOutLoop reports whether a loop lies on a special path of a region. That is then hardly rare.
func leavesOutLoop(part *Part, v *Version) bool {
	return part.Kind == region.Iterations && slices.ContainsFunc(slices.Collect(ast.Preorder(part.Nodes[0])), func(node ast.Node) bool {
		return region.LoopOf(node) == node && !slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return loop.Pos == node.Pos() })
	})
}

// isCounted reports whether a loop seems to run to a bound. An inner loop that searches mostly ends too soon to gain.
func isCounted(loop ast.Node) bool {
	for node := range ast.Preorder(loop) {
		switch node := node.(type) {
		case *ast.ReturnStmt:
			return false
		case *ast.BranchStmt:
			if node.Tok != token.CONTINUE || node.Label != nil {
				return false
			}
		case *ast.ForStmt:
			if test, ok := node.Cond.(*ast.BinaryExpr); !ok || test.Op == token.LAND || node.Post == nil {
				return false
			}
		}
	}
	return true
}
