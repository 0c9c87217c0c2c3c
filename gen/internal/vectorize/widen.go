package vectorize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// widener builds one pass through a region for several lanes. Branches become
// masks, and inner loops run until their last lane is done. A nil mask has
// every lane set, and a scalar one is the same in all.
type widener struct {
	*region
	b     *ir.Builder
	lanes int
	hooks hooks
	start *ir.Block // where the pass begins

	scalars map[*ir.Value]*ir.Value // lane 0 of what is not varying
	vectors map[*ir.Value]*ir.Value // of what is varying
	masks   map[*ir.Block]*ir.Value
	shares  map[*ir.Block]*ir.Value // a block's lanes, among those of its parent
	arrived map[*ir.Block]*ir.Var   // the same, while the edges that lead there are being built
	entered map[*ir.Block]bool      // some edge has set the block's Phis
	phis    map[*ir.Value]*ir.Var
	kept    map[keeping]*ir.Var // values for use after their loop

	begins   map[*ir.Block]*ir.Block // where the code of each block starts
	descents map[ir.Edge]*ir.Value   // see [widener.share]

	approaches map[*ir.Loop]*ir.Block // runs just before an inner loop
	afterwards map[*ir.Loop][]func()  // is built just after it
	repeats    map[*ir.Block]*ir.Var  // by header, whether a loop that counts down goes on
}

// keeping is a value as its loop leaves it: for each lane, or for all at once.
type keeping struct {
	v       *ir.Value
	perLane bool
}

// hooks is what differs between the body of a loop and that of a function.
type hooks interface {
	// claims reports whether the hooks build v, in build.
	claims(v *ir.Value) bool
	build(v *ir.Value)
	// supply is a value that no block has built: as lane 0, or as a vector. It may be nil.
	supply(v *ir.Value, vector bool) *ir.Value
	// leave is called at the end of a block that can leave the region.
	leave(b *ir.Block)
	// enterLoop is called before an inner loop.
	enterLoop()
	// takeTurn is called at the start of each turn of an inner loop.
	takeTurn(header *ir.Block)
}

func newWidener(r *region, b *ir.Builder, lanes int, h hooks) *widener {
	w := &widener{
		region: r, b: b, lanes: lanes, hooks: h, start: b.Block,
		scalars: map[*ir.Value]*ir.Value{}, vectors: map[*ir.Value]*ir.Value{},
		masks: map[*ir.Block]*ir.Value{}, shares: map[*ir.Block]*ir.Value{},
		arrived: map[*ir.Block]*ir.Var{}, entered: map[*ir.Block]bool{},
		phis: map[*ir.Value]*ir.Var{}, kept: map[keeping]*ir.Var{},
		begins: map[*ir.Block]*ir.Block{}, descents: map[ir.Edge]*ir.Value{},
		approaches: map[*ir.Loop]*ir.Block{}, afterwards: map[*ir.Loop][]func(){}, repeats: map[*ir.Block]*ir.Var{},
	}
	var keep func(v *ir.Value, user *ir.Block)
	keep = func(v *ir.Value, user *ir.Block) {
		leaves, splits := r.leavesLoops(v, user)
		if k := (keeping{v, splits}); leaves && v.Op == ir.AddPtr {
			keep(v.Args[0], user)
			keep(v.Args[1], user)
		} else if leaves && !r.shapes[v].static() && w.kept[k] == nil {
			w.kept[k] = w.variable(v.Type, r.shapeAt(v, user).varying)
		}
	}
	for _, block := range r.blocks {
		for _, v := range r.valuesOf(block) {
			for i, arg := range v.Args {
				if v.Op != ir.Phi {
					keep(arg, block)
				} else if r.holds(block.Preds[i]) {
					keep(arg, block.Preds[i])
				}
			}
		}
		for _, control := range block.Controls {
			keep(control, block)
		}
	}
	return w
}

// wide is the type that holds a value of type t for each lane.
func (w *widener) wide(t ir.Type) ir.Type { return t.Kind.Vector(t.Len() * w.lanes) }

// variable is a new variable that starts this pass as zero.
func (w *widener) variable(t ir.Type, perLane bool) *ir.Var {
	if perLane {
		t = w.wide(t)
	}
	start := ir.At(w.start)
	return start.NewVar(start.Const(t, 0))
}

// run builds the region under a mask that has a lane set.
func (w *widener) run(mask *ir.Value) {
	w.masks[w.blocks[0]] = mask
	w.subtree(w.blocks[0])
}

func (w *widener) subtree(block *ir.Block) {
	w.begins[block] = w.b.Block
	children := w.nodes[block].children
	for _, child := range children {
		w.expect(child)
	}
	for _, v := range w.valuesOf(block) {
		if v.Pos.IsValid() {
			w.b.Pos = v.Pos
		}
		w.value(v)
	}
	if len(w.stays(block)) < len(block.Succs) || block.Exit == ir.Return {
		w.hooks.leave(block)
	}
	for _, succ := range w.stays(block) {
		if succ != w.blocks[0] {
			w.follow(block, succ)
		}
	}
	for _, child := range children {
		w.child(child)
	}
}

// value builds v, unless it can be built on demand from the number of the iteration.
func (w *widener) value(v *ir.Value) {
	s := w.shapes[v]
	switch {
	case w.hooks.claims(v):
		w.hooks.build(v)
		if w.vectors[v] == nil && w.scalars[v] == nil {
			return
		}
	case s.static() || s.packed:
		return
	case v.Op == ir.Phi && s.varying:
		w.vectors[v] = w.b.Get(w.phis[v])
	case v.Op == ir.Phi:
		w.scalars[v] = w.b.Get(w.phis[v])
	case !s.varying:
		w.scalars[v] = w.replay(v, func(arg *ir.Value) *ir.Value { return w.scalar(arg, v.Block) })
	case v.Kind() == ir.Ptr:
		return // each access takes its address apart
	default:
		w.vectors[v] = w.widen(v)
	}
	if variable := w.kept[keeping{v, false}]; variable != nil {
		w.b.Set(variable, w.operand(v, v.Block, s.varying))
	}
	if variable := w.kept[keeping{v, true}]; variable != nil {
		w.assign(variable, w.masks[v.Block], w.vector(v, v.Block))
	}
}

// replay builds v as it is, on other operands.
func (w *widener) replay(v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	return replay(w.b, v, operand)
}

func replay(b *ir.Builder, v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	args := slices.Clone(v.Args)
	for i, arg := range args {
		args[i] = operand(arg)
	}
	return b.Emit(v.Op, v.Type, v.Aux, args...)
}

func (w *widener) operand(v *ir.Value, user *ir.Block, perLane bool) *ir.Value {
	if perLane {
		return w.vector(v, user)
	}
	return w.scalar(v, user)
}

// scalar is lane 0 of a value that is not varying.
func (w *widener) scalar(v *ir.Value, user *ir.Block) *ir.Value {
	if s := w.shapes[v]; s.static() || s.packed {
		return w.hooks.supply(v, false)
	}
	if leaves, _ := w.leavesLoops(v, user); leaves && v.Op == ir.AddPtr {
		return w.replay(v, func(arg *ir.Value) *ir.Value { return w.scalar(arg, user) })
	} else if leaves {
		return w.b.Get(w.kept[keeping{v, false}])
	}
	return w.scalars[v]
}

// vector is every lane of a value.
func (w *widener) vector(v *ir.Value, user *ir.Block) *ir.Value {
	if x := w.hooks.supply(v, true); x != nil {
		return x
	}
	s := w.shapeAt(v, user)
	if !s.varying {
		return w.ramp(w.scalar(v, user), s.step)
	}
	if leaves, splits := w.leavesLoops(v, user); leaves {
		return w.b.Get(w.kept[keeping{v, splits}])
	}
	return w.vectors[v]
}

// ramp is first, first+step and so on, for each lane.
func (w *widener) ramp(first *ir.Value, step int64) *ir.Value {
	if n := first.Type.Lanes; n > 0 {
		return w.arrange(n, func(_, field int) int { return field }, first)
	}
	x := w.b.Splat(first, w.lanes)
	if step == 0 {
		return x
	}
	return w.b.Op(ir.Add, x, w.b.ConstOf(x.Type, func(i int) uint64 { return uint64(int64(i) * step) }))
}

// spread is a mask, or a scalar for each lane, with one lane for each of t's.
func (w *widener) spread(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x == nil:
		return w.b.Const(t.With(ir.Bool), 1)
	case !x.Type.IsVector():
		return w.b.Splat(x, t.Lanes)
	case w.byField:
		return w.b.Concat(slices.Repeat([]*ir.Value{x}, t.Lanes/w.lanes)...)
	}
	return w.arrange(t.Lanes/w.lanes, func(lane, _ int) int { return lane }, x)
}

func (w *widener) and(x, y *ir.Value) *ir.Value {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	case x.Type.IsVector():
		return w.b.Op(ir.And, x, w.spread(y, x.Type))
	}
	return w.b.Op(ir.And, w.spread(x, y.Type), y)
}

func (w *widener) any(mask *ir.Value) *ir.Value {
	if mask.Type.IsVector() {
		return w.b.Op(ir.Any, mask)
	}
	return mask
}

// pick is x in the lanes of the mask, and y in the others.
func (w *widener) pick(mask, x, y *ir.Value) *ir.Value {
	if mask == nil {
		return x
	}
	return w.b.Op(ir.Select, w.spread(mask, x.Type), x, y)
}

func (w *widener) assign(variable *ir.Var, mask, x *ir.Value) {
	w.b.Set(variable, w.pick(mask, x, w.b.Get(variable)))
}

// widens reports whether widen can build v, which is varying.
func (r *region) widens(v *ir.Value) bool {
	switch v.Op {
	case ir.Phi, ir.Bitcast, ir.Splat, ir.Extract, ir.Insert, ir.Shuffle, ir.AddGroups, ir.MulAddGroups:
		return v.Kind() != ir.Ptr
	case ir.Lookup, ir.Permute:
		return r.shapeAt(v.Args[0], v.Block).uniform()
	}
	return v.Op.Is(ir.LaneWise) && v.Kind() != ir.Ptr || v.Op == ir.AddPtr
}

// widen builds a varying operation.
func (w *widener) widen(v *ir.Value) *ir.Value {
	if x := w.scaledCounter(v); x != nil {
		return x
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		isTable := i == 0 && (v.Op == ir.Lookup || v.Op == ir.Permute)
		args[i] = w.tame(w.operand(arg, v.Block, !isTable), arg, v)
	}
	t, n := w.wide(v.Type), v.Type.Len()
	switch v.Op {
	case ir.Splat:
		return w.spread(args[0], t)
	case ir.Extract:
		return w.arrange(1, func(lane, _ int) int { return w.place(v.Args[0].Type.Lanes, lane, v.Int) }, args...)
	case ir.Insert:
		return w.arrange(n, func(lane, field int) int {
			if field == v.Int {
				return t.Lanes + lane
			}
			return w.place(n, lane, field)
		}, args...)
	case ir.Shuffle:
		return w.arrange(n, func(lane, field int) int {
			from, first := v.Index[field], 0
			for _, arg := range v.Args {
				if size := arg.Type.Lanes; from >= size {
					from, first = from-size, first+size*w.lanes
				} else if from >= 0 {
					return first + w.place(size, lane, from)
				}
			}
			return -1
		}, args...)
	}
	return w.b.Emit(v.Op, t, v.Aux, args...)
}

// scaledCounter builds a counter times something uniform, as in m[i*width], so
// that only one lane needs a multiplication in each pass.
func (w *widener) scaledCounter(v *ir.Value) *ir.Value {
	if v.Op != ir.Mul || v.Type.IsVector() {
		return nil
	}
	for i, counter := range v.Args {
		if s := w.shapeAt(counter, v.Block); !s.varying && w.shapeAt(v.Args[1-i], v.Block).uniform() {
			factor := w.scalar(v.Args[1-i], v.Block)
			steps := w.b.Op(ir.Mul, w.ramp(w.b.Int(v.Type, 0), s.step), w.b.Splat(factor, w.lanes))
			return w.b.Op(ir.Add, w.b.Splat(w.b.Op(ir.Mul, w.scalar(counter, v.Block), factor), w.lanes), steps)
		}
	}
	return nil
}
