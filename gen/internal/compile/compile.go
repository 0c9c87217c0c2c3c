// Package compile is the pipeline from a kernel's portable code to the legal code of each target.
package compile

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/terse"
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
}

// Report says how one target runs one loop.
type Report struct {
	Pos        token.Pos
	Target     string
	Vectorized bool // it is, holds or lies within vector code
	Text       string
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
	flatten.Func(flat)
	opt.BeforeVectors(flat)
	r.Faults = numberFaults(flat)

	var distinct []*ir.Func
	for i, t := range targets {
		if i > 0 && targets[i-1].Traits().Needs != "" { // t is the base of that variant
			r.Native = append(r.Native, r.Native[i-1])
			continue
		}
		native := flat.Clone()
		loops := vectorize.Loops(native, t.Traits())
		if err := judge(native, loops); err != nil {
			return nil, err
		}
		r.Loops = append(r.Loops, reports(f, t, loops)...)
		if err := r.lower(native, lib, t); err != nil {
			return nil, fmt.Errorf("compiling %s for %s: %w", f.Name, t.Traits().Name, err)
		}
		distinct, r.Native, r.Results = append(distinct, native), append(r.Native, native), native.Results
	}
	r.Params = dropUnusedParams(separateAnchors(flat.Params, distinct), distinct)
	return r, nil
}

// lower takes vectorised code the rest of the way.
func (r *Result) lower(f *ir.Func, lib Library, t target.Target) error {
	sure := func(pass func(*ir.Func)) func(*ir.Func) error {
		return func(f *ir.Func) error { pass(f); return nil }
	}
	for _, pass := range []func(*ir.Func) error{
		(*ir.Func).Verify,
		sure(opt.AfterVectors),
		func(f *ir.Func) error { return expandDerived(f, lib, t) },
		sure(func(f *ir.Func) { opt.BeforeLegal(f, t.Traits()) }),
		sure(addPolls),
		func(f *ir.Func) error { lowerChecks(f, r.Faults); return f.Verify() },
		func(f *ir.Func) error { return legalize.Func(f, t) },
		sure(opt.AfterLegal),
		(*ir.Func).Verify,
	} {
		if err := pass(f); err != nil {
			return err
		}
	}
	return nil
}

// judge refuses a kernel that a word would make fast, or that is not vector code at all.
func judge(f *ir.Func, loops []vectorize.Outcome) error {
	if f.Trusted {
		return nil
	}
	var refusals []error
	for _, l := range loops {
		if l.NeedsReorder && !f.Reorder {
			refusals = append(refusals, &Refusal{l.Cause, fmt.Sprintf(
				"%s; to allow one fixed order, the same on every machine, add the word reorder to the //lanes:kernel line", l.Text)})
		}
	}
	if len(refusals) > 0 {
		return errors.Join(slices.CompactFunc(refusals, func(a, b error) bool { return *a.(*Refusal) == *b.(*Refusal) })...)
	}
	if slices.ContainsFunc(loops, func(l vectorize.Outcome) bool { return l.Declined }) {
		return nil
	}
	for v := range f.Values {
		if v.Type.IsVector() {
			return nil
		}
	}
	if len(loops) == 0 {
		return &Refusal{f.Pos, "the kernel has no loop and no vector type, so assembly would only slow it; call it from a kernel's loop, where it is inlined"}
	}
	innermost := loops[len(loops)-1]
	reason, advice, _ := strings.Cut(innermost.Text, "; ")
	return &Refusal{innermost.Cause, fmt.Sprintf("the kernel has no vector code, since its loop must stay sequential: %s; %s, or remove the //lanes:kernel line",
		reason, cmp.Or(advice, "make the iterations independent"))}
}

func reports(f *ir.Func, t target.Target, loops []vectorize.Outcome) (all []Report) {
	for _, l := range loops {
		r := Report{l.Pos, t.Traits().Name, l.Vectorized || l.HasVectors, l.Text}
		if l.Cause.IsValid() {
			how := terse.If(l.HasVectors, "one iteration at a time, on its own vector types", "stays sequential")
			r.Text = fmt.Sprintf("%s: %s (line %d)", how, l.Text, f.Fset.Position(l.Cause).Line)
		}
		if !slices.Contains(all, r) {
			all = append(all, r)
		}
	}
	return all
}
