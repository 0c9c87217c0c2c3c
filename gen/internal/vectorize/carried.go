package vectorize

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// role is the way in which a variable passes from one iteration to the next.
type role uint8

const (
	stepping   role = iota + 1 // grows by an amount that the loop does not change
	reduction                  // total += x, and nothing else reads it
	choice                     // if c { v = x }: the last x, or the x that goes with the best key
	extreme                    // if x > v { v = x } on floats, where the lanes need not know when they chose
	cursor                     // if c { dst[v] = x; v++ }
	delay                      // holds a value of the iteration before
	scan                       // total += x, or a running minimum or maximum, that others read
	serial                     // follows only from itself and the counters, so scalar code can work out each lane
	polynomial                 // h = h*31 + x on integers, and nothing else reads it
	steady                     // seldom changes, so scalar code runs the iterations in which it does
)

// carried is a Phi of the loop's header, other than a counter with a constant step.
type carried struct {
	phi     *ir.Value
	role    role
	op      ir.Op              // that combines partial results; of a key, Min or Max
	members map[*ir.Value]bool // the values that the variable takes within an iteration
	updates []*ir.Value        // the members that are not Phis
	key     *carried           // that decides a choice, and may be itself
	gate    *ir.Value          // of a scan, the member that keeps its value or starts afresh
	strict  bool               // of a key: the first of equal ones wins
}

func (c *carried) next() *ir.Value { return c.phi.Args[1] }

func (c *carried) name() string {
	return cmp.Or(c.phi.Name, "a result")
}

// term is the operand of an update that is not the variable itself.
func (c *carried) term(update *ir.Value) *ir.Value {
	last := len(update.Args) - 1
	if c.members[update.Args[last]] {
		return update.Args[last-1]
	}
	return update.Args[last]
}

// combiner is the operation that joins the partial results of a variable's updates, if there is one.
func (c *carried) combiner() (op ir.Op, ok bool) {
	for i, v := range c.updates {
		this := v.Op
		switch {
		case v.Op == ir.Sub && c.members[v.Args[0]], v.Op == ir.MulAdd && c.members[v.Args[2]]:
			this = ir.Add
		case v.Op == ir.AndNot && c.members[v.Args[0]]:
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

// rounds reports whether the result depends on the order of the updates.
func (c *carried) rounds() bool {
	return c.phi.Kind().IsFloat() && (c.op == ir.Add || c.op == ir.Mul)
}

func (c *carried) reordered() bool { return c.phi.Args[0].Op == ir.Reorder }

// classify finds the role of each Phi of the header, and gives the counters their shapes.
func (p *plan) classify() error {
	u := p.uses
	var unplaced []*carried
	p.shapeCounters()
	p.findKeptTotals()
	for _, phi := range p.loop.Header.Phis() {
		if !p.shapes[phi].varying {
			continue
		}
		c, linear := p.trace(u, phi)
		p.carried = append(p.carried, c)
		switch {
		case phi.Kind() == ir.Ptr:
		case len(c.members) == 1 && c.next() != phi && !p.feedsBack(c):
			c.role = delay
		case linear:
			c.role = p.roleOf(u, c)
		}
		if c.role == 0 {
			unplaced = append(unplaced, c)
		}
	}
	for _, c := range unplaced {
		if p.isSerial(c.next(), unplaced, map[*ir.Value]bool{}) {
			c.role, c.members = serial, map[*ir.Value]bool{c.phi: true}
		} else if !p.isKey(u, c) && !p.isScan(u, c) {
			why := obstacleAt(c.next(), "each iteration needs the value of %s from the one before", c.name())
			if p.dependence = cmp.Or(p.dependence, why); !p.holdSteady(c) {
				return why
			}
		}
	}
	for _, c := range unplaced {
		if c.role == scan && (c.op == ir.Min || c.op == ir.Max) && (p.dependence != nil || isRecord(u, c)) {
			p.holdSteady(c)
		}
	}
	for _, store := range p.totals {
		if c := p.carrier(store.Args[1]); c == nil || c.role != reduction {
			return obstacleAt(store, samePlace)
		}
	}
	for _, c := range p.carried {
		if err := p.admit(u, c); err != nil && (c.role == reduction || !p.holdSteady(c)) {
			return err
		}
	}
	return nil
}

// findKeptTotals finds the stores that keep a copy of a carried integer in one place. They do not count as reading it.
func (p *plan) findKeptTotals() {
	for v := range p.values {
		if v.Op != ir.Store || !p.unconditional(v.Block) || p.holds(v.Args[0].Block) || len(p.loop.Reordered()) > 0 {
			continue
		}
		if x := v.Args[1]; p.phiOf(x) != nil && x.Kind().IsInteger() {
			p.totals = append(p.totals, v)
			p.uses.users[x] = slices.DeleteFunc(p.uses.users[x], func(user *ir.Value) bool { return user == v })
		}
	}
}

func (p *plan) roleOf(u usage, c *carried) role {
	readers, steers := u.readers(c)
	private := len(readers) == 0 && !steers
	var combines bool
	c.op, combines = c.combiner()
	update := c.updates[0]
	counts := len(c.updates) == 1 && update.Op == ir.Add && c.phi.Kind().IsInteger() &&
		!c.phi.Type.IsVector() && p.nest.Of(update.Block) == p.loop
	switch {
	case counts && update == c.next() && !p.holds(c.term(update).Block):
		return stepping
	case private && combines:
		return reduction
	case private && p.isPolynomial(c):
		c.op = ir.Add
		return polynomial
	case private && !c.phi.Type.IsVector() && !slices.ContainsFunc(c.updates, func(v *ir.Value) bool {
		return v.Op != ir.Select || u.dependents(c.phi)[v.Args[0]]
	}):
		return choice
	case p.isCursor(u, c):
		return cursor
	}
	return 0
}

// admit makes the last tests of a variable whose role is known.
func (p *plan) admit(u usage, c *carried) error {
	switch c.role {
	case reduction:
		if c.rounds() && !c.reordered() {
			o := obstacleAt(c.updates[0], "%s is a float sum or product, and vector code would round it in another order", c.name())
			if o.needsReorder = !c.phi.Type.IsVector(); o.needsReorder && p.f.Reorder {
				o.text += "; reorder needs a loop with one exit and a count that is known before it starts, so find the end first"
			}
			return o
		}
	case cursor:
		p.shapes[c.phi] = shape{step: c.advance(), packed: true}
		p.cursors[c.phi] = c.updates[0].Block
	case delay, scan:
		for _, source := range c.sources() {
			if (c.role == delay || c.update() == c.next()) && !p.isKnownInTime(u, c, source, map[*ir.Value]bool{c.phi: true}) {
				return obstacleAt(c.next(), "%s is read before this iteration's value of it is known", c.name())
			}
		}
	}
	return nil
}

// carrier is the variable that v is a member of, if any.
func (p *plan) carrier(v *ir.Value) *carried {
	if i := slices.IndexFunc(p.carried, func(c *carried) bool { return c.members[v] }); i >= 0 {
		return p.carried[i]
	}
	return nil
}

// feedsBack reports whether a Phi reaches its own next value through the other Phis of the header.
func (p *plan) feedsBack(c *carried) bool {
	seen := map[*ir.Value]bool{}
	var reaches func(v *ir.Value) bool
	reaches = func(v *ir.Value) bool {
		if v == c.phi || seen[v] || !p.holds(v.Block) {
			return v == c.phi
		}
		seen[v] = true
		return slices.ContainsFunc(v.Args, reaches)
	}
	return reaches(c.next())
}

// isSerial reports whether v is plain arithmetic on counters, invariants, and variables among the candidates that are so too.
func (p *plan) isSerial(v *ir.Value, candidates []*carried, seen map[*ir.Value]bool) bool {
	if !p.holds(v.Block) || seen[v] {
		return true
	}
	seen[v] = true
	switch {
	case v.Type.IsVector() || v.Kind() == ir.Ptr:
		return false
	case v.Op == ir.Phi && v.Block == p.loop.Header:
		isCandidate := slices.ContainsFunc(candidates, func(c *carried) bool { return c.phi == v })
		return !p.shapes[v].varying || isCandidate && p.isSerial(v.Args[1], candidates, seen)
	case !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast && v.Op != ir.Const || v.MayTrap() || v.IsDerived():
		return false
	}
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.isSerial(arg, candidates, seen) })
}
