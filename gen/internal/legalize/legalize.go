// Package legalize turns flat code, whose vectors have any number of lanes,
// into the legal code that package target describes.
//
// It rebuilds a function in one pass. Each vector is split into registers, and
// each operation on a register is either one that the target supports or is
// expanded into others, which are treated the same way. The result repeats
// constants and shuffles freely, and leaves invariants in loops: it counts on
// the elimination of common values, and hoisting, to follow.
package legalize

import (
	"fmt"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// Func makes the clean, flat function f legal for t, in place. It fails on an
// operation that t lacks and that has no expansion.
func Func(f *ir.Func, t target.Target) error {
	newLowering(t).run(f)
	if err := Check(f, t); err != nil {
		return fmt.Errorf("cannot compile for %s: %w", t.Traits().Name, err)
	}
	return nil
}

// lowering holds the state of the pass. An old value belongs to the function as
// it was; all others are legal.
type lowering struct {
	target.Traits
	target target.Target
	b      *ir.Builder

	split     []wide // what each old value became, by ID
	maskSizes []int  // the lane size chosen for each old mask that is made of masks, by ID
	origins   map[*ir.Value][]lane

	quietSince     int // the ID of the first value after the last write to memory
	reloads        map[reload]*ir.Value
	scratches      map[string]*ir.Value
	compressTables map[[2]int]*ir.Value
	moveTables     map[moveTable]*ir.Value

	wentLaneByLane bool
}

func newLowering(t target.Target) *lowering {
	return &lowering{
		Traits: t.Traits(), target: t,
		origins: map[*ir.Value][]lane{}, reloads: map[reload]*ir.Value{},
		scratches: map[string]*ir.Value{}, compressTables: map[[2]int]*ir.Value{}, moveTables: map[moveTable]*ir.Value{},
	}
}

func (l *lowering) run(f *ir.Func) {
	l.split, l.maskSizes = make([]wide, f.NumValues), l.chooseMaskSizes(f)
	old, twins := f.Blocks, make([]*ir.Block, f.NumBlocks)
	f.Blocks, f.NumBlocks, f.NumValues = nil, 0, 0
	for _, block := range old {
		twin := f.NewBlock()
		twin.Pos, twin.Unlikely, twin.Brief = block.Pos, block.Unlikely, block.Brief
		twins[block.ID] = twin
		for _, phi := range block.Phis() {
			l.split[phi.ID] = l.splitPhi(phi, twin)
		}
	}
	for _, block := range old {
		l.b = ir.At(twins[block.ID])
		for _, v := range block.Body() {
			l.b.Pos = v.Pos
			l.split[v.ID] = l.lower(v)
		}
		for _, succ := range block.Succs {
			for _, phi := range succ.Phis() {
				for i, part := range l.operand(phi.Incoming(block), l.maskSizes[phi.ID]).parts {
					twin := l.split[phi.ID].parts[i]
					twin.Args = append(twin.Args, part)
				}
			}
			l.b.Block.Link(twins[succ.ID])
		}
		l.b.Block.Exit = block.Exit
		for _, control := range block.Controls {
			l.b.Block.Controls = append(l.b.Block.Controls, l.scalar(control))
		}
	}
	f.Clean()
}

func (l *lowering) splitPhi(phi *ir.Value, block *ir.Block) wide {
	t := l.partType(phi.Type)
	if phi.Type.IsMask() {
		t = l.maskPartType(phi.Type.Lanes, l.maskSizes[phi.ID])
	}
	return makeWide(phi.Type.Lanes, t, func(int) *ir.Value {
		part := block.NewPhi(t)
		part.Name, part.Pos = phi.Name, phi.Pos
		return part
	})
}

// scalar is what an old scalar became.
func (l *lowering) scalar(old *ir.Value) *ir.Value { return l.split[old.ID].parts[0] }

// operand is what an old value became. If it is a mask, it is fit for lanes of the given size.
func (l *lowering) operand(old *ir.Value, size int) wide {
	if old.Type.IsMask() {
		return l.mask(old, size)
	}
	return l.split[old.ID]
}

// lower emits the legal code for an old value.
func (l *lowering) lower(v *ir.Value) wide {
	switch {
	case v.Type.IsMask() && fitsAnySize(v):
		return wide{} // each user makes its own
	case v.Op == ir.Scatter:
		l.scatter(v)
		return wide{}
	case v.Op == ir.GaloisAffine:
		return l.affine(v)
	case v.Op.Is(ir.Reads | ir.Writes):
		return l.lowerMemory(v)
	case v.Op == ir.Convert:
		return l.convert(l.widenedField(v.Args[0], v.Kind()), v.Kind(), v.InRange)
	case v.Op == ir.Saturate:
		return l.saturate(l.data(v.Args[0]), v.Kind())
	case v.Op.Is(ir.LaneWise):
		return l.lowerLaneWise(v)
	}
	switch v.Op {
	case ir.Const:
		return l.constant(v.Type.Lanes, l.partType(v.Type), v.Lane)
	case ir.Splat:
		return l.broadcast(l.scalar(v.Args[0]), v.Type.Lanes)
	case ir.Extract:
		return single(l.extract(v.Args[0], v.Int))
	case ir.Insert:
		return l.fromData(v, l.insert(l.data(v.Args[0]), v.Int, l.scalar(v.Args[1])))
	case ir.Shuffle:
		return l.lowerShuffle(v)
	case ir.Permute:
		return l.fromData(v, l.permute(l.data(v.Args[0]), l.data(v.Args[1])))
	case ir.Lookup:
		table := l.scalar(v.Args[0])
		return l.data(v.Args[1]).each(func(indices *ir.Value) *ir.Value { return l.emit(v.Op, indices.Type, v.Aux, table, indices) })
	case ir.Compress:
		data := l.data(v.Args[0])
		return l.fromData(v, l.compress(data, l.mask(v.Args[1], data.kind().Size())))
	case ir.Expand:
		return l.expandLanes(l.data(v.Args[0]), l.mask(v.Args[1], v.Kind().Size()))
	case ir.Any, ir.All, ir.Count, ir.First, ir.MaskBits:
		return single(l.summarize(v.Op, l.anyMask(v.Args[0])))
	case ir.AddGroups, ir.MulAddGroups:
		if v.Type.Lanes%l.partType(v.Type).Lanes != 0 {
			v.Int = 0 // other groups would take in the padding
		}
	case ir.Fence:
		if !l.can(ir.Fence, ir.Type{}, ir.Aux{}) {
			return wide{}
		}
	}
	// What is left has scalars alone, or keeps the bytes of each register within it.
	t := l.partType(v.Type)
	return makeWide(v.Type.Lanes, t, func(p int) *ir.Value {
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = l.split[arg.ID].parts[p]
		}
		if v.Op == ir.Bitcast {
			return l.as(t.Kind, args[0])
		}
		return l.emit(v.Op, t, v.Aux, args...)
	})
}

func (l *lowering) lowerLaneWise(v *ir.Value) wide {
	if v.Op == ir.Or {
		if parted, ok := l.partition(v); ok {
			return parted
		}
	}
	size := v.Kind().Size()
	if sum, mask := countsMask(v); mask != nil && !l.MaskRegisters {
		return l.zip(ir.Sub, l.split[sum.ID], l.reinterpret(l.mask(mask, size), v.Kind()))
	}
	switch {
	case v.Type.IsMask() && v.Args[0].Type.IsMask():
		size = l.maskSizes[v.ID]
	case v.Type.IsMask():
		size = v.Args[0].Kind().Size()
	}
	args := make([]wide, len(v.Args))
	for i, arg := range v.Args {
		args[i] = l.operand(arg, size)
	}
	t := l.partType(v.Type)
	if v.Type.IsMask() {
		t = l.maskPartType(v.Type.Lanes, size)
	}
	return l.laneWise(v.Op, t, v.Aux, args...)
}
