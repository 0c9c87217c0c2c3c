package opt

import (
	"slices"

	"github.com/lanes/lanes/gen/internal/facts"
	"github.com/lanes/lanes/gen/internal/ir"
)

// Bounds on the code that the loop passes copy.
const (
	rotatedValues   = 40   // in a header
	unrolledTrips   = 16   // of a loop of scalars; more are left to the vectoriser
	vectorTrips     = 2    // of a loop that the vectoriser has unrolled already
	unrolledValues  = 1500 // after unrolling
	unswitchValues  = 300
	unswitchRepeats = 2
)

func size(blocks ...*ir.Block) (values int) {
	for _, b := range blocks {
		values += len(b.Values)
	}
	return values
}

func leaves(l *ir.Loop, b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !l.Contains(succ) })
}

// enterCopy makes from, which led to the header, lead to its copy, whose Phis start as given.
func enterCopy(from, header *ir.Block, c ir.Copy, starts []*ir.Value) {
	twin := c.Blocks[header]
	from.Redirect(header, twin)
	for i, phi := range twin.Phis() {
		phi.Args = append(phi.Args, starts[i])
	}
}

func incoming(header, pred *ir.Block) (values []*ir.Value) {
	for _, phi := range header.Phis() {
		values = append(values, phi.Incoming(pred))
	}
	return values
}

// Rotate turns each loop that tests at the top into one test, and a loop that
// tests at the bottom. It takes portable code too.
func Rotate(f *ir.Func) {
	for _, l := range slices.DeleteFunc(f.SimplifyLoops().All, staysUnrotated) {
		header := l.Header
		region := []*ir.Block{header}
		for _, succ := range slices.Clone(header.Succs) {
			// The block within the loop will be its header.
			edge := header.SplitEdge(succ)
			edge.Pos, edge.Vectorize = header.Pos, header.Vectorize && l.Contains(succ)
		}
		header.Vectorize = false
		f.Seal(region)
		enterCopy(l.Preheader(), header, f.CopyRegion(region), incoming(header, l.Preheader()))
	}
	f.Clean()
}

func staysUnrotated(l *ir.Loop) bool {
	header, latch := l.Header, l.Latch()
	if !leaves(l, header) || size(header) > rotatedValues {
		return true
	}
	// Of two tests, the one that counts belongs at the bottom.
	if leaves(l, latch) && (!testsData(latch) || testsData(header)) {
		return true
	}
	// If the rest of the loop uses what the header reads, the test is in the middle of the work.
	return slices.ContainsFunc(header.Func.Escaping([]*ir.Block{header}), func(v *ir.Value) bool {
		return v.Op == ir.Anchor || v.Op.Is(ir.Reads)
	})
}

// testsData reports whether a Branch depends on a float, a vector or an element that its block reads.
func testsData(b *ir.Block) bool {
	var isData func(v *ir.Value, depth int) bool
	isData = func(v *ir.Value, depth int) bool {
		if v.Kind().IsFloat() || v.Type.IsVector() || v.Op == ir.Load && !v.ReadOnly && v.Kind() != ir.Ref {
			return true
		}
		return v.Op != ir.Phi && v.Block == b && depth > 0 &&
			slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return isData(arg, depth-1) })
	}
	return isData(b.Controls[0], 4)
}

// unroll replaces each innermost loop of a few known iterations by copies of its body.
func unroll(f *ir.Func, mostTrips int) (changed bool) {
	for _, l := range f.SimplifyLoops().All {
		trips, known := facts.ConstantTrips(l, mostTrips)
		if !known || len(l.Children) > 0 || l.Header.Vectorize || l.Header.Scheduled || trips*size(l.Blocks...) > unrolledValues || !worthUnrolling(l, trips) || !l.Sealable() {
			continue
		}
		Unroll(l, trips)
		changed = true
	}
	f.Clean()
	return changed
}

// Unroll replaces a simple loop that can be sealed by as many copies of its body as it has trips. The function must then be cleaned.
func Unroll(l *ir.Loop, trips int) {
	l.Header.Func.Seal(l.Blocks)
	from, latch := l.Preheader(), l.Latch()
	for range trips {
		from = peel(l, from, latch).Blocks[latch]
	}
	from.Unlink(l.Header)
}

// peel puts a copy of one iteration of a sealed loop on the edge by which from enters it.
func peel(l *ir.Loop, from, latch *ir.Block) ir.Copy {
	header := l.Header
	c := header.Func.CopyRegion(l.Blocks)
	c.Blocks[latch].Redirect(c.Blocks[header], header)
	for _, phi := range header.Phis() {
		phi.Args = append(phi.Args, c.Of(phi.Incoming(latch)))
	}
	enterCopy(from, header, c, incoming(header, from))
	return c
}

// worthUnrolling leaves a loop whole if it is the vectoriser's best chance.
func worthUnrolling(l *ir.Loop, trips int) bool {
	hasVectors, stores := false, false
	for v := range l.Values {
		hasVectors = hasVectors || v.Type.IsVector()
		stores = stores || v.Op.Is(ir.Writes) && v.Args[0].Root().Op != ir.Local
	}
	switch {
	case len(l.Reordered()) > 0:
		return false
	case hasVectors || l.Header.Func.Trusted:
		return true
	case l.Parent == nil:
		return trips < 4
	case trips >= 8 && readsRow(l):
		return false
	}
	return !stores || trips <= 8
}

// readsRow reports whether l reads adjacent elements of a row that the loop
// around it finds by more than a constant step, and so would have to gather.
func readsRow(l *ir.Loop) bool {
	for v := range l.Values {
		if v.Op != ir.Load {
			continue
		}
		at := facts.AccessOf(v)
		adjacent := slices.ContainsFunc(at.Terms, func(t facts.Term) bool {
			return t.Value.Block == l.Header && t.Value.Op == ir.Phi && t.Scale == at.Size
		})
		if adjacent && slices.ContainsFunc(at.Terms, func(t facts.Term) bool { return t.Value.Op == ir.Mul && l.Parent.Contains(t.Value.Block) }) {
			return true
		}
	}
	return false
}

// unswitch gives an innermost loop with a branch that goes the same way in every iteration a copy for each way.
func unswitch(f *ir.Func) (changed bool) {
	for range unswitchRepeats {
		for _, l := range f.SimplifyLoops().All {
			i := slices.IndexFunc(l.Blocks, func(b *ir.Block) bool { return b.Exit == ir.Branch && !l.Contains(b.Controls[0].Block) })
			if i < 0 || len(l.Children) > 0 || size(l.Blocks...) > unswitchValues || !l.Sealable() {
				continue
			}
			branch := l.Blocks[i]
			f.Seal(l.Blocks)
			c := Version(l, branch.Controls[0])
			c.Blocks[branch].Controls[0] = ir.At(c.Blocks[branch]).Bool(true)
			branch.Controls[0] = ir.At(branch).Bool(false)
			changed = true
		}
		if f.Clean(); !changed {
			break
		}
	}
	return changed
}

// Version copies a simple, sealed loop. The copy runs in its stead when cond
// holds, which the preheader knows.
func Version(l *ir.Loop, cond *ir.Value) ir.Copy {
	before := l.Preheader()
	c := before.Func.CopyRegion(l.Blocks)
	twin := c.Blocks[l.Header]
	starts := incoming(l.Header, before)
	before.Exit, before.Controls = ir.Branch, []*ir.Value{cond}
	before.Link(twin)
	slices.Reverse(before.Succs)
	for i, phi := range twin.Phis() {
		phi.Args = append(phi.Args, starts[i])
	}
	return c
}
