package legality

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// Update changes an entry that the data picks, as in "sums[key[i]] += v[i]". Lanes may pick the same one, so
// a pass works out only the keys and the operands. As it ends, scalar code makes the changes in the source's order.
type Update struct {
	*Span
	Load, Store *ir.Value
	Steps       []*ir.Value // from the Load to what is stored, in order
	// If Op is set, the update combines an integer with Term, and nothing can tell in which order the iterations do so.
	Op   ir.Op
	Term *ir.Value
}

// longestUpdate bounds the steps, as each is built once for every lane.
const longestUpdate = 8

func (p *Analysis) findUpdates() error {
	p.Updates = map[*ir.Value]*Update{}
	for v := range p.Values {
		if v.Op != ir.Store || p.Func.Trusted || p.Nest.Of(v.Block) != p.Loop || v.Args[1].Type.IsVector() || !p.isKeyed(v.Args[0]) {
			continue
		}
		if u := p.updateAt(v); u != nil {
			p.Keyed = append(p.Keyed, u)
			for _, x := range append([]*ir.Value{u.Load, u.Store}, u.Steps...) {
				p.Updates[x] = u
			}
		}
	}
	var ordered []*Update
	for _, u := range p.Keyed {
		for _, other := range p.Keyed {
			if u == other || !u.mayMeet(other) || u.commutesWith(other) {
				continue
			}
			if u.Store.Block != other.Store.Block {
				return ObstacleAt(u.Load, readsEarlierStore)
			}
			ordered = append(ordered, u)
		}
	}
	for _, u := range ordered {
		u.Op = ""
	}
	return nil
}

// isKeyed reports whether an address comes from data, or from a recurrence that is no mere stride.
func (p *Analysis) isKeyed(address *ir.Value) bool {
	return p.Shapes[address].Varying && slices.ContainsFunc(facts.FormOf(address).Terms, func(t facts.Term) bool {
		c := p.RecurrenceOf(t.Value)
		return p.ReadsData(t.Value) && (c == nil || !c.ClosedForm)
	})
}

// updateAt is the update that ends in a Store, if it is one.
func (p *Analysis) updateAt(store *ir.Value) *Update {
	u, to := &Update{Span: p.spanOf(store), Store: store}, facts.AccessOf(store)
	before := p.ValuesOf(store.Block)
	before = before[:slices.Index(before, store)]
	for _, v := range slices.Backward(before) {
		if v.Op.Is(ir.Writes) {
			return nil
		}
		if v.Op == ir.Load && v.Type == store.Args[1].Type && !v.Unbounded {
			if from := facts.FormOf(v.Args[0]); from.Parallel(to.Form) && from.Const == to.Const {
				u.Load = v
				break
			}
		}
	}
	if u.Span == nil || u.Load == nil {
		return nil
	}
	follows := p.Uses.Dependents(u.Load)
	u.Steps = slices.DeleteFunc(before, func(v *ir.Value) bool { return v == u.Load || !follows[v] })
	escapes := func(v *ir.Value) bool {
		return !v.Op.Is(ir.LaneWise) && v.Op != ir.Bitcast || v.MayTrap() || v.IsDerived() || p.Guesses[v] || p.RecurrenceOf(v) != nil || len(p.Uses.Controls[v]) > 0
	}
	if !follows[store] || len(follows) != len(u.Steps)+2 || len(u.Steps) > longestUpdate || slices.ContainsFunc(u.Steps, escapes) || len(p.Uses.Controls[u.Load]) > 0 {
		return nil
	}
	if len(u.Steps) == 1 && u.Load.Kind().IsInteger() && u.Scale >= to.Size {
		step := u.Steps[0]
		side := slices.Index(step.Args, u.Load)
		combines := slices.Contains([]ir.Op{ir.Add, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max}, step.Op) || step.Op == ir.Sub && side == 0
		if combines && step.Args[0] != step.Args[1] {
			u.Op, u.Term = step.Op, step.Args[1-side]
		}
	}
	return u
}

// mayMeet reports whether two updates may change the same bytes, once the alias checks have passed.
func (u *Update) mayMeet(other *Update) bool {
	a, b := facts.AccessOf(u.Store), facts.AccessOf(other.Store)
	return a.Root == b.Root && !a.Interleaves(b)
}

// commutesWith reports whether two updates of one root leave the same in either order.
func (u *Update) commutesWith(other *Update) bool {
	a, b := facts.AccessOf(u.Store), facts.AccessOf(other.Store)
	aligned := u.Load.Type == other.Load.Type && (a.Const-b.Const)%a.Size == 0 && elementSize(&Access{Access: a})%a.Size == 0 && elementSize(&Access{Access: b})%a.Size == 0
	return aligned && u.Op != "" && u.Combiner() == other.Combiner()
}

// Combiner is the operation that joins the terms of several iterations.
func (u *Update) Combiner() ir.Op {
	if u.Op == ir.Sub {
		return ir.Add
	}
	return u.Op
}

// Counts reports whether an update always adds the same, so that it is enough to count its keys.
func (p *Analysis) Counts(u *Update) bool {
	return u.Combiner() == ir.Add && p.Shapes[u.Term].Uniform() && p.Shapes[u.Term].Static()
}

// Rereads is the Load that v is, but for an extension, if scalar code can read each lane of it again until the pass stores.
func (p *Analysis) Rereads(v *ir.Value) *ir.Value {
	if v.Kind().IsInteger() {
		v = opt.Exact(p.Ranges, v)
	}
	if a := p.Accesses[v]; a == nil || v.Op != ir.Load || a.Window == nil || !a.Stream.Static() || a.Cell != nil || v.Unbounded || p.Forwards[v].Store != nil {
		return nil
	}
	return v
}

// Operands is the values that the steps of an update take from the rest of the iteration.
func (u *Update) Operands() (operands []*ir.Value) {
	for _, step := range u.Steps {
		for _, arg := range step.Args {
			if arg != u.Load && !slices.Contains(u.Steps, arg) && !slices.Contains(operands, arg) {
				operands = append(operands, arg)
			}
		}
	}
	return operands
}
