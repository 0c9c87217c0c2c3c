package vectorize

import (
	"cmp"
	"maps"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// An index such as (i+1)%n, i/2 or min(i+j, n-1) has no one step, yet in most
// passes its lanes lie side by side. This file tests for that, and gathers only if not.

// run is the lanes of an integer or an address, in the passes for which ok
// holds: lane j is first + (j>>shift)*step.
type run struct {
	first, ok   *ir.Value
	step, shift int64
	stride      *ir.Value // if not nil, a factor of the step that only run time knows, as in m[i*width]
}

// distance is the step of a run with a stride, as an Int64.
func (it *iteration) distance(r run) *ir.Value {
	return facts.Times(it.b, it.b.Convert(ir.Int64, r.stride), r.step)
}

func (it *iteration) last(r run) *ir.Value {
	if r.stride != nil {
		return it.b.Op(ir.Add, r.first, it.b.Convert(r.first.Kind(), facts.Times(it.b, it.distance(r), int64(it.lanes-1))))
	}
	return it.b.OpInt(ir.Add, r.first, int64(it.lanes-1)>>r.shift*r.step)
}

// runDepth bounds the operations that a run looks through.
const runDepth = 10

// runOf builds the run of v. If there is none, what it has built is dead.
func (it *iteration) runOf(v *ir.Value, user *ir.Block, depth int) (run, bool) {
	b := it.b
	if s := it.shapeAt(v, user); !s.varying {
		return run{first: it.scalar(v, user), ok: b.Bool(true), step: s.step}, !s.packed
	}
	if leaves, _ := it.leavesLoops(v, user); leaves || depth == 0 || len(v.Args) == 0 || v.Op == ir.Phi || v.Op == ir.Load ||
		v.Type.IsVector() || v.Kind().Size() != 8 || v.Kind().IsFloat() || it.k.carrier(v) != nil {
		return run{}, false
	}
	if v.Op == ir.Select {
		return it.chosenRun(v.Args[0], v.Args[1], v.Args[2], user, depth-1)
	}
	if v.Op == ir.Min || v.Op == ir.Max {
		less := &ir.Value{Op: ir.Less, Args: []*ir.Value{v.Args[0], v.Args[1]}}
		if v.Op == ir.Max {
			less.Args = []*ir.Value{v.Args[1], v.Args[0]}
		}
		return it.chosenRun(less, v.Args[0], v.Args[1], user, depth-1)
	}
	x, isRun := it.runOf(v.Args[0], user, depth-1)
	if factor, scales := facts.Factor(v); scales && isRun {
		x.first, x.step = facts.Times(b, b.Convert(v.Kind(), x.first), factor), x.step*factor
		return x, abs(factor) < greatestStep && abs(x.step) < greatestStep
	}
	if !isRun || len(v.Args) != 2 {
		return run{}, false
	}
	y, isRun := it.runOf(v.Args[1], user, depth-1)
	if !isRun || x.step != 0 && y.step != 0 {
		return run{}, false
	}
	return it.combineRuns(v.Op, x, y)
}

// combineRuns applies op to two runs, of which one stands still.
func (it *iteration) combineRuns(op ir.Op, x, y run) (run, bool) {
	b := it.b
	r := run{ok: b.Op(ir.And, x.ok, y.ok), step: x.step + y.step, shift: x.shift + y.shift, stride: cmp.Or(x.stride, y.stride)}
	require := func(cond *ir.Value) { r.ok = b.Op(ir.And, r.ok, cond) }
	natural := func(v *ir.Value) *ir.Value { return b.OpInt(ir.Less, b.Convert(ir.Uint64, v), 1<<62) }
	count, isConst := y.first.ConstInt()
	log, isPower := facts.Log2(uint64(count))
	if op == ir.Div && isConst && isPower {
		op, count = ir.ShiftRight, log
		require(natural(x.first))
	}
	switch {
	case op == ir.Add || op == ir.AddPtr:
		r.first = b.Op(op, x.first, y.first)
	case op == ir.Sub:
		r.first, r.step = b.Op(op, x.first, y.first), x.step-y.step
	case r.stride != nil:
		return r, false
	case op == ir.Mul && r.shift == 0 && r.step != 0:
		r.first, r.stride = b.Op(op, x.first, y.first), terse.If(x.step == 0, x.first, y.first)
	case x.step <= 0:
		return r, false
	case op == ir.ShiftRight && isConst && 0 < count && count < 32 && x.step == 1 && x.shift == 0:
		r.first, r.shift = b.OpInt(op, x.first, count), count
		require(b.OpInt(ir.Equal, b.OpInt(ir.And, x.first, min(1<<count, int64(it.lanes))-1), 0))
		require(natural(x.first))
	case isConst && count <= int64(it.lanes):
		return r, false // it wraps in every pass
	case op == ir.Rem:
		r.first = b.Op(op, x.first, b.OpInt(ir.Max, y.first, 1))
		require(natural(x.first))
		require(b.Op(ir.Less, it.last(r), y.first))
	case op == ir.And:
		r.first = b.Op(op, x.first, y.first)
		require(b.OpInt(ir.Equal, b.Op(ir.And, y.first, b.OpInt(ir.Add, y.first, 1)), 0))
		require(natural(y.first))
		require(b.Op(ir.LessEqual, it.last(r), y.first))
	default:
		return r, false
	}
	return r, true
}

// chosenRun is the run of a Select on a comparison of a run with a bound, where all lanes choose alike.
func (it *iteration) chosenRun(cond, yes, no *ir.Value, user *ir.Block, depth int) (run, bool) {
	b := it.b
	if !cond.Op.Is(ir.Compares) || !cond.Args[0].Kind().IsInteger() || cond.Args[0].Kind().Size() != 8 {
		return run{}, false
	}
	var runs [4]run
	ok := b.Bool(true)
	for i, v := range []*ir.Value{cond.Args[0], cond.Args[1], yes, no} {
		r, isRun := it.runOf(v, user, depth/2)
		if !isRun || r.shift != 0 || r.stride != nil {
			return run{}, false
		}
		runs[i], ok = r, b.Op(ir.And, ok, r.ok)
	}
	moving, bound := runs[0], runs[1]
	if moving.step == 0 {
		moving, bound = bound, moving
	}
	if bound.step != 0 {
		return run{}, false
	}
	lo, hi := moving.first, it.last(moving)
	if moving.step < 0 {
		lo, hi = hi, lo
	}
	holds := b.Op(cond.Op, runs[0].first, runs[1].first)
	alike := b.Op(ir.Or, b.Op(ir.Less, hi, bound.first), b.Op(ir.Less, bound.first, lo))
	if cond.Op == ir.Less || cond.Op == ir.LessEqual {
		alike = b.Op(ir.Not, b.Op(ir.Xor, holds, b.Op(cond.Op, it.last(runs[0]), it.last(runs[1]))))
	}
	r := runs[2]
	switch other := runs[3]; {
	case r.step == other.step:
		r.first = b.Op(ir.Select, holds, r.first, other.first)
	case other.step == 0 || r.step > 0:
		ok = b.Op(ir.And, ok, holds)
	default:
		r, ok = other, b.Op(ir.And, ok, b.Op(ir.Not, holds))
	}
	r.ok = b.Op(ir.And, ok, b.Op(ir.And, alike, b.Op(ir.LessEqual, lo, hi)))
	return r, true
}

// otherwise builds what a pass does if its lanes are not side by side. It
// works out v again, so that the usual path need not.
func (it *iteration) otherwise(v *ir.Value, build func()) {
	it.b.Block.Unlikely = true
	usual := it.vectors
	it.vectors = maps.Clone(usual)
	done := map[*ir.Value]bool{}
	var rebuild func(v *ir.Value)
	rebuild = func(v *ir.Value) {
		if done[v] || !it.shapes[v].varying || v.Op == ir.Phi || v.Op == ir.Load || it.claims(v) {
			return
		}
		done[v] = true
		for _, arg := range v.Args {
			rebuild(arg)
		}
		if v.Kind() != ir.Ptr {
			it.vectors[v] = it.widen(v)
		}
	}
	rebuild(v)
	build()
	it.vectors = usual
}

// check gives up if a Check fails.
func (it *iteration) check(v *ir.Value) {
	b := it.b
	test := func() { b.LeaveIf(it.fails(v), it.giveUp) }
	if v.Fault.Kind != ir.BadIndex || len(v.Args) < 3 || !it.checksOwnLane(v) || !it.shapeAt(v.Args[2], v.Block).uniform() {
		test()
		return
	}
	r, isRun := it.runOf(v.Args[1], v.Block, runDepth)
	if !isRun {
		test()
		return
	}
	length := b.Convert(ir.Uint64, it.scalar(v.Args[2], v.Block))
	inRange := func(index *ir.Value) *ir.Value { return b.Op(ir.Less, b.Convert(ir.Uint64, index), length) }
	conds := []*ir.Value{r.ok, inRange(r.first), inRange(it.last(r))}
	if r.stride != nil {
		// The lanes between two that are in range are so too, unless they wrap.
		conds = append(conds, b.OpInt(ir.Less, b.Convert(ir.Uint64, b.OpInt(ir.Add, it.distance(r), 1<<48)), 1<<49))
	}
	either(b, conds, func() {}, func() { it.otherwise(v.Args[1], test) })
}

// either runs what usual builds if all the conditions hold, with a branch for each.
func either(b *ir.Builder, conds []*ir.Value, usual, rare func()) {
	failed, join := b.NewBlock(), b.NewBlock()
	for i := 0; i < len(conds); i++ {
		if conds[i].Op == ir.And {
			conds = append(conds, conds[i].Args...)
		} else {
			b.LeaveIf(b.Op(ir.Not, conds[i]), failed)
		}
	}
	usual()
	b.Jump(join)
	b.Block = failed
	rare()
	b.Enter(join)
}

// loadApart builds a Load that has no window.
func (it *iteration) loadApart(v *ir.Value) *ir.Value {
	b, size := it.b, int64(v.Type.Size())
	r, isRun := it.runOf(v.Args[0], v.Block, runDepth)
	if !isRun || v.Type.IsVector() || r.stride == nil && (r.step < size || r.step > greatestWindow || r.step%size != 0) {
		return it.gatherNearby(v)
	}
	// If every lane has passed its checks, all that lies between them can be read.
	conds := []*ir.Value{r.ok, b.Op(ir.All, it.spread(it.masks[v.Block], ir.Bool.Vector(it.lanes)))}
	place := func(lane int) int { return lane >> r.shift * int(r.step/size) }
	result := &ir.Var{Type: it.wide(v.Type)}
	either(b, conds, func() {
		switch {
		case r.stride != nil:
			b.Set(result, it.loadInTurn(indexed{base: r.first, stride: it.distance(r)}, v.Type))
		case place(it.lanes-1) == 0:
			b.Set(result, b.Splat(b.Typed(ir.Load, v.Type, r.first), it.lanes))
		default:
			b.Set(result, b.Shuffle(it.lanes, place, b.Typed(ir.Load, v.Kind().Vector(place(it.lanes-1)+1), r.first)))
		}
	}, func() { it.otherwise(v.Args[0], func() { b.Set(result, it.gather(v)) }) })
	return b.Get(result)
}
