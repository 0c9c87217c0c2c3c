package roll

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/fastpath"
	"github.com/lanes/lanes/gen/internal/ir"
)

// body is what an iteration of the unrolled loop does.
type body struct {
	*fastpath.Path
	place    map[*ir.Value]int
	accesses map[*ir.Value]fastpath.Access
	// streams is the stores, in groups that differ by constants. Each is in the order in which the loop moves.
	streams [][]fastpath.Access
	// variables is the Phis that are not counters.
	variables []*ir.Value
	// terms holds, for each variable that is only an integer reduction, what an iteration combines it with.
	terms map[*ir.Value][]*ir.Value
}

func newBody(p *fastpath.Path) *body {
	b := &body{Path: p, place: map[*ir.Value]int{}, accesses: map[*ir.Value]fastpath.Access{}, terms: map[*ir.Value][]*ir.Value{}}
	for i, v := range p.Body.Values {
		b.place[v] = i
		if (v.Op == ir.Load || v.Op == ir.Store) && !p.IsFixed(v) {
			b.accesses[v] = p.AccessOf(v)
		}
		if v.Op == ir.Store {
			b.addStore(b.accesses[v])
		}
	}
	for _, stream := range b.streams {
		slices.SortStableFunc(stream, func(x, y fastpath.Access) int { return cmp.Compare(x.Const, y.Const) * cmp.Compare(x.Step, 0) })
	}
	uses := p.Body.Func.Uses()
	for _, phi := range p.Body.Phis() {
		if _, isLinear := p.LinearOf(phi); !isLinear {
			b.variables, b.terms[phi] = append(b.variables, phi), b.termsOf(phi, uses)
		}
	}
	return b
}

func (b *body) addStore(store fastpath.Access) {
	if i := slices.IndexFunc(b.streams, func(s []fastpath.Access) bool { return s[0].Parallel(store.Form) }); i >= 0 {
		b.streams[i] = append(b.streams[i], store)
	} else {
		b.streams = append(b.streams, []fastpath.Access{store})
	}
}

var associative = []ir.Op{ir.Add, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max}

// termsOf takes apart a reduction, however the source brackets it. It is nil for any other variable.
func (b *body) termsOf(phi *ir.Value, uses []int) (terms []*ir.Value) {
	next := phi.Args[1]
	readsNext := func(v *ir.Value) bool { return v != phi && slices.Contains(v.Args, next) }
	if !phi.Kind().IsInteger() || !slices.Contains(associative, next.Op) || next.Block != b.Body || uses[phi.ID] > 1 ||
		slices.ContainsFunc(b.Body.Values, readsNext) {
		return nil
	}
	// The optimiser takes a partial sum of small numbers in a narrower kind, in which it cannot wrap.
	ranges := facts.Ranges{}
	isPart := func(v *ir.Value) bool {
		return v.Op == next.Op && v.Block == b.Body && uses[v.ID] == 1 &&
			(v.Type == phi.Type || v.Op == ir.Add && v.Kind().IsInteger() && ranges.Of(v) != facts.Whole(v.Kind()))
	}
	var collect func(v *ir.Value)
	collect = func(v *ir.Value) {
		for _, arg := range v.Args {
			if arg.Op == ir.Convert && uses[arg.ID] == 1 && arg.Args[0].Type.Size() < arg.Type.Size() && isPart(arg.Args[0]) {
				arg = arg.Args[0]
			}
			if isPart(arg) {
				collect(arg)
			} else {
				terms = append(terms, arg)
			}
		}
	}
	collect(next)
	i := slices.Index(terms, phi)
	if i < 0 {
		return nil
	}
	terms = slices.Delete(terms, i, i+1)
	slices.SortStableFunc(terms, func(x, y *ir.Value) int { return b.place[x] - b.place[y] })
	return terms
}
