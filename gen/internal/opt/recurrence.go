package opt

import (
	"cmp"
	"math"
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// straightenRecurrences rewrites each integer or Bool that an innermost loop
// updates in several ways as one update, factor*v + term, in which neither
// part depends on v. The vectoriser can then combine iterations in any grouping.
func straightenRecurrences(f *ir.Func) bool {
	recurrences := map[*ir.Value]recurrence{} // by their next values
	for _, l := range f.SimplifyLoops().All {
		if len(l.Children) > 0 || size(l.Blocks...) > unswitchValues {
			continue
		}
		for _, phi := range l.Header.Phis() {
			r := newRecurrence(l, phi)
			if r.boundSkipped(); r.isTangled() {
				recurrences[phi.Args[1]] = r
			}
		}
	}
	return len(recurrences) > 0 && f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if r, ok := recurrences[v]; ok {
			return r.rebuild(b, v)
		}
		return nil
	})
}

// recurrence is a Phi of a loop's header.
type recurrence struct {
	phi     *ir.Value
	depends map[*ir.Value]bool // on it, within an iteration
	steps   []*ir.Value        // from it to its next value, in order
}

func newRecurrence(l *ir.Loop, phi *ir.Value) recurrence {
	r := recurrence{phi: phi, depends: map[*ir.Value]bool{phi: true}}
	var dependents []*ir.Value
	for v := range l.Values {
		if (v.Op != ir.Phi || v.Block != l.Header) && slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return r.depends[arg] }) {
			r.depends[v], dependents = true, append(dependents, v)
		}
	}
	feeds := map[*ir.Value]bool{phi.Args[1]: true}
	for _, v := range slices.Backward(dependents) {
		if feeds[v] {
			r.steps = append(r.steps, v)
			for _, arg := range v.Args {
				feeds[arg] = true
			}
		}
	}
	slices.Reverse(r.steps)
	return r
}

// boundSkipped makes a least or greatest value take its own start, rather than
// the end of its kind, in the iterations that it skips. That keeps its range small.
func (r recurrence) boundSkipped() {
	if len(r.depends) != 2 || len(r.steps) != 1 || r.phi.Type != ir.Int64.Scalar() {
		return
	}
	update := r.steps[0]
	if update.Op != ir.Min && update.Op != ir.Max || update.Args[0] != r.phi {
		return
	}
	if term := update.Args[1]; term.Op == ir.Select && term.Args[2].IsInt(map[ir.Op]int64{ir.Min: math.MaxInt64, ir.Max: math.MinInt64}[update.Op]) {
		update.Args[1] = before(update, func(b *ir.Builder) *ir.Value { return b.Op(ir.Select, term.Args[0], term.Args[1], r.phi.Args[0]) })
	}
}

// before builds a value just ahead of v.
func before(v *ir.Value, build func(b *ir.Builder) *ir.Value) *ir.Value {
	block, i := v.Block, slices.Index(v.Block.Values, v)
	rest := block.Values[i:]
	block.Values = block.Values[:i:i]
	built := build(&ir.Builder{Block: block, Pos: v.Pos})
	block.Values = append(block.Values, rest...)
	return built
}

// isTangled reports whether the update is linear, and has steps of more than one kind.
func (r recurrence) isTangled() bool {
	if r.phi.Type.IsVector() || r.phi.Kind() != ir.Bool && !r.phi.Kind().IsInteger() {
		return false
	}
	kinds := map[ir.Op]bool{}
	for _, v := range r.steps {
		_, scales := facts.Factor(v)
		switch {
		case v.Type != r.phi.Type:
			return false
		case v.Kind() == ir.Bool && v.Op.Is(ir.LaneWise) && v.Args[0].Kind() == ir.Bool:
			kinds[v.Op] = true
		case v.Op == ir.Add || v.Op == ir.Sub:
			kinds[ir.Add] = true
		case scales:
			kinds[ir.Mul] = true
		case v.Op == ir.Select && !r.depends[v.Args[0]]:
			kinds[ir.Select] = true
		default:
			return false
		}
	}
	return len(kinds) > 1 && (!kinds[ir.Mul] || !kinds[ir.Select])
}

// at builds the next value, with x in place of the Phi.
func (r recurrence) at(b *ir.Builder, x *ir.Value) *ir.Value {
	built := map[*ir.Value]*ir.Value{r.phi: x}
	for _, v := range r.steps {
		args := slices.Clone(v.Args)
		for i, arg := range args {
			if built[arg] != nil {
				args[i] = built[arg]
			}
		}
		x = b.Emit(v.Op, v.Type, v.Aux, args...)
		built[v] = x
	}
	return x
}

func (r recurrence) rebuild(b *ir.Builder, next *ir.Value) *ir.Value {
	// Another recurrence may have been rebuilt among the steps.
	if slices.ContainsFunc(r.steps, func(v *ir.Value) bool { return v.Resolve() != v }) {
		return nil
	}
	zero := b.Const(next.Type, 0)
	if next.Kind() == ir.Bool {
		ifFalse, ifTrue := r.at(b, zero), r.at(b, b.Bool(true))
		switch can := outcomes(ifFalse, ifTrue); {
		case !can[0][1] && !can[1][0]:
			return ifFalse
		case !can[0][0] && !can[1][1]:
			return b.Op(ir.Xor, r.phi, ifFalse)
		case !can[1][0] && !can[0][0]:
			return b.Op(ir.Or, r.phi, ifFalse)
		case !can[1][0] && !can[1][1]:
			return b.Op(ir.And, r.phi, ifTrue)
		}
		return b.Op(ir.Xor, b.Op(ir.And, r.phi, b.Op(ir.Xor, ifFalse, ifTrue)), ifFalse)
	}
	factor, keeps, ok := r.factor(b)
	if !ok {
		return nil
	}
	return b.Op(ir.Add, b.Op(ir.Select, keeps, facts.Times(b, r.phi, factor), zero), r.at(b, zero))
}

// factor is what the Phi is multiplied by where keeps holds. Elsewhere it is dropped.
func (r recurrence) factor(b *ir.Builder) (n int64, keeps *ir.Value, ok bool) {
	type share struct {
		n     int64
		keeps *ir.Value
	}
	shares := map[*ir.Value]share{r.phi: {1, b.Bool(true)}}
	var s share
	for _, v := range r.steps {
		x, y := shares[v.Args[0]], shares[v.Args[len(v.Args)-1]]
		switch by, scales := facts.Factor(v); {
		case scales:
			s = share{x.n * by, x.keeps}
		case v.Op == ir.Select:
			x = shares[v.Args[1]]
			if x.keeps != nil && y.keeps != nil && x.n != y.n {
				return 0, nil, false
			}
			never := b.Bool(false)
			if s = (share{cmp.Or(x.n, y.n), x.keeps}); x.keeps != y.keeps {
				s.keeps = b.Op(ir.Select, v.Args[0], cmp.Or(x.keeps, never), cmp.Or(y.keeps, never))
			}
		case x.keeps != nil && y.keeps != nil && x.keeps != y.keeps:
			return 0, nil, false
		case v.Op == ir.Sub:
			s = share{x.n - y.n, cmp.Or(x.keeps, y.keeps)}
		default:
			s = share{x.n + y.n, cmp.Or(x.keeps, y.keeps)}
		}
		shares[v] = s
	}
	return s.n, s.keeps, true
}

// outcomes says which pairs of truths two Bools may have, as far as their logic shows.
func outcomes(x, y *ir.Value) (can [2][2]bool) {
	// Each of up to six unknowns has a column in a truth table of 64 rows.
	columns := []uint64{0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000}
	tables, complete := map[*ir.Value]uint64{}, true
	tests := map[signature]uint64{}
	var table func(v *ir.Value) uint64
	table = func(v *ir.Value) uint64 {
		t, known := tables[v]
		switch {
		case known:
		case v.Op == ir.Const:
			t = -v.Bits[0]
		case v.Op == ir.Not:
			t = ^table(v.Args[0])
		case v.Op == ir.Select:
			t = table(v.Args[0])&table(v.Args[1]) | table(v.Args[2])&^table(v.Args[0])
		case slices.Contains([]ir.Op{ir.And, ir.Or, ir.Xor, ir.AndNot}, v.Op):
			t, _ = ir.Eval(v.Op, ir.Uint64, ir.Uint64, table(v.Args[0]), table(v.Args[1]))
		case tests[signatureOf(v)] != 0:
			t = tests[signatureOf(v)]
		case len(columns) == 0:
			complete = false
		default:
			t, columns = columns[0], columns[1:]
			if op, args := v.Opposite(); op != "" {
				tests[signatureOf(&ir.Value{Op: op, Type: v.Type, Args: args})] = ^t
			}
		}
		tables[v] = t
		return t
	}
	p, q := table(x), table(y)
	return [2][2]bool{{^p&^q != 0 || !complete, q&^p != 0 || !complete}, {p&^q != 0 || !complete, p&q != 0 || !complete}}
}
