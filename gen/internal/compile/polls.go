package compile

import (
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// briefTrips is the most iterations that an innermost loop runs without a Poll.
const briefTrips = 256

// addPolls lets the runtime stop the goroutine in any loop that may run for long.
func addPolls(f *ir.Func) {
	for _, l := range f.SimplifyLoops().All {
		if _, few := facts.ConstantTrips(l, briefTrips); l.Header.Brief || few && len(l.Children) == 0 {
			continue
		}
		if pollBetweenStrips(l) {
			continue
		}
		// A pointer that is a Phi must be anchored before the stack can move.
		values := l.Header.Values
		n := len(l.Header.Phis())
		for i, v := range values {
			if v.Op == ir.Anchor && v.Args[0].Op == ir.Phi {
				n = i + 1
			}
		}
		body := values[n:]
		l.Header.Values = values[:n:n]
		(&ir.Builder{Block: l.Header, Pos: l.Header.Pos}).Op(ir.Poll)
		l.Header.Values = append(l.Header.Values, body...)
	}
	f.Clean()
}

// strippedValues bounds the loops that are light enough for a Poll in each iteration to show.
const strippedValues, strippedScalars = 160, 40

// StripLength is how far a counter goes between Polls. It is a power of two, which only tests change.
var StripLength int64 = 1 << 14

// pollBetweenStrips takes the Poll out of a light loop that counts to
// a bound. The loop stops at each multiple of StripLength, polls, and starts again.
func pollBetweenStrips(l *ir.Loop) bool {
	size, hasVectors := 0, false
	for v := range l.Values {
		if size, hasVectors = size+1, hasVectors || v.HasVectors(); v.Op == ir.Phi && v.Kind() == ir.Ptr {
			return false
		}
	}
	header, latch, before := l.Header, l.Latch(), l.Preheader()
	// A scalar loop within another is often short, and starting a strip would cost it more than its Polls.
	light := terse.If(hasVectors, size <= strippedValues, size <= strippedScalars && l.Parent == nil && !header.Unlikely)
	if len(l.Children) > 0 || !light || latch.Exit != ir.Branch || latch.Succs[0] != header {
		return false
	}
	test := latch.Controls[0]
	counter, side, ok := countsToBound(l, test)
	stride := runtimeStride(l, test)
	if stride != nil {
		counter, side, ok = test.Args[0].Args[1-slices.Index(test.Args[0].Args, stride)], 0, true
	}
	if !ok {
		return false
	}

	start := &ir.Builder{Block: before.SplitEdge(header), Pos: header.Pos}
	end := &ir.Builder{Block: latch.SplitEdge(latch.Succs[1]), Pos: header.Pos}
	pause := &ir.Builder{Block: end.NewBlock(), Pos: header.Pos}
	pause.Block.Unlikely = true
	pause.Op(ir.Poll)
	pause.Jump(start.Block)
	for _, phi := range header.Phis() {
		phi.Args[0] = start.Block.NewPhi(phi.Type, phi.Args[0], phi.Args[1])
	}
	stripTest := slices.Clone(test.Args)
	bound := test.Args[1-side]
	if first := start.Convert(bound.Kind(), counter.Args[0]); side == 0 {
		stripTest[1] = start.Op(ir.Min, bound, start.OpInt(ir.Or, first, StripLength-1))
	} else {
		stripTest[0] = start.Op(ir.Max, bound, start.OpInt(ir.And, first, -StripLength))
	}
	if stride != nil {
		// A counter that does not go up may never end its strip, so then each iteration is one.
		stripTest[1] = start.Op(ir.Select, start.Op(ir.Less, start.Int64(0), stride), stripTest[1], start.Int64(math.MinInt64))
	}
	latch.Controls[0] = (&ir.Builder{Block: latch, Pos: header.Pos}).Op(test.Op, stripTest...)
	end.Block.Exit, end.Block.Controls = ir.Branch, []*ir.Value{end.Op(test.Op, test.Args...)}
	end.Block.Link(pause.Block)
	slices.Reverse(end.Block.Succs)
	return true
}

// countsToBound finds the counter that test compares with an invariant, and
// which operand it is: the first if it goes up, and the second if it goes down.
func countsToBound(l *ir.Loop, test *ir.Value) (counter *ir.Value, side int, ok bool) {
	if test.Op != ir.Less && test.Op != ir.LessEqual || test.Args[0].Kind().Signed() != ir.Int64 || !test.Args[0].Kind().IsInteger() {
		return nil, 0, false
	}
	for side, direction := range []int64{1, -1} {
		form := facts.FormOf(test.Args[side])
		if l.Contains(test.Args[1-side].Block) || len(form.Terms) != 1 || form.Terms[0].Scale != 1 {
			continue
		}
		if counter = form.Terms[0].Value; counter.Op == ir.Phi && counter.Block == l.Header {
			step, _ := facts.Step(counter)
			return counter, side, step*direction > 0
		}
	}
	return nil, 0, false
}

// runtimeStride is the step of a loop that tests "i+step < bound" for its next i, if neither of the others changes in it.
func runtimeStride(l *ir.Loop, test *ir.Value) *ir.Value {
	if test.Op != ir.Less || test.Args[0].Op != ir.Add || test.Args[0].Kind() != ir.Int64 || l.Contains(test.Args[1].Block) {
		return nil
	}
	next := test.Args[0]
	for i, phi := range next.Args {
		if step := next.Args[1-i]; phi.Op == ir.Phi && phi.Block == l.Header && phi.Args[1] == next && step.Op != ir.Const && !l.Contains(step.Block) {
			return step
		}
	}
	return nil
}
