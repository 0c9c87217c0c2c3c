package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// On data that never suits vector code, a loop spends all its time in pauses, and has to keep up
// with the Go compiler's code. So a pause has a copy of the loop without the tests that the
// guard has made, and with branches in place of the Selects that the guess was about.

// pauseUnchecked runs the pause in such a copy and goes back to the guard, if the guard has vouched for enough iterations.
func (k *Skeleton) pauseUnchecked(guard *ir.Block, entering []*ir.Var) {
	b, header, latch := k.B, k.Loop.Header, k.Loop.Latch()
	turns := b.NewVar(b.Op(ir.Min, b.Get(k.left), b.OpInt(ir.Sub, b.Get(k.safe), 1)))
	c, entry := k.Func.CopyRegion(k.Loop.Blocks), ir.At(b.NewBlock())
	b.LeaveIf(b.Op(ir.Less, b.Int64(0), b.Get(turns)), entry.Block)
	for v := range k.Values {
		if k.Settled[v] && k.IsVouchedFor(v.Args[0]) {
			c.Of(v).Remove()
		}
	}

	end, back := &ir.Builder{Block: b.NewBlock(), Pos: header.Pos}, ir.At(b.NewBlock())
	c.Blocks[latch].Redirect(c.Blocks[header], end.Block)
	c.Blocks[latch].Unlink(c.Blocks[latch].Succs[1-slices.Index(c.Blocks[latch].Succs, end.Block)])
	var changing []assignment
	for i, phi := range header.Phis() {
		next := assignment{entering[i], c.Of(phi.Args[1])}
		if r := k.RecurrenceOf(phi); r != nil && r.Unchanged {
			changing = append(changing, next)
		} else {
			end.Set(next.to, next.x)
		}
	}
	assignByBranches(end, changing, c.Blocks[header], branchDepth)
	end.Set(turns, end.OpInt(ir.Sub, end.Get(turns), 1))
	end.Branch(end.OpInt(ir.NotEqual, end.Get(turns), 0), entry.Block, back.Block)
	back.Jump(guard)

	entry.Block.Pos, entry.Block.Brief = header.Pos, len(k.Loop.Children) == 0
	entry.Jump(c.Blocks[header])
	for i, phi := range header.Phis() {
		c.Of(phi).Args = []*ir.Value{entry.Get(entering[i])}
	}
}

// An assignment is a value for a variable.
type assignment struct {
	to *ir.Var
	x  *ir.Value
}

// branchDepth bounds the nesting of the branches that take the place of Selects.
const branchDepth = 3

// assignByBranches makes the assignments, and branches on what their values choose between. Only
// values of the loop that header starts count, which are all in that block or in later ones.
func assignByBranches(b *ir.Builder, assignments []assignment, header *ir.Block, depth int) {
	choices := terse.Map(assignments, func(a assignment) choice { return choiceOf(a.x, header) })
	i := slices.IndexFunc(choices, func(c choice) bool { return c.test != nil })
	if i < 0 || depth == 0 {
		for _, a := range assignments {
			b.Set(a.to, a.x)
		}
		return
	}
	test := choices[i].test
	arm := func(holds bool) func() {
		decided := slices.Clone(assignments)
		for j, c := range choices {
			if c.test != nil && (c.test == test || c.test.Op.Is(ir.Compares) && c.test.Op == test.Op && slices.Equal(c.test.Args, test.Args)) {
				decided[j].x = terse.If(holds, c.yes, c.no)
			}
		}
		return func() { assignByBranches(b, decided, header, depth-1) }
	}
	yes, no := arm(true), arm(false)
	if test.Block == nil {
		test = b.Op(test.Op, test.Args...)
	}
	b.IfElse(test, yes, no)
}

// A choice is yes if the test holds, and else no. A test without a block has yet to be built.
type choice struct{ test, yes, no *ir.Value }

func choiceOf(v *ir.Value, header *ir.Block) choice {
	switch {
	case v.Block.ID < header.ID:
	case v.Op == ir.Select:
		return choice{v.Args[0], v.Args[1], v.Args[2]}
	case v.Op == ir.Max && v.Kind().IsInteger():
		return choice{&ir.Value{Op: ir.Less, Args: v.Args}, v.Args[1], v.Args[0]}
	case v.Op == ir.Min && v.Kind().IsInteger():
		return choice{&ir.Value{Op: ir.Less, Args: []*ir.Value{v.Args[1], v.Args[0]}}, v.Args[1], v.Args[0]}
	}
	return choice{}
}
