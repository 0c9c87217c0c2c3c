package legality

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// Recurrence is a recurrence: a Phi of the loop's header, other than a counter with a constant step.
type Recurrence struct {
	Phi     *ir.Value
	Members map[*ir.Value]bool // the values that the variable takes within an iteration
	Updates []*ir.Value        // the members that are not Phis
	Linear  bool               // it acts as one variable, which each update reads and replaces
	Private bool               // nothing in the loop reads it but its own updates
	Tangled bool               // no matcher could place it by itself
	Op      ir.Op              // that combines partial results

	Recipe Recipe
	Loads  map[*ir.Value]bool // the Loads that the recipe builds too
	Properties
}

// StoredElement names a variable that stands for an element which the source stores, and loads again in the next iteration.
const StoredElement = "a stored element"

// A Recipe knows how to vectorise one recurrence. The planner and the emitter each ask more of it.
type Recipe interface {
	// Admit makes the tests that need all recurrences to have recipes. It may give the Phi a shape.
	Admit(a *Analysis) error
	// Check makes those that need the shapes of all values.
	Check(a *Analysis) error
}

// Properties is what all but its own recipe know of a recurrence.
type Properties struct {
	Kind string // as plans print it
	// Description is for the user, if the kind is worth a mention.
	Description string

	ClosedForm bool // Its value follows from the number of the iteration.
	KnownAhead bool // All its lanes are known as a pass begins.
	OutOfTurn  bool // It builds its operands before the pass has come to them.
	LaneByLane bool // Scalar code works out each of its lanes.
	Chained    bool // Scalar code works out each of its lanes, from those of vector code.
	Unchanged  bool // A pass that completes leaves it as it was.
	Reduces    bool // It is a total, of which each lane holds a part.
	Idempotent bool // An iteration may count twice.
	Restarts   bool // In rare cases the scalar loop must run again from the start.
	Narrow     bool // Its updates need no lanes of its own size.
	PerCopy    bool // Each copy of a pass has registers of its own for it.
	AnyWidth   bool // Passes of different lane counts can follow one another.

	IdleLanes IdleLanes
	// Period, if not 0, is the iterations of which a pass runs a multiple. Its recipe says at which one vector code may start.
	Period int
}

// IdleLanes says which lanes of a pass may stand for no iteration. Each value allows more than the one before.
type IdleLanes uint8

// The lanes that may be idle.
const (
	NoneIdle    IdleLanes = iota
	LastIdle              // those after the last iteration
	AnyIdle               // also the first, if they repeat iterations that have run
	BeforeStart           // also lanes before the first iteration of the loop
)

// A Matcher gives c a recipe if that is of its kind, and reports whether it is.
type Matcher func(a *Analysis, c *Recurrence) bool

// Matchers lists the kinds of recurrence, in the order in which they are tried.
type Matchers struct {
	Alone    []Matcher // look at one recurrence
	Together []Matcher // get those that are left, and may rely on the recipes of the others
}

// classify finds a recipe for each Phi of the header, and gives the counters their shapes.
func (p *Analysis) classify(kinds Matchers) error {
	match := func(c *Recurrence, kinds []Matcher) bool {
		return c.Phi.Kind() != ir.Ptr && slices.ContainsFunc(kinds, func(m Matcher) bool { return m(p, c) })
	}
	p.ShapeCounters()
	p.findKeptTotals()
	for _, phi := range p.Loop.Header.Phis() {
		if p.Shapes[phi].Varying {
			c := Trace(p.Region, p.Uses, phi)
			p.Recurrences = append(p.Recurrences, c)
			c.Tangled = !match(c, kinds.Alone)
		}
	}
	for _, c := range p.Recurrences {
		if c.Tangled && !c.Chained && !match(c, kinds.Together) {
			return c.Obstacle()
		}
	}
	for _, store := range p.Totals {
		if c := p.RecurrenceOf(store.Args[1]); c == nil || !c.Reduces && (!c.Chained || c.Next() != store.Args[1]) {
			return ObstacleAt(store, samePlace)
		}
	}
	for _, c := range p.Recurrences {
		if err := c.Recipe.Admit(p); err != nil {
			return err
		}
	}
	return nil
}

func (p *Analysis) checkRecipes() error {
	for _, c := range p.Recurrences {
		if err := c.Recipe.Check(p); err != nil {
			return err
		}
	}
	return nil
}

// All reports whether something holds of every recurrence.
func (p *Analysis) All(holds func(*Recurrence) bool) bool {
	return !slices.ContainsFunc(p.Recurrences, func(c *Recurrence) bool { return !holds(c) })
}

// AllowsIdle reports whether every recurrence lets such lanes be idle.
func (p *Analysis) AllowsIdle(lanes IdleLanes) bool {
	return p.All(func(c *Recurrence) bool { return c.IdleLanes >= lanes })
}

// Obstacle says that c keeps the loop sequential.
func (c *Recurrence) Obstacle() *Obstacle {
	return ObstacleAt(c.Next(), "each iteration needs the value of %s from the one before", c.Name())
}

// Update is the last update of c.
func (c *Recurrence) Update() *ir.Value { return c.Updates[len(c.Updates)-1] }

// Next is the value that goes to the next iteration.
func (c *Recurrence) Next() *ir.Value { return c.Phi.Args[1] }

// Name is what the user calls the variable.
func (c *Recurrence) Name() string {
	return cmp.Or(c.Phi.Name, "a result")
}

// Term is the operand of an update that is not the variable itself.
func (c *Recurrence) Term(update *ir.Value) *ir.Value {
	last := len(update.Args) - 1
	if c.Members[update.Args[last]] {
		return update.Args[last-1]
	}
	return update.Args[last]
}

// Combiner is the operation that joins the partial results of a variable's updates, if there is one.
func (c *Recurrence) Combiner() (op ir.Op, ok bool) {
	for i, v := range c.Updates {
		this := v.Op
		switch {
		case v.Op == ir.Sub && c.Members[v.Args[0]], v.Op == ir.MulAdd && c.Members[v.Args[2]]:
			this = ir.Add
		case v.Op == ir.AndNot && c.Members[v.Args[0]]:
			this = ir.And
		case !slices.Contains([]ir.Op{ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max}, v.Op):
			return "", false
		}
		if i > 0 && this != op {
			return "", false
		}
		op = this
	}
	return op, true
}

// Rounds reports whether the result depends on the order of the updates.
func (c *Recurrence) Rounds() bool {
	return c.Phi.Kind().IsFloat() && (c.Op == ir.Add || c.Op == ir.Mul)
}

// Reordered reports whether it is a float sum or product that takes the fixed order.
func (c *Recurrence) Reordered() bool { return c.Phi.Args[0].Op == ir.Reorder }

// findKeptTotals finds the stores that keep a copy of a carried integer in one place. They do not count as reading it.
func (p *Analysis) findKeptTotals() {
	for v := range p.Values {
		if p.IsSync(v) {
			p.Uses.Users[v.Args[1]] = slices.DeleteFunc(p.Uses.Users[v.Args[1]], func(user *ir.Value) bool { return user == v })
			continue
		}
		if v.Op != ir.Store || !p.Unconditional(v.Block) || p.Holds(v.Args[0].Block) || len(p.Loop.Reordered()) > 0 {
			continue
		}
		if x := v.Args[1]; p.PhiOf(x) != nil && x.Kind().IsInteger() {
			p.Totals = append(p.Totals, v)
			p.Uses.Users[x] = slices.DeleteFunc(p.Uses.Users[x], func(user *ir.Value) bool { return user == v })
		}
	}
}

// RecurrenceOf is the recurrence whose recipe builds v, if any.
func (p *Analysis) RecurrenceOf(v *ir.Value) *Recurrence {
	if i := slices.IndexFunc(p.Recurrences, func(c *Recurrence) bool { return c.Members[v] || c.Loads[v] }); i >= 0 {
		return p.Recurrences[i]
	}
	return nil
}

// Readers is the users of a variable's members that are not members, and whether a branch is one.
func (c *Recurrence) Readers(u region.Usage) (readers []*ir.Value, steers bool) {
	for member := range c.Members {
		steers = steers || len(u.Controls[member]) > 0
		for _, user := range u.Users[member] {
			if !c.Members[user] && !slices.Contains(readers, user) {
				readers = append(readers, user)
			}
		}
	}
	return readers, steers
}

// Trace follows a Phi through an iteration.
func Trace(r *region.Region, u region.Usage, phi *ir.Value) *Recurrence {
	c := &Recurrence{Phi: phi, Members: u.Members(phi)}
	readers, steers := c.Readers(u)
	c.Private = len(readers) == 0 && !steers
	current := map[*ir.Block]*ir.Value{}
	for _, b := range r.Blocks {
		now := current[b.Preds[0]]
		for _, v := range b.Values {
			if !c.Members[v] {
				continue
			}
			if v.Op != ir.Phi {
				own := slices.DeleteFunc(slices.Clone(v.Args), func(arg *ir.Value) bool { return !c.Members[arg] })
				if !slices.Equal(own, []*ir.Value{now}) {
					return c
				}
				c.Updates = append(c.Updates, v)
			}
			now = v
		}
		current[b] = now
	}
	for _, b := range r.Blocks {
		merges := slices.DeleteFunc(slices.Clone(b.Phis()), func(v *ir.Value) bool { return !c.Members[v] })
		for i, pred := range b.Preds {
			want := current[b.Preds[0]]
			if len(merges) > 0 {
				want = merges[0].Args[i]
			}
			if len(merges) > 1 || r.Holds(pred) && current[pred] != want {
				return c
			}
		}
	}
	c.Linear = len(c.Updates) > 0
	c.Op, _ = c.Combiner()
	return c
}
