package choose

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/lanes/lanes/gen/internal/compile"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

// What a loop seldom comes to should not decide how it runs. Vector code for such an inner loop does not pay for
// putting the code around it in assembly, and such a branch need not keep the other iterations sequential.

// seldomLoops reports whether the loops that lie within so many others are all of that kind, and Go could run them.
func (a *attempt) seldomLoops(within int) bool {
	isNeeded := func(v *Version) bool { return v.OwnGo }
	return a.portable != nil && a.fatal == nil && a.needsReorder == nil && !slices.ContainsFunc(a.versions, isNeeded) &&
		compile.SeldomLoops(a.portable, within)
}

// hasLanesIn reports whether the iterations of the loop at a node are the lanes, on some target.
func (a *attempt) hasLanesIn(node ast.Node) bool {
	return slices.ContainsFunc(a.versions, func(v *Version) bool {
		return slices.ContainsFunc(v.Loops, func(loop compile.Report) bool { return loop.Pos == node.Pos() && loop.Gain > 0 })
	})
}

// skipping returns iterations of a loop that leave some paths to Go, or nil unless those gain.
func (c *chooser) skipping(paths front.Skip, candidate *region.Candidate) *attempt {
	if candidate.Iterations == nil {
		return nil
	}
	a := &attempt{region: candidate.Iterations, skips: paths}
	c.compileInstances(a)
	return terse.If(a.gains() && a.fatal == nil && a.needsReorder == nil, a, nil)
}

// withoutInnerLoops returns iterations of a loop that leave its inner loops to Go, if those gain.
// Otherwise it returns an attempt that has failed, so that the inner loops are considered by themselves.
func (c *chooser) withoutInnerLoops(whole *attempt, candidate *region.Candidate) *attempt {
	c.leave(whole)
	if other := c.skipping(front.InnerLoops, candidate); other != nil {
		return other
	}
	if whole.versions == nil {
		return whole
	}
	return &attempt{region: whole.region, portable: whole.portable, why: &source.Error{Reason: "only inner loops could gain, and it would seldom come to those"}}
}

// declinesCall leaves to Go a call that a loop repeats, and that would seldom come to its vector code.
func (c *chooser) declinesCall(a *attempt) bool {
	if !a.gains() || a.region.Kind != region.Call || !c.isInLoop(a.region.Pos()) || !a.seldomLoops(0) {
		return false
	}
	c.leave(a)
	c.Notes = append(c.Notes, Note{Pos: a.region.Pos(), Text: "this call stays in Go, as it would seldom come to its loops; if it often does, mark its function"})
	return true
}

func (c *chooser) isInLoop(pos token.Pos) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(c.Decl)), func(node ast.Node) bool {
		return region.LoopOf(node) != nil && node.Pos() <= pos && pos < node.End()
	})
}

// leave passes over an attempt. If it could be vector code, the kernel is accepted, and its helpers keep the bits that they would have there.
func (c *chooser) leave(a *attempt) {
	c.accepted = c.accepted || a.versions != nil
	for _, v := range a.versions {
		c.inlines(v)
	}
}
