package choose

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/region"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/spread"
)

// A Spread is a loop that may run on several cores.
type Spread struct {
	*region.Region
	Plans []Plan
	// Block is the number of iterations whose float sums are taken together, or 0 if the loop has no such sum.
	Block int
}

// A Plan is for one instance of the kernel.
type Plan struct {
	*Version // which has no assembly
	*spread.Plan
}

// The blocks of the fixed order across cores.
const (
	loopBlock = 1 << 14
	nestBlock = 1 << 4
)

// chooseSpreads takes the outermost loops that are legal, and fails if there is none.
func (c *chooser) chooseSpreads() error {
	var first *source.Error
	var visit func(candidate *region.Candidate, inLoop bool)
	visit = func(candidate *region.Candidate, inLoop bool) {
		isLoop := region.LoopOf(candidate.Node) != nil
		// A brief inner loop would never be shared, and would only keep the loop around it out of vector code.
		if isLoop && (!inLoop || candidate.Inner != nil || turnsOf(c.pkg.Info, candidate.Node) == turns) {
			s, why := c.planSpread(candidate)
			if s != nil {
				c.Spreads = append(c.Spreads, s)
				c.Notes = append(c.Notes, Note{Pos: candidate.Node.Pos(), Text: "runs on several cores when it is long" + s.condition(), Spread: true})
				return
			}
			text := why.Reason
			if why.Pos.IsValid() {
				text += " (" + c.place(why.Pos) + ")"
			}
			c.Notes = append(c.Notes, Note{Pos: candidate.Node.Pos(), Text: "keeps to one core: " + text})
			first = cmp.Or(first, c.errorAt(candidate.Node.Pos(), "no loop of the kernel can run on several cores, and this one cannot since "+text))
		}
		for _, inner := range candidate.Inner {
			visit(inner, inLoop || isLoop)
		}
	}
	if visit(c.Body, false); c.Spreads != nil {
		return nil
	}
	first = cmp.Or(first, c.errorAt(c.Pos, "the kernel has no for statement of its own to run on several cores"))
	first.Reason += "; change that, or remove the word parallel"
	return first
}

func (s *Spread) condition() string {
	if s.Plans[0].Probe == "" {
		return ""
	}
	return ", if the arguments keep its iterations apart and in range"
}

func (c *chooser) planSpread(candidate *region.Candidate) (*Spread, *source.Error) {
	r := candidate.Chunk
	if r == nil {
		return nil, &source.Error{Reason: cmp.Or(candidate.NoChunk, candidate.Obstacle)}
	}
	s, leaves := &Spread{Region: r}, r.Exits != nil || r.Span.Breaks
	rounding := slices.IndexFunc(r.Span.Reductions, c.rounds)
	switch {
	case rounding >= 0 && !c.Reorder:
		return nil, &source.Error{Reason: fmt.Sprintf("the order of the terms decides how %s is rounded, and the kernel lacks the word reorder", r.Span.Reductions[rounding].Name())}
	case rounding >= 0 && leaves:
		return nil, &source.Error{Reason: fmt.Sprintf("it leaves early, so the terms of %s have no fixed order", r.Span.Reductions[rounding].Name())}
	}
	for _, i := range c.instancesFor(r) {
		code, err := c.program.Region(front.Request{Kernel: c.Kernel.Kernel, Instance: i, Region: r, Unbaked: true, Sketch: true})
		if err != nil {
			a := &attempt{region: r}
			c.explain(a, nil, err)
			return nil, cmp.Or(a.why, &source.Error{Reason: err.Error()})
		}
		plan, obstacle := spread.Analyze(spread.Loop{Func: code.Func, Leaves: leaves, EndInMemory: r.Span.EndInMemory})
		if obstacle != nil {
			return nil, c.errorAt(obstacle.Pos, obstacle.Reason)
		}
		s.Plans = append(s.Plans, Plan{&Version{Instance: c.Instances[i], Code: code}, plan})
	}
	switch {
	case s.Plans == nil:
		return nil, &source.Error{Reason: noInstance}
	case rounding >= 0 && s.Plans[0].IsNest:
		s.Block = nestBlock
	case rounding >= 0:
		s.Block = loopBlock
	}
	return s, nil
}

// rounds reports whether a reduction is a float sum or product, in some instance.
func (c *chooser) rounds(r *region.Reduction) bool {
	return (r.Op == token.ADD || r.Op == token.MUL) && slices.ContainsFunc(c.Instances, func(instance region.Instance) bool {
		basic, ok := instance.Substitute(r.Type()).Underlying().(*types.Basic)
		return !ok || basic.Info()&types.IsInteger == 0
	})
}

// spreadWithin returns a loop that runs on several cores and is, or lies within, a candidate.
func (c *chooser) spreadWithin(candidate *region.Candidate) *Spread {
	for _, s := range c.Spreads {
		if s.Region == candidate.Chunk || candidate.Node.Pos() <= s.Pos() && s.Pos() < candidate.Node.End() {
			return s
		}
	}
	return nil
}
