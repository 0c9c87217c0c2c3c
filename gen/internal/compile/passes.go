package compile

import (
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target"
)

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
