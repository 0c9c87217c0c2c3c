package roll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// writer builds the rolled loop.
type writer struct {
	*match
	b       *ir.Builder
	carried map[*ir.Value]*ir.Var
	sums    []doubleSum
	// The iteration is the first of a strip, plus the counter.
	first, counter *ir.Value
	built          map[*ir.Value]*ir.Value
}

// write puts the rolled loop in front of the unrolled one, and returns its header.
func (m *match) write() (header *ir.Block) {
	m.Enter()
	w := &writer{match: m, b: &ir.Builder{Block: m.Gate.NewBlock()}, carried: map[*ir.Value]*ir.Var{}, sums: m.doubleSums(), built: map[*ir.Value]*ir.Value{}}
	start := w.b.Block
	for _, phi := range m.variables {
		w.carried[phi] = w.b.NewVar(phi.Args[0])
		w.carried[phi].Name = phi.Name
	}
	if count := facts.Times(m.Gate, m.Trips, int64(m.copies)); w.sums == nil {
		header = w.loop(m.Gate.Int64(0), count, func() {})
	} else {
		header = w.strips(count)
	}
	results := terse.Map(m.Results, w.last)
	m.Gate.Jump(start)
	m.Install(w.b, results)
	return header
}

// loop builds so many iterations from the given one, and returns their header. Each ends with what more builds.
func (w *writer) loop(first, count *ir.Value, more func()) *ir.Block {
	b := w.b
	counter := b.NewVar(b.Int64(0))
	b.Pos = w.Body.Pos
	header := b.Repeat(func() *ir.Value {
		w.first, w.counter = first, b.Get(counter)
		w.iteration()
		more()
		b.Pos = w.Body.Pos
		next := b.OpInt(ir.Add, w.counter, 1)
		b.Set(counter, next)
		return b.Op(ir.Less, next, count)
	})
	header.Spare = w.Body.Spare
	return header
}

func (w *writer) iteration() {
	for _, phi := range w.variables {
		w.built[phi] = w.b.Get(w.carried[phi])
	}
	isModel := map[*ir.Value]bool{}
	for _, l := range w.likenesses {
		isModel[l.model] = true
	}
	for _, v := range w.Body.Body() {
		if isModel[v] {
			w.value(v)
		}
	}
	for _, phi := range w.variables {
		if !slices.ContainsFunc(w.sums, func(s doubleSum) bool { return s.outer == phi }) {
			w.b.Set(w.carried[phi], w.update(phi))
		}
	}
}

// value builds a model.
func (w *writer) value(v *ir.Value) *ir.Value {
	if w.IsFixed(v) {
		return w.Early(v)
	}
	if w.built[v] != nil {
		return w.built[v]
	}
	x, isLinear := w.LinearOf(v)
	if !isLinear {
		w.built[v] = fastpath.Replay(w.b, v, w.value)
		return w.built[v]
	}
	offset := w.b.Op(ir.Add, w.First(x), facts.Times(w.b, w.b.Op(ir.Add, w.first, w.counter), x.Step/int64(w.copies)))
	if x.Root != nil {
		return w.b.Op(ir.AddPtr, w.Early(x.Root), offset)
	}
	return w.b.Convert(v.Kind(), offset)
}

// update builds the next value of a variable.
func (w *writer) update(phi *ir.Value) *ir.Value {
	if model := w.updates[phi]; model != nil {
		return w.value(model)
	}
	terms, op := w.terms[phi][:len(w.terms[phi])/w.copies], phi.Args[1].Op
	total := w.b.Convert(phi.Kind(), w.value(terms[0]))
	for _, term := range terms[1:] {
		total = w.b.Op(op, total, w.b.Convert(phi.Kind(), w.value(term)))
	}
	return w.b.Op(op, w.built[phi], total)
}

// last builds what a value of the unrolled loop is in its last iteration.
func (w *writer) last(v *ir.Value) *ir.Value {
	if w.IsFixed(v) {
		return w.Early(v)
	}
	if x, isLinear := w.LinearOf(v); isLinear {
		return w.Gate.Convert(v.Kind(), w.Last(x))
	}
	return w.b.Get(w.carried[w.variableOf(v)])
}
