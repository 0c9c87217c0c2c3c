package legalize

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/target"
)

// Fallback is an operation that a target runs one lane at a time, on lanes of the given kinds.
type Fallback struct {
	Op    ir.Op
	Kinds []ir.Kind
}

// LaneByLane lists the operations on whole registers that t runs one lane at a time.
func LaneByLane(t target.Target) []Fallback {
	var fallbacks []Fallback
	// No expansion of another operation ends in scalars.
	for _, op := range []ir.Op{ir.Mul, ir.MulHigh, ir.Div, ir.Rem, ir.Gather, ir.Scatter, ir.StoreMasked} {
		fallback := Fallback{Op: op}
		for k := ir.Int8; k <= ir.Float64; k++ {
			if op.Is(ir.LaneWise) && k.IsFloat() {
				continue
			}
			l := newLowering(t)
			if l.run(probe(op, k.Vector(l.VectorBytes/k.Size()))); l.wentLaneByLane {
				fallback.Kinds = append(fallback.Kinds, k)
			}
		}
		if fallback.Kinds != nil {
			fallbacks = append(fallbacks, fallback)
		}
	}
	return fallbacks
}

// probe is a function that applies op to vectors of type t, and stores the result.
func probe(op ir.Op, t ir.Type) *ir.Func {
	f := &ir.Func{Params: []ir.Parameter{{Name: "p", Type: pointer}}}
	b := ir.At(f.NewBlock())
	p := b.Typed(ir.Param, pointer)
	load := func(k ir.Kind) *ir.Value { return b.Typed(ir.Load, t.With(k), p) }
	switch op {
	case ir.StoreMasked:
		b.Op(op, p, load(t.Kind), load(ir.Bool))
	case ir.Gather:
		b.Op(ir.Store, p, b.Emit(op, t, ir.Aux{Int: t.Kind.Size()}, p, load(ir.Int32)))
	case ir.Scatter:
		b.Emit(op, ir.Type{}, ir.Aux{Int: t.Kind.Size()}, p, load(t.Kind), load(ir.Int32))
	default:
		b.Op(ir.Store, p, b.Op(op, load(t.Kind), load(t.Kind)))
	}
	b.Return()
	return f
}
