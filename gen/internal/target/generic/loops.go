package generic

import (
	"cmp"
	"slices"

	"github.com/lanes/lanes/gen/internal/ir"
)

// straightenLoops gives range loops the shape "for i := lo; i < n; i++", the
// only one in which Go sees that an index is in range. go/ssa builds others.
func straightenLoops(f *ir.Func) {
	for _, l := range f.SimplifyLoops().All {
		countFromZero(l)
	}
	f.Clean()
	for slices.ContainsFunc(f.SimplifyLoops().All, testAtTop) {
		f.Clean()
	}
	for _, b := range f.Blocks {
		mergeTwinPhis(b)
	}
	f.Clean()
}

// countFromZero rewrites a counter that starts at -1 and is stepped before each
// iteration into one that is stepped after it.
func countFromZero(l *ir.Loop) {
	header := l.Header
	if header.Exit != ir.Branch || header.Controls[0].Op != ir.Less {
		return
	}
	next := header.Controls[0].Args[0]
	if next.Op != ir.Add || !next.Args[1].IsInt(1) {
		return
	}
	old := next.Args[0]
	if old.Op != ir.Phi || old.Block != header {
		return
	}
	if !old.Args[0].IsInt(-1) || old.Args[1] != next {
		return
	}
	counter := header.NewPhi(old.Type, ir.At(l.Preheader()).Int(old.Type, 0))
	counter.Args = append(counter.Args, ir.At(l.Latch()).OpInt(ir.Add, counter, 1))
	counter.Name = cmp.Or(next.Name, "i")
	next.Replace(counter)
}

// testAtTop moves the test of a loop's counter from its latch to its header, if
// that test is known to hold on entry. It reports whether it did.
func testAtTop(l *ir.Loop) bool {
	header, entry, latch := l.Header, l.Preheader(), l.Latch()
	if latch.Exit != ir.Branch || latch.Succs[0] != header || latch.Controls[0].Op != ir.Less {
		return false
	}
	next, limit, done := latch.Controls[0].Args[0], latch.Controls[0].Args[1], latch.Succs[1]
	phis := header.Phis()
	i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return phi.Incoming(latch) == next })
	if i < 0 || l.Contains(done) || l.Contains(limit.Block) && limit.Op != ir.Const {
		return false
	}
	counter, first := phis[i], phis[i].Incoming(entry)
	guard := entry
	if len(entry.Preds) == 1 {
		guard = entry.Preds[0]
	}
	guarded := guard.Exit == ir.Branch && guard.Succs[0] == entry && isLess(guard.Controls[0], first, limit)
	lo, loKnown := first.ConstInt()
	hi, hiKnown := limit.ConstInt()
	if enters := loKnown && hiKnown && 0 <= lo && lo < hi; !guarded && !enters {
		return false
	}

	header.Func.Seal(l.Blocks)
	leaving := []*ir.Block{latch}
	if guarded && guard.Succs[1] == done && !slices.ContainsFunc(entry.Values, (*ir.Value).MayTrap) &&
		!slices.ContainsFunc(entry.Values, (*ir.Value).HasEffect) {
		leaving = append(leaving, guard) // The test at the top does its work.
	}
	var results []*ir.Var
	for _, phi := range done.Phis() {
		result := &ir.Var{Type: phi.Type, Name: phi.Name, Go: phi.Go}
		for _, b := range leaving {
			ir.At(b).Set(result, phi.Incoming(b))
		}
		results = append(results, result)
	}
	for _, b := range leaving {
		b.Unlink(done)
	}
	body, exit := detachBody(header), header.Func.NewBlock()
	top := ir.At(header)
	if limit.Op == ir.Const {
		limit = top.Const(limit.Type, limit.Bits...)
	}
	top.Branch(top.Op(ir.Less, counter, limit), body, exit)
	exit.Link(done)
	for i, phi := range done.Phis() {
		phi.Args = append(phi.Args, ir.At(exit).Get(results[i]))
	}
	return true
}

// mergeTwinPhis leaves one of the Phis of b that have the same operands.
func mergeTwinPhis(b *ir.Block) {
	phis := b.Phis()
	for i, phi := range phis {
		twin := func(other *ir.Value) bool {
			return other.Op == ir.Phi && slices.EqualFunc(other.Args, phi.Args, (*ir.Value).Same)
		}
		if j := slices.IndexFunc(phis[:i], twin); j >= 0 && phi.Kind() != ir.Ref {
			phi.Replace(phis[j])
		}
	}
}

// returnEarly gives each way into a block that only returns a return of its own, which saves a goto.
func returnEarly(f *ir.Func) {
	for _, b := range slices.Clone(f.Blocks) {
		if b.Exit != ir.Return || len(b.Preds) < 2 || len(b.Body()) > 0 {
			continue
		}
		for _, pred := range slices.Clone(b.Preds) {
			own := pred.SplitEdge(b)
			results := slices.Clone(b.Controls)
			for i, v := range results {
				if v.Block == b {
					results[i] = v.Incoming(own)
				}
			}
			own.Unlink(b)
			ir.At(own).Return(results...)
		}
	}
	f.Clean()
}

func isLess(test, a, b *ir.Value) bool {
	return test.Op == ir.Less && test.Args[0].Same(a) && test.Args[1].Same(b)
}

// detachBody moves all but the Phis of b to a new block, which it returns.
func detachBody(b *ir.Block) *ir.Block {
	body := b.Func.NewBlock()
	body.Values, body.Exit, body.Controls, body.Succs = b.Body(), b.Exit, b.Controls, b.Succs
	b.Values, b.Exit, b.Controls, b.Succs = b.Phis(), ir.Jump, nil, nil
	for _, v := range body.Values {
		v.Block = body
	}
	for _, succ := range body.Succs {
		succ.Preds[slices.Index(succ.Preds, b)] = body
	}
	return body
}
