package roll

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A match shows that a body is several copies of its first part. A value of that part is called a model.
type match struct {
	*body
	copies int
	// updates holds the value of each variable after the first copy, unless it is taken as a reduction.
	updates map[*ir.Value]*ir.Value

	likenesses []likeness // in the order in which they were found, so that a guess can be undone
	known      map[likeness]bool
	states     map[state]*ir.Value
	budget     int
}

// A likeness says that a copy has a value where the first has the model.
type likeness struct {
	model, value *ir.Value
	copy         int
}

// A state is a variable, at the start of a copy.
type state struct {
	phi  *ir.Value
	copy int
}

// matchBudget bounds the comparisons, for each value of the body, since commutative operands are tried both ways.
const matchBudget = 64

// split matches the body as so many copies, or else is nil.
func (b *body) split(copies int) *match {
	for _, a := range b.accesses {
		if a.Step%int64(copies) != 0 {
			return nil
		}
	}
	m := &match{
		body: b, copies: copies, updates: map[*ir.Value]*ir.Value{},
		known: map[likeness]bool{}, states: map[state]*ir.Value{}, budget: matchBudget * len(b.place),
	}
	for _, phi := range b.variables {
		m.states[state{phi, 0}], m.states[state{phi, copies}] = phi, phi.Args[1]
	}
	for _, stream := range b.streams {
		if !m.repeats(terse.Map(stream, func(store fastpath.Access) *ir.Value { return store.Value })) {
			return nil
		}
	}
	for _, phi := range b.variables {
		isReduction := func() bool { return b.terms[phi] != nil && m.repeats(b.terms[phi]) }
		if !m.guess(isReduction) && !m.findUpdate(phi) {
			return nil
		}
	}
	if !m.chainsAll() || slices.ContainsFunc(b.Results, func(v *ir.Value) bool { return !m.knowsLast(v) }) {
		return nil
	}
	return m
}

// repeats reports whether the values fall into a like group for each copy.
func (m *match) repeats(values []*ir.Value) bool {
	each := len(values) / m.copies
	if len(values)%m.copies != 0 {
		return false
	}
	for i, v := range values {
		if !m.alike(values[i%each], v, i/each) {
			return false
		}
	}
	return true
}

// findUpdate looks for the value of a variable after the first copy. Matching
// that with the value after a later copy tells what the variable was before it.
func (m *match) findUpdate(phi *ir.Value) bool {
	for _, model := range m.Body.Values {
		chains := func() bool {
			for n := m.copies - 1; n >= 0; n-- {
				if after := m.states[state{phi, n + 1}]; after != nil && !m.alike(model, after, n) {
					return false
				}
			}
			return true
		}
		if model.Type == phi.Type && m.guess(chains) {
			m.updates[phi] = model
			return true
		}
	}
	return false
}

// chainsAll reports whether each copy leaves each variable as the next one finds it. One update may have told of another's states.
func (m *match) chainsAll() bool {
	for n := m.copies - 1; n >= 0; n-- {
		for _, phi := range m.variables {
			after := m.states[state{phi, n + 1}]
			if model := m.updates[phi]; model != nil && (after == nil || !m.alike(model, after, n)) {
				return false
			}
		}
	}
	return true
}

// knowsLast reports whether the rolled loop can tell what v is in the last iteration.
func (m *match) knowsLast(v *ir.Value) bool {
	_, isLinear := m.LinearOf(v)
	return isLinear || m.IsFixed(v) || m.variableOf(v) != nil
}

// variableOf is a variable whose next value is v, or else nil.
func (m *match) variableOf(v *ir.Value) *ir.Value {
	if i := slices.IndexFunc(m.variables, func(phi *ir.Value) bool { return phi.Args[1] == v }); i >= 0 {
		return m.variables[i]
	}
	return nil
}

// guess runs a test, and forgets what it has found if it fails.
func (m *match) guess(holds func() bool) bool {
	mark := len(m.likenesses)
	if holds() {
		return true
	}
	for _, l := range m.likenesses[mark:] {
		if delete(m.known, l); l.model.Op == ir.Phi && l.copy > 0 {
			delete(m.states, state{l.model, l.copy})
		}
	}
	m.likenesses = m.likenesses[:mark]
	return false
}

// alike reports whether v is what the model comes to in copy n.
func (m *match) alike(model, v *ir.Value, n int) bool {
	l := likeness{model, v, n}
	if m.known[l] {
		return true
	}
	if m.budget--; m.budget < 0 || model.Type != v.Type {
		return false
	}
	if x, isLinear := m.LinearOf(model); isLinear {
		y, both := m.LinearOf(v)
		return both && x.Parallel(y.Form) && x.Step%int64(m.copies) == 0 && y.Const-x.Const == int64(n)*x.Step/int64(m.copies)
	}
	switch {
	case m.IsFixed(model):
		return model.Same(v)
	case model.Op == ir.Phi:
		if before := m.states[state{model, n}]; before != nil {
			return before == v
		}
		m.states[state{model, n}] = v
	case model.Op != v.Op || m.IsFixed(v) || !keepsPromises(model, v) || !m.operandsAlike(model, v, n):
		return false
	}
	m.known[l], m.likenesses = true, append(m.likenesses, l)
	return true
}

func keepsPromises(model, v *ir.Value) bool {
	return model.InRange == v.InRange && model.Int == v.Int && model.ReadOnly == v.ReadOnly && model.Unbounded == v.Unbounded
}

func (m *match) operandsAlike(model, v *ir.Value, n int) bool {
	matches := func(args []*ir.Value) bool {
		return m.guess(func() bool {
			return slices.EqualFunc(model.Args, args, func(x, y *ir.Value) bool { return m.alike(x, y, n) })
		})
	}
	return matches(v.Args) || v.Op.Is(ir.Commutative) && matches(append([]*ir.Value{v.Args[1], v.Args[0]}, v.Args[2:]...))
}

// keepsDependences requires that accesses lie apart where the rolled loop makes them in another order, and reports whether they can.
func (m *match) keepsDependences() bool {
	accesses := slices.DeleteFunc(slices.Clone(m.likenesses), func(l likeness) bool { return !l.model.Op.Is(ir.Reads | ir.Writes) })
	for _, x := range accesses {
		for _, y := range accesses {
			comesFirst := x.copy < y.copy || x.copy == y.copy && m.place[x.model] < m.place[y.model]
			swapped := comesFirst && m.place[x.value] > m.place[y.value]
			if swapped && (x.value.Op == ir.Store || y.value.Op == ir.Store) && !m.Separate(m.accesses[x.value], m.accesses[y.value]) {
				return false
			}
		}
	}
	return true
}
