package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// record is Loads of adjacent memory at an index that differs by lane, such as
// the fields of a struct, or t[j] and t[j+1]. One gather reads them all, where the last would run.
type record struct {
	fields []*ir.Value // by address
	last   *ir.Value
}

// widestRecord is the most bytes that one lane gathers at once.
const widestRecord = 16

func (p *plan) findRecords() {
	// Delays and scans build their operands out of turn.
	if slices.ContainsFunc(p.carried, func(c *carried) bool { return c.role == delay || c.role == scan }) {
		return
	}
	for _, s := range p.streams {
		if a := s.first(); s.stores || s.uniform() || a.window != nil || !p.readsData(a.v.Args[0]) {
			continue
		}
		for i, a := range s.members {
			for n := 4; n > 1 && a.record == nil && i+2 <= len(s.members); n /= 2 {
				p.tryRecord(s.members[i:min(i+n, len(s.members))], n)
			}
		}
	}
}

// tryRecord makes a record of the accesses, if they are n neighbours of one type.
func (p *plan) tryRecord(accesses []*access, n int) {
	first, r := accesses[0], &record{last: accesses[0].v}
	for i, a := range accesses {
		if a.v.Op != ir.Load || a.cell != nil || a.v.Block != first.v.Block || a.v.Type != first.v.Type || a.v.Unbounded != first.v.Unbounded || a.Const != first.Const+int64(i)*a.Size {
			return
		}
		if r.fields = append(r.fields, a.v); p.before(r.last, a.v) {
			r.last = a.v
		}
	}
	if t := first.v.Type; len(accesses) < n || t.IsVector() || t.Kind == ir.Bool || n*t.Size() > widestRecord || p.mayLookUp(first.v) && t.Size() > 1 ||
		first.Root.Op == ir.Table && first.Root.Symbol.Size <= byteTable || !p.postponeUsers(r) {
		return
	}
	for _, a := range accesses {
		a.record = r
	}
}

// postponeUsers moves the work that needs a record to after its last Load, if that is all plain arithmetic.
func (p *plan) postponeUsers(r *record) bool {
	block := r.last.Block
	for _, field := range r.fields {
		if slices.ContainsFunc(p.uses.users[field], func(user *ir.Value) bool { return user.Block != block || user.Op == ir.Phi }) {
			return false
		}
	}
	ahead, waits := block.Values[:slices.Index(block.Values, r.last)+1], map[*ir.Value]bool{}
	var stay, wait []*ir.Value
	for _, v := range ahead {
		switch {
		case !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return waits[arg] || slices.Contains(r.fields, arg) }):
			stay = append(stay, v)
		case !v.Op.Is(ir.LaneWise) || v.MayTrap() || p.carrier(v) != nil || p.guesses[v]:
			return false
		default:
			wait, waits[v] = append(wait, v), true
		}
	}
	copy(ahead, append(stay, wait...))
	p.order = nil
	return true
}

// readsData reports whether v comes from memory, a float or a Phi, rather than from counters alone.
func (p *plan) readsData(v *ir.Value) bool {
	for todo, seen := []*ir.Value{v}, map[*ir.Value]bool{}; len(todo) > 0; todo = todo[1:] {
		if x := todo[0]; p.shapes[x].varying && !seen[x] {
			if seen[x] = true; x.Op == ir.Load || x.Op == ir.Phi || x.Kind().IsFloat() {
				return true
			}
			todo = append(todo, x.Args...)
		}
	}
	return false
}

func (it *iteration) gatherRecord(r *record) {
	first, n := r.fields[0], len(r.fields)
	whole := first.Kind().Vector(n)
	if whole.Size() <= 8 {
		whole = ir.IntegerKind(whole.Size(), false).Scalar()
	}
	x := it.gatherAt(it.index(first.Args[0], first.Block), whole, first)
	if whole.IsVector() {
		x = it.toMemory(x)
	}
	for field, v := range r.fields {
		it.vectors[v] = it.b.Shuffle(it.lanes, func(lane int) int { return n*lane + field }, it.b.Bitcast(v.Kind(), x))
	}
}
