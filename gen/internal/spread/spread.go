// Package spread decides whether the iterations of a loop may run on several cores.
//
// A loop that stores nothing can always be tried: a piece that would leave or panic is repeated on
// the calling goroutine. One that stores must be sure to reach its end, and its iterations must keep to their
// own memory. Both depend on the arguments, so this package writes a probe, which tests them before the loop starts.
package spread

import (
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// A Plan says when a loop is shared out. Its text refers to package parallel by [Package].
type Plan struct {
	// Probe is the body of a function that takes turns and Params, and reports whether sharing is safe. It is empty if that always is.
	Probe  string
	Params []ir.Parameter
	// Work is a float64 expression for the cost of an iteration, in the operands of the portable code. It is empty if that is just Cost.
	Work   string
	Cost   int
	IsNest bool
}

// Package stands for the name of the run-time package.
const Package = "$parallel"

// An Obstacle is a reason why a loop keeps to one core.
type Obstacle struct {
	Pos    token.Pos
	Reason string
}

// A Loop is the portable code of some iterations. Its outermost loop counts upwards by a constant.
type Loop struct {
	*ir.Func
	Leaves      bool // it has a way out besides its end
	EndInMemory bool // its end is read through a pointer, anew for each iteration
}

// An analysis works on flat code.
type analysis struct {
	f     *ir.Func
	nest  *ir.Nest
	dom   *ir.Dominators
	outer *ir.Loop

	atoms  []*atom
	polys  map[*ir.Value]poly
	turns  map[*ir.Loop]poly
	counts map[*ir.Loop]*count
	named  map[string]poly // the atoms that several values share, by what they are made from
	always []fact
	probe  script
}

// Analyze plans a loop, or says why it cannot.
func Analyze(l Loop) (*Plan, *Obstacle) {
	f := l.Clone()
	flatten.Func(f)
	opt.Rotate(f)
	a := &analysis{
		f: f, nest: f.SimplifyLoops(), dom: f.Dominators(),
		polys: map[*ir.Value]poly{}, turns: map[*ir.Loop]poly{}, counts: map[*ir.Loop]*count{}, named: map[string]poly{}, probe: script{seen: map[string]bool{}},
	}
	outermost := slices.DeleteFunc(slices.Clone(a.nest.All), func(l *ir.Loop) bool { return l.Parent != nil })
	if len(outermost) != 1 {
		return nil, &Obstacle{Reason: "it does not repeat, or it copies an array first"}
	}
	a.outer = outermost[0]

	var store *ir.Value
	for v := range f.Values {
		switch writes := v.Op.Is(ir.Writes) && !isOwn(v.Args[0]); {
		case v.Unbounded:
			return nil, &Obstacle{v.Pos, "it uses an unsafe pointer, so nothing bounds its memory"}
		case writes && l.EndInMemory && v.Args[1].Kind() == ir.Int64:
			return nil, &Obstacle{v.Pos, "a store might change where the loop ends; put that in a variable first"}
		case writes && l.Leaves:
			return nil, &Obstacle{v.Pos, "it both stores and leaves early, so other cores would store what the source does not"}
		case writes:
			store = v
		}
	}
	endless := slices.IndexFunc(a.nest.All, func(inner *ir.Loop) bool { return inner != a.outer && a.count(inner).room == nil })
	if endless >= 0 && l.Leaves {
		return nil, &Obstacle{a.nest.All[endless].Header.Pos, "it leaves early, and an inner loop might never end in an iteration that the source does not reach"}
	}

	plan := &Plan{IsNest: a.outer.Children != nil}
	plan.Cost, plan.Work = a.work()
	if store == nil && endless < 0 {
		return plan, nil
	}
	if obstacle := a.writeProbe(store != nil); obstacle != nil {
		return nil, obstacle
	}
	plan.Probe, plan.Params = a.probe.text(f.Params)
	return plan, nil
}

// isOwn reports whether an address is in the kernel's frame or tables, which no other core writes.
func isOwn(address *ir.Value) bool {
	root := address.Root()
	return root.Op == ir.Local || root.Op == ir.Table
}
