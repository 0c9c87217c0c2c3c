package reshape

import (
	"iter"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// mostStatements bounds the stores of a loop that is distributed.
const mostStatements = 12

// A statement is a store, with the loads that its value and its conditions need.
type statement struct {
	store    *ir.Value
	accesses []*ir.Value
}

// accesses is the loads and stores among some values that a store might affect.
func accesses(values iter.Seq[*ir.Value]) []*ir.Value {
	return slices.DeleteFunc(slices.Collect(values), func(v *ir.Value) bool { return v.Op != ir.Store && (v.Op != ir.Load || v.ReadOnly) })
}

func statementOf(r *region.Region, store *ir.Value) statement {
	needed := map[*ir.Value]bool{}
	var need func(v *ir.Value)
	var needBranchesTo func(to *ir.Block)
	need = func(v *ir.Value) {
		if needed[v] || !r.Holds(v.Block) || v.Op == ir.Phi && v.Block == r.Loop.Header {
			return
		}
		needed[v] = true
		for _, arg := range v.Args {
			need(arg)
		}
		if v.Op == ir.Phi {
			needBranchesTo(v.Block)
		}
	}
	// Any branch between a block and its parent may be one that leads there.
	needBranchesTo = func(to *ir.Block) {
		for _, b := range r.Blocks[r.Nodes[r.Nodes[to].Parent].Place:r.Nodes[to].Place] {
			for _, control := range b.Controls {
				need(control)
			}
		}
	}
	need(store)
	for b := store.Block; b != r.Loop.Header; b = r.Nodes[b].Parent {
		if !r.Nodes[b].Always {
			needBranchesTo(b)
		}
	}
	return statement{store, slices.DeleteFunc(accesses(r.Values), func(v *ir.Value) bool { return !needed[v] })}
}

// meetings reports whether access y reaches the bytes of x in an earlier iteration, in the same, and in a later one.
// It sees only accesses a constant apart. A test at run time keeps the others from meeting at all.
func meetings(r *region.Region, x, y *ir.Value) (earlier, same, later bool) {
	from, to, step := facts.AccessOf(x), facts.AccessOf(y), r.Shapes[x.Args[0]].Step
	if !from.Parallel(to.Form) {
		return false, false, false
	}
	// They meet where y has gone more than lo bytes further than x, and less than hi.
	lo, hi := from.Const-to.Const-to.Size, from.Const+from.Size-to.Const
	same = lo < 0 && 0 < hi
	if step == 0 {
		return same, same, same
	}
	isReached := func(lo, hi int64) bool { return (max(lo, 0)/region.Abs(step)+1)*region.Abs(step) < hi }
	if step < 0 {
		lo, hi = -hi, -lo
	}
	return isReached(-hi, -lo), same, isReached(lo, hi)
}

// A dependenceGraph relates statements by their places in a list.
type dependenceGraph struct {
	precedes [mostStatements][mostStatements]bool // some of the first must run before some of the second
	reaches  [mostStatements][mostStatements]bool // a later iteration of the second meets the store of the first
}

func dependencesOf(r *region.Region, statements []statement) (g dependenceGraph) {
	for i, s := range statements {
		for j, other := range statements {
			for _, access := range other.accesses {
				earlier, same, later := meetings(r, s.store, access)
				isFirst := r.Before(s.store, access)
				g.precedes[i][j] = g.precedes[i][j] || later || same && isFirst
				g.precedes[j][i] = g.precedes[j][i] || earlier || same && !isFirst
				g.reaches[i][j] = g.reaches[i][j] || later
			}
		}
	}
	for via := range statements {
		for i := range statements {
			for j := range statements {
				g.precedes[i][j] = g.precedes[i][j] || g.precedes[i][via] && g.precedes[via][j]
			}
		}
	}
	return g
}

func (g *dependenceGraph) anyReaches(from, to []int) bool {
	return slices.ContainsFunc(from, func(i int) bool {
		return slices.ContainsFunc(to, func(j int) bool { return g.reaches[i][j] })
	})
}

// partition groups the stores of a loop into few loops that can run one after another, such that in
// each no store is met by a later iteration. It returns nil if a true recurrence rules that out.
func partition(r *region.Region) (parts [][]*ir.Value) {
	var statements []statement
	for v := range r.Values {
		if v.Op == ir.Store {
			statements = append(statements, statementOf(r, v))
		}
	}
	if len(statements) > mostStatements {
		return nil
	}
	g := dependencesOf(r, statements)
	var left, part []int
	for i := range statements {
		left = append(left, i)
	}
	inCycle := func(i, j int) bool { return i == j || g.precedes[i][j] && g.precedes[j][i] }
	for len(left) > 0 {
		next := left[slices.IndexFunc(left, func(i int) bool {
			return !slices.ContainsFunc(left, func(j int) bool { return g.precedes[j][i] && !inCycle(i, j) })
		})]
		cycle := slices.DeleteFunc(slices.Clone(left), func(j int) bool { return !inCycle(next, j) })
		left = slices.DeleteFunc(left, func(j int) bool { return inCycle(next, j) })
		if g.anyReaches(cycle, cycle) {
			return nil
		}
		if part == nil || g.anyReaches(part, cycle) {
			part, parts = nil, append(parts, nil)
		}
		for _, i := range cycle {
			part, parts[len(parts)-1] = append(part, i), append(parts[len(parts)-1], statements[i].store)
		}
	}
	return parts
}
