// Package compile is the pipeline from a kernel's portable code to the legal code of each target.
package compile

import (
	"errors"
	"fmt"
	"go/token"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// Result is a compiled kernel.
type Result struct {
	Portable  *ir.Func // for the Go fallback
	Reordered bool     // some float sum takes the fixed order

	// Params and Results are those of the assembly function, on every target. If
	// there are Faults, three Int64 follow the kernel's own results: 0, or the
	// index of a fault plus 1, and that fault's x and y.
	Params  []ir.Parameter
	Results []ir.Type
	Faults  []*ir.Fault
	Native  []*ir.Func // legal code, for each target

	Loops []Report
	// SizeTest is "", or a Go condition on the arguments without which the source is faster. It spells them as the Params do.
	// Where it fails, each sum in the fixed order is so short that this is the source's order.
	SizeTest string
	// Length is nil, or decides the same by one argument.
	Length *Length

	workload *workload
}

// Report says how one target runs one loop.
type Report struct {
	Pos        token.Pos
	Target     string
	Vectorized bool // it is, holds or lies within vector code
	Text       string
	Gain       float64 // its estimated speed-up over scalar code, if its iterations are the lanes
	// NeedsRetreat says that some data would leave much of it to scalar code, which Go compiles better.
	NeedsRetreat bool
	WorthFrom    int // the iterations from which Go should then enter it
}

// Refusal is a reason why a kernel is not compiled.
type Refusal struct {
	Pos    token.Pos
	Reason string
}

func (r *Refusal) Error() string { return r.Reason }

// MaxLoops bounds the loops of a kernel. Each is rebuilt at a cost that grows with the whole.
const MaxLoops = 200

// Kernel compiles portable code, which it leaves as it is. Its error joins
// [Refusal] values, unless the compiler itself is at fault.
func Kernel(f *ir.Func, lib Library, targets []target.Target) (*Result, error) {
	r := &Result{Portable: f}
	if loops := len(f.Clone().SimplifyLoops().All); loops > MaxLoops {
		return nil, &Refusal{f.Pos, fmt.Sprintf("the kernel has %d loops after inlining, and the limit is %d: split it into several kernels", loops, MaxLoops)}
	}
	flat := f.Clone()
	if f.Reorder {
		if r.Reordered = vectorize.MarkSums(flat); r.Reordered {
			r.Portable = flat.Clone()
			vectorize.OrderSums(r.Portable)
		}
	}
	if err := pass.Run(flat, commonPasses...); err != nil {
		return nil, fmt.Errorf("compiling %s: %w", f.Name, err)
	}
	r.Faults = numberFaults(flat)
	if !f.Trusted {
		r.workload = workloadOf(flat.Clone())
	}
	if r.workload != nil {
		r.Length = &Length{flat.Params[r.workload.param.Int].Expr, map[string]int{}}
		if r.Reordered {
			r.SizeTest = r.workload.orderTest(flat)
		}
	}

	var distinct []*ir.Func
	for i, t := range targets {
		if i > 0 && targets[i-1].Traits().Needs != "" && targets[i-1].Traits().Adds == nil { // t is the base of that variant
			r.Native = append(r.Native, r.Native[i-1])
			continue
		}
		native := flat.Clone()
		if err := pass.Run(native, r.targetPasses(lib, t)...); err != nil {
			if _, refused := errors.AsType[*Refusal](err); refused {
				return nil, err
			}
			return nil, fmt.Errorf("compiling %s for %s: %w", f.Name, t.Traits().Name, err)
		}
		distinct, r.Native, r.Results = append(distinct, native), append(r.Native, native), native.Results
	}
	r.Params = dropUnusedParams(separateAnchors(flat.Params, distinct), distinct)
	return r, nil
}
