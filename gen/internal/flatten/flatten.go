// Package flatten turns portable IR into flat IR: addresses become arithmetic,
// and Go's panics become Checks.
package flatten

import (
	"go/token"
	"go/types"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/terse"
)

// A flattener holds the state of one call of [Func]. Each Ref stays in place
// until the end, when nothing uses it any more.
type flattener struct {
	*ir.Builder
	f       *ir.Func
	checked bool // bounds, pointers and divisors are checked

	params    [][]int        // for each old parameter, the numbers of its new ones
	flat      []ir.Parameter // the new ones
	spans     map[*ir.Value]span
	unbounded map[*ir.Value]bool // the pointers that come from unsafe ones
	origins   map[*ir.Value]*ir.Value
	phis      map[*ir.Var]*carried
	faults    map[ir.Fault]*ir.Fault
}

// Func makes f flat, in place, unless it is already.
func Func(f *ir.Func) {
	if !f.Portable {
		return
	}
	s := &flattener{
		f: f, checked: !f.Trusted,
		spans: map[*ir.Value]span{}, phis: map[*ir.Var]*carried{}, faults: map[ir.Fault]*ir.Fault{},
	}
	f.Portable = false
	for v := range f.Values {
		v.Type = sized(v.Type)
	}
	for i, result := range f.Results {
		f.Results[i] = sized(result)
	}
	s.splitParams()
	s.findOrigins()
	s.findUnbounded()
	s.demotePhis()
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		s.Builder = b
		return s.value(v)
	})
	f.Params = s.flat
	s.dropUnusedAnchors()
}

func sized(t ir.Type) ir.Type {
	if t.Kind == ir.Int || t.Kind == ir.Uint {
		return t.With(t.Kind.Resize(8))
	}
	return t
}

// value returns what replaces v, if anything does.
func (s *flattener) value(v *ir.Value) *ir.Value {
	switch {
	case v.Kind() == ir.Ref:
		s.spans[v] = s.span(v)
		return nil
	case len(v.Args) > 0 && v.Args[0].Kind() == ir.Ref:
		return s.use(v)
	case v.Op == ir.Param:
		v.Int = s.params[v.Int][0]
	case v.Op == ir.Check:
		if s.checked || v.Fault.Kind == ir.Explicit {
			s.Check(s.fault(*v.Fault), v.Args[0], v.Args[1:]...)
		}
		v.Remove()
		return nil
	case s.checked && (v.Op == ir.Div || v.Op == ir.Rem) && v.Kind().IsInteger():
		ok := s.OpInt(ir.NotEqual, v.Args[1], 0)
		if ok.Type.IsVector() {
			ok = s.Op(ir.All, ok)
		}
		s.Check(s.fault(ir.Fault{Kind: ir.ZeroDivisor}), ok)
	}
	return s.Fold(v.Op, v.Type, v.Aux, v.Args)
}

// fault returns the one pointer that stands for all equal faults on the current line.
func (s *flattener) fault(fault ir.Fault) *ir.Fault {
	if s.f.Fset != nil && s.Pos.IsValid() {
		fault.Pos = s.Pos - token.Pos(s.f.Fset.PositionFor(s.Pos, false).Column-1)
	}
	if s.faults[fault] == nil {
		s.faults[fault] = &fault
	}
	return s.faults[fault]
}

// use returns what replaces an operation on a Ref that gives no Ref.
func (s *flattener) use(v *ir.Value) *ir.Value {
	ref := s.spans[v.Args[0]]
	switch v.Op {
	case ir.Len:
		return ref.len
	case ir.Cap:
		return ref.cap
	case ir.Address:
		return s.address(v.Args[0], false)
	case ir.Equal, ir.NotEqual:
		nilTest := v.Args[0].Op == ir.Const || v.Args[1].Op == ir.Const
		return s.Op(v.Op, s.address(v.Args[0], nilTest), s.address(v.Args[1], nilTest))
	case ir.Gather, ir.Scatter:
		return s.gather(v, ref)
	case ir.Set:
		s.carry(v.Var, ref)
		v.Remove()
		return nil
	}
	v.Unbounded = s.unbounded[v.Args[0]]
	v.Checked = v.Op == ir.Load && s.isChecked(v.Args[0])
	v.Args[0] = s.dereference(v.Args[0])
	switch {
	case v.Op == ir.Load && v.Kind() == ir.Bool:
		return s.loadBools(v.Type, v.Args[0], ir.Aux{Unbounded: v.Unbounded})
	case v.Op == ir.Store && v.Args[1].Kind() == ir.Bool:
		v.Args[1] = s.boolsInMemory(v.Args[1])
	}
	return nil
}

func (s *flattener) address(ref *ir.Value, nilTest bool) *ir.Value {
	if ref.Op == ir.Const {
		return s.Int64(0)
	}
	return s.Emit(ir.Address, ir.Int64.Scalar(), ir.Aux{Int: terse.If(nilTest, 1, 0)}, s.spans[ref].ptr)
}

// dereference returns the Ptr of a Ref that is about to be read or written through.
func (s *flattener) dereference(ref *ir.Value) *ir.Value {
	if _, isPointer := ref.Go.Underlying().(*types.Pointer); s.checked && isPointer && ref.MayBeNil() {
		s.Check(s.fault(ir.Fault{Kind: ir.NilPointer}), s.OpInt(ir.NotEqual, s.address(ref, true), 0))
	}
	return s.spans[ref].ptr
}

// isChecked reports whether Checks alone vouch for what a pointer points to.
func (s *flattener) isChecked(ref *ir.Value) bool {
	if s.unbounded[ref] {
		return false
	}
	switch ref.Op {
	case ir.Field:
		return s.isChecked(ref.Args[0])
	case ir.Element:
		return s.checked && !ref.InRange
	}
	return s.checked && (ref.Op == ir.Param || ref.Op == ir.Load)
}

// word is the integer that holds a bool or a mask in memory.
func word(t ir.Type) ir.Type { return ir.IntegerKind((t.Len()+7)/8, false).Scalar() }

func (s *flattener) loadBools(t ir.Type, ptr *ir.Value, aux ir.Aux) *ir.Value {
	bits := s.Emit(ir.Load, word(t), aux, ptr)
	if t.IsVector() {
		return s.Typed(ir.FromBits, t, s.Convert(ir.Uint64, bits))
	}
	return s.OpInt(ir.NotEqual, bits, 0)
}

func (s *flattener) boolsInMemory(x *ir.Value) *ir.Value {
	t := word(x.Type)
	if x.Type.IsVector() {
		return s.Convert(t.Kind, s.Op(ir.MaskBits, x))
	}
	return s.Op(ir.Select, x, s.Int(t, 1), s.Int(t, 0))
}

func (s *flattener) gather(v *ir.Value, table span) *ir.Value {
	last := len(v.Args) - 1
	indices, ptr := v.Args[last], table.ptr
	if s.checked {
		s.checkIndices(s.fault(*v.Fault), indices, table.len)
	}
	if n, known := table.len.ConstInt(); indices.Kind() == ir.Uint32 && (!known || n > 1<<31) {
		// The instructions take signed indices, so count from the middle of the range.
		indices, ptr = s.OpInt(ir.Xor, indices, 1<<31), s.OpInt(ir.AddPtr, ptr, int64(v.Int)<<31)
	}
	signed := ir.IntegerKind(max(indices.Kind().Size(), 4), true)
	v.Args[0], v.Args[last] = ptr, s.Convert(signed, indices)
	return s.Emit(v.Op, v.Type, ir.Aux{Int: v.Int}, v.Args...)
}

// checkIndices checks that every lane is below n. Only a failure pays for finding the first that is not.
func (s *flattener) checkIndices(fault *ir.Fault, indices, n *ir.Value) {
	kind, lanes := indices.Kind(), indices.Type.Lanes
	last := s.Op(ir.Min, s.Convert(ir.Uint64, s.OpInt(ir.Sub, n, 1)), s.Const(ir.Uint64.Scalar(), kind.Max()))
	inRange, filled := s.Op(ir.LessEqual, indices, s.Splat(s.Convert(kind, last), lanes)), s.OpInt(ir.NotEqual, n, 0)
	ok := s.Op(ir.And, filled, s.Op(ir.All, inRange))
	s.IfElse(ok, func() {}, func() {
		s.Block.Unlikely = true
		first := s.Op(ir.Select, filled, s.Op(ir.First, s.Op(ir.Not, inRange)), s.Int64(0))
		index := s.Extract(s.Op(ir.Permute, indices, s.Splat(s.Convert(kind, first), lanes)), 0)
		s.Check(fault, ok, s.Convert(ir.Int64, index), n)
	})
}
