package nests

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// iteration builds the values of one iteration of a nest, as they are asked for. If it
// has lanes, it stands for so many turns of one level, and what differs among them is a vector.
type iteration struct {
	*guard
	at           turns
	lanes, along int
	values       map[*ir.Value]*ir.Value
	// unanchored is the levels whose rows are used up before any Poll. That saves a parameter for each.
	unanchored levelSet
	// broadcasts says that a float goes to all lanes as it is loaded, which is free, and not after arithmetic on it.
	broadcasts bool
	readOnly   []*access // the loads that the vectoriser need not test for overlap
}

func (it *iteration) value(v *ir.Value) *ir.Value {
	if v = it.resolve(v); it.isFixed(v) {
		return it.known(v)
	}
	if it.values[v] == nil {
		it.values[v] = it.build(v)
	}
	return it.values[v]
}

// vector is v in all the lanes, or a scalar if there are none.
func (it *iteration) vector(v *ir.Value) *ir.Value { return it.spread(it.value(v)) }

func (it *iteration) spread(x *ir.Value) *ir.Value {
	if x.Type.IsVector() {
		return x
	}
	return it.b.Splat(x, it.lanes)
}

func (it *iteration) build(v *ir.Value) *ir.Value {
	b := it.b
	switch v.Op {
	case ir.Phi:
		form := it.form(v)
		counter := it.sumAt(*form, it.at)
		if it.lanes > 0 && form.levels().has(it.along) {
			steps := b.Op(ir.Mul, b.Iota(ir.Int64.Vector(it.lanes)), it.spread(it.number(form.strides[it.along])))
			counter = b.Op(ir.Add, it.spread(counter), steps)
		}
		return b.Convert(v.Kind(), counter)
	case ir.Load:
		return it.load(it.accessOf(v))
	}
	args, t := terse.Map(v.Args, it.value), v.Type
	if b.Pos = v.Pos; slices.ContainsFunc(args, func(x *ir.Value) bool { return x.Type.IsVector() }) {
		args, t = terse.Map(args, it.spread), t.Kind.Vector(it.lanes)
	}
	return b.Emit(v.Op, t, v.Aux, args...)
}

func (it *iteration) load(a *access) *ir.Value {
	switch {
	case it.broadcasts && a.Kind().IsFloat() && !a.levels().has(it.along):
		return it.spread(it.read(a, 0, 0))
	case it.lanes == 0 || !a.levels().has(it.along):
		return it.read(a, 0, 0)
	case a.steps(it.along, 1):
		return it.read(a, 0, it.lanes)
	}
	x := it.spread(it.read(a, 0, 0))
	for lane := 1; lane < it.lanes; lane++ {
		x = it.b.Insert(x, lane, it.read(a, lane, 0))
	}
	return x
}

// read loads so many elements from where an access is in one lane, or a scalar for 0.
func (it *iteration) read(a *access, lane, elements int) *ir.Value {
	it.b.Pos = a.Pos
	return it.b.Emit(ir.Load, a.Kind().Vector(elements), ir.Aux{ReadOnly: a.ReadOnly || slices.Contains(it.readOnly, a)}, it.address(a, lane))
}

func (it *iteration) address(a *access, lane int) *ir.Value {
	b, at := it.b, it.at
	if lane > 0 {
		at[it.along] = b.OpInt(ir.Add, at[it.along], int64(lane))
	}
	if a.row == nil {
		return b.Op(ir.AddPtr, it.known(a.root), it.sumAt(a.offset, at))
	}
	level := a.row.levels().single()
	root := it.loadHeader(a.row, at[level])
	if !it.unanchored.has(level) {
		root = b.Emit(ir.Anchor, root.Type, a.root.Aux, root)
	}
	return b.Op(ir.AddPtr, root, it.sumAt(a.offset, at))
}

// element is an iteration of a nest that fills an array. Its lanes are columns, or the rows of a scan.
type element struct {
	iteration
	w *writer
}

func (w *writer) element(at turns, lanes int) *element {
	e := &element{iteration{guard: w.guard, at: at, lanes: lanes, along: w.lanes, values: map[*ir.Value]*ir.Value{}}, w}
	if w.method != Interchanged {
		e.unanchored = only(w.columns) | only(w.terms) | only(terse.If(w.method == InStrips || w.method == Folded, none, w.rows))
	}
	e.readOnly = slices.DeleteFunc(slices.Clone(w.inputs), func(a *access) bool { return !a.mayBeVouchedFor() })
	return e
}

// starts is what the registers hold before the first term.
func (e *element) starts() []*ir.Value {
	return terse.Map(e.w.registers, func(r register) *ir.Value { return e.vector(r.start) })
}

// start makes a variable for each register.
func (e *element) start() []*ir.Var { return terse.Map(e.starts(), e.b.NewVar) }

// step adds the element's term to the registers.
func (e *element) step(variables []*ir.Var) {
	for i, r := range e.w.registers {
		e.values[r.value] = e.b.Get(variables[i])
	}
	for i, r := range e.w.registers {
		e.b.Set(variables[i], e.vector(r.next))
	}
}

// end gives the element what its registers hold after the last term.
func (e *element) end(totals []*ir.Value) *element {
	for i, r := range e.w.registers {
		e.values[e.resolve(r.next)] = totals[i]
	}
	return e
}

func (e *element) write() {
	x := e.vector(e.w.store.Args[1])
	e.b.Pos = e.w.store.Pos
	e.b.Op(ir.Store, e.address(e.w.store, 0), x)
}

// writeSome stores the lanes that are within a span of columns, of which there is at least one.
func (e *element) writeSome(columns span) {
	b, first := e.b, e.at[e.along]
	x := e.vector(e.w.store.Args[1])
	b.Pos = e.w.store.Pos
	address := e.address(e.w.store, 0)
	from, to := b.OpInt(ir.Max, b.Op(ir.Sub, columns.from, first), 0), b.OpInt(ir.Min, b.Op(ir.Sub, columns.to, first), int64(e.lanes))
	b.IfElse(b.OpInt(ir.Equal, b.Op(ir.Sub, to, from), int64(e.lanes)), func() { b.Op(ir.Store, address, x) }, func() {
		kind := x.Kind().Signed()
		places, lane := b.Iota(kind.Vector(e.lanes)), func(x *ir.Value) *ir.Value { return e.spread(b.Convert(kind, x)) }
		b.Op(ir.StoreMasked, address, x, b.Op(ir.AndNot, b.Op(ir.Less, places, lane(to)), b.Op(ir.Less, places, lane(from))))
	})
}
