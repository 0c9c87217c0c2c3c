package recipe

import (
	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/opt"
)

// Addends builds lanes of one integer kind whose total is that of some terms. Narrow terms
// and their products are summed in groups, rather than extended one by one.
type Addends struct {
	B    *ir.Builder
	Kind ir.Kind
}

// Of is the addends for the lanes of x.
func (a Addends) Of(x *ir.Value) *ir.Value { return a.groups(ir.AddGroups, a.Kind, x) }

// OfProducts is the addends for the products of x and y, which lie within a range. It is nil if the vectors are too short.
func (a Addends) OfProducts(x, y *ir.Value, products facts.Range) *ir.Value {
	switch size := a.Kind.Size(); {
	case size < 4 || x.Type.Size() < 4:
	case size == 4 || (facts.Range{Lo: products.Lo * 4, Hi: products.Hi * 4}).Fits(ir.Int32):
		// Wrapping in 32 bits is harmless if the sum does so anyway.
		return a.Of(a.groups(ir.MulAddGroups, ir.Int32, x, y))
	case x.Type.Size() >= size:
		return a.groups(ir.MulAddGroups, a.Kind, x, y)
	}
	return nil
}

func (a Addends) groups(op ir.Op, to ir.Kind, args ...*ir.Value) *ir.Value {
	size := args[0].Type.Size()
	if args[0].Kind().Size() >= to.Size() || size < to.Size() {
		return a.B.Convert(to, args[0])
	}
	return a.B.Emit(op, to.Vector(size/to.Size()), ir.Aux{Int: 1}, args...) // only the total matters
}

// SmallFactors is the two integers that term is the exact product of, and a small kind that holds both. That is Void if there are none.
func SmallFactors(ranges facts.Ranges, term *ir.Value) (x, y *ir.Value, kind ir.Kind) {
	if term.Op != ir.Mul || term.Kind().Size() < 4 && ranges.Of(term) == facts.Whole(term.Kind()) {
		return nil, nil, ir.Void
	}
	x, y = opt.Exact(ranges, term.Args[0]), opt.Exact(ranges, term.Args[1])
	for _, k := range []ir.Kind{ir.Int8, ir.Uint8, ir.Int16} {
		if ranges.Of(x).Join(ranges.Of(y)).Fits(k) {
			return x, y, k
		}
	}
	return nil, nil, ir.Void
}
