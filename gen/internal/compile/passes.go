package compile

import (
	"cmp"
	"errors"

	"github.com/lanes/lanes/gen/internal/flatten"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/nests"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/pass"
	"github.com/lanes/lanes/gen/internal/roll"
	"github.com/lanes/lanes/gen/internal/slp"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/vectorize"
)

// This file is the whole pipeline. Package opt lists the members of its groups,
// and package pass says how to print the code after a pass, or to switch one off.

var flattening = pass.Always("flatten", flatten.Func).Needed()

// commonPasses take portable code as far as it is the same for all targets.
var commonPasses = []pass.Pass{flattening, opt.BeforeVectors}

// targetPasses take it the rest of the way, to legal code.
func (r *Result) targetPasses(lib Library, t target.Target) []pass.Pass {
	fallible := func(name string, run func(*ir.Func) error) pass.Pass {
		return pass.Pass{Name: name, Required: true, Run: func(f *ir.Func) (bool, error) {
			if err := run(f); err != nil {
				return false, err
			}
			return true, f.Verify()
		}}
	}
	var (
		rearranged []nests.Change
		straight   straightCode
	)
	return []pass.Pass{
		pass.New("nests", func(f *ir.Func) bool {
			rearranged = nests.Rearrange(f, t.Traits())
			for _, change := range rearranged {
				r.SizeTest = change.SizeTest
			}
			return len(rearranged) > 0
		}),
		pass.New("roll", func(f *ir.Func) bool {
			straight.rolled = roll.Loops(f, t.Traits())
			return len(straight.rolled) > 0
		}),
		pass.New("pack", func(f *ir.Func) bool {
			straight.packed = slp.Pack(f, t.Traits())
			return len(straight.packed) > 0
		}),
		fallible("vectorize", func(f *ir.Func) error { return r.vectorize(f, t, rearranged, straight) }),
		opt.AfterVectors,
		fallible("derived", func(f *ir.Func) error { return expandDerived(f, lib, t) }),
		opt.BeforeLegal(t.Traits()),
		pass.Always("polls", addPolls).Needed(),
		pass.Always("checks", func(f *ir.Func) { lowerChecks(f, r.Faults) }).Needed(),
		fallible("legalize", func(f *ir.Func) error { return legalize.Func(f, t) }),
		opt.Polish,
		fallible("verify", func(*ir.Func) error { return nil }),
	}
}

// vectorize runs the vectoriser, and notes or refuses what becomes of the loops.
func (r *Result) vectorize(f *ir.Func, t target.Target, rearranged []nests.Change, straight straightCode) error {
	loops := vectorize.Loops(f, t.Traits())
	for _, change := range rearranged {
		loops = inNewOrder(loops, change)
	}
	loops = straight.explain(loops)
	if t.Traits().Adds == nil {
		r.Loops = append(r.Loops, reports(f, t, loops)...)
		if r.workload != nil {
			r.Length.Least[t.Traits().Name] = r.workload.least(t.Traits(), loops)
		}
	}
	for _, l := range loops {
		if l.Demanded && !l.Vectorized && (!l.NeedsReorder || f.Reorder) {
			return &Refusal{cmp.Or(l.Cause, l.Pos), "the loop under //lanes:vectorize cannot run in the lanes: " + l.Text}
		}
	}
	err := judge(f, loops)
	if _, isSequential := errors.AsType[*Sequential](err); isSequential && len(r.Native) > 0 {
		return nil // An earlier target has vector code. Whether a chain or a rewrite pays differs from one to the next.
	}
	return err
}
