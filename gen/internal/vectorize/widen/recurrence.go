package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/legality"
	"github.com/lanes/lanes/gen/internal/vectorize/plan"
)

// A Recipe is what the emitter asks of a recurrence's recipe. The methods are in the order of their calls.
type Recipe interface {
	plan.Recipe
	// Ready is true if vector code may start at the iteration that the guard tests. If not, scalar code runs that one first.
	Ready(k *Skeleton) *ir.Value
	// Initial is the vector of type t that a partial result starts as.
	Initial(k *Skeleton, b *ir.Builder, t ir.Type) *ir.Value
	// Chains is how many such vectors the copies of a pass share, or 0 if each has its own.
	Chains(p *plan.Plan) int
	// At is the scalar value as iteration t begins, where no pass is under way.
	At(k *Skeleton, t *ir.Value) *ir.Value

	// Begin runs at the start of a pass.
	Begin(it *Pass)
	// Recall is the lanes of the Phi, or nil if those follow from its shape or begin has built them.
	Recall(it *Pass) *ir.Value
	// Build makes one of its other values, under the mask of that value's block.
	Build(it *Pass, v *ir.Value)
	// End runs after the body, while the pass can still give up.
	End(it *Pass)
	// Commit runs once it cannot.
	Commit(it *Pass)

	// Finish folds the partial results of a run into the state of the scalar loop.
	Finish(k *Skeleton, copies []*Partials)
}

func recipeOf(c *legality.Recurrence) Recipe { return c.Recipe.(Recipe) }

// Partials holds the vectors in which one copy of a pass keeps its share of the recurrences.
type Partials struct {
	k      *Skeleton
	setup  *ir.Block // runs before the passes
	Place  int       // among the copies of a pass
	all    []*partial
	copies []*Partials
}

type partial struct {
	c       *legality.Recurrence
	v       *ir.Var
	purpose string // empty for the recurrence's own value
}

// Variable is the vector of type t for c.
func (ps *Partials) Variable(c *legality.Recurrence, t ir.Type) *ir.Var {
	return ps.Extra(c, "", t, func(b *ir.Builder) *ir.Value { return recipeOf(c).Initial(ps.k, b, t) })
}

// Extra is a vector that a recipe keeps for a purpose of its own. The first call builds its start.
func (ps *Partials) Extra(c *legality.Recurrence, purpose string, t ir.Type, start func(b *ir.Builder) *ir.Value) *ir.Var {
	if chains := recipeOf(c).Chains(ps.k.Plan); chains > 0 {
		ps = ps.copies[ps.Place%chains]
	}
	i := slices.IndexFunc(ps.all, func(p *partial) bool { return p.c == c && p.v.Type == t && p.purpose == purpose })
	if i < 0 {
		b := ir.At(ps.setup)
		i, ps.all = len(ps.all), append(ps.all, &partial{c, b.NewVar(start(b)), purpose})
	}
	return ps.all[i].v
}

// CopiesOf is the values that the copies of a pass hold for c and a purpose, grouped by type.
func (k *Skeleton) CopiesOf(copies []*Partials, c *legality.Recurrence, purpose string) (groups [][]*ir.Value) {
	for _, ps := range copies {
		for _, p := range ps.all {
			if p.c != c || p.purpose != purpose {
				continue
			}
			i := slices.IndexFunc(groups, func(g []*ir.Value) bool { return g[0].Type == p.v.Type })
			if i < 0 {
				i, groups = len(groups), append(groups, nil)
			}
			groups[i] = append(groups[i], k.B.Get(p.v))
		}
	}
	return groups
}

// finish folds the partial results of a run into the state of the scalar loop.
func (k *Skeleton) finish(copies []*Partials) {
	b := k.B
	for _, c := range k.Recurrences {
		recipeOf(c).Finish(k, copies)
	}
	for _, store := range k.Totals {
		b.If(b.OpInt(ir.NotEqual, b.Get(k.done), 0), func() { b.Op(ir.Store, store.Args[0], b.Get(k.State[k.RecurrenceOf(store.Args[1])])) })
	}
}

// Fold combines values of one type into the given number of lanes, or a scalar for 0.
func Fold(b *ir.Builder, op ir.Op, values []*ir.Value, lanes int) *ir.Value {
	for len(values) > 1 {
		values = append(values[2:], b.Op(op, values[0], values[1]))
	}
	switch x := values[0]; {
	case !x.Type.IsVector():
		return x
	case lanes > 0:
		return b.Halve(op, x, lanes)
	case x.Kind() != ir.Bool:
		return b.Reduce(op, x)
	case op == ir.Or:
		return b.Op(ir.Any, x)
	case op == ir.And:
		return b.Op(ir.All, x)
	default:
		return b.OpInt(ir.NotEqual, b.OpInt(ir.And, b.Op(ir.Count, x), 1), 0)
	}
}
