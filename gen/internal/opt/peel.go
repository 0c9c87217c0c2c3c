package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// peelFirst runs the first iteration of an innermost loop by itself, where that
// makes the others simpler: they need not ask whether they are the first, nor
// load what the iteration before has stored, nor remember its number.
func peelFirst(f *ir.Func) (changed bool) {
	nest := f.SimplifyLoops()
	dom := f.Dominators()
	type job struct {
		loop        *ir.Loop
		tests       []*ir.Value
		trailing    []trailer
		store, load *ir.Value
	}
	var jobs []job
	for _, l := range nest.All {
		if len(l.Children) > 0 || size(l.Blocks...) > unswitchValues || len(l.Reordered()) > 0 {
			continue
		}
		j := job{loop: l, tests: firstTests(l), trailing: trailingCounters(l)}
		if j.store, j.load = handedOn(l, dom); (len(j.tests)+len(j.trailing) > 0 || j.load != nil) && l.Sealable() {
			jobs = append(jobs, j)
		}
	}
	for _, j := range jobs {
		l, latch := j.loop, j.loop.Latch()
		f.Seal(l.Blocks)
		c := peel(l, l.Preheader(), latch)
		for _, test := range j.tests {
			test.Replace(ir.At(f.Entry()).Bool(test.Op == ir.NotEqual))
		}
		for _, t := range j.trailing {
			t.replace()
		}
		if j.load != nil {
			stored := j.store.Args[1]
			element := l.Header.NewPhi(stored.Type, stored, c.Of(stored))
			element.Name = "an element"
			j.load.Replace(element)
		}
	}
	f.Clean()
	return len(jobs) > 0
}

// trailingCounters is the Phis that hold what a counter, with a constant added, was an iteration earlier.
func trailingCounters(l *ir.Loop) (trailing []trailer) {
	for _, phi := range l.Header.Phis() {
		counter, offset := phi.Args[1], int64(0)
		if counter.Op == ir.Add && counter.Args[1].Op == ir.Const && counter.Kind().IsInteger() && !counter.Type.IsVector() {
			offset, _ = counter.Args[1].ConstInt()
			counter = counter.Args[0]
		}
		if counter != phi && counter.Op == ir.Phi && counter.Block == l.Header {
			if step, _ := facts.Step(counter); step != 0 {
				trailing = append(trailing, trailer{phi, counter, step - offset})
			}
		}
	}
	return trailing
}

type trailer struct {
	phi, counter *ir.Value
	lag          int64
}

func (t trailer) replace() {
	header := t.phi.Block
	phis, body := slices.DeleteFunc(slices.Clone(header.Phis()), func(v *ir.Value) bool { return v == t.phi }), header.Body()
	header.Values = phis
	t.phi.Replace(ir.At(header).OpInt(ir.Sub, t.counter, t.lag))
	header.Values = append(header.Values, body...)
}

// firstTests is the comparisons of a 64-bit counter with its start.
func firstTests(l *ir.Loop) (tests []*ir.Value) {
	for v := range l.Values {
		if v.Op != ir.Equal && v.Op != ir.NotEqual {
			continue
		}
		counter := v.Args[0]
		if counter.Op != ir.Phi || counter.Block != l.Header || counter.Kind().Size() != 8 || v.Args[1] != counter.Args[0] {
			continue
		}
		if step, _ := facts.Step(counter); step == 1 || step == -1 {
			tests = append(tests, v)
		}
	}
	return tests
}

// handedOn finds the load that reads just what the loop's only store wrote an iteration earlier.
func handedOn(l *ir.Loop, dom *ir.Dominators) (store, load *ir.Value) {
	stores := slices.DeleteFunc(slices.Collect(l.Values), func(v *ir.Value) bool { return !v.Op.Is(ir.Writes) })
	if len(stores) != 1 || stores[0].Op != ir.Store || !dom.Dominates(stores[0].Block, l.Latch()) {
		return nil, nil
	}
	store = stores[0]
	at, step := facts.AccessOf(store), int64(0)
	for _, t := range at.Terms {
		if !l.Contains(t.Value.Block) {
			continue
		}
		if t.Value.Op != ir.Phi || t.Value.Block != l.Header {
			return nil, nil
		}
		n, counts := facts.Step(t.Value)
		if !counts {
			return nil, nil
		}
		step += n * t.Scale
	}
	// A total in memory is worth a variable if its terms can be taken in any order.
	isTotal := step == 0 && store.Args[1].Kind().IsInteger()
	for v := range l.Values {
		if v.Op != ir.Load || v.Type != store.Args[1].Type || l.Contains(at.Root.Block) || max(step, -step) < at.Size && !isTotal {
			continue
		}
		if from := facts.FormOf(v.Args[0]); from.Parallel(at.Form) && from.Const == at.Const-step {
			return store, v
		}
	}
	return nil, nil
}
