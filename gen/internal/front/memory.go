package front

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/lanes/lanes/gen/internal/ir"
)

// pointTo returns the address of part i of the struct, array or vector at pointer.
func (t *translator) pointTo(pointer value, typ types.Type, i int) value {
	switch p := pointer.(type) {
	case *variable:
		if p.parts != nil {
			return p.parts[i]
		}
		return lanesOf{p, t.fieldLanes(typ, i)}
	case *choice:
		return p.within(func(option value) value { return t.pointTo(option, typ, i) })
	case lanesOf:
		r := t.fieldLanes(typ, i)
		return lanesOf{p.vector, laneRange{p.first + r.first, r.count}}
	case punned:
		pointer = t.unpun(p, typ)
	}
	return t.address(t.single(pointer), typ, i)
}

// address is pointTo for memory.
func (t *translator) address(pointer *ir.Value, typ types.Type, i int) *ir.Value {
	if part := complexPart(typ); part != nil {
		return t.element(t.recast(pointer, types.NewPointer(types.NewArray(part, 2))), t.integer(i), true)
	}
	if is[*types.Array](typ) {
		return t.element(pointer, t.integer(i), true)
	}
	return t.Emit(ir.Field, refType, ir.Aux{Int: i, Go: types.NewPointer(partOf(typ, i))}, pointer)
}

// element returns the address of an element of a slice, string or array in memory.
func (t *translator) element(sequence, i *ir.Value, inRange bool) *ir.Value {
	if n, ok := t.length(sequence).ConstInt(); ok && !inRange {
		_, inRange = constIndex(i, int(n))
	}
	return t.Emit(ir.Element, refType, ir.Aux{Go: types.NewPointer(ir.ElemOf(sequence.Go)), InRange: inRange}, sequence, i)
}

func (t *translator) length(sequence *ir.Value) *ir.Value {
	switch {
	case is[*types.Pointer](sequence.Go):
		return t.integer(partsOf(pointee(sequence.Go)))
	case sequence.Op == ir.Const:
		return t.integer(0)
	case sequence.Op == ir.Table:
		return t.integer(sequence.Symbol.Size)
	case sequence.Op == ir.Reslice && sequence.Args[1].Op == ir.Const && sequence.Args[2].Op == ir.Const:
		return t.Op(ir.Sub, t.Convert(ir.Int, sequence.Args[2]), t.Convert(ir.Int, sequence.Args[1]))
	}
	return t.Typed(ir.Len, intType, sequence)
}

func (t *translator) indexAddress(sequence value, typ types.Type, i *ir.Value) value {
	switch array := sequence.(type) {
	case *variable:
		if n, ok := constIndex(i, len(array.parts)); ok {
			return array.parts[n]
		}
		if len(array.parts) > 0 && !isPlain(ir.ElemOf(typ)) {
			t.checkIndex(i, len(array.parts))
			return &choice{array, i, array.parts}
		}
	case punned:
		sequence = t.unpun(array, pointee(typ))
	case *choice:
		return array.within(func(option value) value { return t.indexAddress(option, typ, i) })
	}
	return t.element(t.single(sequence), i, false)
}

// index reads an element of an array or string.
func (t *translator) index(x value, typ types.Type, i *ir.Value) value {
	switch x := x.(type) {
	case aggregate:
		if n, ok := constIndex(i, len(x)); ok {
			return x[n]
		}
		if len(x) == 0 || isPlain(typ) {
			return t.index(t.spill(x, typ), typ, i)
		}
		t.checkIndex(i, len(x))
		return t.choose(i, x, func(element value) value { return element })
	case snapshot:
		return t.view(t.element(x.address, i, false), ir.ElemOf(typ))
	}
	return t.load(t.element(t.single(x), i, false), ir.ElemOf(typ))
}

func (t *translator) slice(v *ssa.Slice) value {
	x := t.get(v.X)
	if array, ok := x.(*variable); ok && v.X == array.alloc && array.alloc.Comment == "varargs" {
		return array // which serves until something needs a true slice
	}
	sequence := t.single(x)
	args := []*ir.Value{sequence, t.integer(0), t.length(sequence)}
	if v.Max != nil {
		args = append(args, nil)
	}
	for i, bound := range []ssa.Value{v.Low, v.High, v.Max} {
		if bound != nil {
			args[i+1] = t.operand(bound)
		}
	}
	return t.Emit(ir.Reslice, refType, ir.Aux{Go: v.Type()}, args...)
}

// load returns the value of type typ at pointer.
func (t *translator) load(pointer value, typ types.Type) value {
	parts := func() value {
		return gather(typ, func(i int, part types.Type) value {
			if isBlank(typ, i) {
				return unusable{typ: part}
			}
			return t.load(t.pointTo(pointer, typ, i), part)
		})
	}
	switch p := pointer.(type) {
	case *variable:
		if p.parts != nil {
			return parts()
		}
		return t.read(p, typ)
	case *choice:
		return t.choose(p.index, p.options, func(option value) value { return t.load(option, typ) })
	case lanesOf:
		return t.takeLanes(t.single(t.read(p.vector, nil)), p.laneRange)
	case punned:
		return t.loadPunned(p, typ)
	}
	address := t.single(pointer)
	switch irType, single := typeOf(typ); {
	case isUnsafePointer(typ):
		return t.load(t.recast(address, types.NewPointer(bytePointer)), bytePointer)
	case irType == refType:
		return t.Emit(ir.Load, refType, ir.Aux{Go: typ}, address)
	case single:
		if c := tableEntry(t.Builder, address, irType); c != nil {
			return c
		}
		return t.Typed(ir.Load, irType, address)
	case isLarge(typ):
		return t.freeze(address, typ)
	case partsOf(typ) >= 0:
		return parts()
	}
	return unusable{typ: typ}
}

// view is load for memory that nothing changes.
func (t *translator) view(address *ir.Value, typ types.Type) value {
	if is[*types.Array](typ) {
		return snapshot{address, typ}
	}
	return t.load(address, typ)
}

// freeze returns the array at address as it is now.
func (t *translator) freeze(address *ir.Value, typ types.Type) snapshot {
	original := snapshot{address, typ}
	// The kernel works on copies of its arguments, so it never writes those.
	if root := address.Root(); root.Op == ir.Table || t.arguments[root] {
		return original
	}
	return t.spill(original, typ)
}

// spill copies an array to new memory.
func (t *translator) spill(array value, typ types.Type) snapshot {
	address := t.local("array", typ)
	t.store(address, typ, array)
	return snapshot{address, typ}
}

// store writes x, of type typ, at pointer.
func (t *translator) store(pointer value, typ types.Type, x value) {
	irType, single := typeOf(typ)
	switch p := pointer.(type) {
	case *variable:
		if p.parts == nil {
			t.write(p, x)
			return
		}
	case *choice:
		t.choose(p.index, p.options, func(option value) value {
			t.load(option, typ) // which marks it as used, since this store may not run
			t.store(option, typ, x)
			return nil
		})
		return
	case lanesOf:
		t.write(p.vector, t.putLanes(t.single(t.read(p.vector, nil)), p.laneRange, t.single(x)))
		return
	case punned:
		pointer = t.unpun(p, typ)
	}
	address, inMemory := pointer.(*ir.Value)
	array, isSnapshot := x.(snapshot)
	switch vector := wholeVector(x, typ); {
	case inMemory && t.iteration != nil && is[*types.Slice](typ) && isResized(t.single(x), address):
		t.resize(address, t.single(x))
	case irType == refType:
		t.refuse("it stores a slice, string or pointer in memory")
	case single || partsOf(typ) < 0:
		t.Op(ir.Store, t.single(pointer), t.single(x))
	case inMemory && vector != nil:
		t.Op(ir.Store, t.recast(address, types.NewPointer(typ.Underlying())), vector)
	case inMemory && isSnapshot:
		again := t.times(t.integer(partsOf(typ)), func(i *ir.Value) {
			t.store(t.element(address, i, true), ir.ElemOf(typ), t.view(t.element(array.address, i, true), ir.ElemOf(typ)))
		})
		t.copies[again] = address.Root()
	default:
		for i := range partsOf(typ) {
			if !isBlank(typ, i) {
				t.store(t.pointTo(pointer, typ, i), partOf(typ, i), t.part(x, typ, i))
			}
		}
	}
}

// wholeVector returns the vector whose lanes are the elements of the array x, if there is one.
func wholeVector(x value, typ types.Type) (vector *ir.Value) {
	parts, _ := x.(aggregate)
	for i, part := range parts {
		lane, ok := part.(*ir.Value)
		if !ok || lane.Op != ir.Extract || lane.Int != i || lane.Args[0].Type.Lanes != len(parts) || i > 0 && lane.Args[0] != vector {
			return nil
		}
		vector = lane.Args[0]
	}
	if vector == nil || !is[*types.Array](typ) || ir.ElemOf(typ) != ir.ElemOf(typ).Underlying() {
		return nil
	}
	return vector
}

// copySlice is the built-in copy.
func (t *translator) copySlice(dst, src *ir.Value, elem types.Type) *ir.Value {
	n := t.Op(ir.Min, t.length(dst), t.length(src))
	move := func(i *ir.Value) { t.store(t.element(dst, i, true), elem, t.load(t.element(src, i, true), elem)) }
	if isString(src.Go) || areApart(dst.Root(), src.Root()) {
		t.times(n, move)
		return n
	}
	t.If(t.Op(ir.Less, t.integer(0), n), func() {
		start := func(s *ir.Value) *ir.Value { return t.Op(ir.Address, t.element(s, t.integer(0), true)) }
		// Going backwards is needed if dst starts within src, and is never wrong if it starts later.
		gap := t.Op(ir.Sub, start(dst), start(src))
		size := t.OpInt(ir.Mul, t.Convert(ir.Int64, n), int64(ir.Sizeof(elem)))
		within, last := t.Op(ir.Less, t.Convert(ir.Uint64, gap), t.Convert(ir.Uint64, size)), t.OpInt(ir.Sub, n, 1)
		t.IfElse(within, func() {
			t.Block.Unlikely = true
			t.times(n, func(i *ir.Value) { move(t.Op(ir.Sub, last, i)) })
		}, func() { t.times(n, move) })
	})
	return n
}

// areApart reports whether two roots are known to share no memory.
func areApart(a, b *ir.Value) bool {
	ops := []ir.Op{a.Op, b.Op}
	return a != b && !slices.Contains(ops, ir.Phi) && !slices.Contains(ops, ir.Get) &&
		(slices.Contains(ops, ir.Local) || slices.Contains(ops, ir.Table))
}
