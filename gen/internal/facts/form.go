// Package facts works out what can be known of flat code without running it:
// linear forms of addresses, ranges of integers, and which memory is distinct.
package facts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// Form is a scalar address or 64-bit integer, as Root + the Terms + Const, wrapping.
type Form struct {
	Root  *ir.Value // nil for an integer
	Terms []Term    // in the order of their IDs
	Const int64
}

// Term is a multiple of a value.
type Term struct {
	Value *ir.Value
	Scale int64
}

// formBudget bounds the operations that one Form looks through.
const formBudget = 48

// FormOf takes a Ptr or a 64-bit integer apart.
func FormOf(v *ir.Value) Form {
	var f Form
	if v.Kind() == ir.Ptr {
		f.Root = v.Root()
	}
	budget := formBudget
	f.add(v, 1, &budget)
	f.Terms = slices.DeleteFunc(f.Terms, func(t Term) bool { return t.Scale == 0 })
	slices.SortFunc(f.Terms, func(a, b Term) int { return cmp.Compare(a.Value.ID, b.Value.ID) })
	return f
}

func (f *Form) add(v *ir.Value, scale int64, budget *int) {
	v = v.Resolve()
	if n, ok := v.ConstInt(); ok {
		f.Const += scale * n
		return
	}
	factor, scaled := Factor(v)
	*budget--
	switch open := *budget > 0; {
	case v == f.Root:
	case v.Op == ir.AddPtr || open && v.Op == ir.Add:
		f.add(v.Args[0], scale, budget)
		f.add(v.Args[1], scale, budget)
	case open && v.Op == ir.Sub:
		f.add(v.Args[0], scale, budget)
		f.add(v.Args[1], -scale, budget)
	case open && scaled:
		f.add(v.Args[0], scale*factor, budget)
	default:
		if i := slices.IndexFunc(f.Terms, func(t Term) bool { return t.Value == v }); i >= 0 {
			f.Terms[i].Scale += scale
		} else {
			f.Terms = append(f.Terms, Term{v, scale})
		}
	}
}

// Factor is the constant that the integer v multiplies its first operand by, if it does so.
func Factor(v *ir.Value) (int64, bool) {
	if !v.Kind().IsInteger() {
		return 0, false
	}
	switch v.Op {
	case ir.Neg:
		return -1, true
	case ir.Bitcast:
		from := v.Args[0].Kind()
		return 1, from.IsInteger() && from.Size() == v.Kind().Size()
	case ir.Mul:
		return v.Args[1].Resolve().ConstInt()
	case ir.ShiftLeft:
		count, ok := v.Args[1].Resolve().ConstBits()
		return 1 << count, ok
	}
	return 0, false
}

// Parallel reports whether f and g differ only by a constant.
func (f Form) Parallel(g Form) bool { return f.Root == g.Root && slices.Equal(f.Terms, g.Terms) }

// Direction is a key that is equal for forms that are [Form.Parallel].
type Direction struct {
	root  *ir.Value
	terms string
}

// Direction is f without its constant.
func (f Form) Direction() Direction {
	var terms []byte
	for _, t := range f.Terms {
		terms = fmt.Appendf(terms, "%+d*v%d", t.Scale, t.Value.ID)
	}
	return Direction{f.Root, string(terms)}
}

// Offset builds the sum of the terms, as an Int64.
func Offset(b *ir.Builder, terms []Term) *ir.Value {
	sum := b.Int64(0)
	for _, t := range terms {
		x := b.Convert(ir.Int64, t.Value)
		if t.Scale < 0 {
			sum = b.Op(ir.Sub, sum, Times(b, x, -t.Scale))
		} else {
			sum = b.Op(ir.Add, sum, Times(b, x, t.Scale))
		}
	}
	return sum
}

// Times builds the product of an integer and a constant.
func Times(b *ir.Builder, x *ir.Value, n int64) *ir.Value {
	if shift, ok := Log2(x.Kind().Wrap(uint64(n))); ok {
		return b.OpInt(ir.ShiftLeft, x, shift)
	}
	return b.OpInt(ir.Mul, x, n)
}
