package widen

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// What depends on the call or on the data is decided at run time. A short loop skips the vector code.
// Vector code that gives up hands over to the scalar loop, which hands back after a pause
// that grows while the tries do not pay.

// adaptation is the variables that steer between vector and scalar code. Each is an Int64.
type adaptation struct {
	scalarLoop *ir.Block // enters the scalar loop, and counts as no try

	progress *ir.Var // the iterations that the last try has run
	safe     *ir.Var // those after them that the tests before it vouch for
	score    *ir.Var // how many more the recent tries have run than they had to, to pay for themselves
	pause    *ir.Var // the scalar iterations that follow a try which leaves no score
	left     *ir.Var // those that remain until the next try
	credit   *ir.Var // the scalar turns of inner loops that the recent passes have saved
	budget   *ir.Var // the turns of inner loops that a pass may take
}

const (
	longestPause = 1 << 14
	// firstBudget is the budget until a pass has run out of it.
	firstBudget = 1 << 14
	// savings bounds a score or a credit, in tries or passes, so that a change in the data is soon felt.
	savings = 8
	// patience is the tries that may fail before the first retreat.
	patience = 3
)

// startAdapting runs before the loop.
func (k *Skeleton) startAdapting(scalarLoop *ir.Block) {
	b := k.B
	// A variable that is not set here starts as zero, and keeps its value from one run of the loop to the next.
	variable := func() *ir.Var { return &ir.Var{Type: ir.Int64.Scalar()} }
	k.adaptation = adaptation{scalarLoop, variable(), variable(), variable(), variable(), variable(), b.NewVar(b.Int64(0)), b.NewVar(b.Int64(firstBudget))}
	if k.Backoff == nil {
		return
	}
	if k.Backoff.Remembers {
		b = ir.At(k.Func.Entry())
	}
	b.Set(k.score, b.Int64(int64(k.Backoff.BreakEven*terse.If(k.retreat != nil, patience, 1))))
	b.Set(k.pause, b.Int64(0))
}

// beginTry starts the tests before vector code, unless a pause from an earlier run of the loop is not over.
func (k *Skeleton) beginTry() {
	b := k.B
	if k.Backoff != nil {
		least := b.Int64(int64(k.Backoff.LeastRun))
		if k.Backoff.Remembers {
			b.LeaveIf(b.Op(ir.Less, least, b.Get(k.left)), k.scalarLoop)
		}
		b.Set(k.left, least)
	}
	b.Set(k.progress, b.Int64(0))
	b.Set(k.safe, b.Int64(0))
}

// skipIfShort leaves a loop of too few iterations to scalar code.
func (k *Skeleton) skipIfShort(trips *ir.Value) {
	if k.MinTrips > 1 {
		k.B.LeaveIf(k.B.OpInt(ir.Less, trips, int64(k.MinTrips)), k.scalarLoop)
	}
}

// resume judges the try that has just ended, and makes the scalar loop go back to the guard after a while.
func (k *Skeleton) resume(guard *ir.Block, entering []*ir.Var) {
	b, header, breakEven, least := k.B, k.Loop.Header, int64(k.Backoff.BreakEven), int64(k.Backoff.LeastRun)
	score := b.OpInt(ir.Sub, b.Op(ir.Add, b.Get(k.score), b.Get(k.progress)), breakEven)
	lost, zero := b.OpInt(ir.Less, score, 0), b.Int64(0)
	longer := b.OpInt(ir.Min, b.OpInt(ir.Add, b.OpInt(ir.ShiftLeft, b.Get(k.pause), 1), least), longestPause)
	if k.retreat != nil {
		b.Set(k.retreat.isDue, lost) // In a nest, a later try may call it off.
	}
	if k.retreatsAtOnce() {
		b.Set(k.left, b.Int64(least))
	} else {
		b.Set(k.left, b.OpInt(ir.Add, b.Op(ir.Select, lost, longer, zero), least))
		b.Set(k.pause, b.Op(ir.Select, lost, longer, b.OpInt(ir.ShiftRight, b.Get(k.pause), 2)))
	}
	b.Set(k.score, b.Op(ir.Select, lost, zero, b.OpInt(ir.Min, score, savings*breakEven)))
	b.Set(k.credit, zero)
	if k.Backoff.Unchecked && !k.retreatsAtOnce() {
		k.pauseUnchecked(guard, entering)
	}

	again, back := ir.At(header.Preds[1].SplitEdge(header)), ir.At(b.NewBlock())
	again.Set(k.left, again.OpInt(ir.Sub, again.Get(k.left), 1))
	again.Block.Exit, again.Block.Controls = ir.Branch, []*ir.Value{again.OpInt(ir.NotEqual, again.Get(k.left), 0)}
	again.Jump(back.Block)
	for i, phi := range header.Phis() {
		back.Set(entering[i], phi.Args[1])
	}
	back.Jump(guard)
}

// takeCredit starts a pass. It gives up if the inner loops of those before have run for too few lanes.
func (it *Pass) takeCredit() {
	if b, k := it.B, it.Skeleton; k.Idle != nil {
		b.LeaveIf(b.OpInt(ir.Less, b.Get(k.credit), 0), it.giveUp)
		saved := int64(it.Lanes * k.Idle.Allowance)
		b.Set(k.credit, b.OpInt(ir.Min, b.OpInt(ir.Add, b.Get(k.credit), saved), savings*saved))
	}
}

// The turns of inner loops between two looks at the lanes that are left, or only at the budget.
const (
	turnsPerSample = 8
	turnsPerCharge = 256
)

// takeTurn counts a turn of an inner loop. Now and then it charges the turns to the budget and the credit.
func (it *Pass) takeTurn(header *ir.Block) {
	b, k := it.B, it.Skeleton
	sampled := k.Idle != nil && k.Idle.LeastShare[header] > 0
	if !k.Endless[header] && !sampled {
		return
	}
	interval := int64(terse.If(k.Idle != nil, turnsPerSample, turnsPerCharge))
	if it.turnsLeft == nil {
		start := ir.At(it.Start)
		it.turnsLeft, it.budgetLeft = start.NewVar(start.Int64(interval)), start.NewVar(start.Get(k.budget))
	}
	b.Set(it.turnsLeft, b.OpInt(ir.Sub, b.Get(it.turnsLeft), 1))
	b.If(b.OpInt(ir.Equal, b.Get(it.turnsLeft), 0), func() {
		b.Block.Unlikely = true
		b.Set(it.turnsLeft, b.Int64(interval))
		if sampled {
			active := b.Op(ir.Count, it.Spread(it.Masks[header], ir.Bool.Vector(it.Lanes)))
			needed := int64(k.Idle.LeastShare[header] * float64(interval) * float64(it.Lanes))
			b.Set(k.credit, b.Op(ir.Add, b.Get(k.credit), b.OpInt(ir.Sub, facts.Times(b, active, interval), needed)))
		}
		// Any of the loops may be the one whose turn it is, so all charge the budget.
		if len(k.Endless) > 0 {
			b.Set(it.budgetLeft, b.OpInt(ir.Sub, b.Get(it.budgetLeft), interval))
			b.If(b.OpInt(ir.Less, b.Get(it.budgetLeft), 0), func() {
				b.Set(k.budget, b.OpInt(ir.ShiftLeft, b.Get(k.budget), 1))
				b.Jump(it.giveUp)
				b.Block = b.NewBlock()
			})
		}
	})
}
