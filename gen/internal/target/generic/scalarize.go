package generic

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

var (
	intType  = ir.Int.Scalar()
	wordType = ir.Uint64.Scalar()
)

// lanes is a vector held in scalars.
type lanes []*ir.Value

func makeLanes(n int, lane func(i int) *ir.Value) lanes {
	l := make(lanes, n)
	for i := range l {
		l[i] = lane(i)
	}
	return l
}

type scalarizer struct {
	*ir.Builder
	split map[*ir.Value]lanes
}

// scalarize replaces each vector by one scalar a lane. A Load or Store that it
// makes has in Index the path from its address to the lane.
func scalarize(f *ir.Func) {
	s := &scalarizer{split: map[*ir.Value]lanes{}}
	for _, b := range f.Blocks {
		for _, phi := range slices.Clone(b.Phis()) {
			if phi.Type.IsVector() {
				s.record(phi, makeLanes(phi.Type.Lanes, func(i int) *ir.Value { return lanePhi(phi, i) }))
			}
		}
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !v.Type.IsVector() && !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type.IsVector() }) {
			return nil
		}
		s.Builder = b
		result := s.expand(v, terse.Map(v.Args, s.lanesOf))
		if !v.Type.IsVector() && v.Kind() != ir.Void {
			return result[0]
		}
		s.record(v, result)
		v.Remove()
		return nil
	})
}

func lanePhi(phi *ir.Value, lane int) *ir.Value {
	scalar := phi.Block.NewPhi(phi.Kind().Scalar())
	for i, pred := range phi.Block.Preds {
		scalar.Args = append(scalar.Args, ir.At(pred).Extract(phi.Args[i], lane))
	}
	return scalar
}

func (s *scalarizer) record(v *ir.Value, l lanes) {
	s.split[v] = l
	for i, lane := range l {
		if v.Name != "" && lane.Name == "" {
			lane.Name = v.Name + strconv.Itoa(i)
		}
	}
}

func (s *scalarizer) lanesOf(v *ir.Value) lanes {
	if v.Type.IsVector() {
		return s.split[v]
	}
	return lanes{v}
}

func (s *scalarizer) expand(v *ir.Value, args []lanes) lanes {
	n, t := v.Type.Len(), v.Kind().Scalar()
	switch v.Op {
	case ir.Const:
		if len(v.Bits) == 1 {
			return slices.Repeat(lanes{s.Const(t, v.Bits[0])}, n)
		}
		return makeLanes(n, func(i int) *ir.Value { return s.Const(t, v.Bits[i]) })
	case ir.Splat:
		return slices.Repeat(args[0], n)
	case ir.Extract:
		return lanes{args[0][v.Int]}
	case ir.Insert:
		return slices.Replace(slices.Clone(args[0]), v.Int, v.Int+1, args[1]...)
	case ir.Shuffle:
		all := slices.Concat(args...)
		return terse.Map(v.Index, func(i int) *ir.Value { return all[max(i, 0)] })
	case ir.Bitcast:
		return s.bitcast(v.Type, args[0])
	case ir.Permute, ir.Lookup:
		return s.permute(v, args[0], args[1])
	case ir.Compress:
		return s.compress(args[0], args[1])
	case ir.Expand:
		return s.spread(args[0], args[1])
	case ir.CarrylessPairs:
		return s.carrylessPairs(v.Int, args[0], args[1])
	case ir.StoreMasked:
		s.storeMasked(v.Args[0], args[1], args[2])
		return nil
	case ir.Scatter:
		s.scatter(v, args[1], args[2])
		return nil
	case ir.AddGroups, ir.MulAddGroups:
		return s.addGroups(v.Type, args)
	case ir.Any, ir.All, ir.Count, ir.First, ir.MaskBits:
		return lanes{s.summarize(v.Op, t, args[0])}
	case ir.FromBits:
		return s.fromBits(args[0][0], n)
	case ir.Load:
		return s.load(v.Args[0], v.Type)
	case ir.Store:
		s.store(v.Args[0], args[1])
		return nil
	case ir.LoadPart:
		part := makeLanes(n, func(int) *ir.Value { return s.Int(t, 0) })
		vars := terse.Map(part, s.NewVar)
		s.eachBelow(n, v.Args[1], func(i int) { s.Set(vars[i], s.Typed(ir.Load, t, s.at(v.Args[0], i))) })
		return terse.Map(vars, s.Get)
	case ir.StorePart:
		s.eachBelow(len(args[1]), v.Args[2], func(i int) { s.Op(ir.Store, s.at(v.Args[0], i), args[1][i]) })
		return nil
	case ir.Gather:
		return s.gather(v, args[1])
	}
	if !v.Op.Is(ir.LaneWise) {
		panic(fmt.Sprintf("%s is not portable code", v.Describe()))
	}
	return s.laneWise(v, args)
}

// laneWise applies v to each lane, and once to lanes whose operands are the same.
func (s *scalarizer) laneWise(v *ir.Value, args []lanes) lanes {
	done := map[[3]*ir.Value]*ir.Value{}
	return makeLanes(v.Type.Lanes, func(i int) *ir.Value {
		var key [3]*ir.Value
		operands := terse.Map(args, func(l lanes) *ir.Value { return l[i] })
		if copy(key[:], operands); done[key] == nil {
			done[key] = s.Emit(v.Op, v.Kind().Scalar(), ir.Aux{InRange: v.InRange}, operands...)
		}
		return done[key]
	})
}

func (s *scalarizer) bitcast(t ir.Type, a lanes) lanes {
	from, to := a[0].Kind().Unsigned(), t.Kind.Unsigned()
	word := func(i int) *ir.Value { return s.Bitcast(from, a[i]) }
	return makeLanes(t.Lanes, func(i int) *ir.Value {
		if len(a) == t.Lanes {
			return s.Bitcast(t.Kind, a[i])
		}
		if parts := t.Lanes / len(a); parts > 1 {
			shifted := s.OpInt(ir.ShiftRight, word(i/parts), int64(i%parts*to.Bits()))
			return s.Bitcast(t.Kind, s.Convert(to, shifted))
		}
		parts := len(a) / t.Lanes
		return s.Bitcast(t.Kind, s.reduce(ir.Or, makeLanes(parts, func(j int) *ir.Value {
			return s.OpInt(ir.ShiftLeft, s.Convert(to, word(i*parts+j)), int64(j*from.Bits()))
		})))
	})
}

func (s *scalarizer) reduce(op ir.Op, l lanes) *ir.Value {
	total := l[0]
	for _, lane := range l[1:] {
		total = s.Op(op, total, lane)
	}
	return total
}

func (s *scalarizer) addGroups(t ir.Type, args []lanes) lanes {
	size := len(args[0]) / t.Lanes
	return makeLanes(t.Lanes, func(i int) *ir.Value {
		return s.reduce(ir.Add, makeLanes(size, func(j int) *ir.Value {
			return s.reduce(ir.Mul, terse.Map(args, func(l lanes) *ir.Value { return s.Convert(t.Kind, l[i*size+j]) }))
		}))
	})
}

// summarize computes one of the operations that turn a mask into a scalar.
func (s *scalarizer) summarize(op ir.Op, t ir.Type, mask lanes) *ir.Value {
	bit := func(i int) *ir.Value { return s.Op(ir.Select, mask[i], s.Int(t, 1), s.Int(t, 0)) }
	switch op {
	case ir.Any:
		return s.reduce(ir.Or, slices.Compact(slices.Clone(mask)))
	case ir.All:
		return s.reduce(ir.And, slices.Compact(slices.Clone(mask)))
	case ir.Count:
		return s.reduce(ir.Add, makeLanes(len(mask), bit))
	case ir.MaskBits:
		return s.reduce(ir.Or, makeLanes(len(mask), func(i int) *ir.Value { return s.OpInt(ir.ShiftLeft, bit(i), int64(i)) }))
	}
	first := s.Int(t, int64(len(mask)))
	for i, set := range slices.Backward(mask) {
		first = s.Op(ir.Select, set, s.Int(t, int64(i)), first)
	}
	return first
}

func (s *scalarizer) fromBits(bits *ir.Value, n int) lanes {
	return makeLanes(n, func(i int) *ir.Value { return s.OpInt(ir.NotEqual, s.OpInt(ir.And, bits, 1<<i), 0) })
}

func (s *scalarizer) gather(v *ir.Value, indices lanes) lanes {
	table := v.Args[0]
	length := s.Typed(ir.Len, intType, table)
	return terse.Map(indices, func(i *ir.Value) *ir.Value {
		if v.Fault != nil {
			s.Check(v.Fault, s.Op(ir.Less, s.Convert(ir.Uint64, i), s.Convert(ir.Uint64, length)), i, length)
		}
		return s.Typed(ir.Load, v.Kind().Scalar(), s.element(table, i))
	})
}

func (s *scalarizer) permute(v *ir.Value, table, indices lanes) lanes {
	array, n := s.array(table), int64(len(table))
	return terse.Map(indices, func(i *ir.Value) *ir.Value {
		lane := s.Typed(ir.Load, table[0].Type, s.element(array, s.OpInt(ir.Rem, i, n)))
		if v.Op == ir.Lookup {
			return s.Op(ir.Select, s.OpInt(ir.Less, i, n), lane, s.Int(lane.Type, 0))
		}
		return lane
	})
}

// array returns the address of memory that holds l.
func (s *scalarizer) array(l lanes) *ir.Value {
	if !slices.ContainsFunc(l, func(lane *ir.Value) bool { return lane.Op != ir.Const }) {
		data := slices.Concat(terse.Map(l, (*ir.Value).Bytes)...)
		return address(s.Builder, ir.Table, &ir.Symbol{Name: "table", Data: data, Go: arrayOf(l)})
	}
	local := address(s.Builder, ir.Local, &ir.Symbol{Name: "table", Go: arrayOf(l)})
	s.store(local, l)
	return local
}

func (s *scalarizer) compress(a, mask lanes) lanes {
	kept := address(s.Builder, ir.Local, &ir.Symbol{Name: "kept", Go: arrayOf(a)})
	s.Op(ir.Zero, kept)
	n := s.Int(intType, 0)
	for i, lane := range a {
		s.Op(ir.Store, s.element(kept, n), s.Op(ir.Select, mask[i], lane, s.Int(lane.Type, 0)))
		n = s.Op(ir.Add, n, s.summarize(ir.Count, intType, mask[i:i+1]))
	}
	return s.load(kept, a[0].Kind().Vector(len(a)))
}

// eachBelow runs body for each lane number below the scalar count.
func (s *scalarizer) eachBelow(lanes int, count *ir.Value, body func(i int)) {
	for i := range lanes {
		s.If(s.Op(ir.Less, s.Int(count.Type, int64(i)), count), func() { body(i) })
	}
}

func (s *scalarizer) element(of, i *ir.Value) *ir.Value {
	return s.Emit(ir.Element, of.Type, ir.Aux{Go: types.NewPointer(ir.ElemOf(of.Go))}, of, i)
}

func (s *scalarizer) at(of *ir.Value, i int) *ir.Value {
	return s.element(of, s.Int(intType, int64(i)))
}

func (s *scalarizer) load(pointer *ir.Value, t ir.Type) lanes {
	paths := leaves(pointee(pointer), nil)
	if len(paths) < t.Lanes { // a mask, held in the bits of one word
		return s.fromBits(s.Emit(ir.Load, wordType, ir.Aux{Index: paths[0]}, pointer), t.Lanes)
	}
	return terse.Map(paths[:t.Lanes], func(path []int) *ir.Value {
		return s.Emit(ir.Load, t.Kind.Scalar(), ir.Aux{Index: path}, pointer)
	})
}

// shortestFill is the fewest stores of one value that are written as a loop.
const shortestFill = 8

func (s *scalarizer) store(pointer *ir.Value, l lanes) {
	paths := leaves(pointee(pointer), nil)
	if len(paths) < len(l) {
		l = lanes{s.summarize(ir.MaskBits, wordType, l)}
	}
	_, isArray := pointee(pointer).Underlying().(*types.Array)
	if isArray && len(l) >= shortestFill && len(paths) == len(l) && len(paths[0]) == 1 && len(slices.Compact(slices.Clone(l))) == 1 {
		s.Times(len(l), "lane", func(i *ir.Value) { s.Op(ir.Store, s.element(pointer, i), l[0]) })
		return
	}
	for i, lane := range l {
		s.Emit(ir.Store, ir.Type{}, ir.Aux{Index: paths[i]}, pointer, lane)
	}
}

// leaves returns, for each scalar within t, the field and element numbers that lead to it.
func leaves(t types.Type, prefix []int) (paths [][]int) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			paths = append(paths, leaves(t.Field(i).Type(), append(prefix, i))...)
		}
	case *types.Array:
		for i := range int(t.Len()) {
			paths = append(paths, leaves(t.Elem(), append(prefix, i))...)
		}
	default:
		paths = [][]int{slices.Clone(prefix)}
	}
	return paths
}

func arrayOf(l lanes) types.Type { return types.NewArray(basic(l[0].Kind()), int64(len(l))) }

// address emits a Local or a Table.
func address(b *ir.Builder, op ir.Op, symbol *ir.Symbol) *ir.Value {
	return b.Emit(op, ir.Ref.Scalar(), ir.Aux{Symbol: symbol, Go: types.NewPointer(symbol.Go)})
}
