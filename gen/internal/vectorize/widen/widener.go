package widen

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/vectorize/region"
)

// widener builds one pass through a region for several lanes. Branches become
// masks, and inner loops run until their last lane is done. A nil mask has
// every lane set, and a scalar one is the same in all.
type widener struct {
	*region.Region
	B     *ir.Builder
	Lanes int
	hooks hooks
	Start *ir.Block // where the pass begins

	Scalars map[*ir.Value]*ir.Value // lane 0 of what is not varying
	Vectors map[*ir.Value]*ir.Value // of what is varying
	Masks   map[*ir.Block]*ir.Value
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

func newWidener(r *region.Region, b *ir.Builder, lanes int, h hooks) *widener {
	w := &widener{
		Region: r, B: b, Lanes: lanes, hooks: h, Start: b.Block,
		Scalars: map[*ir.Value]*ir.Value{}, Vectors: map[*ir.Value]*ir.Value{},
		Masks: map[*ir.Block]*ir.Value{}, shares: map[*ir.Block]*ir.Value{},
		arrived: map[*ir.Block]*ir.Var{}, entered: map[*ir.Block]bool{},
		phis: map[*ir.Value]*ir.Var{}, kept: map[keeping]*ir.Var{},
		begins: map[*ir.Block]*ir.Block{}, descents: map[ir.Edge]*ir.Value{},
		approaches: map[*ir.Loop]*ir.Block{}, afterwards: map[*ir.Loop][]func(){}, repeats: map[*ir.Block]*ir.Var{},
	}
	var keep func(v *ir.Value, user *ir.Block)
	keep = func(v *ir.Value, user *ir.Block) {
		leaves, splits := r.LeavesLoops(v, user)
		if k := (keeping{v, splits}); leaves && v.Op == ir.AddPtr {
			keep(v.Args[0], user)
			keep(v.Args[1], user)
		} else if leaves && !r.Shapes[v].Static() && w.kept[k] == nil {
			w.kept[k] = w.variable(v.Type, r.ShapeAt(v, user).Varying)
		}
	}
	for _, block := range r.Blocks {
		for _, v := range r.ValuesOf(block) {
			for i, arg := range v.Args {
				if v.Op != ir.Phi {
					keep(arg, block)
				} else if r.Holds(block.Preds[i]) {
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

// Wide is the type that holds a value of type t for each lane.
func (w *widener) Wide(t ir.Type) ir.Type { return t.Kind.Vector(t.Len() * w.Lanes) }

// variable is a new variable that starts this pass as zero.
func (w *widener) variable(t ir.Type, perLane bool) *ir.Var {
	if perLane {
		t = w.Wide(t)
	}
	start := ir.At(w.Start)
	return start.NewVar(start.Const(t, 0))
}

// run builds the region under a mask that has a lane set.
func (w *widener) run(mask *ir.Value) {
	w.Masks[w.Blocks[0]] = mask
	w.subtree(w.Blocks[0])
}

func (w *widener) subtree(block *ir.Block) {
	w.begins[block] = w.B.Block
	children := w.Nodes[block].Children
	for _, child := range children {
		w.expect(child)
	}
	for _, v := range w.ValuesOf(block) {
		if v.Pos.IsValid() {
			w.B.Pos = v.Pos
		}
		w.value(v)
	}
	if len(w.Stays(block)) < len(block.Succs) || block.Exit == ir.Return {
		w.hooks.leave(block)
	}
	for _, succ := range w.Stays(block) {
		if succ != w.Blocks[0] {
			w.follow(block, succ)
		}
	}
	for _, child := range children {
		w.child(child)
	}
}

// value builds v, unless it can be built on demand from the number of the iteration.
func (w *widener) value(v *ir.Value) {
	s := w.Shapes[v]
	switch {
	case w.hooks.claims(v):
		w.hooks.build(v)
		if w.Vectors[v] == nil && w.Scalars[v] == nil {
			return
		}
	case s.Static() || s.Packed:
		return
	case v.Op == ir.Phi && s.Varying:
		w.Vectors[v] = w.B.Get(w.phis[v])
	case v.Op == ir.Phi:
		w.Scalars[v] = w.B.Get(w.phis[v])
	case w.IsUnanimous(v):
		w.Scalars[v] = w.allStay(v)
	case !s.Varying:
		w.Scalars[v] = w.replay(v, func(arg *ir.Value) *ir.Value { return w.Scalar(arg, v.Block) })
	case v.Kind() == ir.Ptr:
		return // each access takes its address apart
	default:
		w.Vectors[v] = w.widen(v)
	}
	if variable := w.kept[keeping{v, false}]; variable != nil {
		w.B.Set(variable, w.operand(v, v.Block, s.Varying))
	}
	if variable := w.kept[keeping{v, true}]; variable != nil {
		w.Assign(variable, w.Masks[v.Block], w.Vector(v, v.Block))
	}
}

// replay builds v as it is, on other operands.
func (w *widener) replay(v *ir.Value, operand func(*ir.Value) *ir.Value) *ir.Value {
	return region.Replay(w.B, v, operand)
}

func (w *widener) operand(v *ir.Value, user *ir.Block, perLane bool) *ir.Value {
	if perLane {
		return w.Vector(v, user)
	}
	return w.Scalar(v, user)
}

// Scalar is lane 0 of a value that is not varying.
func (w *widener) Scalar(v *ir.Value, user *ir.Block) *ir.Value {
	if s := w.Shapes[v]; s.Static() || s.Packed {
		return w.hooks.supply(v, false)
	}
	if leaves, _ := w.LeavesLoops(v, user); leaves && v.Op == ir.AddPtr {
		return w.replay(v, func(arg *ir.Value) *ir.Value { return w.Scalar(arg, user) })
	} else if leaves {
		return w.B.Get(w.kept[keeping{v, false}])
	}
	return w.Scalars[v]
}

// Vector is every lane of a value.
func (w *widener) Vector(v *ir.Value, user *ir.Block) *ir.Value {
	if x := w.hooks.supply(v, true); x != nil {
		return x
	}
	s := w.ShapeAt(v, user)
	if !s.Varying {
		return w.ramp(w.Scalar(v, user), s.Step)
	}
	if leaves, splits := w.LeavesLoops(v, user); leaves {
		return w.B.Get(w.kept[keeping{v, splits}])
	}
	return w.Vectors[v]
}

// ramp is first, first+step and so on, for each lane.
func (w *widener) ramp(first *ir.Value, step int64) *ir.Value {
	if n := first.Type.Lanes; n > 0 {
		return w.arrange(n, func(_, field int) int { return field }, first)
	}
	x := w.B.Splat(first, w.Lanes)
	if step == 0 {
		return x
	}
	return w.B.Op(ir.Add, x, w.B.ConstOf(x.Type, func(i int) uint64 { return uint64(int64(i) * step) }))
}

// Spread is a mask, or a scalar for each lane, with one lane for each of t's.
func (w *widener) Spread(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x == nil:
		return w.B.Const(t.With(ir.Bool), 1)
	case !x.Type.IsVector():
		return w.B.Splat(x, t.Lanes)
	case w.ByField:
		return w.B.Concat(slices.Repeat([]*ir.Value{x}, t.Lanes/w.Lanes)...)
	}
	return w.arrange(t.Lanes/w.Lanes, func(lane, _ int) int { return lane }, x)
}

func (w *widener) And(x, y *ir.Value) *ir.Value {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	case x.Type.IsVector():
		return w.B.Op(ir.And, x, w.Spread(y, x.Type))
	}
	return w.B.Op(ir.And, w.Spread(x, y.Type), y)
}

func (w *widener) any(mask *ir.Value) *ir.Value {
	if mask.Type.IsVector() {
		return w.B.Op(ir.Any, mask)
	}
	return mask
}

// Pick is x in the lanes of the mask, and y in the others.
func (w *widener) Pick(mask, x, y *ir.Value) *ir.Value {
	if mask == nil {
		return x
	}
	return w.B.Op(ir.Select, w.Spread(mask, x.Type), x, y)
}

func (w *widener) Assign(variable *ir.Var, mask, x *ir.Value) {
	w.B.Set(variable, w.Pick(mask, x, w.B.Get(variable)))
}

// widen builds a varying operation.
func (w *widener) widen(v *ir.Value) *ir.Value {
	if x := w.scaledCounter(v); x != nil {
		return x
	}
	args := make([]*ir.Value, len(v.Args))
	for i, arg := range v.Args {
		isShared := i == 0 && (v.Op == ir.Lookup || v.Op == ir.Permute) || i == 1 && v.Op == ir.Reorder
		args[i] = w.tame(w.operand(arg, v.Block, !isShared), arg, v)
	}
	t, n := w.Wide(v.Type), v.Type.Len()
	switch v.Op {
	case ir.Splat:
		return w.Spread(args[0], t)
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
					from, first = from-size, first+size*w.Lanes
				} else if from >= 0 {
					return first + w.place(size, lane, from)
				}
			}
			return -1
		}, args...)
	}
	return w.B.Emit(v.Op, t, v.Aux, args...)
}

// scaledCounter builds a counter times something uniform, as in m[i*width], so
// that only one lane needs a multiplication in each pass.
func (w *widener) scaledCounter(v *ir.Value) *ir.Value {
	if v.Op != ir.Mul || v.Type.IsVector() {
		return nil
	}
	for i, counter := range v.Args {
		if s := w.ShapeAt(counter, v.Block); !s.Varying && w.ShapeAt(v.Args[1-i], v.Block).Uniform() {
			factor := w.Scalar(v.Args[1-i], v.Block)
			steps := w.B.Op(ir.Mul, w.ramp(w.B.Int(v.Type, 0), s.Step), w.B.Splat(factor, w.Lanes))
			return w.B.Op(ir.Add, w.B.Splat(w.B.Op(ir.Mul, w.Scalar(counter, v.Block), factor), w.Lanes), steps)
		}
	}
	return nil
}
