package compile

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

func faultNumber(faults []*ir.Fault, fault *ir.Fault) int {
	return 1 + slices.IndexFunc(faults, func(f *ir.Fault) bool { return *f == *fault })
}

// numberFaults lists the ways in which f can panic.
func numberFaults(f *ir.Func) (faults []*ir.Fault) {
	for v := range f.Values {
		if v.Op == ir.Check && faultNumber(faults, v.Fault) == 0 {
			faults = append(faults, v.Fault)
		}
	}
	return faults
}

// faultResults is the number of results that report a fault: its number, x and y.
const faultResults = 3

// lowerChecks makes a failed check return its fault, for the wrapper to raise.
func lowerChecks(f *ir.Func, faults []*ir.Fault) {
	if len(faults) == 0 {
		return
	}
	own := f.Results
	f.Faults = true
	f.Results = slices.Concat(own, slices.Repeat([]ir.Type{ir.Int64.Scalar()}, faultResults))
	pad := func(b *ir.Builder, results []*ir.Value) {
		for _, t := range f.Results[len(results):] {
			results = append(results, b.Const(t, 0))
		}
		b.Return(results...)
	}
	for _, block := range f.Blocks {
		if block.Exit == ir.Return {
			pad(ir.At(block), block.Controls)
		}
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.Check {
			return nil
		}
		failed, passed := &ir.Builder{Block: b.NewBlock(), Pos: v.Pos}, b.NewBlock()
		failed.Block.Unlikely = true
		var results []*ir.Value
		for _, t := range own {
			results = append(results, failed.Const(t, 0))
		}
		results = append(results, failed.Int64(int64(faultNumber(faults, v.Fault))))
		for _, number := range v.Args[1:] {
			results = append(results, failed.Convert(ir.Int64, number))
		}
		pad(failed, results)
		b.Branch(v.Args[0], passed, failed.Block)
		b.Block = passed
		v.Remove()
		return nil
	})
}
