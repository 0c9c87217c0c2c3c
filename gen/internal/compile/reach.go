package compile

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A helper such as unicode.IsUpper answers most calls at once, and searches a table only for the rest.
// Entering assembly for each call would cost more than vector code saves in those few.

// The tests of data that a loop must lie behind, to count as seldom reached. A search is taken to be short too.
const testsBeforeSearch, testsBeforeLoop = 1, 3

// SeldomLoops reports whether portable code has loops within so many others, but most runs are likely to pass them all by.
func SeldomLoops(portable *ir.Func, within int) bool {
	f := portable.Clone()
	pass.Must(f, flattening)
	pass.Must(f, opt.Definition)
	loops := slices.DeleteFunc(f.SimplifyLoops().All, func(l *ir.Loop) bool { return l.Depth != within+1 })
	dom := f.Dominators()
	return len(loops) > 0 && !slices.ContainsFunc(loops, func(l *ir.Loop) bool {
		return !readsTables(l) || testsBefore(l, dom) < terse.If(len(l.Exits()) > 1, testsBeforeSearch, testsBeforeLoop)
	})
}

// readsTables reports whether l starts on the same memory in every run. A loop that goes on through its caller's input may well be long.
func readsTables(l *ir.Loop) bool {
	seen := map[*ir.Value]bool{}
	var moves func(v *ir.Value) bool
	moves = func(v *ir.Value) bool {
		switch {
		case seen[v]:
			return false
		case v.Op == ir.Param:
			return l.Parent == nil && (v.Kind() != ir.Ptr || v.Block.Func.Params[v.Int].Len != 0)
		case v.Op == ir.Phi && v.Block == l.Header:
			return moves(v.Args[0])
		case v.Op == ir.Phi && l.Parent != nil && v.Block == l.Parent.Header:
			return true
		}
		seen[v] = true
		return slices.ContainsFunc(v.Args, moves)
	}
	return !slices.ContainsFunc(slices.Collect(l.Values), func(v *ir.Value) bool { return v.Op.Is(ir.Reads|ir.Writes) && moves(v.Args[0]) })
}

// testsBefore counts the branches on data that decide whether l runs in a turn of its parent, other than its own first test.
func testsBefore(l *ir.Loop, dom *ir.Dominators) (tests int) {
	isOwn := true
	for b := l.Preheader(); dom.Parent(b) != nil && (l.Parent == nil || b != l.Parent.Header); b = dom.Parent(b) {
		if from := b.Preds[0]; len(b.Preds) == 1 && from.Exit == ir.Branch {
			if !isOwn && !followsFromLengths(from.Controls[0], lengthDepth) {
				tests++
			}
			isOwn = false
		}
	}
	return tests
}

// lengthDepth bounds the operations between a length and a test of it.
const lengthDepth = 4

func followsFromLengths(v *ir.Value, depth int) bool {
	if v.Op == ir.Param {
		return slices.ContainsFunc(v.Block.Func.Params, func(p ir.Parameter) bool { return p.Len != 0 && p.Len == v.Int })
	}
	return depth > 0 && v.Op != ir.Phi && !v.Op.Is(ir.Reads) &&
		!slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !followsFromLengths(arg, depth-1) })
}
