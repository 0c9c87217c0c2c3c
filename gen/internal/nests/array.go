package nests

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// rowReach is how many rows from its store a load of the same array may be.
const rowReach = 4

// filling is a nest whose stores all go to one element of an array. So each level goes along the array's
// columns, or down its rows, or stays in one place. No element depends on another column, so the loop
// over columns may move anywhere. So may that over rows, if none depends on another row.
type filling struct {
	*nest
	store         *access // the last
	mirror        *mirror
	columns, rows int
	lanes         int // the level whose turns are the lanes, which is that of the columns but in a scan
	scan
	// terms is the level that runs innermost, while an element stays in a register.
	terms     int
	registers []register
	// accumulates says that all the work is in the innermost loop, and passes through the element. So it may stop after any term.
	accumulates bool
	readsOld    bool // an element depends on what it held before the nest

	inputs []*access // the loads that must be apart from the store
	// An element may depend on those of its column that are up to so many rows above and below it.
	above, below int64

	moves map[*ir.Value]levelSet
}

// register is what the loop over terms carries: a Phi, or what a Load would find that the turn before has stored.
type register struct{ value, start, next *ir.Value }

func newFilling(n *nest) *filling {
	return &filling{nest: n, columns: none, rows: none, terms: none, moves: map[*ir.Value]levelSet{}}
}

// asFilling finds the part that each loop and each load plays, or returns nil.
func asFilling(n *nest) *filling {
	f := newFilling(n)
	var other *access
	if f.store, other = n.mainStore(); f.store == nil || len(n.results()) > 0 {
		return nil
	}
	if !f.findRoles() || !f.traceElement() || !f.allowsTriangle() || !f.findMirror(other) {
		return nil
	}
	for _, a := range n.accesses {
		if a != other && !a.coincides(f.store) && !f.isOtherRow(a) && !f.isEarlierColumn(a) && !f.takeInput(a) {
			return nil
		}
	}
	f.lanes = f.columns
	return f
}

// takeInput notes an access that has no part in the array, and reports whether that can be so.
func (f *filling) takeInput(a *access) bool {
	if !a.ReadOnly && !facts.DistinctRoots(a.root, f.store.root) {
		f.inputs = append(f.inputs, a)
	}
	return a.Op == ir.Load && !f.startsOnStore(a)
}

// carryPhis makes a register of each Phi of the innermost loop that is no counter.
func (f *filling) carryPhis() {
	for _, phi := range f.levels[f.innermost()].carried {
		f.registers = append(f.registers, register{phi, phi.Args[0], phi.Args[1]})
	}
}

// hasBoolRegister reports whether a register would be a mask, which has no form in memory.
func (f *filling) hasBoolRegister() bool {
	return slices.ContainsFunc(f.registers, func(r register) bool { return r.value.Kind() == ir.Bool })
}

func (f *filling) findRoles() bool {
	for i := range f.levels {
		if f.store.steps(i, -1) {
			f.reverse(i)
		}
		bytes, isConst := f.store.offset.strides[i].number()
		switch {
		case !f.store.levels().has(i):
			f.terms = i
		case f.store.steps(i, 1) && f.columns == none:
			f.columns = i
		case f.rows != none, f.store.row == nil && isConst && max(bytes, -bytes) < leastColumns*f.store.size:
			return false
		default:
			f.rows = i
		}
	}
	return f.columns != none && (f.store.row == nil || f.store.row.levels().has(f.rows))
}

// reverse makes a level run backwards, if the nest is a rectangle whose count there needs no load.
func (n *nest) reverse(level int) {
	count := n.levels[level].count
	if n.levels[level].divisor == nil && !n.hasTriangle() && !slices.ContainsFunc(count, func(t term) bool { return slices.ContainsFunc(t.factors, n.holds) }) {
		n.substitute(level, affine{base: count}.shifted(-1).plus(turnOf(level, 1), -1))
	}
}

func (n *nest) hasTriangle() bool {
	return slices.ContainsFunc(n.levels, func(l level) bool { return l.slope != 0 })
}

// traceElement finds what each load of the store's element gets, and with that the registers.
func (f *filling) traceElement() bool {
	inner := f.innermost()
	if slices.ContainsFunc(f.levels[:inner], func(l level) bool { return l.carried != nil }) {
		return false
	}
	f.carryPhis()
	f.accumulates = f.registers == nil
	own := slices.DeleteFunc(slices.Clone(f.accesses), func(a *access) bool { return !a.coincides(f.store) })
	var repeated *ir.Value // what a term leaves in the element
	for _, a := range own {
		if a.Op == ir.Store && a.level == inner && f.terms != none {
			repeated = a.Args[1]
		}
	}
	var content *ir.Value
	for _, a := range own {
		if a.level < inner-1 || a.kind() != f.store.kind() {
			return false
		}
		f.accumulates = f.accumulates && a.level == inner
		f.readsOld = f.readsOld || content == nil && a.Op == ir.Load
		switch {
		case a.Op == ir.Store:
			content = a.Args[1]
		case repeated != nil && a.level == inner:
			f.registers = append(f.registers, register{a.Value, cmp.Or(content, a.Value), repeated})
			content = a.Value
		case content != nil:
			f.aliases[a.Value] = content
		default:
			content = a.Value
		}
		if a.level == inner {
			repeated = nil
		}
	}
	return f.accumulates || f.terms == inner
}

// allowsTriangle reports whether any loop whose range varies is that over the
// columns of each row, or that over the terms of each column, which then grow in number.
func (f *filling) allowsTriangle() bool {
	for i, l := range f.levels {
		switch {
		case l.slope == 0, i == f.columns && l.apex == f.rows:
		case i != f.terms || l.apex != f.columns || l.slope < 0 || f.rows != none || len(f.registers) != 1:
			return false
		default:
			// An element without terms must end as its register starts.
			r := f.registers[0]
			if r.value.Op == ir.Phi && slices.ContainsFunc(f.accesses, func(a *access) bool { return a.Op == ir.Store && a.level == i }) {
				return false
			}
			for _, phi := range l.Latch().Succs[1].Phis() {
				if phi.Incoming(l.Latch()) != r.next || slices.ContainsFunc(phi.Args, func(x *ir.Value) bool { return x != r.next && !x.Same(r.start) }) {
					return false
				}
			}
		}
	}
	return true
}

// hasGrowingTerms reports whether each column has one more term than the one before.
func (f *filling) hasGrowingTerms() bool { return f.terms != none && f.levels[f.terms].slope != 0 }

// isEarlierColumn reports whether a load takes each term from an element before the store's, as in forward substitution.
func (f *filling) isEarlierColumn(a *access) bool {
	if !f.hasGrowingTerms() || a.Op != ir.Load || !a.sharesRoot(f.store) || a.size != f.store.size {
		return false
	}
	gap := a.offset.plus(f.store.offset.substitute(f.columns, turnOf(f.terms, 1)), -1)
	end, isConst := gap.base.plus(f.levels[f.terms].count, a.size).number()
	return gap.isInvariant() && isConst && end <= 0
}

// isOtherRow reports whether a load is some whole rows from the store, in a nest whose rows will stay in order.
func (f *filling) isOtherRow(a *access) bool {
	if f.rows == none || f.terms != none || a.Op != ir.Load || a.level < f.store.level || a.kind() != f.store.kind() {
		return false
	}
	for rows := int64(-rowReach); rows <= rowReach; rows++ {
		if a.coincides(f.store.shifted(f.rows, rows)) && (a.row == nil || !a.offset.levels().has(f.rows)) {
			f.above, f.below = max(f.above, -rows), max(f.below, rows)
			return true
		}
	}
	return false
}

// shifted is where an access will be after so many turns of a level.
func (a access) shifted(level int, turns int64) *access {
	if a.offset = a.offset.substitute(level, turnOf(level, 1).shifted(turns)); a.row != nil {
		a.row = a.row.shifted(level, turns)
	}
	return &a
}

// startsOnStore reports whether a load is so near the store that they are all but sure to meet.
func (f *filling) startsOnStore(a *access) bool {
	if a.row != nil && f.store.row != nil {
		return a.row.root == f.store.row.root
	}
	_, isConst := a.offset.base.plus(f.store.offset.base, -1).number()
	return a.root == f.store.root && (isConst || a.offset.plus(f.store.offset, -1).isInvariant())
}

func (f *filling) isRegister(v *ir.Value) bool {
	return slices.ContainsFunc(f.registers, func(r register) bool { return r.value == v })
}

// levelsOf is the loops that a value changes with.
func (f *filling) levelsOf(v *ir.Value) levelSet {
	v = f.resolve(v)
	set, seen := f.moves[v]
	switch {
	case seen || f.isFixed(v):
		return set
	case f.isRegister(v):
		set = allLevels
	case v.Op == ir.Phi:
		set = f.form(v).levels()
	case v.Op == ir.Load:
		set = f.accessOf(v).levels()
	default:
		for _, arg := range v.Args {
			set |= f.levelsOf(arg)
		}
	}
	f.moves[v] = set
	return set
}

// walk offers visit each value that goes into the given ones, once. Where that returns false, it goes no deeper.
func (n *nest) walk(visit func(*ir.Value) bool, values ...*ir.Value) {
	seen := map[*ir.Value]bool{}
	for work := slices.Clone(values); len(work) > 0; work = work[1:] {
		if v := n.resolve(work[0]); !seen[v] && !n.isFixed(v) {
			if seen[v] = true; visit(v) && v.Op != ir.Phi && v.Op != ir.Load {
				work = append(work, v.Args...)
			}
		}
	}
}
