package legalize

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// fitsAnySize reports whether the mask v costs the same for lanes of any size.
func fitsAnySize(v *ir.Value) bool {
	return v.Op == ir.Const || v.Op == ir.Splat || v.Op == ir.FromBits
}

// combinesMasks reports whether the mask v is made of others of its own lane size.
func combinesMasks(v *ir.Value) bool {
	return v.Type.IsMask() && (v.Op == ir.Phi || v.Op == ir.Shuffle || v.Op.Is(ir.LaneWise) && v.Args[0].Type.IsMask())
}

// chooseMaskSizes gives one lane size to each web of masks that are combined
// with each other: the one that takes the fewest operations, counting the
// conversions where masks enter and leave the web.
func (l *lowering) chooseMaskSizes(f *ir.Func) []int {
	sizes := make([]int, f.NumValues)
	webs := make(unionFind, f.NumValues)
	var members []*ir.Value
	for v := range f.Values {
		if combinesMasks(v) {
			members = append(members, v)
			for _, arg := range v.Args {
				if combinesMasks(arg) {
					webs.unite(v.ID, arg.ID)
				}
			}
		}
	}
	if len(members) == 0 {
		return sizes
	}

	candidates := [...]int{4, 8, 2, 1} // the first wins a tie
	costs := map[int][len(candidates)]int{}
	nest := f.Loops()
	// charge counts an operation of the web itself if other is 0, and else a conversion.
	charge := func(member, at *ir.Value, lanes, other int) {
		registers := func(size int) int { return (lanes*size + l.VectorBytes - 1) / l.VectorBytes }
		weight := 1
		if loop := nest.Of(at.Block); loop != nil {
			weight <<= 3 * min(loop.Depth, 8)
		}
		web := webs.find(member.ID)
		cost := costs[web]
		for i, size := range candidates {
			if other == 0 {
				cost[i] += weight * registers(size)
			}
			for step := min(size, other); other != 0 && step < max(size, other); step *= 2 {
				cost[i] += weight * registers(2*step)
			}
		}
		costs[web] = cost
	}
	for v := range f.Values {
		member := combinesMasks(v)
		if member && v.Op != ir.Phi {
			charge(v, v, v.Type.Lanes, 0)
		}
		for i, arg := range v.Args {
			switch {
			case member && arg.Type.IsMask() && !combinesMasks(arg) && !fitsAnySize(arg):
				charge(v, arg, arg.Type.Lanes, sizeMade(arg))
			case !member && combinesMasks(arg) && sizeUsed(v, i) != 0:
				charge(arg, v, arg.Type.Lanes, sizeUsed(v, i))
			}
		}
	}
	for _, v := range members {
		cost := costs[webs.find(v.ID)]
		sizes[v.ID] = candidates[slices.Index(cost[:], slices.Min(cost[:]))]
	}
	return sizes
}

// sizeMade is the lane size of a mask that is made of numbers or of bools in memory.
func sizeMade(mask *ir.Value) int {
	if mask.Op.Is(ir.LaneWise) {
		return mask.Args[0].Kind().Size()
	}
	return 1
}

// sizeUsed is the lane size that v needs of the mask that is its operand i, or 0 if any will do.
func sizeUsed(v *ir.Value, i int) int {
	switch {
	case v.Op == ir.StoreMasked || v.Op == ir.StoreCompress:
		return v.Args[min(i, 1)].Kind().Size()
	case v.Op.Is(ir.Writes):
		return 1
	case v.Type.IsVector():
		return v.Kind().Size()
	}
	return 0
}

// unionFind holds one more than the parent of each element, or 0 for a root.
type unionFind []int

func (u unionFind) find(x int) int {
	if u[x] == 0 {
		return x
	}
	root := u.find(u[x] - 1)
	u[x] = root + 1
	return root
}

func (u unionFind) unite(x, y int) {
	if x, y = u.find(x), u.find(y); x != y {
		u[x] = y + 1
	}
}
