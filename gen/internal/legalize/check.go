package legalize

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// Check reports the first way in which the clean function f is not legal for t.
func Check(f *ir.Func, t target.Target) error {
	traits := t.Traits()
	for v := range f.Values {
		err := checkForm(v, traits)
		if err == nil && !InCore(v) && !t.Has(v) {
			err = errors.New("has no instruction and no expansion")
		}
		if err != nil {
			return fmt.Errorf("%s: %s %w", f.Name, v.Describe(), err)
		}
	}
	return f.Verify()
}

func checkForm(v *ir.Value, traits target.Traits) error {
	takesMask := func(i int) bool { return v.Type.IsVector() && v.Args[i].Type == v.Type.With(v.Kind().Signed()) }
	switch {
	case v.Op == ir.Check || v.Op == ir.Zero:
		return errors.New("is left over")
	case !v.Type.IsVector():
	case v.Type.Lanes != ceilPow2(v.Type.Lanes) || v.Type.Size() > traits.VectorBytes:
		return errors.New("does not fit a register")
	case v.Type.IsMask() && !traits.MaskRegisters:
		return errors.New("needs a mask register")
	case v.Type.IsMask() && !legalOnMasks(v):
		return errors.New("cannot make a mask")
	case v.Op == ir.Select && !traits.MaskRegisters && !takesMask(0):
		return errors.New("has a mask of the wrong size")
	case v.Op == ir.Shuffle && (len(v.Args) > 2 || v.Args[0].Type != v.Args[len(v.Args)-1].Type):
		return errors.New("has too many operands, or unlike ones")
	}
	return nil
}

func legalOnMasks(v *ir.Value) bool {
	if v.Op == ir.Shuffle {
		first, ok := runStart(v.Index)
		return ok && first%v.Type.Lanes == 0 && v.Type.Lanes <= len(v.Args)*v.Args[0].Type.Lanes
	}
	return v.Op.Is(ir.LaneWise) && v.Op != ir.Select || slices.Contains([]ir.Op{ir.Const, ir.Splat, ir.Phi, ir.FromBits}, v.Op)
}

// InCore reports whether v is among the operations that every target has.
func InCore(v *ir.Value) bool {
	switch v.Op {
	case ir.Const, ir.Param, ir.Phi, ir.Local, ir.Table, ir.AddPtr, ir.Address, ir.Anchor, ir.Poll, ir.Load, ir.Store, ir.Bitcast,
		ir.Splat, ir.Extract, ir.Insert, ir.Shuffle, ir.Select, ir.MaskBits, ir.Any, ir.All,
		ir.And, ir.Or, ir.Xor, ir.AndNot, ir.Pack:
		return true
	case ir.Lookup:
		return v.Int == 0
	case ir.Convert:
		return coreConverts(v)
	}
	if !v.Op.Is(ir.LaneWise) {
		return false
	}
	switch k := v.Args[0].Kind(); {
	case k == ir.Bool:
		return v.Op == ir.Not
	case k.IsFloat():
		return v.Op.Is(ir.Compares) || slices.Contains(coreOnFloats, v.Op)
	case !v.Type.IsVector():
		return v.Op.Is(ir.Compares) || slices.Contains(coreOnScalars, v.Op) || k.Size() == 8 && slices.Contains(coreOnWords, v.Op)
	}
	return coreOnIntegerVectors(v)
}

var (
	coreOnFloats  = []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Neg, ir.Abs, ir.Sqrt, ir.MulAdd, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven}
	coreOnScalars = []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Neg, ir.Not, ir.ShiftLeft, ir.ShiftRight}
	coreOnWords   = []ir.Op{ir.MulHigh, ir.LeadingZeros, ir.TrailingZeros, ir.OnesCount}
)

func coreOnIntegerVectors(v *ir.Value) bool {
	switch k := v.Args[0].Kind(); v.Op {
	case ir.Add, ir.Sub, ir.Equal:
		return true
	case ir.Less:
		return k.IsSigned()
	case ir.Mul:
		return k.Size() == 2 || k.Size() == 4
	case ir.ShiftLeft, ir.ShiftRight:
		_, uniform := v.Args[1].ConstBits()
		return (v.Op == ir.ShiftLeft || k.IsUnsigned()) && (k.Size() >= 4 || k.Size() == 2 && uniform)
	}
	return false
}

func coreConverts(v *ir.Value) bool {
	from, to, native := v.Args[0].Kind(), v.Kind(), ir.Int64
	if v.Type.IsVector() {
		native = ir.Int32
	}
	switch {
	case from.IsFloat():
		return to.IsFloat() || to == native && v.InRange
	case to.IsFloat():
		return from == native
	}
	return !v.Type.IsVector() || to.Size() == 2*from.Size()
}
