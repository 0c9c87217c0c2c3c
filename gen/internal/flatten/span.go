package flatten

import (
	"go/types"
	"math/bits"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// A span is a flat Ref. A pointer to an array has the array's length, and a
// string's capacity is its length.
type span struct{ ptr, len, cap *ir.Value }

// words is the number of values that a Ref's type needs: 1, 2 or 3.
func words(typ types.Type) int { return ir.Sizeof(typ) / ir.Ptr.Size() }

// newSpan completes the words of a Ref of the given type.
func (s *flattener) newSpan(typ types.Type, words ...*ir.Value) span {
	if pointer, ok := typ.Underlying().(*types.Pointer); ok {
		if array, ok := pointer.Elem().Underlying().(*types.Array); ok {
			words = append(words, s.Int64(array.Len()))
		}
	}
	return span{words[0], words[min(1, len(words)-1)], words[len(words)-1]}
}

// elemSize is the size of the elements of a slice, string or array pointer.
func elemSize(typ types.Type) int64 {
	switch typ := typ.Underlying().(type) {
	case *types.Pointer:
		return elemSize(typ.Elem())
	case interface{ Elem() types.Type }:
		return int64(ir.Sizeof(typ.Elem()))
	}
	return 1
}

// span returns the flat form of the Ref v.
func (s *flattener) span(v *ir.Value) span {
	var parts []*ir.Value
	switch v.Op {
	case ir.Param:
		for _, i := range s.params[v.Int] {
			parts = append(parts, s.Emit(ir.Param, s.flat[i].Type, ir.Aux{Int: i}))
		}
	case ir.Const:
		parts = []*ir.Value{s.nilPointer(), s.Int64(0), s.Int64(0)}[:words(v.Go)]
	case ir.Local, ir.Table:
		parts = []*ir.Value{s.Emit(v.Op, ir.Ptr.Scalar(), ir.Aux{Symbol: v.Symbol}), s.Int64(int64(v.Symbol.Size))}[:words(v.Go)]
	case ir.Load:
		parts = s.loadRef(v)
	case ir.Get:
		parts = s.carried(v)
	case ir.Field:
		offset := ir.Offset(v.Args[0].Go.Underlying().(*types.Pointer).Elem(), v.Int)
		parts = append(parts, s.OpInt(ir.AddPtr, s.dereference(v.Args[0]), int64(offset)))
	case ir.Element:
		ptr := s.spans[v.Args[0]].ptr
		if !v.Unbounded { // unsafe.Add takes nil too.
			ptr = s.dereference(v.Args[0])
		}
		s.checkBound(v, ir.BadIndex, ir.Less, v.Args[1], s.spans[v.Args[0]].len)
		parts = append(parts, s.advance(ptr, v.Args[1], v.Args[0].Go))
	case ir.Reslice:
		parts = s.reslice(v)
	case ir.Recast:
		parts = s.recast(v)
	}
	return s.newSpan(v.Go, parts...)
}

// loadRef loads a slice, string or pointer. No kernel can store any part of one, but for the length of a slice.
func (s *flattener) loadRef(v *ir.Value) []*ir.Value {
	address, aux := s.dereference(v.Args[0]), ir.Aux{ReadOnly: true, Checked: s.isChecked(v.Args[0]), Unbounded: s.unbounded[v.Args[0]]}
	pointer := s.Emit(ir.Load, ir.Ptr.Scalar(), aux, address)
	if _, isSlice := v.Go.Underlying().(*types.Slice); isSlice {
		pointer.ElemSize = elemSize(v.Go)
	}
	isResized := slices.ContainsFunc(s.f.Resized, func(t types.Type) bool { return types.Identical(t.Underlying(), v.Go.Underlying()) })
	parts := []*ir.Value{s.anchor(pointer)}
	for i := 1; i < words(v.Go); i++ {
		aux.ReadOnly = i > 1 || !isResized
		parts = append(parts, s.Emit(ir.Load, ir.Int64.Scalar(), aux, s.OpInt(ir.AddPtr, address, int64(8*i))))
	}
	return parts
}

// advance returns the address of element i of a sequence that starts at ptr.
func (s *flattener) advance(ptr, i *ir.Value, sequence types.Type) *ir.Value {
	return s.Op(ir.AddPtr, ptr, s.scale(s.Convert(ir.Int64, i), elemSize(sequence)))
}

func (s *flattener) scale(i *ir.Value, size int64) *ir.Value {
	if bits.OnesCount64(uint64(size)) == 1 {
		return s.OpInt(ir.ShiftLeft, i, int64(bits.TrailingZeros64(uint64(size))))
	}
	return s.OpInt(ir.Mul, i, size)
}

// checkBound compares x with limit, as unsigned, on behalf of v.
func (s *flattener) checkBound(v *ir.Value, kind ir.FaultKind, compare ir.Op, x, limit *ir.Value) {
	if !s.checked || v.InRange || compare == ir.LessEqual && (x == limit || x.IsInt(0)) {
		return
	}
	fault := s.fault(ir.Fault{Kind: kind, Unsigned: x.Kind().IsUnsigned()})
	x, limit = s.Convert(ir.Int64, x), s.Convert(ir.Int64, limit)
	s.Check(fault, s.Op(compare, s.Convert(ir.Uint64, x), s.Convert(ir.Uint64, limit)), x, limit)
}

func (s *flattener) reslice(v *ir.Value) []*ir.Value {
	ptr, old := s.dereference(v.Args[0]), s.spans[v.Args[0]]
	low, high, limit := v.Args[1], v.Args[2], old.cap
	highFault, maxFault := ir.BadHighLen, ir.BadMaxLen
	if _, ok := v.Args[0].Go.Underlying().(*types.Slice); ok {
		highFault, maxFault = ir.BadHighCap, ir.BadMaxCap
	}
	lowFault := ir.BadLow
	if len(v.Args) == 4 {
		limit, highFault, lowFault = v.Args[3], ir.BadHighOfMax, ir.BadLowOfMax
		s.checkBound(v, maxFault, ir.LessEqual, limit, old.cap)
	}
	if high != old.len || limit != old.cap {
		s.checkBound(v, highFault, ir.LessEqual, high, limit)
	}
	s.checkBound(v, lowFault, ir.LessEqual, low, high)
	fromLow := func(end *ir.Value) *ir.Value {
		return s.Op(ir.Sub, s.Convert(ir.Int64, end), s.Convert(ir.Int64, low))
	}
	return []*ir.Value{s.advance(ptr, low, v.Args[0].Go), fromLow(high), fromLow(limit)}[:words(v.Go)]
}

func (s *flattener) recast(v *ir.Value) []*ir.Value {
	old := s.spans[v.Args[0]]
	switch {
	case len(v.Args) == 2:
		return []*ir.Value{old.ptr, v.Args[1], v.Args[1]}[:words(v.Go)]
	case words(v.Args[0].Go) == 1:
		return []*ir.Value{old.ptr}
	case words(v.Go) == 1:
		s.checkBound(v, ir.ShortSlice, ir.LessEqual, s.newSpan(v.Go, old.ptr).len, old.len)
		return []*ir.Value{old.ptr}
	}
	// A view that changes the size of the elements has no room beyond its length.
	switch from, to := elemSize(v.Args[0].Go), elemSize(v.Go); {
	case from > to:
		return []*ir.Value{old.ptr, s.scale(old.len, from/to)}
	case from < to:
		return []*ir.Value{old.ptr, s.Convert(ir.Int64, s.OpInt(ir.Div, s.Convert(ir.Uint64, old.len), to/from))}
	}
	return []*ir.Value{old.ptr, old.len, old.cap}
}
